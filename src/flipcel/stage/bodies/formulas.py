"""What a step does to a body before and after it moves against solids, as formulas.

`box` is the edges of the box that a body moves as, from its place.
"""

import numpy as np

from flipcel.numeric import Ops, Values
from flipcel.playback.auto_play import FALL, JUMP
from flipcel.playback.facing import HEADINGS, heading
from flipcel.stage.geometry.pose import circle
from flipcel.stage.geometry.world import World
from flipcel.stage.solids.slabs import CEILING, FLOOR, LEFT, RIGHT, TOUCH
from flipcel.stage.store.table import Columns

_CRAWL = 1.0
"""Drag never quite stops a body. Under this many pixels a second, it stands."""


def flies_free(columns: Columns, rows: Values) -> Values:
    """Whether sprites have a velocity or gravity, and nothing to stop them. A swarm's empty places may have one too."""
    flies = (columns.vx[rows] != 0) | (columns.vy[rows] != 0) | (columns.gravity[rows] != 0)
    return flies & (columns.collider[rows] == 0) & (columns.track[rows] != 0)


def launch(ops: Ops, columns: Columns, rows: Values, box: Values, seconds: float) -> Values:
    """How far bodies would go if no solid were in their way. It is exact, however long the step."""
    _, span, fall = _under_drag(ops, columns.drag[rows], seconds)
    dx, dy = columns.vx[rows] * span, columns.vy[rows] * span + columns.gravity[rows] * fall
    return within_fence(ops, columns, rows, box, dx, dy)


def _under_drag(ops: Ops, drag: Values, seconds: float) -> Values:
    """The share of a velocity that is left after some time; the distance that 1 px/s gives; and that 1 px/s² does."""
    if not ops.any(drag != 0):
        return 1.0, seconds, seconds * seconds / 2
    slight = abs(drag * seconds) < 1e-6  # Dividing by so little would lose all precision.
    lost, divisor = -np.expm1(-drag * seconds), ops.where(slight, 1.0, drag)
    span = ops.where(slight, seconds, lost / divisor)
    return 1 - lost, span, ops.where(slight, seconds * seconds / 2, (seconds - span) / divisor)


def within_fence(ops: Ops, columns: Columns, rows: Values, box: Values, dx: Values, dy: Values) -> Values:
    """A move, cut short at the edges of `collide`'s `inside`."""
    if not columns.fenced:
        return dx, dy
    left, top, right, bottom = _room(columns, rows, box, columns.x[rows], columns.y[rows])
    return ops.maximum(ops.minimum(dx, right), left), ops.maximum(ops.minimum(dy, bottom), top)


def _room(columns: Columns, rows: Values, box: Values, x: Values, y: Values) -> Values:
    """How far a body is from each edge of its fence. It is negative to the left and above."""
    return (
        columns.fence_left[rows] - box[0] - x,
        columns.fence_top[rows] - box[1] - y,
        columns.fence_right[rows] - box[2] - x,
        columns.fence_bottom[rows] - box[3] - y,
    )


def land(ops: Ops, columns: Columns, rows: Values, box: Values, seconds: float, moved: Values) -> Values:
    """Write where bodies have got to, and their velocity there. `moved` holds the fields of `many.Moves`.

    It gives whether each has a `then` to call, because a side has begun to touch.
    """
    x, y, dx, dy, sides, slant = moved
    if columns.fenced:
        left, top, right, bottom = _room(columns, rows, box, x, y)
        sides = sides | (left > -TOUCH) * LEFT | (top > -TOUCH) * CEILING
        sides = sides | (right < TOUCH) * RIGHT | (bottom < TOUCH) * FLOOR
        x, y = _held_back(ops, columns.x[rows], x, left, right), _held_back(ops, columns.y[rows], y, top, bottom)
    went_x, went_y = x - columns.x[rows], y - columns.y[rows]
    kept, span, _ = _under_drag(ops, columns.drag[rows], seconds)
    vx, vy = columns.vx[rows] * kept, columns.vy[rows] * kept + columns.gravity[rows] * span
    columns.aim_x[rows], columns.aim_y[rows] = vx, vy
    if ops.any(sides):
        new_x, new_y = _off_straight_faces(ops, columns, rows, seconds, (vx, vy), sides, went_y)
        if ops.any(slant):
            slid = (slant != 0) & (abs(went_x) + abs(went_y) > TOUCH)
            slid_x, slid_y = _off_slanted_face(ops, columns, rows, (vx, vy), slant, (went_x - dx, went_y - dy))
            new_x, new_y = ops.where(slid, slid_x, new_x), ops.where(slid, slid_y, new_y)
        vx, vy = new_x, new_y
    begun = columns.reacts[rows] & (sides & ~columns.touching[rows] != 0) if columns.reacting else False
    columns.x[rows], columns.y[rows], columns.vx[rows], columns.vy[rows] = x, y, vx, vy
    columns.went_x[rows], columns.went_y[rows], columns.touching[rows] = went_x, went_y, sides
    return begun


