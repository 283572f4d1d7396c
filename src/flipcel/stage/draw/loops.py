"""Making a draw list's rows, as Numba loops over the formulas.

`out` has a row of 32-bit words for each of the draw list's columns but the warps. An optional column is left alone
until some row needs it, and `used` has a bit for each that has been.
"""

import numpy as np
from numba import from_dtype, typeof, types

from flipcel.numeric import Values
from flipcel.playback import playheads
from flipcel.render import blends, drawlist
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.stage.draw import formulas
from flipcel.stage.draw.formulas import WHITE, Lighting, plain_frame, within_range
from flipcel.stage.draw.order import FAMILY, OWN_ORDER
from flipcel.stage.geometry import compiled as ops
from flipcel.stage.geometry import picture, pose, projection
from flipcel.stage.geometry.compiled import NO, YES, long, unsigned
from flipcel.stage.geometry.picture import Linear
from flipcel.stage.geometry.projection import Lens, Projection, placement
from flipcel.stage.geometry.world import World
from flipcel.stage.scene import compiled_world
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.store import attributes

FRAME, X, Y, WARP, COLOR, BLEND, OVERLAY = range(len(drawlist.COLUMNS))
BLOCK = 256
"""So many rows are worked on at once, while they are in the processor's cache."""

_FORMULAS = formulas, picture, pose, projection, playheads
ops.share(*_FORMULAS, apart={"_child_pose", "warped_row"})
SOURCES = *_FORMULAS, ops, compiled_world, attributes, blends, drawlist

_LONG, _LONGS = types.int64, types.int64[::1]
_PROJECTION = typeof(Projection._make(kind() for kind in Projection.__annotations__.values()))
GIVEN = compiled_world.WORLD, _PROJECTION, typeof(Lighting(WHITE, False))
ROWS = types.int32[:, ::1], types.float32[:, ::1]
_PIECES = types.Array(from_dtype(PIECE), 1, "C", readonly=True)


@subroutine
def _make_plain(out: Values, warps: Values, column: int) -> None:
    """Fill an optional column, as it is first needed."""
    if column == WARP:
        words = warps.flat
        for nth in range(warps.size):
            words[nth] = 0
    else:
        for nth in range(out.shape[1]):
            out[column, nth] = WHITE if column == COLOR else 0


@inline
def _store_colors(out: Values, warps: Values, used: int, at: int, colors: tuple[int, int, int]) -> int:
    """A row's colour, blend and overlay."""
    for nth in range(len(colors)):
        column = COLOR + nth
        if colors[nth] != (WHITE if column == COLOR else 0):
            if not used >> column & 1:
                _make_plain(out, warps, column)
            out[column, unsigned(at)], used = colors[nth], used | 1 << column
    return used


@inline
def store_warp(out: Values, warps: Values, used: int, at: int, warp: Values) -> int:
    if not used >> WARP & 1:
        _make_plain(out, warps, long(WARP))
    for part in range(6):
        warps[unsigned(at), part] = warp[part]
    return used | 1 << WARP


@inline
def _store_place(
    world: World,
    projection: Projection,
    out: Values,
    warps: Values,
    used: int,
    at: int,
    drawn: tuple[int, float, float, Linear, Lens, bool],
) -> int:
    """The frame, place and warp for a cel, its pose, its lens, and whether it snaps to whole pixels."""
    cel, x, y, (scale_x, scale_y, angle, shear), lens, snaps = drawn
    cel, angle = picture.baked_cel(ops, world, cel, scale_x, scale_y, angle)
    x, y, linear = x - lens[0], y - lens[1], (scale_x, scale_y, angle, shear)
    frame = plain_frame(ops, cel, scale_x, scale_y)
    if formulas.needs_warp(ops, world, cel, x, y, linear, lens, snaps):
        frame, x, y, warp, drawable = formulas.warped_row(ops, world, projection, cel, x, y, linear, lens, snaps)
        if drawable:
            used = store_warp(out, warps, used, at, warp)
    out[FRAME, unsigned(at)], out[X, unsigned(at)], out[Y, unsigned(at)] = (
        frame,
        within_range(ops, x),
        within_range(ops, y),
    )
    return used


@inline
def _store_keys(world: World, any_attached: bool, wanted: int, rows: Values, keys: Values) -> None:
    for at in range(unsigned(len(rows))):
        every, nth = pose.sort_keys(ops, world, rows[at], any_attached and world.columns.parent[rows[at]] >= 0), 0
        for key in range(len(every)):
            if wanted >> key & 1:
                keys[unsigned(nth), at] = every[key]
                nth += 1


