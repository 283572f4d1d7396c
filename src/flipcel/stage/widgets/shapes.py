"""Boxes, circles and lines, all white, so that a sprite's tint is their colour."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import number, positive
from flipcel.errors import MAX_SIDE, FlipcelError, check_size
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Point
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import plain_pieces
from flipcel.stage.store.options import Number, SpriteTargets
from flipcel.stage.widgets.spans import Floats, disc, line_boxes
from flipcel.stage.widgets.widget import Reaches, Widget, split
from flipcel.text.faces.face import white

Points = Iterable[Sequence[float]] | NDArray[np.number[Any]]

MAX_LINE_WIDTH = 1024
MAX_LINE_ROWS = 1 << 22
_SHARED_DIAMETER = 128


@lru_cache(maxsize=256)
def white_box(width: int, height: int, pivot: Point) -> Sheet:
    """Boxes of one size share a sheet, which takes no memory of its own."""
    picture = np.broadcast_to(np.full(4, 255, np.uint8), (height, width, 4))
    return Sheet.from_frames([Frame.whole(picture).pivoted(pivot, None)])


def _white_circle(diameter: int, width: int | None) -> Sheet:
    ink = disc(diameter) if diameter else np.zeros((1, 1), bool)
    if width and diameter > 2 * width:
        ink[width:-width, width:-width] &= ~disc(diameter - 2 * width)
    return Sheet.from_frames([Frame.whole(white(ink * np.uint8(255)))])


_shared_circle = lru_cache(maxsize=256)(_white_circle)
_DOT = white_box(1, 1, (0, 0))[0]


def thickness(width: float) -> int:
    if positive(width, "width") > MAX_LINE_WIDTH:
        raise FlipcelError(f"width={width!r} is over the limit of {MAX_LINE_WIDTH} px")
    return max(round(float(width)), 1)


class CircleTween(TweenTiming, SpriteTargets, total=False):
    radius: Number


class Circle(Sprite):
    """A sprite from `stage.add_circle`."""

    __slots__ = ("_radius", "_width")

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[CircleTween]) -> Tween: ...

    def __init__(self, radius: float, width: float | None) -> None:
        self._radius, self._width = radius, None if width is None else thickness(width)

    @property
    def radius(self) -> float:
        """In pixels. The circle is drawn a whole number of pixels across."""
        return self._radius

    @radius.setter
    def radius(self, value: float) -> None:
        if _diameter(value) != _diameter(self._radius):
            self.sheet = self._sheet_for(value)
        self._radius = value

    def _sheet_for(self, radius: float) -> Sheet:
        diameter = _diameter(radius)
        return (_shared_circle if diameter <= _SHARED_DIAMETER else _white_circle)(diameter, self._width)


def _diameter(radius: float) -> int:
    """Below 0, as in a tween that overshoots, a circle is empty."""
    diameter = max(round(2 * number(radius, "radius")), int(radius > 0))
    check_size(diameter, diameter, "the circle")
    return diameter


class LineTween(TweenTiming, SpriteTargets, total=False):
    width: Number


class Line(Widget):
    """A sprite from `stage.add_line`. It is drawn as boxes that are all one stretched pixel."""

    __slots__ = ("_points",)
    _style: int
    """Its width."""

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[LineTween]) -> Tween: ...

    def __init__(self, points: Points, width: float) -> None:
        self._style = thickness(width)
        self._points = _checked_points(points, self._style)

    @property
    def points(self) -> tuple[Point, ...]:
        """The (x, y) that it runs through, from its own `x, y`. To change them, write them all."""
        return tuple((x, y) for x, y in self._points.tolist())

    @points.setter
    def points(self, points: Points) -> None:
        checked = _checked_points(points, self._style)
        self._change()
        self._points = checked

    @property
    def width(self) -> float:
        """Its thickness, in whole pixels."""
        return self._style

    @width.setter
    def width(self, value: float) -> None:
        _checked_points(self._points, width := thickness(value))
        self._change()
        self._style = width

    def _owner(self) -> Hashable:
        return _DOT

    def _make(self, group: Sequence[Self]) -> Reaches:
        cels, reaches = self._widgets.cels(_DOT), np.zeros(len(group))
        drawn = [position for position, line in enumerate(group) if len(line._points) > 1]
        for line in group:
            line._made, line._cels = b"", cels
        if drawn:
            number, x, y, width, height = line_boxes([group[each]._points for each in drawn], self._style)
            pieces, starts = plain_pieces(len(x)), number.searchsorted(np.arange(len(drawn) + 1))
            pieces["x"], pieces["y"], pieces["scale_x"], pieces["scale_y"] = x, y, width, height
            pieces["cel"] = self._scene.art.cel(_DOT, None, _DOT)
            reaches[drawn] = np.maximum.reduceat(abs(x) + abs(y) + width + height, starts[:-1])
            for each, made in zip(drawn, split(pieces, starts), strict=True):
                group[each]._made = made
        return reaches


def _checked_points(points: Points, width: int) -> Floats:
    try:
        array = np.array(points if isinstance(points, np.ndarray) else list(points), np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.zeros(1)
    if not array.size:
        return array.reshape(0, 2)
    if array.shape[1:] != (2,) or not abs(array).max() <= MAX_SIDE:
        raise FlipcelError(
            f"points must be a list of (x, y), each within {MAX_SIDE:,} px of the line's own place, not {points!r:.60}"
        )
    if len(array) > 16 and abs(np.diff(array[:, 1])).sum() + 2 * width * len(array) > MAX_LINE_ROWS:
        raise FlipcelError(f"the line crosses over {MAX_LINE_ROWS:,} rows of pixels in all; give it fewer points")
    return array
