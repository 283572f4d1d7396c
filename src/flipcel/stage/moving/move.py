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
from flipcel.stage.moving.bodies import bodies_of, body_of
from flipcel.stage.moving.riders import carry_many, place_many, ride_many, ride_one
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.solids import riding, sliding, swarm
from flipcel.stage.solids.contact import FLAGS, Contact
from flipcel.stage.solids.pieces import FURTHEST, Edges, Solid
from flipcel.stage.store.options import Numbers, Switch, Switches
from flipcel.stage.store.parsing import parse
from flipcel.stage.store.rows import Mask


def move_one(
    sprite: Any,
    dx: float,
    dy: float,
    against: Obstacles | None,
    box: str | None = None,
    one_way: Obstacles | None = None,
    drop: Switch = False,
) -> Contact[bool]:
    """Go as far as it can, sliding along solids and never passing through one.

    `against` is Tiles, a sprite, a swarm, a map's objects, or a list of those. `one_way` holds more of them, which are
    floors only. With `drop`, it falls through all such floors. Its shape is the named box, or else the opaque bounds
    of the default clip's first frame, widened to be symmetric about the pivot.
    """
    # It is written flat for an unattached sprite that meets the same one layer as last time.
    scene, c, row = sprite._scene, sprite._cells, sprite._row
    sides = None
    if box is None and one_way is None and not drop and sprite._place is c and type(against) is not list:
        try:
            solids, body = against._solids(scene, row), scene.tracks.body[c.track[row]]  # type: ignore[union-attr]
            if solids is c.solids[row]:
                if c.scaled and not c.scale_x[row] == 1.0 == c.scale_y[row]:
                    body = body_of(scene, row, None)
                x = c.x[row]
                y = c.y[row]
                # NumPy's 32-bit numbers would round the place.
                if type(reach := x + dx + dy) is float and abs(reach) < FURTHEST:
                    if (sides := solids[0].glide(x, y, body, dx, dy)) is not None:
                        c.x[row] = x = x + dx
                        if not sides:
                            c.y[row] = y = y + dy
                    elif abs(dx) < FURTHEST:
                        x, y, sides = sliding.sweep(x, y, body, dx, dy, solids, False)
                        c.x[row], c.y[row] = x, y
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            pass  # The general way says what is wrong, if anything is.
    if sides is None:
        x, y, sides, body, solids = _moved(sprite, dx, dy, against, box, one_way, drop)
    contact: Contact[bool] = Contact()
    contact.floor, contact.ceiling, contact.left, contact.right = FLAGS[sides]
    contact._move = sprite, x, y, body, solids, drop
    return contact


def _moved(
    sprite: Any, dx: Any, dy: Any, against: Any, box: str | None, one_way: Any, drop: Any
) -> tuple[float, float, int, Edges, tuple[Solid, ...]]:
    """Move a sprite. Gives its place, the sides that touch, its body and the solids."""
    scene, c, row = sprite._scene, sprite._cells, sprite._at()
    body = None if box is not None else scene.tracks.body[c.track[row]]
    if body is None or sprite._place is not c or (c.scaled and not c.scale_x[row] == 1.0 == c.scale_y[row]):
        body = body_of(scene, row, box)
    if one_way is None and hasattr(against, "_solids"):
        solids = against._solids(scene, row)
    else:
        against, one_way = flattened(against), flattened(one_way)
        solids = solids_of(scene, row, against, one_way)
    x, y = sprite.x, sprite.y
    if type(dx) is not float or type(dy) is not float:
        dx, dy = number(dx, "dx"), number(dy, "dy")
    if not (abs(x + dx) < FURTHEST and abs(y + dy) < FURTHEST):
        raise _too_far(x, y, dx, dy)
    if (before := c.solids[row]) is not solids:
        c.put("solids", row, solids)
        scene.after_advance[row] = partial(ride_one, sprite, against, one_way, box, not dx)
        if before and before != solids:
            x, y = riding.carried(x, y, body, before, solids, not dx)
    x, y, sides = sliding.move(x, y, body, dx, dy, solids, drop)
    sprite.x, sprite.y = x, y
    return x, y, sides, body, solids


def move_many(
    sprites: Any,
    dx: Numbers,
    dy: Numbers,
    *,
    against: Obstacles | None,
    box: str | None = None,
    one_way: Obstacles | None = None,
    drop: Switches = False,
) -> Contact[Mask]:
    """Have each member go as far as it can, sliding along solids and never passing through one.

    `dx`, `dy` and `drop` may be arrays, and each side of the result is a mask. See `Sprite.move` for the rest.
    """
    scene, count, (rows, positions) = sprites._scene, len(sprites), sprites._members()
    dx, dy, drop = (
        np.broadcast_to(each, count)[positions]
        for each in (parse("dx", dx, count), parse("dy", dy, count), parse("drop", drop, count) != 0)
    )
    sides = np.zeros(count, np.uint8)
    if not len(rows):
        return Contact.of_many(sides, tuple)
    against, one_way = flattened(against), flattened(one_way)
    if any(
        not hasattr(each, "_hit_by") and hasattr(each, "_members") and np.isin(each._members()[0], rows).any()
        for each in against + one_way
    ):
        # Sprites that block each other take turns, so that no two enter one gap.
        cases = zip(map(scene.sprite, rows.tolist()), dx.tolist(), dy.tolist(), drop.tolist(), strict=True)
        contacts = [move_one(each, a, b, against=against, box=box, one_way=one_way, drop=c) for each, a, b, c in cases]
        sides[positions] = [FLAGS.index((c.floor, c.ceiling, c.left, c.right)) for c in contacts]
        return Contact.of_many(sides, lambda: (each._move for each in contacts))
    solids, body = solids_of(scene, -1, against, one_way), bodies_of(scene, rows, box)
    x, y = (np.array(each) for each in of_rows(pose, scene.many, rows, False)[:2])
    if not (within := (abs(x + dx) < FURTHEST) & (abs(y + dy) < FURTHEST)).all():
        raise _too_far(*(each[within.argmin()] for each in (x, y, dx, dy)))
    carry_many(scene, rows, x, y, body, solids, still := dx == 0)
    riders = type(sprites)._of(scene, rows)
    scene.after_advance[rows.tobytes()] = partial(ride_many, riders, against, one_way, box, still)
    x, y, sides[positions] = swarm.move(x, y, body, dx, dy, solids, drop)
    place_many(sprites, positions, x, y)
    lives = scene.arrays.life[rows]

    def moves() -> Iterator[tuple[Any, ...]]:
        for at in np.flatnonzero((sides[positions] > 0) & (scene.arrays.life[rows] == lives)).tolist():
            yield scene.sprite(rows.item(at)), x.item(at), y.item(at), body[:, at].tolist(), solids, drop[at]

    return Contact.of_many(sides, moves)


def _too_far(x: float, y: float, dx: float, dy: float) -> FlipcelError:
    return FlipcelError(f"cannot move from ({x:g}, {y:g}) by ({dx:g}, {dy:g}); stay within {FURTHEST:,.0f} px of 0")
