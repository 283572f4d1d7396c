"""A short cut through `loops.find` for most of a large swarm, which is about four times as fast.

It takes a block of rows at a time. The loops that calculate look nothing up, so they become vector code. It is a module
of its own so that small games never compile it.
"""

import numpy as np
from numba import from_dtype, types

from flipcel.numeric import Values
from flipcel.render.compiling import inline, kernel
from flipcel.stage.animation.art import FLIPS
from flipcel.stage.draw import formulas, loops
from flipcel.stage.draw.formulas import plain_frame, within_range
from flipcel.stage.draw.loops import BLOCK, FRAME, X, Y
from flipcel.stage.geometry import compiled as ops
from flipcel.stage.geometry.compiled import NO, YES, long, unsigned
from flipcel.stage.geometry.picture import box_map, cel_at, nudged, starting_at
from flipcel.stage.geometry.pose import signed_scales
from flipcel.stage.geometry.projection import Projection, edges_for, lens_for
from flipcel.stage.geometry.world import World

_LONG, _LONGS, _FLOATS = types.int64, types.int64[::1], types.float64[::1]
_FACTS = "scale_x scale_y angle left top width height x y size a b c d e f drawable"
_SHAPES = np.dtype([(name, np.float64, BLOCK + 8) for name in _FACTS.split()])
"""A power of two apart, its arrays would compete for the same lines of the cache."""
_TABLE = types.Tuple([_FLOATS, _FLOATS, _FLOATS, _LONGS])
_ARRAYS = types.Tuple([_TABLE, types.int32[:, ::1], from_dtype(_SHAPES)[::1], _LONGS, *loops.ROWS])


@inline
def _is_plain(world: World, first: int, end: int) -> bool:
    """Whether a block has only visible, ordinary sprites."""
    columns, odd = world.columns, world.cels.baked & world.columns.turned
    if columns.hidden:
        for row in range(first, end):
            odd |= not columns.visible[row]
    if columns.attached or columns.scrolled or columns.composed:
        for row in range(first, end):
            odd |= (columns.parent[row] >= 0) | columns.composite[row]
            odd |= columns.fixed[row] | (columns.parallax_x[row] != 1) | (columns.parallax_y[row] != 1)
    return not odd


@inline
def _plays_alike(world: World, numbers: Values, first: int, end: int) -> bool:
    """Whether a block is all on one track whose frames are equally long, and at its pace."""
    columns, track = world.columns, numbers[first]
    odd = (track == 0) | world.slots.uneven
    if columns.paced:
        for row in range(first, end):
            odd |= (columns.rate[row] != 1) | columns.realtime[row]
    for row in range(unsigned(first), unsigned(end)):
        odd |= (numbers[row] != track) & (numbers[row] != 0)
    return not odd


@inline
def _is_transformed(world: World, first: int, end: int) -> bool:
    """Whether any sprite of a block is more than flipped from left to right."""
    columns, found = world.columns, False
    if columns.scaled or columns.turned or columns.upturned:
        for row in range(first, end):
            found |= (columns.scale_x[row] != 1) | (columns.scale_y[row] != 1)
            found |= (columns.angle[row] != 0) | columns.flip_y[row]
    return found


@inline
def _largest_scale(world: World, first: int, end: int) -> float:
    largest = 1.0
    for row in range(first, end):
        largest = ops.maximum(abs(world.columns.scale_x[row]), ops.maximum(abs(world.columns.scale_y[row]), largest))
    return largest


@inline
def _place_block(
    world: World, projection: Projection, first: int, end: int, scale: float, count: int, arrays: Values
) -> int:
    """Find a block's sprites in view, with their frames and places. Returns the new count."""
    (xs, ys, starts, numbers), work, _, found, out, _ = arrays
    tracks, track, now, size = world.tracks, numbers[first], world.now[0], unsigned(end - first)
    edges, lens = edges_for(ops, projection, NO), lens_for(ops, projection, NO, 1.0, 1.0)
    slots, lefts, tops, alike = work[0], work[1], work[2], _plays_alike(world, numbers, first, end)
    if alike:
        earliest, latest, reach = tracks.first[track], tracks.last[track], tracks.reach[track] * scale
        cycle, quantum = tracks.cycle[track], tracks.quantum[track]
        for nth in range(size):
            row = unsigned(first) + nth
            time = ops.wrapped(ops.maximum(ops.minimum(now + 0.5 - starts[row], latest), earliest), cycle)
            shows = formulas.touches(edges, lens, xs[row], ys[row], reach) & (numbers[row] != 0)
            slots[nth] = np.int32(time / quantum) if shows else -1
    else:
        for nth in range(size):
            row = unsigned(first) + nth
            shows = formulas.touches(edges, lens, xs[row], ys[row], tracks.reach[numbers[row]] * scale)
            slots[nth] = 0 if shows & (numbers[row] != 0) else -1
    for nth in range(size):
        lefts[nth] = np.int32(within_range(ops, ops.floor(xs[unsigned(first) + nth] + 0.5) - lens[0]))
        tops[nth] = np.int32(within_range(ops, ops.floor(ys[unsigned(first) + nth] + 0.5) - lens[1]))
    base, flipped = tracks.base[track], world.columns.flipped
    for nth in range(size):
        if slots[nth] >= 0:
            at, row = unsigned(count), first + long(nth)
            cel = world.slots.cel[base + slots[nth]] if alike else cel_at(ops, world, row)
            out[FRAME, at] = plain_frame(ops, cel, -1.0 if flipped and world.columns.flip_x[row] else 1.0, 1.0)
            found[at], out[X, at], out[Y, at] = row, lefts[nth], tops[nth]
            count += 1
    return count


