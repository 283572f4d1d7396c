"""Threads that help to draw. Numba's own are unsafe either when two threads call at once or after a fork."""

import os
import queue
import threading
from collections.abc import Callable

_MOST_THREADS = 8


def thread_count() -> int:
    """How many threads may draw one picture. `NUMBA_NUM_THREADS` sets it, as for other Numba code."""
    import numba

    return min(int(numba.config.NUMBA_NUM_THREADS), _MOST_THREADS)


class Crew:
    """Help is only offered: whoever asks does all of the job that nobody else has begun."""

    def __init__(self) -> None:
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._offers: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._size = 0

    def offer(self, job: Callable[[], object], helpers: int) -> None:
        while self._size < helpers:
            self._size += 1
            threading.Thread(target=self._serve, name="flipcel-draw", daemon=True).start()
        for _ in range(helpers - self._offers.qsize()):
            self._offers.put(job)

    def _serve(self) -> None:
        while True:
            self._offers.get()()
