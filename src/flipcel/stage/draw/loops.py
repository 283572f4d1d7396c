"""Making a draw list's rows, as Numba loops over the formulas.

`out` has a row of 32-bit words for each of the draw list's columns but the warps. An optional column is left alone
until some row needs it, and `used` has a bit for each that has been.
"""

from pathlib import Path

import numpy as np
from numba import from_dtype, typeof, types

from flipcel.numeric import Values
from flipcel.playback import playheads
from flipcel.render import blends, drawlist
from flipcel.render.compiling import inline, kernel
from flipcel.stage.draw import formulas
from flipcel.stage.draw.formulas import WHITE, Lighting, plain_frame, within_range
from flipcel.stage.geometry import compiled as ops
from flipcel.stage.geometry import picture, pose, projection
from flipcel.stage.geometry.picture import Linear
from flipcel.stage.geometry.projection import Lens, Projection, edges_for, lens_for, placement
from flipcel.stage.geometry.world import World
from flipcel.stage.scene.compiled_world import WORLD
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.store import attributes

FRAME, X, Y, WARP, COLOR, BLEND, OVERLAY = range(len(drawlist.COLUMNS))
BLOCK = 256
"""So many rows are worked on at once, while they are in the processor's cache."""

ops.share(formulas, picture, pose, projection, playheads, apart={"_child_pose", "warped_row"})
_SOURCES = playheads, attributes, blends, drawlist, Path(__file__).parent, Path(picture.__file__).parent
_LONG, _LONGS, _FLOATS, _WORDS = types.int64, types.int64[::1], types.float64[::1], types.int32[:, ::1]
_ROWS = _WORDS, types.float32[:, ::1]
_PROJECTION = typeof(Projection._make(kind() for kind in Projection.__annotations__.values()))
_GIVEN = WORLD, _PROJECTION, typeof(Lighting(WHITE, False))
_PIECES = types.Array(from_dtype(PIECE), 1, "C", readonly=True)
_at = np.uint64
"""Numba need not test such an index for counting from the end."""


@inline
def _store_optional(out: Values, used: int, at: int, column: int, value: int, plain: int) -> int:
    if value == plain:
        return used
    if not used >> column & 1:
        for nth in range(out.shape[1]):
            out[column, nth] = plain
    out[column, _at(at)] = value
    return used | 1 << column


@inline
def _store_colors(out: Values, used: int, at: int, colors: tuple[int, int, int]) -> int:
    used = _store_optional(out, used, at, np.int64(COLOR), colors[0], np.int64(WHITE))
    used = _store_optional(out, used, at, np.int64(BLEND), colors[1], np.int64(0))
    return _store_optional(out, used, at, np.int64(OVERLAY), colors[2], np.int64(0))


@inline
def _use_warps(warps: Values, used: int) -> int:
    if not used >> WARP & 1:
        for nth in range(len(warps)):
            for part in range(6):
                warps[nth, part] = 0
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
            used = _use_warps(warps, used)
            for part in range(6):
                warps[_at(at), part] = warp[part]
    out[FRAME, _at(at)], out[X, _at(at)], out[Y, _at(at)] = frame, within_range(ops, x), within_range(ops, y)
    return used


@inline
def _is_plain(world: World, projection: Projection, first: int, end: int) -> bool:
    """Whether a block is as most of a large swarm is: on one track, at its pace, and only placed or flipped."""
    columns, track = world.columns, world.columns.track[first]
    if projection.zoom != 1 or projection.angle != 0 or projection.smooth or world.slots.uneven:
        return False
    odd = (track == 0) | (end - first < BLOCK)
    if columns.scaled or columns.turned or columns.upturned or columns.hidden or columns.paced:
        for row in range(first, end):
            odd |= (columns.scale_x[row] != 1) | (columns.scale_y[row] != 1) | (columns.angle[row] != 0)
            odd |= columns.flip_y[row] | (not columns.visible[row]) | (columns.rate[row] != 1) | columns.realtime[row]
    if columns.attached or columns.scrolled or columns.composed:
        for row in range(first, end):
            odd |= (columns.parent[row] >= 0) | columns.composite[row]
            odd |= columns.fixed[row] | (columns.parallax_x[row] != 1) | (columns.parallax_y[row] != 1)
    for row in range(first, end):
        odd |= (columns.track[row] != track) & (columns.track[row] != 0)
    return not odd


