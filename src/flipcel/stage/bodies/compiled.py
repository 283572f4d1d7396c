"""The formulas of a step, as Numba loops. Load this through `flipcel.kernels`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numba import types

from flipcel.numeric import Values
from flipcel.playback import auto_play, facing, playheads
from flipcel.playback.auto_play import STEERINGS
from flipcel.render.compiling import inline, kernel, subroutine, unchecked
from flipcel.stage.bodies import formulas
from flipcel.stage.collision import shapes
from flipcel.stage.geometry import compiled as ops
from flipcel.stage.geometry import picture, pose
from flipcel.stage.geometry.world import World
from flipcel.stage.scene import compiled_world
from flipcel.stage.scene.compiled_world import WORLD
from flipcel.stage.scene.compiled_world import CompiledWorld as CompiledWorld
from flipcel.stage.solids import faces, slabs
from flipcel.stage.solids.slabs import TOUCH, Slab
from flipcel.stage.store import attributes

ops.share(formulas, facing, faces, shapes, picture, pose, playheads, apart={"_child_pose"})
_GEOMETRY = Path(picture.__file__).parent
_SOURCES = formulas, auto_play, facing, faces, slabs, shapes, playheads, attributes, compiled_world, _GEOMETRY
_LONG, _LONGS, _FLOATS, _TABLE = types.int64, types.int64[::1], types.float64[::1], types.float64[:, ::1]
_BODIES = WORLD, _LONGS, _TABLE, types.float64


def _direct(signature: types.Type) -> Callable[[Callable[..., object]], Values]:
    """A kernel that takes its arguments unchecked, since the world goes as bytes."""
    return lambda function: unchecked(kernel(signature, _SOURCES)(function))


@_direct(_LONG(WORLD, _LONGS))
def begin(world: World, rows: Values) -> int:
    columns, count = world.columns, 0
    for row in range(len(rows)):
        columns.went_x[row] = columns.went_y[row] = 0.0
        if formulas.flies_free(columns, row):
            rows[count], count = row, count + 1
    return count


@_direct(types.void(*_BODIES, types.UniTuple(_FLOATS, 4)))
def launch(world: World, rows: Values, boxes: Values, seconds: float, places: Values) -> None:
    columns, (x, y, dx, dy) = world.columns, places
    for at in range(len(rows)):
        row, box = rows[at], (boxes[0, at], boxes[1, at], boxes[2, at], boxes[3, at])
        x[at], y[at] = columns.x[row], columns.y[row]
        dx[at], dy[at] = formulas.launch(ops, columns, row, box, seconds)


@_direct(_LONG(*_BODIES, types.Tuple([_FLOATS] * 4 + [_LONGS, _FLOATS]), _LONGS))
def land(world: World, rows: Values, boxes: Values, seconds: float, moves: Values, reacting: Values) -> int:
    count, (x, y, dx, dy, sides, slant) = 0, moves
    for at in range(len(rows)):
        row, box = rows[at], (boxes[0, at], boxes[1, at], boxes[2, at], boxes[3, at])
        if formulas.land(ops, world.columns, row, box, seconds, (x[at], y[at], dx[at], dy[at], sides[at], slant[at])):
            reacting[count], count = row, count + 1
    return count


@_direct(_LONG(*_BODIES, _LONGS))
def fly(world: World, rows: Values, boxes: Values, seconds: float, reacting: Values) -> int:
    columns, count = world.columns, 0
    for at in range(len(rows)):
        row, box = rows[at], (boxes[0, at], boxes[1, at], boxes[2, at], boxes[3, at])
        dx, dy = formulas.launch(ops, columns, row, box, seconds)
        moved = columns.x[row] + dx, columns.y[row] + dy, dx, dy, np.int64(0), 0.0
        if formulas.land(ops, columns, row, box, seconds, moved):
            reacting[count], count = row, count + 1
    return count


@_direct(_LONG(WORLD, types.boolean[::1], types.boolean[::1], _LONGS, _LONGS))
def steer(world: World, automatic: Values, steady: Values, rows: Values, steerings: Values) -> int:
    columns, count = world.columns, 0
    for row in range(len(rows)):
        if automatic[columns.track[row]]:
            steering = formulas.steering(ops, columns, row, 1)
            if not steady[columns.track[row] * STEERINGS + steering]:
                rows[count], steerings[count], count = row, steering, count + 1
    return count


@subroutine
def _bounds(world: World, row: int, box: int) -> Values:
    """Those of a sprite's box as it is drawn, whether it has that box now, and whether it fills those bounds."""
    cels = world.cels
    x, y, scale_x, scale_y, angle, visible, shear = pose.pose(
        ops, world, row, world.columns.attached, 1.0 - cels.smooth
    )
    cel = picture.cel_at(ops, world, row)
    frame = cels.left[cel], cels.top[cel], cels.width[cel], cels.height[cel]
    part = cels.boxes[cel, box, 0], cels.boxes[cel, box, 1], cels.boxes[cel, box, 2], cels.boxes[cel, box, 3]
    linear = scale_x, scale_y, picture.shown_angle(ops, world, cel, angle), shear
    shape = shapes.parallelogram(ops, frame, part, linear, not cels.smooth)
    left, top, right, bottom = shapes.corners(ops, shape)
    return (x + left, y + top, x + right, y + bottom), visible and shapes.has_area(shape), not (shape[3] or shape[4])


