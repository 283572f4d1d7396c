"""Channels: each moves one attribute, of one thing or of many sprites, along a curve."""

from typing import Any, NamedTuple

import numpy as np

from flipcel.numeric import arrays, scalars
from flipcel.stage.motion.easing import Ease
from flipcel.stage.scene import attributes
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLORS
from flipcel.stage.store.records import Records
from flipcel.stage.store.rows import Floats, Indices, Rows


class Curve(NamedTuple):
    """What many tweens may share of their timing."""

    ease: Ease
    yoyo: bool
    realtime: bool

    def progress(self, m: Any, elapsed: Any, length: Any) -> Any:
        """How far from the start to the target a value is, some flicks into a tween of legs of that length."""
        legs = elapsed / length
        if self.yoyo:
            return self.ease(1 - abs(legs - m.floor(legs / 2) * 2 - 1))
        return self.ease(legs - m.floor(legs))


class ObjectChannel:
    """An attribute of any object: a number, or a tuple of them, which for a colour are whole and from 0 to 255."""

    def __init__(self, thing: Any, name: str, start: Any, target: Any, is_color: bool) -> None:
        self.thing, self.name, self.start, self.target, self._is_color = thing, name, start, target, is_color

    def write(self, progress: float) -> None:
        if not isinstance(self.target, tuple):
            value: Any = self.start + (self.target - self.start) * progress
        else:
            value = tuple(a + (b - a) * progress for a, b in zip(self.start, self.target, strict=True))
        if self._is_color:
            value = tuple(min(max(int(each + 0.5), 0), 255) for each in value)
        setattr(self.thing, self.name, value)


class SingleChannels:
    """One column of many single sprites, whose tweens share a curve. They are worked out together, as arrays."""

    def __init__(self, scene: Scene, name: str, curve: Curve) -> None:
        self._scene, self.name, self.curve = scene, name, curve
        self._records = Records(
            row=np.intp, start=np.float64, distance=np.float64, began=np.float64, length=np.float64, limit=np.float64
        )
        self.slots: dict[int, int] = {}
        """By row. They are kept together, from 0."""

    def add(self, row: int, start: float, target: float, began: float, length: float, limit: float) -> None:
        slot = self.slots[row] = len(self.slots)
        self._records.cover(slot + 1)
        c = self._records.cells
        c.row[slot], c.start[slot], c.distance[slot] = row, start, target - start
        c.began[slot], c.length[slot], c.limit[slot] = began, length, limit

    def drop(self, row: int) -> None:
        slot, last = self.slots.pop(row), len(self.slots)
        if slot != last:
            for column in vars(self._records.cells).values():
                column[slot] = column[last]
            self.slots[self._records.cells.row[slot]] = slot

    def write_one(self, row: int, time: float) -> None:
        self._write(scalars, self._records.cells, self._scene.cells, self.slots[row], time)

    def write(self, time: float) -> None:
        if len(self.slots) > 4:
            self._write(arrays, self._records.arrays, self._scene.arrays, slice(len(self.slots)), time)
        else:
            for row in self.slots:
                self.write_one(row, time)

    def _write(self, m: Any, c: Any, columns: Any, at: Any, time: float) -> None:
        progress = self.curve.progress(m, m.minimum(time - c.began[at], c.limit[at]), c.length[at])
        getattr(columns, self.name)[c.row[at]] = c.start[at] + c.distance[at] * progress


