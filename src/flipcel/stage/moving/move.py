"""`move`, for one sprite and for many."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from flipcel.arguments import number, switch
from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.stage.collision.single import BoxNames
from flipcel.stage.moving.against import Against
from flipcel.stage.moving.boxes import box_of, boxes_of
from flipcel.stage.moving.rows import move_rows, note_pressed, remember, solids_before, still_pressed
from flipcel.stage.moving.sprite_solids import places_of
from flipcel.stage.scene import attributes
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids import one
from flipcel.stage.solids.contact import FLAGS, Contact, Moved
from flipcel.stage.solids.many import Moves
from flipcel.stage.solids.riding import CATCH
from flipcel.stage.solids.rule import LIP
from flipcel.stage.solids.slabs import FURTHEST, PRESSED, Mover, Solids
from flipcel.stage.store.options import Numbers, Switch, Switches
from flipcel.stage.store.parsing import parse
from flipcel.stage.store.rows import Indices, Mask

_PLAIN = float, int
"""NumPy's 32-bit numbers would round the place."""
_ROOM = 4
"""A move keeps within this many times its own length, whatever slopes it meets."""


def move_one(
    sprite: Any,
    dx: float,
    dy: float,
    against: Obstacles | None,
    box: BoxNames = None,
    one_way: Obstacles | None = None,
    drop: Switch = False,
    top_down: bool = False,
) -> Contact[bool]:
    """Go as far as it can, sliding along solids and never passing through one.

    `against` is Tiles, a sprite, a swarm, a kind, a map's objects, or a list of those. `one_way` holds more of them,
    which are floors only. With `drop`, it falls through all such floors. With `top_down` there is no up: it slides
    along every slanted face, and rides on nothing. Its shape is the named box, or else the opaque bounds of its idle
    or default clip's first frame, widened to be symmetric about the pivot.
    """
    scene, cells, row = sprite._scene, sprite._cells, sprite._row
    found = None
    # The short cut: a plain sprite meets the same one layer as last time, in free space or along a flat face.
    if box is None and one_way is None and drop is False and sprite._place is cells and hasattr(against, "_solids"):
        solids, body = against._solids(scene), scene.tracks.body[cells.track[row]]  # type: ignore[union-attr]
        if id(solids) == cells.solids[row] and body and type(dx) in _PLAIN and type(dy) in _PLAIN:
            if cells.scaled and not cells.scale_x[row] == 1.0 == cells.scale_y[row]:
                body = box_of(scene, row, None)
            x = cells.x[row]
            y = cells.y[row]
            if -FURTHEST < x + dx < FURTHEST and -FURTHEST < y + dy < FURTHEST:
                found = solids.short_cut(x, y, body, dx, dy)
    if found:
        x, y, sides = found
        cells.x[row] = x
        cells.y[row] = y
    else:
        body, before = box_of(scene, sprite._at(), box), cells.solids[row]
        obstacles = Against.of(scene, against, one_way)
        if type(dx) is not float or type(dy) is not float:
            dx, dy = number(dx, "dx"), number(dy, "dy")
        mover = Mover(*body, switch(top_down, "top_down"), switch(drop, "drop"), row, not dx)
        x, y, sides, solids = _moved(sprite, mover, dx, dy, obstacles)
        if id(solids) != before:
            scene.after_advance[row] = partial(_ride_one, sprite, obstacles, box, mover)
    contact: Contact[bool] = Contact()
    contact.floor, contact.ceiling, contact.left, contact.right, contact.crushed = FLAGS[sides]
    contact._moved = sprite, x, y, body, solids, drop
    return contact


def _moved(sprite: Any, mover: Mover, dx: float, dy: float, against: Against) -> tuple[float, float, int, Solids]:
    """Move a sprite. Gives its place, the sides that touch, and the solids."""
    scene, cells, row, x, y = sprite._scene, sprite._cells, mover.row, sprite.x, sprite.y
    if not (abs(x + dx) < FURTHEST and abs(y + dy) < FURTHEST):
        raise _too_far(x, y, dx, dy)
    key, reach = cells.solids[row], max(map(abs, mover[:4])) + _ROOM * (abs(dx) + abs(dy) + LIP) + CATCH
    solids = against.solids_near(x, y, reach, row)
    then = solids if key == id(solids) else solids_before(scene, key)
    if (travel := then.travel if then else 0) > CATCH:
        solids = against.solids_near(x, y, reach + travel, row)
    pressed = still_pressed(scalars, cells, row, x, y) if cells.crushing else 0
    if travel or mover.drop or not (found := solids.short_cut(x, y, mover[:4], dx, dy)):
        x, y, sides, _ = one.move(solids, then, mover, (x, y), (dx, dy), pressed, against.solids)
    else:
        x, y, sides = found
    sprite.x, sprite.y = x, y
    if cells.crushing or sides >= PRESSED:
        note_pressed(cells, row, x, y, sides)
    if key != id(solids):
        remember(scene, row, solids)
    return x, y, sides, solids


