"""The geometry of each kind of grid: where a cell lies, which cell holds a point, and the order that cells draw in."""

import math
from dataclasses import dataclass
from typing import ClassVar

from flipcel.numeric import Values
from flipcel.sheet.frame import Box, Point

Span = tuple[int, int, int, int]
"""The first column and row, and those just past the last."""


@dataclass(frozen=True)
class Grid:
    """Rectangular cells of `width` by `height` pixels, and the base of the other grids.

    Columns and rows are the editor's, and may be negative. Formulas take numbers or arrays.
    """

    width: int
    height: int
    order: str = "right-down"
    """The way that drawing goes along a row, and from row to row."""
    orientation: ClassVar[str] = "orthogonal"

    @property
    def outline(self) -> list[Point]:
        """A cell's corners, from the top left of the rectangle around it."""
        return [(0, 0), (self.width, 0), (self.width, self.height), (0, self.height)]

    def corner(self, column: Values, row: Values) -> tuple[Values, Values]:
        """The top left of the rectangle around a cell, in whole pixels."""
        return column * self.width, row * self.height

    def cell_at(self, x: Values, y: Values) -> tuple[Values, Values]:
        """The column and row that hold a point, as whole floats."""
        return x // self.width, y // self.height

    def bounds(self, span: Span) -> Box:
        """The (x, y, w, h) around some cells."""
        left, top, right, bottom = span
        return *self.corner(left, top), (right - left) * self.width, (bottom - top) * self.height

    def span(self, left: float, top: float, right: float, bottom: float) -> Span:
        """The columns and rows of all the cells whose rectangles reach into an area, and perhaps of some more."""
        width, height = self.width, self.height
        return int(left // width), int(top // height), math.ceil(right / width), math.ceil(bottom / height)

    def rank(self, column: Values, row: Values) -> Values:
        """Numbers to sort cells by for drawing, or None if they draw row by row, as they are stored."""
        if self.order == "right-down":
            return None
        return (-row if "up" in self.order else row) * (1 << 30) + (-column if "left" in self.order else column)

    def project(self, x: float, y: float) -> Point:
        """Where an object's stored place lies in the picture."""
        return x, y


@dataclass(frozen=True)
class IsometricGrid(Grid):
    """Diamonds. Columns run down to the right, and rows down to the left."""

    rows: int = 0
    """The map's height, which fixes where cell (0, 0) lies."""
    orientation = "isometric"

    @property
    def outline(self) -> list[Point]:
        return [(self.width / 2, 0), (self.width, self.height / 2), (self.width / 2, self.height), (0, self.height / 2)]

    @property
    def _apex(self) -> int:
        return self.rows * self.width // 2

    def corner(self, column: Values, row: Values) -> tuple[Values, Values]:
        x = ((column - row) * self.width + 1) // 2 + self._apex - self.width // 2
        return x, (column + row) * self.height // 2 + self.height % 2

    def cell_at(self, x: Values, y: Values) -> tuple[Values, Values]:
        across, down = (x - self._apex) / self.width, y / self.height
        return (down + across) // 1, (down - across) // 1

    def bounds(self, span: Span) -> Box:
        left, top, right, bottom = span
        side = right - left + bottom - top
        x, y = (left - bottom) * self.width / 2 + self.rows * self.width / 2, (left + top) * self.height // 2
        return math.floor(x), y, side * self.width // 2, side * self.height // 2

    def span(self, left: float, top: float, right: float, bottom: float) -> Span:
        first = self.cell_at(left, top)[0] - 1, self.cell_at(right, top)[1] - 1
        last = self.cell_at(right, bottom)[0] + 1, self.cell_at(left, bottom)[1] + 1
        return int(first[0]), int(first[1]), int(last[0]) + 1, int(last[1]) + 1

    def rank(self, column: Values, row: Values) -> Values:
        return (column + row) * (1 << 30) + column

    def project(self, x: float, y: float) -> Point:
        return (x - y) / self.height * self.width / 2 + self._apex, (x + y) / 2


@dataclass(frozen=True)
class StaggeredGrid(Grid):
    """Diamonds in which every other row, or column, is shifted by half a cell, which is a whole number of pixels."""

    side: int = 0
    """The length of a hexagon's two straight sides."""
    shifts_columns: bool = False
    shifts_even: bool = False
    orientation = "staggered"

    def _axes(self, x: Values, y: Values) -> tuple[Values, Values]:
        """A pair as (along the shifted lines, across them), or back again."""
        return (y, x) if self.shifts_columns else (x, y)

    @property
    def _sizes(self) -> tuple[int, int, int]:
        """A cell's length along a line, its depth across it, and the step from line to line."""
        length, depth = self._axes(self.width, self.height)
        return length, depth, max((depth - self.side) // 2 + self.side, 1)

    @property
    def outline(self) -> list[Point]:
        length, _, step = self._sizes
        tip = step - self.side
        corners = (length / 2, 0), (length, tip), (length, step), (length / 2, step + tip), (0, step), (0, tip)
        return [self._axes(*each) for each in corners]

    def _shift(self, line: Values) -> Values:
        return (line + self.shifts_even) % 2

    def corner(self, column: Values, row: Values) -> tuple[Values, Values]:
        (place, line), (length, _, step) = self._axes(column, row), self._sizes
        return self._axes(place * length + self._shift(line) * (length // 2), line * step)

    def cell_at(self, x: Values, y: Values) -> tuple[Values, Values]:
        (along, across), (length, _, step) = self._axes(x, y), self._sizes
        line = across // step
        from_middle = abs((along - self._shift(line) * length / 2) % length - length / 2)
        # The corners beside a cell's tip belong to the line before.
        line = line - (across - line * step < from_middle / (length / 2) * (step - self.side))
        return self._axes((along - self._shift(line) * length / 2) // length, line)

    def bounds(self, span: Span) -> Box:
        (length, _, step), (place, line) = self._sizes, self._axes(*span[:2])
        places, lines = self._axes(span[2] - span[0], span[3] - span[1])
        start = place * length + (self._shift(line) * (length // 2) if lines == 1 and line else 0)
        size = places * length + (length // 2 if lines > 1 else 0), lines * step + step - self.side
        return *self._axes(start, line * step), *self._axes(*size)

    def span(self, left: float, top: float, right: float, bottom: float) -> Span:
        (length, depth, step), low, high = self._sizes, self._axes(left, top), self._axes(right, bottom)
        first = self._axes(int(low[0] // length) - 1, int((low[1] - depth) // step))
        return *first, *self._axes(math.ceil(high[0] / length), math.ceil(high[1] / step))

    def rank(self, column: Values, row: Values) -> Values:
        return (row * 2 + self._shift(column)) * (1 << 30) + column if self.shifts_columns else None


class HexagonalGrid(StaggeredGrid):
    """A staggered grid of hexagons, whose tiles turn in steps of 60 degrees."""

    orientation = "hexagonal"
