"""Threads that help to draw.

Numba's own threads are unsafe either when two threads call at once or after a fork, and Python's must take the GIL
after each job, which costs the game a tenth of a millisecond a frame. So a worker stays inside the kernel for good,
asleep on one of CPython's C locks. Help is only offered: whoever asks does all that nobody else has begun.

The slots has a state and a lock for each worker. A state above `_WITHDRAWN` is the address of a job on offer.
"""

import os
import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from flipcel.render.compiling import inline
from flipcel.render.cpu.intrinsics import Pointer, atomic_add, c_function, compare_and_set

MOST_THREADS = 8
_ABSENT, _IDLE, _BUSY, _WITHDRAWN = range(4)
_SPINS, _NAP_MICROSECONDS = 20_000, 50

_new_lock, _free_lock = c_function("PyThread_allocate_lock", "p"), c_function("PyThread_free_lock", "v", "p")
_acquire, _release = (
    c_function("PyThread_acquire_lock_timed", "i", "p", "q", "i"),
    c_function("PyThread_release_lock", "v", "p"),
)


class WorkerPool:
    """`serve(slots, number)` is a kernel that calls `register`, then `next_job` without end."""

    def __init__(self, serve: Callable[[NDArray[np.int64], int], object]) -> None:
        self._serve = serve
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._slots, self._size, self._starting = np.zeros(2 * MOST_THREADS, np.int64), 0, threading.Lock()

    def slots(self, workers: int) -> NDArray[np.int64]:
        """With at least this many workers started."""
        while self._size < workers:
            with self._starting:
                if self._size < workers:
                    threading.Thread(target=self._serve, args=(self._slots, self._size), daemon=True).start()
                    self._size += 1
        return self._slots


@inline
def register(slots: Pointer, worker: int) -> None:
    slots[2 * worker + 1] = _new_lock()
    _acquire(slots[2 * worker + 1], -1, 0)
    compare_and_set(slots, 2 * worker, _ABSENT, _BUSY)


@inline
def next_job(slots: Pointer, worker: int) -> int:
    """Sleep until a job is offered, and return its address."""
    job = 0
    while not job:
        compare_and_set(slots, 2 * worker, _BUSY, _IDLE)
        _acquire(slots[2 * worker + 1], -1, 0)
        state = atomic_add(slots, 2 * worker, 0)
        while not compare_and_set(slots, 2 * worker, state, _BUSY):
            state = atomic_add(slots, 2 * worker, 0)
        job = 0 if state == _WITHDRAWN else state
    return job


@inline
def offer(slots: Pointer, workers: int, job: int) -> int:
    """Returns to how many. Those at work for another thread are passed over."""
    offered = 0
    for worker in range(workers):
        if compare_and_set(slots, 2 * worker, _IDLE, job):
            _release(slots[2 * worker + 1])
            offered += 1
        elif compare_and_set(slots, 2 * worker, _WITHDRAWN, job):  # It is waking already.
            offered += 1
    return offered


@inline
def finish(slots: Pointer, workers: int, job: int, offered: int, returned: Pointer) -> None:
    """Withdraw the offers that nobody took, and wait until `returned[0]` has counted the rest."""
    for worker in range(workers):
        offered -= compare_and_set(slots, 2 * worker, job, _WITHDRAWN)
    spins = 0
    while atomic_add(returned, 0, 0) < offered:
        spins += 1
        if spins > _SPINS:  # A worker has lost its core, and can have this one.
            nap = _new_lock()
            _acquire(nap, -1, 0)
            _acquire(nap, _NAP_MICROSECONDS, 0)
            _release(nap)
            _free_lock(nap)
