"""Which cel a sprite shows, and the affine map from that cel's pixels to the stage."""

from flipcel.numeric import Ops, Values
from flipcel.playback.playheads import exact_playhead
from flipcel.stage.geometry.world import World

Affine = tuple[Values, Values, Values, Values, Values, Values]
"""(a, b, c, d, e, f), which takes (u, v) to (a u + c v + e, b u + d v + f)."""
Linear = tuple[Values, Values, Values, Values]
"""(scale_x, scale_y, angle, shear), which takes (u, v) to (scale_x u + shear v, scale_y v), and then turns that."""


def cel_at(ops: Ops, world: World, rows: Values) -> Values:
    """The cel that a living sprite shows, before any baked angle."""
    tracks, slots, track = world.tracks, world.slots, world.columns.track[rows]
    time = exact_playhead(ops, world.columns, world.now, rows, 0.5)
    if tracks.ends:
        time = ops.maximum(ops.minimum(time, tracks.last[track]), tracks.first[track])
    time = ops.wrapped(time, tracks.cycle[track])
    slot = ops.index(time / tracks.quantum[track])
    slot += tracks.base[track]
    if slots.uneven:
        slot = ops.index(slots.step[slot])
        while ops.any(time >= slots.end[slot]):
            slot = slot + (time >= slots.end[slot])
    return ops.look_up(slots.cel, slot)


def shown_angle(ops: Ops, world: World, cel: Values, angle: Values) -> Values:
    """A frame with baked angles shows the nearest of them."""
    if not world.cels.baked:
        return angle
    angles = world.cels.angles[cel]
    return ops.where(angles > 1, ops.floor(angle * angles / 360 + 0.5) * 360 / angles, angle)


def baked_cel(
    ops: Ops, world: World, cel: Values, scale_x: Values, scale_y: Values, angle: Values
) -> tuple[Values, Values]:
    """The cel to draw, and the angle to turn it by, which is 0 for a baked one."""
    if not (world.cels.baked and ops.any(angle != 0)):
        return cel, angle
    angles = world.cels.angles[cel]
    turn = ops.floor(angle * (angles / 360) + 0.5)
    # Stretching must come before turning, so it rules out a baked picture.
    baked = (angles > 1) & (abs(turn) < 1e12) & (abs(scale_x) == abs(scale_y))
    turn = ops.where((scale_x < 0) != (scale_y < 0), -turn, turn)
    turn -= ops.floor(turn / angles) * angles
    if ops.all(baked):
        return cel + ops.index(turn), 0.0
    return cel + ops.index(ops.where(baked, turn, 0.0)), ops.where(baked, 0.0, shown_angle(ops, world, cel, angle))


def rounded(ops: Ops, x: Values, y: Values, steps: Values) -> tuple[Values, Values]:
    """A place, to the nearest of so many steps a pixel. With 0 steps it stays as it is."""
    if ops.all(steps == 1):
        return ops.floor(x + 0.5), ops.floor(y + 0.5)
    if ops.any(steps):
        return ops.floor(x * steps + 0.5) / steps, ops.floor(y * steps + 0.5) / steps
    return x, y


def cos_sin(ops: Ops, degrees: Values) -> tuple[Values, Values]:
    """Exact at right angles."""
    turns = degrees / 360
    cos, sin = ops.cos_sin(turns - ops.floor(turns + 0.5))
    return cos * (abs(cos) > 1e-6), sin * (abs(sin) > 1e-6)


def turned(ops: Ops, x: Values, y: Values, degrees: Values) -> tuple[Values, Values]:
    """A vector, turned clockwise."""
    if not ops.any(degrees != 0):
        return x, y
    cos, sin = cos_sin(ops, degrees)
    return cos * x - sin * y, sin * x + cos * y


def transformed(ops: Ops, linear: Linear, u: Values, v: Values) -> tuple[Values, Values]:
    """A vector in a sprite's own pixels, as it is on the stage."""
    scale_x, scale_y, angle, shear = linear
    x = u * scale_x + v * shear if ops.any(shear != 0) else u * scale_x
    return turned(ops, x, v * scale_y, angle)


def untransformed(ops: Ops, linear: Linear, x: Values, y: Values, flat: float) -> tuple[Values, Values]:
    """The inverse of `transformed`. A scale of 0 counts as `flat`."""
    scale_x, scale_y, angle, shear = linear
    x, y = turned(ops, x, y, -angle)
    v = y / ops.where(scale_y == 0, flat, scale_y)
    return (x - v * shear if ops.any(shear != 0) else x) / ops.where(scale_x == 0, flat, scale_x), v


def box_map(ops: Ops, box: tuple[Values, Values, Values, Values], linear: Linear, snapped: Values) -> Affine:
    """From the own pixels of a (left, top, width, height) about the pivot to the stage, relative to the sprite's place.

    With `snapped`, its top left corner as drawn is rounded to a whole pixel, unless it is turned.
    """
    (left, top, width, height), (scale_x, scale_y, angle, shear) = box, linear
    e, f = left * scale_x, top * scale_y
    if ops.any(snapped):
        least_x, least_y = ops.minimum(e, e + width * scale_x), ops.minimum(f, f + height * scale_y)
        e, f = e + (ops.floor(least_x + 0.5) - least_x) * snapped, f + (ops.floor(least_y + 0.5) - least_y) * snapped
    if not (ops.any(angle != 0) or ops.any(shear != 0)):
        return scale_x, 0.0, 0.0, scale_y, e, f
    cos, sin = cos_sin(ops, angle)
    a, b, c, d = cos * scale_x, sin * scale_x, -sin * scale_y, cos * scale_y
    turns = (sin != 0) | (cos < 0) | (cos != cos)
    if ops.any(shear != 0):
        c, d, turns = c + cos * shear, d + sin * shear, turns | (shear != 0)
    return a, b, c, d, ops.where(turns, a * left + c * top, e), ops.where(turns, b * left + d * top, f)


def starting_at(affine: Affine, u: Values, v: Values) -> Affine:
    """The same map, from another origin."""
    a, b, c, d, e, f = affine
    return a, b, c, d, a * u + c * v + e, b * u + d * v + f


def nudged(affine: Affine, size: Values) -> Affine:
    """Move samples a hair towards higher texels: more than float32 errs by, and too little to show otherwise."""
    a, b, c, d, e, f = affine
    texels_from_place = (abs(e) + abs(f)) * (abs(a) + abs(b) + abs(c) + abs(d)) / (2 * abs(a * d - b * c))
    hair = (texels_from_place + size) * -(2.0**-21)
    return starting_at(affine, hair, hair)


def box_centre(world: World, cel: Values, box: Values) -> tuple[Values, Values]:
    """From the pivot, in the sprite's own pixels. NaN if the frame has no such box."""
    cels, boxes = world.cels, world.cels.boxes
    return (
        cels.left[cel] + boxes[cel, box, 0] + boxes[cel, box, 2] / 2,
        cels.top[cel] + boxes[cel, box, 1] + boxes[cel, box, 3] / 2,
    )
