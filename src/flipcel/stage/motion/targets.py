"""Checking what a tween is asked to do, before it changes anything."""

import math
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple, TypedDict

import numpy as np

from flipcel.arguments import number, numbers, whole
from flipcel.errors import FlipcelError, unknown
from flipcel.pixels.color import parse_color
from flipcel.playback.track import REMOVE, Remove
from flipcel.stage.motion.curves import LAID_OVER, Curve, color_path
from flipcel.stage.motion.easing import Ease, EaseName, find_ease
from flipcel.stage.motion.tasks import check_callback, whole_flicks
from flipcel.stage.scene.attributes import check_attached
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.store.attributes import BOTH, COLORS, STORED, SWITCHES, WRITABLE
from flipcel.stage.store.options import Number
from flipcel.stage.store.parsing import parse, parse_one
from flipcel.stage.store.table import channels

AfterTween = Callable[[], object] | Remove | None
COLUMN_NAMES = STORED.keys() - SWITCHES
"""The attributes of sprites that are numbers or colours, and columns of the table."""
_WHITE, _CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)
_NO_COLOR = dict.fromkeys(("tint", "color", "ambient"), _WHITE) | dict.fromkeys(LAID_OVER, _CLEAR)
"""The attributes that are colours, and what None stands for in each."""
OFFSETS = {"offset_x", "offset_y"}
_STEPPED = {*SWITCHES, "frame", "sheet"}
_ALIASES = {"color", *BOTH}


class TweenTiming(TypedDict, total=False):
    """The options of `Sprite.tween`, for the typed `tween` of a subclass that has more to tween."""

    ease: EaseName | Ease
    delay: Number
    yoyo: bool
    repeat: int | None
    then: AfterTween
    realtime: bool


class Plan(NamedTuple):
    """A tween's options. Times are in flicks."""

    length: float
    """Of one leg."""
    duration: float
    ease: Ease
    yoyo: bool
    then: AfterTween

    def curve(self, realtime: bool) -> Curve:
        return Curve(self.ease, self.yoyo, self.duration > self.length * (1 + self.yoyo), realtime)


def plan_of(seconds: float, ease: str | Ease, yoyo: bool, repeat: int | None, then: AfterTween) -> Plan:
    length = whole_flicks(seconds, "a tween's seconds")
    if repeat is None and not length:
        raise FlipcelError("a tween that repeats for ever needs more than 0 seconds")
    trips = math.inf if repeat is None else 1 if repeat == 1 else whole(repeat, "repeat", 1)
    if then is not None and then is not REMOVE:
        check_callback(then, "then, unless it is fc.REMOVE,")
    return Plan(length, length * (2 if yoyo else 1) * trips, find_ease(ease), bool(yoyo), then)


def expanded(targets: dict[str, Any], sprite: Any) -> dict[str, Any]:
    """A sprite's targets, with names such as `scale` replaced by those that they stand for."""
    if _ALIASES.isdisjoint(targets):
        return targets
    # A text with an outline or a shadow has a colour of its own.
    is_tint = "color" in targets and hasattr(sprite, "color") and getattr(sprite, "_color", None) is None
    aliases = BOTH | {"color": ("tint",)} if is_tint else BOTH
    found = {each: targets[name] for name in targets for each in aliases.get(name, ())}
    return found | {name: value for name, value in targets.items() if name not in aliases}


def target_of(thing: Any, name: str, target: Any) -> Any:
    """Check one object's target. It becomes a number, or a tuple of numbers."""
    if name in COLUMN_NAMES and name not in COLORS and isinstance(thing, RowHandle):
        return target if type(target) is float and abs(target) < 1e300 else number(target, f"the target for {name}")
    if not hasattr(thing, name):
        raise unknown("attribute to tween", name, [each for each in dir(thing) if each[0] != "_"])
    declared = getattr(type(thing), name, None)
    if isinstance(declared, property) and declared.fset is None:
        raise FlipcelError(f"{name} cannot be tweened, since it can only be read")
    value = _value_of(thing, name)
    if _is_color(name, value):
        return _color(name, target)
    if isinstance(value, tuple | list):
        return numbers(target, f"the target for {name}", len(numbers(value, name, len(value))))
    if isinstance(value, bool) or not isinstance(value, Real) or (name == "frame" and isinstance(thing, RowHandle)):
        raise _no_tween(name, value)
    checked = number(target, f"the target for {name}")
    if isinstance(thing, RowHandle) and name in WRITABLE:
        parse_one(name, checked)
        check_attached(name, name not in OFFSETS or thing._place is not thing._cells)
    return target if isinstance(target, int) else checked


def path_of(thing: Any, name: str, target: Any, yoyo: bool) -> tuple[Any, Any, Any, bool]:
    """From an attribute's value now: its start, its distance to the target, its last value, and if it is a colour."""
    value = _value_of(thing, name)
    if not isinstance(target, tuple):
        return value, target - value, value if yoyo else target, False
    if _is_color(name, value):
        start = _color(name, value)
        return *color_path(name, start, target), start if yoyo else target, True
    return np.array(value, np.float64), np.subtract(target, value), value if yoyo else target, False


def _value_of(thing: Any, name: str) -> Any:
    value = getattr(thing, name)
    return len(thing.text) if value is None and name == "shown" and hasattr(thing, "text") else value


def _is_color(name: str, value: Any) -> bool:
    if isinstance(value, str):
        with suppress(FlipcelError):
            return bool(parse_color(value))
        return False
    is_rgb = isinstance(value, tuple | list) and len(value) in (3, 4)
    return (name in _NO_COLOR and (is_rgb or value is None)) or (is_rgb and name.endswith(("color", "colour")))


def _color(name: str, color: Any) -> tuple[int, ...]:
    return _NO_COLOR[name] if color is None and name in _NO_COLOR else parse_color(color)


def targets_of(name: str, target: Any, count: int) -> Any:
    """A swarm's target, as one value or one for each member. Colours are rows of four numbers."""
    if name not in WRITABLE:
        raise unknown("attribute to tween", name, [each for each in WRITABLE if each not in _STEPPED])
    if name in _STEPPED:
        raise _no_tween(name, target)
    values = parse(name, target, count)
    if name in COLORS:
        return np.broadcast_to(channels(values.reshape(-1)), (count, 4))
    if not np.isfinite(values).all():
        raise FlipcelError(f"the target for {name} must be finite numbers, not {target!r}")
    return np.broadcast_to(values, count)


def _no_tween(name: str, value: object) -> FlipcelError:
    return FlipcelError(
        f"{name} cannot be tweened, since {value!r} does not change by degrees; "
        "tween a number or a colour, or set it from `then` or stage.after"
    )