@inline
def _warp_block(world: World, before: int, count: int, used: int, arrays: Values) -> int:
    """Scale and turn the sprites that a block has just added. Returns the new `used`."""
    (_, _, shapes, found, out, warps), cels = arrays, world.cels
    block, start = shapes[0], unsigned(before)
    for nth in range(unsigned(count - before)):
        row, cel = found[start + nth], long(out[FRAME, start + nth]) // FLIPS
        block.scale_x[nth], block.scale_y[nth] = signed_scales(world.columns, row)
        block.angle[nth], block.size[nth] = world.columns.angle[row], cels.stored_width[cel] + cels.stored_height[cel]
        block.left[nth], block.top[nth], block.x[nth] = cels.left[cel], cels.top[cel], cels.stored_x[cel]
        block.width[nth], block.height[nth], block.y[nth] = cels.width[cel], cels.height[cel], cels.stored_y[cel]
    for nth in range(unsigned(count - before)):
        box = block.left[nth], block.top[nth], block.width[nth], block.height[nth]
        whole = box_map(ops, box, (block.scale_x[nth], block.scale_y[nth], block.angle[nth], 0.0), YES)
        warp = nudged(starting_at(whole, block.x[nth], block.y[nth]), block.size[nth])
        block.a[nth], block.b[nth], block.c[nth], block.d[nth], block.e[nth], block.f[nth] = warp
        block.drawable[nth] = formulas.is_drawable(warp)
    for nth in range(unsigned(count - before)):
        at, linear = before + long(nth), (block.scale_x[nth], block.scale_y[nth], block.angle[nth], 0.0)
        cel = long(out[FRAME, unsigned(at)]) // FLIPS
        if not formulas.needs_warp(ops, world, cel, 0.0, 0.0, linear, (0.0, 0.0, 1.0, 0.0), YES):
            out[FRAME, unsigned(at)] = plain_frame(ops, cel, linear[0], linear[1])
        elif block.drawable[nth]:
            warp = block.a[nth], block.b[nth], block.c[nth], block.d[nth], block.e[nth], block.f[nth]
            out[FRAME, unsigned(at)], used = cel * FLIPS, loops.store_warp(out, warps, used, at, warp)
        else:
            out[FRAME, unsigned(at)] = 0
    return used


@kernel(types.UniTuple(_LONG, 4)(*loops.GIVEN[:2], _LONG, _LONG, _LONG, _ARRAYS), [loops, *loops.SOURCES])
def find_plain(
    world: World, projection: Projection, first: int, count: int, used: int, arrays: Values
) -> tuple[int, int, int, int]:
    """Do the plain blocks from row `first` on, for an upright camera that neither zooms nor filters.

    Returns where the following run of other blocks begins and ends, the new count of sprites, and `used`.
    """
    stop, total = first, len(arrays[3])
    for block in range(first, total, BLOCK):
        end, before = min(block + BLOCK, total), count
        if not _is_plain(world, block, end):
            stop = end
        elif stop > first:
            break
        else:
            transformed = _is_transformed(world, block, end)
            scale = _largest_scale(world, block, end) if transformed else 1.0
            count = _place_block(world, projection, block, end, scale, count, arrays)
            if transformed:
                used = _warp_block(world, before, count, used, arrays)
            first = stop = end
    return first, stop, count, used


def workspace() -> tuple[Values, Values]:
    """What `find_plain` works in. Its `arrays` are four columns of the table, these, and those that it writes."""
    return np.empty((3, BLOCK), np.int32), np.empty(1, _SHAPES)
