"""What an effect's function sees of a picture, and the reference form of it, on real arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.pixels import Rect

Values = NDArray[np.floating]
"""A number for each pixel."""
Channels = tuple[Values, Values, Values, Values]
Shade = Sequence[ArrayLike]
"""What an effect's function returns: (r, g, b, a), each a number or one for each pixel."""

FURTHEST = 2.0**24
"""Places are clamped to this, where 32-bit floats still hold every whole number. NaN counts as the lowest place."""


class Pixel(Protocol):
    """The `p` that an effect's function is given. It stands for every pixel at once."""

    @property
    def x(self) -> Values:
        """The pixel's centre in the untrimmed frame or the picture, so the first is at 0.5."""

    @property
    def y(self) -> Values:
        """The same, downwards."""

    @property
    def width(self) -> float:
        """Of the untrimmed frame, or the picture."""

    @property
    def height(self) -> float:
        """Of the untrimmed frame, or the picture."""

    @property
    def time(self) -> float:
        """The stage's time, in seconds."""

    @property
    def color(self) -> Channels:
        """The straight (r, g, b, a) here, from 0 to 1."""

    def at(self, x: ArrayLike, y: ArrayLike) -> Channels:
        """The colour of the pixel that holds a place: clear outside a frame, and the nearest outside a stage."""

    def noise(self, x: ArrayLike, y: ArrayLike) -> Values:
        """From 0 to 1 for each whole place, and the same in every renderer."""


class PassPixel(Pixel, Protocol):
    """The `p` of one pass of a built-in effect. Its colours are premultiplied."""

    @property
    def original(self) -> Channels:
        """The colour that was here before the effect's first pass."""


class Picture(NamedTuple):
    """Premultiplied RGBA from 0 to 1, of shape (4, height, width), and where its corner lies in the frame."""

    channels: NDArray[np.float32]
    left: int
    top: int


class Setting(NamedTuple):
    """What a pass knows besides its pictures and its arguments. The first three are `p`'s."""

    width: float
    height: float
    time: float
    clamped: bool
    """Whether the nearest pixel lies outside a picture, as for a stage, or else nothing."""


class ArrayPixel:
    """`p` for the pixels in an (x, y, w, h) of a frame. Each read gives new arrays, for `+=` to change."""

    def __init__(self, source: Picture, original: Picture, area: Rect, setting: Setting, straight: bool) -> None:
        self._source, self._original, self._straight, self._clamped = source, original, straight, setting.clamped
        self.width, self.height, self.time = np.array(setting[:3], np.float32)
        left, top, width, height = area
        self._places = np.mgrid[top : top + height, left : left + width].astype(np.float32) + np.float32(0.5)

    @property
    def x(self) -> Values:
        return np.array(self._places[1])

    @property
    def y(self) -> Values:
        return np.array(self._places[0])

    @property
    def color(self) -> Channels:
        return self.at(*self._places[::-1])

    @property
    def original(self) -> Channels:
        return self._read(self._original, *self._places[::-1])

    def at(self, x: ArrayLike, y: ArrayLike) -> Channels:
        return self._read(self._source, x, y)

    def noise(self, x: ArrayLike, y: ArrayLike) -> Values:
        across, down = (self._whole(each).astype(np.uint32) for each in (x, y))
        return np.asarray(scrambled(across, down) / FURTHEST, np.float32)

    def _whole(self, place: ArrayLike) -> NDArray[np.int32]:
        clamped = np.fmin(np.fmax(np.floor(np.asarray(place, np.float32)), -FURTHEST), FURTHEST)
        return np.broadcast_to(clamped, self._places.shape[1:]).astype(np.int32)

    def _read(self, picture: Picture, x: ArrayLike, y: ArrayLike) -> Channels:
        _, height, width = picture.channels.shape
        column, row = self._whole(x) - picture.left, self._whole(y) - picture.top
        nearest_column, nearest_row = column.clip(0, width - 1), row.clip(0, height - 1)
        found = picture.channels.reshape(4, -1).take(nearest_row * width + nearest_column, axis=1)
        if not self._clamped:
            found *= (column == nearest_column) & (row == nearest_row)
        if self._straight:
            found[:3] /= np.maximum(found[3], np.float32(1e-9))
        return found[0], found[1], found[2], found[3]


def scrambled(x: Any, y: Any) -> Any:
    """The 24 bits of noise for a place, from unsigned 32-bit arrays or vectors. effect.glsl has the same steps."""
    bits = x * 0x9E3779B1 + y * 0x85EBCA77 + 0x27D4EB2F
    bits = (bits ^ (bits >> 16)) * 0x7FEB352D
    bits = (bits ^ (bits >> 15)) * 0x846CA68B
    return bits >> 8
