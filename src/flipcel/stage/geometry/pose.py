"""What a sprite takes from its parents: the one parent-to-child transform, and the same for looks and order.

Where `attached` is False, a formula may take it that none of the sprites has a parent.
"""

import math

from flipcel.numeric import Ops, Values
from flipcel.stage.geometry.picture import (
    Linear,
    box_centre,
    cel_at,
    cos_sin,
    rounded,
    shown_angle,
    transformed,
    untransformed,
)
from flipcel.stage.geometry.world import World
from flipcel.stage.store.table import Columns

Pose = tuple[Values, Values, Values, Values, Values, Values, Values]
"""(x, y, scale_x, scale_y, angle, visible, shear) on the stage. Flips are negative scales. Only a turned child of a
stretched parent has a shear; see `Linear`."""
_IN_FRONT = 1e-6


def pose(ops: Ops, world: World, rows: Values, attached: bool, steps: Values) -> Pose:
    """Each place in the chain is `rounded` to `steps` a pixel, so that parent and child never shimmer."""
    columns, top, depth = world.columns, rows, 0
    while attached and ops.any(columns.parent[top] >= 0):
        top, depth = _above(ops, columns, top), depth + 1
    x, y = columns.x[top], columns.y[top]
    if ops.any(steps):
        x, y = rounded(ops, x, y, steps)
    scale_x, scale_y = signed_scales(columns, top)
    found = x, y, scale_x, scale_y, columns.angle[top], columns.visible[top], 0.0
    while depth:
        depth, child = depth - 1, rows
        for _ in range(depth):
            child = _above(ops, columns, child)
        found = _child_pose(ops, world, found, child, steps)
    return found


def _above(ops: Ops, columns: Columns, rows: Values) -> Values:
    """The parent, or the sprite itself at the top of a chain."""
    parent = columns.parent[rows]
    return ops.where(parent >= 0, parent, rows)


def signed_scales(columns: Columns, rows: Values) -> tuple[Values, Values]:
    scale_x, scale_y = columns.scale_x[rows], columns.scale_y[rows]
    if columns.flipped:
        scale_x = scale_x * (1.0 - 2.0 * columns.flip_x[rows])
    if columns.upturned:
        scale_y = scale_y * (1.0 - 2.0 * columns.flip_y[rows])
    return scale_x, scale_y


def composed(ops: Ops, parent: Linear, scale_x: Values, scale_y: Values, angle: Values) -> Linear:
    """A child's scales and angle in its parent's own pixels, as they are on the stage."""
    across, down, turn, shear = parent
    if ops.any(angle != 0):
        angle = ops.where((across < 0) != (down < 0), -angle, angle)
        stretched = ((abs(across) != abs(down)) | (shear != 0)) & (angle != 0)
        if ops.any(stretched):
            # The parent takes the child's turned axes to these, mirrored back. The first gives the new angle.
            cos, sin = cos_sin(ops, angle)
            wide, tall, lean = abs(across), abs(down), ops.where(down < 0, -shear, shear)
            first_x, first_y, second_x, second_y = (
                wide * cos + lean * sin,
                tall * sin,
                lean * cos - wide * sin,
                tall * cos,
            )
            length = ops.maximum(ops.sqrt(first_x * first_x + first_y * first_y), 1e-300)
            sign_x, sign_y = ops.where(across < 0, -1.0, 1.0), ops.where(down < 0, -1.0, 1.0)
            across = ops.where(stretched, sign_x * length, across)
            down = ops.where(stretched, sign_y * wide * tall / length, down)
            shear = ops.where(stretched, sign_y * (first_x * second_x + first_y * second_y) / length, shear)
            angle = ops.where(stretched, ops.arctan2(first_y, first_x) * (180 / math.pi), angle)
        turn = turn + angle
    return scale_x * across, scale_y * down, turn, scale_y * shear if ops.any(shear != 0) else 0.0


def _child_pose(ops: Ops, world: World, parent_pose: Pose, child: Values, steps: Values) -> Pose:
    """One step down the chains. A sprite whose chain is shorter than others' waits at its top."""
    columns, (x, y, across, down, turn, visible, lean) = world.columns, parent_pose
    waits, socket, upright = columns.parent[child] < 0, columns.socket[child], columns.upright[child]
    u = v = 0.0
    shown, drawn_turn = visible & columns.visible[child], turn
    if ops.any(socket > 0) or world.cels.baked:
        cel = cel_at(ops, world, _above(ops, columns, child))
        drawn_turn, (u, v) = shown_angle(ops, world, cel, turn), box_centre(world, cel, socket)
        no_point = (socket == 0) | (u != u)
        if ops.any(no_point):
            shown = shown & ((socket == 0) | (u == u))  # A child shows only on the frames that have its box.
            u, v = ops.where(no_point, 0.0, u), ops.where(no_point, 0.0, v)
    (own_x, own_y), own_angle = signed_scales(columns, child), columns.angle[child]
    offset_x, offset_y, turning = columns.x[child], columns.y[child], 1.0 - upright
    parent = across, down, drawn_turn, lean
    dx, dy = transformed(ops, parent, u + offset_x * turning, v + offset_y * turning)
    scale_x, scale_y, angle, shear = composed(ops, parent, own_x, own_y, own_angle)
    if ops.any(upright):
        dx, dy = dx + offset_x * abs(across) * upright, dy + offset_y * abs(down) * upright
        scale_x, scale_y = ops.where(upright, own_x, scale_x), ops.where(upright, own_y, scale_y)
        angle, shear = ops.where(upright, own_angle, angle), shear * turning
    dx, dy = rounded(ops, dx, dy, steps)
    if ops.any(waits):
        dx, dy = ops.where(waits, 0.0, dx), ops.where(waits, 0.0, dy)
        scale_x, scale_y = ops.where(waits, across, scale_x), ops.where(waits, down, scale_y)
        angle, shear = ops.where(waits, turn, angle), ops.where(waits, 0.0, shear)
    return x + dx, y + dy, scale_x, scale_y, angle, shown, shear


