"""Moving rows of the table against solids, for `move` and for bodies alike.

Each sprite remembers the solids of its last move, as they were then, so that those that have moved since can carry it
or push it. The `solids` column holds their `id`, and the scene keeps them.
"""

import numpy as np

from flipcel.numeric import Ops, Values, arrays
from flipcel.numeric.arrays import varies
from flipcel.stage.moving.against import Against, among
from flipcel.stage.moving.sprite_solids import SpriteSolid
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids import many
from flipcel.stage.solids.faces import box_at
from flipcel.stage.solids.many import Moves
from flipcel.stage.solids.slabs import PRESSED, Mover, Solids
from flipcel.stage.store.rows import Indices
from flipcel.stage.store.table import Columns

_SPARE = 64


def remember(scene: Scene, rows: int | Indices, solids: Solids) -> None:
    """Note what one row or many have moved among."""
    kept = scene.last_solids
    if id(solids) not in kept:
        if len(kept) > scene.last_solids_in_use * 2 + _SPARE:
            in_use = set(np.abs(scene.table.column("solids")[scene.table.used()]).tolist())
            scene.last_solids = kept = {key: each for key, each in kept.items() if key in in_use}
            scene.last_solids_in_use = len(kept)
        kept[id(solids)] = solids
    (scene.cells if type(rows) is int else scene.arrays).put("solids", rows, id(solids))


def solids_before(scene: Scene, key: int) -> Solids | None:
    """The solids that a value of the `solids` column stands for, with how far each has moved since."""
    then: Solids | None = scene.last_solids.get(abs(key))
    return then and (then.moved() or then)


def still_pressed(ops: Ops, columns: Columns, rows: Values, x: Values, y: Values) -> Values:
    """The sides from which sprites were crushed in their last move, unless the game has put them elsewhere since."""
    return ops.where((columns.crushed_x[rows] == x) & (columns.crushed_y[rows] == y), columns.pressed[rows], 0)


def note_pressed(columns: Columns, rows: Values, x: Values, y: Values, sides: Values) -> None:
    for name, values in ("pressed", sides // PRESSED), ("crushed_x", x), ("crushed_y", y):
        columns.put(name, rows, values)


def move_rows(scene: Scene, against: Against, mover: Mover, moves: Moves, as_bodies: bool = False) -> Solids:
    """Make the moves of the sprites in `mover.row`, without writing their places. Gives the solids that they met.

    Sprites that stop each other do so by their bounds, or `as_bodies` by the boxes that they move as.
    """
    columns, rows = scene.arrays, mover.row
    if columns.crushing:
        moves.sides[:] = still_pressed(arrays, columns, rows, moves.x, moves.y)
    solids = remembered = against.solids(rows)
    if own := _own_solid(scene, against, mover, moves, as_bodies) if against.sprites else None:
        if not arrays.all(mover.top_down):  # Only then can one ride on another.
            remembered = Solids([*solids.all, own])
            own = own.with_slabs(own.slabs.take(np.arange(len(own.slabs.part))))
        solids = Solids([*solids.all, own], own=own)
    keys = columns.solids[rows]
    if not varies(keys) or not np.count_nonzero(keys != keys[0]):
        key = int(keys[0] if varies(keys) else keys)
        many.move(solids, solids if key == id(solids) else solids_before(scene, key), mover, moves)
    else:
        key = 0
        for each in np.unique(keys).tolist():
            _move_some(solids, solids_before(scene, each), mover, moves, (keys == each).nonzero()[0])
    if key != id(remembered):
        remember(scene, rows, remembered)
    if columns.crushing or (key != id(solids) and moves.sides.max() >= PRESSED):
        note_pressed(columns, rows, moves.x, moves.y, moves.sides)
    return solids


def _move_some(solids: Solids, then: Solids | None, mover: Mover, moves: Moves, some: Indices) -> None:
    many.move(solids, then, mover.take(some), theirs := moves.take(some))
    for column, values in zip(moves, theirs, strict=True):
        column[some] = values


def _own_solid(scene: Scene, against: Against, mover: Mover, moves: Moves, as_bodies: bool) -> SpriteSolid | None:
    """Those of the sprites that are among their own solids."""
    rows = mover.row
    stops = {one_way: among(scene, rows, chosen.rows()) for chosen, one_way in against.sprites}
    members = (stops.get(False, False) | stops.get(True, False)) & scene.arrays.visible[rows]
    if len(rows) == 1 or not np.count_nonzero(members):
        return None
    if as_bodies:
        edges = np.array(box_at(mover, moves.x, moves.y)).compress(members, axis=1)
        own = SpriteSolid.of_edges(scene, rows[members], edges, False)
    else:
        own = SpriteSolid.of_many(scene, rows[members], False)
    if True in stops:
        own.slabs = own.slabs._replace(one_way=~among(scene, own.slabs.part, rows[members & stops.get(False, False)]))
    return own
