"""What a move goes against, as solids."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import shape_of
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.loose import LooseSolid, OneWaySolid
from flipcel.stage.solids.pieces import Solid


def flattened(things: Any) -> Iterator[Any]:
    for each in things:
        if isinstance(each, Iterable) and not isinstance(each, str) and not hasattr(each, "_solids"):
            yield from flattened(each)
        elif each is not None:
            yield each


def solids_of(scene: Scene, mover: int, against: Any, one_way: Any) -> tuple[Solid, ...]:
    solids: list[Solid] = []
    for things, floors in (against, False), (one_way, True):
        for each in flattened([things]):
            if not hasattr(each, "_solids"):
                raise FlipcelError(
                    f"move goes against Tiles, sprites, a map's objects or a list of those, not {each!r:.60}"
                )
            found = each._solids(scene, mover)
            solids += map(OneWaySolid, found) if floors else found
    return tuple(solids)


def check_stage(thing: Any, scene: Scene) -> None:
    if thing._scene is not scene:
        raise FlipcelError(f"{thing!r} is on another stage; use sprites, tiles and objects of one stage")


def sprite_solids(sprite: Any, scene: Scene, mover: int) -> tuple[Solid, ...]:
    """A sprite as a solid: its `bounds`, at its unrounded place."""
    check_stage(sprite, scene)
    if sprite._row in (-1, mover) or math.isnan((shape := shape_of(scene, sprite._row, None)[2])[0]):
        return ()
    x, y, (left, top, right, bottom, *_) = sprite.x, sprite.y, shape
    piece = x + left, y + top, x + right, y + bottom, False, None, 0
    return (LooseSolid([piece], lambda _: sprite, lambda _: (sprite.x - x, sprite.y - y) if sprite.alive else (0, 0)),)


@np.errstate(all="ignore")
def swarm_solids(sprites: Any, scene: Scene, mover: int) -> tuple[Solid, ...]:
    """Many sprites as one solid."""
    if not len(rows := sprites._members()[0]):
        return ()
    check_stage(sprites, scene)
    shapes = Shapes.of(scene, rows[rows != mover], None, pixels=False)
    rows, lives = shapes.rows, scene.arrays.life[shapes.rows]
    places, drawn = (
        np.array(of_rows(pose, scene.many, rows, rounded)[:2]) for rounded in (False, not scene.one.cels.smooth)
    )
    kept = type(sprites)._of(scene, rows)

    def shift(part: int | None) -> tuple[float, float]:
        some = slice(None) if part is None else slice(part, part + 1)
        moved = np.nan_to_num(of_rows(pose, scene.many, rows[some], False)[:2] - places[:, some])
        moved *= scene.arrays.life[rows[some]] == lives[some]
        dx, dy = (abs(moved).max(axis=1, initial=0) if part is None else moved[:, 0]).tolist()
        return dx, dy

    return (LooseSolid(shapes.bounds() + np.tile(places - drawn, (2, 1)), kept.__getitem__, shift),)
