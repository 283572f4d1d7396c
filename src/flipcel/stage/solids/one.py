"""The rule for moving on Python numbers, for one box; and the search for a way out of a solid."""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import product
from types import SimpleNamespace
from typing import Any

from flipcel.numeric import scalars
from flipcel.stage.solids import riding, rule
from flipcel.stage.solids.faces import box_at, crossing, face, leading, overlaps
from flipcel.stage.solids.slabs import SIDES, STUCK, TOUCH, Mover, Slab, Solid, Solids

_DETOURS = 200
"""How many overlaps the search for a way out tries to undo, before it keeps to the four straight ways."""


def _look(
    solids: Solids, mover: Mover, left: float, top: float, right: float, bottom: float
) -> tuple[list[Slab], bool]:
    """The slabs near an area that can stop a box."""
    found = []
    for solid in solids.all:
        slabs = solid.near(left, top, right, bottom)
        found += [slab for slab in slabs if slab.part != mover.row] if solid.of_sprites else slabs
    if mover.drop:
        found = [slab for slab in found if not slab.one_way]
    return found, bool(found)


OPS: Any = SimpleNamespace(
    **{name: getattr(scalars, name) for name in ("any", "all", "where", "floor", "minimum", "maximum")},
    look=_look,
    spread=lambda slab, value: value,
    spread_box=lambda slab, box: box,
    filled=lambda like, value: value,
    mark=lambda slab, chosen, bit, bits: bits | bit if chosen else bits,
    least=lambda slab, found, best: found if found[0] < best[0] else best,
)


def move(
    solids: Solids,
    then: Solids | None,
    mover: Mover,
    place: tuple[float, float],
    distance: tuple[float, float],
    pressed: int,
    all_solids: Callable[[], Solids] | None = None,
) -> tuple[float, float, int, float]:
    """As `rule.move`, for a box that is first carried by the solids of its last move, and freed if it is stuck.

    Its way out may be long, so give `all_solids` if `solids` holds only those that are near.
    """
    x, y = place
    if then and then.travel:
        x, y, pushed = riding.carry(OPS, then, solids, mover, x, y)
        pressed = pressed or pushed
    moved: tuple[float, float, int, float] = rule.move(OPS, solids, mover, x, y, *distance, pressed)
    if moved[2] >= STUCK:
        solids = all_solids() if all_solids else solids
        way_out = _way_out(solids, mover, x, y, confined=then is not None and not _inside(then, mover, *place))
        moved = rule.move(OPS, solids, mover, *(way_out or (x, y)), *distance, SIDES)
    return moved


def touches(solids: Solids, mover: Mover, x: float, y: float) -> Iterator[tuple[int, Solid, int]]:
    """Each slab that a box touches: the sides that do, the slab's solid, and its part."""
    for solid in solids.all:
        for slab in rule.slabs_on_the_way(OPS, Solids([solid]), mover, x, y, 0.0, 0.0)[0]:
            if sides := rule.touching(OPS, [slab], mover, x, y):
                yield sides, solid, slab.part


def _inside(solids: Solids, mover: Mover, x: float, y: float) -> list[Slab]:
    box = box_at(mover, x, y)
    return [slab for slab in _look(solids, mover, *box)[0] if not slab.one_way and overlaps(OPS, slab, box)]


def _way_out(solids: Solids, mover: Mover, x: float, y: float, confined: bool) -> tuple[float, float] | None:
    """The nearest place that overlaps nothing; upwards if there is a choice.

    A box that a solid has come into is `confined`: it may not pass through any other. It may then have no way out.
    """
    start_x, start_y, queue, seen, tried = x, y, [(0.0, y, x)], set[tuple[float, float]](), 0
    while queue:
        _, y, x = heappop(queue)
        if not (inside := _inside(solids, mover, x, y)):
            if confined and _passes_through(solids, mover, start_x, start_y, x - start_x, y - start_y):
                continue
            return x, y
        tried, box = tried + len(inside), box_at(mover, x, y)
        for axis, way in product((1, 0), (1.0, -1.0)):
            backs = {face(OPS, slab, box, axis, way, False)[0] - leading(OPS, box, axis, way) for slab in inside}
            for back in backs if tried < _DETOURS else [max(backs, key=abs)]:
                new_x, new_y = (x, y + back) if axis else (x + back, y)
                straight = new_x == start_x or new_y == start_y
                if (straight or tried < _DETOURS) and (key := (round(new_x, 7), round(new_y, 7))) not in seen:
                    seen.add(key)
                    heappush(queue, (math.hypot(new_x - start_x, new_y - start_y), new_y, new_x))
    return None


def _passes_through(solids: Solids, mover: Mover, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether a straight move would enter a slab that the box does not begin in."""
    box = box_at(mover, x, y)
    for slab in rule.slabs_on_the_way(OPS, solids, mover, x, y, dx, dy)[0]:
        enters, leaves = crossing(OPS, slab, box, dx, dy, TOUCH)
        if 0 < enters < leaves and not slab.one_way:
            return True
    return False
