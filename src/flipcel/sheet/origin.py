"""Marks on the functions that make sheets, so that a live game can record where each sheet came from."""

import functools
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Origin(NamedTuple):
    """A call that made a sheet or, if it `adds`, changed the sheet that is its first argument."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    options: dict[str, Any]
    adds: bool


class Recorder(Protocol):
    """What notes the origins of sheets."""

    def record(self, origin: Origin) -> Any:
        """Make the call, note it, and return its result."""

    def note_copies(self, files: Iterable[Path]) -> None:
        """The content of these files has gone into something that no recorded call can make again."""


recorder: ContextVar[Recorder | None] = ContextVar("recorder", default=None)


def recorded(function: Callable[Arguments, Result], *, adds: bool = False) -> Callable[Arguments, Result]:
    """Mark a function that makes a sheet from files or from other sheets, and does so alike each time."""

    @functools.wraps(function)
    def marked(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if (current := recorder.get()) is None:
            return function(*args, **options)
        result: Result = current.record(Origin(function, args, options, adds))
        return result

    return marked


def recorded_addition(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a method that changes its sheet."""
    return recorded(method, adds=True)
