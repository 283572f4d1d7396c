"""Running a script so that it records the same each time, and noting the files that it opens."""

import functools
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

_opened: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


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


@contextmanager
def noting_reads() -> Iterator[set[Path]]:
    """Yield a set that gains each file that is opened for reading, whichever Python library opens it."""
    _listen()
    paths: set[Path] = set()
    token = _opened.set(paths)
    try:
        yield paths
    finally:
        _opened.reset(token)


@functools.cache
def _listen() -> None:
    # Python cannot remove an audit hook, so there is one, which is idle outside `noting_reads`.
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (paths := _opened.get()) is not None:
        path, _, flags = arguments
        if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_CREAT):
            paths.add(Path(os.fsdecode(path)).absolute())
