"""The rule for moving: across and then down, up slopes and lips, and along slanted walls. All of it is formulas."""

import math
from math import inf

from flipcel.numeric import Ops, Values
from flipcel.stage.solids.faces import box_at, face, in_line, leading, overlaps
from flipcel.stage.solids.slabs import CEILING, FLOOR, LEFT, PRESSED, RIGHT, STUCK, TOUCH, Mover, Slab, Solids

STEEPEST = math.tan(math.radians(60)) + TOUCH
"""A steeper slope is a wall."""
LIP = 1 + TOUCH
"""A walker steps up or down this many pixels, since shapes that are drawn by hand seldom meet exactly."""
STRIDE = 4.0
"""To keep to its line, a move that is longer both ways than this and than the box is made in steps."""
_RUN = 8.0
"""The furthest that a box goes across rough ground in one step, so that it follows that ground."""
_MOST_STEPS = 4096.0
_TURNS = 8
"""How many faces a box may meet in one step along one axis."""
_STANDING, _ON_SLOPE, _NEAR_SLOPE, _NEAR_LIP = 1, 2, 4, 8


def move(
    ops: Ops, solids: Solids, mover: Mover, x: Values, y: Values, dx: Values, dy: Values, pressed: Values
) -> Values:
    """The place after a move of any length, the sides that touch there, and the slope of a wall that it slid along.

    `pressed` holds the sides from which a moving solid has pushed the box. If it is still inside one it is crushed,
    and can only move away. Any other box that begins inside a solid is STUCK, and stays where it is.
    """
    steps = 1.0
    if ops.any(abs(dx) > STRIDE):
        across = abs(dx) / ops.maximum(mover.right - mover.left, STRIDE)
        down = abs(dy) / ops.maximum(mover.bottom - mover.top, STRIDE)
        steps = _whole_steps(ops, ops.minimum(across, down), _MOST_STEPS)
    start, whole, sides, slant, several = (x, y), (dx, dy), 0, 0.0, ops.any(steps > 1)
    if several:
        dx, dy = dx / steps, dy / steps
    while ops.any(steps > 0):
        new_x, new_y, new_sides, new_slant, rough = _step(ops, solids, mover, x, y, dx, dy, pressed)
        going = steps > 0
        if ops.any(rough):  # The step is taken again, in parts.
            most = ops.floor(_MOST_STEPS / ops.maximum(steps, 1.0))
            parts, several = ops.where(rough, _whole_steps(ops, abs(dx) / _RUN, most), 1.0), True
            going, steps, dx, dy = going & (parts == 1), steps * parts, dx / parts, dy / parts
        if not several:
            return new_x, new_y, new_sides, new_slant
        steps = ops.where(going, ops.where((new_x == x) & (new_y == y), 0.0, steps - 1), steps)
        x, y, sides = ops.where(going, new_x, x), ops.where(going, new_y, y), ops.where(going, new_sides, sides)
        slant = ops.where(going & (new_slant != 0), new_slant, slant)
    # The sum of the steps is a hair off the whole.
    free_x, free_y = start[0] + whole[0], start[1] + whole[1]
    return ops.where(abs(x - free_x) < 1e-9, free_x, x), ops.where(abs(y - free_y) < 1e-9, free_y, y), sides, slant


def _whole_steps(ops: Ops, wanted: Values, most: Values) -> Values:
    return ops.maximum(ops.minimum(-ops.floor(-wanted), most), 1.0)


def slabs_on_the_way(ops: Ops, solids: Solids, mover: Mover, x: Values, y: Values, dx: Values, dy: Values) -> Values:
    """All that a box could meet in one step, and whether there is any."""
    aside, climb = 2 * TOUCH, 2 * LIP
    if solids.sloped:
        aside, climb = aside + abs(dy) / STEEPEST, climb + ops.minimum(abs(dx), _RUN) * STEEPEST
    left, right = x + mover.left + ops.minimum(dx, 0.0), x + mover.right + ops.maximum(dx, 0.0)
    top, bottom = y + mover.top + ops.minimum(dy, 0.0), y + mover.bottom + ops.maximum(dy, 0.0)
    return ops.look(solids, mover, left - aside, top - climb, right + aside, bottom + climb)


