"""How much light falls on each pixel. This is the rule, on NumPy; shaders/light.glsl and cpu/lights.py follow it.

A light gives its colour times three shares, each from 0 to 1.

- Its falloff is (1 - (distance / RADIUS) ** 2) ** 2.
- In a cone, the cosine of the angle to its axis, less CONE_EDGE, times CONE_GAIN.
- If it is blocked, the mean of what passes along the rays on either side of the pixel, weighted by their nearness.
  A ray has two distances: light fades from the first, where a solid begins, to nothing at the second.

Rays are evenly spaced round a diamond, and distances along them are |dx| + |dy|. So no pixel needs an arc tangent.
"""

import numpy as np
from numpy.typing import NDArray

from flipcel.render.drawlist import Lights

X, Y, RADIUS, RED, GREEN, BLUE, AXIS_X, AXIS_Y, CONE_EDGE, CONE_GAIN, RAYS_ROW = FIELDS = range(11)
"""The columns of `Lights.values`. Colours are 0 to 1. CONE_GAIN is 0 with no cone, and RAYS_ROW -1 with no rays."""
MOST_RAYS = 512
"""Of one light. With its other values, they must fit one row of a texture."""

Floats = NDArray[np.floating]


def around_diamond(dx: Floats, dy: Floats) -> Floats:
    """A direction as a number from 0 to 4, which grows clockwise from straight up."""
    slant = dy / (abs(dx) + abs(dy) + 1e-6)
    return np.where(dx >= 0, 1 + slant, 3 - slant)


def boxes(values: NDArray[np.float32], width: int, height: int) -> NDArray[np.int32]:
    """The left, top, width and height of what each light may touch of a picture."""
    centres, radii = values[:, X : Y + 1], values[:, RADIUS, None]
    first, end = np.clip([np.floor(centres - radii), np.ceil(centres + radii)], 0, (width, height))
    return np.concatenate([first, end - first], axis=1).astype(np.int32)


def light_map(lights: Lights, width: int, height: int) -> NDArray[np.uint8]:
    """The light as an RGB picture."""
    total = np.full((height, width, 3), lights.ambient, np.float32)
    for light, (left, top, across, down) in zip(lights.values, boxes(lights.values, width, height), strict=True):
        dx = np.arange(left, left + across, dtype=np.float32) + (0.5 - light[X])
        dy = np.arange(top, top + down, dtype=np.float32)[:, None] + (0.5 - light[Y])
        squared = dx * dx + dy * dy
        share = np.maximum(1 - squared / light[RADIUS] ** 2, 0) ** 2
        if light[CONE_GAIN]:
            cosine = (dx * light[AXIS_X] + dy * light[AXIS_Y]) / np.sqrt(squared + 1e-6)
            share *= np.clip((cosine - light[CONE_EDGE]) * light[CONE_GAIN], 0, 1)
        if light[RAYS_ROW] >= 0:
            share *= _passing(lights.rays[int(light[RAYS_ROW])], dx, dy)
        total[top : top + down, left : left + across] += np.rint(share[:, :, None] * (light[RED : BLUE + 1] * 255))
    return np.minimum(total, 255).astype(np.uint8)


def _passing(rays: NDArray[np.float32], dx: Floats, dy: Floats) -> Floats:
    place = around_diamond(dx, dy) * (len(rays) / 4)
    before, distance = place.astype(np.intp), abs(dx) + abs(dy)
    ends, slopes = rays[:, 1], 1 / (rays[:, 1] - rays[:, 0])
    first, second = (
        np.clip((ends.take(ray, mode="wrap") - distance) * slopes.take(ray, mode="wrap"), 0, 1)
        for ray in (before, before + 1)
    )
    passing: Floats = first + (second - first) * (place - before)
    return passing
