"""Formulas for one box and one slab.

A box is its (left, top, right, bottom). `axis` is 0 for across and 1 for down, and `way` is 1.0 or -1.0 along it.
"""

from math import inf

from flipcel.numeric import Ops, Values
from flipcel.stage.solids.slabs import TOUCH, Mover, Slab


def box_at(mover: Mover, x: Values, y: Values) -> Values:
    return x + mover.left, y + mover.top, x + mover.right, y + mover.bottom


def leading(ops: Ops, edges: Values, axis: int, way: Values) -> Values:
    """The edge that is in front when going that way."""
    return ops.where(way > 0, edges[axis + 2], edges[axis])


def in_line(slab: Slab, box: Values, axis: int) -> Values:
    """Whether a box that went far enough along an axis, one way or the other, would meet the slab's bounds."""
    if axis:
        return (box[0] < slab.right - TOUCH) & (box[2] > slab.left + TOUCH)
    return (box[1] < slab.bottom - TOUCH) & (box[3] > slab.top + TOUCH)


def face(ops: Ops, slab: Slab, box: Values, axis: int, way: Values, top_down: Values) -> Values:
    """Where the slab stops the leading edge of a box that is in line with it, and the slope of the face there.

    The slope is 0 at a straight face or a corner. A one-way slab that lets the box pass stops it at infinity.
    """
    if axis:
        edge, slope = _face_in_y(ops, slab, box, way, top_down)
    else:
        edge, slope = _face_in_x(ops, slab, box, way)
    if ops.any(slab.one_way):
        passes = way < 0 if axis else slope * way >= 0
        edge = ops.where(slab.one_way & passes, way * inf, edge)
    return edge, slope


def _face_in_y(ops: Ops, slab: Slab, box: Values, way: Values, top_down: Values) -> Values:
    down = way > 0
    edge = ops.where(down, slab.top, slab.bottom)
    if not ops.any(slab.sloped):
        return edge, 0.0
    start = ops.where(down, slab.top_start, slab.bottom_start)
    slope = ops.where(down, slab.top_slope, slab.bottom_slope)
    corner = ops.where(slope * way < 0, box[2], box[0])
    # A walker can stand on the very tip of a slope. From above, that would catch it at each seam of a slanted wall.
    tip = ops.where(top_down, -TOUCH, TOUCH)
    on_face = (slope != 0) & (corner > slab.left + tip) & (corner < slab.right - tip)
    return ops.where(on_face, slab.top + start + slope * (corner - slab.left), edge), ops.where(on_face, slope, 0.0)


def _face_in_x(ops: Ops, slab: Slab, box: Values, way: Values) -> Values:
    edge, slope = ops.where(way > 0, slab.left, slab.right), 0.0
    if ops.any(slab.sloped):
        front = leading(ops, box, 0, way)
        upper, lower = (
            (slab.top_start, slab.top_slope, box[3], -1.0),
            (slab.bottom_start, slab.bottom_slope, box[1], 1.0),
        )
        for start, rise, level, side in (upper, lower):
            facing = rise * way * side > 0
            if ops.any(facing):
                rise = ops.where(facing, rise, 1.0)
                meets = slab.left + (level - slab.top - start) / rise
                facing = facing & ((meets - edge) * way * abs(rise) >= -TOUCH)
                depth = (front - meets) * way * abs(rise)
                edge = ops.where(facing, ops.where((depth > 0) & (depth <= TOUCH), front, meets), edge)
                slope = ops.where(facing, rise, slope)
    return edge, slope


def overlaps(ops: Ops, slab: Slab, box: Values) -> Values:
    """Whether a box reaches into a slab, even one that is only a floor."""
    below = box[3] > _face_in_y(ops, slab, box, 1.0, False)[0] + TOUCH
    return in_line(slab, box, 1) & below & (box[1] < _face_in_y(ops, slab, box, -1.0, False)[0] - TOUCH)


def crossing(ops: Ops, slab: Slab, box: Values, dx: Values, dy: Values, least_depth: float) -> Values:
    """When a box that moves by `dx, dy` enters a slab and when it leaves, as shares of that move, from 0 to 1.

    If it misses the slab, it leaves before it enters.
    """
    times = 0.0, 1.0
    times = _while_deep(ops, times, box[2] - slab.left - least_depth, dx)
    times = _while_deep(ops, times, slab.right - box[0] - least_depth, -dx)
    times = _while_deep(ops, times, box[3] - slab.top - least_depth, dy)
    times = _while_deep(ops, times, slab.bottom - box[1] - least_depth, -dy)
    if ops.any(slab.sloped):
        upper, lower = (
            (slab.top_start, slab.top_slope, box[3], 1.0),
            (slab.bottom_start, slab.bottom_slope, box[1], -1.0),
        )
        for start, slope, level, side in (upper, lower):
            height = slab.top + start + slope * (ops.where(slope * side < 0, box[2], box[0]) - slab.left)
            depth = ops.where(slope != 0, (level - height) * side - least_depth, inf)
            times = _while_deep(ops, times, depth, (dy - slope * dx) * side)
    return times


def _while_deep(ops: Ops, times: Values, depth: Values, rate: Values) -> Values:
    """Narrow a span of time to when `depth + rate * time` is not below 0."""
    enters, leaves = times
    level = -depth / ops.where(rate == 0, 1.0, rate)
    enters = ops.where(rate > 0, ops.maximum(enters, level), ops.where((rate == 0) & (depth < 0), inf, enters))
    return enters, ops.where(rate < 0, ops.minimum(leaves, level), leaves)
