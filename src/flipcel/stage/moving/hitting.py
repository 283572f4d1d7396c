"""`hits` on solids: tiles, and a map's objects."""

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


def hit_solids(thing: Any, solids: tuple[Solid, ...], handle: Any, box: str | None, pixels: bool) -> Any:
    """Whether a sprite overlaps the solids of some thing; a mask for many."""
    if not hasattr(handle, "_members") or hasattr(handle, "_hit_by") or pixels:
        raise FlipcelError(f"{thing!r} is hit by the bounds or a box of a sprite; give a sprite, and leave out pixels")
    if handle._count() != 0 and handle._scene is not thing._scene:
        check_stage(thing, handle._scene)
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
