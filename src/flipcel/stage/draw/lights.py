"""A stage's lights as a pass of its draw list."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from flipcel.numeric import arrays, scalars
from flipcel.render import lighting
from flipcel.render.drawlist import DrawList, Lights, Offscreen, Pass
from flipcel.stage.draw.shadows import Blockers, Points
from flipcel.stage.geometry.pose import look, pose, scrolling
from flipcel.stage.geometry.projection import Lens, Projection, lens_for, to_screen, to_stage
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.moving.against import polygons_within
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.slabs import Edges
from flipcel.stage.store.rows import Floats, Indices
from flipcel.stage.store.table import channels

_RADII = 1e-3, 1e9
"""In the picture's pixels, the least that shows and the most that its arithmetic takes."""
_CONE_BLUR = 10
"""The degrees over which a cone's edge fades."""
_SMALL_PICTURE = 640
"""Up to this size, half as many rays are enough. Going by the radius would make shadows jump as that flickers."""
_SMALLEST_BLOCKED, _WORTH_SPLITTING = 3, 1024
"""A radius in the picture, and the side of a square on the stage."""
_GRAIN = 32
"""Solids are looked for in a box whose edges move by steps of this."""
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
    large = (values[:, lighting.RADIUS] >= _SMALLEST_BLOCKED).tolist()
    for index, solids in enumerate(scene.table.column("light_blockers")[rows].tolist()):
        if solids and large[index]:
            groups.setdefault(solids, []).append(index)
    if not groups:
        return _NO_RAYS
    count = lighting.MOST_RAYS // (2 if max(projection.width, projection.height) <= _SMALL_PICTURE else 1)
    lens = lens_for(scalars, projection, False, 1.0, 1.0)
    x, y = to_stage(arrays, projection, lens, values[:, lighting.X], values[:, lighting.Y])
    centres, radii = x + 1j * y, values[:, lighting.RADIUS]
    reaches, to_picture = radii / projection.zoom, projection.zoom * 1j ** (-projection.angle / 90)
    clusters = [
        (solids, each) for solids, group in groups.items() for each in _clusters(np.array(group), centres, reaches)
    ]
    blocked, rays = np.concatenate([members for _, members in clusters]), []
    values[blocked, lighting.RAYS_ROW] = np.arange(len(blocked))
    for solids, members in clusters:
        area = _between(projection, lens, centres[members], reaches[members])
        blockers = _blockers(polygons_within(scene, solids, area).tobytes())
        rays.append(blockers.rays(centres[members], radii[members], to_picture, count))
    return np.concatenate(rays)


def _clusters(members: Indices, centres: Points, radii: Floats) -> Iterator[Indices]:
    """Split lights that are far apart, as on a minimap, so that the solids between them are not looked at."""
    places = centres[members]
    width, height = np.ptp(places.real), np.ptp(places.imag)
    if width * height <= _WORTH_SPLITTING**2 + 16 * (radii[members] ** 2).sum():
        yield members
        return
    for half in np.array_split(members[np.argsort(places.real if width > height else places.imag)], 2):
        yield from _clusters(half, centres, radii)


def _between(projection: Projection, lens: Lens, centres: Points, radii: Floats) -> Edges:
    """The part of the stage that lies between some lights and what they light of the picture."""
    corners = [to_stage(scalars, projection, lens, x, y) for x in (0, projection.width) for y in (0, projection.height)]
    (left, right), (top, bottom) = (
        (
            min(max((places - radii).min(), min(shown)), places.min()),
            max(min((places + radii).max(), max(shown)), places.max()),
        )
        for places, shown in zip((centres.real, centres.imag), zip(*corners, strict=True), strict=True)
    )
    return left - left % _GRAIN, top - top % _GRAIN, right + -right % _GRAIN, bottom + -bottom % _GRAIN


@lru_cache(maxsize=8)
def _blockers(corners: bytes) -> Blockers:
    """The same solids are near the lights for many frames."""
    return Blockers(np.frombuffer(corners, np.complex128).reshape(-1, 4))
