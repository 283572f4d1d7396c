"""Loading a module of Numba kernels: waiting for it, or in the background while a game runs, or not at all.

A module of kernels compiles them as it is imported; see `render/compiling.py`. Whoever wants one calls `load` at each
use, and does the same work on NumPy for as long as that gives None.

In the background, another process does the compiling and leaves the result in Numba's cache. A thread of ours would
hold the GIL for seconds.
"""

import atexit
import contextlib
import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Literal

Source = str | Path
"""A module's dotted name, or the path of a generated file whose stem is its name."""
Mode = Literal["wait", "background", "off"]

_mode: ContextVar[Mode] = ContextVar("mode", default="wait")
_loaded: dict[Source, ModuleType | None] = {}
_loaders: dict[Source, threading.Thread] = {}
_free_cores = threading.Semaphore(max((os.cpu_count() or 1) - 1, 1))
_importing = threading.RLock()
atexit.register(_importing.acquire)  # Python would crash if it ended with a thread in the middle of LLVM.


@contextlib.contextmanager
def mode(chosen: Mode) -> Iterator[None]:
    """Within this, `load` waits for a compile, or goes on without it as `fc.run` does, or always gives None."""
    token = _mode.set(chosen)
    try:
        yield
    finally:
        _mode.reset(token)


def load(source: Source) -> ModuleType | None:
    """The module, or None if there is no Numba, or if a game is running and the module is not ready yet."""
    if (chosen := _mode.get()) == "off":
        return None
    if source not in _loaded:
        if chosen == "wait":
            if source in _loaders:
                _loaders[source].join()
            _import(source)
        elif source not in _loaders:
            _start(source, _load_in_background)
    return _loaded.get(source)


def prepare(source: Source) -> None:
    """Have another core compile the module, if it needs that, while this process compiles something else."""
    if _mode.get() != "off" and source not in _loaded and source not in _loaders and not _import_if_cached(source):
        _start(source, _compile_elsewhere)


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """Numba makes many lasting objects as it loads, and searching them for garbage would add a quarter to that."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _start(source: Source, job: Callable[[Source], None]) -> None:
    _loaders[source] = threading.Thread(target=job, args=(source,), daemon=True)
    _loaders[source].start()


def _load_in_background(source: Source) -> None:
    if not _import_if_cached(source):
        _compile_elsewhere(source)


def _compile_elsewhere(source: Source) -> None:
    """If the game ends first, the process still finishes, for the next run."""
    if hasattr(sys, "frozen") or not Path(sys.executable or "").name.lower().startswith("python"):
        return  # There is no interpreter to start.
    name, folders = (source.stem, [source.parent, *sys.path]) if isinstance(source, Path) else (source, sys.path)
    command = [sys.executable, "-P", "-c", f"import gc, os; gc.disable(); import {name}; os._exit(0)"]
    environment, nothing = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}, subprocess.DEVNULL
    with _free_cores, contextlib.suppress(OSError):
        subprocess.run(command, env=environment, stdin=nothing, stdout=nothing, stderr=nothing, check=False)
    _import_if_cached(source)


def _import_if_cached(source: Source) -> bool:
    """Returns False if it would have to be compiled."""
    with _importing, without_collecting():
        if not _has_numba():
            _loaded[source] = None
            return True
        with contextlib.suppress(_NotCached), _cached_only():
            _import(source)
    return source in _loaded


class _NotCached(BaseException):
    """It is no Exception, so that nothing takes it for a damaged cache."""


def _cached_only() -> contextlib.AbstractContextManager[None]:
    """Within this, a compile that this thread begins raises `_NotCached`."""
    from numba.core import event

    thread = threading.current_thread()

    class Refusal(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if threading.current_thread() is thread:
                raise _NotCached

        def on_end(self, _: object) -> None:
            pass

    listening: contextlib.AbstractContextManager[None] = event.install_listener("numba:compile", Refusal())
    return listening


def _import(source: Source) -> None:
    with _importing, without_collecting():
        if source not in _loaded:
            _loaded[source] = _imported(source) if _has_numba() else None


def _imported(source: Source) -> ModuleType:
    if isinstance(source, str):
        return import_module(source)
    spec = spec_from_file_location(source.stem, source)
    assert spec and spec.loader, "a module of kernels is a .py file"
    sys.modules[source.stem] = module = module_from_spec(spec)  # Numba's cache looks for it there.
    spec.loader.exec_module(module)
    return module


def _has_numba() -> bool:
    try:
        import_module("numba")
    except (ImportError, OSError):
        return False
    return True
