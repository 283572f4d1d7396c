"""How far lights reach among solids: their rays, as `render/lighting.py` takes them.

Points are complex numbers, x + yj. A ray goes a little way into the first solid that it meets, which lights the near
face, but never out of the far side.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from flipcel.render.lighting import around_diamond
from flipcel.stage.store.rows import Floats, Indices, Mask

Points = NDArray[np.complex128]

_LIT_DEPTH = 1 / 8
"""How far into a solid's face a light goes, as a share of its radius."""
_LONGEST_SLANT = 4
"""A ray that grazes a face runs at most so many times that far inside it."""
_PAST_THE_RIM = 1.5
"""In radii, and as |dx| + |dy|."""
_NUDGE = 0.0013 - 0.0021j
"""A light that stands on a floor is above it, and no ray meets a corner exactly."""
_SEAM = 0.01
"""Solids that are nearer than this are one."""
_SHARPEST = 1.0
"""A light fades over at least so many pixels."""
_PAIRS_AT_ONCE, _DISTANCE_BITS = 1 << 17, 22


class Blockers:
    """Convex polygons, of shape (n, 4) with their corners clockwise, ready to cast shadows."""

    def __init__(self, polygons: Points) -> None:
        self._corners, self._sides = polygons, polygons[:, [1, 2, 3, 0]] - polygons
        self._bounds = [pick(axis, axis=1) for axis in (polygons.real, polygons.imag) for pick in (np.min, np.max)]
        sides, middles = self._sides.ravel(), (polygons + self._sides / 2).ravel()
        _, self._groups = np.unique(np.rint((middles.real * np.pi + middles.imag) * 1e6), return_inverse=True)
        """For each edge, a number that those in the same place share."""
        # Neighbours, such as tiles, run along the edge between them in opposite ways. So do a line's own two sides.
        self._exposed = abs(np.bincount(self._groups, sides.real * np.pi + sides.imag)) > 1e-6
        areas = _cross(self._sides[:, 0], self._sides[:, 1]) + _cross(self._sides[:, 2], self._sides[:, 3])
        self._exposed[self._groups.reshape(-1, 4)[areas < 1e-6]] = True
        self._last: dict[object, NDArray[np.float32]] = {}
        """The last picture's rays, since most lights stand still."""

    def rays(self, centres: Points, radii: Floats, to_picture: complex, count: int) -> NDArray[np.float32]:
        """`count` rays, a power of 2, for each light. A polygon does not block a light that lies inside it.

        Multiplying by `to_picture` zooms and turns as the camera does. The radii and the rays are in the picture.
        """
        keys = [(*each, to_picture, count) for each in zip(centres.tolist(), radii.tolist(), strict=True)]
        known = self._last
        if moved := [index for index, key in enumerate(keys) if key not in known]:
            cast = self._cast(centres[moved], radii[moved], to_picture, count)
            known = known | {keys[index]: rays for index, rays in zip(moved, cast, strict=True)}
        self._last = {key: known[key] for key in keys}
        return np.array([known[key] for key in keys])

    def _cast(self, centres: Points, radii: Floats, to_picture: complex, count: int) -> NDArray[np.float32]:
        rays = np.empty((len(centres), count, 2), np.float32)
        rays[:, :, 1] = (_PAST_THE_RIM * radii + _SHARPEST)[:, None]
        rays[:, :, 0] = (_PAST_THE_RIM * radii)[:, None]
        step = max(_PAIRS_AT_ONCE // max(len(self._corners), count), 1)
        for first in range(0, len(centres), step):
            some = slice(first, first + step)
            lights, starts, sides = self._edges_near(centres[some] + _NUDGE, radii[some] / abs(to_picture))
            _shorten(rays[some], radii[some], lights, starts * to_picture, sides * to_picture)
        return rays

    def _edges_near(self, centres: Points, radii: Floats) -> tuple[Indices, Points, Points]:
        """Each pair of a light and an edge that may block it: the light, the edge's start from there, and its run."""
        holds, exposed = self._holding(centres), self._exposed.copy()
        exposed[self._groups.reshape(-1, 4)[holds.any(axis=0)]] = True
        edges = exposed.take(self._groups).nonzero()[0]
        starts, sides = self._corners.take(edges), self._sides.take(edges)
        middles = starts + sides / 2
        squared = (middles.real - centres.real[:, None]) ** 2 + (middles.imag - centres.imag[:, None]) ** 2
        near = (squared < (radii[:, None] + abs(sides) / 2) ** 2) & ~holds.take(edges // 4, axis=1)
        lights, chosen = np.divmod(np.flatnonzero(near), len(edges))
        return lights, starts.take(chosen) - centres.take(lights), sides.take(chosen)

    def _holding(self, points: Points) -> Mask:
        """For each point, which polygons it lies in."""
        (left, right, top, bottom), x, y = self._bounds, points.real[:, None], points.imag[:, None]
        holds: Mask = (left < x) & (x < right) & (top < y) & (y < bottom)
        point, polygon = np.divmod(np.flatnonzero(holds), len(left))
        away = points[point, None] - self._corners[polygon]
        holds[point, polygon] = (_cross(self._sides[polygon], away) >= 0).all(axis=1)
        return holds


def _shorten(rays: NDArray[np.float32], radii: Floats, lights: Indices, starts: Points, sides: Points) -> None:
    count = rays.shape[1]
    turns, limits = _cross(starts, sides), _PAST_THE_RIM * radii[lights]
    pairs, ray = _crossings(starts, sides, turns, count)
    if not len(pairs):
        return
    # With an edge scaled so, its cross product with a ray's direction is 1 over the distance to it.
    leaving, scaled = turns > 0, sides / turns
    across, down = _directions(count)
    distance = 1 / abs(across.take(ray) * scaled.imag.take(pairs) - down.take(ray) * scaled.real.take(pairs))
    distance = np.fmin(distance + (_SEAM * leaving).take(pairs), limits.take(pairs))
    slots, pairs, entry, way_out = _first_solid((lights * count).take(pairs) + ray, distance, pairs, leaving)
    depth = (_LIT_DEPTH * radii[lights]).take(pairs) * np.fmin(entry * abs(scaled).take(pairs), _LONGEST_SLANT)
    end = np.fmin(np.fmin(way_out, entry + depth), limits.take(pairs))
    rays.put(2 * slots, np.fmin(entry, end - _SHARPEST))
    rays.put(2 * slots + 1, end)


def _cross(first: Points, second: Points) -> Floats:
    """It is positive where the second lies clockwise from the first."""
    return first.real * second.imag - first.imag * second.real


def _crossings(starts: Points, sides: Points, turns: Floats, count: int) -> tuple[Indices, Indices]:
    """Each place where a ray from 0 crosses an edge, as the edge and the ray."""
    ends = np.stack([starts, starts + sides])
    begin, end = np.ceil(around_diamond(ends.real, ends.imag) * (count / 4)).astype(np.intp)
    first, spans = np.where(turns > 0, begin, end), np.where(turns > 0, end - begin, begin - end) & count - 1
    spans[spans > count // 2 + 1] = 0  # Rounding can swap the ends of an edge that points at the light.
    edges = np.arange(len(spans)).repeat(spans)
    return edges, np.arange(len(edges)) + (first - spans.cumsum() + spans).take(edges) & count - 1


def _first_solid(
    slots: Indices, distance: Floats, edges: Indices, leaving: Mask
) -> tuple[Indices, Indices, Floats, Floats]:
    """For each ray that has crossings: its slot, its nearest edge, how far that is, and where it comes out."""
    # Sorting one whole number that holds all three is several times quicker than an argsort.
    edge_bits, step = len(leaving).bit_length(), distance.max() / ((1 << _DISTANCE_BITS) - 1)
    keys = (slots.astype(np.int64) << _DISTANCE_BITS | (distance / step).astype(np.int64)) << edge_bits | edges
    keys.sort()
    edges, keys = (keys & (1 << edge_bits) - 1).astype(np.intp), keys >> edge_bits
    distance, keys = (keys & (1 << _DISTANCE_BITS) - 1) * step, keys >> _DISTANCE_BITS
    first = np.concatenate([[True], keys[1:] != keys[:-1]]).nonzero()[0]
    change = np.where(leaving, -1, 1).take(edges)
    inside = change.cumsum()
    in_the_open = inside <= (inside - change).take(first).repeat(np.diff(first, append=len(keys)))
    way_out = np.minimum.reduceat(np.where(in_the_open, distance, np.inf), first)
    return keys.take(first).astype(np.intp), edges.take(first), distance.take(first), way_out


@cache
def _directions(count: int) -> tuple[Floats, Floats]:
    around = np.arange(count) * 4 / count
    down = np.where(around < 2, around - 1, 3 - around)
    return np.where(around < 2, 1, -1) * (1 - abs(down)), down
