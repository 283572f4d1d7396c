"""A grid of tiles as a solid: the search for the tiles that are near a box."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.solids.rule import LIP, STRIDE
from flipcel.stage.solids.slabs import (
    CEILING,
    FLOOR,
    FURTHEST,
    LEFT,
    RIGHT,
    TOUCH,
    Edges,
    Reached,
    Slab,
    Solid,
    stacked,
)
from flipcel.stage.store.rows import Floats, Indices, expand

WHOLE, ONE_WAY, SHAPED = 1, 2, 3
"""The kinds of solid tile: it fills its cell; it does so as a floor only; it has slabs of its own."""
FLIPS = 8
"""How many ways a cell's flags can turn its tile. They are the three bits above the lowest."""
_FEW_CELLS = 16
_NEAR, _ON, _HAIR = 2 * TOUCH, TOUCH / 2, 6 * TOUCH


@dataclass(eq=False)
class Shapes:
    """What each number of a layer is to a moving box."""

    kinds: bytes
    """By number: 0 if it is not solid. It ends in zeros, for -1."""
    slabs: list[Slab]
    """From the top left of a cell, before scaling. The first is a whole cell, and the second a one-way cell."""
    runs: NDArray[np.int32]
    """Of shape (numbers, FLIPS, 2): the first of a tile's slabs, and how many it has."""
    margin: tuple[int, int]
    """How many columns and rows away a tile's slabs may reach."""

    def __post_init__(self) -> None:
        self.stacked = stacked(self.slabs)
        self.sloped = any(slab.sloped for slab in self.slabs)
        self.compiled: Any = None


