"""Running the formulas of a step over many rows: compiled where that is at hand, and else on NumPy."""

from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.playback.auto_play import STEERINGS
from flipcel.stage.bodies import formulas
from flipcel.stage.bodies.meetings import Meeting, closer_look, meetings_with_sprites
from flipcel.stage.collision.hitting import HitOptions
from flipcel.stage.collision.single import Names
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.many import Moves, kernels_for
from flipcel.stage.store.rows import Floats, Indices, Mask, Rows

KERNELS = "flipcel.stage.bodies.compiled"
_MOST_PAIRS = 1 << 20
"""The kernel compares every pair, which beyond this is slower than NumPy's sorting."""
_MOST_MEETINGS = 4096


class ArrayPasses:
    """`rows` are in order, and `boxes` has shape (4, n)."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._columns = scene, scene.arrays

    def begin(self) -> Indices:
        """Forget how far sprites went in the last step, and give those that fly with nothing to stop them."""
        columns, used = self._columns, self._scene.table.used()
        columns.went_x[used] = columns.went_y[used] = 0.0
        rows: Indices = formulas.flies_free(columns, used).nonzero()[0]
        return rows

    def launch(self, rows: Indices, boxes: Floats, seconds: float) -> Moves:
        """The moves that bodies would make in free space."""
        dx, dy = formulas.launch(arrays, self._columns, _as_run(rows), boxes, seconds)
        return Moves.of(self._columns.x[rows], self._columns.y[rows], dx, dy)

    def land(self, rows: Indices, boxes: Floats, seconds: float, moves: Moves) -> Indices:
        """Finish those moves, and give the rows that have a `then` to call."""
        begun = formulas.land(arrays, self._columns, _as_run(rows), boxes, seconds, moves)
        return rows[begun] if arrays.varies(begun) else rows[:0]

    def fly(self, rows: Indices, boxes: Floats, seconds: float) -> Indices:
        """Both of those, for bodies that no solid stops."""
        (moves := self.launch(rows, boxes, seconds)).unhindered()
        return self.land(rows, boxes, seconds, moves)

    def steer(self, automatic: Mask, steady: Mask) -> tuple[Indices, Indices]:
        """The rows on `automatic` tracks, and their steerings, but for the pairs of the two that are `steady`."""
        tracks = self._columns.track[: self._scene.table.end]
        if not len(rows := automatic.take(tracks).nonzero()[0]):
            return rows, rows
        steerings = formulas.steering(arrays, self._columns, run := _as_run(rows), np.uint8(1))
        turning = (~steady.take(tracks[run] * STEERINGS + steerings)).nonzero()[0]
        return rows.take(turning), steerings.take(turning)

    def meetings(self, ones: Indices, others: Indices, options: HitOptions) -> list[Meeting]:
        return meetings_with_sprites(self._scene, ones, others, options)


class CompiledPasses(ArrayPasses):
    """The kernels take their arrays unchecked, so each must be contiguous."""

    def __init__(self, scene: Scene, kernels: Any) -> None:
        super().__init__(scene)
        self._kernels, self._world = kernels, kernels.CompiledWorld()
        self._found = np.empty((_MOST_MEETINGS, 5))
        self._box_numbers: dict[Names, Indices] = {}

    def begin(self) -> Indices:
        rows = np.empty(self._scene.table.used().stop, np.int64)
        self._struct = self._world.of(self._scene)  # Moving changes no track or cel, so it serves until `meetings`.
        return rows[: self._kernels.begin(self._struct, rows)]

    def launch(self, rows: Indices, boxes: Floats, seconds: float) -> Moves:
        count = len(rows)
        places = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
        self._kernels.launch(self._struct, rows, boxes, seconds, places)
        return Moves.of(*places)

    def land(self, rows: Indices, boxes: Floats, seconds: float, moves: Moves) -> Indices:
        reacting = np.empty(len(rows), np.int64)
        return reacting[: self._kernels.land(self._struct, rows, boxes, seconds, moves, reacting)]

    def fly(self, rows: Indices, boxes: Floats, seconds: float) -> Indices:
        reacting = np.empty(len(rows), np.int64)
        return reacting[: self._kernels.fly(self._struct, rows, boxes, seconds, reacting)]

    def steer(self, automatic: Mask, steady: Mask) -> tuple[Indices, Indices]:
        rows, steerings = np.empty(self._scene.table.end, np.int64), np.empty(self._scene.table.end, np.int64)
        count = self._kernels.steer(self._struct, automatic, steady, rows, steerings)
        return rows[:count], steerings[:count]

    def meetings(self, ones: Indices, others: Indices, options: HitOptions) -> list[Meeting]:
        boxes, room = (self._numbers(options.box), self._numbers(options.other_box)), np.empty((3, len(others)))
        if len(ones) * len(others) > _MOST_PAIRS:
            return super().meetings(ones, others, options)
        if (count := self._kernels.meet(self._world.of(self._scene), ones, others, *boxes, room, self._found)) <= 0:
            return super().meetings(ones, others, options) if count else []
        met: dict[tuple[int, int], tuple[float, bool]] = {}
        unsettled: dict[tuple[int, int], None] = {}
        for one, other, when, still, settled in self._found[:count].tolist():
            pair = int(one), int(other)
            if options.pixels or not settled:
                unsettled[pair] = None
            else:
                earlier, hits = met.get(pair, (when, False))
                met[pair] = min(when, earlier), hits or still > 0
        found = [(*pair, *meeting) for pair, meeting in met.items() if pair not in unsettled]
        return found + closer_look(self._scene, list(unsettled), options) if unsettled else found

    def _numbers(self, names: Names) -> Indices:
        if names not in self._box_numbers:
            self._box_numbers[names] = np.array([self._scene.art.box(name) for name in names or [None]], np.int64)
        return self._box_numbers[names]


class Passes:
    """Chooses between the two for each step."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._arrays = scene, ArrayPasses(scene)
        self._compiled: CompiledPasses | None = None

    def current(self, count: int) -> ArrayPasses:
        """Kernels write to the table's own memory, so they cannot serve while the game holds a detached view."""
        kernels = kernels_for(KERNELS, count)
        if kernels is None or not self._scene.table.detached_views.keys().isdisjoint(("x", "y", "vx", "vy")):
            return self._arrays
        self._compiled = self._compiled or CompiledPasses(self._scene, kernels)
        return self._compiled


def _as_run(rows: Indices) -> Rows:
    """A slice where they lie together, which NumPy reads without a copy."""
    first, last = rows.item(0), rows.item(-1)
    return slice(first, last + 1) if last - first == len(rows) - 1 else rows