def _step(
    ops: Ops, solids: Solids, mover: Mover, x: Values, y: Values, dx: Values, dy: Values, pressed: Values
) -> Values:
    """As `move`, for one step. It also says whether the step was too long for the ground that it met."""
    slabs, some = slabs_on_the_way(ops, solids, mover, x, y, dx, dy)
    if not some:
        return x + dx, y + dy, 0, 0.0, False
    found, sides, slant, start_x, start_y = _survey(ops, slabs, mover, x, y), 0, 0.0, x, y
    inside = found >= STUCK
    if ops.any(inside):
        sides = ops.where(inside, ops.where(pressed > 0, pressed * PRESSED | pressed, STUCK), 0)
        dx = ops.where(sides & (STUCK | ops.where(dx > 0, RIGHT, LEFT)) > 0, 0.0, dx)
        dy = ops.where(sides & (STUCK | ops.where(dy > 0, FLOOR, CEILING)) > 0, 0.0, dy)
    standing = (found & _STANDING > 0) & (mover.top_down ^ True)
    uneven = standing & (found > _STANDING)
    if ops.any(mover.top_down):
        x, y, wedged, slant = _slide(ops, slabs, mover, x, y, 0, ops.where(mover.top_down, dx, 0.0))
        sides = sides | wedged
    if not ops.all(mover.top_down):
        x, y, wedged = walk(ops, slabs, mover, x, y, ops.where(mover.top_down, 0.0, dx), uneven)
        sides = sides | wedged
    x, y, wedged, slope = _slide(ops, slabs, mover, x, y, 1, dy)
    sides, slant = sides | wedged, ops.where(slope != 0, slope, slant)
    if ops.any(uneven):
        run = ops.where(uneven & (dy > 0), abs(x - start_x), 0.0)
        y = _kept_to_ground(ops, slabs, mover, x, y, run, found & _ON_SLOPE > 0)
    rough = abs(dx) > _RUN
    if ops.any(rough):
        rough = rough & ((found & _NEAR_SLOPE > 0) | (standing & (dy > 0) & (y != start_y)))
    return x, y, touching(ops, slabs, mover, x, y) | sides, slant, rough


def _survey(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values) -> Values:
    """How a box is placed before a step, as bits."""
    found, own_box = ops.filled(x, 0), box_at(mover, x, y)
    for slab in slabs:
        box = ops.spread_box(slab, own_box)
        edge, slope = face(ops, slab, box, 1, 1.0, False)
        gap = edge - box[3]
        level = abs(gap) <= TOUCH
        under = level & in_line(slab, box, 1)
        found = ops.mark(slab, under & (abs(slope) <= STEEPEST), _STANDING, found)
        found = ops.mark(slab, (gap >= -LIP) ^ level, _NEAR_LIP, found)
        if ops.any(slab.sloped):
            found = ops.mark(slab, under & (slope != 0), _ON_SLOPE, ops.mark(slab, slab.sloped, _NEAR_SLOPE, found))
        if ops.any(gap < -TOUCH):
            found = ops.mark(slab, overlaps(ops, slab, box) & (slab.one_way ^ True), STUCK, found)
    return found


def touching(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values) -> Values:
    """The sides that touch. A gentle slope is a floor or a ceiling, and a steep one a wall."""
    sides, own_box = ops.filled(x, 0), box_at(mover, x, y)
    for slab in slabs:
        box = ops.spread_box(slab, own_box)
        for axis, before, after in ((0, LEFT, RIGHT), (1, CEILING, FLOOR)):
            lined_up = in_line(slab, box, axis)
            if ops.any(lined_up):
                for way, side in ((-1.0, before), (1.0, after)):
                    edge, slope = face(ops, slab, box, axis, way, False)
                    counts = (slope == 0) | ((abs(slope) <= STEEPEST) == (axis == 1))
                    flush = abs(edge - leading(ops, box, axis, way)) <= TOUCH
                    sides = ops.mark(slab, lined_up & flush & counts, side, sides)
    return sides


def sweep(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, axis: int, distance: Values) -> Values:
    """Go straight as far as is free. A slab that the box is inside is never in the way.

    It gives the place, the distance that remains, the slope of the face that was met, and how far that slab goes on.
    The last is 0 for a slab with no slope.
    """
    if not ops.any(distance != 0):
        return x, y, distance, 0.0, 0.0
    way, own_box = ops.where(distance > 0, 1.0, -1.0), box_at(mover, x, y)
    nearest = ops.filled(x, inf), 0.0, 0.0
    for slab in slabs:
        box = ops.spread_box(slab, own_box)
        lined_up = in_line(slab, box, axis)
        if ops.any(lined_up):
            its_way, extent = ops.spread(slab, way), 0.0
            edge, slope = face(ops, slab, box, axis, its_way, ops.spread(slab, mover.top_down))
            stop, front = edge * its_way, leading(ops, box, axis, its_way) * its_way
            if ops.any(slab.sloped):
                far = leading(ops, (slab.left, slab.top, slab.right, slab.bottom), axis, its_way)
                extent = ops.where(slab.sloped, ops.maximum(far * its_way - stop, TOUCH), 0.0)
            stop = ops.where(lined_up & (stop >= front - TOUCH), stop, inf)
            nearest = ops.least(slab, (stop, slope, extent), nearest)
    stop, slope, extent = nearest
    start = y if axis else x
    flush = stop * way - leading(ops, (mover.left, mover.top, mover.right, mover.bottom), axis, way)
    rest = start + distance - flush
    blocked = (rest * way > 0) & (distance != 0)
    place, rest = ops.where(blocked, flush, start + distance), ops.where(blocked, rest, 0.0)
    if ops.any(extent != 0):
        slope, extent = ops.where(blocked, slope, 0.0), ops.where(blocked, extent, 0.0)
    return (x, place, rest, slope, extent) if axis else (place, y, rest, slope, extent)


