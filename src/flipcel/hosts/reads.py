"""Hearing of the files that a game opens, whichever Python library opens them."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal

from flipcel.files import READ_EVENT, PathLike

Access = Literal["read", "load", "write"]
"""A "load" is a read by flipcel itself, of art, a map, a font or a sound."""
Listener = Callable[[Path, Access], object]

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Within the block, and in this thread alone, tell the listener of each file just before it is opened."""
    _install()
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


@contextmanager
def noting_reads() -> Iterator[set[Path]]:
    """Yield a set that gains each file that is opened for reading."""
    paths: set[Path] = set()
    with listening(lambda path, access: None if access == "write" else paths.add(path)):
        yield paths


@functools.cache
def _install() -> None:
    # Python cannot remove an audit hook, so there is one, which is idle outside `listening`.
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        _tell(arguments[0], "write" if arguments[2] & (os.O_WRONLY | os.O_CREAT) else "read")
        if arguments[2] & os.O_RDWR:
            _tell(arguments[0], "write")
    elif event == "os.rename":
        _tell(arguments[1], "write")
    elif event == READ_EVENT:
        _tell(arguments[0], "load")


def _tell(path: PathLike | bytes | int, access: Access) -> None:
    if not isinstance(path, int):
        for listener in _listeners.get():
            listener(Path(os.fsdecode(path)).absolute(), access)
