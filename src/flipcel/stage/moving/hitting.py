"""`hits` on solids: tiles, and a map's objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flipcel.arguments import switch
from flipcel.errors import FlipcelError
from flipcel.stage.collision.hitting import checked_shapes, mask
from flipcel.stage.collision.single import BoxNames, Names, box_names, shapes_of
from flipcel.stage.moving.chosen import check_stage
from flipcel.stage.solids import many, one
from flipcel.stage.solids.faces import overlaps
from flipcel.stage.solids.loose import Merger
from flipcel.stage.solids.slabs import FURTHEST, Edges, Solids


class AreaShapes:
    """Some tile layers and map objects, as they are to a hit test."""

    def __init__(self, things: Sequence[Any]) -> None:
        self.things, self._merger = things, Merger()

    def solids(self, kept: bool = True) -> Solids:
        """Merging many objects pays only if this is `kept` for more tests."""
        solids = [solid for thing in self.things for solid in thing._hit_shapes().all]
        return Solids(self._merger.merged(solids) if kept else solids)


def parts_hit(solids: Solids, sprite: Any, box: Names) -> list[int]:
    """The parts of some solids that one sprite overlaps."""
    parts = []
    for x, y, (left, top, right, bottom, *_) in shapes_of(sprite._scene, sprite._row, box) if sprite.alive else ():
        if abs(x + y + left) < FURTHEST:
            edges: Edges = x + left, y + top, x + right, y + bottom
            parts += [slab.part for slab in solids.near(*edges) if overlaps(one.OPS, slab, edges)]
    return parts


class Areas:
    """A list of tile layers and map objects, which a sprite hits if it hits any."""

    __slots__ = ("_things",)

    def __init__(self, things: Sequence[Any]) -> None:
        for each in things:
            if not hasattr(each, "_hit_shapes"):
                raise FlipcelError(
                    f"hits takes a list of tiles or map objects, not of {each!r:.60}; group sprites with fc.Sprites"
                )
        self._things = things

    def _hit_by(self, handle: Any, box: BoxNames, pixels: bool) -> Any:
        return hit_solids(self._things, handle, box, pixels)


def area_of(thing: object) -> Any:
    """Tiles, a map's objects or a list of those, as one thing with `_hit_by`. None for anything else."""
    if isinstance(thing, list | tuple):
        return Areas(thing)
    return thing if hasattr(thing, "_hit_by") else None


def hit_solids(things: Sequence[Any], handle: Any, box: BoxNames, pixels: bool) -> Any:
    """Whether a sprite overlaps any of some tile layers or map objects; a mask for many."""
    if not hasattr(handle, "_members") or hasattr(handle, "_hit_by") or switch(pixels, "pixels"):
        raise FlipcelError("tiles and map objects are hit by a sprite's bounds or box; give a sprite, without pixels")
    for thing in things:
        if handle._scene is not thing._scene and handle._count() != 0:
            check_stage(thing, handle._scene)
    solids = things[0]._hit_shapes() if len(things) == 1 else AreaShapes(things).solids(kept=False)
    if handle._count() is None:
        return bool(parts_hit(solids, handle, box_names(box)))
    rows, positions = handle._members()
    with np.errstate(all="ignore"):
        shapes = checked_shapes(handle._scene, rows, box_names(box), pixels=False)
        slabs = solids.near_each(boxes := list(shapes.bounds()))
    hit = slabs.area[overlaps(many.OPS, slabs, many.OPS.spread_box(slabs, boxes))]
    return mask(np.arange(len(handle))[positions][shapes.positions[hit]], len(handle))
