"""Checking the values that users give for attributes, and turning them into what the columns hold."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.effects.effect import chain_of
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import Ops, Values
from flipcel.pixels.color import parse_color
from flipcel.playback.playheads import MAX_SPEED
from flipcel.playback.track import check_sheet
from flipcel.render import blends
from flipcel.stage.store.attributes import COLORS, SWITCHES, WRITABLE
from flipcel.stage.store.table import DEFAULTS

_LARGEST = {"speed": MAX_SPEED, "time": 1e9, "frame": 1e9}
_NUMBERS = (float, int)


def parse_one(name: str, value: object) -> Any:
    """Check a value for a single sprite. Ordinary values take no NumPy."""
    if name in COLORS:
        return DEFAULTS[name] if value is None else packed_color(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, _NUMBERS) and name != "sheet" and abs(value) <= _LARGEST.get(name, 1e300):
        return bool(value) if name in SWITCHES else float(value)
    return parse(name, value, None).item()


def packed_color(color: Any) -> int:
    """A colour as its column holds it."""
    if type(color) is str:
        return _packed_name(color)
    if type(color) is tuple and len(color) in (3, 4) and type(color[0]) is int:
        try:
            return int.from_bytes(bytes(color).ljust(4, b"\xff"), "little")
        except (TypeError, ValueError):
            pass
    return int.from_bytes(bytes(parse_color(color)), "little")


@lru_cache(maxsize=256)
def _packed_name(color: str) -> int:
    return int.from_bytes(bytes(parse_color(color)), "little")


def parse(name: str, value: Any, count: int | None) -> NDArray[Any]:
    """Check a value for `count` sprites: one for all, or an array with one each. None is for a single Sprite."""
    if name == "sheet":
        values = np.empty(len(value) if isinstance(value, list | tuple) else (), object)
        for index in np.ndindex(values.shape):
            values[index] = value[index[0]] if index else value
            check_sheet(values[index])
    elif name == "kind":
        values = np.array(value, object)
        for each in values.flat:
            check_kind(each)
    elif name == "blend":
        values = np.array(value, object)
        for each in values.flat:
            blend_number(each)
    elif name == "effect":
        values = value.astype(object) if isinstance(value, np.ndarray) else np.fromiter([value], object).reshape(())
        for each in values.flat:
            chain_of(each)
    elif name in COLORS:
        values = _parse_colors(name, value)
    else:
        values = parse_numbers(name, value)
    if values.shape not in ((), (count,)):
        takes = "one value" if count is None else f"one value, or one for each of the {count} sprites"
        raise FlipcelError(f"{name} got {'x'.join(map(str, values.shape))} values; it takes {takes}")
    return values


def blend_number(name: object) -> int:
    """A blend as its column holds it."""
    if not isinstance(name, str) or name not in blends.NAMES:
        raise unknown("blend", name, blends.NAMES)
    return blends.NAMES.index(name)


def blend_after(ops: Ops, blend: Values, additive: Values) -> Values:
    """Writing `additive` sets the blend to "add", or takes that one away."""
    return ops.where(additive, blends.ADD, ops.where(blend == blends.ADD, blends.NORMAL, blend))


def check_kind(kind: object) -> None:
    if kind is not None and not isinstance(kind, str):
        raise FlipcelError(f"a kind is a word such as 'foe', or None, not {kind!r:.60}")


def parse_all(given: Mapping[str, object], count: int | None) -> dict[str, Any]:
    return {name: parse(name, given[name], count) for name in in_order(given)}


def in_order(given: Mapping[str, object]) -> list[str]:
    """These attributes' names, in the order that they take effect."""
    try:
        return sorted(given, key=WRITABLE.index)
    except ValueError:
        raise unknown("sprite attribute", next(name for name in given if name not in WRITABLE), WRITABLE) from None


def part(values: NDArray[Any], chosen: Values) -> Any:
    """What parsed values hold for some of their sprites."""
    return values[chosen] if values.ndim else values


def parse_numbers(name: str, value: object) -> NDArray[Any]:
    try:
        values = np.asarray(value)
    except ValueError:
        values = np.asarray(None)
    is_switch = name in SWITCHES or name == "alive"
    if values.dtype.kind not in "biuf":
        raise FlipcelError(f"{name} takes {'True or False' if is_switch else 'numbers'}, not {value!r}")
    if is_switch:
        return values.astype(np.bool_, copy=False)
    values = values.astype(np.float64, copy=False)
    if name in _LARGEST and (wrong := ~(np.abs(values) <= _LARGEST[name])).any():
        raise FlipcelError(f"{name} cannot be {values[wrong][0]}; keep it within {_LARGEST[name]:,.0f} of zero")
    return values


def _parse_colors(name: str, value: Any) -> NDArray[np.uint32]:
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] in (3, 4) and value.dtype.kind in "iuf":
        if not ((value >= 0) & (value <= 255)).all():
            raise FlipcelError(f"{name} has values from {value.min()} to {value.max()}; colours run from 0 to 255")
        if value.dtype.kind == "f":
            value = np.rint(value * 255 if value.max(initial=0) <= 1 else value)
        colors = np.full((len(value), 4), 255, np.uint8)
        colors[:, : value.shape[1]] = value
        return colors.view(np.uint32)[:, 0]
    several = not isinstance(value, str) and np.iterable(value) and any(map(np.iterable, value))
    return np.array([parse_one(name, each) for each in value] if several else parse_one(name, value), np.uint32)
