"""Threads that help to draw.

Numba's own threads are unsafe either when two threads call at once or after a fork, and Python's must take the GIL
after each job, which costs the game a tenth of a millisecond a frame. So a helper stays inside the kernel for good,
asleep on one of CPython's C locks. Help is only offered: whoever asks does all that nobody else has begun.

The roster has a state and a lock for each helper. A state above `_WITHDRAWN` is the address of a job on offer.
"""

import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from flipcel.render.cpu.compiling import part
from flipcel.render.cpu.vectors import atomic_add, c_function, compare_and_set

MOST_THREADS = 8
_ABSENT, _IDLE, _BUSY, _WITHDRAWN = range(4)
_SPINS, _NAP_MICROSECONDS = 20_000, 50

_new_lock, _free_lock = c_function("PyThread_allocate_lock", "p"), c_function("PyThread_free_lock", "v", "p")
_acquire, _release = (
    c_function("PyThread_acquire_lock_timed", "i", "p", "q", "i"),
    c_function("PyThread_release_lock", "v", "p"),
)


class Crew:
    """`serve(roster, number)` is a kernel that calls `enlist`, then `next_job` without end."""

    def __init__(self, serve: Callable[[Any, int], object]) -> None:
        self._serve = serve
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._roster, self._size, self._hiring = np.zeros(2 * MOST_THREADS, np.int64), 0, threading.Lock()

    def roster(self, helpers: int) -> Any:
        """With at least this many helpers started."""
        while self._size < helpers:
            with self._hiring:
                if self._size < helpers:
                    threading.Thread(target=self._serve, args=(self._roster, self._size), daemon=True).start()
                    self._size += 1
        return self._roster


@part
def enlist(roster: Any, helper: int) -> None:
    roster[2 * helper + 1] = _new_lock()
    _acquire(roster[2 * helper + 1], -1, 0)
    compare_and_set(roster, 2 * helper, _ABSENT, _BUSY)


@part
def next_job(roster: Any, helper: int) -> int:
    """Sleep until a job is offered, and return its address."""
    job = 0
    while not job:
        compare_and_set(roster, 2 * helper, _BUSY, _IDLE)
        _acquire(roster[2 * helper + 1], -1, 0)
        state = atomic_add(roster, 2 * helper, 0)
        while not compare_and_set(roster, 2 * helper, state, _BUSY):
            state = atomic_add(roster, 2 * helper, 0)
        job = 0 if state == _WITHDRAWN else state
    return job


@part
def offer(roster: Any, helpers: int, job: int) -> int:
    """Returns to how many. Those at work for another thread are passed over."""
    offered = 0
    for helper in range(helpers):
        if compare_and_set(roster, 2 * helper, _IDLE, job):
            _release(roster[2 * helper + 1])
            offered += 1
        elif compare_and_set(roster, 2 * helper, _WITHDRAWN, job):  # It is waking already.
            offered += 1
    return offered


@part
def finish(roster: Any, helpers: int, job: int, offered: int, returned: Any) -> None:
    """Withdraw the offers that nobody took, and wait until `returned[0]` has counted the rest."""
    for helper in range(helpers):
        offered -= compare_and_set(roster, 2 * helper, job, _WITHDRAWN)
    spins = 0
    while atomic_add(returned, 0, 0) < offered:
        spins += 1
        if spins > _SPINS:  # A helper has lost its core, and can have this one.
            nap = _new_lock()
            _acquire(nap, -1, 0)
            _acquire(nap, _NAP_MICROSECONDS, 0)
            _release(nap)
            _free_lock(nap)