@dataclass(eq=False)
class GridSolid:
    """A layer's tiles with its top left at `x, y`. Its parts are its cells, counted row by row."""

    tiles: Any
    """The layer on its stage."""
    numbers: NDArray[Any]
    flags: NDArray[np.uint8] | None
    lines: list[memoryview]
    """The rows of `numbers`, which plain Python reads the most quickly."""
    shapes: Shapes
    x: float
    y: float
    scale_x: float
    scale_y: float
    one_way: bool = False
    dx: float = 0.0
    dy: float = 0.0
    of_sprites = False

    def __post_init__(self) -> None:
        self._rows, self._columns = self.numbers.shape
        whole = self.shapes.slabs[0]
        self.width, self.height = whole.right * self.scale_x, whole.bottom * self.scale_y
        self.shaped, self.sloped = len(self.shapes.slabs) > 2, self.shapes.sloped
        self.compiled: Any = None
        per_x, per_y = 1 / self.width, 1 / self.height
        on = _ON * per_y if per_y < 1 else 0.0  # Standing on cells of a pixel or less is left to the rule.
        rows = 0 if any(self.shapes.margin) else self._rows
        self._for_short_cut = self.x, self.y, per_x, per_y, on, self.lines, self.shapes.kinds, rows, self._columns

    @cached_property
    def as_one_way(self) -> "GridSolid":
        """The same, as floors only."""
        return replace(self, one_way=True)

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        x, y, width, height, shapes = self.x, self.y, self.width, self.height, self.shapes
        kinds, slabs, runs, (across, down) = shapes.kinds, shapes.slabs, shapes.runs, shapes.margin
        columns = range(
            max(floor((left - x) / width) - across, 0), min(ceil((right - x) / width) + across, self._columns)
        )
        found = []
        for row in range(max(floor((top - y) / height) - down, 0), min(ceil((bottom - y) / height) + down, self._rows)):
            line = self.lines[row]
            for column in columns:
                if kind := kinds[line[column]]:
                    first, count = kind - 1, 1
                    if kind == SHAPED:
                        flips = 0 if self.flags is None else self.flags.item(row, column) // 2 % FLIPS
                        first, count = runs[line[column], flips].tolist()
                    for slab in slabs[first : first + count]:
                        found.append(
                            self._placed(slab, x + column * width, y + row * height, row * self._columns + column)
                        )
        return found

    def _placed(self, slab: Slab, x: Any, y: Any, cell: Any, area: Any = 0) -> Slab:
        """A tile's slab, or many, in the cells whose top left is at `x, y`."""
        left, top, right, bottom, one_way, sloped, top_start, top_slope, bottom_start, bottom_slope, _, _, _, _ = slab
        across, down = self.scale_x, self.scale_y
        edges = x + left * across, y + top * down, x + right * across, y + bottom * down
        faces = top_start * down, top_slope * (down / across), bottom_start * down, bottom_slope * (down / across)
        return Slab._make((*edges, self.one_way or one_way, sloped, *faces, cell, self.dx, self.dy, area))

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        first, columns = _span(areas[0], areas[2], self.x, self.width, self.shapes.margin[0], self._columns)
        row, rows = _span(areas[1], areas[3], self.y, self.height, self.shapes.margin[1], self._rows)
        area, cell, inside = _cells_of(row * self._columns + first, columns, rows, self._columns)
        kind = np.frombuffer(self.shapes.kinds, np.uint8).take(self.numbers.take(cell, mode="clip"), mode="wrap")
        solid = ((kind > 0) & inside).ravel().nonzero()[0]
        area, cell = solid % len(first) if area is None else area.take(solid), cell.take(solid)
        if self.shaped:
            flips = 0 if self.flags is None else self.flags.take(cell) // 2 % FLIPS
            starts, counts = self.shapes.runs[self.numbers.take(cell), flips].T
            tile, nth = expand(counts.astype(np.intp))
            area, cell, slabs = area.take(tile), cell.take(tile), self.shapes.stacked.take(starts.take(tile) + nth)
        else:
            one_way = kind.take(solid) == ONE_WAY
            slabs = self.shapes.slabs[0]._replace(one_way=one_way if np.count_nonzero(one_way) else False)
        row, column = np.divmod(cell, self._columns)
        return self._placed(slabs, self.x + column * self.width, self.y + row * self.height, cell, area)

    def short_cut(self, x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
        """It goes down the rows of the box's path. The first with a solid tile must be the floor that it ends on,
        unless the box is against a wall."""
        left, top, right, bottom = body
        origin_x, origin_y, per_x, per_y, on, lines, kinds, rows, columns = self._for_short_cut
        across = x - origin_x
        down = y - origin_y
        left += across
        right += across
        top += down
        bottom += down
        # A wall that it only touches at the start does not count, if it is moving away.
        if dx > _NEAR:
            first = floor((left + _ON) * per_x)
            last = floor((right + dx + _NEAR) * per_x)
        else:
            first = floor((left + dx - _NEAR) * per_x)
            last = floor((right - _ON if dx < -_NEAR else right + 2 * _NEAR) * per_x)
        if dy < 0.0:
            row = floor((top + dy - _NEAR) * per_y)
            end = floor((bottom + _NEAR) * per_y)
        else:
            row = floor((top - _NEAR) * per_y)
            end = floor((bottom + dy + _NEAR) * per_y)
        if first < 0 or row < 0 or last >= columns or end >= rows:
            return None
        wide = last - first > 1
        while True:
            line = lines[row]
            a = line[first]
            b = line[last]
            if (a >= 0 and kinds[a]) or (b >= 0 and kinds[b]) or (wide and self._has_solid(line[first:last])):
                break
            if row == end:
                return x + dx, y + dy, 0
            row += 1
        if not -on < (gap := row - bottom * per_y) < on:
            if not 0 < gap < dy * per_y + on:
                return self._along_wall(x, y, body, dx, dy)
            y = origin_y + row * self.height - body[3]
        if dy < 0.0:
            return (x + dx, y + dy, 0) if dy < -_NEAR else None
        if not wide and (a == b or kinds[a] == kinds[b]):
            return (x + dx, y, FLOOR) if kinds[a] < SHAPED else None
        for number in line[floor((left + dx + _NEAR) * per_x) : floor((right + dx - _NEAR) * per_x) + 1]:
            if 0 < kinds[number] < SHAPED and abs(dx) <= STRIDE:
                return x + dx, y, FLOOR
        return None

    def _along_wall(self, x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
        """If a whole tile stops the middle of a side, the rest is a move by a box that is a hair smaller there."""
        left, top, right, bottom = body
        if self.one_way or abs(dx) > STRIDE or not abs(dy) + LIP < (bottom - top) / 2:
            return None
        row = floor((y + (top + bottom) / 2 - self.y) / self.height)
        for side, edge, way in (LEFT, left, -1), (RIGHT, right, 1):
            column = floor((x + edge + dx + way * _ON - self.x) / self.width)
            flush = self.x + (column + (way < 0)) * self.width - edge
            if self._is_whole(row, column) and dx * way >= 0 and (flush - x) * way > -_ON:
                smaller = left + _HAIR * (way < 0), top, right - _HAIR * (way > 0), bottom
                rest = self.short_cut(x, y, smaller, flush - x, dy)
                return (flush, rest[1], rest[2] | side) if rest and abs(rest[0] - flush) < _ON else None
        row = floor((y + top - _ON - self.y) / self.height)
        column = floor((x + dx + (left + right) / 2 - self.x) / self.width)
        if dy <= 0 and abs(self.y + (row + 1) * self.height - top - y) < _ON and self._is_whole(row, column):
            rest = self.short_cut(x, y, (left, top + _HAIR, right, bottom), dx, 0.0)
            return rest and (rest[0], rest[1], rest[2] | CEILING)
        return None

    def _is_whole(self, row: int, column: int) -> bool:
        return self.shapes.kinds[self.lines[row][column]] == WHOLE

    def _has_solid(self, numbers: memoryview) -> bool:
        return any(map(self.shapes.kinds.__getitem__, numbers))

    def moved(self) -> tuple[Solid, float] | None:
        dx, dy = self.tiles.x - self.x, self.tiles.y - self.y
        return (replace(self, dx=dx, dy=dy), max(abs(dx), abs(dy))) if 0 < abs(dx) + abs(dy) < FURTHEST else None

    def owner(self, part: int) -> tuple[Any, tuple[int, int]]:
        return self.tiles, divmod(part, self._columns)


def _span(low: Floats, high: Floats, origin: float, size: float, margin: int, count: int) -> tuple[Indices, Indices]:
    """Along one axis: the first cell that each area is near, and how many it is."""
    first = np.fmax(np.floor((low - origin) / size) - margin, 0)
    past = np.fmin(np.ceil((high - origin) / size) + margin, count)
    return first.astype(np.intp), np.fmax(past - first, 0).astype(np.intp)


def _cells_of(first: Any, columns: Any, rows: Any, stride: int) -> tuple[Any, Any, Any]:
    """For each cell of some rectangles of cells: which rectangle, the cell's number, and whether it counts.

    Small rectangles, or a lone one, are padded to the largest, which is quicker. They then run along the last axis.
    """
    widest, tallest = int(columns.max(initial=0)), int(rows.max(initial=0))
    if widest * tallest <= _FEW_CELLS or len(first) == 1:
        across, down = np.arange(widest)[:, None], np.arange(tallest)[:, None, None]
        return None, first + (down * stride + across), (across < columns) & (down < rows)
    area, down = expand(rows * (columns > 0))
    line, across = expand(columns[area])
    return area[line], (first[area] + down * stride)[line] + across, True
