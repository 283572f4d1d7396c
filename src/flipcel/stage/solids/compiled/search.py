"""The compiled search for the slabs near a box.

A kernel cannot take a list of unlike things, so each solid is a record that holds the addresses of its arrays.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import from_dtype, types

from flipcel.numeric import Values
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.stage.scene.compiled_world import pointer
from flipcel.stage.solids.clipped import ClippedSolid
from flipcel.stage.solids.grid import FLIPS, SHAPED, GridSolid
from flipcel.stage.solids.loose import LooseSolid
from flipcel.stage.solids.slabs import Mover, Slab, Solids

_FIELDS = Slab._fields[:-1]
_LEFT, _TOP, _RIGHT, _BOTTOM, _ONE_WAY, _SLOPED, _TOP_START, _TOP_SLOPE, _BOTTOM_START, _BOTTOM_SLOPE = range(10)
_PART, _DX, _DY, _WIDTH = range(10, 14)
_EDGES = "left", "top", "right", "bottom"
SLAB = np.dtype([(name, "?" if name in ("one_way", "sloped") else "f8") for name in _FIELDS], align=True)
SOLID = np.dtype(
    [(name, "i8") for name in ("slabs", "count", "columns", "rows", "cells", "cell_bytes", "flags", "kinds")]
    + [(name, "i8") for name in ("numbers", "runs", "order", "one_way", "of_sprites")]
    + [(name, "f8") for name in ("x", "y", "width", "height", "scale_x", "scale_y", "dx", "dy", "reach_x", "reach_y")]
    + [(name, "f8") for name in _EDGES],
    align=True,
)
"""Both kinds are a grid of cells, whose slabs reach that far out of them.

For tiles, `cells` holds the tiles' numbers, and the four edges are those of a `ClippedSolid`. Loose slabs are sorted by
the cell of their top left, in a grid that wraps round: `cells` holds where each cell's begin in `order`. The cell after
the last holds those too large for any.
"""
_ROOM = 256
"""For the slabs near one box."""
_SMALLEST_CELL = 16.0


class Search(NamedTuple):
    """What the rule takes as `solids`."""

    solids: Values
    found: Values
    """Room for the slabs near a box. The `part` of the last is set to -1 if there were too many."""
    sloped: bool
    travel: float


SEARCH = types.NamedTuple([from_dtype(SOLID)[::1], from_dtype(SLAB)[::1], types.boolean, types.float64], Search)


def search_of(solids: Solids) -> Search:
    for solid in solids.all:
        if solid.compiled is None:
            solids.compiled = None
            solid.compiled = _packed_grid(solid) if isinstance(solid, GridSolid) else _packed_loose(solid)
    if solids.compiled is None:
        records = np.frombuffer(bytearray().join([solid.compiled[0] for solid in solids.all]), SOLID)
        solids.compiled = Search(records, np.empty(_ROOM, SLAB), solids.sloped, solids.travel)
    search: Search = solids.compiled
    return search


def _record(**fields: Values) -> Values:
    values = [fields.get(name, 0) for name in SOLID.names or ()]
    return np.array([tuple(each.ctypes.data if isinstance(each, np.ndarray) else each for each in values)], SOLID)


def _table(slabs: Slab) -> Values:
    table = np.empty((_WIDTH, len(slabs.left)))
    for line, values in zip(table, slabs, strict=False):
        line[:] = values
    return table


def _packed_grid(grid: GridSolid) -> tuple[bytes, object]:
    """Its record, and what must be kept for the addresses in that to stay good."""
    shapes, kinds = grid.shapes, np.frombuffer(grid.shapes.kinds, np.uint8)
    if shapes.compiled is None:
        shapes.compiled = _table(shapes.stacked)
    fields = {name: getattr(grid, name) for name in ("x", "y", "width", "height", "scale_x", "scale_y", "dx", "dy")}
    fields |= {"slabs": shapes.compiled, "count": len(shapes.slabs), "one_way": grid.one_way}
    fields |= {"rows": grid.numbers.shape[0], "columns": grid.numbers.shape[1], "cells": grid.numbers}
    fields |= {"cell_bytes": grid.numbers.itemsize, "flags": 0 if grid.flags is None else grid.flags}
    fields |= {"kinds": kinds, "numbers": len(kinds), "runs": shapes.runs}
    edges = grid.edges if isinstance(grid, ClippedSolid) else (-np.inf, -np.inf, np.inf, np.inf)
    fields |= dict(zip(_EDGES, edges, strict=True))
    return _record(**fields, reach_x=shapes.margin[0], reach_y=shapes.margin[1]).tobytes(), fields


def _packed_loose(solid: Values) -> tuple[bytes, object]:
    assert isinstance(solid, LooseSolid)
    table = _table(solid.slabs)
    solid.slabs = Slab._make([*table[:4], *solid.slabs[4:]])  # So that it sees the slabs that a kernel moves.
    count = table.shape[1]
    side = 1 << count.bit_length() // 2 + (count > 8)
    cells, order = np.zeros(side * side + 3, np.int64), np.empty(count, np.int64)
    record = _record(
        slabs=table, count=count, columns=side, rows=side, cells=cells, order=order, of_sprites=solid.of_sprites
    )
    _sort_into_cells(record, cells, order)
    return record.tobytes(), (table, cells, order)


@inline
def _field(solid: Values, field: int, at: int) -> Values:
    """Of one of a solid's slabs."""
    return pointer(solid.slabs, np.float64)[field * solid.count + at]


