"""The rules that turn a sprite, or a piece of a composite, into a row of the draw list."""

from typing import NamedTuple

from flipcel.numeric import Ops, Values
from flipcel.render.blends import LIT, NORMAL
from flipcel.stage.animation.art import FLIPS
from flipcel.stage.geometry.picture import Affine, Linear, box_map, nudged, starting_at, transformed, turned
from flipcel.stage.geometry.pose import circle, composed, multiplied, scrolling
from flipcel.stage.geometry.projection import Lens, Projection, about_centre, edges_for, lens_for, zoomed
from flipcel.stage.geometry.world import World

FURTHEST = float(1 << 29)
"""Places in a draw list stay within this, so that renderers' sums cannot overflow."""
WHITE = 0xFFFFFFFF


class Lighting(NamedTuple):
    """What falls on the sprites that are neither fixed nor blended."""

    ambient: int
    """A colour that multiplies them."""
    lit: bool
    """Whether the draw list's `light` does too."""


def in_view(ops: Ops, world: World, rows: Values, attached: bool, projection: Projection) -> tuple[Values]:
    """Whether a living sprite is visible and may touch the picture."""
    x, y, reach, visible = circle(ops, world, rows, attached)
    fixed, parallax_x, parallax_y = scrolling(ops, world, rows, attached)
    lens = lens_for(ops, projection, fixed, parallax_x, parallax_y)
    inside = touches(edges_for(ops, projection, fixed), lens, x, y, reach)
    if not projection.shows_fixed:
        inside = inside & (fixed ^ True)
    return (inside & visible if world.columns.hidden or attached else inside,)


def touches(edges: tuple[Values, Values, Values, Values], lens: Lens, x: Values, y: Values, reach: Values) -> Values:
    """Whether a circle may touch a box."""
    left, top, right, bottom = edges
    across = (x > left + lens[0] - reach) & (x < right + lens[0] + reach)
    return across & (y > top + lens[1] - reach) & (y < bottom + lens[1] + reach)


def piece_pose(
    ops: Ops, projection: Projection, x: Values, y: Values, owner: Linear, loose: Values, piece: tuple[Values, ...]
) -> tuple[Values, Values, Linear, Values]:
    """From a piece's own (x, y, scale_x, scale_y, angle): its x, y and `Linear` on the stage, and whether it snaps.

    The pieces of a scaled or turned sprite do not snap to whole pixels, so they meet as one picture's pixels would.
    """
    across, down, turn, shear = owner
    if ops.any(loose):
        x, y = ops.where(loose, 0.0, x), ops.where(loose, 0.0, y)
        across, down = ops.where(loose, 1.0, across), ops.where(loose, 1.0, down)
        turn, shear = ops.where(loose, 0.0, turn), ops.where(loose, 0.0, shear)
    dx, dy = transformed(ops, (across, down, turn, shear), piece[0], piece[1])
    snaps = (abs(across) == 1) & (abs(down) == 1) & (turn == 0) & (shear == 0) & (not projection.smooth)
    if ops.any(snaps):
        dx, dy = ops.where(snaps, ops.floor(dx + 0.5), dx), ops.where(snaps, ops.floor(dy + 0.5), dy)
    return x + dx, y + dy, composed(ops, (across, down, turn, shear), piece[2], piece[3], piece[4]), snaps


def plain_frame(ops: Ops, cel: Values, scale_x: Values, scale_y: Values) -> Values:
    """The row of the atlas's frame table for a cel that is at most mirrored."""
    frame, across, down = cel * FLIPS, scale_x < 0, scale_y < 0
    if ops.any(across):
        frame += across
    if ops.any(down):
        frame += down * 2
    return frame


def needs_warp(
    ops: Ops, world: World, cel: Values, x: Values, y: Values, linear: Linear, lens: Lens, snaps: Values
) -> Values:
    """Whether a picture must be sampled rather than copied. `x` and `y` are its place less the scroll."""
    scale_x, scale_y, angle, shear = linear
    warped = (shear != 0) | (lens[2] != 1) | (lens[3] != 0) | (abs(scale_x) != 1) | (abs(scale_y) != 1) | (angle != 0)
    if not ops.all(snaps):
        left, top = world.cels.left[cel], world.cels.top[cel]
        between = (ops.floor(x) != x) | (ops.floor(y) != y) | (ops.floor(left) != left) | (ops.floor(top) != top)
        warped = warped | (between & (snaps ^ True))
    return warped


def warped_row(
    ops: Ops,
    world: World,
    projection: Projection,
    cel: Values,
    x: Values,
    y: Values,
    linear: Linear,
    lens: Lens,
    snaps: Values,
) -> tuple[Values, Values, Values, Affine, Values]:
    """A sampled picture's frame, whole place and warp, and whether it can be drawn. If not, its frame is blank."""
    cels, zoom, turn = world.cels, lens[2], lens[3]
    frame = box_map(ops, (cels.left[cel], cels.top[cel], cels.width[cel], cels.height[cel]), linear, snaps)
    a, b, c, d, e, f = starting_at(frame, cels.stored_x[cel], cels.stored_y[cel])
    if projection.zoom != 1 or projection.angle != 0 or not ops.all(snaps):
        exact_x, exact_y = zoomed(ops, x, projection.width, zoom), zoomed(ops, y, projection.height, zoom)
        if projection.angle != 0:
            exact_x, exact_y = about_centre(ops, projection, exact_x, exact_y, -turn)
            (a, b), (c, d), (e, f) = turned(ops, a, b, -turn), turned(ops, c, d, -turn), turned(ops, e, f, -turn)
        x, y = within_range(ops, ops.floor(exact_x)), within_range(ops, ops.floor(exact_y))
        a, b, c, d, e, f = a * zoom, b * zoom, c * zoom, d * zoom, e * zoom + (exact_x - x), f * zoom + (exact_y - y)
    warp = nudged((a, b, c, d, e, f), cels.stored_width[cel] + cels.stored_height[cel])
    drawable = is_drawable(warp)
    return cel * FLIPS * drawable, x, y, warp, drawable


def is_drawable(warp: Affine) -> Values:
    """Whether a warp is neither flat nor out of all proportion."""
    a, b, c, d, e, f = warp
    area = abs(a * d - b * c)
    return (area > 1e-12) & (area < 1e24) & (abs(a) + abs(b) + abs(c) + abs(d) + abs(e) + abs(f) < 1e18)


def within_range(ops: Ops, place: Values) -> Values:
    return ops.minimum(ops.maximum(place, -FURTHEST), FURTHEST)


def color_and_blend(
    ops: Ops, lighting: Lighting, tint: Values, alpha: Values, blend: Values, fixed: Values
) -> tuple[Values, Values]:
    """A row's colour, which is its tint in the ambient light with its opacity, and its blend."""
    if lighting.ambient != WHITE and not ops.all(fixed):
        tint = ops.where(fixed | (blend != NORMAL), tint, multiplied(tint, lighting.ambient))
    if lighting.lit:
        blend = ops.where(fixed | (blend != NORMAL), blend, LIT)
    if ops.any(alpha != 1):
        tint = tint & 0xFFFFFF | ops.word(ops.minimum(ops.maximum(alpha, 0.0), 1.0) * (tint >> 24) + 0.5) << 24
    return tint, blend
