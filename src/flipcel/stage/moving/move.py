"""`move`, for one sprite and for many."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.moving.against import flattened, solids_of
from flipcel.stage.moving.bodies import FURTHEST, bodies_of, body_of
from flipcel.stage.moving.riders import carry_many, place_many, ride_many, ride_one
from flipcel.stage.solids import riding, sliding, swarm
from flipcel.stage.solids.contact import Contact
from flipcel.stage.solids.sliding import STRIDE, step
from flipcel.stage.store.parsing import parse

_PLAIN = float, int


def move_one(
    sprite: Any, dx: float, dy: float, *, against: Any, box: str | None = None, one_way: Any = None, drop: bool = False
) -> Contact:
    """See `Handle.move`."""
    scene, c, place, row = sprite._scene, sprite._cells, sprite._place, sprite._row
    if row < 0:
        sprite._at()
    body = None if box is not None else scene.art.shapes.get(scene.tracks.all[c.track[row]].sheet)
    if body is None or place is not c or (c.scaled and not c.scale_x[row] == 1 == c.scale_y[row]):
        body = body_of(scene, row, box)
    try:
        solids = against._solids(scene, row) if one_way is None else None
    except AttributeError:
        solids = None
    if solids is None:
        against, one_way = list(flattened([against])), list(flattened([one_way]))
        solids = solids_of(scene, row, against, one_way)
    x, y = place.x[row], place.y[row]
    if type(dx) not in _PLAIN or type(dy) not in _PLAIN:
        dx, dy = number(dx, "dx"), number(dy, "dy")
    if not -FURTHEST < x + dx < FURTHEST > y + dy > -FURTHEST:
        raise _too_far(x, y, dx, dy)
    if (before := c.solids[row]) != solids:
        c.put("solids", row, solids)
        scene.after_advance[row] = partial(ride_one, sprite, against, one_way, box, not dx)
        if before:
            x, y = riding.carried(x, y, body, before, solids, not dx)
    short = -STRIDE <= dx <= STRIDE or -STRIDE <= dy <= STRIDE
    x, y, sides = (step if short else sliding.move)(x, y, body, dx, dy, solids, drop)
    if place is c:
        c.x[row] = x
        c.y[row] = y
    else:
        sprite.x, sprite.y = x, y
    return Contact(sides, (sprite, x, y, body, solids, drop))


def move_many(
    sprites: Any, dx: Any, dy: Any, *, against: Any, box: str | None = None, one_way: Any = None, drop: Any = False
) -> Contact:
    """See `Handle.move`."""
    scene, count, (rows, positions) = sprites._scene, len(sprites), sprites._members()
    dx, dy, drop = (
        np.broadcast_to(each, count)[positions]
        for each in (parse("dx", dx, count), parse("dy", dy, count), parse("drop", drop, count) != 0)
    )
    sides = np.zeros(count, np.uint8)
    if not len(rows):
        return Contact(sides, None)
    against, one_way = list(flattened([against])), list(flattened([one_way]))
    if any(
        not hasattr(each, "_hit_by") and hasattr(each, "_members") and np.isin(each._members()[0], rows).any()
        for each in against + one_way
    ):
        # Sprites that block each other take turns, so that no two enter one gap.
        cases = zip(map(scene.sprite, rows.tolist()), dx.tolist(), dy.tolist(), drop.tolist(), strict=True)
        contacts = [move_one(each, a, b, against=against, box=box, one_way=one_way, drop=c) for each, a, b, c in cases]
        sides[positions] = [each._sides for each in contacts]
        return Contact(sides, lambda: (each._move for each in contacts))
    solids, body = solids_of(scene, -1, against, one_way), bodies_of(scene, rows, box)
    x, y = (np.array(each) for each in of_rows(pose, scene.many, rows, False)[:2])
    if not (within := (abs(x + dx) < FURTHEST) & (abs(y + dy) < FURTHEST)).all():
        raise _too_far(*(each[within.argmin()] for each in (x, y, dx, dy)))
    if carry_many(scene, rows, x, y, body, solids, still := dx == 0):
        riders = type(sprites)._of(scene, rows)
        scene.after_advance[rows.tobytes()] = partial(ride_many, riders, against, one_way, box, still)
    x, y, sides[positions] = swarm.move(x, y, body, dx, dy, solids, drop)
    place_many(sprites, positions, x, y)
    lives = scene.arrays.life[rows]

    def moves() -> Iterator[tuple[Any, ...]]:
        for at in np.flatnonzero((sides[positions] > 0) & (scene.arrays.life[rows] == lives)).tolist():
            yield scene.sprite(rows.item(at)), x.item(at), y.item(at), body[:, at].tolist(), solids, drop[at]

    return Contact(sides, moves)


def _too_far(x: float, y: float, dx: float, dy: float) -> FlipcelError:
    return FlipcelError(f"cannot move from ({x:g}, {y:g}) by ({dx:g}, {dy:g}); stay within {FURTHEST:,.0f} px of 0")