@inline
def _meeting(world: World, one: int, other: int, box: int, other_box: int) -> tuple[float, bool, bool]:
    """When the bounds of two boxes met, or infinity; whether they still do; and whether that settles the matter."""
    columns, smooth = world.columns, world.cels.smooth
    if (columns.composite[one] and not box) or (columns.composite[other] and not other_box):
        return 0.0, False, False  # Only Python knows its shape.
    ours, we_show, we_fill = _bounds(world, one, box)
    (left, top, right, bottom), they_show, they_fill = _bounds(world, other, other_box)
    our_way, their_way = formulas.went(ops, columns, one, smooth), formulas.went(ops, columns, other, smooth)
    dx, dy = our_way[0] - their_way[0], our_way[1] - their_way[1]
    start = ours[0] - dx, ours[1] - dy, ours[2] - dx, ours[3] - dy
    slab = Slab(left, top, right, bottom, False, False, 0.0, 0.0, 0.0, 0.0, 0, 0.0, 0.0, 0)  # Numba knows no defaults.
    enters, leaves = faces.crossing(ops, slab, start, dx, dy, TOUCH)
    return enters if we_show and they_show and enters <= leaves else np.inf, leaves >= 1, we_fill and they_fill


@_direct(_LONG(WORLD, _LONGS, _LONGS, _LONGS, _LONGS, _TABLE, _TABLE))
def meet(
    world: World, ones: Values, others: Values, boxes: Values, other_boxes: Values, circles: Values, found: Values
) -> int:
    """List each pair of boxes whose bounds met, as their rows and a `_meeting`. Gives -1 if there are too many."""
    count, attached = 0, world.columns.attached
    for at in range(len(others)):
        circles[0, at], circles[1, at], circles[2, at] = formulas.covered(ops, world, others[at], attached)
    for one in ones:
        x, y, reach = formulas.covered(ops, world, one, attached)
        for at in range(len(others)):
            room = reach + circles[2, at]
            if (abs(circles[0, at] - x) < room) & (abs(circles[1, at] - y) < room) & (one != others[at]):
                for nth in range(len(boxes) * len(other_boxes)):
                    box, other_box = boxes[nth // len(other_boxes)], other_boxes[nth % len(other_boxes)]
                    when, still, settled = _meeting(world, one, others[at], box, other_box)
                    if when < np.inf:
                        if count == len(found):
                            return -1
                        found[count, 0], found[count, 1], found[count, 2] = one, others[at], when
                        found[count, 3], found[count, 4], count = still, settled, count + 1
    return count
