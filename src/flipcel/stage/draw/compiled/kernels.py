"""The compiled loops. They load a block of sprites or pieces, turn it into draw-list rows, and store those.

`out` is the draw list's columns, each as a flat array of 32-bit words. `used` has a bit for each that has been written.
"""

import inspect
from pathlib import Path
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.extending import register_jitable

from flipcel.playback import playheads
from flipcel.render import drawlist
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.stage.draw import formulas
from flipcel.stage.draw.compiled import branchless
from flipcel.stage.draw.compiled import operations as m
from flipcel.stage.draw.compiled.world import BLOCK, for_run, is_plain, new_block, world_at
from flipcel.stage.draw.formulas import color, in_view, needs_warp, piece_pose, plain_frame, warped_row, within_range
from flipcel.stage.geometry import picture
from flipcel.stage.geometry import pose as poses
from flipcel.stage.geometry import view as views
from flipcel.stage.geometry.picture import baked_cel, cel_at
from flipcel.stage.geometry.pose import look, multiplied, pose, scrolling, sort_keys
from flipcel.stage.geometry.view import View, screen_map
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.store import attributes

_FORMULAS = formulas, picture, poses, views
for _function in {each for module in _FORMULAS for _, each in inspect.getmembers(module, inspect.isfunction)}:
    if _function.__module__.startswith("flipcel"):
        register_jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(_function)

_SOURCES: list[Any] = [*_FORMULAS, playheads, attributes, drawlist, Path(__file__).parent]
_FRAME, _X, _Y, _WARP, _COLOR, _ADDITIVE, _OVERLAY = map(
    [column.name for column in drawlist.COLUMNS].index, ("frame", "x", "y", "warp", "color", "additive", "overlay")
)
_WHITE = 0xFFFFFFFF
_LONG, _LONGS, _WORDS = types.int64, types.int64[::1], types.int32[::1]
_VIEW = types.NamedTuple([types.float64] * 5 + [types.boolean], View)
_SHARED = _LONGS, _VIEW, _LONG, types.UniTuple(_WORDS, len(drawlist.COLUMNS))
_PIECES = types.Array(from_dtype(PIECE), 1, "C", readonly=True)


# Loading sprites


@inline
def _mark(w: Any, view: Any, b: Any, first: int, size: int) -> None:
    for i in range(size):
        b.shows[i] = in_view(m, w, first + i, False, view)[0] & (w.columns.track[first + i] != 0)


@subroutine
def _cull(w: Any, view: Any, b: Any, first: int, size: int) -> tuple[int, bool]:
    """Put the places in the block of those in view in `b.place`. Returns how many, and whether it has no children."""
    if is_plain(w):
        _mark(for_run(w, first, True), view, b, first, size)
    else:
        _mark(for_run(w, first, False), view, b, first, size)
    childless, count = True, 0
    for i in range(size if w.columns.attached else 0):
        if w.columns.parent[first + i] >= 0:
            childless, b.shows[i] = False, in_view(m, w, first + i, True, view)[0]
    for i in range(size):
        count += b.shows[i]
        b.place[i] = i
    if count < size:
        count = 0
        for i in range(size):
            b.place[count] = i
            count += b.shows[i]
    return count, childless


@inline
def _load_pose(w: Any, view: Any, b: Any, i: int, row: int, attached: bool) -> None:
    x, y, b.scale_x[i], b.scale_y[i], b.angle[i], _ = pose(m, w, row, attached, not view.smooth)
    fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
    scroll_x, scroll_y, b.zoom[i] = screen_map(m, view, fixed, parallax_x, parallax_y)
    b.x[i], b.y[i], b.snaps[i], b.cel[i] = x - scroll_x, y - scroll_y, not view.smooth, cel_at(m, w, row)


@inline
def _load_look(w: Any, b: Any, i: int, row: int, attached: bool) -> None:
    b.alpha[i], b.color[i], b.overlay[i] = look(m, w, row, attached, True)
    additive = w.columns.additive[row]
    b.additive[i], b.unlit[i] = additive, additive | scrolling(m, w, row, attached)[0]


@subroutine
def _load_run(w: Any, view: Any, b: Any, first: int, size: int, colored: bool) -> None:
    """Load a whole block of sprites, in view or not."""
    if is_plain(w):
        for i in range(size):
            _load_pose(for_run(w, first, True), view, b, i, first + i, False)
    else:
        for i in range(size):
            _load_pose(for_run(w, first, False), view, b, i, first + i, False)
    for i in range(size if colored else 0):
        _load_look(for_run(w, first, False), b, i, first + i, False)


