"""What `collide` sets: the solids that stop a body, the rectangle that it stays in, and its `then`."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any, NamedTuple

import numpy as np

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.playback.track import REMOVE, Remove
from flipcel.stage.collision.single import Names
from flipcel.stage.moving.against import Against
from flipcel.stage.moving.boxes import box_of, boxes_of
from flipcel.stage.moving.rows import move_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.contact import Moved
from flipcel.stage.solids.many import Moves
from flipcel.stage.solids.slabs import FURTHEST, Edges, Mover
from flipcel.stage.store.rows import Floats, Indices

Reaction = Callable[[Any], object] | Remove
_FENCE = "fence_left", "fence_top", "fence_right", "fence_bottom"


class Collision(NamedTuple):
    """A call of `collide`, checked."""

    against: Against | None
    box: Names
    fence: Edges | None
    then: Reaction | None


def fence_of(inside: Any) -> Edges | None:
    if inside is None:
        return None
    if not np.iterable(inside) or len(values := list(inside)) != 4:
        raise FlipcelError(f"inside must be (x, y, w, h), such as level.bounds, not {inside!r:.60}")
    x, y, width, height = (number(each, "inside") for each in values)
    if width < 0 or height < 0:
        raise FlipcelError(f"inside is {width:g} by {height:g}; give (x, y, w, h), with a size that is not negative")
    return x, y, x + width, y + height


def check_reaction(then: object) -> None:
    if not (then is None or then is REMOVE or callable(then)):
        raise FlipcelError(f"then must be fc.REMOVE or a function that takes the sprite, not {then!r:.60}")


class Collider:
    """The solids and the box that some bodies share. Those bodies move in one call."""

    def __init__(self, scene: Scene, number: int, against: Against, box: Names) -> None:
        self._scene, self.number, self.against, self.box = scene, number, against, box
        self.has_solids, self.solids = bool(against), against.solids()
        """The solids are as they were in the last step."""

    def move(self, rows: Indices, boxes: Floats, moves: Moves) -> None:
        """Make some of its bodies' moves. One that is out of range, or not a number, goes unhindered."""
        columns, (x, y, dx, dy, _, _) = self._scene.arrays, moves
        if not self.has_solids:
            moves.unhindered()
        elif x.dot(x) + y.dot(y) + dx.dot(dx) + dy.dot(dy) < FURTHEST**2:
            mover = Mover.of(boxes, columns.gravity[rows] == 0, columns.dropping[rows], rows, dx == 0)
            mover = mover._replace(fence_of=self._fence_of) if columns.fenced else mover
            self.solids = move_rows(self._scene, self.against, mover, moves, as_bodies=True)
        elif len(rows) == 1:
            moves.unhindered()
        else:
            for half in slice(len(rows) // 2), slice(len(rows) // 2, None):
                self.move(rows[half], boxes[:, half], moves.take(half))

    def _fence_of(self, row: int) -> Edges:
        cells = self._scene.cells
        return cells.fence_left[row], cells.fence_top[row], cells.fence_right[row], cells.fence_bottom[row]


class Colliders:
    """A stage's colliders. The `collider` column holds each body's number, or 0."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._made = scene, 0
        self._by_key: dict[object, Collider] = {}
        self._bodies: list[tuple[Collider, Indices]] | None = None
        self._removals = 0
        self.reactions: dict[int, Reaction] = {}
        """By row. Only those count whose `reacts` column is set, since removal clears that."""

    def assign(self, rows: int | Indices, collision: Collision) -> None:
        """Have one row or many collide in this way from now on."""
        scene, (against, box, fence, then) = self._scene, collision
        columns = scene.cells if isinstance(rows, int) else scene.arrays
        self._bodies = None
        if against is None:
            columns.collider[rows] = columns.touching[rows] = 0
        else:
            if isinstance(rows, int):  # A sprite with no such box is refused now, and not in the middle of a step.
                box_of(scene, rows, box)
            elif len(rows):
                boxes_of(scene, rows, box)
            if (key := (against.key, box)) not in self._by_key:
                self._made += 1
                self._by_key[key] = Collider(scene, self._made, against, box)
                # Bodies that only tiles and objects stop go first, since others may stand on them.
                self._by_key = dict(sorted(self._by_key.items(), key=lambda each: bool(each[1].against.sprites)))
            columns.collider[rows] = self._by_key[key].number
        if fence or columns.fenced:
            for name, edge in zip(_FENCE, fence or (-inf, -inf, inf, inf), strict=True):
                columns.put(name, rows, edge)
        if then or columns.reacting:
            columns.put("reacts", rows, bool(then))
        if then:
            self.reactions.update(dict.fromkeys(np.ravel(rows).tolist(), then))

    def groups(self, numbers: Indices) -> Iterator[tuple[Collider, Indices]]:
        """Each collider with the places that have its number."""
        for collider in self._by_key.values():
            yield collider, (numbers == collider.number).nonzero()[0]

    def bodies(self) -> list[tuple[Collider, Indices]]:
        """Each collider with the rows of its bodies. One that has none left is forgotten."""
        scene = self._scene
        if self._bodies is None or self._removals != scene.removals:
            self._bodies = [each for each in self.groups(scene.arrays.collider[: scene.table.end]) if len(each[1])]
            self._by_key = {(collider.against.key, collider.box): collider for collider, _ in self._bodies}
            self._removals = scene.removals
        return self._bodies

    def numbered(self, number: int) -> Collider | None:
        return next((each for each in self._by_key.values() if each.number == number), None)


def touched(handle: Any) -> Iterator[Moved]:
    """What a `Contact` needs in order to list what some bodies touch."""
    scene = handle._scene
    for row in handle._members()[0].tolist():
        if scene.cells.touching[row] and (collider := scene.bodies.colliders.numbered(scene.cells.collider[row])):
            sprite = scene.sprite(row)
            yield sprite, sprite.x, sprite.y, box_of(scene, row, collider.box), collider.solids, False
