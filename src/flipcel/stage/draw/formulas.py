"""The rules that turn a sprite or a piece into a row of the draw list."""

from typing import Any

from flipcel.stage.animation.art import FLIPS
from flipcel.stage.geometry.picture import cel_map, nudged, starting_at
from flipcel.stage.geometry.pose import carried, circle, multiplied, scrolling
from flipcel.stage.geometry.view import screen_map, zoomed

FURTHEST = float(1 << 29)
"""Places in a draw list stay within this, so that renderers' sums cannot overflow."""


def in_view(m: Any, w: Any, at: Any, attached: bool, view: Any) -> Any:
    """A 1-tuple: whether a living sprite is visible and may touch the picture."""
    x, y, reach, visible = circle(m, w, at, attached)
    fixed, parallax_x, parallax_y = scrolling(m, w, at, attached)
    scroll_x, scroll_y, zoom = screen_map(m, view, fixed, parallax_x, parallax_y)
    centre_x, room_x = scroll_x + view.width / 2, reach + (view.width / 2 + 1) / zoom
    centre_y, room_y = scroll_y + view.height / 2, reach + (view.height / 2 + 1) / zoom
    inside = (x > centre_x - room_x) & (x < centre_x + room_x) & (y > centre_y - room_y) & (y < centre_y + room_y)
    return (inside & visible if w.columns.hidden or attached else inside,)


def piece_pose(m: Any, w: Any, owner: Any, loose: Any, piece: Any) -> Any:
    """A piece's (x, y, scale_x, scale_y, angle), and whether it snaps to whole pixels as a sprite does.

    The pieces of a scaled or turned sprite do not, so that they meet as the pixels of one picture would.
    """
    x, y, across, down, turn = owner
    if m.any(loose):
        x, y, turn = m.where(loose, 0.0, x), m.where(loose, 0.0, y), m.where(loose, 0.0, turn)
        across, down = m.where(loose, 1.0, across), m.where(loose, 1.0, down)
    dx, dy, scale_x, scale_y, angle = carried(m, (across, down, turn), piece[0], piece[1], piece[2], piece[3], piece[4])
    snaps = (abs(across) == 1) & (abs(down) == 1) & (turn == 0) & (not w.cels.smooth)
    if m.any(snaps):
        dx, dy = m.where(snaps, m.floor(dx + 0.5), dx), m.where(snaps, m.floor(dy + 0.5), dy)
    return x + dx, y + dy, scale_x, scale_y, angle, snaps


def plain_frame(m: Any, cel: Any, scale_x: Any, scale_y: Any) -> Any:
    """The row of the atlas's frame table for a cel that is at most mirrored."""
    frame, across, down = cel * FLIPS, scale_x < 0, scale_y < 0
    if m.any(across):
        frame += across
    if m.any(down):
        frame += down * 2
    return frame


def needs_warp(m: Any, w: Any, cel: Any, drawn: Any, zoom: Any, snaps: Any) -> Any:
    """Whether a picture must be sampled rather than copied. `drawn` is its scrolled pose."""
    x, y, scale_x, scale_y, angle = drawn
    warped = (abs(scale_x) != 1) | (abs(scale_y) != 1) | (angle != 0) | (zoom != 1)
    if not m.all(snaps):
        left, top = w.cels.left[cel], w.cels.top[cel]
        between = (m.floor(x) != x) | (m.floor(y) != y) | (m.floor(left) != left) | (m.floor(top) != top)
        warped = warped | (between & (snaps ^ True))
    return warped


def warped_row(m: Any, w: Any, view: Any, cel: Any, drawn: Any, zoom: Any, snaps: Any) -> Any:
    """A sampled picture's frame, whole place and warp. One that is flat or out of all proportion is blank."""
    x, y, scale_x, scale_y, angle = drawn
    cels = w.cels
    shape = cel_map(m, w, cel, scale_x, scale_y, angle, snaps)
    a, b, c, d, e, f = starting_at(shape, cels.stored_x[cel], cels.stored_y[cel])
    if view.zoom != 1 or not m.all(snaps):
        exact_x, exact_y = zoomed(m, x, view.width, zoom), zoomed(m, y, view.height, zoom)
        x, y = within_range(m, m.floor(exact_x)), within_range(m, m.floor(exact_y))
        a, b, c, d, e, f = a * zoom, b * zoom, c * zoom, d * zoom, e * zoom + (exact_x - x), f * zoom + (exact_y - y)
    warp = nudged((a, b, c, d, e, f), cels.stored_width[cel] + cels.stored_height[cel])
    return cel * FLIPS, x, y, warp, is_drawable(warp)


def is_drawable(warp: Any) -> Any:
    """Whether a warp is neither flat nor out of all proportion."""
    a, b, c, d, e, f = warp
    area = abs(a * d - b * c)
    return (area > 1e-12) & (area < 1e24) & (abs(a) + abs(b) + abs(c) + abs(d) + abs(e) + abs(f) < 1e18)


def within_range(m: Any, place: Any) -> Any:
    return m.minimum(m.maximum(place, -FURTHEST), FURTHEST)


def color(m: Any, tint: Any, alpha: Any, ambient: Any, unlit: Any) -> Any:
    """A row's colour: its tint in the stage's ambient light, with its opacity."""
    if ambient != 0xFFFFFFFF:
        tint = m.where(unlit, tint, multiplied(tint, ambient))
    if m.any(alpha != 1):
        tint = tint & 0xFFFFFF | m.word(m.minimum(m.maximum(alpha, 0.0), 1.0) * (tint >> 24) + 0.5) << 24
    return tint
