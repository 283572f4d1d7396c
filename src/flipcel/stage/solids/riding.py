"""Formulas for solids that move: they carry the boxes that stand on them, and push those that are in their way."""

from math import inf

from flipcel.numeric import Ops, Values
from flipcel.stage.solids.faces import box_at, face, in_line, leading, overlaps
from flipcel.stage.solids.rule import slabs_on_the_way, sweep, walk
from flipcel.stage.solids.slabs import CEILING, FLOOR, LEFT, RIGHT, TOUCH, Mover, Slab, Solids

CATCH = 32.0
"""A solid picks up or pushes a box that was at most this far from it. If it comes from further, it has jumped."""


def carry(ops: Ops, then: Solids, now: Solids, mover: Mover, x: Values, y: Values) -> Values:
    """The place of a box that last moved among `then`, once they have moved it; and the side that they push it from."""
    start, reach = box_at(mover, x, y), min(then.travel, CATCH) + 2 * TOUCH
    slabs, _ = ops.look(then, mover, start[0] - reach, start[1] - reach, start[2] + reach, start[3] + reach)
    dx, dy = _ride(ops, slabs, mover, x, y)
    new_x, new_y = x, y
    if ops.any((dx != 0) | (dy != 0)):
        near, _ = slabs_on_the_way(ops, now, mover, x, y, dx, dy)
        new_y = sweep(ops, near, mover, x, y, 1, ops.minimum(dy, 0.0))[1]
        new_x = sweep(ops, near, mover, x, new_y, 0, dx)[0]
        new_y = sweep(ops, near, mover, new_x, new_y, 1, ops.maximum(dy, 0.0))[1]
    dx, dy = _push(ops, slabs, mover, x, y, new_x - x, new_y - y)
    if not ops.any((dx != 0) | (dy != 0)):
        return new_x, new_y, 0
    near, _ = slabs_on_the_way(ops, now, mover, new_x, new_y, dx, dy)
    new_x, new_y, _ = walk(ops, near, mover, new_x, new_y, dx, False)
    pressed = (dx > 0) * LEFT | (dx < 0) * RIGHT | (dy > 0) * CEILING | (dy < 0) * FLOOR
    return new_x, sweep(ops, near, mover, new_x, new_y, 1, dy)[1], pressed


def _ride(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values) -> Values:
    """How far the floor takes a box. Of several, it is the one that is now the highest, and then the fastest."""
    highest, own_box = (ops.filled(x, inf), 0.0, 0.0), box_at(mover, x, y)
    for slab in slabs:
        box = ops.spread_box(slab, own_box)
        gap = face(ops, slab, box, 1, 1.0, False)[0] - box[3]
        under = in_line(slab, box, 1) & (gap >= -TOUCH) & (gap < CATCH) & (ops.spread(slab, mover.top_down) ^ True)
        if ops.any(under):
            from_edge, stands = ops.spread(slab, x) - slab.left, gap <= TOUCH
            rounds = ops.spread(slab, mover.still) & (slab.dx != ops.floor(slab.dx))
            dx = ops.where(stands, slab.dx + (ops.floor(from_edge + 0.5) - from_edge) * rounds, 0.0)
            dy = ops.where(stands, slab.dy, ops.minimum(gap + slab.dy, 0.0))
            height = gap + slab.dy - TOUCH * abs(dx) / (1 + abs(dx))
            highest = ops.least(slab, (ops.where(under, height, inf), dx, dy), highest)
    return highest[1], highest[2]


def _push(ops: Ops, slabs: list[Slab], mover: Mover, x: Values, y: Values, ride_x: Values, ride_y: Values) -> Values:
    """How far a box must go, after its ride, to be clear of the slab that has come the deepest into it."""
    deepest, own_box = (ops.filled(x, 0.0), 0.0, 0.0), box_at(mover, x, y)
    for slab in slabs:
        before = ops.spread_box(slab, own_box)
        # The slab stays where it was, and the box moves against it instead.
        dx, dy = ops.spread(slab, ride_x) - slab.dx, ops.spread(slab, ride_y) - slab.dy
        box = before[0] + dx, before[1] + dy, before[2] + dx, before[3] + dy
        inside = overlaps(ops, slab, box) & (slab.one_way ^ True) & ((slab.dx != 0) | (slab.dy != 0))
        if ops.any(inside):
            across, down = _way_back(ops, slab, box, 0, dx), _way_back(ops, slab, box, 1, dy)
            depth, sideways = ops.minimum(abs(across), abs(down)), abs(across) < abs(down)
            push = ops.where(sideways, across, 0.0), ops.where(sideways, 0.0, down)
            deepest = ops.least(slab, (ops.where(inside & (depth < inf), -depth, inf), push[0], push[1]), deepest)
    return deepest[1], deepest[2]


def _way_back(ops: Ops, slab: Slab, box: Values, axis: int, came: Values) -> Values:
    """The distance back out of a slab for a box that `came` so far along an axis; infinite if it came in otherwise."""
    way = ops.where(came > 0, 1.0, -1.0)
    back = face(ops, slab, box, axis, way, False)[0] - leading(ops, box, axis, way)
    return ops.where(abs(back) <= abs(came) + TOUCH, back, inf)
