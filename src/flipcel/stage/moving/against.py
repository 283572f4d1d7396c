"""What a move goes against, as solids."""

from contextlib import suppress
from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.geometry.pose import circle
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.moving.chosen import Chosen, check_stage, flattened, is_area
from flipcel.stage.moving.sprite_solids import FEW, SpriteSolid, stamp_of, state_of
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.loose import Merger
from flipcel.stage.solids.slabs import Edges, Solid, Solids
from flipcel.stage.store.rows import Floats, Indices

_MOST_KEPT = 64


class Against:
    """The `against` and `one_way` of a call, sorted out once."""

    def __init__(self, scene: Scene, against: list[Any], one_way: list[Any]) -> None:
        self._scene, self.key = scene, (tuple(against), tuple(one_way))
        self._areas = [(each, floor) for floor in (False, True) for each in self.key[floor] if is_area(each)]
        for area, _ in self._areas:
            check_stage(area, scene)
        chosen = [Chosen(scene, [each for each in things if not is_area(each)]) for things in self.key]
        self.sprites = [(each, bool(floor)) for floor, each in enumerate(chosen) if each]
        """The sprites that stop a box from every side, and those that are floors only."""
        self._last, self._merger = Solids(()), Merger()
        self._kept: dict[bool, tuple[list[object], SpriteSolid]] = {}
        self._stamped: dict[bool, tuple[object, SpriteSolid | None]] = {}

    def __bool__(self) -> bool:
        return bool(self._areas or self.sprites)

    @classmethod
    def of(cls, scene: Scene, against: Any, one_way: Any = None) -> "Against":
        """Games give the same things again and again, so the last few are kept."""
        kept: dict[object, Against] = scene.obstacles
        if one_way is None:
            with suppress(KeyError, TypeError):  # A flat list is its own key, and need not be gone through.
                return kept[tuple(against) if type(against) is list else (against,), ()]
        things = flattened(against), flattened(one_way)
        if (key := (tuple(things[0]), tuple(things[1]))) not in kept:
            if len(kept) >= _MOST_KEPT:
                del kept[next(iter(kept))]
            kept[key] = cls(scene, *things)
        return kept[key]

    def solids(self, but: Indices | None = None) -> Solids:
        """All of it as it is now, but for the sprites in some rows. It is the same object until something changes."""
        found = self._area_solids()
        for chosen, one_way in self.sprites:
            rows = chosen.rows()
            if len(rows := rows if but is None else rows[~among(self._scene, rows, but)]):
                found.append(self._kept_solid(rows, one_way))
        return self._as_solids(found)

    def solids_near(self, x: float, y: float, reach: float, but: int) -> Solids:
        """The same for one sprite's move. Of many sprites that keep changing, it takes only those within reach."""
        found = self._area_solids()
        for chosen, one_way in self.sprites:
            if len(rows := chosen.rows()) > FEW:
                if solid := self._steady_solid(rows, one_way):
                    found.append(solid)
                    continue
                xs, ys, reaches, _ = of_rows(circle, self._scene.many, rows)
                rows = rows[np.maximum(abs(xs - x), abs(ys - y)) < reaches + reach]
            if others := [row for row in rows.tolist() if row != but]:
                found.append(self._solid_of(np.array(others), one_way))
        return self._as_solids(found)

    def _steady_solid(self, rows: Indices, one_way: bool) -> SpriteSolid | None:
        """All of some sprites as one solid, if they are as they were at the last move."""
        stamp, (last, solid) = stamp_of(self._scene, rows), self._stamped.get(one_way, (None, None))
        if stamp and stamp == last:
            solid = solid or self._kept_solid(rows, one_way)
        elif solid and solid is not self._kept_solid(rows, one_way):  # It may be only that time has passed.
            solid = None
        self._stamped[one_way] = stamp, solid
        return solid

    def _kept_solid(self, rows: Indices, one_way: bool) -> SpriteSolid:
        state = state_of(self._scene, rows)
        if one_way not in self._kept or self._kept[one_way][0] != state:
            self._kept[one_way] = state, self._solid_of(rows, one_way)
        return self._kept[one_way][1]

    def _solid_of(self, rows: Indices, one_way: bool) -> SpriteSolid:
        if len(rows) <= FEW:
            return SpriteSolid.of_few(self._scene, rows.tolist(), one_way)
        return SpriteSolid.of_many(self._scene, rows, one_way)

    def _area_solids(self) -> list[Solid]:
        found = [
            solid.as_one_way if one_way else solid
            for area, one_way in self._areas
            for solid in area._solids(self._scene).all
        ]
        return self._merger.merged(found)

    def _as_solids(self, found: list[Solid]) -> Solids:
        if self._last.all != tuple(found):
            own = self._areas[0][0]._solids(self._scene) if self._areas else self._last
            self._last = own if own.all == tuple(found) else Solids(found)  # `move` knows a lone layer by its own.
        return self._last


def among(scene: Scene, rows: Indices, others: Indices) -> Any:
    """Which of some rows are among others."""
    chosen = np.zeros(scene.table.end, np.bool_)
    chosen[others] = True
    return chosen.take(rows)


def polygons_within(scene: Scene, against: Any, area: Edges) -> Floats:
    """The solids that reach into an area, as convex polygons of shape (n, 4, 2), clockwise from the top left.

    Floors that are one-way are left out. A polygon may have no area, and neighbours share edges.
    """
    slabs = Against.of(scene, against).solids().within(area)
    if arrays.any(slabs.one_way):
        slabs = slabs.take(~np.broadcast_to(slabs.one_way, slabs.area.shape))
    return slabs.corners()
