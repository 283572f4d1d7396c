"""Checking what a tween is asked to do, before it changes anything."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from flipcel.arguments import number, numbers, whole
from flipcel.errors import FlipcelError, unknown
from flipcel.pixels.color import parse_color
from flipcel.playback.track import REMOVE
from flipcel.stage.motion.easing import Ease, find_ease
from flipcel.stage.motion.tasks import check_callback, whole_flicks
from flipcel.stage.store.attributes import BOTH, COLORS, SWITCHES, WRITABLE
from flipcel.stage.store.parsing import parse
from flipcel.stage.store.table import channels

_COLOR_NAMES = {*COLORS, "color", "background", "ambient"}
_STEPPED = {*SWITCHES, "frame", "sheet"}
_SAME_AS = {"color": ("tint",), **BOTH}


class Plan(NamedTuple):
    """A tween's options. Times are in flicks."""

    length: float
    """Of one leg."""
    duration: float
    ease: Ease
    yoyo: bool
    then: Callable[[], object] | Literal[REMOVE] | None  # type: ignore[valid-type]


def plan_of(seconds: float, ease: str | Ease, yoyo: bool, repeat: int | None, then: Any) -> Plan:
    length = whole_flicks(seconds, "a tween's seconds")
    if repeat is None and not length:
        raise FlipcelError("a tween that repeats for ever needs more than 0 seconds")
    trips = math.inf if repeat is None else 1 if repeat == 1 else whole(repeat, "repeat", 1)
    if then is not None and then is not REMOVE:
        check_callback(then, "then, unless it is fc.REMOVE,")
    return Plan(length, length * (2 if yoyo else 1) * trips, find_ease(ease), bool(yoyo), then)


def is_color(name: str, target: Any) -> bool:
    return name in _COLOR_NAMES or isinstance(target, str)


def expanded(targets: dict[str, Any], sprite: Any) -> dict[str, Any]:
    """A sprite's targets, with names such as `scale` replaced by those that they stand for."""
    if targets.keys().isdisjoint(_SAME_AS):
        return targets
    found = {each: targets[name] for name in targets if hasattr(sprite, name) for each in _SAME_AS.get(name, ())}
    return found | {name: value for name, value in targets.items() if name not in _SAME_AS or not hasattr(sprite, name)}


def target_of(thing: Any, name: str, target: Any) -> Any:
    """One object's target, as a float or a tuple of numbers."""
    if not hasattr(thing, name):
        raise unknown("attribute to tween", name, [each for each in dir(thing) if each[0] != "_"])
    value, declared = getattr(thing, name), getattr(type(thing), name, None)
    if isinstance(declared, property) and declared.fset is None:
        raise FlipcelError(f"{name} cannot be tweened, since it can only be read")
    if is_color(name, target) and not isinstance(value, Real):
        start = parse_color(value)
        return (*start[:3], 0) if target is None else parse_color(target)
    if isinstance(value, tuple):
        return numbers(target, f"the target for {name}", len(numbers(value, name, len(value))))
    if isinstance(value, bool) or not isinstance(value, Real) or (name == "frame" and hasattr(thing, "_row")):
        raise _no_tween(name, value)
    return number(target, f"the target for {name}")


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
