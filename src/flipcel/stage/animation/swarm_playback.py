"""Playback for arrays of sprites. Each change is a table by track number, which the one-sprite rule fills."""

from collections.abc import Callable, Hashable
from math import inf

import numpy as np

from flipcel.arguments import number
from flipcel.numeric import Values, arrays
from flipcel.playback.auto_play import STEERINGS
from flipcel.playback.clock import GAME, REAL
from flipcel.playback.facing import HEADINGS, heading
from flipcel.playback.playback import Playback, due_at
from flipcel.playback.playheads import Playheads
from flipcel.playback.track import Track
from flipcel.playback.tracks import Change
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.stage.animation.cel_tables import StageTracks
from flipcel.stage.store.rows import Floats, Indices, Mask, Rows, subset
from flipcel.stage.store.table import Table

_MOST_TABLES = 256
_FEW = 16
"""So many sprites are served sooner one by one."""


class SwarmPlayback(Playheads):
    """`change` and `face` also take rows that hold no sprite. `remove` ends the lives of rows."""

    def __init__(self, table: Table, tracks: StageTracks, single: Playback, remove: Callable[[Indices], None]) -> None:
        super().__init__(arrays, table.arrays, tracks.arrays, single.clock)
        self._table, self._tracks, self._single, self._remove = table, tracks, single, remove
        self._ending: list[Indices] = []
        self._first_ending = inf
        self.clock.pollers.append(self._poll)

    def seconds(self, rows: Rows) -> Floats:
        number, time = self.columns.track[rows], self.playhead(rows)
        time = np.where(self.facts.end[number] == inf, time % self.facts.cycle[number], time)
        return np.where(self.facts.still[number], 0.0, time / FLICKS)

    def at_mark(self, rows: Indices, name: str) -> Mask:
        tracks, times, found = self.columns.track[rows], self.playhead(rows), np.zeros(len(rows), np.bool_)
        for track in np.unique(tracks).tolist():
            timing = self._tracks.timing[track]
            if timing.clip and name in timing.clip.marks:
                marked, some = np.isin(timing.timeline.places, timing.clip.marks[name]), tracks == track
                shown = np.minimum(times[some], timing.end - 1) % timing.cycle
                found[some] = marked[np.searchsorted(timing.starts, shown, "right")]
        return found

    def living(self) -> Indices:
        rows: Indices = self.columns.track[self._table.used()].nonzero()[0]
        return rows

    def sheets(self, rows: Rows) -> list[Sheet]:
        """The sheets that these rows, living or not, show."""
        numbers = np.bincount(self.columns.track[rows])[1:].nonzero()[0] + 1
        return list(dict.fromkeys(self._tracks.all[number].sheet for number in numbers.tolist()))

    # Changing

    def change(self, at: Rows, change: Change, passed: Values = 0.0) -> None:
        old = self.columns.track[at]
        self._apply(at, old, self._outcomes(change, old, lambda number: self._tracks.outcome(number, change)), passed)

    def face(self, rows: Rows, dx: Values, dy: Values) -> None:
        def outcome(case: int) -> int:
            return self._tracks.outcome(case // HEADINGS, (Track.faced, case % HEADINGS))

        old = self.columns.track[rows]
        self._apply(rows, old, self._outcomes("face", old * HEADINGS + heading(dx, dy, np.uint8(1)), outcome, HEADINGS))

    def steer(self, rows: Indices, steerings: Indices) -> None:
        def outcome(case: int) -> int:
            return self._tracks.outcome(case // STEERINGS, (Track.steered, case % STEERINGS))

        old = self.columns.track[rows]
        self._apply(rows, old, self._outcomes("steer", old * STEERINGS + steerings, outcome, STEERINGS))

    def play_once(self, rows: Indices, clip: str | Clip, priority: float, frames: Indices) -> None:
        resting = self.facts.still[self.columns.track[rows]] | self.finished(rows)
        resting_on = np.where(resting, frames, -1)
        for frame in np.unique(resting_on).tolist():
            self.change(rows[resting_on == frame], (Track.played_once, clip, number(priority, "priority"), frame))

    def show(self, rows: Indices, frames: Values) -> None:
        """Hold frames still."""
        tracks, old = self._tracks, self.columns.track[rows]
        held = self._outcomes("hold", old, lambda number: tracks.outcome(number, (Track.held,))) >> 1
        wrong = np.broadcast_to((frames < 0) | (frames >= self.facts.cycle[held]) | (frames % 1 != 0), rows.shape)
        if wrong.any():
            first = wrong.argmax()
            tracks.all[held[first]].sheet.frame_number(np.broadcast_to(frames, rows.shape)[first].item())
        if len(rows):
            self.hold(rows, held, frames)

    def swap(self, rows: Indices, sheet: Sheet) -> None:
        stills = rows[np.broadcast_to(self.facts.still[self.columns.track[rows]], rows.shape)]
        sheet.frame_number(int(self.playhead(stills).max(initial=0)))
        self.change(rows, (Track.swapped, sheet))

    def reverse(self) -> None:
        """Turn all but `realtime` sprites round. Finished clips leave their ends at once."""
        rows = self.living()
        self.reversed = self._single.reversed = not self.reversed
        self.pace(rows, "paused", self.columns.paused[rows])

    def sheet_changed(self, sheet: Sheet) -> None:
        if moved := self._tracks.renew(sheet):
            numbers = self.columns.track[self._table.used()]
            for old, new in moved.items():
                self.switch((numbers == old).nonzero()[0], old, new)
            self._tracks.release(list(moved))

    def _outcomes(self, key: Hashable, cases: Indices, outcome: Callable[[int], int], width: int = 1) -> Indices:
        """Look up each case: a track's number times `width`, plus the argument that differs between sprites."""
        tables, size = self._tracks.tables, len(self._tracks.all) * width
        try:
            known = tables.get(key)
        except TypeError:
            known = key = None
        if known is None or len(known) < size:
            known = np.full(size * 2, -1, np.intp)
            known[:width] = 0
            if len(tables) >= _MOST_TABLES:
                tables.clear()
            if key is not None:
                tables[key] = known
        if (found := known.take(cases)).min(initial=0) >= 0:
            return found
        for case in np.unique(cases[found < 0]).tolist():
            known[case] = outcome(case)
        return known.take(cases)

    def _apply(self, rows: Rows, old: Indices, outcomes: Indices, passed: Values = 0.0) -> None:
        changed = (outcomes != old + old).nonzero()[0]
        if len(changed):
            afresh = (outcomes.take(changed) & 1).astype(np.bool_)
            if len(kept := changed[~afresh]):
                self.switch(subset(rows, kept), old.take(kept), outcomes.take(kept) >> 1)
            if len(begun := changed[afresh]):
                passed = passed.take(begun) if arrays.varies(passed) else passed
                self.begin(subset(rows, begun), outcomes.take(begun) >> 1, passed)

    # Events

    def _poll(self) -> None:
        if self.columns.watched:
            self._single.resume_delivery()
            self._wake(self._table.used())

    def _wake(self, at: Rows) -> None:
        columns, goal = self.columns, self.clock.goal
        until = (
            np.where(columns.realtime[at], goal[REAL], goal[GAME])
            if columns.paced and goal[REAL] != goal[GAME]
            else goal[GAME]
        )
        rows = subset(at, (columns.due[at] <= until).nonzero()[0])
        if len(rows) > _FEW:
            in_bulk = self._ends_in_bulk(rows)
            self._await_endings(rows[in_bulk])
            rows = self._skip_idle(rows[~in_bulk])
        for row in rows.tolist():
            self._single.poll(row)

    def _ends_in_bulk(self, rows: Indices) -> Mask:
        """Sprites that nobody listens to need no place in the queue, so long as callbacks find them up to date."""
        columns, number = self.columns, self.columns.track[rows]
        chosen: Mask = (
            ~(columns.listening[rows] | columns.realtime[rows] | self.facts.rests[number]) & self.facts.follows[number]
        )
        return chosen

    def _skip_idle(self, rows: Indices) -> Indices:
        """Put off changed sprites until their next slot, and return those that still need a look in this step."""
        columns, number, time = self.columns, self.columns.track[rows], self.playhead(rows)
        idle = (
            (columns.due[rows] == -inf)
            & ~columns.fresh[rows]
            & (columns.delivered[rows] == time)
            & self.facts.even[number]
        )
        idle &= ~self.finished(rows) & np.logical_not(columns.realtime[rows])
        quantum, backwards = self.facts.quantum[number], self.backwards(rows)
        due = self._due(rows, self.held((np.floor(time / quantum) + 1 - backwards) * quantum - backwards, number))
        idle &= due > self.clock.goal[GAME]
        columns.due[rows[idle]], columns.stop[rows[idle]] = due[idle], None
        return rows[~idle]

    def _due(self, rows: Indices, playheads: Values) -> Floats:
        columns, rate = self.columns, self.columns.rate[rows]
        with np.errstate(all="ignore"):
            return np.where(rate != 0, due_at(playheads, np.sign(rate), columns.start[rows], rate), inf)

    def _await_endings(self, rows: Indices) -> None:
        columns, clock = self.columns, self.clock
        ends = np.where(self.backwards(rows), 0.0, self.facts.end[columns.track[rows]])
        due = np.where(self.finished(rows), clock.now[GAME], self._due(rows, ends))
        columns.due[rows], columns.stop[rows] = due, None
        if len(soon := rows[due <= clock.goal[GAME]]):
            self._ending.append(soon)
            self._first_ending = min(self._first_ending, due.min())
            clock.followers[self._end_clips] = None
            clock.push(clock.now[GAME], GAME, -inf, self._end_clips, None)

    def _end_clips(self, _: None = None) -> None:
        columns, now = self.columns, self.clock.now[GAME]
        if now < self._first_ending:
            return
        rows = np.concatenate(self._ending)
        rows = rows[self._ends_in_bulk(rows)]
        due = columns.due[rows]
        later = (due > now) | (due == -inf)
        self._ending, self._first_ending = [rows[later]], due[due > now].min(initial=inf)
        if self._first_ending > self.clock.goal[GAME]:
            self._ending, self._first_ending = [], inf
            self.clock.followers.pop(self._end_clips, None)
        rows = rows[~later]
        removes = np.broadcast_to(self.facts.removes[columns.track[rows]], rows.shape)
        if len(going := rows[~removes]):
            self.change(going, (Track.followed,), self.overrun(going))
        self._remove(rows[removes])
