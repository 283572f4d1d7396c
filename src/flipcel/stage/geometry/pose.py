"""What a sprite takes from its parents: the one parent-to-child transform, and the same for looks and order.

A pose is (x, y, scale_x, scale_y, angle, visible) on the stage, with flips as negative scales. Where `attached` is
False, a formula may take it that none of the sprites has a parent.
"""

from typing import Any

from flipcel.stage.geometry.picture import box_centre, cel_at, shown_angle, turned

_IN_FRONT = 1e-6


def pose(m: Any, w: Any, at: Any, attached: bool, rounded: bool) -> Any:
    """With `rounded`, each place in the chain is rounded to whole pixels, so parent and child never shimmer."""
    c, top, depth = w.columns, at, 0
    while attached and m.any(c.parent[top] >= 0):
        top, depth = _above(m, c, top), depth + 1
    x, y = c.x[top], c.y[top]
    if rounded:
        x, y = m.floor(x + 0.5), m.floor(y + 0.5)
    scale_x, scale_y = signed_scales(c, top)
    found = x, y, scale_x, scale_y, c.angle[top], c.visible[top]
    while depth:
        depth, child = depth - 1, at
        for _ in range(depth):
            child = _above(m, c, child)
        found = _child_pose(m, w, found, child, rounded)
    return found


def _above(m: Any, c: Any, at: Any) -> Any:
    """The parent, or the sprite itself at the top of a chain."""
    parent = c.parent[at]
    return m.where(parent >= 0, parent, at)


def signed_scales(c: Any, at: Any) -> tuple[Any, Any]:
    scale_x, scale_y = c.scale_x[at], c.scale_y[at]
    if c.flipped:
        scale_x = scale_x * (1.0 - 2.0 * c.flip_x[at])
    if c.upturned:
        scale_y = scale_y * (1.0 - 2.0 * c.flip_y[at])
    return scale_x, scale_y


def carried(m: Any, parent: Any, x: Any, y: Any, scale_x: Any, scale_y: Any, angle: Any) -> Any:
    """A place, scales and an angle in a parent's own pixels, as they are on the stage. The place is from its pivot."""
    across, down, turn = parent
    dx, dy = turned(m, x * across, y * down, turn)
    if m.any(angle != 0):
        turn = turn + m.where((across < 0) != (down < 0), -angle, angle)
    return dx, dy, scale_x * across, scale_y * down, turn


def _child_pose(m: Any, w: Any, parent_pose: Any, child: Any, rounded: bool) -> Any:
    """One step down the chains. A sprite whose chain is shorter than others' waits at its top."""
    c, (x, y, across, down, turn, visible) = w.columns, parent_pose
    waits, socket, upright = c.parent[child] < 0, c.socket[child], c.upright[child]
    u = v = 0.0
    shown, drawn_turn = visible & c.visible[child], turn
    if m.any(socket > 0) or w.cels.baked:
        cel = cel_at(m, w, _above(m, c, child))
        drawn_turn, (u, v) = shown_angle(m, w, cel, turn), box_centre(w, cel, socket)
        no_point = (socket == 0) | (u != u)
        if m.any(no_point):
            shown = shown & ((socket == 0) | (u == u))  # A child shows only on the frames that have its box.
            u, v = m.where(no_point, 0.0, u), m.where(no_point, 0.0, v)
    (own_x, own_y), own_angle, offset_x, offset_y = signed_scales(c, child), c.angle[child], c.x[child], c.y[child]
    turning = 1.0 - upright
    dx, dy, scale_x, scale_y, angle = carried(
        m, (across, down, drawn_turn), u + offset_x * turning, v + offset_y * turning, own_x, own_y, own_angle
    )
    if m.any(upright):
        dx, dy = dx + offset_x * abs(across) * upright, dy + offset_y * abs(down) * upright
        scale_x, scale_y = m.where(upright, own_x, scale_x), m.where(upright, own_y, scale_y)
        angle = m.where(upright, own_angle, angle)
    if rounded:
        dx, dy = m.floor(dx + 0.5), m.floor(dy + 0.5)
    if m.any(waits):
        dx, dy, angle = m.where(waits, 0.0, dx), m.where(waits, 0.0, dy), m.where(waits, turn, angle)
        scale_x, scale_y = m.where(waits, across, scale_x), m.where(waits, down, scale_y)
    return x + dx, y + dy, scale_x, scale_y, angle, shown


