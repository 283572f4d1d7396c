"""What a move goes against, as solids."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import shape_of
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.loose import LooseSolid, OneWaySolid
from flipcel.stage.solids.pieces import Edges, Solid, near
from flipcel.stage.store.rows import Floats, Indices

_UNKNOWN = None, None
_SWARMS_KEPT = 13
"""Swarms share this many places for their last solids, so that one whose members come and go leaves no trail."""


def flattened(things: Any) -> list[Any]:
    """What a game gave to move against, as one list."""
    if things is None:
        return []
    if hasattr(things, "_solids"):
        return [things]
    if type(things) is not list and (isinstance(things, str) or not isinstance(things, Iterable)):
        raise FlipcelError(f"move goes against Tiles, sprites, a map's objects or a list of those, not {things!r:.60}")
    found = []
    for each in things:
        found += [each] if hasattr(each, "_solids") else flattened(each)
    return found


def solids_of(scene: Scene, mover: int, against: list[Any], one_way: list[Any]) -> tuple[Solid, ...]:
    """A thing gives the same solids until it changes, so a sprite can tell at once that nothing has."""
    solids: list[Solid] = []
    for each in against:
        solids += each._solids(scene, mover)
    for each in one_way:
        solids += map(OneWaySolid, each._solids(scene, mover))
    return tuple(solids)


def polygons_within(scene: Scene, against: Any, area: Edges) -> Floats:
    """The solids that reach into an area, as convex polygons of shape (n, 4, 2), clockwise from the top left.

    Floors that are one-way are left out. A polygon may have no area, and neighbours share edges.
    """
    corners = []
    for left, top, right, bottom, one_way, faces, _, _ in near(solids_of(scene, -1, flattened(against), []), *area):
        above, rise, below, fall = faces or (0, 0, bottom - top, 0)
        heights = above, above + rise * (right - left), below + fall * (right - left), below
        if not one_way:
            corners.append([(x, top + y) for x, y in zip((left, right, right, left), heights, strict=True)])
    return np.array(corners, np.float64).reshape(-1, 4, 2)


def check_stage(thing: Any, scene: Scene) -> None:
    if thing._scene is not scene:
        raise FlipcelError(f"{thing!r} is on another stage; use sprites, tiles and objects of one stage")


def sprite_solids(sprite: Any, scene: Scene, mover: int) -> tuple[Solid, ...]:
    """A sprite as a solid: its `bounds`, at its unrounded place."""
    check_stage(sprite, scene)
    if sprite._row in (-1, mover) or math.isnan((shape := shape_of(scene, sprite._row, None)[2])[0]):
        return ()
    x, y, key = sprite.x, sprite.y, ("solid", sprite._row)
    state, solid = scene.art.shapes.get(key, _UNKNOWN)
    if state != (state := (x, y, shape, sprite)):
        piece = x + shape[0], y + shape[1], x + shape[2], y + shape[3], False, None, 0
        solid = LooseSolid(
            [piece], lambda _: sprite, lambda _: (sprite.x - x, sprite.y - y) if sprite.alive else (0, 0)
        )
        scene.art.shapes[key] = state, solid
    return (solid,)


def swarm_solids(sprites: Any, scene: Scene, mover: int) -> tuple[Solid, ...]:
    """Many sprites as one solid."""
    if not len(rows := sprites._members()[0]):
        return ()
    check_stage(sprites, scene)
    rows, key = rows[rows != mover], ("solids", rows.item(0) % _SWARMS_KEPT)
    if scene.cells.composed and scene.arrays.composite[rows].any():  # Their shapes change in ways of their own.
        return (_solid_of_rows(sprites, scene, rows),)
    state, solid = scene.art.shapes.get(key, _UNKNOWN)
    parts = rows, scene.arrays.life[rows], cel_at(arrays, scene.many, rows), *of_rows(pose, scene.many, rows, False)
    if state != (state := [np.asarray(each).tobytes() for each in parts]):
        scene.art.shapes[key] = state, (solid := _solid_of_rows(sprites, scene, rows))
    return (solid,)


@np.errstate(all="ignore")
def _solid_of_rows(sprites: Any, scene: Scene, rows: Indices) -> Solid:
    shapes = Shapes.of(scene, rows, None, pixels=False)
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

    return LooseSolid(shapes.bounds() + np.tile(places - drawn, (2, 1)), kept.__getitem__, shift)
