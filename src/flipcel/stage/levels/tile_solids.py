"""A tile layer as a solid: the search for the tiles that are near a box."""

from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.maps.model import LOOSE, TileLayer
from flipcel.sheet.frame import Point
from flipcel.stage.levels.cells import LayerCells
from flipcel.stage.levels.tile_shapes import SHAPED, TileShapes
from flipcel.stage.solids.pieces import BOX, FLOOR, ONE_WAY, SLOPED, TOUCH, Edges, Pairs, Piece, cut, joined, kind_of
from flipcel.stage.solids.sliding import STRIDE
from flipcel.stage.store.rows import expand

_FEW_CELLS = 16
_NEAR, _ON = 2 * TOUCH, TOUCH / 2


class TileSolid:
    """A layer's tiles with its top left at `x, y`. Its parts are its cells, counted row by row."""

    __slots__ = (
        "_cells",
        "_columns",
        "_gliding",
        "_kinds",
        "_layer",
        "_rows",
        "_shapes",
        "_size",
        "_tiles",
        "placement",
    )

    def __init__(self, layer: TileLayer, cells: LayerCells, shapes: TileShapes, kinds: bytearray, tiles: Any) -> None:
        """`tiles` is the layer on its stage, whose `_placement` gives its x, y and two scales."""
        self._layer, self._cells, self._shapes, self._kinds, self._tiles = layer, cells, shapes, kinds, tiles
        self._rows, self._columns = layer.numbers.shape
        self.placement = x, y, scale_x, scale_y = tiles._placement()
        self._size = x, y, layer.grid.width * scale_x, layer.grid.height * scale_y
        per_x, per_y = 1 / self._size[2], 1 / self._size[3]
        on = _ON * per_y if per_y < 1 else 0.0  # Standing on cells of a pixel or less is left to the general way.
        self._gliding = x, y, per_x, per_y, on, cells.lines(), kinds

    def near(self, left: float, top: float, right: float, bottom: float, found: list[Piece]) -> None:
        x, y, width, height = self._size
        across, down = self._shapes.margin
        first, past = floor((left - x) / width) - across, ceil((right - x) / width) + across
        row, end = floor((top - y) / height) - down, ceil((bottom - y) / height) + down
        numbers, kinds, columns = self._cells.flat, self._kinds, self._columns
        if first < 0 or row < 0 or past > columns or end > self._rows:
            first, row, past, end = max(first, 0), max(row, 0), min(past, columns), min(end, self._rows)
        while row < end:
            start = row * columns
            cell, stop = start + first, start + past
            while cell < stop:
                if kind := kinds[numbers[cell]]:
                    left, top = x + (cell - start) * width, y + row * height
                    if kind == SHAPED:
                        found += self._shaped(cell, left, top)
                    else:
                        found.append((left, top, left + width, top + height, kind == ONE_WAY, None, self, cell))
                cell += 1
            row += 1

    def glide(self, x: float, y: float, body: Edges, dx: float, dy: float) -> int | None:
        """It goes down the rows of the box's path. The first with a solid tile must be the floor that it is on."""
        left, top, right, bottom = body
        origin_x, origin_y, per_x, per_y, on, lines, kinds = self._gliding
        x -= origin_x
        y -= origin_y
        if dx < 0.0:
            first = floor((x + left + dx - _NEAR) * per_x)
            last = floor((x + right + _NEAR) * per_x)
        else:
            first = floor((x + left - _NEAR) * per_x)
            last = floor((x + right + dx + _NEAR) * per_x)
        bottom += y
        if dy < 0.0:
            row = floor((y + top + dy - _NEAR) * per_y)
            end = floor((bottom + _NEAR) * per_y)
        else:
            row = floor((y + top - _NEAR) * per_y)
            end = floor((bottom + dy + _NEAR) * per_y)
        if first < 0 or row < 0 or last >= self._columns or end >= self._rows or self._shapes.overhangs:
            return None
        wide = last - first > 1
        while True:
            line = lines[row]
            a = line[first]
            b = line[last]
            if (a >= 0 and kinds[a]) or (b >= 0 and kinds[b]) or (wide and any(self._kinds_in(line, first, last))):
                break
            if row == end:
                return 0
            row += 1
        if not abs(bottom * per_y - row) < on:
            return None
        if dy < 0.0:
            return 0 if dy < -_NEAR else None
        if not wide and (a == b or kinds[a] == kinds[b]):
            return FLOOR if kinds[a] < SHAPED else None
        under = self._kinds_in(line, floor((x + dx + left + _NEAR) * per_x), floor((x + dx + right - _NEAR) * per_x))
        return FLOOR if (BOX in under or ONE_WAY in under) and abs(dx) <= STRIDE else None

    def _kinds_in(self, line: memoryview, first: int, last: int) -> list[int]:
        kinds = self._kinds
        return [kinds[number] for number in line[first : last + 1]]

    def _shaped(self, cell: int, x: float, y: float) -> list[Piece]:
        flags, (_, _, across, down) = self._cells.flags, self.placement
        found: list[Piece] = []
        for left, top, right, bottom, faces, one_way in self._shapes.pieces(
            self._cells.flat[cell], 0 if flags is None else flags.item(cell)
        ):
            if faces:
                faces = faces[0] * down, faces[1] * down / across, faces[2] * down, faces[3] * down / across
            found.append(
                (x + left * across, y + top * down, x + right * across, y + bottom * down, one_way, faces, self, cell)
            )
        return found

    def near_each(self, areas: NDArray[np.float64]) -> Pairs:
        x, y, width, height = self._size
        (first, past), (row, end) = (
            (
                (np.floor((areas[axis] - origin) / size) - margin).clip(0, count).astype(np.intp),
                (np.ceil((areas[axis + 2] - origin) / size) + margin).clip(0, count).astype(np.intp),
            )
            for axis, origin, size, margin, count in zip(
                (0, 1), (x, y), (width, height), self._shapes.margin, (self._columns, self._rows), strict=True
            )
        )
        area, cell, inside = _cells_of(row * self._columns + first, past - first, end - row, self._columns)
        kind = np.frombuffer(self._kinds, np.uint8).take(self._cells.numbers.take(cell, mode="clip"))
        solid = np.flatnonzero((kind > 0) & inside)
        area = solid - solid // len(first) * len(first) if area is None else area.take(solid)
        cell, kind, edges = cell.take(solid), kind.take(solid), np.empty((4, len(solid)))
        row = cell // self._columns
        edges[0], edges[1] = x + (cell - row * self._columns) * width, y + row * height
        edges[2], edges[3] = edges[0] + width, edges[1] + height
        if not len(shaped := (kind == SHAPED).nonzero()[0]):
            return Pairs(area, edges, kind)
        parts = [Pairs(area[whole := kind != SHAPED], edges[:, whole], kind[whole])]
        cell, flags = cell[shaped], self._cells.flags
        looks = self._cells.numbers.take(cell).astype(np.intp) * LOOSE + (
            0 if flags is None else flags.take(cell) % LOOSE
        )
        for look, at in zip(*np.unique(looks, return_index=True), strict=True):
            some = shaped[looks == look]
            for piece in self._shaped(int(cell[at]), 0, 0):
                placed = edges[[[0], [1], [0], [1]], some] + np.reshape(piece[:4], (4, 1))
                parts.append(Pairs(area[some], placed, np.full(len(some), kind_of(piece), np.uint8)))
        return joined(parts)

    def shift(self, part: int | None) -> Point:
        return self._tiles.x - self.placement[0], self._tiles.y - self.placement[1]

    def owner(self, part: int) -> tuple[Any, tuple[int, int]]:
        return self._tiles, divmod(part, self._columns)