@inline
def _find_plain(
    world: World,
    projection: Projection,
    table: Values,
    first: int,
    work: Values,
    found: Values,
    out: Values,
    count: int,
) -> int:
    """The short way for such a block, which is several times faster, since its first loop becomes vector code."""
    xs, ys, starts, numbers = table
    tracks, track, now = world.tracks, numbers[first], world.now[0]
    earliest, latest, cycle, quantum = (
        tracks.first[track],
        tracks.last[track],
        tracks.cycle[track],
        tracks.quantum[track],
    )
    edges, lens = edges_for(ops, projection, np.False_), lens_for(ops, projection, np.False_, 1.0, 1.0)
    reach, base, flipped = tracks.reach[track], tracks.base[track], world.columns.flipped
    for nth in range(BLOCK):
        row = _at(first + nth)
        time = ops.wrapped(ops.maximum(ops.minimum(now + 0.5 - starts[row], latest), earliest), cycle)
        shows = formulas.touches(edges, lens, xs[row], ys[row], reach) & (numbers[row] != 0)
        work[nth] = np.int32(time / quantum) if shows else -1
        work[BLOCK + nth] = np.int32(within_range(ops, ops.floor(xs[row] + 0.5) - lens[0]))
        work[2 * BLOCK + nth] = np.int32(within_range(ops, ops.floor(ys[row] + 0.5) - lens[1]))
    for nth in range(BLOCK):
        if work[nth] >= 0:
            at, across = _at(count), -1.0 if flipped and world.columns.flip_x[first + nth] else 1.0
            out[FRAME, at] = plain_frame(ops, world.slots.cel[base + work[nth]], across, 1.0)
            found[at], out[X, at], out[Y, at] = first + nth, work[BLOCK + nth], work[2 * BLOCK + nth]
            count += 1
    return count


@kernel(
    types.UniTuple(_LONG, 2)(
        *_GIVEN,
        types.Tuple([_FLOATS, _FLOATS, _FLOATS, _LONGS]),
        types.int32[::1],
        _LONG,
        _LONGS,
        types.float64[:, ::1],
        *_ROWS,
    ),
    _SOURCES,
)
def find(
    world: World,
    projection: Projection,
    lighting: Lighting,
    table: Values,
    work: Values,
    wanted_keys: int,
    found: Values,
    keys: Values,
    out: Values,
    warps: Values,
) -> tuple[int, int]:
    """Write the table's rows of the sprites in view, the sort keys whose bits are set, and their own rows.

    `table` is the columns x, y, start and track. Returns how many sprites there are, and `used`.
    """
    columns, count, used = world.columns, np.int64(0), np.int64(0)
    colored = columns.tinted or columns.faded or columns.overlaid or columns.glowing or lighting.lit
    for first in range(0, len(found), BLOCK):
        end, before = min(first + BLOCK, len(found)), count
        if _is_plain(world, projection, first, end):
            count = _find_plain(world, projection, table, first, work, found, out, count)
        else:
            for row in range(first, end):
                if columns.track[row] and formulas.in_view(ops, world, row, columns.parent[row] >= 0, projection)[0]:
                    found[_at(count)] = row
                    count += 1
            for at in range(before, count):  # In a loop of its own, the processor overlaps many sprites' divisions.
                out[FRAME, _at(at)] = picture.cel_at(ops, world, found[_at(at)])
            for at in range(before, count):
                row = found[_at(at)]
                placed = placement(ops, world, row, columns.parent[row] >= 0, projection)
                drawn = (
                    np.int64(out[FRAME, _at(at)]),
                    placed[0],
                    placed[1],
                    placed[2:6],
                    placed[6:10],
                    not projection.smooth,
                )
                used = _store_place(world, projection, out, warps, used, at, drawn)
        if colored or lighting.ambient != WHITE:
            for at in range(before, count):
                row = found[_at(at)]
                attached = columns.parent[row] >= 0
                alpha, tint, overlay = pose.look(ops, world, row, attached, np.True_)
                fixed, blend = pose.scrolling(ops, world, row, attached)[0], np.int64(columns.blend_number[row])
                color, blend = formulas.color_and_blend(ops, lighting, tint, alpha, blend, fixed)
                used = _store_colors(out, used, at, (color, blend, overlay))
        if wanted_keys:
            for at in range(before, count):
                row, nth = found[_at(at)], 0
                every = pose.sort_keys(ops, world, row, columns.parent[row] >= 0)
                for key in range(len(every)):
                    if wanted_keys >> key & 1:
                        keys[_at(nth), _at(at)] = every[key]
                        nth += 1
    return count, used


