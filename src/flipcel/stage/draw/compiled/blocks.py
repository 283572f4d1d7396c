"""The compiled steps for a block: loading sprites into it, making their rows, and storing those. `b` is the block.

`out` is the draw list's columns, each as a flat array of 32-bit words. `used` has a bit for each that has been written.
A loop over `range(size if wanted else 0)` is one that is skipped unless it is wanted.
"""

import inspect
from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import register_jitable

from flipcel.playback import playheads
from flipcel.render import drawlist
from flipcel.render.compiling import inline, subroutine
from flipcel.render.drawlist import ALWAYS
from flipcel.stage.draw import formulas
from flipcel.stage.draw.compiled import branchless
from flipcel.stage.draw.compiled import operations as m
from flipcel.stage.draw.compiled.operations import NO, YES, unsigned
from flipcel.stage.draw.compiled.world import for_run, is_plain, is_plain_at
from flipcel.stage.draw.formulas import color, in_view, needs_warp, plain_frame, warped_row, within_range
from flipcel.stage.geometry import picture
from flipcel.stage.geometry import pose as poses
from flipcel.stage.geometry import view as views
from flipcel.stage.geometry.picture import baked_cel, cel_at
from flipcel.stage.geometry.pose import look, pose, scrolling
from flipcel.stage.geometry.view import screen_map
from flipcel.stage.store import attributes

_FORMULAS = formulas, picture, poses, views
for _function in {each for module in _FORMULAS for _, each in inspect.getmembers(module, inspect.isfunction)}:
    if _function.__module__.startswith("flipcel"):
        register_jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(_function)

SOURCES: list[Any] = [*_FORMULAS, playheads, attributes, drawlist, Path(__file__).parent]
FRAME, X, Y, WARP, COLOR, ADDITIVE, OVERLAY = map(
    [column.name for column in drawlist.COLUMNS].index, ("frame", "x", "y", "warp", "color", "additive", "overlay")
)
WHITE = 0xFFFFFFFF


@inline
def _mark(w: Any, view: Any, b: Any, first: int, size: int) -> None:
    for i in range(size):
        b.shows[i] = in_view(m, w, first + i, NO, view)[0] & (w.columns.track[first + i] != 0)


@subroutine
def cull(w: Any, view: Any, b: Any, first: int, size: int) -> tuple[int, bool, bool, bool]:
    """Put the places in the block of those in view in `b.place`.

    Returns how many they are, and whether the block has no children, is all on one track, and is plain.
    """
    childless, plain, count, differences = True, True, 0, 0
    for i in range(0 if is_plain(w) else size):  # So that one fixed label does not slow a whole swarm.
        plain &= is_plain_at(for_run(w, first, False, False), first + i)
    for i in range(size):
        differences |= w.columns.track[first + i] ^ w.columns.track[first]
    if plain and not differences:
        _mark(for_run(w, first, True, True), view, b, first, size)
    elif plain:
        _mark(for_run(w, first, True, False), view, b, first, size)
    else:
        _mark(for_run(w, first, False, False), view, b, first, size)
    for i in range(size if w.columns.attached else 0):
        if w.columns.parent[first + i] >= 0:
            childless, b.shows[i] = False, in_view(m, w, first + i, YES, view)[0]
    for i in range(size):
        count += b.shows[i]
        b.place[i] = i
    if count < size:
        count = 0
        for i in range(size):
            b.place[count] = i
            count += b.shows[i]
    return count, childless, not differences, plain


@inline
def _load_pose(w: Any, view: Any, b: Any, i: int, row: int, attached: bool) -> None:
    x, y, b.scale_x[i], b.scale_y[i], b.angle[i], _ = pose(m, w, row, attached, not view.smooth)
    fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
    scroll_x, scroll_y, b.zoom[i] = screen_map(m, view, fixed, parallax_x, parallax_y)
    b.x[i], b.y[i], b.snaps[i] = x - scroll_x, y - scroll_y, not view.smooth


@inline
def _load_look(w: Any, b: Any, i: int, row: int, attached: bool) -> None:
    b.alpha[i], b.rows[COLOR, i], b.rows[OVERLAY, i] = look(m, w, row, attached, YES)
    additive = w.columns.additive[row]
    b.rows[ADDITIVE, i], b.unlit[i] = additive, additive | scrolling(m, w, row, attached)[0]


