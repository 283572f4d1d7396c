"""Sprites that ride on moving solids.

Each sprite keeps the solids of its last move, as they were then. It is carried at its next move, and also once at the
end of `advance`, since tweens move platforms after the game's update and before the picture is drawn.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.moving.against import flattened, solids_of
from flipcel.stage.moving.bodies import bodies_of, body_of
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids import riding
from flipcel.stage.solids.pieces import TOUCH, Solid, joined
from flipcel.stage.store.rows import Floats, Indices, Mask


def _moved(solids: tuple[Solid, ...] | None) -> list[Solid]:
    return [solid for solid in solids or () if any(solid.shift(None))]


def ride_one(sprite: Any, against: Any, one_way: Any, box: str | None, still: bool) -> None:
    """Carry a sprite, given the arguments of its last move. If they no longer serve, its next move says so."""
    scene, row = sprite._scene, sprite._row
    if row >= 0 and _moved(before := scene.cells.solids[row]):
        with suppress(FlipcelError):
            scene.cells.solids[row] = solids = solids_of(scene, row, flattened(against), flattened(one_way))
            body = body_of(scene, row, box)
            sprite.x, sprite.y = riding.carried(sprite.x, sprite.y, body, before, solids, still)


def ride_many(sprites: Any, against: Any, one_way: Any, box: str | None, still: Mask) -> None:
    """The same for many."""
    scene, (rows, positions) = sprites._scene, sprites._members()
    if len(rows) and _moved(scene.cells.solids[rows.item(0)]):
        x, y = (np.array(each) for each in of_rows(pose, scene.many, rows, False)[:2])
        with suppress(FlipcelError):
            solids = solids_of(scene, -1, against, one_way)
            carry_many(scene, rows, x, y, bodies_of(scene, rows, box), solids, still[positions])
            place_many(sprites, positions, x, y)


def carry_many(
    scene: Scene, rows: Indices, x: Floats, y: Floats, body: Floats, solids: tuple[Solid, ...], still: Mask
) -> None:
    """Change the places of those that ride, and keep the solids."""
    scene.cells.use("moving")
    before = scene.arrays.solids[rows].tolist()
    if (alike := before.count(before[0]) == len(before)) and before[0] == solids:
        return
    for then in [before[0]] if alike else set(before):
        if moved := _moved(then):
            feet = np.nan_to_num(body + np.array([x, y, x, y]))
            feet[1], feet[3] = feet[3] - TOUCH, feet[3] + riding.CATCH
            for at in set(joined([solid.near_each(feet) for solid in moved]).area.tolist()):
                if before[at] == then:
                    x[at], y[at] = riding.carried(x.item(at), y.item(at), body[:, at].tolist(), then, solids, still[at])
    scene.arrays.solids[rows] = np.fromiter([solids], object)


def place_many(sprites: Any, positions: Indices | slice, x: Floats, y: Floats) -> None:
    """Write the places of the living members."""
    for name, values in ("x", x), ("y", y):
        placed = np.zeros(len(sprites))
        placed[positions] = values
        setattr(sprites, name, placed)
