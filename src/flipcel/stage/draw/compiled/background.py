"""Getting compiled code without holding up a game: from Numba's cache, once another process has filled that.

A thread would not do. It would hold the GIL for seconds, and might be in the middle of LLVM at a fork or at exit.
"""

import contextlib
import os
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.core import event

_compilers: dict[str, threading.Thread | None] = {}
"""By module: the thread that waits for its compiling process, or None once that has been tried in vain."""


class _NotCached(BaseException):
    """It is no Exception, so that nothing takes it for a damaged cache."""


class _Refusal(event.Listener):  # type: ignore[misc]
    """Stops any compile that its own thread begins."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def on_start(self, _: Any) -> None:
        if threading.get_ident() == self._thread:
            raise _NotCached

    def on_end(self, _: Any) -> None:
        pass


def load_if_cached(module: str) -> None:
    """Import a module of kernels if that needs no compile. If not, have it compiled for a later call."""
    if module in _compilers and ((waiting := _compilers[module]) is None or waiting.is_alive()):
        return
    try:
        with event.install_listener("numba:compile", _Refusal()):
            import_module(module)
    except _NotCached:
        if module in _compilers:  # The cache cannot be written.
            _compilers[module] = None
        else:
            _compilers[module] = waiting = threading.Thread(target=_compile, args=(module,), daemon=True)
            waiting.start()


def wait_for(module: str) -> None:
    """Wait until no other process of ours is compiling it."""
    if waiting := _compilers.get(module):
        waiting.join()


def _compile(module: str) -> None:
    """If the game ends first, the process still finishes, for the next run."""
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return  # It is some program that embeds Python.
    command = [sys.executable, "-P", "-c", f"import {module}"]
    environment, nothing = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}, subprocess.DEVNULL
    with contextlib.suppress(OSError):
        subprocess.run(command, env=environment, stdin=nothing, stdout=nothing, stderr=nothing, check=False)