def _held_back(ops: Ops, start: Values, end: Values, before: Values, after: Values) -> Values:
    """A place along one axis, less what a moving solid or a slope has just taken it past its fence."""
    if not ops.any((before > TOUCH) | (after < -TOUCH)):
        return end
    return ops.maximum(ops.minimum(end, ops.maximum(end + after, start)), ops.minimum(end + before, start))


def _off_straight_faces(
    ops: Ops, columns: Columns, rows: Values, seconds: float, velocity: Values, sides: Values, fell: Values
) -> Values:
    (vx, vy), bounce_y, rebound = velocity, columns.bounce_y[rows], 0.0
    if ops.any(bounce_y):
        # It comes back with its speed at the moment that it struck, or each bounce would gain height.
        gravity, before = columns.gravity[rows], columns.vy[rows]
        speed = bounce_y * ops.minimum(abs(vy), np.sqrt(ops.maximum(before * before + 2 * gravity * fell, 0.0)))
        rebound = ops.where(speed > abs(gravity) * seconds, ops.where(vy > 0, -speed, speed), 0.0)
    into_wall, into_floor = sides & ops.where(vx > 0, RIGHT, LEFT), sides & ops.where(vy > 0, FLOOR, CEILING)
    return ops.where(into_wall != 0, 0.0 - columns.bounce_x[rows] * vx, vx), ops.where(into_floor != 0, rebound, vy)


def _off_slanted_face(
    ops: Ops, columns: Columns, rows: Values, velocity: Values, slope: Values, deflection: Values
) -> Values:
    """The part of a velocity that is along `(slope, -1)` ends or comes back, if the face has turned the body aside."""
    (vx, vy), square = velocity, 1 + slope * slope
    bounce = (columns.bounce_x[rows] * slope * slope + columns.bounce_y[rows]) / square
    into = ops.where(vx * deflection[0] + vy * deflection[1] < 0, (vx * slope - vy) * (1 + bounce) / square, 0.0)
    return vx - into * slope, vy + into


def steering(ops: Ops, columns: Columns, rows: Values, one: Values) -> Values:
    """What `Track.steered` needs to know of each body. For arrays, `one` gives the type of the result."""
    falls, touching, vx = columns.gravity[rows] != 0, columns.touching[rows], columns.vx[rows]
    vy = ops.where(falls, 0.0, columns.vy[rows])
    moves = abs(vx) + abs(vy) > ops.where(columns.drag[rows] > 0, _CRAWL, 0.0)
    held = (touching != 0) & (moves ^ True)
    if ops.any(held):  # It still turns to face a wall that it is pushing.
        vx, vy = ops.where(held, columns.aim_x[rows], vx), ops.where(held & (falls ^ True), columns.aim_y[rows], vy)
    motion = one * moves
    if ops.any(falls):
        in_air = ops.where(columns.vy[rows] > 0, one * FALL, one * JUMP)
        motion = ops.where(falls & (touching & FLOOR == 0), in_air, motion)
    chosen = motion * HEADINGS + heading(vx, vy, one)
    return chosen * (columns.parent[rows] < 0) if columns.attached else chosen


def went(ops: Ops, columns: Columns, rows: Values, smooth: bool) -> Values:
    """How far sprites have gone in this step, as they are drawn. So the path begins where the last one ended."""
    dx, dy = columns.went_x[rows], columns.went_y[rows]
    if smooth:
        return dx, dy
    x, y = columns.x[rows] + 0.5, columns.y[rows] + 0.5
    return ops.floor(x) - ops.floor(x - dx), ops.floor(y) - ops.floor(y - dy)


def covered(ops: Ops, world: World, rows: Values, attached: bool) -> Values:
    """The (x, y, radius) round all that sprites have covered in this step."""
    x, y, reach, _ = circle(ops, world, rows, attached)
    return x, y, reach + (abs(world.columns.went_x[rows]) + abs(world.columns.went_y[rows]))
