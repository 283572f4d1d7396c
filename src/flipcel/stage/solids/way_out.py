"""Finding the nearest free place for a box that begins inside a solid."""

import math
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product

import numpy as np

from flipcel.numeric import scalars
from flipcel.sheet.frame import Point
from flipcel.stage.solids.faces import box_at, crossing, face, leading, overlaps
from flipcel.stage.solids.slabs import TOUCH, Edges, Mover, Slab, Solid, Solids
from flipcel.stage.store.rows import Floats

_DETOURS = 200
"""How many overlaps the search tries to undo, before it keeps to the four straight ways."""
_WIDENINGS = 24
"""How often the search among sprites doubles its reach."""
_MOST_STOPS = 128
"""How many places it tries along each axis. In a larger crowd it finds a near one, if not the nearest."""
_MOST_BEHIND_WALLS = 32
"""How many free places may prove to lie behind a wall before it looks further."""


def inside(solids: Iterable[Solid], mover: Mover, x: float, y: float) -> Iterator[Slab]:
    """The slabs that a box overlaps."""
    box = box_at(mover, x, y)
    return (slab for slab in _near(solids, mover, box) if overlaps(scalars, slab, box))


def room_of(mover: Mover, x: float, y: float) -> Edges:
    """How far a box may go before it leaves its fence. It is negative to the left and above."""
    if not mover.fence_of:
        return -math.inf, -math.inf, math.inf, math.inf
    left, top, right, bottom = (a - b for a, b in zip(mover.fence_of(mover.row), box_at(mover, x, y), strict=True))
    return min(left, 0.0), min(top, 0.0), max(right, 0.0), max(bottom, 0.0)


def out_of_solids(solids: Sequence[Solid], mover: Mover, x: float, y: float, confined: bool) -> Point | None:
    """The nearest place that overlaps nothing; upwards if there is a choice.

    A box that a solid has come into is `confined`: it may not pass through any other. It may then have no way out.
    """
    start_x, start_y, queue, seen, tried = x, y, [(0.0, y, x)], set[Point](), 0
    left, top, right, bottom = room_of(mover, x, y)
    while queue:
        _, y, x = heappop(queue)
        if not (left - TOUCH <= x - start_x <= right + TOUCH and top - TOUCH <= y - start_y <= bottom + TOUCH):
            continue
        if not (slabs := list(inside(solids, mover, x, y))):
            if confined and _free_share(solids, mover, start_x, start_y, x - start_x, y - start_y) < 1:
                continue
            return x, y
        tried, box = tried + len(slabs), box_at(mover, x, y)
        for axis, way in product((1, 0), (1.0, -1.0)):
            front = leading(scalars, box, axis, way)
            backs = {face(scalars, slab, box, axis, way, False)[0] - front for slab in slabs}
            for back in backs if tried < _DETOURS else [max(backs, key=abs)]:
                new_x, new_y = (x, y + back) if axis else (x + back, y)
                straight = new_x == start_x or new_y == start_y
                if (straight or tried < _DETOURS) and (key := (round(new_x, 7), round(new_y, 7))) not in seen:
                    seen.add(key)
                    heappush(queue, (math.hypot(new_x - start_x, new_y - start_y), new_y, new_x))
    return None


def out_of_sprites(sprites: Solids, walls: Sequence[Solid], mover: Mover, x: float, y: float) -> Point | None:
    """The same for a box that is only in sprites. It may pass more of those, but never through one of the walls.

    A crowd has too many overlaps to undo one by one, so this tries all the places within a reach at once.
    """
    box, fence = np.array(box_at(mover, x, y)), np.array(room_of(mover, x, y))
    reach = max(mover.right - mover.left, mover.bottom - mover.top, 1.0)
    for _ in range(_WIDENINGS):
        reach *= 2
        ways = (-reach, 0.0), (0.0, -reach), (reach, 0.0), (0.0, reach)
        free = np.array([sum(way) * _free_share(walls, mover, x, y, *way) for way in ways])
        room = np.where(abs(free) < abs(fence), free, fence)
        slabs = sprites.within(tuple(box + room))
        edges = np.array(slabs[:4])[:, (slabs.part != mover.row) & (slabs.one_way ^ True)]
        (across, in_x), (down, in_y) = (_stops(edges[axis::2], box[axis::2], room[axis::2]) for axis in (0, 1))
        rows, columns = (in_y @ in_x.T == 0).nonzero()
        dxs, dys, enclosed = across[columns], down[rows], abs(room).max() < reach
        for at in np.hypot(dxs, dys).argsort(kind="stable")[:_MOST_BEHIND_WALLS]:
            dx, dy = dxs.item(at), dys.item(at)
            if (enclosed or math.hypot(dx, dy) <= reach) and _free_share(walls, mover, x, y, dx, dy) == 1:
                return x + dx, y + dy
        if enclosed:
            break
    return None


def _stops(edges: Floats, box: Floats, room: Floats) -> tuple[Floats, Floats]:
    """Along one axis: the moves that put a box against some slab, and which slabs it is in line with after each."""
    before, after = edges[0] - box[1], edges[1] - box[0]
    moves = np.unique(np.concatenate([before, after, [0.0]]))
    moves = moves[(moves >= room[0] - TOUCH) & (moves <= room[1] + TOUCH), None]
    if len(moves) > _MOST_STOPS:
        moves = moves[np.linspace(0, len(moves) - 1, _MOST_STOPS).astype(np.intp)]
    return moves[:, 0], ((moves > before + TOUCH) & (moves < after - TOUCH)).astype(np.float64)


def _near(solids: Iterable[Solid], mover: Mover, area: Edges) -> Iterator[Slab]:
    for solid in solids:
        for slab in solid.near(*area):
            if not (slab.one_way or (solid.of_sprites and slab.part == mover.row)):
                yield slab


def _free_share(solids: Sequence[Solid], mover: Mover, x: float, y: float, dx: float, dy: float) -> float:
    """How much of a straight move a box makes before it enters a slab that it does not begin in."""
    share, box = 1.0, box_at(mover, x, y)
    area = box[0] + min(dx, 0.0), box[1] + min(dy, 0.0), box[2] + max(dx, 0.0), box[3] + max(dy, 0.0)
    for slab in _near(solids, mover, area):
        enters, leaves = crossing(scalars, slab, box, dx, dy, TOUCH)
        if 0 < enters < leaves:
            share = min(share, enters)
    return share
