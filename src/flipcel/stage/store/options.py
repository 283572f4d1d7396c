"""Sprite attributes as keyword options, so that an editor can complete and check them.

This is the typed copy of `attributes.py`, and a test holds it to that. Each class takes the types of a number, a colour
and a switch, so one line serves a sprite and a swarm. A method's own arguments cannot be options as well, which is why
the options come in parts.
"""

from collections.abc import Sequence
from typing import Any, Generic, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from flipcel.effects.effect import Effects
from flipcel.pixels.color import Color
from flipcel.render.blends import Blend
from flipcel.sheet import Sheet

Number = float | np.floating[Any] | np.integer[Any]
Switch = bool | np.bool_
Paint = Color | NDArray[Any] | None
"""A colour, or None for the default."""
Numbers = Number | Sequence[Number] | NDArray[Any]
"""One value for a whole swarm, or one for each member. So are `Switches`, `Paints` and `Sheets`."""
Switches = Switch | Sequence[Switch] | NDArray[Any]
Paints = Paint | Sequence[Paint]
Sheets = Sheet | Sequence[Sheet] | NDArray[np.object_]
Blends = Blend | Sequence[Blend] | list[str] | NDArray[Any]
EffectsEach = Effects | NDArray[np.object_]
"""A list is a chain for every member. An array has an effect for each."""

Kind = str | None
Kinds = Kind | Sequence[Kind] | NDArray[Any]

NumberT = TypeVar("NumberT")
PaintT = TypeVar("PaintT")
SwitchT = TypeVar("SwitchT")
BlendT = TypeVar("BlendT")
KindT = TypeVar("KindT")
EffectT = TypeVar("EffectT")


class Place(TypedDict, Generic[NumberT], total=False):
    x: NumberT
    y: NumberT


class Gradual(TypedDict, Generic[NumberT, PaintT], total=False):
    """The other attributes that a tween can change."""

    scale: NumberT
    parallax: NumberT
    z: NumberT
    angle: NumberT
    scale_x: NumberT
    scale_y: NumberT
    tint: PaintT
    alpha: NumberT
    overlay: PaintT
    parallax_x: NumberT
    parallax_y: NumberT
    offset_x: NumberT
    offset_y: NumberT
    speed: NumberT
    time: NumberT
    vx: NumberT
    vy: NumberT
    drag: NumberT
    bounce: NumberT
    bounce_x: NumberT
    bounce_y: NumberT


class Falling(TypedDict, Generic[NumberT], total=False):
    """An emitter has a `gravity` of its own."""

    gravity: NumberT


class Stepped(TypedDict, Generic[NumberT, SwitchT], total=False):
    """The attributes that do not change by degrees."""

    flip_x: SwitchT
    flip_y: SwitchT
    visible: SwitchT
    additive: SwitchT
    fixed: SwitchT
    realtime: SwitchT
    frame: NumberT | str


class Others(TypedDict, Generic[BlendT, KindT, EffectT], total=False):
    """The attributes that hold other things than numbers."""

    blend: BlendT
    kind: KindT
    effect: EffectT


class AddOptions(Gradual[Number, Paint], Falling[Number], Stepped[Number, Switch], Others[Blend, Kind, Effects]):
    """For `stage.add`, which names `x` and `y` itself."""


class SpriteOptions(AddOptions, Place[Number]):
    """For the other methods that add one sprite."""


class EmitterOptions(Place[Number], Gradual[Number, Paint], Stepped[Number, Switch], Others[Blend, Kind, Effects]):
    """For `stage.add_emitter`."""


class SpriteTargets(Place[Number], Gradual[Number, Paint], Falling[Number]):
    """For `Sprite.tween`."""


class SwarmTargets(Place[Numbers], Gradual[Numbers, Paints], Falling[Numbers]):
    """For `Sprites.tween`."""


class SwarmOptions(SwarmTargets, Stepped[Numbers, Switches], Others[Blends, Kinds, EffectsEach]):
    """For `stage.add_many`."""


class SpawnOptions(SwarmOptions, total=False):
    """For `Sprites.spawn`."""

    sheet: Sheets
