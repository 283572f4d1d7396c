"""Sprites as solids. Each is its `bounds`, at its unrounded place."""

from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import shape_of
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.loose import LooseSolid
from flipcel.stage.solids.slabs import FURTHEST, Slab, Solid
from flipcel.stage.store.rows import Floats, Indices

FEW = 8
"""Up to this many sprites are quicker to take one by one."""
_SHAPING = "x", "y", "life", "track", "start", "rate", "visible", "scale_x", "scale_y", "angle", "flip_x", "flip_y"


class SpriteSolid(LooseSolid):
    """Some sprites as they were at one moment. `x`, `y` and `lives` have a value for each slab."""

    of_sprites = True

    def __init__(self, scene: Scene, slabs: list[Slab] | Slab, x: Any, y: Any, lives: Any) -> None:
        super().__init__(slabs, scene.sprite)
        self._scene, self._x, self._y, self._lives = scene, x, y, lives

    @classmethod
    def of_few(cls, scene: Scene, rows: list[int], one_way: bool) -> "SpriteSolid":
        slabs, xs, ys, lives = [], [], [], []
        for row in rows:
            sprite, (left, top, right, bottom, *_) = scene.sprite(row), shape_of(scene, row, None)[2]
            x, y = sprite.x, sprite.y
            if abs(x + left) + abs(y + top) + abs(right) + abs(bottom) < FURTHEST:
                slabs.append(Slab(x + left, y + top, x + right, y + bottom, one_way, part=row))
                xs.append(x)
                ys.append(y)
                lives.append(scene.cells.life[row])
        return cls(scene, slabs, xs, ys, lives)

    @classmethod
    def of_edges(cls, scene: Scene, rows: Indices, edges: Floats, one_way: bool) -> "SpriteSolid":
        """`edges` has shape (4, n)."""
        if not (sound := abs(edges).sum(axis=0) < FURTHEST).all():
            rows, edges = rows[sound], edges[:, sound]
        x, y = places_of(scene, rows)
        return cls(scene, Slab.upright(edges, one_way, rows), x, y, scene.arrays.life[rows])

    @classmethod
    @np.errstate(all="ignore")
    def of_many(cls, scene: Scene, rows: Indices, one_way: bool) -> "SpriteSolid":
        shapes = Shapes.of(scene, rows, None, pixels=False)
        drawn = of_rows(pose, scene.many, shapes.rows, not scene.one.cels.smooth)[:2]
        rounding = np.subtract(places_of(scene, shapes.rows), drawn)
        return cls.of_edges(scene, shapes.rows, shapes.bounds() + np.tile(rounding, (2, 1)), one_way)

    def moved(self) -> tuple[Solid, float] | None:
        scene = self._scene
        if isinstance(self._x, list) and all(map(self._stays, self._listed or (), self._x, self._y)):
            return None
        with np.errstate(all="ignore"):
            x, y = places_of(scene, rows := self.slabs.part)
            dx, dy = x - self._x, y - self._y
            travel = np.maximum(abs(dx), abs(dy))
            follows = (travel < FURTHEST) & (scene.arrays.life[rows] == self._lives)
        if not (furthest := float(travel.max(initial=0, where=follows))):
            return None
        return self.with_slabs(self.slabs._replace(dx=np.where(follows, dx, 0), dy=np.where(follows, dy, 0))), furthest

    def _stays(self, slab: Slab, x: float, y: float) -> bool:
        sprite = self._scene.handles[slab.part]
        return sprite is None or (sprite.x == x and sprite.y == y)

    def owner(self, part: int) -> tuple[Any, None]:
        """None for a sprite that has since been removed."""
        life = np.asarray(self._lives)[self.slabs.part == part][0]
        return self._scene.sprite(part) if self._scene.cells.life[part] == life else None, None


def places_of(scene: Scene, rows: Indices) -> tuple[Floats, Floats]:
    """The `x` and `y` of some sprites on the stage, as arrays of their own."""
    if not scene.arrays.attached:
        return scene.arrays.x[rows], scene.arrays.y[rows]
    x, y = of_rows(pose, scene.many, rows, False)[:2]
    return x, y


@np.errstate(all="ignore")
def state_of(scene: Scene, rows: Indices) -> list[object]:
    """All that the shapes of some sprites depend on, in a form that is quick to compare."""
    parts = rows, scene.arrays.life[rows], cel_at(arrays, scene.many, rows), *of_rows(pose, scene.many, rows, False)
    values = [each.tobytes() if arrays.varies(each) else each for each in parts]
    return [scene.art.releases, values, _own_boxes(scene, rows)]


def stamp_of(scene: Scene, rows: Indices) -> list[object] | None:
    """The same, several times sooner. But it changes whenever time passes, and attached sprites have none."""
    columns, in_use = scene.arrays, scene.table.memory
    if columns.attached and arrays.any(columns.parent[rows] >= 0):
        return None
    values = [getattr(columns, name)[rows].tobytes() for name in _SHAPING if name in in_use]
    return [*scene.clock.now, scene.tracks.version, rows.tobytes(), values, _own_boxes(scene, rows)]


def _own_boxes(scene: Scene, rows: Indices) -> list[object]:
    own = rows[scene.table.column("composite")[rows]].tolist() if scene.arrays.composed else []
    return [scene.composites[row]._box() for row in own]
