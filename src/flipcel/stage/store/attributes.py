"""Every attribute of a sprite, each declared once. The table's columns and both handles follow from this."""

from abc import abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np

from flipcel.playback import playheads

Number = TypeVar("Number")
Switch = TypeVar("Switch")
Value = TypeVar("Value")
WHITE, CLEAR = np.uint32(0xFFFFFFFF), np.uint32(0)
"""Colours are stored as their four bytes in one number, red lowest."""


class Attribute(Generic[Value]):
    """An attribute that its handle reads and writes by name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, handle: "Attributes[Any, Any] | None", owner: type | None = None) -> Value:
        return self if handle is None else handle._read(self.name)  # type: ignore[return-value]

    def __set__(self, handle: "Attributes[Any, Any]", value: Any) -> None:
        handle._write(self.name, value)


class Stored(Attribute[Value]):
    """An attribute that is a column. A `feature` names the work that formulas skip until one of its columns is used."""

    def __init__(self, default: Any, feature: str | None = None) -> None:
        self.default, self.feature = default, feature


class Both(Attribute[Value]):
    """An attribute that writes its `_x` and `_y` forms, and reads the first."""


class Attributes(Generic[Number, Switch]):
    """The attributes that can be written. When several are given at once, they take effect in this order."""

    __slots__ = ()

    scale = Both[Number]()
    """Writing it sets both scales; reading gives `scale_x`."""
    parallax = Both[Number]()
    """How much of the camera's scrolling applies: 1 for the world, less for a distant layer. It sets both axes."""
    x = Stored[Number](0.0)
    """Where the pivot lands, in pixels to the right."""
    y = Stored[Number](0.0)
    """Where the pivot lands, in pixels down."""
    z = Stored[Number](0.0, "layered")
    """Higher draws in front. Equal `z` draws in order of adding."""
    angle = Stored[Number](0.0, "turned")
    """Degrees clockwise about the pivot."""
    scale_x = Stored[Number](1.0, "scaled")
    """Width as a multiple of the frame's. Negative mirrors."""
    scale_y = Stored[Number](1.0, "scaled")
    """Height as a multiple of the frame's. Negative mirrors."""
    flip_x = Stored[Switch](False, "flipped")
    """Mirror left and right about the pivot. The later of this and `face` counts."""
    flip_y = Stored[Switch](False, "upturned")
    """Mirror top and bottom about the pivot."""
    tint = Stored[Any](WHITE, "tinted")
    """A colour that the pixels are multiplied by. It reads as RGBA."""
    alpha = Stored[Number](1.0, "faded")
    """Opacity, from 0 to 1."""
    overlay = Stored[Any](CLEAR, "overlaid")
    """A colour laid over the art's own shape, as strongly as the colour's alpha. It reads as RGBA."""
    visible = Stored[Switch](True, "hidden")
    """A hidden sprite still plays, but is not drawn and never hits."""
    additive = Stored[Switch](False, "glowing")
    """Add light to the picture instead of covering it."""
    parallax_x = Stored[Number](1.0, "scrolled")
    """`parallax` for sideways scrolling alone."""
    parallax_y = Stored[Number](1.0, "scrolled")
    """`parallax` for scrolling up and down alone."""
    fixed = Stored[Switch](False, "scrolled")
    """`x, y` are on the screen, whatever the camera does."""
    offset_x = Attribute[Number]()
    """How far right of its parent's point an attached sprite is, in the parent's own pixels."""
    offset_y = Attribute[Number]()
    """How far below that point it is."""
    sheet = Attribute[Any]()
    """Writing it swaps the art and keeps the clip, by name, and the playhead."""
    realtime = Attribute[Switch]()
    """Play on whatever `stage.speed` is, as a pause menu must."""
    speed = Attribute[Number]()
    """How fast the clip plays: 1 is its own timing, and negative is backwards."""
    frame = Attribute[Any]()
    """The sheet's frame number. Writing it holds that still until the next `play`."""
    time = Attribute[Number]()
    """Seconds into the clip, or into its current cycle if it is endless. Writing it fires no events."""

    @abstractmethod
    def _read(self, name: str) -> Any: ...

    @abstractmethod
    def _write(self, name: str, value: Any) -> None: ...


_DECLARED = {name: each for name, each in vars(Attributes).items() if isinstance(each, Attribute)}
WRITABLE = list(_DECLARED)
STORED = {name: (each.default, each.feature) for name, each in _DECLARED.items() if isinstance(each, Stored)}
BOTH = {name: (f"{name}_x", f"{name}_y") for name, each in _DECLARED.items() if isinstance(each, Both)}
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
    # The solids of its last `move`, as they were then.
    "solids": (None, "moving"),
    # Functions to call when the sprite is removed.
    "on_remove": (None, "awaited"),
}
"""All that the table stores: each column's default, which also gives its type, and its feature."""
FEATURES = sorted({feature for _, feature in COLUMNS.values() if feature})
SWITCHES = {name for name, (default, _) in COLUMNS.items() if type(default) is bool}
