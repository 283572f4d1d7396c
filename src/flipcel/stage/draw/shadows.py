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
_SHARPEST = 0.5
_PAIRS_AT_ONCE = 1 << 18


def cast_rays(centres: Points, radii: Floats, polygons: Points, count: int) -> NDArray[np.float32]:
    """`count` rays for each light, among convex polygons of shape (n, 4) whose corners run clockwise.

    A polygon does not block a light that lies inside it.
    """
    rays = np.empty((len(centres), count, 2), np.float32)
    rays[:, :, 1] = (_PAST_THE_RIM * radii + _SHARPEST)[:, None]
    rays[:, :, 0] = (_PAST_THE_RIM * radii)[:, None]
    step = max(_PAIRS_AT_ONCE // max(len(polygons), count), 1)
    for first in range(0, len(centres) if len(polygons) else 0, step):
        some = slice(first, first + step)
        _shorten(rays[some], centres[some] + _NUDGE, radii[some], polygons)
    return rays


def _shorten(rays: NDArray[np.float32], centres: Points, radii: Floats, polygons: Points) -> None:
    sides = polygons[:, [1, 2, 3, 0]] - polygons
    holds = _holding(polygons, sides, centres)
    edges = _outline(polygons, sides, holds.any(axis=0))
    starts, sides = polygons.take(edges), sides.take(edges)
    away = starts + sides / 2 - centres[:, None]
    near = away.real**2 + away.imag**2 < (radii[:, None] + abs(sides) / 2) ** 2
    lights, chosen = (near & ~holds[:, edges // 4]).nonzero()
    starts, sides, count = starts[chosen] - centres[lights], sides[chosen], rays.shape[1]
    turns = _cross(starts, sides)
    pairs, ray = _crossings(starts, sides, turns, count)
    if not len(pairs):
        return
    leaving, limit = (turns > 0)[pairs], (_PAST_THE_RIM * radii)[lights][pairs]
    distance = np.fmin(abs(turns[pairs] / _cross(_directions(count)[ray], sides[pairs])) + _SEAM * leaving, limit)
    slots = lights[pairs] * count + ray
    first, entry, way_out = _first_solid(slots, distance, leaving)
    pairs, depth = pairs[first], _LIT_DEPTH * radii[lights[pairs[first]]]
    slant = np.fmin(entry * (abs(sides) / abs(turns))[pairs], _LONGEST_SLANT)
    end = np.fmin(np.fmin(way_out, entry + depth * slant), limit[first])
    rays.reshape(-1, 2)[slots[first]] = np.stack([np.fmin(entry, end - _SHARPEST), end], axis=1)


def _cross(first: Points, second: Points) -> Floats:
    """It is positive where the second lies clockwise from the first."""
    return first.real * second.imag - first.imag * second.real


def _holding(polygons: Points, sides: Points, points: Points) -> Mask:
    """For each point, which polygons it lies in."""
    away, reach = (polygons[:, 0] + polygons[:, 2]) / 2 - points[:, None], abs(sides[:, 0]) + abs(sides[:, 1])
    holds: Mask = np.maximum(abs(away.real), abs(away.imag)) < reach + abs(sides[:, 3])
    point, polygon = holds.nonzero()
    holds[point, polygon] = (_cross(sides[polygon], points[point, None] - polygons[polygon]) >= 0).all(axis=1)
    return holds


def _outline(polygons: Points, sides: Points, whole: Mask) -> Indices:
    """The edges that are not shared by two neighbours, such as tiles. `whole` polygons and lines keep all of theirs."""
    whole = (whole | (_cross(sides[:, 0], sides[:, 1]) + _cross(sides[:, 2], sides[:, 3]) < 1e-6)).repeat(4)
    middles, sides = (polygons + sides / 2).ravel(), sides.ravel()
    _, groups = np.unique(np.rint((middles.real * np.pi + middles.imag) * 1e6), return_inverse=True)
    # Neighbours run along the edge that they share in opposite ways.
    unmatched = abs(np.bincount(groups, sides.real * np.pi + sides.imag + 1e9 * whole)) > 1e-6
    return (unmatched[groups] & (sides != 0)).nonzero()[0]


def _crossings(starts: Points, sides: Points, turns: Floats, count: int) -> tuple[Indices, Indices]:
    """Each place where a ray from 0 crosses an edge, as the edge and the ray."""
    ends = np.stack([starts, starts + sides])
    begin, end = np.ceil(around_diamond(ends.real, ends.imag) * (count / 4)).astype(np.intp)
    first, spans = np.where(turns > 0, begin, end), np.where(turns > 0, end - begin, begin - end) % count
    spans[spans > count // 2 + 1] = 0  # Rounding can swap the ends of an edge that points at the light.
    edges = np.arange(len(spans)).repeat(spans)
    return edges, (np.arange(len(edges)) + (first - spans.cumsum() + spans)[edges]) % count


def _first_solid(slots: Indices, distance: Floats, leaving: Mask) -> tuple[Indices, Floats, Floats]:
    """For each ray that has crossings: its nearest, that one's distance, and where the ray is next in the open."""
    order = np.argsort(slots * (distance.max() + 1) + distance)
    slots, distance, change = slots[order], distance[order], 1 - 2 * leaving[order]
    first = np.flatnonzero(np.diff(slots, prepend=-1))
    inside = change.cumsum()
    inside -= (inside[first] - change[first]).repeat(np.diff(first, append=len(slots)))
    return order[first], distance[first], np.minimum.reduceat(np.where(inside > 0, np.inf, distance), first)


@cache
def _directions(count: int) -> Points:
    around = np.arange(count) * 4 / count
    down = np.where(around < 2, around - 1, 3 - around)
    directions: Points = np.where(around < 2, 1, -1) * (1 - abs(down)) + 1j * down
    return directions