class SwarmChannel:
    """One attribute of a swarm, or with no name only its timing. Members are kept in order of beginning.

    Those before `_ended` are done with, and those from `_begun` on still wait.
    """

    def __init__(
        self,
        scene: Scene,
        name: str,
        curve: Curve,
        length: float,
        duration: float,
        rows: Indices,
        begins: Floats,
        targets: Any,
    ) -> None:
        self._scene, self.name, self.curve, self._length, self._duration = scene, name, curve, length, duration
        order = np.argsort(begins, kind="stable")
        self._rows, self._begins = rows[order], begins[order]
        self._targets = np.broadcast_to(targets, (len(rows), 4) if name in COLORS else len(rows))[order].astype(
            np.float64
        )
        self._starts, self._distances = np.empty_like(self._targets), np.empty_like(self._targets)
        self._lives, self._removals = scene.arrays.life[self._rows], scene.removals
        self._ended = self._begun = 0
        self._note_run()

    @property
    def done(self) -> bool:
        return self._ended == len(self._rows)

    @property
    def empty(self) -> bool:
        """Whether every member has been removed or taken over."""
        return not len(self._rows)

    def beginning(self, time: float) -> tuple[Indices, Floats]:
        """The rows whose delays have passed since the last `begin`, and when."""
        if self._removals != self._scene.removals:
            self._removals = self._scene.removals
            self._keep(self._scene.arrays.life[self._rows] == self._lives)
        new = slice(self._begun, self._begins.searchsorted(time, "right"))
        return self._rows[new], self._begins[new]

    def begin(self, rows: Indices) -> None:
        """Take the starting values of the rows from `beginning`."""
        new = slice(self._begun, self._begun + len(rows))
        self._starts[new] = attributes.read(self._scene, self.name, rows) if self.name else 0
        self._distances[new], self._begun = self._targets[new] - self._starts[new], new.stop

    def write(self, time: float) -> Indices:
        """Move the members that have begun, and return the rows of those that have now ended."""
        ended = min(int(self._begins.searchsorted(time - self._duration, "right")), self._begun)
        ending, moving = slice(self._ended, ended), slice(ended, self._begun)
        if ended > self._ended:
            self._store(ending, (self._starts if self.curve.yoyo else self._targets)[ending])
        if self._begun > ended:
            together = self._begins[ended] == self._begins[self._begun - 1]
            self._store(
                moving, self._values(moving, time - (self._begins.item(ended) if together else self._begins[moving]))
            )
        self._ended = ended
        return self._rows[ending]

    def hand_over(self, rows: Indices, times: Any) -> None:
        """Leave these rows as they are at those times, and give them up."""
        when = np.full(self._scene.table.end + 1, np.nan)
        when[rows] = times
        when = when.take(self._rows, mode="clip")
        taken = ~np.isnan(when)
        if len(moving := taken[self._ended : self._begun].nonzero()[0] + self._ended):
            elapsed = np.maximum(when[moving] - self._begins[moving], 0)
            self._store(moving, (self._starts if self.curve.yoyo else self._targets)[moving])
            if len(moving := moving[elapsed < self._duration]):
                self._store(moving, self._values(moving, elapsed[elapsed < self._duration]))
        self._keep(~taken)

    def _values(self, at: Any, elapsed: Any) -> Any:
        progress = self.curve.progress(arrays, elapsed, self._length)
        values = self._distances[at] * (
            progress[:, None] if self.name in COLORS and arrays.varies(progress) else progress
        )
        values += self._starts[at]
        return values

    def _store(self, at: Any, values: Any) -> None:
        in_a_run = self._first_row is not None and isinstance(at, slice)
        rows: Rows = slice(at.start + self._first_row, at.stop + self._first_row) if in_a_run else self._rows[at]
        if self.name in COLORS:
            values = np.clip(values + 0.5, 0, 255).astype(np.uint8).view(np.uint32)[:, 0]
        if self.name:
            attributes.write(self._scene, self.name, rows, values)

    def _keep(self, kept: Any) -> None:
        if not kept.all():
            self._ended, self._begun = (int(np.count_nonzero(kept[:end])) for end in (self._ended, self._begun))
            for name in ("_rows", "_begins", "_targets", "_starts", "_distances", "_lives"):
                setattr(self, name, getattr(self, name)[kept])
            self._note_run()

    def _note_run(self) -> None:
        self._first_row = self._rows.item(0) if len(self._rows) and (np.diff(self._rows) == 1).all() else None
