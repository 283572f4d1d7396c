"""Many boxes against solids at once: `sliding`, on arrays."""

from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.solids import sliding, slopes
from flipcel.stage.solids.pieces import BOX, CEILING, FLOOR, LEFT, LIP, ONE_WAY, RIGHT, SLOPED, TOUCH, Solid, joined
from flipcel.stage.solids.sliding import MOST_STEPS, STRIDE

Floats = NDArray[np.float64]
Moved = tuple[Floats, Floats, NDArray[np.uint8]]
_BATCH = 1 << 13
_FEW = 64
"""Up to this many boxes are quicker to move one by one."""


def move(
    x: Floats, y: Floats, body: Floats, dx: Floats, dy: Floats, solids: Sequence[Solid], drop: NDArray[np.bool_]
) -> Moved:
    """The places after a move of any length, and the sides that touch there. `body` has shape (4, n)."""
    if 0 < len(x) <= _FEW:
        return _one_by_one(sliding.move, x, y, body, dx, dy, solids, drop)
    width, height = (np.maximum(body[axis + 2] - body[axis], STRIDE) for axis in (0, 1))
    steps = np.ceil(np.minimum(np.abs(dx) / width, np.abs(dy) / height)).clip(1, MOST_STEPS)
    if len(x) <= _BATCH and steps.max(initial=1) == 1:
        return _step(x, y, body, dx, dy, solids, drop)
    free_x, free_y = x + dx, y + dy
    x, y, dx, dy, sides = x.copy(), y.copy(), dx / steps, dy / steps, np.zeros(len(x), np.uint8)
    for first in range(0, len(x), _BATCH):
        some = np.arange(first, min(first + _BATCH, len(x)))
        while len(some):
            old_x, old_y = x[some], y[some]
            x[some], y[some], sides[some] = _step(old_x, old_y, body[:, some], dx[some], dy[some], solids, drop[some])
            steps[some] -= 1
            some = some[(steps[some] > 0) & ((x[some] != old_x) | (y[some] != old_y))]
    return np.where(abs(x - free_x) < 1e-9, free_x, x), np.where(abs(y - free_y) < 1e-9, free_y, y), sides


def _step(
    x: Floats, y: Floats, body: Floats, dx: Floats, dy: Floats, solids: Sequence[Solid], drop: NDArray[np.bool_]
) -> Moved:
    inner, areas = [], np.empty_like(body)
    for side, (place, distance) in enumerate([(x, dx), (y, dy)] * 2):
        inwards, furthest = (TOUCH, np.minimum) if side < 2 else (-TOUCH, np.maximum)
        inner.append(place + body[side] + inwards)
        np.add(inner[side] - 2 * inwards, furthest(distance, 0), out=areas[side])
    who, (start, upper, end, lower), kind = joined([solid.near_each(areas) for solid in solids])
    left, top, right, bottom = (each.take(who) for each in inner)
    whole, holds = kind == BOX, (kind != ONE_WAY) | ~drop[who] if drop.any() else True

    def any_of(pairs: NDArray[np.bool_]) -> NDArray[np.bool_]:
        found = np.zeros(len(x), np.bool_)
        found[who.take(pairs.nonzero()[0])] = True
        return found

    def limit(axis: int, distance: Floats, after: NDArray[np.bool_], before: NDArray[np.bool_]) -> Floats:
        """The place on one axis, held back by the pieces that lie after each box and before it."""
        place = (x, y)[axis] + distance
        for pairs, edge, side, nearest in (after, (start, upper), 2, np.minimum), (before, (end, lower), 0, np.maximum):
            boxes = who.take(chosen := (pairs & (distance > 0 if side else distance < 0).take(who)).nonzero()[0])
            nearest.at(place, boxes, edge[axis].take(chosen) - body[axis + side].take(boxes))
        return place

    below, beside, in_line = (
        (upper >= bottom) & holds,
        (upper < bottom) & (lower > top) & whole,
        (start < right) & (end > left),
    )
    standing = any_of(below & in_line & (upper <= bottom + 2 * TOUCH))
    hard = any_of((kind == SLOPED) | (beside & (in_line | (upper >= bottom + (TOUCH - LIP)))))
    new_x = limit(0, dx, beside & (start >= right), beside & (end <= left))

    left, right = (new_x + body[0] + TOUCH).take(who), (new_x + body[2] - TOUCH).take(who)
    in_line = (start < right) & (end > left)
    new_y = limit(1, dy, below & in_line, in_line & whole & (lower <= top))
    hard |= standing & (dy > 0) & (new_y > y + TOUCH)

    top, bottom = (new_y + body[1] + TOUCH).take(who), (new_y + body[3] - TOUCH).take(who)
    beside = (upper < bottom) & (lower > top) & whole
    touching = {
        FLOOR: in_line & holds & (upper >= bottom) & (upper <= bottom + 2 * TOUCH),
        CEILING: in_line & whole & (lower <= top) & (lower >= top - 2 * TOUCH),
        LEFT: beside & (end <= left) & (end >= left - 2 * TOUCH),
        RIGHT: beside & (start >= right) & (start <= right + 2 * TOUCH),
    }
    sides = np.zeros(len(x), np.uint8)
    for side, pairs in touching.items():
        sides |= any_of(pairs).view(np.uint8) * np.uint8(side)

    if len(some := hard.nonzero()[0]):
        case = x[some], y[some], body[:, some], dx[some], dy[some], solids, drop[some]
        new_x[some], new_y[some], sides[some] = _one_by_one(slopes.step, *case)
    return new_x, new_y, sides


def _one_by_one(
    rule: Callable[..., tuple[float, float, int]],
    x: Floats,
    y: Floats,
    body: Floats,
    dx: Floats,
    dy: Floats,
    solids: Sequence[Solid],
    drop: NDArray[np.bool_],
) -> Moved:
    columns = (each.tolist() for each in (x, y, body.T, dx, dy))
    new_x, new_y, sides = zip(*map(rule, *columns, repeat(solids), drop.tolist()), strict=True)
    return np.array(new_x, np.float64), np.array(new_y, np.float64), np.array(sides, np.uint8)