def move_many(
    sprites: Any,
    dx: Numbers,
    dy: Numbers,
    *,
    against: Obstacles | None,
    box: BoxNames = None,
    one_way: Obstacles | None = None,
    drop: Switches = False,
    top_down: bool = False,
) -> Contact[Mask]:
    """Have each member go as far as it can, sliding along solids and never passing through one.

    `dx`, `dy` and `drop` may be arrays, and each side of the result is a mask. See `Sprite.move` for the rest.
    """
    scene, count, (rows, positions) = sprites._scene, len(sprites), sprites._members()
    across, down = (np.full(count, parse(name, each, count))[positions] for name, each in (("dx", dx), ("dy", dy)))
    drops, sides = np.full(count, parse("drop", drop, count) != 0)[positions], np.zeros(count, np.int64)
    if not len(rows):
        return Contact.of_many(sides, tuple)
    obstacles = Against.of(scene, against, one_way)
    mover = Mover.of(boxes_of(scene, rows, box), switch(top_down, "top_down"), drops, rows, across == 0)
    moves = Moves.of(*places_of(scene, rows), across, down)
    if not (within := (abs(moves.x + across) < FURTHEST) & (abs(moves.y + down) < FURTHEST)).all():
        raise _too_far(*(each[within.argmin()] for each in moves[:4]))
    solids, sides[positions] = move_rows(scene, obstacles, mover, moves), moves.sides
    place(scene, rows, moves.x, moves.y)
    riders, lives = type(sprites)._of(scene, rows), scene.arrays.life[rows]
    scene.after_advance[rows.tobytes()] = partial(_ride_many, riders, obstacles, box, mover)

    def moved() -> Iterator[Moved]:
        bodies = np.transpose(mover[:4])
        for at in np.flatnonzero((moves.sides > 0) & (scene.arrays.life[rows] == lives)).tolist():
            yield (
                scene.sprite(rows.item(at)),
                moves.x.item(at),
                moves.y.item(at),
                bodies[at].tolist(),
                solids,
                drops[at],
            )

    return Contact.of_many(sides, moved)


def place(scene: Scene, rows: Indices, x: Any, y: Any) -> None:
    """Write the places of some sprites on the stage."""
    attributes.write(scene, "x", rows, x)
    attributes.write(scene, "y", rows, y)


def _too_far(x: float, y: float, dx: float, dy: float) -> FlipcelError:
    return FlipcelError(f"cannot move from ({x:g}, {y:g}) by ({dx:g}, {dy:g}); stay within {FURTHEST:,.0f} px of 0")


# Tweens move platforms after the game's update and before the picture is drawn. So a sprite that has moved is also
# carried once at the end of `advance`. If the arguments of its move no longer serve, its next move says so.


def _ride_one(sprite: Any, against: Against, box: BoxNames, last: Mover) -> None:
    scene, row = sprite._scene, sprite._row
    if row >= 0 and (then := solids_before(scene, scene.cells.solids[row])) and then.travel:
        with suppress(FlipcelError):
            mover = Mover.of(box_of(scene, row, box), last.top_down, last.drop, row, last.still)
            _moved(sprite, mover, 0.0, 0.0, against)
            scene.cells.solids[row] *= -1  # This keeps its next move off the short cut, so that it is carried again.


def _ride_many(sprites: Any, against: Against, box: BoxNames, last: Mover) -> None:
    scene, (rows, positions) = sprites._scene, sprites._members()
    if len(rows) and (then := solids_before(scene, scene.cells.solids[rows.item(0)])) and then.travel:
        moves = Moves.of(*places_of(scene, rows), np.zeros(len(rows)), np.zeros(len(rows)))
        with suppress(FlipcelError):
            mover = Mover.of(boxes_of(scene, rows, box), last.top_down, False, rows, last.still[positions])
            if (abs(moves.x) + abs(moves.y) < FURTHEST).all():
                move_rows(scene, against, mover, moves)
                place(scene, rows, moves.x, moves.y)
