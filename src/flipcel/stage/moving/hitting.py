"""`hits` on solids: tiles, and a map's objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.stage.collision.hitting import mask
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import shape_of
from flipcel.stage.moving.against import check_stage
from flipcel.stage.scene.attachments import check_box
from flipcel.stage.solids.pieces import FURTHEST, SLOPED, TOUCH, Edges, Solid, joined, near
from flipcel.stage.solids.slopes import overlaps
from flipcel.stage.store.rows import Floats, Indices


@np.errstate(all="ignore")
def _boxes(sprites: Any, box: str | None) -> tuple[Indices, Floats]:
    rows, positions = sprites._members()
    shapes = Shapes.of(sprites._scene, rows, box, pixels=False)
    if box is not None and len(rows) and not len(shapes.rows):
        check_box(sprites._sheets(), box)
    return np.arange(len(sprites))[positions][shapes.positions], shapes.bounds()


def edges_of(sprite: Any, box: str | None) -> Edges | None:
    """The upright rectangle that a sprite hits with, if any."""
    if sprite._row < 0:
        return None
    x, y, (left, top, right, bottom, *_) = shape_of(sprite._scene, sprite._row, box)
    return (x + left, y + top, x + right, y + bottom) if abs(x + y + left) < FURTHEST else None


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

    def _hit_by(self, handle: Any, box: str | None, pixels: bool) -> Any:
        return hit_solids(self._things, handle, box, pixels)


def hit_solids(things: Sequence[Any], handle: Any, box: str | None, pixels: bool) -> Any:
    """Whether a sprite overlaps any of some tile layers or map objects; a mask for many."""
    if not hasattr(handle, "_members") or hasattr(handle, "_hit_by") or pixels:
        raise FlipcelError("tiles and map objects are hit by a sprite's bounds or box; give a sprite, without pixels")
    solids: list[Solid] = []
    for thing in things:
        if handle._scene is not thing._scene and handle._count() != 0:
            check_stage(thing, handle._scene)
        solids += thing._hit_shapes()
    if handle._count() is None:
        if edges := edges_of(handle, box):
            for piece in near(solids, *edges):
                if overlaps(piece, edges):
                    return True
        return False
    positions, boxes = _boxes(handle, box)
    who, pieces, kind = joined([solid.near_each(boxes) for solid in solids])
    meets = ((pieces[:2] < boxes[2:, who] - TOUCH) & (pieces[2:] > boxes[:2, who] + TOUCH)).all(axis=0)
    found = np.zeros(len(positions), np.bool_)
    found[who[meets & (kind != SLOPED)]] = True
    for at in set(who[meets & ~found[who]].tolist()):
        area = boxes[:, at].tolist()
        found[at] = any(overlaps(piece, area) for piece in near(solids, *area))
    return mask(positions[found], len(handle))
