"""A short cut through `loops.find` for most of a large swarm, which is about four times as fast.

It is a module of its own so that small games never compile it.
"""

import numpy as np
from numba import types

from flipcel.numeric import Values
from flipcel.render.compiling import inline, kernel
from flipcel.stage.draw import formulas, loops
from flipcel.stage.draw.formulas import plain_frame, within_range
from flipcel.stage.draw.loops import BLOCK, FRAME, X, Y
from flipcel.stage.geometry import compiled as ops
from flipcel.stage.geometry.compiled import NO, unsigned
from flipcel.stage.geometry.projection import Projection, edges_for, lens_for
from flipcel.stage.geometry.world import World

_LONG, _LONGS, _FLOATS = types.int64, types.int64[::1], types.float64[::1]
_TABLE = types.Tuple([_FLOATS, _FLOATS, _FLOATS, _LONGS])


@inline
def _is_plain(world: World, first: int, end: int) -> bool:
    """Whether a block is as most of a large swarm is: on one track, at its pace, and only placed or flipped."""
    columns, track = world.columns, world.columns.track[first]
    odd = (track == 0) | (end - first < BLOCK) | world.slots.uneven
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
def _find_in_block(
    world: World,
    projection: Projection,
    table: Values,
    first: int,
    work: Values,
    found: Values,
    out: Values,
    count: int,
) -> int:
    """The first loop has no look-ups, so it becomes vector code. `work` has room for three numbers a row."""
    xs, ys, starts, numbers = table
    tracks, track, now = world.tracks, numbers[first], world.now[0]
    earliest, latest = tracks.first[track], tracks.last[track]
    cycle, quantum = tracks.cycle[track], tracks.quantum[track]
    edges, lens = edges_for(ops, projection, NO), lens_for(ops, projection, NO, 1.0, 1.0)
    reach, base, flipped = tracks.reach[track], tracks.base[track], world.columns.flipped
    for nth in range(BLOCK):
        row = unsigned(first + nth)
        time = ops.wrapped(ops.maximum(ops.minimum(now + 0.5 - starts[row], latest), earliest), cycle)
        shows = formulas.touches(edges, lens, xs[row], ys[row], reach) & (numbers[row] != 0)
        work[nth] = np.int32(time / quantum) if shows else -1
        work[BLOCK + nth] = np.int32(within_range(ops, ops.floor(xs[row] + 0.5) - lens[0]))
        work[2 * BLOCK + nth] = np.int32(within_range(ops, ops.floor(ys[row] + 0.5) - lens[1]))
    for nth in range(BLOCK):
        if work[nth] >= 0:
            at, across = unsigned(count), -1.0 if flipped and world.columns.flip_x[first + nth] else 1.0
            out[FRAME, at] = plain_frame(ops, world.slots.cel[base + work[nth]], across, 1.0)
            found[at], out[X, at], out[Y, at] = first + nth, work[BLOCK + nth], work[2 * BLOCK + nth]
            count += 1
    return count


@kernel(
    types.UniTuple(_LONG, 3)(*loops.GIVEN[:2], _TABLE, _LONG, _LONG, types.int32[::1], _LONGS, types.int32[:, ::1]),
    [loops, *loops.SOURCES],
)
def find_plain(
    world: World, projection: Projection, table: Values, first: int, count: int, work: Values, found: Values, out: Values
) -> tuple[int, int, int]:
    """Do the plain blocks from row `first` on. `table` is the columns x, y, start and track.

    Returns where the following run of other blocks begins and ends, and the new count of sprites.
    """
    stop = first
    for block in range(first, len(found), BLOCK):
        end = min(block + BLOCK, len(found))
        if not _is_plain(world, block, end):
            stop = end
        elif stop > first:
            break
        else:
            count = _find_in_block(world, projection, table, block, work, found, out, count)
            first = stop = end
    return first, stop, count
