"""The channel that moves one attribute of a swarm."""

from math import inf
from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.motion.curves import Curve, as_stored, blended, color_path
from flipcel.stage.motion.targets import Plan
from flipcel.stage.scene import attributes
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLORS, STORED
from flipcel.stage.store.rows import Floats, Indices, Mask, Rows

_CHUNK = 16_000
"""So many members at once keep NumPy's temporary arrays small enough to be reused."""


class SwarmChannel:
    """Members are given and kept in order of beginning. With no name, it only keeps their time.

    Those before `_ended` are done with, and those from `_begun` on still wait.
    """

    def __init__(
        self, scene: Scene, name: str, plan: Plan, realtime: bool, rows: Indices, begins: Floats, targets: Any
    ) -> None:
        self._scene, self.name, self._length, self._duration = scene, name, plan.length, plan.duration
        self.curve: Curve = plan.curve(realtime)
        self.rows, self.begins, self._lasts = rows, begins, targets.astype(np.float64)
        self._starts, self._distances = np.empty_like(self._lasts), np.empty_like(self._lasts)
        self._lives, self._removals = scene.arrays.life[rows], scene.removals
        self._ended = self._begun = 0
        self._written = -inf
        self.until = inf
        """It writes no later values than those for this time."""
        self.span = range(rows.min(), rows.max() + 1)
        """No member lies outside these rows."""
        attached = name in ("x", "y") and arrays.any(scene.arrays.parent[rows] >= 0)
        self.can_wait = not name or (name in STORED and not attached)
        """Whether its values are a column's own, and so can be written when that is used."""
        self._note_run()

    @property
    def next_end(self) -> float:
        """When the next member ends. It is infinite once all have."""
        return self.begins.item(self._ended) + self._duration if self._ended < len(self.rows) else inf

    def forget_removed(self) -> None:
        if self._removals != self._scene.removals:
            self._removals = self._scene.removals
            self._keep(self._scene.arrays.life[self.rows] == self._lives)

    def beginning(self, time: float) -> slice | None:
        """The members whose delays have passed since the last `begin`."""
        if self._begun == len(self.rows) or self.begins.item(self._begun) > time:
            return None
        return slice(self._begun, int(self.begins.searchsorted(time, "right")))

    def begin(self, new: slice) -> None:
        """Take the starting values of the members from `beginning`."""
        starts = attributes.read(self._scene, self.name, self.rows[new]) if self.name else 0
        if self.name in COLORS:
            self._starts[new], self._distances[new] = color_path(self.name, starts, self._lasts[new])
        else:
            self._starts[new], self._distances[new] = starts, self._lasts[new] - starts
        if self.curve.yoyo:
            self._lasts[new] = starts
        self._begun = new.stop

    def write(self, time: float) -> Indices:
        """Move the members that have begun, once for each moment. Return the rows of those that have now ended."""
        if (time := min(time, self.until)) == self._written:
            return self.rows[:0]
        begins, first = self.begins, self._ended
        ended, begun = begins.searchsorted((time - self._duration, time), "right").tolist()
        self._written, self._ended = time, ended
        if ended > first:
            self._store(slice(first, ended), self._lasts[first:ended])
        if begun - ended == len(begins) > 1 and begins[0] != begins[-1] and self._first_row is None:
            self._move_all(time)
        elif begun > ended:
            moving = slice(ended, begun)
            self._move(moving, time - (begins.item(ended) if begins[ended] == begins[begun - 1] else begins[moving]))
        return self.rows[first:ended]

    def cancel(self, rows: Indices, times: Any) -> None:
        """Give up those of these rows that would begin after those times."""
        self._keep(~(self.begins > self._times_of(rows, times)))

    @np.errstate(all="ignore")
    def hand_over(self, rows: Indices, times: Any) -> None:
        """Leave these rows as they are at those times, and give up those that have not ended by then."""
        when = self._times_of(rows, times)
        elapsed, active = when - self.begins, slice(self._ended, self._begun)
        stale = (np.minimum(when[active], self.until) > self._written).nonzero()[0] + self._ended
        taken = elapsed < self._duration
        if len(ending := stale[~taken[stale]]):
            self._store(ending, self._lasts[ending])
        if len(moving := stale[taken[stale]]):
            self._move(moving, np.maximum(elapsed[moving], 0))
        self._keep(~taken)

    def _times_of(self, rows: Indices, times: Any) -> Floats:
        """Each member's time, or NaN if it is not among the rows."""
        table = np.full(max(self.span.stop, rows.max(initial=0) + 1), np.nan)
        table[rows] = times
        return table.take(self.rows)

    def _move(self, at: Any, elapsed: Any) -> None:
        progress = self.curve.progress(arrays, elapsed, self._length)
        self._store(at, blended(self._starts[at], self._distances[at], progress))

    def _move_all(self, time: float) -> None:
        """While every member moves, work in order of rows, since scattering the values costs as much as making them."""
        if not self._by_row:
            for part in np.array_split(np.argsort(self.rows), len(self.rows) // _CHUNK + 1):
                rows = self.rows[part]
                run = slice(rows[0], rows[-1] + 1) if (np.diff(rows) == 1).all() else rows
                self._by_row.append((run, self.begins[part], self._starts[part], self._distances[part]))
        for run, begins, starts, distances in self._by_row:
            self._put(run, blended(starts, distances, self.curve.progress(arrays, time - begins, self._length)))

    def _store(self, at: Any, values: Any) -> None:
        first = self._first_row if isinstance(at, slice) else None
        self._put(self.rows[at] if first is None else slice(first + at.start, first + at.stop), values)

    def _put(self, rows: Rows, values: Any) -> None:
        if self.name in STORED and self.can_wait:
            self._scene.arrays.put(self.name, rows, as_stored(self.name, values))
        elif self.name:
            attributes.write(self._scene, self.name, rows, values)

    def _keep(self, kept: Mask) -> None:
        if not kept.all():
            self._ended, self._begun = (int(np.count_nonzero(kept[:end])) for end in (self._ended, self._begun))
            for name in ("rows", "begins", "_lasts", "_starts", "_distances", "_lives"):
                setattr(self, name, getattr(self, name)[kept])
            self._note_run()

    def _note_run(self) -> None:
        self._by_row: list[tuple[Any, Floats, Floats, Floats]] = []
        self._first_row = self.rows.item(0) if len(self.rows) and (np.diff(self.rows) == 1).all() else None