@inline
def _are_plain(pieces: Values, first: int, end: int) -> bool:
    for nth in range(first, end):
        piece = pieces[_at(nth)]
        if piece.color != WHITE or piece.scale_x != 1 or piece.scale_y != 1 or piece.angle != 0:
            return False
    return True


@kernel(
    _LONG(
        *_GIVEN, _LONGS, _LONGS, _LONGS, types.Array(from_dtype(PIECE), 1, "C", readonly=True), _LONG, *_ROWS, *_ROWS
    ),
    _SOURCES,
)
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
    columns, at, used = world.columns, np.int64(0), np.int64(0)
    if sprites_used >> WARP & 1:
        used = _use_warps(warps, used)
    for entry in entries:
        if entry < 0:
            at += bounds[~entry + 1] - bounds[~entry]
            continue
        for column in range(WARP):
            out[column, _at(at)] = sprites[column, _at(entry)]
        if sprites_used:
            color = sprites[COLOR, entry] & WHITE if sprites_used >> COLOR & 1 else WHITE
            blend = sprites[BLEND, entry] if sprites_used >> BLEND & 1 else 0
            overlay = sprites[OVERLAY, entry] if sprites_used >> OVERLAY & 1 else 0
            used = _store_colors(out, used, at, (color, blend, overlay))
            if sprites_used >> WARP & 1:
                for part in range(6):
                    warps[_at(at), part] = sprite_warps[_at(entry), part]
        at += 1
    at = np.int64(0)
    for entry in entries:
        if entry >= 0:
            at += 1
            continue
        row, first, end = owners[~entry], bounds[~entry], bounds[~entry + 1]
        attached, loose, blend = columns.parent[row] >= 0, columns.loose[row], np.int64(columns.blend_number[row])
        placed = placement(ops, world, row, attached, projection)
        x, y, owner, lens, fixed = placed[0], placed[1], placed[2:6], placed[6:10], placed[10]
        alpha, tint, overlay = pose.look(ops, world, row, attached, np.True_)
        all_plain, shift = _are_plain(pieces, first, end), at - first
        only_moved = owner[0] == owner[1] == lens[2] == 1 and owner[2] == owner[3] == lens[3] == 0
        if all_plain and only_moved and not (loose or projection.smooth):  # As a level's thousands of tiles are.
            for nth in range(first, end):
                piece, place = pieces[_at(nth)], _at(nth + shift)
                out[FRAME, place] = plain_frame(ops, np.int64(piece.cel), 1.0, 1.0)
                out[X, place] = within_range(ops, x - lens[0] + ops.floor(piece.x + 0.5))
                out[Y, place] = within_range(ops, y - lens[1] + ops.floor(piece.y + 0.5))
        else:
            for nth in range(first, end):
                piece = pieces[_at(nth)]
                own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
                piece_x, piece_y, linear, snaps = formulas.piece_pose(ops, projection, x, y, owner, loose, own)
                drawn = np.int64(piece.cel), piece_x, piece_y, linear, lens, snaps
                used = _store_place(world, projection, out, warps, used, nth + shift, drawn)
        color, shown_blend = formulas.color_and_blend(ops, lighting, tint, alpha, blend, fixed)
        if color != WHITE or shown_blend or overlay or not all_plain:
            for nth in range(first, end):
                if not all_plain:
                    own_tint = pose.multiplied(tint, np.int64(pieces[_at(nth)].color))
                    color, _ = formulas.color_and_blend(ops, lighting, own_tint, alpha, blend, fixed)
                used = _store_colors(out, used, nth + shift, (color, shown_blend, overlay))
        at += end - first
    return used
