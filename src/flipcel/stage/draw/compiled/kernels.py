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
from flipcel.stage.draw.compiled.operations import direct, long, unsigned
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
_ALWAYS = 1 << _FRAME | 1 << _X | 1 << _Y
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
def _cull(w: Any, view: Any, b: Any, first: int, size: int) -> tuple[int, bool, bool]:
    """Put the places in the block of those in view in `b.place`.

    Returns how many they are, whether the block has no children, and whether all of it is on one track.
    """
    childless, count, differences = True, 0, 0
    for i in range(size):
        differences |= w.columns.track[first + i] ^ w.columns.track[first]
    if is_plain(w) and not differences:
        _mark(for_run(w, first, True, True), view, b, first, size)
    else:
        _mark(for_run(w, first, False, False), view, b, first, size)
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
    return count, childless, not differences


@inline
def _load_pose(w: Any, view: Any, b: Any, i: int, row: int, attached: bool) -> None:
    x, y, b.scale_x[i], b.scale_y[i], b.angle[i], _ = pose(m, w, row, attached, not view.smooth)
    fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
    scroll_x, scroll_y, b.zoom[i] = screen_map(m, view, fixed, parallax_x, parallax_y)
    b.x[i], b.y[i], b.snaps[i] = x - scroll_x, y - scroll_y, not view.smooth


@inline
def _load_look(w: Any, b: Any, i: int, row: int, attached: bool) -> None:
    b.alpha[i], b.rows[_COLOR, i], b.rows[_OVERLAY, i] = look(m, w, row, attached, True)
    additive = w.columns.additive[row]
    b.rows[_ADDITIVE, i], b.unlit[i] = additive, additive | scrolling(m, w, row, attached)[0]


@subroutine
def _load_run(w: Any, view: Any, b: Any, first: int, size: int, one_track: bool, colored: bool) -> None:
    """Load a whole block of sprites, in view or not."""
    for i in range(size if one_track else 0):
        b.cel[i] = cel_at(m, for_run(w, first, False, True), first + i)
    for i in range(0 if one_track else size):
        b.cel[i] = cel_at(m, w, first + i)
    if is_plain(w):
        for i in range(size):
            _load_pose(for_run(w, first, True, False), view, b, i, first + i, False)
    else:
        for i in range(size):
            _load_pose(for_run(w, first, False, False), view, b, i, first + i, False)
    for i in range(size if colored else 0):
        _load_look(for_run(w, first, False, False), b, i, first + i, False)


@subroutine
def _load_chosen(w: Any, view: Any, b: Any, first: int, count: int, colored: bool) -> None:
    """Load those in view one by one, whatever features they use."""
    for i in range(count):
        row = first + b.place[i]
        attached, b.cel[i] = w.columns.parent[row] >= 0, cel_at(m, w, row)
        _load_pose(w, view, b, i, row, attached)
        if colored:
            _load_look(w, b, i, row, attached)


# From a block to rows


