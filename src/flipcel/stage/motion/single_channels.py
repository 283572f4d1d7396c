"""Channels that move one attribute of one thing.

Each writes a value once for each moment, so what a game writes over it stays until time moves on.
"""

from math import inf
from typing import Any

import numpy as np

from flipcel.numeric import arrays, scalars
from flipcel.stage.motion.curves import Curve, as_stored, blended
from flipcel.stage.motion.easing import OwnEase
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLORS
from flipcel.stage.store.parsing import packed_color
from flipcel.stage.store.records import Records

_FEW = 8
"""So many sprites are served sooner one by one."""
Trip = tuple[Any, Any, Any, float, float, float]
"""A value's start, distance and exact last value; then when it began, one leg's length and its duration, in flicks."""


class ObjectChannel:
    """An attribute of any object: a number, or a tuple of them, which for a colour are whole and from 0 to 255."""

    def __init__(self, thing: Any, name: str, curve: Curve, trip: Trip, is_color: bool) -> None:
        self._thing, self._name, self.curve, self._trip, self._is_color = thing, name, curve, trip, is_color
        *_, began, _, duration = trip
        self._written = began if duration else -inf
        self.until = inf
        """It writes no later value than the one for this time."""

    def write(self, time: float) -> None:
        if (time := min(time, self.until)) == self._written:
            return
        self._written, (start, distance, value, began, length, duration) = time, self._trip
        if time - began < duration:
            value = start + distance * float(self.curve.progress(scalars, time - began, length))
            if self._is_color:
                value = tuple(min(max(int(each + 0.5), 0), 255) for each in value.tolist())
            elif isinstance(value, np.ndarray):
                value = tuple(value.tolist())
        setattr(self._thing, self._name, value)


class _CurveGroup:
    """The rows of one column whose tweens share a curve. They are worked out together, as arrays."""

    def __init__(self, scene: Scene, name: str, curve: Curve) -> None:
        self._scene, self._name, self.curve, self._is_color = scene, name, curve, name in COLORS
        value = "(4,)f8" if self._is_color else "f8"
        times = dict.fromkeys(("last", "began", "length", "duration", "written"), "f8")
        self._records = Records(row=np.intp, start=value, distance=value, **times)
        self._written = -inf
        self.slots: dict[int, int] = {}
        """By row. They are kept together, from 0."""

    def add(self, row: int, trip: Trip) -> None:
        slot = self.slots[row] = len(self.slots)
        self._records.cover(slot + 1)
        c = self._records.arrays if self._is_color else self._records.cells
        c.start[slot], c.distance[slot], last, c.began[slot], c.length[slot], c.duration[slot] = trip
        c.row[slot], c.written[slot], c.last[slot] = row, c.began[slot], packed_color(last) if self._is_color else last

    def drop(self, row: int) -> None:
        slot, last = self.slots.pop(row), len(self.slots)
        if slot != last:
            for column in vars(self._records.arrays if self._is_color else self._records.cells).values():
                column[slot] = column[last]
            self.slots[self._records.cells.row[slot]] = slot

    def write_one(self, row: int, time: float) -> None:
        records, slot = self._records, self.slots[row]
        if (c := records.cells).written[slot] == time:
            return
        if self._is_color:
            self._write(arrays, records.arrays, self._scene.arrays, slot, time)
        elif time - c.began[slot] < c.duration[slot]:
            self._write(scalars, c, self._scene.cells, slot, time)
        else:
            getattr(self._scene.cells, self._name)[row], c.written[slot] = c.last[slot], time

    def write(self, time: float) -> None:
        if time == self._written:
            return
        self._written, at = time, slice(len(self.slots))
        if at.stop <= _FEW:
            for row in self.slots:
                self.write_one(row, time)
        else:
            stale = self._records.arrays.written[at] != time
            some = at if stale.all() else stale.nonzero()
            with np.errstate(all="ignore"):  # A start may be infinite.
                self._write(arrays, self._records.arrays, self._scene.arrays, some, time)

    def _write(self, m: Any, c: Any, columns: Any, at: Any, time: float) -> None:
        elapsed = time - c.began[at]
        progress = self.curve.progress(m, m.minimum(elapsed, c.duration[at]), c.length[at])
        values = as_stored(self._name, blended(c.start[at], c.distance[at], progress))
        if m.any(ended := elapsed >= c.duration[at]):
            values = m.where(ended, c.last[at], values)
        getattr(columns, self._name)[c.row[at]] = values
        c.written[at] = time


class ColumnChannel:
    """One column of the table, for all the single sprites that tween it."""

    def __init__(self, scene: Scene, name: str) -> None:
        self._scene, self._name, self._now = scene, name, scene.clock.now
        self._groups: dict[Curve, _CurveGroup] = {}
        self.rows: dict[int, _CurveGroup] = {}
        scene.table.allocate(name)

    def add(self, row: int, curve: Curve, trip: Trip) -> None:
        if (group := self._groups.get(curve)) is None:
            group = self._groups[curve] = _CurveGroup(self._scene, self._name, curve)
        self.rows[row] = group
        group.add(row, trip)

    def drop(self, row: int, time: float | None) -> None:
        """Leave a row as it is at a time, or with None untouched."""
        group = self.rows.pop(row)
        if time is not None:
            group.write_one(row, time)
        group.drop(row)
        if not group.slots and isinstance(group.curve.ease, OwnEase):
            del self._groups[group.curve]

    def write_one(self, row: int) -> None:
        if group := self.rows.get(row):
            group.write_one(row, self._now[group.curve.realtime])

    def write(self) -> None:
        for curve, group in self._groups.items():
            if group.slots:
                group.write(self._now[curve.realtime])