def offset_change(ops: Ops, world: World, child: Values, dx: Values, dy: Values) -> tuple[Values, Values]:
    """What to add to an attached sprite's offset to move it that far on the stage."""
    parent, upright = world.columns.parent[child], world.columns.upright[child]
    _, _, across, down, turn, _, shear = pose(ops, world, parent, True, False)
    if world.cels.baked:
        turn = shown_angle(ops, world, cel_at(ops, world, parent), turn)
    across, down = ops.where(upright, abs(across), across), ops.where(upright, abs(down), down)
    linear = across, down, ops.where(upright, 0.0, turn), ops.where(upright, 0.0, shear)
    return untransformed(ops, linear, dx, dy, 1.0)


def point(ops: Ops, world: World, rows: Values, attached: bool, box: int) -> tuple[Values, Values]:
    """The centre of a box on the stage; NaN where the frame has none."""
    x, y, scale_x, scale_y, angle, _, shear = pose(ops, world, rows, attached, False)
    cel = cel_at(ops, world, rows)
    linear = scale_x, scale_y, shown_angle(ops, world, cel, angle), shear
    dx, dy = transformed(ops, linear, *box_centre(world, cel, box))
    return x + dx, y + dy


def circle(ops: Ops, world: World, rows: Values, attached: bool) -> tuple[Values, Values, Values, Values]:
    """The (x, y, radius) that holds all of a sprite's pixels and boxes, and whether it shows."""
    columns = world.columns
    if attached:
        x, y, scale_x, scale_y, _, visible, shear = pose(ops, world, rows, attached, 0.0)
    else:
        x, y, visible, shear = columns.x[rows], columns.y[rows], columns.visible[rows], 0.0
        scale_x, scale_y = columns.scale_x[rows], columns.scale_y[rows]
    reach = world.tracks.reach[columns.track[rows]]
    if columns.composed:
        reach = reach + columns.reach[rows]
    if columns.scaled:
        reach = reach * (ops.maximum(abs(scale_x), abs(scale_y)) + abs(shear)) + 1
    return x, y, reach, visible


def look(ops: Ops, world: World, rows: Values, attached: bool, flashes: bool) -> tuple[Values, Values, Values]:
    """(alpha, tint, overlay). Every parent passes its alpha on, and a group its colours too."""
    columns = world.columns
    alpha, tint, overlay = columns.alpha[rows], columns.tint[rows], _overlay(ops, world, rows, flashes)
    while attached and ops.any(columns.parent[rows] >= 0):
        above, rows = columns.parent[rows] >= 0, _above(ops, columns, rows)
        alpha = alpha * ops.where(above, columns.alpha[rows], 1.0)
        group = above & columns.group[rows]
        if ops.any(group):
            tint = ops.where(group, multiplied(tint, columns.tint[rows]), tint)
            theirs = _overlay(ops, world, rows, flashes)
            overlay = ops.where(group & (theirs >> 24 >= overlay >> 24) & (theirs >> 24 > 0), theirs, overlay)
    return alpha, tint, overlay


def _overlay(ops: Ops, world: World, rows: Values, flashes: bool) -> Values:
    columns = world.columns
    if not (columns.overlaid and flashes):
        return columns.overlay[rows]
    now = ops.where(columns.realtime[rows], world.now[1], world.now[0])
    return ops.where(now < columns.flash_end[rows], columns.flash[rows], columns.overlay[rows])


def multiplied(first: Values, second: Values) -> Values:
    """Two stored colours, channel by channel."""
    product = first & 0
    for shift in (0, 8, 16, 24):
        channel = (first >> shift & 255) * (second >> shift & 255) + 128
        product = product | (channel + (channel >> 8)) >> 8 << shift  # Divided by 255, and rounded.
    return product


def scrolling(ops: Ops, world: World, rows: Values, attached: bool) -> tuple[Values, Values, Values]:
    """(fixed, parallax_x, parallax_y), which are those of the top of a chain."""
    columns = world.columns
    while attached and ops.any(columns.parent[rows] >= 0):
        rows = _above(ops, columns, rows)
    return columns.fixed[rows], columns.parallax_x[rows], columns.parallax_y[rows]


def sort_keys(ops: Ops, world: World, rows: Values, attached: bool) -> tuple[Values, ...]:
    """(z, y, order) of the sprite that it sorts with, then its place in that family, then its own order."""
    columns, family, own_order = world.columns, 0.0, world.columns.order[rows]
    while attached:
        joined = (columns.parent[rows] >= 0) & (columns.own_z[rows] ^ True)
        if not ops.any(joined):
            break
        family = family + ops.where(joined, columns.z[rows] + _IN_FRONT, 0.0)
        rows = ops.where(joined, columns.parent[rows], rows)
    y = pose(ops, world, rows, attached, 0.0)[1] if attached else columns.y[rows]
    order = columns.order[rows] + columns.order_shift[rows] if columns.attached else own_order
    return columns.z[rows], y, order, family + columns.family_shift[rows], own_order
