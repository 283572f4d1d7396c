"""Which cel a sprite shows, and the map from that cel's pixels to the stage.

A map (a, b, c, d, e, f) takes (u, v) to (a u + c v + e, b u + d v + f).
"""

from typing import Any

from flipcel.playback.playheads import exact_playhead


def cel_at(m: Any, w: Any, at: Any) -> Any:
    """The cel that a living sprite shows, before any baked angle."""
    tracks, slots, number = w.tracks, w.slots, m.keys(w.columns.track[at])
    time = exact_playhead(m, w.columns, w.now, at, 0.5)
    if tracks.ends:
        time = m.maximum(m.minimum(time, tracks.last[number]), tracks.first[number])
    time = m.wrapped(time, tracks.cycle[number])
    slot = m.index(time / tracks.quantum[number])
    slot += tracks.base[number]
    if slots.uneven:
        slot = m.index(slots.step[slot])
        while m.any(time >= slots.end[slot]):
            slot = slot + (time >= slots.end[slot])
    return m.look_up(slots.cel, slot)


def shown_angle(m: Any, w: Any, cel: Any, angle: Any) -> Any:
    """A frame with baked angles shows the nearest of them."""
    if not w.cels.baked:
        return angle
    angles = w.cels.angles[cel]
    return m.where(angles > 1, m.floor(angle * angles / 360 + 0.5) * 360 / angles, angle)


def baked_cel(m: Any, w: Any, cel: Any, scale_x: Any, scale_y: Any, angle: Any) -> tuple[Any, Any]:
    """The cel to draw, and the angle to turn it by, which is 0 for a baked one."""
    if not (w.cels.baked and m.any(angle != 0)):
        return cel, angle
    angles = w.cels.angles[cel]
    turn = m.floor(angle * (angles / 360) + 0.5)
    # Stretching must come before turning, so it rules out a baked picture.
    baked = (angles > 1) & (abs(turn) < 1e12) & (abs(scale_x) == abs(scale_y))
    turn = m.where((scale_x < 0) != (scale_y < 0), -turn, turn)
    turn -= m.floor(turn / angles) * angles
    if m.all(baked):
        return cel + m.index(turn), 0.0
    return cel + m.index(m.where(baked, turn, 0.0)), m.where(baked, 0.0, shown_angle(m, w, cel, angle))


def cos_sin(m: Any, degrees: Any) -> tuple[Any, Any]:
    """Exact at right angles."""
    turns = degrees / 360
    cos, sin = m.cos_sin(turns - m.floor(turns + 0.5))
    return cos * (abs(cos) > 1e-6), sin * (abs(sin) > 1e-6)


def turned(m: Any, x: Any, y: Any, degrees: Any) -> tuple[Any, Any]:
    """A vector, turned clockwise."""
    if not m.any(degrees != 0):
        return x, y
    cos, sin = cos_sin(m, degrees)
    return cos * x - sin * y, sin * x + cos * y


def box_map(
    m: Any, left: Any, top: Any, width: Any, height: Any, scale_x: Any, scale_y: Any, angle: Any, snapped: Any
) -> Any:
    """From a rectangle's own pixels to the stage, relative to the sprite's place.

    With `snapped`, its top left corner as drawn is rounded to a whole pixel, unless it is turned.
    """
    exact_x, exact_y = left * scale_x, top * scale_y
    e, f = exact_x, exact_y
    if m.any(snapped):
        least_x, least_y = m.minimum(e, e + width * scale_x), m.minimum(f, f + height * scale_y)
        e, f = e + (m.floor(least_x + 0.5) - least_x) * snapped, f + (m.floor(least_y + 0.5) - least_y) * snapped
    if not m.any(angle != 0):
        return scale_x, 0.0, 0.0, scale_y, e, f
    cos, sin = cos_sin(m, angle)
    turns = (sin != 0) | (cos < 0) | (cos != cos)
    e, f = m.where(turns, cos * exact_x - sin * exact_y, e), m.where(turns, sin * exact_x + cos * exact_y, f)
    return cos * scale_x, sin * scale_x, -sin * scale_y, cos * scale_y, e, f


def cel_map(m: Any, w: Any, cel: Any, scale_x: Any, scale_y: Any, angle: Any, snapped: Any) -> Any:
    """`box_map` for a cel's untrimmed frame."""
    cels = w.cels
    return box_map(
        m, cels.left[cel], cels.top[cel], cels.width[cel], cels.height[cel], scale_x, scale_y, angle, snapped
    )


def starting_at(shape: Any, u: Any, v: Any) -> Any:
    """The same map, from another origin."""
    a, b, c, d, e, f = shape
    return a, b, c, d, a * u + c * v + e, b * u + d * v + f


def nudged(shape: Any, size: Any) -> Any:
    """Move samples a hair towards higher texels: more than float32 errs by, and too little to show otherwise."""
    a, b, c, d, e, f = shape
    texels_from_place = (abs(e) + abs(f)) * (abs(a) + abs(b) + abs(c) + abs(d)) / (2 * abs(a * d - b * c))
    hair = (texels_from_place + size) * -(2.0**-21)
    return starting_at(shape, hair, hair)


def box_centre(w: Any, cel: Any, box: Any) -> tuple[Any, Any]:
    """From the pivot, in the sprite's own pixels. NaN if the frame has no such box."""
    cels, boxes = w.cels, w.cels.boxes
    return (
        cels.left[cel] + boxes[cel, box, 0] + boxes[cel, box, 2] / 2,
        cels.top[cel] + boxes[cel, box, 1] + boxes[cel, box, 3] / 2,
    )
