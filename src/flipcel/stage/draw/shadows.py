"""How far lights reach among solids: their rays, as `render/lighting.py` takes them.

Points are complex numbers, x + yj. A ray goes a little way into the first solid that it meets, which lights the near
face, but never out of the far side.
"""

from functools import cache, reduce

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
_PAIRS_AT_ONCE, _DISTANCE_BITS = 1 << 17, 22


def cast_rays(centres: Points, radii: Floats, polygons: Points, count: int) -> NDArray[np.float32]:
    """`count` rays, a power of 2, for each light, among convex polygons of shape (n, 4) whose corners run clockwise.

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
    lights, chosen = (near & ~holds.take(edges // 4, axis=1)).nonzero()
    starts, sides, count = starts[chosen] - centres[lights], sides[chosen], rays.shape[1]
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


def _holding(polygons: Points, sides: Points, points: Points) -> Mask:
    """For each point, which polygons it lies in."""
    xs, x = polygons.real, points.real[:, None]
    ys, y = polygons.imag, points.imag[:, None]
    holds: Mask = (reduce(np.minimum, xs.T) < x) & (x < reduce(np.maximum, xs.T))
    holds &= (reduce(np.minimum, ys.T) < y) & (y < reduce(np.maximum, ys.T))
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