@subroutine
def _make_rows(w: Any, view: Any, ambient: int, b: Any, size: int, colored: bool) -> int:
    """Work out a block's rows. Returns the bits of the columns that they need."""
    for i in range(size if w.cels.baked else 0):
        b.cel[i], b.angle[i] = baked_cel(m, w, b.cel[i], b.scale_x[i], b.scale_y[i], b.angle[i])
    warped = loose = tinted = additive = overlaid = 0
    for i in range(size):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.rows[_FRAME, i] = plain_frame(branchless, b.cel[i], b.scale_x[i], b.scale_y[i])
        b.warped[i] = needs_warp(m, w, b.cel[i], drawn, b.zoom[i], True)
        b.rows[_X, i], b.rows[_Y, i] = m.index(within_range(m, drawn[0])), m.index(within_range(m, drawn[1]))
        warped, loose = warped | b.warped[i], loose | (b.snaps[i] ^ True)
    for i in range(size if loose else 0):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.warped[i] = needs_warp(branchless, w, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        warped |= b.warped[i]
    for i in range(size if warped else 0):
        drawn, wanted = (b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]), b.warped[i]
        frame, x, y, warp, drawable = warped_row(branchless, w, view, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        b.rows[_FRAME, i] = m.where(wanted, m.where(drawable, frame, 0), b.rows[_FRAME, i])
        b.rows[_X, i], b.rows[_Y, i] = m.index(x), m.index(y)
        wanted &= drawable
        b.a[i], b.b[i] = m.where(wanted, warp[0], 0.0), m.where(wanted, warp[1], 0.0)
        b.c[i], b.d[i] = m.where(wanted, warp[2], 0.0), m.where(wanted, warp[3], 0.0)
        b.e[i], b.f[i] = m.where(wanted, warp[4], 0.0), m.where(wanted, warp[5], 0.0)
    for i in range(size if colored else 0):
        b.rows[_COLOR, i] = color(branchless, b.rows[_COLOR, i], b.alpha[i], ambient, b.unlit[i])
        tinted, additive, overlaid = (
            tinted | b.rows[_COLOR, i] ^ _WHITE,
            additive | b.rows[_ADDITIVE, i],
            overlaid | b.rows[_OVERLAY, i],
        )
    return _ALWAYS | warped << _WARP | (tinted != 0) << _COLOR | additive << _ADDITIVE | (overlaid != 0) << _OVERLAY


@subroutine
def _store(b: Any, size: int, count: int, needed: int, out: Any, start: int, at: int, used: int) -> int:
    """Store a block's rows, or if `count` is less than its `size`, those in `b.place`. Returns the new `used`.

    The block holds only the `needed` columns. One of `out` is left alone until a row needs it, and is then made plain
    from `start` on.
    """
    spread = count < size
    for column in range(len(out)):
        words, width = out[column], 6 if column == _WARP else 1
        if (needed ^ used) >> column & 1:
            first, end = (start, at) if needed >> column & 1 else (at, at + count)
            for word in range(first * width, end * width):
                words[unsigned(word)] = -(column == _COLOR)
        if needed >> column & 1 and column != _WARP:
            for i in range(count if spread else 0):
                words[unsigned(at + i)] = b.rows[column, b.place[i]]
            for i in range(0 if spread else count):
                words[unsigned(at + i)] = b.rows[column, i]
    for nth in range(count if needed >> _WARP & 1 else 0):
        i = b.place[nth] if spread else nth
        for part, value in enumerate((b.a[i], b.b[i], b.c[i], b.d[i], b.e[i], b.f[i])):
            out[_WARP][unsigned(6 * (at + nth) + part)] = np.float32(value).view(np.int32)
    return used | needed


@inline
def _store_keys(w: Any, row: int, attached: bool, wanted: int, keys: Any, at: int) -> None:
    index = 0
    for key, value in enumerate(sort_keys(m, w, row, attached)):
        if wanted >> key & 1:
            keys[index, unsigned(at)] = value
            index += 1


# The kernels


@direct
@kernel(types.UniTuple(_LONG, 3)(*_SHARED, _LONG, _LONG, _LONG, types.float64[:, ::1], types.int64[:, ::1]), _SOURCES)
def sprite_rows(
    table: Any, view: Any, ambient: int, out: Any, start: int, end: int, wanted: int, keys: Any, composites: Any
) -> tuple[int, int, int]:
    """Write the rows and `wanted` keys of those in view, from `start` on, and the positions and rows of composites.

    Returns where the rows end, `used`, and the number of composites.
    """
    w, b, at, used, found = world_at(table), new_block(), start, long(0), 0
    c = w.columns
    colored = c.tinted | c.faded | c.overlaid | c.glowing | (ambient != _WHITE)
    for first in range(start, end, BLOCK):
        size = min(BLOCK, end - first)
        count, childless, one_track = _cull(w, view, b, first, size)
        if childless and 4 * count > size and not w.slots.uneven:
            _load_run(w, view, b, first, size, one_track, colored)
        else:
            _load_chosen(w, view, b, first, count, colored)
            size = count
        used = _store(b, size, count, _make_rows(w, view, ambient, b, size, colored), out, start, at, used)
        for i in range(count if wanted and childless else 0):
            _store_keys(for_run(w, first, False, False), first + b.place[i], False, wanted, keys, at + i)
        for i in range(count if wanted and not childless else 0):
            _store_keys(w, first + b.place[i], c.parent[first + b.place[i]] >= 0, wanted, keys, at + i)
        for i in range(count if c.composed else 0):
            if c.composite[first + b.place[i]]:
                composites[0, found], composites[1, found] = at + i, first + b.place[i]
                found += 1
        at += count
    return at, used, found


@inline
def _are_plain(pieces: Any, first: int, count: int) -> bool:
    for i in range(first, first + count):
        piece = pieces[unsigned(i)]
        if piece.color != _WHITE or piece.scale_x != 1 or piece.scale_y != 1 or piece.angle != 0:
            return False
    return True


@inline
def _make_plain_rows(w: Any, b: Any, pieces: Any, first: int, count: int, owner: Any, mapping: Any) -> None:
    """The short way, for pieces that are only moved."""
    for i in range(count):
        piece = pieces[unsigned(first + i)]
        x, y = piece_pose(m, w, (owner[0], owner[1], 1.0, 1.0, 0.0), False, (piece.x, piece.y, 1.0, 1.0, 0.0))[:2]
        b.rows[_FRAME, i] = plain_frame(branchless, long(piece.cel), 1.0, 1.0)
        b.rows[_X, i], b.rows[_Y, i] = (
            m.index(within_range(m, x - mapping[0])),
            m.index(within_range(m, y - mapping[1])),
        )


@inline
def _load_pieces(w: Any, b: Any, pieces: Any, first: int, count: int, owner: Any, loose: bool, mapping: Any) -> bool:
    """Returns whether any has a colour."""
    colors = _WHITE
    for i in range(count):
        piece = pieces[unsigned(first + i)]
        own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
        x, y, b.scale_x[i], b.scale_y[i], b.angle[i], b.snaps[i] = piece_pose(m, w, owner, loose, own)
        b.x[i], b.y[i], b.zoom[i], b.cel[i] = x - mapping[0], y - mapping[1], mapping[2], piece.cel
        colors &= piece.color
    return colors != _WHITE


@direct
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
        tinted = (alpha != 1) | (tint & ambient != _WHITE) | (overlay != 0) | additive
        plain = (
            (owner[2] == 1) & (owner[3] == 1) & (owner[4] == 0) & (mapping[2] == 1) & (not loose | tinted | view.smooth)
        )
        for first in range(begin, end, BLOCK):
            count, needed = min(BLOCK, end - first), long(_ALWAYS)
            if plain and _are_plain(pieces, first, count):
                _make_plain_rows(w, b, pieces, first, count, owner, mapping)
            else:
                colored = _load_pieces(w, b, pieces, first, count, owner, loose, mapping) | tinted
                for i in range(count if colored else 0):
                    b.rows[_COLOR, i] = multiplied(tint, long(pieces[unsigned(first + i)].color))
                    b.rows[_OVERLAY, i], b.rows[_ADDITIVE, i] = overlay, additive
                    b.alpha[i], b.unlit[i] = alpha, additive | fixed
                needed = _make_rows(w, view, ambient, b, count, colored)
            used = _store(b, count, count, needed, out, long(0), start + first, used)
    return used


@direct
@kernel(types.none(_WORDS, _WORDS, _LONG, _LONGS, _LONGS), _SOURCES)
def reorder(source: Any, column: Any, width: int, entries: Any, batches: Any) -> None:
    """Copy a column's rows in the order of the entries."""
    at = nth = 0
    while nth < len(entries):
        first, end = entries[nth], nth + 1
        if first >= 0 and width == 1:  # In a loop of their own, many sprites' words are fetched at once.
            while end < len(entries) and entries[end] >= 0:
                end += 1
            count = end - nth
            for i in range(count):
                column[unsigned(at + i)] = source[unsigned(entries[unsigned(nth + i)])]
        else:
            first, count = (first, 1) if first >= 0 else (batches[~first], batches[~first + 1] - batches[~first])
            for word in range(count * width):
                column[unsigned(at + word)] = source[unsigned(first * width + word)]
        at, nth = at + count * width, end
