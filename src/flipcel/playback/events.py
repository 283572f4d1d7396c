"""Clip events: what a callback is told, and who listens."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from flipcel.arguments import text
from flipcel.errors import FlipcelError, unknown
from flipcel.sheet import Sheet
from flipcel.sheet.clip import EVENTS

Who = TypeVar("Who")


class Event(NamedTuple, Generic[Who]):
    """What a callback is told."""

    name: str
    """`frame`, `loop`, `finish` or the mark's name."""
    sprite: Who
    frame: int
    """The sheet's frame number."""


Callback = Callable[[Event[Any]], object]


class Listeners:
    """The callbacks for each event. It never changes, since many sprites may share it."""

    __slots__ = ("callbacks", "events")

    def __init__(self, callbacks: dict[str, tuple[Callback, ...]]) -> None:
        self.callbacks, self.events = callbacks, frozenset(callbacks)


def with_callback(listeners: Listeners | None, event: str, callback: Callback) -> Listeners:
    old = listeners.callbacks if listeners else {}
    return Listeners({**old, event: (*old.get(event, ()), callback)})


def without(listeners: Listeners | None, dropped: Callable[[str, Callback], bool]) -> Listeners | None:
    old = listeners.callbacks if listeners else {}
    kept = {event: tuple(each for each in old[event] if not dropped(event, each)) for event in old}
    return Listeners({event: each for event, each in kept.items() if each}) if any(kept.values()) else None


def check_mark(sheets: Sequence[Sheet], name: str) -> None:
    """Refuse a mark that no clip of any of these sheets has."""
    text(name, "a mark's name")
    if sheets and not any(name in clip.marks for sheet in sheets for clip in sheet.clips.values()):
        raise unknown("mark", name, _marks_of(sheets))


def _marks_of(sheets: Iterable[Sheet]) -> dict[str, None]:
    return {mark: None for sheet in sheets for clip in sheet.clips.values() for mark in clip.marks}


def check_listener(sheets: Iterable[Sheet], event: str, callback: object) -> None:
    if event not in EVENTS and event not in (marks := list(_marks_of(sheets))):
        raise unknown("event or mark", event, [*EVENTS, *marks])
    if not callable(callback):
        raise FlipcelError(f"the callback for {event!r} must be a function of one event, not {callback!r}")
