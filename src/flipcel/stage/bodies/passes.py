"""Running the formulas of a step over many rows: compiled where that is at hand, and else on NumPy."""

from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.bodies import formulas
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.many import Moves, kernels_for
from flipcel.stage.store.rows import Floats, Indices, Rows

KERNELS = "flipcel.stage.bodies.compiled"


class Passes:
    """`rows` are in order, and `boxes` has shape (4, n). Both are contiguous, since kernels take them unchecked."""

    def __init__(self, scene: Scene) -> None:
        self._table, self._columns = scene.table, scene.arrays
        self._compiled_columns: Any = None
        self._version = -1

    def _kernels(self, count: int) -> Any:
        """They work on the table's own memory, so they cannot serve while the game holds an array that has left it."""
        table, kernels = self._table, kernels_for(KERNELS, count)
        if kernels is None or not table.detached_views.keys().isdisjoint(kernels.NAMES):
            return None
        for name in list(table.updaters):
            if name in kernels.NAMES:
                table.refresh(name, None)
        if self._version != table.version:
            self._compiled_columns, self._version = kernels.columns_of(table), table.version
        return kernels

    def launch(self, rows: Indices, boxes: Floats, seconds: float) -> Moves:
        """The moves that bodies would make in free space."""
        if kernels := self._kernels(count := len(rows)):
            places = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
            kernels.launch(self._compiled_columns, rows, boxes, seconds, *places)
            return Moves.of(*places)
        dx, dy = formulas.launch(arrays, self._columns, _as_run(rows), boxes, seconds)
        return Moves.of(self._columns.x[rows], self._columns.y[rows], dx, dy)

    def land(self, rows: Indices, boxes: Floats, seconds: float, moves: Moves) -> Indices:
        """Finish those moves, and give the rows that have a `then` to call."""
        if kernels := self._kernels(len(rows)):
            reacting = np.empty(len(rows), np.intp)
            return reacting[: kernels.land(self._compiled_columns, rows, boxes, seconds, *moves, reacting)]
        begun = formulas.land(arrays, self._columns, _as_run(rows), boxes, seconds, moves)
        return rows[begun] if arrays.varies(begun) else rows[:0]

    def steering(self, rows: Indices) -> Any:
        if kernels := self._kernels(len(rows)):
            kernels.steering(self._compiled_columns, rows, found := np.empty(len(rows), np.uint8))
            return found
        return formulas.steering(arrays, self._columns, _as_run(rows), np.uint8(1))


def _as_run(rows: Indices) -> Rows:
    """A slice where they lie together, which NumPy reads without a copy."""
    first, last = rows.item(0), rows.item(-1)
    return slice(first, last + 1) if last - first == len(rows) - 1 else rows