@inline
def shift(solid: Values, at: int, dx: float, dy: float) -> None:
    """Move a loose slab. It stays in its cell, so the search must now reach further."""
    solid.reach_x, solid.reach_y = max(solid.reach_x, abs(dx)), max(solid.reach_y, abs(dy))
    for side in range(4):
        pointer(solid.slabs, np.float64)[side * solid.count + at] += dy if side & 1 else dx


@inline
def _cell_of(solid: Values, at: int) -> Values:
    left, top = _field(solid, _LEFT, at), _field(solid, _TOP, at)
    if _field(solid, _RIGHT, at) - left > solid.width or _field(solid, _BOTTOM, at) - top > solid.height:
        return solid.columns * solid.rows
    row, column = int(np.floor(top / solid.height)), int(np.floor(left / solid.width))
    return (row & solid.rows - 1) * solid.columns + (column & solid.columns - 1)


@kernel(types.void(from_dtype(SOLID)[::1], types.int64[::1], types.int64[::1]), [Path(__file__)])
def _sort_into_cells(record: Values, cells: Values, order: Values) -> None:
    solid, count = record[0], len(order)
    solid.width = solid.height = _SMALLEST_CELL
    widths = heights = 0.0
    for at in range(count):
        widths, heights = (
            widths + _field(solid, _RIGHT, at) - _field(solid, _LEFT, at),
            heights + _field(solid, _BOTTOM, at) - _field(solid, _TOP, at),
        )
    for at in range(count):  # A cell is as large as the largest slab that is not far above the mean.
        width, height = (
            _field(solid, _RIGHT, at) - _field(solid, _LEFT, at),
            _field(solid, _BOTTOM, at) - _field(solid, _TOP, at),
        )
        if width * count <= 4 * widths and height * count <= 4 * heights:
            solid.width, solid.height = max(solid.width, width + 1), max(solid.height, height + 1)
    for at in range(count):
        cells[_cell_of(solid, at) + 2] += 1
    for cell in range(2, len(cells)):
        cells[cell] += cells[cell - 1]
    for at in range(count):
        cell = _cell_of(solid, at) + 1
        order[cells[cell]] = at
        cells[cell] += 1


@subroutine
def look(search: Values, mover: Mover, left: float, top: float, right: float, bottom: float) -> Values:
    found, count, area = search.found, 0, (left, top, right, bottom)
    for solid in search.solids:
        if solid.cell_bytes:
            count = _look_in_grid(solid, mover, area, found, count)
        else:
            count = _look_in_loose(solid, mover, area, found, count)
    if count >= _ROOM - 1:
        found[_ROOM - 1].part, count = -1, 0
    return found[:count], count > 0


@inline
def _look_in_grid(solid: Values, mover: Mover, area: Values, found: Values, count: int) -> int:
    first = max(np.floor((area[0] - solid.x) / solid.width) - solid.reach_x, 0.0)
    past = min(np.ceil((area[2] - solid.x) / solid.width) + solid.reach_x, float(solid.columns))
    first_row = max(np.floor((area[1] - solid.y) / solid.height) - solid.reach_y, 0.0)
    past_row = min(np.ceil((area[3] - solid.y) / solid.height) + solid.reach_y, float(solid.rows))
    kinds, runs = pointer(solid.kinds, np.uint8), pointer(solid.runs, np.int32)
    for row in range(int(first_row), int(past_row)):
        for column in range(int(first), int(past)):
            cell = row * solid.columns + column
            if solid.cell_bytes == 2:
                number = np.int64(pointer(solid.cells, np.int16)[cell])
            else:
                number = np.int64(pointer(solid.cells, np.int32)[cell])
            if not (0 <= number < solid.numbers and kinds[number]):
                continue
            start, length = np.int64(kinds[number]) - 1, 1
            if kinds[number] == SHAPED:
                flips = pointer(solid.flags, np.uint8)[cell] // 2 % FLIPS if solid.flags else 0
                start, length = runs[(number * FLIPS + flips) * 2], runs[(number * FLIPS + flips) * 2 + 1]
            for at in range(start, start + length):
                one_way = solid.one_way != 0 or _field(solid, _ONE_WAY, at) != 0
                if count < _ROOM - 1 and not (one_way and mover.drop):
                    corner = solid.x + column * solid.width, solid.y + row * solid.height
                    slab = found[count]
                    _copy(solid, at, slab, corner, (solid.scale_x, solid.scale_y))
                    slab.one_way, slab.dx, slab.dy = one_way, solid.dx, solid.dy
                    count += _clip(solid, slab)
    return count


