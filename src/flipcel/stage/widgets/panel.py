"""`Panel`: a nine-slice, whose corners keep their size while its edges and its middle stretch."""

import math
from collections.abc import Hashable, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, Self, Unpack

import numpy as np

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Border, Point
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import PIECE, Pieces
from flipcel.stage.store.attributes import WHITE
from flipcel.stage.store.options import Number, SpriteTargets
from flipcel.stage.widgets.widget import Reaches, Widget


class PanelTween(TweenTiming, SpriteTargets, total=False):
    w: Number
    h: Number


class Panel(Widget):
    """A sprite from `stage.add_panel`. It plays its sheet's clips as any sprite does."""

    __slots__ = ("_border", "_h", "_pivot", "_sliced", "_w")

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[PanelTween]) -> Tween: ...

    def __init__(
        self, sheet: Sheet, w: float, h: float, border: int | Sequence[int] | None, pivot: Point | None
    ) -> None:
        self._style, self._w, self._h = Panel, _side(w, "w"), _side(h, "h")
        self._border = None if border is None else _checked_border(border)
        self._pivot = None if pivot is None else pair(pivot, "pivot")
        self._sliced = sheet[0]

    @property
    def w(self) -> float:
        """Its width, which is drawn in whole pixels."""
        return self._w

    @w.setter
    def w(self, value: float) -> None:
        self._resize(_side(value, "w"), self._h)

    @property
    def h(self) -> float:
        """Its height, which is drawn in whole pixels."""
        return self._h

    @h.setter
    def h(self, value: float) -> None:
        self._resize(self._w, _side(value, "h"))

    def _resize(self, w: float, h: float) -> None:
        if (w, h) != (self._w, self._h):
            self._change()
            self._w, self._h = w, h

    def _owner(self) -> Hashable:
        return self._sliced

    def _pieces(self, projection: Projection | None = None) -> Pieces:
        if (frame := self.sheet[self.frame]) is not self._sliced:
            self._border_of(frame)
            self._change()
            self._sliced = frame
        return super()._pieces(projection)

    def _border_of(self, frame: Frame) -> Border:
        if (border := self._border or frame.border) is None:
            raise FlipcelError(f"{frame!r} has no nine-slice border of its own; give add_panel one, as in border=4")
        if border[0] + border[2] > frame.size[0] or border[1] + border[3] > frame.size[1]:
            raise FlipcelError(
                f"a border of {border} does not fit in {frame!r}; make it thinner, or load the picture "
                "whole with grid=(1, 1)"
            )
        return border

    def _make(self, group: Sequence[Self]) -> Reaches:
        return [panel._make_own() for panel in group]

    def _make_own(self) -> float:
        frame, self._cels = self._sliced, self._widgets.cels(self._sliced)
        left, top, right, bottom = self._border_of(frame)
        art_width, art_height = frame.size
        width, height = math.floor(self._w + 0.5), math.floor(self._h + 0.5)
        pivot_x, pivot_y = self._pivot or (frame.pivot[0] / art_width, frame.pivot[1] / art_height)
        x, y, pieces = math.floor(0.5 - pivot_x * width), math.floor(0.5 - pivot_y * height), []
        for row, column in product(_thirds(art_height, top, bottom, height), _thirds(art_width, left, right, width)):
            if (part := (column.art_start, row.art_start, column.art_end, row.art_end)) not in self._cels:
                pixels = frame.pixels[row.art_start : row.art_end, column.art_start : column.art_end]
                cut = Frame.whole(pixels).pivoted((0, 0), None)
                self._cels[part] = self._scene.art.cel(frame, part, cut)
            pieces.append((x + column.start, y + row.start, self._cels[part], WHITE, column.scale, row.scale, 0))
        self._made = np.array(pieces, PIECE).tobytes()
        return abs(x) + abs(y) + width + height


class Slice(NamedTuple):
    """Along one axis, where a slice starts and ends in the picture, and where in the panel."""

    art_start: int
    art_end: int
    start: int
    end: int

    @property
    def scale(self) -> float:
        return (self.end - self.start) / (self.art_end - self.art_start)


def _thirds(size: int, before: int, after: int, wanted: int) -> list[Slice]:
    """Along one axis, the slices that show."""
    first = before if wanted >= before + after else round(wanted * before / (before + after))
    second = max(wanted - after, first)
    # A border that leaves no middle stretches the pixels next to where it would be.
    middle = (before, size - after) if before + after < size else (max(before - 1, 0), max(before, 1))
    slices = (0, before, 0, first), (*middle, first, second), (size - after, size, second, wanted)
    return [Slice(*each) for each in slices if each[3] > each[2]]


def _side(value: float, name: str) -> float:
    """Below 0, as in a tween that overshoots, a panel is empty."""
    if number(value, f"a panel's {name}") > 1 << 24:
        raise FlipcelError(f"a panel's {name} must be at most {1 << 24:,} px, not {value!r}")
    return max(float(value), 0)


def _checked_border(border: object) -> Border:
    sides = list(border) if isinstance(border, tuple | list | np.ndarray) else [border]
    if len(sides) not in (1, 2, 4):
        raise FlipcelError(f"border must be one number, (x, y) or (left, top, right, bottom), not {border!r}")
    left, top, right, bottom = (whole(side, "border", 0) for side in sides * (4 // len(sides)))
    return left, top, right, bottom
