"""Every attribute of a sprite, each declared once. The table's columns and both handles follow from this."""

from abc import abstractmethod
from inspect import get_annotations
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from flipcel.effects.effect import Effects
from flipcel.pixels.color import Rgba
from flipcel.playback import playheads
from flipcel.render.blends import Blend
from flipcel.sheet import Sheet
from flipcel.stage.store.options import (
    Blends,
    EffectsEach,
    Kind,
    Kinds,
    Number,
    Numbers,
    Paint,
    Paints,
    Sheets,
    Switch,
    Switches,
)
from flipcel.stage.store.rows import Floats, Indices, Mask

WHITE, CLEAR = np.uint32(0xFFFFFFFF), np.uint32(0)
"""Colours are stored as their four bytes in one number, red lowest."""

ReadOne = TypeVar("ReadOne")
ReadMany = TypeVar("ReadMany")
WrittenOne = TypeVar("WrittenOne")
WrittenMany = TypeVar("WrittenMany")


class OneRow:
    """Marks a handle on one sprite, whose attributes are plain values."""

    __slots__ = ()


class ManyRows:
    """Marks a handle on many sprites, whose attributes are arrays."""

    __slots__ = ()


class Attribute(Generic[ReadOne, ReadMany, WrittenOne, WrittenMany]):
    """An attribute that its handle reads and writes by name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, handle: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, handle: OneRow, owner: type | None = None) -> ReadOne: ...
    @overload
    def __get__(self, handle: ManyRows, owner: type | None = None) -> ReadMany: ...
    @overload
    def __get__(self, handle: object, owner: type | None = None) -> ReadOne | ReadMany: ...
    def __get__(self, handle: Any, owner: type | None = None) -> object:
        return self if handle is None else handle._read(self.name)

    @overload
    def __set__(self, handle: ManyRows, value: WrittenMany) -> None: ...
    @overload
    def __set__(self, handle: object, value: WrittenOne) -> None: ...
    def __set__(self, handle: Any, value: object) -> None:
        handle._write(self.name, value)


class Stored(Attribute[ReadOne, ReadMany, WrittenOne, WrittenMany]):
    """An attribute that is a column. A `feature` names the work that formulas skip until one of its columns is used."""

    def __init__(self, default: object, feature: str | None = None) -> None:
        self.default, self.feature = default, feature


class Both(Attribute[ReadOne, ReadMany, WrittenOne, WrittenMany]):
    """An attribute that writes its `_x` and `_y` forms, and reads the first."""


NumberAttribute = Attribute[float, Floats, Number, Numbers]
SwitchAttribute = Attribute[bool, Mask, Switch, Switches]
ColorAttribute = Attribute[Rgba, NDArray[np.uint8], Paint, Paints]


class Attributes:
    """The attributes that can be written. When several are given at once, they take effect in this order.

    Each also has a line in `options.py`.
    """

    __slots__ = ()

    scale: NumberAttribute = Both()
    """Writing it sets both scales; reading gives `scale_x`."""
    parallax: NumberAttribute = Both()
    """How much of the camera's scrolling applies: 1 for the world, less for a distant layer. It sets both axes."""
    bounce: NumberAttribute = Both()
    """Writing it sets both `bounce_x` and `bounce_y`; reading gives `bounce_x`."""
    x: NumberAttribute = Stored(0.0)
    """Where the pivot lands, in pixels to the right."""
    y: NumberAttribute = Stored(0.0)
    """Where the pivot lands, in pixels down."""
    z: NumberAttribute = Stored(0.0, "layered")
    """Higher draws in front. Equal `z` draws in order of adding."""
    angle: NumberAttribute = Stored(0.0, "turned")
    """Degrees clockwise about the pivot."""
    scale_x: NumberAttribute = Stored(1.0, "scaled")
    """Width as a multiple of the frame's. Negative mirrors."""
    scale_y: NumberAttribute = Stored(1.0, "scaled")
    """Height as a multiple of the frame's. Negative mirrors."""
    flip_x: SwitchAttribute = Stored(False, "flipped")
    """Mirror left and right about the pivot. The later of this and `face` counts."""
    flip_y: SwitchAttribute = Stored(False, "upturned")
    """Mirror top and bottom about the pivot."""
    tint: ColorAttribute = Stored(WHITE, "tinted")
    """A colour that the pixels are multiplied by. It reads as RGBA."""
    alpha: NumberAttribute = Stored(1.0, "faded")
    """Opacity, from 0 to 1."""
    overlay: ColorAttribute = Stored(CLEAR, "overlaid")
    """A colour laid over the art's own shape, as strongly as the colour's alpha. It reads as RGBA."""
    visible: SwitchAttribute = Stored(True, "hidden")
    """A hidden sprite still plays, but is not drawn and never hits."""
    blend: Attribute[str, NDArray[np.object_], Blend, Blends] = Attribute()
    """How its pixels meet those behind it: "normal", "add", "multiply" or "screen"."""
    additive: SwitchAttribute = Attribute()
    """Whether `blend` is "add"."""
    parallax_x: NumberAttribute = Stored(1.0, "scrolled")
    """`parallax` for sideways scrolling alone."""
    parallax_y: NumberAttribute = Stored(1.0, "scrolled")
    """`parallax` for scrolling up and down alone."""
    fixed: SwitchAttribute = Stored(False, "scrolled")
    """`x, y` are on the screen, whatever the camera does."""
    vx: NumberAttribute = Stored(0.0, "moving")
    """Pixels a second to the right. The stage moves the sprite by it, unless it is attached."""
    vy: NumberAttribute = Stored(0.0, "moving")
    """Pixels a second down."""
    gravity: NumberAttribute = Stored(0.0, "moving")
    """What `vy` gains each second. With none, a body moves as in a top-down game."""
    drag: NumberAttribute = Stored(0.0, "moving")
    """Its velocity falls as `exp(-drag * seconds)`, as for a knock-back."""
    bounce_x: NumberAttribute = Stored(0.0, "moving")
    """The share of its velocity into a wall that comes back. At 0 that velocity ends, and at 1 it turns round."""
    bounce_y: NumberAttribute = Stored(0.0, "moving")
    """The same for a floor or a ceiling."""
    offset_x: NumberAttribute = Attribute()
    """How far right of its parent's point an attached sprite is, in the parent's own pixels."""
    offset_y: NumberAttribute = Attribute()
    """How far below that point it is."""
    sheet: Attribute[Sheet, NDArray[np.object_], Sheet, Sheets] = Attribute()
    """Writing it swaps the art and keeps the clip, by name, and the playhead."""
    kind: Attribute[str | None, NDArray[np.object_], Kind, Kinds] = Attribute()
    """A word such as "foe", or None. `stage.find`, `collide` and `on_hit` take it for all the sprites that have it."""
    effect: Attribute[Any, NDArray[np.object_], Effects, EffectsEach] = Attribute()
    """An effect, a list of them in order, or None. It acts on the frame, before `tint`, `overlay` and `alpha`."""
    realtime: SwitchAttribute = Attribute()
    """Play on whatever `stage.speed` is, as a pause menu must."""
    speed: NumberAttribute = Attribute()
    """How fast the clip plays: 1 is its own timing, and negative is backwards."""
    frame: Attribute[int, Indices, int | np.integer[Any] | str, Numbers] = Attribute()
    """The sheet's frame number. Writing it holds that still until the next `play`."""
    time: NumberAttribute = Attribute()
    """Seconds into the clip, or into its current cycle if it is endless. Writing it fires no events."""

    @abstractmethod
    def _read(self, name: str) -> Any: ...

    @abstractmethod
    def _write(self, name: str, value: object) -> None: ...


