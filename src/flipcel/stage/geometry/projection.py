"""The one camera transform: from places on the stage to places in the picture, and back."""

import math
from typing import NamedTuple

from flipcel.numeric import Ops, Values, scalars
from flipcel.stage.geometry.picture import Linear, rounded, turned
from flipcel.stage.geometry.pose import pose, scrolling
from flipcel.stage.geometry.world import World


class Projection(NamedTuple):
    """What a camera shows at one moment. It scrolls, then zooms and turns about the picture's centre."""

    scroll_x: float
    scroll_y: float
    zoom: float
    angle: float
    width: float
    height: float
    left: float
    """The upright box that holds all of the world that must be drawn, in the stage's pixels less the scroll."""
    top: float
    right: float
    bottom: float
    scroll_steps: float
    """The scroll is rounded to so many steps a pixel of the stage, or with 0 not at all."""
    sprite_steps: float
    """The same for the places of sprites. It is whole, so that sprites which meet at whole places never part."""
    smooth: bool
    sort_by_y: bool
    shows_fixed: bool
    """False for a view of its own stage."""
    camera: int
    """It tells one camera from another, for whatever keeps work between frames."""
    margin: float = 0.0
    """How far past the picture's edges `fixed` sprites must be drawn."""
    front_z: float = math.inf
    """Fixed sprites of this `z` or more are in front of all that are not fixed."""


Lens = tuple[Values, Values, Values, Values]
"""The (scroll_x, scroll_y, zoom, angle) that apply to some sprites."""


def lens_for(ops: Ops, projection: Projection, fixed: Values, parallax_x: Values, parallax_y: Values) -> Lens:
    x, y = rounded(ops, projection.scroll_x * parallax_x, projection.scroll_y * parallax_y, projection.scroll_steps)
    zoom, angle = projection.zoom, projection.angle
    if ops.any(fixed):
        x, y = ops.where(fixed, 0.0, x), ops.where(fixed, 0.0, y)
        if zoom != 1 or angle != 0:
            zoom, angle = ops.where(fixed, 1.0, zoom), ops.where(fixed, 0.0, angle)
    return x, y, zoom, angle


def world_lens(projection: Projection) -> Lens:
    """That of an ordinary sprite."""
    return lens_for(scalars, projection, False, 1.0, 1.0)


def edges_for(ops: Ops, projection: Projection, fixed: Values) -> tuple[Values, Values, Values, Values]:
    """The (left, top, right, bottom) in which sprites must be drawn, less their scroll."""
    if not ops.any(fixed):
        return projection.left, projection.top, projection.right, projection.bottom
    return (
        ops.where(fixed, -projection.margin, projection.left),
        ops.where(fixed, -projection.margin, projection.top),
        ops.where(fixed, projection.width + projection.margin, projection.right),
        ops.where(fixed, projection.height + projection.margin, projection.bottom),
    )


def placement(
    ops: Ops, world: World, rows: Values, attached: bool, projection: Projection
) -> tuple[Values, Values, Linear, Lens, Values]:
    """A sprite as it is drawn: its x, y and `Linear` on the stage, its lens, and whether it is fixed."""
    fixed, parallax_x, parallax_y = scrolling(ops, world, rows, attached)
    steps = projection.sprite_steps
    if steps > 1:
        steps = ops.where(fixed, 1.0, steps)
    x, y, scale_x, scale_y, angle, _, shear = pose(ops, world, rows, attached, steps)
    return x, y, (scale_x, scale_y, angle, shear), lens_for(ops, projection, fixed, parallax_x, parallax_y), fixed


def zoomed(ops: Ops, scrolled: Values, size: float, zoom: Values) -> Values:
    """Along one axis, from a place less its scroll to the unturned picture."""
    return scrolled * zoom + ops.floor(size / 2 * (1 - zoom) + 0.5)


def about_centre(ops: Ops, projection: Projection, x: Values, y: Values, angle: Values) -> tuple[Values, Values]:
    """A place in the picture, turned about its centre."""
    if not ops.any(angle != 0):
        return x, y
    x, y = turned(ops, x - projection.width / 2, y - projection.height / 2, angle)
    return x + projection.width / 2, y + projection.height / 2


def to_screen(ops: Ops, projection: Projection, lens: Lens, x: Values, y: Values) -> tuple[Values, Values]:
    scroll_x, scroll_y, zoom, angle = lens
    x, y = zoomed(ops, x - scroll_x, projection.width, zoom), zoomed(ops, y - scroll_y, projection.height, zoom)
    return about_centre(ops, projection, x, y, -angle)


def to_stage(ops: Ops, projection: Projection, lens: Lens, x: Values, y: Values) -> tuple[Values, Values]:
    scroll_x, scroll_y, zoom, angle = lens
    x, y = about_centre(ops, projection, x, y, angle)
    left, top = zoomed(ops, 0.0, projection.width, zoom), zoomed(ops, 0.0, projection.height, zoom)
    return (x - left) / zoom + scroll_x, (y - top) / zoom + scroll_y