@subroutine
def _load_chosen(w: Any, view: Any, b: Any, first: int, count: int, colored: bool) -> None:
    """Load those in view one by one, whatever features they use."""
    for i in range(count):
        row = first + b.place[i]
        attached = w.columns.parent[row] >= 0
        _load_pose(w, view, b, i, row, attached)
        if colored:
            _load_look(w, b, i, row, attached)


# From a block to rows


@subroutine
def _make_rows(w: Any, view: Any, ambient: int, b: Any, size: int, colored: bool) -> int:
    """Work out a block's rows. Returns the bits of the optional columns that they need."""
    for i in range(size if w.cels.baked else 0):
        b.cel[i], b.angle[i] = baked_cel(m, w, b.cel[i], b.scale_x[i], b.scale_y[i], b.angle[i])
    warped = loose = tinted = additive = overlaid = 0
    for i in range(size):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.frame[i] = plain_frame(branchless, b.cel[i], b.scale_x[i], b.scale_y[i])
        b.warped[i] = needs_warp(m, w, b.cel[i], drawn, b.zoom[i], True)
        b.whole_x[i], b.whole_y[i] = m.index(within_range(m, drawn[0])), m.index(within_range(m, drawn[1]))
        warped, loose = warped | b.warped[i], loose | (b.snaps[i] ^ True)
    for i in range(size if loose else 0):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.warped[i] = needs_warp(branchless, w, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        warped |= b.warped[i]
    for i in range(size if warped else 0):
        drawn, wanted = (b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]), b.warped[i]
        frame, x, y, warp, drawable = warped_row(branchless, w, view, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        b.frame[i] = m.where(wanted, m.where(drawable, frame, 0), b.frame[i])
        b.whole_x[i], b.whole_y[i] = m.index(x), m.index(y)
        wanted &= drawable
        b.a[i], b.b[i] = m.where(wanted, warp[0], 0.0), m.where(wanted, warp[1], 0.0)
        b.c[i], b.d[i] = m.where(wanted, warp[2], 0.0), m.where(wanted, warp[3], 0.0)
        b.e[i], b.f[i] = m.where(wanted, warp[4], 0.0), m.where(wanted, warp[5], 0.0)
    for i in range(size if colored else 0):
        b.color[i] = color(branchless, b.color[i], b.alpha[i], ambient, b.unlit[i])
        tinted, additive, overlaid = tinted | b.color[i] ^ _WHITE, additive | b.additive[i], overlaid | b.overlay[i]
    return warped << _WARP | (tinted != 0) << _COLOR | additive << _ADDITIVE | (overlaid != 0) << _OVERLAY


@inline
def _copy(values: Any, b: Any, count: int, spread: bool, column: Any, at: int) -> None:
    if spread:
        for i in range(count):
            column[np.uint64(at + i)] = values[b.place[i]]
    else:
        for i in range(count):
            column[np.uint64(at + i)] = values[i]


@subroutine
def _store(b: Any, count: int, spread: bool, needed: int, out: Any, start: int, at: int, used: int) -> int:
    """Store a block's rows, which with `spread` are those in `b.place`. Returns the new `used`.

    An optional column is left alone until a row needs it, and is then made plain from `start` on.
    """
    _copy(b.frame, b, count, spread, out[_FRAME], at)
    _copy(b.whole_x, b, count, spread, out[_X], at)
    _copy(b.whole_y, b, count, spread, out[_Y], at)
    for column in range(len(out) if needed != used else 0):
        if (needed ^ used) >> column & 1:
            first, end = (start, at) if needed >> column & 1 else (at, at + count)
            words, width = out[column], 6 if column == _WARP else 1
            for word in range(first * width, end * width):
                words[np.uint64(word)] = -(column == _COLOR)
    if needed >> _COLOR & 1:
        _copy(b.color, b, count, spread, out[_COLOR], at)
    if needed >> _ADDITIVE & 1:
        _copy(b.additive, b, count, spread, out[_ADDITIVE], at)
    if needed >> _OVERLAY & 1:
        _copy(b.overlay, b, count, spread, out[_OVERLAY], at)
    for nth in range(count if needed >> _WARP & 1 else 0):
        i = b.place[nth] if spread else nth
        for part, value in enumerate((b.a[i], b.b[i], b.c[i], b.d[i], b.e[i], b.f[i])):
            out[_WARP][np.uint64(6 * (at + nth) + part)] = np.float32(value).view(np.int32)
    return used | needed


# The kernels


def _direct(compiled: Any) -> Any:
    """Skip Numba's choice among signatures, which takes longer than a small stage's whole pass."""
    return compiled.get_overload(compiled.signatures[0])


@_direct
@kernel(types.UniTuple(_LONG, 3)(*_SHARED, _LONG, _LONG, _LONG, types.float64[:, ::1], types.int64[:, ::1]), _SOURCES)
def sprite_rows(
    table: Any, view: Any, ambient: int, out: Any, start: int, end: int, wanted: int, keys: Any, composites: Any
) -> tuple[int, int, int]:
    """Write the rows and `wanted` keys of those in view, from `start` on, and the positions and rows of composites.

    Returns where the rows end, `used`, and the number of composites.
    """
    w, b, at, used, found = world_at(table), new_block(), start, 0, 0
    c = w.columns
    colored = c.tinted | c.faded | c.overlaid | c.glowing | (ambient != _WHITE)
    for first in range(start, end, BLOCK):
        size = min(BLOCK, end - first)
        count, childless = _cull(w, view, b, first, size)
        if childless and 4 * count > size and not w.slots.uneven:
            _load_run(w, view, b, first, size, colored)
        else:
            _load_chosen(w, view, b, first, count, colored)
            size = count
        used = _store(b, count, count < size, _make_rows(w, view, ambient, b, size, colored), out, start, at, used)
        for i in range(count if wanted else 0):
            row = first + b.place[i]
            for key, value in enumerate(sort_keys(m, w, row, not childless and c.parent[row] >= 0)):
                if wanted >> key & 1:
                    keys[key, np.uint64(at + i)] = value
        for i in range(count if c.composed else 0):
            if c.composite[first + b.place[i]]:
                composites[0, found], composites[1, found] = at + i, first + b.place[i]
                found += 1
        at += count
    return at, used, found


@inline
def _load_pieces(w: Any, b: Any, pieces: Any, first: int, count: int, owner: Any, loose: bool, mapping: Any) -> bool:
    """Returns whether any has a colour."""
    colors = _WHITE
    for i in range(count):
        piece = pieces[np.uint64(first + i)]
        own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
        x, y, b.scale_x[i], b.scale_y[i], b.angle[i], b.snaps[i] = piece_pose(m, w, owner, loose, own)
        b.x[i], b.y[i], b.zoom[i], b.cel[i] = x - mapping[0], y - mapping[1], mapping[2], piece.cel
        colors &= piece.color
    return colors != _WHITE


@_direct
@kernel(_LONG(*_SHARED, _LONG, _LONGS, _LONGS, _PIECES), _SOURCES)
def piece_rows(table: Any, view: Any, ambient: int, out: Any, used: int, owners: Any, bounds: Any, pieces: Any) -> int:
    """Write the rows of each owner's pieces between its `bounds`. Returns the new `used`."""
    w, b, start = world_at(table), new_block(), bounds[0]
    for nth in range(len(bounds) - 1):
        row, begin, end = owners[nth], bounds[nth] - start, bounds[nth + 1] - start
        attached, loose, additive = w.columns.parent[row] >= 0, w.columns.loose[row], w.columns.additive[row]
        owner = pose(m, w, row, attached, not view.smooth)[:5]
        fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
        mapping = screen_map(m, view, fixed, parallax_x, parallax_y)
        alpha, tint, overlay = look(m, w, row, attached, True)
        for first in range(begin, end, BLOCK):
            count = min(BLOCK, end - first)
            if owner[2] == 1 and owner[3] == 1 and owner[4] == 0:  # As constants, they leave little to do.
                colored = _load_pieces(w, b, pieces, first, count, (owner[0], owner[1], 1.0, 1.0, 0.0), loose, mapping)
            else:
                colored = _load_pieces(w, b, pieces, first, count, owner, loose, mapping)
            colored |= (alpha != 1) | (tint & ambient != _WHITE) | (overlay != 0) | additive
            for i in range(count if colored else 0):
                b.color[i] = multiplied(tint, np.int64(pieces[np.uint64(first + i)].color))
                b.alpha[i], b.overlay[i], b.additive[i], b.unlit[i] = alpha, overlay, additive, additive | fixed
            used = _store(b, count, False, _make_rows(w, view, ambient, b, count, colored), out, 0, start + first, used)
    return used


@_direct
@kernel(types.none(_WORDS, _WORDS, _LONG, _LONGS, _LONGS), _SOURCES)
def reorder(source: Any, column: Any, width: int, entries: Any, batches: Any) -> None:
    """Copy a column's rows in the order of the entries."""
    at = 0
    for nth in range(len(entries)):
        first, count = entries[nth], 1
        if first >= 0 and width == 1:
            column[np.uint64(at)] = source[np.uint64(first)]
        else:
            if first < 0:
                first, count = batches[~first], batches[~first + 1] - batches[~first]
            for word in range(count * width):
                column[np.uint64(at + word)] = source[np.uint64(first * width + word)]
        at += count * width
