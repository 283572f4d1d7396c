"""Draw-list rows from arrays of sprites or pieces, on NumPy alone."""

from typing import Any

import numpy as np

from flipcel.numeric import arrays, scalars
from flipcel.stage.draw import formulas
from flipcel.stage.draw.entries import Columns
from flipcel.stage.geometry.picture import baked_cel, cel_at
from flipcel.stage.geometry.pose import look, multiplied, pose, scrolling
from flipcel.stage.geometry.view import View, screen_map
from flipcel.stage.geometry.world import World, of_rows
from flipcel.stage.scene.pieces import PIECE, plain_pieces
from flipcel.stage.store.rows import Indices, Rows
from flipcel.stage.store.table import channels

State = list[Any]
"""All that a sprite passes on to its row or its pieces: x, y, scale_x, scale_y, angle; scroll_x, scroll_y, zoom; alpha,
tint, overlay; additive, fixed and loose. Each is an array, or one value for all."""
_WHITE = 0xFFFFFFFF
_LOOKS_AT = PIECE["x"].itemsize * 2 + PIECE["cel"].itemsize
_LOOKS = np.dtype([("place", f"V{_LOOKS_AT}"), ("looks", f"V{PIECE.itemsize - _LOOKS_AT}")])
"""A piece's colour, scales and angle as one field."""
_PLAIN_LOOKS = plain_pieces(1).tobytes()[_LOOKS_AT:]


def state_of_one(w: World, view: View, row: int) -> State:
    c = w.columns
    attached = c.parent[row] >= 0
    fixed, parallax_x, parallax_y = scrolling(scalars, w, row, attached)
    return [
        *pose(scalars, w, row, attached, not view.smooth)[:5],
        *screen_map(scalars, view, fixed, parallax_x, parallax_y),
        *look(scalars, w, row, attached, True),
        *(c.additive[row], fixed, c.loose[row]),
    ]


def state_of_many(w: World, view: View, rows: Rows, loose: Any) -> State:
    fixed, parallax_x, parallax_y = of_rows(scrolling, w, rows)
    return [
        *of_rows(pose, w, rows, not view.smooth)[:5],
        *screen_map(arrays, view, fixed, parallax_x, parallax_y),
        *of_rows(look, w, rows, True),
        *(w.columns.additive[rows], fixed, loose),
    ]


def for_pieces(state: State, counts: Indices) -> State:
    """Owners' values, repeated for their pieces."""
    return [each.repeat(counts) if arrays.varies(each) else each for each in map(_unless_same, state)]


def sprite_rows(w: World, view: View, ambient: int, rows: Rows, near: bool) -> Columns:
    """With `near`, no place is out of a draw list's range."""
    return _rows(w, view, ambient, cel_at(arrays, w, rows), state_of_many(w, view, rows, False), not view.smooth, near)


def piece_rows(w: World, view: View, ambient: int, state: State, data: bytes) -> Columns:
    pieces, state = np.frombuffer(data, PIECE), state.copy()
    if pieces.view(_LOOKS)["looks"].tobytes() == _PLAIN_LOOKS * len(pieces):
        own: list[Any] = [1.0, 1.0, 0.0]
    else:
        colors, *own = (_unless_same(pieces[name]) for name in ("color", "scale_x", "scale_y", "angle"))
        own = [each.astype(np.float64) if arrays.varies(each) else each for each in own]
        if arrays.any(colors != _WHITE):
            state[9] = multiplied(state[9], colors) if arrays.any(state[9] != _WHITE) else colors
    *state[:5], snaps = formulas.piece_pose(arrays, w, state[:5], state[-1], (pieces["x"], pieces["y"], *own))
    return _rows(w, view, ambient, pieces["cel"].astype(np.intp), state, snaps, False)


def _unless_same(values: Any) -> Any:
    """One number in place of an array of equals, which spares the formulas their passes."""
    if arrays.varies(values) and len(values) and arrays.all(values == values[0]):
        return values.item(0)
    return values


def _rows(w: World, view: View, ambient: int, cel: Any, state: State, snaps: Any, near: bool) -> Columns:
    x, y, scale_x, scale_y, angle, scroll_x, scroll_y, zoom, alpha, tint, overlay, additive, fixed, _ = state
    if arrays.varies(scroll_x) or arrays.varies(scroll_y) or scroll_x or scroll_y:
        x, y = x - scroll_x, y - scroll_y
    cel, angle = baked_cel(arrays, w, cel, scale_x, scale_y, angle)
    drawn, total = (x, y, scale_x, scale_y, angle), len(cel)
    frame = formulas.plain_frame(arrays, cel, scale_x, scale_y).astype(np.int32, copy=False)
    columns: Columns = [frame, _whole(x, near), _whole(y, near), None, None, None, None]
    if arrays.any(warped := formulas.needs_warp(arrays, w, cel, drawn, zoom, snaps)) and total:
        some = slice(None) if arrays.all(warped) else warped.nonzero()[0]
        cel, *part, zoom, snaps = (each[some] if arrays.varies(each) else each for each in (cel, *drawn, zoom, snaps))
        shown, x, y, warp, drawable = formulas.warped_row(arrays, w, view, cel.astype(np.intp), part, zoom, snaps)
        frame[some] = shown
        if x is not part[0]:
            columns[1][some], columns[2][some] = x, y
        columns[3] = warps = np.empty((len(cel), 6), np.float32)
        for index, values in enumerate(warp):
            warps[:, index] = values
        if not arrays.all(drawable):
            frame[some], warps[~drawable] = shown * drawable, 0
        if len(cel) < total:
            columns[3] = np.zeros((total, 6), np.float32)
            columns[3][some] = warps
    color = formulas.color(arrays, tint, alpha, ambient, ambient != _WHITE and additive | fixed)
    if arrays.any(color != _WHITE):
        columns[4] = channels(np.full(total, color, np.uint32))
    if arrays.any(additive):
        columns[5] = np.full(total, additive)
    if arrays.any(overlay):
        columns[6] = channels(np.full(total, overlay, np.uint32))
    return columns


def _whole(places: Any, near: bool) -> Any:
    return (places if near else formulas.within_range(arrays, places)).astype(np.int32)
