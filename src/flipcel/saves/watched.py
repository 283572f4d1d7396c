"""Lists and dicts that report their changes.

Each has a twin: the plain list or dict that the game put in its place. The game may keep that one and go on changing
it, as it could with a plain dict, so a change to either is carried over to the other.
"""

import functools
import math
from collections.abc import Callable, Iterable
from operator import is_
from typing import Any, Protocol, TypeVar

import numpy as np

from flipcel.errors import FlipcelError

Kind = TypeVar("Kind", bound=type)
_PLAIN = str, int, type(None), np.integer, np.bool_
MAX_DEPTH = 100
"""Of lists and dicts within each other."""
_LARGEST = 10**4300
"""Python neither writes nor reads a longer whole number."""


class Owner(Protocol):
    """The save that holds a watched container."""

    def change(self, operation: Callable[[], Any]) -> Any:
        """Do the operation, store its effect and return its result."""


def _reporting(*names: str) -> Callable[[Kind], Kind]:
    """Have the methods of these names go through the container's owner."""

    def wrapped(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def reported(self: "Watched", /, *args: Any, **options: Any) -> Any:
            return self._owner.change(lambda: method(self, *args, **options))

        return reported

    def decorate(cls: Kind) -> Kind:
        for name in "__setitem__", "__delitem__", "clear", "pop", *names:
            setattr(cls, name, wrapped(getattr(cls, name)))
        return cls

    return decorate


@_reporting("__iadd__", "__imul__", "append", "extend", "insert", "remove", "reverse", "sort")
class WatchedList(list[Any]):
    """A list inside a save. Its copies are plain lists."""

    __slots__ = ("_agreed", "_owner", "_twin")
    _owner: Owner
    _twin: Any
    _agreed: list[Any]
    """The items that it had when it last matched its twin."""

    def __reduce_ex__(self, _: Any) -> Any:
        return list, (list(self),)


@_reporting("__ior__", "popitem", "update")
class WatchedDict(dict[str, Any]):
    """A dict inside a save. Its copies are plain dicts."""

    __slots__ = ("_agreed", "_owner", "_twin")
    _owner: Owner
    _twin: Any
    _agreed: list[Any]

    def setdefault(self, key: str, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def __reduce_ex__(self, _: Any) -> Any:
        return dict, (dict(self),)


Watched = WatchedList | WatchedDict


def watch(container: Watched, twin: Any, owner: Owner) -> None:
    """Make an empty container the partner of a plain one. `match` then fills it."""
    container._owner, container._twin, container._agreed = owner, twin, []


def differs(value: Any) -> bool:
    """Whether this is a watched container that no longer matches its twin."""
    return isinstance(value, Watched) and value != value._twin


def match(root: Watched) -> None:
    """Carry each change under `root` to the other side. One that JSON cannot hold is undone, and an error."""
    known: dict[int, Watched] = {}
    _index(root, known)
    _match(root, known, ())


def _index(container: Watched, known: dict[int, Watched]) -> None:
    known[id(container._twin)] = container
    for item in container._agreed:
        if isinstance(item, Watched):
            _index(item, known)


def _match(container: Watched, known: dict[int, Watched], above: tuple[int, ...]) -> None:
    twin, items = container._twin, _items(container)
    is_changed = len(items) != len(container._agreed) or not all(map(is_, items, container._agreed))
    try:
        if id(twin) in above:
            raise FlipcelError("a list or a dict cannot be saved inside itself; save a copy of it")
        _check_depth(len(above))
        source = container if is_changed else twin
        values = [_watched(value, container._owner, known) for value in _values(source)]
        keys = list(map(_key, source)) if isinstance(source, dict) else None
        for value in values:
            if isinstance(value, Watched):
                _match(value, known, (*above, id(twin)))
    except FlipcelError:
        if is_changed:
            agreed = container._agreed
            half = len(agreed) // 2
            _fill(container, *((agreed[:half], agreed[half:]) if isinstance(twin, dict) else (None, agreed)))
        raise
    _fill(container, keys, values)
    container._agreed = _items(container)
    if is_changed:
        _fill(twin, keys, [value._twin if isinstance(value, Watched) else value for value in values])


def _watched(value: Any, owner: Owner, known: dict[int, Watched]) -> Any:
    """A value as a watched container holds it."""
    if not isinstance(value, list | dict):
        _check(value)
        return value
    if isinstance(value, Watched) and value._owner is owner:
        return value
    if id(value) not in known:
        known[id(value)] = WatchedDict() if isinstance(value, dict) else WatchedList()
        watch(known[id(value)], value, owner)
    return known[id(value)]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise FlipcelError(f"lists and dicts cannot be saved more than {MAX_DEPTH} deep; flatten them")


def _check(value: Any, depth: int = 0) -> None:
    if isinstance(value, int) and abs(value) >= _LARGEST:
        raise FlipcelError("a number of over 4,300 digits cannot be saved; save hex(number)")
    if isinstance(value, tuple | list | dict):
        _check_depth(depth)
        for key in value if isinstance(value, dict) else ():
            _key(key)
        for each in _values(value):
            _check(each, depth + 1)
    elif not (isinstance(value, _PLAIN) or (isinstance(value, float | np.floating) and math.isfinite(value))):
        raise FlipcelError(
            f"{value!r:.60} cannot be saved; use strings, finite numbers, booleans, None, lists or dicts"
        )


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise FlipcelError(f"the key {key!r:.60} cannot be saved, since it would come back as a string; use str(key)")
    return key


def _values(container: Any) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def _items(container: Watched) -> list[Any]:
    """A dict's keys and then its values, or a list's values."""
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _fill(container: Any, keys: list[str] | None, values: list[Any]) -> None:
    """Set the content, with no report."""
    if keys is None:
        list.__setitem__(container, slice(None), values)
    else:
        if list(container) != keys:  # Only then, since the game may be looping over it.
            dict.clear(container)
        dict.update(container, zip(keys, values, strict=True))
