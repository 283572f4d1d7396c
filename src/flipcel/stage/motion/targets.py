"""Checking what a tween is asked to do, before it changes anything."""

import math
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple, TypedDict

import numpy as np

from flipcel.arguments import Action, number, numbers, switch, whole
from flipcel.effects.effect import Effect
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import arrays
from flipcel.pixels.color import parse_color
from flipcel.playback.clock import LONGEST_STEP
from flipcel.playback.track import REMOVE, Remove
from flipcel.sheet.time import FLICKS
from flipcel.stage.motion.easing import Ease, EaseName, find_ease
from flipcel.stage.motion.tasks import check_callback, whole_flicks
from flipcel.stage.scene.attributes import check_attached
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, COLORS, GRADUAL, STORED, WRITABLE
from flipcel.stage.store.options import Number
from flipcel.stage.store.parsing import parse, parse_one
from flipcel.stage.store.rows import Floats, Indices

AfterTween = Action | Remove | None
LAID_OVER = ("overlay", "background", "outline", "shadow")
"""The colours for which a clear one means none."""
_WHITE, _CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)
_NO_COLOR = dict.fromkeys(("tint", "color", "ambient"), _WHITE) | dict.fromkeys(LAID_OVER, _CLEAR)
"""The attributes that are colours, and what None stands for in each."""
_PLAIN = STORED.keys() & GRADUAL - COLORS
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
    realtime: bool


def plan_of(seconds: float, ease: str | Ease, yoyo: bool, repeat: int | None, then: AfterTween, realtime: bool) -> Plan:
    length = whole_flicks(seconds, "a tween's seconds")
    if repeat is None and not length:
        raise FlipcelError("a tween that repeats for ever needs more than 0 seconds")
    trips = math.inf if repeat is None else whole(repeat, "repeat", 1)
    if then is not None and then is not REMOVE:
        check_callback(then, "then, unless it is fc.REMOVE,")
    yoyo, realtime = switch(yoyo, "yoyo"), switch(realtime, "realtime")
    return Plan(length, length * (2 if yoyo else 1) * trips, find_ease(ease), yoyo, then, realtime)


def subject_of(thing: object) -> object:
    """What `stage.tween` is to change. A swarm's `effect` is an array, which stands for the effect that they share."""
    if not (isinstance(thing, np.ndarray) and thing.dtype == object):
        return thing
    given = [each for each in thing.flat if each is not None]
    if not (given and all(each is given[0] and isinstance(each, Effect) for each in given)):
        raise FlipcelError("these sprites do not share one effect; tween the effect itself, or each sprite's own")
    return given[0]


def expanded(targets: Mapping[str, object], sprite: object) -> Mapping[str, Any]:
    """A sprite's targets, with names such as `scale` replaced by those that they stand for."""
    if _ALIASES.isdisjoint(targets):
        return targets
    # A text with an outline or a shadow has a colour of its own.
    is_tint = "color" in targets and hasattr(sprite, "color") and getattr(sprite, "_color", None) is None
    aliases = BOTH | {"color": ("tint",)} if is_tint else BOTH
    found = {each: targets[name] for name in targets for each in aliases.get(name, ())}
    return found | {name: value for name, value in targets.items() if name not in aliases}


def delays_of(delay: object, count: int) -> Floats:
    """The flicks that each member of a swarm waits."""
    delays = parse("delay", delay, count)
    if not ((delays >= 0) & (delays <= LONGEST_STEP)).all():
        raise FlipcelError(f"delay must be from 0 to {LONGEST_STEP:g} seconds, not {delay!r}")
    return np.broadcast_to(np.floor(delays * FLICKS + 1e-3), count)


def sprite_target(scene: Scene, name: str, target: object, rows: int | Indices, count: int | None = None) -> Any:
    """Check the target for a sprite, or for a swarm of that many. It becomes what a column would hold."""
    if type(target) is float and count is None and name in _PLAIN and abs(target) < 1e300:
        return target
    if name not in GRADUAL:
        raise _no_tween(name, target) if name in WRITABLE else unknown("attribute to tween", name, sorted(GRADUAL))
    if name in ("offset_x", "offset_y"):
        check_attached(name, arrays.all(scene.arrays.parent[rows] >= 0))
    values = parse_one(name, target) if count is None else parse(name, target, count)
    if not (math.isfinite(values) if count is None else np.isfinite(values).all()):
        raise FlipcelError(f"the target for {name} must be finite, not {target!r}")
    return values


def object_target(thing: object, name: str, target: object) -> Any:
    """Check the target for any other attribute. It becomes a number, or a tuple of numbers."""
    if not hasattr(thing, name):
        raise unknown("attribute to tween", name, [each for each in dir(thing) if each[0] != "_"])
    declared = getattr(type(thing), name, None)
    if isinstance(declared, property) and declared.fset is None:
        raise FlipcelError(f"{name} cannot be tweened, since it can only be read")
    value = _value_of(thing, name)
    if _is_color(thing, name, value):
        return _color(name, target)
    if isinstance(value, tuple | list):
        return numbers(target, f"the target for {name}", len(numbers(value, name, len(value))))
    if isinstance(value, bool) or not isinstance(value, Real) or (name == "frame" and isinstance(thing, RowHandle)):
        raise _no_tween(name, value)
    checked = number(target, f"the target for {name}")
    return target if isinstance(target, int) else checked


def start_of(thing: object, name: str, target: object) -> tuple[Any, bool]:
    """An attribute's value now, and whether it is a colour."""
    value = _value_of(thing, name)
    if isinstance(target, tuple) and _is_color(thing, name, value):
        return _color(name, value), True
    return value, False


def _value_of(thing: object, name: str) -> Any:
    value = getattr(thing, name)
    return len(thing.text) if value is None and name == "shown" and hasattr(thing, "text") else value


def _is_color(thing: object, name: str, value: object) -> bool:
    if isinstance(value, str):
        with suppress(FlipcelError):
            return bool(parse_color(value))
        return False
    is_rgb = isinstance(value, tuple | list) and len(value) in (3, 4)
    if name in _NO_COLOR:
        return is_rgb or value is None
    return is_rgb and (name.endswith(("color", "colour")) or isinstance(thing, Effect))


def _color(name: str, color: Any) -> tuple[int, ...]:
    return _NO_COLOR[name] if color is None and name in _NO_COLOR else parse_color(color)


def _no_tween(name: str, value: object) -> FlipcelError:
    return FlipcelError(
        f"{name} cannot be tweened, since {value!r} does not change by degrees; "
        "tween a number or a colour, or set it from `then` or stage.after"
    )