class SlantedSolid(TileSolid):
    """The diamonds or hexagons of a grid that is not orthogonal. It serves for hits."""

    __slots__ = ()

    def near(self, left: float, top: float, right: float, bottom: float, found: list[Piece]) -> None:
        (x, y, across, down), grid, (column, row) = self.placement, self._layer.grid, self._layer.first
        box = grid.bounds((column, row, column + self._columns, row + self._rows))
        x, y = x - box[0] * across, y - box[1] * down
        span = grid.span((left - x) / across, (top - y) / down, (right - x) / across, (bottom - y) / down)
        for line in range(max(span[1] - row, 0), min(span[3] - row, self._rows)):
            for place in range(max(span[0] - column, 0), min(span[2] - column, self._columns)):
                if self._cells.flat[cell := line * self._columns + place] >= 0:
                    u, v = grid.corner(place + column, line + row)
                    points = [(x + (u + a) * across, y + (v + b) * down) for a, b in grid.outline]
                    found += [(*piece[:4], False, piece[4], self, cell) for piece in cut(points, closed=True)]

    def near_each(self, areas: NDArray[np.float64]) -> Pairs:
        """Each area is left to `near`."""
        return Pairs(np.arange(areas.shape[1]), areas, np.full(areas.shape[1], SLOPED, np.uint8))


def _cells_of(first: Any, columns: Any, rows: Any, stride: int) -> tuple[Any, Any, Any]:
    """For each cell of some rectangles of cells: which rectangle, the cell's number, and whether it counts.

    Small rectangles are all padded to the largest, which is quicker. They then run along the last axis.
    """
    widest, tallest = int(columns.max(initial=0)), int(rows.max(initial=0))
    if widest * tallest <= _FEW_CELLS:
        across, down = np.arange(widest)[:, None], np.arange(tallest)[:, None, None]
        return None, first + (down * stride + across), (across < columns) & (down < rows)
    area, down = expand(rows * (columns > 0))
    line, across = expand(columns[area])
    return area[line], (first[area] + down * stride)[line] + across, True
