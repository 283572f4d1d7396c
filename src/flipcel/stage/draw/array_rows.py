"""Draw-list rows from arrays of sprites or pieces, on NumPy alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.numeric import Values, arrays, scalars
from flipcel.stage.draw import formulas
from flipcel.stage.draw.formulas import WHITE, Lighting
from flipcel.stage.geometry.picture import Linear, baked_cel, cel_at
from flipcel.stage.geometry.pose import look, multiplied
from flipcel.stage.geometry.projection import Lens, Projection, placement
from flipcel.stage.geometry.world import World, of_rows
from flipcel.stage.scene.pieces import PIECE, plain_pieces
from flipcel.stage.store.rows import Indices, Rows
from flipcel.stage.store.table import channels

DrawColumns = list[Any]
"""A draw list's arrays, in the order in which it declares them, with None for those that no row needs."""
_LOOKS_AT = PIECE["x"].itemsize * 2 + PIECE["cel"].itemsize
_LOOKS = np.dtype([("place", f"V{_LOOKS_AT}"), ("looks", f"V{PIECE.itemsize - _LOOKS_AT}")])
"""A piece's colour, scales and angle as one field."""
_PLAIN_LOOKS = plain_pieces(1).tobytes()[_LOOKS_AT:]


class State(NamedTuple):
    """All that a sprite passes on to its row or its pieces: `placement`, `look`, and two columns."""

    x: Values = 0.0
    y: Values = 0.0
    scale_x: Values = 1.0
    scale_y: Values = 1.0
    angle: Values = 0.0
    shear: Values = 0.0
    scroll_x: Values = 0.0
    scroll_y: Values = 0.0
    zoom: Values = 1.0
    turn: Values = 0.0
    fixed: Values = False
    alpha: Values = 1.0
    tint: Values = WHITE
    overlay: Values = 0
    blend: Values = 0
    loose: Values = False

    @classmethod
    def of_one(cls, world: World, projection: Projection, row: int) -> "State":
        columns, attached = world.columns, world.columns.parent[row] >= 0
        x, y, linear, lens, fixed = placement(scalars, world, row, attached, projection)
        looks = look(scalars, world, row, attached, True)
        return cls(x, y, *linear, *lens, fixed, *looks, columns.blend_number[row], columns.loose[row])

    @classmethod
    def of_many(cls, world: World, projection: Projection, rows: Rows) -> "State":
        (x, y, linear, lens, fixed), columns = of_rows(placement, world, rows, projection), world.columns
        looks = of_rows(look, world, rows, True)
        return State._make([x, y, *linear, *lens, fixed, *looks, columns.blend_number[rows], columns.loose[rows]])

    @property
    def linear(self) -> Linear:
        return self[2:6]

    @property
    def lens(self) -> Lens:
        return self[6:10]

    def repeated(self, counts: Indices) -> "State":
        """Composites' values, once for each of their pieces."""
        return State._make(each.repeat(counts) if arrays.varies(each) else each for each in map(_unless_same, self))


def sprite_rows(world: World, projection: Projection, lighting: Lighting, rows: Rows, near: bool) -> DrawColumns:
    """With `near`, no place is out of a draw list's range."""
    state = State.of_many(world, projection, rows)
    return _rows(world, projection, lighting, cel_at(arrays, world, rows), state, not projection.smooth, near)


def piece_rows(world: World, projection: Projection, lighting: Lighting, state: State, data: bytes) -> DrawColumns:
    pieces, tint = np.frombuffer(data, PIECE), state.tint
    if pieces.view(_LOOKS)["looks"].tobytes() == _PLAIN_LOOKS * len(pieces):
        own: list[Values] = [1.0, 1.0, 0.0]
    else:
        colors, *own = (_unless_same(pieces[name]) for name in ("color", "scale_x", "scale_y", "angle"))
        own = [each.astype(np.float64) if arrays.varies(each) else each for each in own]
        if arrays.any(colors != WHITE):
            tint = multiplied(tint, colors) if arrays.any(tint != WHITE) else colors
    piece = pieces["x"], pieces["y"], *own
    x, y, linear, snaps = formulas.piece_pose(arrays, projection, state.x, state.y, state.linear, state.loose, piece)
    state = State(x, y, *linear, *state.lens, state.fixed, state.alpha, tint, state.overlay, state.blend)
    return _rows(world, projection, lighting, pieces["cel"].astype(np.intp), state, snaps, False)


def _unless_same(values: Values) -> Values:
    """One number in place of an array of equals, which spares the formulas their work."""
    if arrays.varies(values) and len(values) and arrays.all(values == values[0]):
        return values.item(0)
    return values


def _rows(
    world: World, projection: Projection, lighting: Lighting, cel: Values, state: State, snaps: Values, near: bool
) -> DrawColumns:
    x, y, lens, total = state.x, state.y, state.lens, len(cel)
    if arrays.varies(state.scroll_x) or arrays.varies(state.scroll_y) or state.scroll_x or state.scroll_y:
        x, y = x - state.scroll_x, y - state.scroll_y
    cel, angle = baked_cel(arrays, world, cel, state.scale_x, state.scale_y, state.angle)
    linear = state.scale_x, state.scale_y, angle, state.shear
    frame = formulas.plain_frame(arrays, cel, state.scale_x, state.scale_y).astype(np.int32, copy=False)
    whole_x, whole_y, warps = _whole(x, near), _whole(y, near), None
    if arrays.any(warped := formulas.needs_warp(arrays, world, cel, x, y, linear, lens, snaps)) and total:
        some = slice(None) if arrays.all(warped) else warped.nonzero()[0]

        def part(values: Values) -> Values:
            if isinstance(values, tuple):
                return tuple(map(part, values))
            return values[some] if arrays.varies(values) else values

        cel, x, y = cel[some].astype(np.intp), x[some], y[some]
        frame[some], place_x, place_y, warp, drawable = formulas.warped_row(
            arrays, world, projection, cel, x, y, part(linear), part(lens), part(snaps)
        )
        if place_x is not x:
            whole_x[some], whole_y[some] = place_x, place_y
        warps = np.empty((len(cel), 6), np.float32)
        for index, values in enumerate(warp):
            warps[:, index] = values
        if not arrays.all(drawable):
            warps[~drawable] = 0
        if len(cel) < total:
            warps, theirs = np.zeros((total, 6), np.float32), warps
            warps[some] = theirs
    color, blend = formulas.color_and_blend(arrays, lighting, state.tint, state.alpha, state.blend, state.fixed)
    return [
        *(frame, whole_x, whole_y, warps),
        channels(np.full(total, color, np.uint32)) if arrays.any(color != WHITE) else None,
        np.full(total, blend, np.uint8) if arrays.any(blend) else None,
        channels(np.full(total, state.overlay, np.uint32)) if arrays.any(state.overlay) else None,
    ]


def _whole(places: Values, near: bool) -> NDArray[np.int32]:
    whole: NDArray[np.int32] = (places if near else formulas.within_range(arrays, places)).astype(np.int32)
    return whole