@inline
def _clip(solid: Values, slab: Values) -> Values:
    """Cut a slab as `ClippedSolid` does, and tell whether any of it is left."""
    across = (slab.right > solid.left) & (slab.left < solid.right)
    down = (slab.bottom > solid.top) & (slab.top < solid.bottom)
    if not slab.sloped:
        slab.left, slab.right = max(slab.left, solid.left), min(slab.right, solid.right)
        slab.top, slab.bottom = max(slab.top, solid.top), min(slab.bottom, solid.bottom)
    return across & down


@inline
def _look_in_loose(solid: Values, mover: Mover, area: Values, found: Values, count: int) -> int:
    first = int(np.floor((area[0] - solid.reach_x) / solid.width)) - 1
    past = min(int(np.floor((area[2] + solid.reach_x) / solid.width)) + 1, first + solid.columns)
    first_row = int(np.floor((area[1] - solid.reach_y) / solid.height)) - 1
    past_row = min(int(np.floor((area[3] + solid.reach_y) / solid.height)) + 1, first_row + solid.rows)
    before, count = count, _look_in_cell(solid, mover, area, found, count, solid.columns * solid.rows)
    for row in range(first_row, past_row):
        for column in range(first, past):
            cell = (row & solid.rows - 1) * solid.columns + (column & solid.columns - 1)
            count = _look_in_cell(solid, mover, area, found, count, cell)
    for index in range(before + 1, count):  # Into the solid's own order, which decides ties.
        while index > before and found[index - 1].part > found[index].part:
            found[index - 1].part, found[index].part, index = found[index].part, found[index - 1].part, index - 1
    for index in range(before, count):
        slab, at = found[index], int(found[index].part)
        _copy(solid, at, slab, (0.0, 0.0), (1.0, 1.0))
        slab.one_way, slab.dx, slab.dy = (
            _field(solid, _ONE_WAY, at) != 0,
            _field(solid, _DX, at),
            _field(solid, _DY, at),
        )
    return count


@inline
def _look_in_cell(solid: Values, mover: Mover, area: Values, found: Values, count: int, cell: int) -> int:
    """Note the numbers of the slabs in `part`."""
    order, cells = pointer(solid.order, np.int64), pointer(solid.cells, np.int64)
    for index in range(cells[cell], cells[cell + 1]):
        at = order[index]
        across = (_field(solid, _LEFT, at) < area[2]) & (_field(solid, _RIGHT, at) > area[0])
        if across & (_field(solid, _TOP, at) < area[3]) & (_field(solid, _BOTTOM, at) > area[1]) and count < _ROOM - 1:
            passes = (mover.drop and _field(solid, _ONE_WAY, at) != 0) or (
                solid.of_sprites and _field(solid, _PART, at) == mover.row
            )
            if not passes:
                found[count].part, count = at, count + 1
    return count


@inline
def _copy(solid: Values, at: int, slab: Values, corner: Values, scales: Values) -> None:
    (x, y), (across, down) = corner, scales
    slab.left, slab.right = x + _field(solid, _LEFT, at) * across, x + _field(solid, _RIGHT, at) * across
    slab.top, slab.bottom = y + _field(solid, _TOP, at) * down, y + _field(solid, _BOTTOM, at) * down
    slab.sloped = _field(solid, _SLOPED, at) != 0
    if slab.sloped:
        slab.top_start, slab.bottom_start = (
            _field(solid, _TOP_START, at) * down,
            _field(solid, _BOTTOM_START, at) * down,
        )
        slab.top_slope = _field(solid, _TOP_SLOPE, at) * (down / across)
        slab.bottom_slope = _field(solid, _BOTTOM_SLOPE, at) * (down / across)
