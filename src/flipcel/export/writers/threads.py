"""Compressing one picture while the next is being made."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_A_THREAD = 160 * 160
"""Pixels. A smaller picture is done sooner than it is handed over."""


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], size: tuple[int, int]) -> Iterator[Result]:
    """`map` on a few threads, for pictures of about that size. Only a few are in memory at a time."""
    if size[0] * size[1] < _WORTH_A_THREAD:
        yield from map(work, items)
        return
    # Once it has freed a block this large, glibc keeps the encoders' buffers instead of mapping them anew each time.
    np.empty(30 << 20, np.uint8)
    workers = min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
