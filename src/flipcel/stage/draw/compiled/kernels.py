"""The kernels, which take sprites and pieces through the steps in `blocks`."""

from typing import Any

import numpy as np
from numba import from_dtype, types

from flipcel.render import drawlist
from flipcel.render.compiling import inline, kernel
from flipcel.render.drawlist import ALWAYS
from flipcel.stage.draw.compiled import branchless
from flipcel.stage.draw.compiled import operations as m
from flipcel.stage.draw.compiled.blocks import (
    ADDITIVE,
    COLOR,
    FRAME,
    OVERLAY,
    SOURCES,
    WHITE,
    X,
    Y,
    cull,
    load_chosen,
    load_run,
    make_rows,
    store,
)
from flipcel.stage.draw.compiled.operations import NO, YES, direct, long, unsigned
from flipcel.stage.draw.compiled.world import BLOCK, for_run, new_block, world_at
from flipcel.stage.draw.formulas import piece_pose, plain_frame, within_range
from flipcel.stage.geometry.pose import look, multiplied, pose, scrolling, sort_keys
from flipcel.stage.geometry.view import View, screen_map
from flipcel.stage.scene.pieces import PIECE

_LONG, _LONGS, _WORDS = types.int64, types.int64[::1], types.int32[::1]
_VIEW = types.NamedTuple([types.float64] * 5 + [types.boolean], View)
_SHARED = _LONGS, _VIEW, _LONG, types.UniTuple(_WORDS, len(drawlist.COLUMNS))
_PIECES = types.Array(from_dtype(PIECE), 1, "C", readonly=True)


@inline
def _store_keys(w: Any, row: int, attached: bool, wanted: int, keys: Any, at: int) -> None:
    index = 0
    for key, value in enumerate(sort_keys(m, w, row, attached)):
        if wanted >> key & 1:
            keys[index, unsigned(at)] = value
            index += 1


@direct
@kernel(types.UniTuple(_LONG, 3)(*_SHARED, _LONG, _LONG, _LONG, types.float64[:, ::1], types.int64[:, ::1]), SOURCES)
def sprite_rows(
    table: Any, view: Any, ambient: int, out: Any, start: int, end: int, wanted: int, keys: Any, composites: Any
) -> tuple[int, int, int]:
    """Write the rows and `wanted` keys of those in view, from `start` on, and the positions and rows of composites.

    Returns where the rows end, `used`, and the number of composites.
    """
    w, b, at, used, found = world_at(table), new_block(), start, long(0), 0
    c = w.columns
    colored = c.tinted | c.faded | c.overlaid | c.glowing | (ambient != WHITE)
    for first in range(start, end, BLOCK):
        size = min(BLOCK, end - first)
        count, childless, one_track, plain = cull(w, view, b, first, size)
        if childless and 4 * count > size and not w.slots.uneven:
            load_run(w, view, b, first, size, one_track, plain, colored)
        else:
            load_chosen(w, view, b, first, count, colored)
            size = count
        used = store(b, size, count, make_rows(w, view, ambient, b, size, colored), out, start, at, used)
        for i in range(count if wanted and childless else 0):
            _store_keys(for_run(w, first, False, False), first + b.place[i], NO, wanted, keys, at + i)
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
        if piece.color != WHITE or piece.scale_x != 1 or piece.scale_y != 1 or piece.angle != 0:
            return False
    return True


@inline
def _make_plain_rows(w: Any, b: Any, pieces: Any, first: int, count: int, owner: Any, mapping: Any) -> None:
    """The short way, for pieces that are only moved."""
    for i in range(count):
        piece = pieces[unsigned(first + i)]
        x, y = piece_pose(m, w, (owner[0], owner[1], 1.0, 1.0, 0.0), NO, (piece.x, piece.y, 1.0, 1.0, 0.0))[:2]
        b.rows[FRAME, i] = plain_frame(branchless, long(piece.cel), 1.0, 1.0)
        b.rows[X, i] = m.index(within_range(m, x - mapping[0]))
        b.rows[Y, i] = m.index(within_range(m, y - mapping[1]))


@inline
def _load_pieces(w: Any, b: Any, pieces: Any, first: int, count: int, owner: Any, loose: bool, mapping: Any) -> bool:
    """Returns whether any has a colour."""
    colors = WHITE
    for i in range(count):
        piece = pieces[unsigned(first + i)]
        own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
        x, y, b.scale_x[i], b.scale_y[i], b.angle[i], b.snaps[i] = piece_pose(m, w, owner, loose, own)
        b.x[i], b.y[i], b.zoom[i], b.cel[i] = x - mapping[0], y - mapping[1], mapping[2], piece.cel
        colors &= piece.color
    return colors != WHITE


@direct
@kernel(_LONG(*_SHARED, _LONG, _LONGS, _LONGS, _PIECES), SOURCES)
def piece_rows(table: Any, view: Any, ambient: int, out: Any, used: int, owners: Any, bounds: Any, pieces: Any) -> int:
    """Write the rows of each owner's pieces between its `bounds`. Returns the new `used`."""
    w, b, start = world_at(table), new_block(), bounds[0]
    for nth in range(len(bounds) - 1):
        row, begin, end = owners[nth], bounds[nth] - start, bounds[nth + 1] - start
        attached, loose, additive = w.columns.parent[row] >= 0, w.columns.loose[row], w.columns.additive[row]
        owner = pose(m, w, row, attached, not view.smooth)[:5]
        fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
        mapping = screen_map(m, view, fixed, parallax_x, parallax_y)
        alpha, tint, overlay = look(m, w, row, attached, YES)
        tinted = (alpha != 1) | (tint & ambient != WHITE) | (overlay != 0) | additive
        only_moved = (owner[2] == 1) & (owner[3] == 1) & (owner[4] == 0) & (mapping[2] == 1)
        plain = only_moved and not loose | tinted | view.smooth
        for first in range(begin, end, BLOCK):
            count, needed = min(BLOCK, end - first), long(ALWAYS)
            if plain and _are_plain(pieces, first, count):
                _make_plain_rows(w, b, pieces, first, count, owner, mapping)
            else:
                colored = _load_pieces(w, b, pieces, first, count, owner, loose, mapping) | tinted
                for i in range(count if colored else 0):
                    b.rows[COLOR, i] = multiplied(tint, long(pieces[unsigned(first + i)].color))
                    b.rows[OVERLAY, i], b.rows[ADDITIVE, i] = overlay, additive
                    b.alpha[i], b.unlit[i] = alpha, additive | fixed
                needed = make_rows(w, view, ambient, b, count, colored)
            used = store(b, count, count, needed, out, long(0), start + first, used)
    return used


@direct
@kernel(types.none(_WORDS, _WORDS, _LONG, _LONGS, _LONGS), SOURCES)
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