@subroutine
def load_run(w: Any, view: Any, b: Any, first: int, size: int, one_track: bool, plain: bool, colored: bool) -> None:
    """Load a whole block of sprites, in view or not."""
    for i in range(size if one_track else 0):
        b.cel[i] = cel_at(m, for_run(w, first, False, True), first + i)
    for i in range(0 if one_track else size):
        b.cel[i] = cel_at(m, w, first + i)
    if plain:
        for i in range(size):
            _load_pose(for_run(w, first, True, False), view, b, i, first + i, NO)
    else:
        for i in range(size):
            _load_pose(for_run(w, first, False, False), view, b, i, first + i, NO)
    for i in range(size if colored else 0):
        _load_look(for_run(w, first, False, False), b, i, first + i, NO)


@subroutine
def load_chosen(w: Any, view: Any, b: Any, first: int, count: int, colored: bool) -> None:
    """Load those in view one by one, whatever features they use."""
    for i in range(count):
        row = first + b.place[i]
        attached, b.cel[i] = w.columns.parent[row] >= 0, cel_at(m, w, row)
        _load_pose(w, view, b, i, row, attached)
        if colored:
            _load_look(w, b, i, row, attached)


@subroutine
def make_rows(w: Any, view: Any, ambient: int, b: Any, size: int, colored: bool) -> int:
    """Work out a block's rows. Returns the bits of the columns that they need."""
    for i in range(size if w.cels.baked else 0):
        b.cel[i], b.angle[i] = baked_cel(m, w, b.cel[i], b.scale_x[i], b.scale_y[i], b.angle[i])
    warped = unsnapped = tinted = additive = overlaid = 0
    for i in range(size):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.rows[FRAME, i] = plain_frame(branchless, b.cel[i], b.scale_x[i], b.scale_y[i])
        b.warped[i] = needs_warp(m, w, b.cel[i], drawn, b.zoom[i], YES)
        b.rows[X, i], b.rows[Y, i] = m.index(within_range(m, drawn[0])), m.index(within_range(m, drawn[1]))
        warped, unsnapped = warped | b.warped[i], unsnapped | (b.snaps[i] ^ True)
    for i in range(size if unsnapped else 0):
        drawn = b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]
        b.warped[i] = needs_warp(branchless, w, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        warped |= b.warped[i]
    for i in range(size if warped else 0):
        drawn, wanted = (b.x[i], b.y[i], b.scale_x[i], b.scale_y[i], b.angle[i]), b.warped[i]
        frame, x, y, warp, drawable = warped_row(branchless, w, view, b.cel[i], drawn, b.zoom[i], b.snaps[i])
        b.rows[FRAME, i] = m.where(wanted, m.where(drawable, frame, 0), b.rows[FRAME, i])
        b.rows[X, i], b.rows[Y, i] = m.index(x), m.index(y)
        wanted &= drawable
        b.a[i], b.b[i] = m.where(wanted, warp[0], 0.0), m.where(wanted, warp[1], 0.0)
        b.c[i], b.d[i] = m.where(wanted, warp[2], 0.0), m.where(wanted, warp[3], 0.0)
        b.e[i], b.f[i] = m.where(wanted, warp[4], 0.0), m.where(wanted, warp[5], 0.0)
    for i in range(size if colored else 0):
        b.rows[COLOR, i] = color(branchless, b.rows[COLOR, i], b.alpha[i], ambient, b.unlit[i])
        tinted |= b.rows[COLOR, i] ^ WHITE
        additive |= b.rows[ADDITIVE, i]
        overlaid |= b.rows[OVERLAY, i]
    return ALWAYS | warped << WARP | (tinted != 0) << COLOR | additive << ADDITIVE | (overlaid != 0) << OVERLAY


@subroutine
def store(b: Any, size: int, count: int, needed: int, out: Any, start: int, at: int, used: int) -> int:
    """Store a block's rows, or if `count` is less than its `size`, those in `b.place`. Returns the new `used`.

    The block holds only the `needed` columns. One of `out` is left alone until a row needs it, and is then made plain
    from `start` on.
    """
    spread = count < size
    for column in range(len(out)):
        words, width = out[column], 6 if column == WARP else 1
        if (needed ^ used) >> column & 1:
            first, end = (start, at) if needed >> column & 1 else (at, at + count)
            for word in range(first * width, end * width):
                words[unsigned(word)] = -(column == COLOR)
        if needed >> column & 1 and column != WARP:
            for i in range(count if spread else 0):
                words[unsigned(at + i)] = b.rows[column, b.place[i]]
            for i in range(0 if spread else count):
                words[unsigned(at + i)] = b.rows[column, i]
    for nth in range(count if needed >> WARP & 1 else 0):
        i = b.place[nth] if spread else nth
        for part, value in enumerate((b.a[i], b.b[i], b.c[i], b.d[i], b.e[i], b.f[i])):
            out[WARP][unsigned(6 * (at + nth) + part)] = np.float32(value).view(np.int32)
    return used | needed
