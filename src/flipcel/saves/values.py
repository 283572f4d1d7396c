"""A save's plain values: writing one as JSON, noticing that one has changed, and merging two copies' changes."""

import json
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError

MAX_DEPTH = 100
"""Of lists and dicts within each other."""
ABSENT: Any = object()
"""Stands for the value of a key that is not there."""
_CONTAINERS = list, tuple, dict


def as_json(name: str, key: object, value: object) -> str:
    """The value of a save's key as JSON. What would not come back as it was is refused."""
    try:
        _check_keys({key: value}, 0)
        return _encode(value)
    except (TypeError, ValueError) as error:
        raise FlipcelError(
            f"storage {name!r}: {key!r:.60} cannot be saved: {error}; "
            "use strings, finite numbers, booleans, None, lists and dicts"
        ) from None


def _plain(value: object) -> object:
    if isinstance(value, np.integer | np.floating | np.bool_):
        return value.item()
    raise TypeError(f"{value!r:.60} is not JSON")


_encode = json.JSONEncoder(default=_plain, allow_nan=False).encode


def _check_keys(container: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(f"it holds itself, or lists and dicts that lie more than {MAX_DEPTH} deep")
    if isinstance(container, dict):
        for key in container:
            if not isinstance(key, str):
                raise TypeError(f"the key {key!r:.60} would come back as a string, so write str(key)")
    for item in container.values() if isinstance(container, dict) else container:
        if isinstance(item, _CONTAINERS):
            _check_keys(item, depth + 1)


def snapshot(value: object) -> Any:
    """A copy that shares its numbers and strings, so that `==` finds each of them unchanged at a glance."""
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in dict.items(value)}
    if isinstance(value, list | tuple):
        items = [snapshot(item) if isinstance(item, _CONTAINERS) else item for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def merged(base: object, mine: object, theirs: object) -> Any:
    """`mine`, with the changes that led from `base` to `theirs`. Where both have changed, `mine` wins.

    Lists and dicts are changed in place, since the game may hold them.
    """
    if _is_same(base, theirs):
        return mine
    if isinstance(mine, dict) and isinstance(theirs, dict):
        base = base if isinstance(base, dict) else {}
        for key in base | theirs:
            mine[key] = merged(base.get(key, ABSENT), mine.get(key, ABSENT), theirs.get(key, ABSENT))
            if mine[key] is ABSENT:
                del mine[key]
        return mine
    if not _is_same(base, mine):
        return mine
    if isinstance(mine, list) and isinstance(theirs, list):
        kept = [old if _is_same(old, new) else new for old, new in zip(mine, theirs, strict=False)]
        mine[:] = kept + theirs[len(kept) :]
        return mine
    return theirs


def _is_same(one: Any, other: object) -> bool:
    """As JSON, in which a tuple is a list, and True is not 1."""
    return one is other if one is ABSENT or other is ABSENT else _encode(one) == _encode(other)
