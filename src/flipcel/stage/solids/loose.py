"""Solids that are not on a grid: the shapes of a map's objects, and the boxes of sprites."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from flipcel.numeric.arrays import varies
from flipcel.stage.collision.overlaps import overlapping
from flipcel.stage.solids.slabs import FLOOR, TOUCH, Edges, Reached, Slab, Solid, stacked
from flipcel.stage.store.rows import Floats, Indices

_FEW = 32
"""Up to this many slabs are quicker to search one by one than with NumPy."""
_FEW_SOLIDS = 3


class LooseSolid:
    """Slabs that stay where they are: a list of them, or many. `thing` gives what a part is."""

    of_sprites = False

    def __init__(self, slabs: list[Slab] | Slab, thing: Callable[[int], Any]) -> None:
        self._thing = thing
        self._listed: list[Slab] | None = None
        self.compiled: Any = None
        if isinstance(slabs, Slab):
            self.slabs, self.sloped = slabs, bool(np.count_nonzero(slabs.sloped))
        else:
            self._listed, self.sloped = slabs, any(slab.sloped for slab in slabs)

    @cached_property
    def slabs(self) -> Slab:
        return stacked(self._listed or [])

    @cached_property
    def as_one_way(self) -> "LooseSolid":
        """The same, as floors only."""
        return LooseSolid(self.slabs._replace(one_way=True), self._thing)

    def with_slabs(self, slabs: Slab) -> Any:
        """A solid of the same things, with other slabs."""
        other = copy(self)
        other.slabs, other._listed, other.compiled = slabs, None, None
        return other

    def shift(self, slabs: Indices, dx: Floats, dy: Floats) -> None:
        """Move some of its slabs."""
        for edges, distance in zip(self.slabs[:4], (dx, dy, dx, dy), strict=True):
            edges[slabs] += distance
        self._listed = self.compiled = None

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        if (listed := self._listed) is not None and len(listed) <= _FEW:
            return [
                each for each in listed if each[0] < right and each[2] > left and each[1] < bottom and each[3] > top
            ]
        slabs = self.slabs
        close = (slabs.left < right) & (slabs.right > left) & (slabs.top < bottom) & (slabs.bottom > top)
        return [
            listed[at] if listed else Slab(*[each.item(at) if varies(each) else each for each in slabs])
            for at in close.nonzero()[0].tolist()
        ]

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        area, slab = overlapping(np.asarray(areas), np.array(self.slabs[:4]))
        order = slab.argsort(kind="stable") if self.sloped else slice(None)  # Only between slopes can a tie matter.
        return self.slabs.take(slab[order])._replace(area=area[order])

    def short_cut(self, x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
        left, top, right, bottom = x + body[0], y + body[1], x + body[2], y + body[3]
        across, down = abs(dx) + 2 * TOUCH, abs(dy) + 2 * TOUCH
        if not (slabs := self.near(left - across, top - down, right + across, bottom + down)):
            return x + dx, y + dy, 0
        floor = slabs[0]
        on_it = abs(floor.top - bottom) < TOUCH / 2 and floor.left < right - across and floor.right > left + across
        return (x + dx, y, FLOOR) if on_it and dy >= 0 and len(slabs) == 1 and not floor.sloped else None

    def moved(self) -> tuple[Solid, float] | None:
        return None

    def owner(self, part: int) -> tuple[Any, None]:
        return self._thing(part), None


class Merger:
    """Makes one solid of a long list of a map's objects, so that one search finds them all."""

    def __init__(self) -> None:
        self._given: list[Solid] = []
        self._merged: list[Solid] = []

    def merged(self, solids: list[Solid]) -> list[Solid]:
        """It is worked out again only when the solids are not the same ones as last time."""
        if len(solids) <= _FEW_SOLIDS:
            return solids
        if solids != self._given:
            loose = [each for each in solids if isinstance(each, LooseSolid)]
            owners = [(solid, slab) for solid in loose for slab in solid.near(-inf, -inf, inf, inf)]
            slabs = [slab._replace(part=part) for part, (_, slab) in enumerate(owners)]
            things = [solid.owner(slab.part)[0] for solid, slab in owners]
            others = [each for each in solids if not isinstance(each, LooseSolid)]
            self._given, self._merged = solids, [*others, LooseSolid(slabs, things.__getitem__)]
        return self._merged.copy()