@kernel(
    types.UniTuple(_LONG, 2)(*GIVEN, types.UniTuple(_LONG, 5), _LONG, _LONGS, types.float64[:, ::1], *ROWS), SOURCES
)
def find(
    world: World,
    projection: Projection,
    lighting: Lighting,
    progress: tuple[int, int, int, int, int],
    wanted_keys: int,
    found: Values,
    keys: Values,
    out: Values,
    warps: Values,
) -> tuple[int, int]:
    """For the sprites in view: write their rows in the table, the sort keys whose bits are set, and their own rows.

    `progress` is the table's rows to do, from and to; how many sprites are whole; how many are found, of which the rest
    lack only colours and keys; and `used`. Returns the new count and `used`.
    """
    columns, (start, stop, whole, count, used) = world.columns, progress
    for first in range(start, stop, BLOCK):
        before = count
        for row in range(first, min(first + BLOCK, stop)):
            if columns.track[row] and formulas.in_view(ops, world, row, columns.parent[row] >= 0, projection)[0]:
                found[unsigned(count)] = row
                count += 1
        for at in range(before, count):  # In a loop of its own, the processor overlaps many sprites' divisions.
            out[FRAME, unsigned(at)] = picture.cel_at(ops, world, found[unsigned(at)])
        for at in range(before, count):
            row = found[unsigned(at)]
            x, y, linear, lens, _ = placement(ops, world, row, columns.parent[row] >= 0, projection)
            drawn = long(out[FRAME, unsigned(at)]), x, y, linear, lens, not projection.smooth
            used = _store_place(world, projection, out, warps, used, at, drawn)
    colored = columns.tinted or columns.faded or columns.overlaid or columns.glowing
    if colored or lighting.lit or lighting.ambient != WHITE:
        for at in range(whole, count):
            row = found[unsigned(at)]
            attached = columns.parent[row] >= 0
            alpha, tint, overlay = pose.look(ops, world, row, attached, YES)
            fixed = pose.scrolling(ops, world, row, attached)[0]
            color, blend = formulas.color_and_blend(ops, lighting, tint, alpha, columns.blend_number[row], fixed)
            used = _store_colors(out, warps, used, at, (color, blend, overlay))
    if wanted_keys and columns.attached:
        _store_keys(world, YES, wanted_keys, found[whole:count], keys[:, whole:count])
    elif wanted_keys:
        _store_keys(world, NO, wanted_keys & ~(1 << FAMILY | 1 << OWN_ORDER), found[whole:count], keys[:, whole:count])
    return count, used


@inline
def _are_plain(pieces: Values, first: int, end: int) -> bool:
    for nth in range(first, end):
        piece = pieces[unsigned(nth)]
        if piece.color != WHITE or piece.scale_x != 1 or piece.scale_y != 1 or piece.angle != 0:
            return False
    return True


@kernel(_LONG(*GIVEN, _LONGS, _LONGS, _LONGS, _PIECES, _LONG, *ROWS, *ROWS), SOURCES)
def finish(
    world: World,
    projection: Projection,
    lighting: Lighting,
    entries: Values,
    owners: Values,
    bounds: Values,
    pieces: Values,
    sprites_used: int,
    sprites: Values,
    sprite_warps: Values,
    out: Values,
    warps: Values,
) -> int:
    """Write all rows in the order of an `Arrangement`: copies of the sprites', and those of pieces. Returns `used`."""
    columns, used = world.columns, sprites_used
    for column in range(OVERLAY + 1):
        if column >= WARP and not sprites_used >> column & 1:
            continue
        if column >= WARP:
            _make_plain(out, warps, column)
        at = 0
        for entry in entries:
            if entry < 0:
                at += bounds[~entry + 1] - bounds[~entry]
                continue
            if column == WARP:
                for part in range(6):
                    warps[unsigned(at), part] = sprite_warps[unsigned(entry), part]
            else:
                out[column, unsigned(at)] = sprites[column, unsigned(entry)]
            at += 1
    at = long(0)
    for entry in entries:
        if entry >= 0:
            at += 1
            continue
        row, first, end = owners[~entry], bounds[~entry], bounds[~entry + 1]
        attached, loose, blend = columns.parent[row] >= 0, columns.loose[row], columns.blend_number[row]
        x, y, owner, lens, fixed = placement(ops, world, row, attached, projection)
        alpha, tint, overlay = pose.look(ops, world, row, attached, YES)
        all_plain, shift = _are_plain(pieces, first, end), at - first
        only_moved = owner[0] == owner[1] == lens[2] == 1 and owner[2] == owner[3] == lens[3] == 0
        if all_plain and only_moved and not (loose or projection.smooth):  # As a level's thousands of tiles are.
            for nth in range(first, end):
                piece, place = pieces[unsigned(nth)], unsigned(nth + shift)
                out[FRAME, place] = plain_frame(ops, long(piece.cel), 1.0, 1.0)
                out[X, place] = within_range(ops, x - lens[0] + ops.floor(piece.x + 0.5))
                out[Y, place] = within_range(ops, y - lens[1] + ops.floor(piece.y + 0.5))
        else:
            for nth in range(first, end):
                piece = pieces[unsigned(nth)]
                own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
                piece_x, piece_y, linear, snaps = formulas.piece_pose(ops, projection, x, y, owner, loose, own)
                drawn = long(piece.cel), piece_x, piece_y, linear, lens, snaps
                used = _store_place(world, projection, out, warps, used, nth + shift, drawn)
        color, shown_blend = formulas.color_and_blend(ops, lighting, tint, alpha, blend, fixed)
        if color != WHITE or shown_blend or overlay or not all_plain:
            for nth in range(first, end):
                if not all_plain:
                    own_tint = pose.multiplied(tint, long(pieces[unsigned(nth)].color))
                    color, _ = formulas.color_and_blend(ops, lighting, own_tint, alpha, blend, fixed)
                used = _store_colors(out, warps, used, nth + shift, (color, shown_blend, overlay))
        at += end - first
    return used