def walk(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, dx: Values, steps_up: Values) -> Values:
    """Go across, led up or down by gentle slopes. It gives the place, and the side that a slope has wedged."""
    way, lift, held, wedged = 0.0, 0.0, False, False
    for turn in range(_TURNS):
        x, y, rest, slope, extent = sweep(ops, slabs, mover, x, y, 0, dx)
        if turn == 0:
            if not (ops.any(slope != 0) or ops.any(steps_up)):
                return x, y, 0
            way = ops.where(dx > 0, 1.0, -1.0)
        blocked, gentle = abs(rest) > TOUCH, (slope != 0) & (abs(slope) <= STEEPEST)
        held, wedged = ops.where(dx != 0, blocked, held), ops.where(dx != 0, blocked & gentle, wedged)
        wanted = ops.where(blocked & gentle, slope * way * ops.minimum(abs(rest), extent), 0.0)
        at_lip = blocked & steps_up & (gentle ^ True)
        if ops.any(at_lip):
            rise = _rise_over(ops, slabs, mover, x, y, way)
            wanted = ops.where(at_lip & (rise >= -LIP), rise, wanted)
        risen = sweep(ops, slabs, mover, x, y, 1, wanted)[1] - y
        going = abs(risen) > TOUCH
        y, lift, dx = y + risen, ops.where(going, risen, lift), ops.where(going, rest, 0.0)
        if not ops.any(going):
            break
    # One that was held after all goes back down from its last rise.
    y = sweep(ops, slabs, mover, x, y, 1, ops.where(held, -lift, 0.0))[1]
    return x, y, ops.where(wedged, ops.where(way > 0, RIGHT, LEFT), 0)


def _rise_over(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, way: Values) -> Values:
    """The change in `y` that would lift a box over what it is walking into."""
    highest, own_box = (ops.filled(x, 0.0), 0.0, 0.0), box_at(mover, x, y)
    for slab in slabs:
        box, its_way = ops.spread_box(slab, own_box), ops.spread(slab, way)
        edge, slope = face(ops, slab, box, 0, its_way, False)
        met = in_line(slab, box, 0) & (abs(edge - leading(ops, box, 0, its_way)) <= TOUCH)
        nudged = box[0] + its_way * 4 * TOUCH, box[1], box[2] + its_way * 4 * TOUCH, box[3]
        top = ops.where(slope != 0, slab.top, face(ops, slab, nudged, 1, 1.0, False)[0])
        met = met & ((slope == 0) | (abs(slope) > STEEPEST))
        highest = ops.least(slab, (ops.where(met, top - box[3], inf), 0.0, 0.0), highest)
    return highest[0]


def _slide(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, axis: int, distance: Values) -> Values:
    """Go along an axis, sliding off steep slopes, or from above off every slanted face.

    It gives the place, the side that a face has wedged, and the slope of a face that it met from above.
    """
    forwards, wedged, slant, going = distance, False, 0.0, False
    for _ in range(_TURNS):
        x, y, rest, slope, extent = sweep(ops, slabs, mover, x, y, axis, distance)
        going = abs(slope) > ops.where(mover.top_down, 0.0, STEEPEST)
        if not ops.any(going):
            break
        going, slant = going & (abs(rest) > TOUCH), ops.where(going & mover.top_down, slope, slant)
        slope = ops.where(going, slope, 1.0)
        turn = 1 / slope if axis else slope  # How far aside the face leads, for each pixel along the axis.
        # A faller keeps its whole speed. From above, a box keeps the part that lies along the face.
        share = ops.where(mover.top_down, 1 / (1 + turn * turn), 1.0)
        aside = ops.where(going, ops.maximum(ops.minimum(rest * share, extent), -extent) * turn, 0.0)
        x, y, short, _, _ = sweep(ops, slabs, mover, x, y, 1 - axis, aside)
        along = (aside - short) / turn
        x, y, short, _, _ = sweep(ops, slabs, mover, x, y, axis, along)
        x, y, _, _, _ = sweep(ops, slabs, mover, x, y, 1 - axis, -short * turn)  # Back to the face, if cut short.
        stopped = abs(along - short) <= TOUCH
        wedged, going = wedged | (going & stopped), going & (stopped ^ True)
        distance = ops.where(going, rest - (along - short) / share, 0.0)
    if not ops.any(wedged | going):
        return x, y, 0, slant
    side = ops.where(forwards > 0, FLOOR if axis else RIGHT, CEILING if axis else LEFT)
    return x, y, ops.where(wedged | going, side, 0), slant


def _kept_to_ground(
    ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, run: Values, was_on_slope: Values
) -> Values:
    """The `y` that keeps a box on a floor that has sloped away, after it has gone across by `run`."""
    _, lower, rest, slope, extent = sweep(ops, slabs, mover, x, y, 1, ops.where(run > 0, run * STEEPEST + LIP, 0.0))
    follows = (rest > 0) & (abs(slope) <= STEEPEST) & ((lower - y <= LIP) | was_on_slope | (extent > 0))
    return ops.where(follows, lower, y)
