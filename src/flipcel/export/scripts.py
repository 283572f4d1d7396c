"""Running a script so that it records the same each time."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def seeded() -> Iterator[None]:
    """Within the block, `random`, `np.random` and an unseeded `default_rng()` give the same numbers on each run."""
    plain, legacy, default_rng = random.getstate(), np.random.get_state(), np.random.default_rng  # noqa: NPY002
    seeds = np.random.SeedSequence(0)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.default_rng = lambda seed=None: default_rng(seeds.spawn(1)[0] if seed is None else seed)
    try:
        yield
    finally:
        np.random.default_rng = default_rng
        np.random.set_state(legacy)  # noqa: NPY002
        random.setstate(plain)