_DECLARED = {name: each for name, each in vars(Attributes).items() if isinstance(each, Attribute)}
WRITABLE = list(_DECLARED)
STORED = {name: (each.default, each.feature) for name, each in _DECLARED.items() if isinstance(each, Stored)}
BOTH = {name: (f"{name}_x", f"{name}_y") for name, each in _DECLARED.items() if isinstance(each, Both)}
GRADUAL = {name for name, kind in get_annotations(Attributes).items() if kind in (NumberAttribute, ColorAttribute)}
"""The attributes that a tween can change."""
COLORS = {name for name, (default, _) in STORED.items() if type(default) is np.uint32}

COLUMNS: dict[str, tuple[Any, str | None]] = {
    **STORED,
    **playheads.COLUMNS,
    "order": (0.0, None),
    # It counts a row's removals, so that a sprite can be told from the next one in its row.
    "life": (np.int32(0), None),
    # See scene/attachments.py. An attached sprite's `x` and `y` columns hold its offset.
    "parent": (-1, "attached"),
    "socket": (np.int32(0), "attached"),
    "upright": (False, "attached"),
    "own_z": (False, "attached"),
    "carries": (False, "attached"),
    # With these, a detached sprite keeps its place in the order of drawing.
    "order_shift": (0.0, "attached"),
    "family_shift": (0.0, "attached"),
    "group": (False, "grouped"),
    # See scene/pieces.py.
    "composite": (False, "composed"),
    "reach": (0.0, "composed"),
    "loose": (False, "composed"),
    # The colour of a flash, and when it ends on the sprite's clock.
    "flash": (CLEAR, "overlaid"),
    "flash_end": (0.0, "overlaid"),
    "effects": (None, "effected"),
    # The `id` of that, or 0. With it, NumPy finds the sprites that share an effect.
    "effect_id": (np.int64(0), "effected"),
    # A place in `blends.BLENDS`.
    "blend_number": (np.uint8(0), "glowing"),
    # See handles/light.py. Any other sprite has a radius of 0.
    "light_radius": (0.0, "shining"),
    "light_cone": (360.0, "shining"),
    "light_blockers": (None, "shining"),
    # See `Kinds` in scene/scene.py.
    "kind_number": (0, "kinded"),
    # See moving/rows.py: the solids of its last move, and the sides from which it was crushed there, and where.
    "solids": (np.int64(0), "moved"),
    "pressed": (np.int64(0), "crushing"),
    "crushed_x": (0.0, "crushing"),
    "crushed_y": (0.0, "crushing"),
    # See bodies/: its collider's number and the sides that touch; how far it went in the last step; and its velocity
    # before a solid changed that.
    "collider": (np.int64(0), "moving"),
    "touching": (np.int64(0), "moving"),
    "went_x": (0.0, "moving"),
    "went_y": (0.0, "moving"),
    "aim_x": (0.0, "moving"),
    "aim_y": (0.0, "moving"),
    # What `drop`, and `collide`'s `then` and `inside`, have set.
    "dropping": (False, "dropped"),
    "reacts": (False, "reacting"),
    "fence_left": (-np.inf, "fenced"),
    "fence_top": (-np.inf, "fenced"),
    "fence_right": (np.inf, "fenced"),
    "fence_bottom": (np.inf, "fenced"),
    # Functions to call when the sprite is removed.
    "on_remove": (None, "awaited"),
}
"""All that the table stores: each column's default, which also gives its type, and its feature."""
FEATURES = sorted({feature for _, feature in COLUMNS.values() if feature})
SWITCHES = {name for name, (default, _) in COLUMNS.items() if type(default) is bool} | {"additive"}
