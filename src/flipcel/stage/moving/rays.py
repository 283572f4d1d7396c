"""`raycast`: the first solid on a line."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, overload

import numpy as np

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.numeric import Ops, Values
from flipcel.stage.moving.against import Against
from flipcel.stage.moving.chosen import flattened
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.solids import many, one
from flipcel.stage.solids.contact import Coordinate, Side
from flipcel.stage.solids.faces import crossing, face
from flipcel.stage.solids.slabs import FURTHEST, TOUCH, Slab, Solids
from flipcel.stage.store.options import Number, Numbers
from flipcel.stage.store.rows import Floats, Mask

_STRETCH = 32
"""A line is searched this many pixels at a time, and more once it is long, so that only the cells along it are read."""
_STRETCHES_AT_ONCE = 6
_HAIR = 1e-9


@dataclass(frozen=True, slots=True)
class RayHit(Generic[Side, Coordinate]):
    """What `fc.raycast` found. For many lines, each attribute is an array."""

    hit: Side
    """Whether a solid is on the line."""
    x: Coordinate
    """With `y`, where the line first meets a solid, or else its end."""
    y: Coordinate
    """See `x`."""

    def __bool__(self) -> bool:
        """Whether any line has hit."""
        return bool(np.any(self.hit))  # type: ignore[call-overload]


@overload
def raycast(  # type: ignore[overload-overlap]
    x0: Number, y0: Number, x1: Number, y1: Number, against: Obstacles | None
) -> RayHit[bool, float]: ...
@overload
def raycast(x0: Numbers, y0: Numbers, x1: Numbers, y1: Numbers, against: Obstacles | None) -> RayHit[Mask, Floats]: ...
def raycast(x0: Any, y0: Any, x1: Any, y1: Any, against: Obstacles | None) -> RayHit[Any, Any]:
    """The first solid on the line from one place to another, as for a line of sight. Any of the four may be an array.

    `against` takes what `move`'s does. A line that starts inside a solid hits there. One that only runs along a floor,
    or ends on one, hits nothing. A one-way platform stops only a line that comes down onto it.
    """
    solids, ends = _solids_of(against), (x0, y0, x1, y1)
    if all(isinstance(each, float | int) for each in ends):
        return _cast_one(solids, *[number(each, "an end of a ray") for each in ends])
    try:
        table = np.array(np.broadcast_arrays(*ends))
    except ValueError:
        raise FlipcelError("raycast takes numbers, or arrays that are all as long") from None
    if table.dtype.kind not in "iuf":
        raise FlipcelError(f"raycast takes numbers or arrays of them, not {ends!r:.80}")
    table = table.astype(np.float64)
    return _cast_one(solids, *table.tolist()) if table.ndim == 1 else _cast_many(solids, table)


def _solids_of(against: Obstacles | None) -> Solids:
    things = flattened(against)
    for thing in things:
        if not isinstance(thing, str) and (not hasattr(thing, "_count") or thing._count() != 0):
            return Against.of(thing._scene, things).solids()
    if kinds := [each for each in things if isinstance(each, str)]:
        raise FlipcelError(f"raycast cannot tell which stage {kinds[0]!r} is on; give stage.find({kinds[0]!r})")
    return Solids(())


def _stretches() -> Iterator[tuple[float, float]]:
    """From and to, in pixels along a line."""
    end = 0.0
    while True:
        start, end = end, end + max(_STRETCH, end / 16)
        yield start, end


def _area(ops: Ops, line: Values, start: Values, end: Values) -> Values:
    """The rectangle round a part of a line, between two shares of its length."""
    x, y, dx, dy = line
    x0, y0, x1, y1, edge = x + dx * start, y + dy * start, x + dx * end, y + dy * end, 2 * TOUCH
    return (
        ops.minimum(x0, x1) - edge,
        ops.minimum(y0, y1) - edge,
        ops.maximum(x0, x1) + edge,
        ops.maximum(y0, y1) + edge,
    )


def _entry(ops: Ops, slab: Slab, line: Values) -> Values:
    """The share of a line's length at which it enters a slab, or infinity."""
    x, y, dx, dy = line
    # A level line along an edge must pass over a floor, yet not between two tiles. So it counts as a hair higher.
    x, y = x - TOUCH * (dx == 0), y - TOUCH * (dy == 0)
    enters, leaves = crossing(ops, slab, (x, y, x, y), dx, dy, 0.0)
    hits = (enters <= leaves + _HAIR) & (leaves > _HAIR) & (enters < 1 - _HAIR)
    if ops.any(slab.one_way):
        x, y = x + dx * enters, y + dy * enters
        top, slope = face(ops, slab, (x, y, x, y), 1, 1.0, True)
        hits = hits & ((slab.one_way ^ True) | ((abs(top - y) <= 2 * TOUCH) & (dy > slope * dx)))
    return ops.where(hits, enters, math.inf)


def _cast_one(solids: Solids, x: float, y: float, end_x: float, end_y: float) -> RayHit[bool, float]:
    if not (abs(x) < FURTHEST and abs(y) < FURTHEST and abs(end_x) < FURTHEST and abs(end_y) < FURTHEST):
        raise FlipcelError(
            f"raycast cannot follow the line {x, y, end_x, end_y}; keep it within {FURTHEST:,.0f} px of 0"
        )
    dx, dy = end_x - x, end_y - y
    length, first = math.hypot(dx, dy) or 1.0, math.inf
    for start, end in _stretches():
        if start >= length * min(first, 1):
            break
        for slab in solids.near(*_area(one.OPS, (x, y, dx, dy), start / length, min(end / length, 1))):
            first = min(first, _entry(one.OPS, slab, (x, y, dx, dy)))
    return RayHit(True, x + dx * first, y + dy * first) if first <= 1 else RayHit(False, end_x, end_y)


@np.errstate(all="ignore")
def _cast_many(solids: Solids, ends: Floats) -> RayHit[Mask, Floats]:
    """A line whose ends are out of range, as a removed sprite's may be, hits nothing."""
    lines = np.concatenate([ends[:2], ends[2:] - ends[:2]]).reshape(4, -1)
    length, first = np.fmax(np.hypot(lines[2], lines[3]), TOUCH), np.full(lines.shape[1], np.inf)
    going, stretches = np.flatnonzero(abs(ends).max(axis=0) < FURTHEST), _stretches()
    while len(going):
        start, end = np.array(list(islice(stretches, _STRETCHES_AT_ONCE))).T
        stretch, line = (start[:, None] < length[going]).nonzero()
        line = going[line]
        shares = start[stretch] / length[line], np.fmin(end[stretch] / length[line], 1)
        slabs = solids.near_each(_area(many.OPS, lines[:, line], *shares))
        line = line[slabs.area]
        np.minimum.at(first, line, _entry(many.OPS, slabs, lines[:, line]))
        going = going[end[-1] < length[going] * np.fmin(first[going], 1)]
    hit = (share := first.reshape(ends.shape[1:])) <= 1
    x, y = np.where(hit, ends[:2] + (ends[2:] - ends[:2]) * share, ends[2:])
    return RayHit(hit, x, y)
