"""A stage's lights as a pass of its draw list."""

import numpy as np
from numpy.typing import NDArray

from flipcel.numeric import arrays, scalars
from flipcel.render import lighting
from flipcel.render.drawlist import DrawList, Lights, Offscreen, Pass
from flipcel.stage.draw.shadows import Points, cast_rays
from flipcel.stage.geometry.pose import look, pose, scrolling
from flipcel.stage.geometry.projection import Projection, lens_for, to_screen, to_stage
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.moving.against import polygons_within
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices
from flipcel.stage.store.table import channels

_RADII = 1e-3, 1e9
"""In the picture's pixels, the least that shows and the most that its arithmetic takes."""
_CONE_BLUR = 10
"""The degrees over which a cone's edge fades."""
_SMALL_PICTURE = 640
"""Up to this size, half as many rays are enough. Going by the radius would make shadows jump as that flickers."""
_NO_RAYS = np.zeros((0, 0, 2), np.float32)


@np.errstate(all="ignore")
def lights_in_view(scene: Scene, projection: Projection, ambient: int) -> Lights | None:
    """The material that lights a picture, or None if no light changes it."""
    if ambient & 0xFFFFFF == 0xFFFFFF or projection.left > projection.right:  # Views may cover it all.
        return None
    rows = scene.table.column("light_radius")[: scene.table.end].nonzero()[0]
    values, shows = _values(scene, projection, rows)
    if not len(rows := rows[shows]):
        return None
    values = values[shows]
    rays = _block(scene, projection, rows, values)
    return Lights((ambient & 255, ambient >> 8 & 255, ambient >> 16 & 255), values.astype(np.float32), rays)


def light(drawn: DrawList, lights: Lights) -> None:
    """Have a list's LIT rows lit."""
    drawn.offscreen = drawn.offscreen or Offscreen()
    drawn.light = drawn.offscreen.add(drawn.width, drawn.height)
    drawn.passes = [Pass(lights, drawn.light), *drawn.passes]


def _values(scene: Scene, projection: Projection, rows: Indices) -> tuple[Floats, Indices]:
    """The lights' rows of `Lights.values`, and which of them show."""
    world, values = scene.many, np.zeros((len(rows), len(lighting.FIELDS)))
    x, y, scale_x, scale_y, angle, visible, _ = of_rows(pose, world, rows, projection.sprite_steps)
    fixed, parallax_x, parallax_y = of_rows(scrolling, world, rows)
    alpha, tint, _ = of_rows(look, world, rows, False)
    lens = lens_for(arrays, projection, fixed, parallax_x, parallax_y)
    x, y = to_screen(arrays, projection, lens, x, y)
    radius = world.columns.light_radius[rows] * np.maximum(abs(scale_x), abs(scale_y)) * lens[2]
    values[:, lighting.X], values[:, lighting.Y], values[:, lighting.RADIUS] = x, y, np.minimum(radius, _RADII[1])
    colors = channels(np.full(len(rows), tint, np.uint32)) / 255
    strength = colors[:, 3] * np.minimum(alpha, 1)
    values[:, lighting.RED : lighting.BLUE + 1] = colors[:, :3] * strength[:, None]
    if (half := scene.table.column("light_cone")[rows] / 2).min(initial=180) < 180:
        axis = np.exp(1j * np.radians(angle - lens[3])) * np.sign(scale_x)
        edge, full = np.cos(np.radians([half, np.maximum(half - _CONE_BLUR, half / 2)]))
        values[:, lighting.AXIS_X], values[:, lighting.AXIS_Y] = axis.real, axis.imag
        values[:, lighting.CONE_EDGE], values[:, lighting.CONE_GAIN] = edge, (half < 180) / (full - edge + 1e-6)
        strength = strength * (half > 0)
    values[:, lighting.RAYS_ROW] = -1
    half_width, half_height, radius = projection.width / 2, projection.height / 2, values[:, lighting.RADIUS]
    touches = (abs(x - half_width) < half_width + radius) & (abs(y - half_height) < half_height + radius)
    shows = touches & visible & (strength > 0) & (radius > _RADII[0]) & np.isfinite(values.sum(axis=1))
    return values, (shows if projection.shows_fixed else shows & np.logical_not(fixed)).nonzero()[0]


def _block(scene: Scene, projection: Projection, rows: Indices, values: Floats) -> NDArray[np.float32]:
    """Cast the rays of the lights that are blocked, and write which are whose into `values`."""
    groups: dict[object, list[int]] = {}
    for index, solids in enumerate(scene.table.column("light_blockers")[rows]):
        if solids:
            groups.setdefault(solids, []).append(index)
    if not groups:
        return _NO_RAYS
    blocked = np.concatenate(list(groups.values()))
    values[blocked, lighting.RAYS_ROW] = np.arange(len(blocked))
    centres, radii = values[:, lighting.X] + 1j * values[:, lighting.Y], values[:, lighting.RADIUS]
    count = lighting.MOST_RAYS // (2 if max(projection.width, projection.height) <= _SMALL_PICTURE else 1)
    rays = []
    for solids, members in groups.items():
        polygons = _polygons(scene, projection, solids, centres[members], radii[members])
        rays.append(cast_rays(centres[members], radii[members], polygons, count))
    return np.concatenate(rays)


def _polygons(scene: Scene, projection: Projection, solids: object, centres: Points, radii: Floats) -> Points:
    """The solids that lie between some lights and what they light of the picture, at their places in it."""
    sides = []
    for centre, size in (centres.real, projection.width), (centres.imag, projection.height):
        first = min(max((centre - radii).min(), 0), centre.min())
        sides.append((first, max(min((centre + radii).max(), size), centre.max())))
    lens = lens_for(scalars, projection, False, 1.0, 1.0)
    xs, ys = zip(*(to_stage(scalars, projection, lens, x, y) for x in sides[0] for y in sides[1]), strict=True)
    corners = polygons_within(scene, solids, (min(xs), min(ys), max(xs), max(ys)))
    x, y = to_screen(arrays, projection, lens, corners[:, :, 0], corners[:, :, 1])
    polygons: Points = x + 1j * y
    return polygons