def offset_change(m: Any, w: Any, child: Any, dx: Any, dy: Any) -> tuple[Any, Any]:
    """What to add to an attached sprite's offset to move it that far on the stage."""
    parent, upright = w.columns.parent[child], w.columns.upright[child]
    _, _, across, down, turn, _ = pose(m, w, parent, True, False)
    if w.cels.baked:
        turn = shown_angle(m, w, cel_at(m, w, parent), turn)
    u, v = turned(m, dx, dy, m.where(upright, 0.0, -turn))
    across, down = m.where(upright, abs(across), across), m.where(upright, abs(down), down)
    return u / m.where(across == 0, 1.0, across), v / m.where(down == 0, 1.0, down)


def point(m: Any, w: Any, at: Any, attached: bool, box: int) -> tuple[Any, Any]:
    """The centre of a box on the stage; NaN where the frame has none."""
    x, y, scale_x, scale_y, angle, _ = pose(m, w, at, attached, False)
    cel = cel_at(m, w, at)
    u, v = box_centre(w, cel, box)
    dx, dy = turned(m, u * scale_x, v * scale_y, shown_angle(m, w, cel, angle))
    return x + dx, y + dy


def circle(m: Any, w: Any, at: Any, attached: bool) -> Any:
    """A centre and a radius that hold all of a sprite's pixels and boxes, and whether it shows."""
    c = w.columns
    x, y, scale_x, scale_y, visible = c.x[at], c.y[at], c.scale_x[at], c.scale_y[at], c.visible[at]
    if attached:  # With an `else`, LLVM would not make vector code of culling.
        x, y, scale_x, scale_y, _, visible = pose(m, w, at, True, False)
    reach = w.tracks.reach[c.track[at]]
    if c.composed:
        reach = reach + c.reach[at]
    if c.scaled:
        reach = reach * m.maximum(abs(scale_x), abs(scale_y)) + 1
    return x, y, reach, visible


def look(m: Any, w: Any, at: Any, attached: bool, flashes: bool) -> Any:
    """(alpha, tint, overlay). Every parent passes its alpha on, and a group its colours too."""
    c = w.columns
    alpha, tint, overlay = c.alpha[at], c.tint[at], _overlay(m, w, at, flashes)
    while attached and m.any(c.parent[at] >= 0):
        above, at = c.parent[at] >= 0, _above(m, c, at)
        alpha = alpha * m.where(above, c.alpha[at], 1.0)
        group = above & c.group[at]
        if m.any(group):
            tint = m.where(group, multiplied(tint, c.tint[at]), tint)
            theirs = _overlay(m, w, at, flashes)
            overlay = m.where(group & (theirs >> 24 >= overlay >> 24) & (theirs >> 24 > 0), theirs, overlay)
    return alpha, tint, overlay


def _overlay(m: Any, w: Any, at: Any, flashes: bool) -> Any:
    c = w.columns
    if not (c.overlaid and flashes):
        return c.overlay[at]
    return m.where(m.where(c.realtime[at], w.now[1], w.now[0]) < c.flash_end[at], c.flash[at], c.overlay[at])


def multiplied(first: Any, second: Any) -> Any:
    """Two stored colours, channel by channel."""
    product = first & 0
    for shift in (0, 8, 16, 24):
        channel = (first >> shift & 255) * (second >> shift & 255) + 128
        product = product | (channel + (channel >> 8)) >> 8 << shift  # Divided by 255, and rounded.
    return product


def scrolling(m: Any, w: Any, at: Any, attached: bool) -> Any:
    """(fixed, parallax_x, parallax_y), which are those of the top of a chain."""
    c = w.columns
    while attached and m.any(c.parent[at] >= 0):
        at = _above(m, c, at)
    return c.fixed[at], c.parallax_x[at], c.parallax_y[at]


def sort_keys(m: Any, w: Any, at: Any, attached: bool) -> Any:
    """(z, y, order) of the sprite that it sorts with, then its place in that family, then its own order."""
    c, family, own_order = w.columns, 0.0, w.columns.order[at]
    while attached:
        joined = (c.parent[at] >= 0) & (c.own_z[at] ^ True)
        if not m.any(joined):
            break
        family = family + m.where(joined, c.z[at] + _IN_FRONT, 0.0)
        at = m.where(joined, c.parent[at], at)
    y = pose(m, w, at, True, False)[1] if attached else c.y[at]
    return (
        c.z[at],
        y,
        c.order[at] + c.order_shift[at] if c.attached else own_order,
        family + c.family_shift[at],
        own_order,
    )
