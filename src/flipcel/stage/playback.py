"""The playheads of a stage's sprites.

A playhead is `clock * rate - start`, rounded to whole flicks, so time passes without touching any sprite. `rate` is
the sprite's `speed`, or 0 while it is paused or holds a still.
"""

import math
import weakref
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.stage.cels import Cels
from flipcel.stage.facing import HEADINGS
from flipcel.stage.table import Floats, Indices, Mask, Rows, Table, subset, varies
from flipcel.stage.track import Then, Track, check_sheet
from flipcel.stage.tracks import Change, Tracks

if TYPE_CHECKING:
    from flipcel.stage.pool import Pool

_SPARE_BYTES = 2 << 20
_STEPS_BETWEEN_TIDYING = 60


class Playback:
    """Rows given to these methods hold living sprites, except where a method says otherwise."""

    def __init__(self, table: Table, smooth: bool) -> None:
        self.table = table
        self.tracks = Tracks(Cels(smooth))
        self.clock: float = 0
        self.wall: float = 0
        """The clock of `realtime` sprites, which ignores the stage's speed."""
        self.reversed = False
        self.stirred: list[Rows] | None = None
        """While events are being delivered, the rows that callbacks have changed."""
        self.pools: weakref.WeakSet[Pool] = weakref.WeakSet()
        self._tidy_bytes = self._tidy_wait = 0

    # Reading

    def exact(self, rows: Rows, bias: float = 0, clocks: tuple[float, float] | None = None) -> Floats:
        """Playheads before rounding, and before a finite clip's ends hold them."""
        table, (clock, wall) = self.table, clocks or (self.clock, self.wall)
        now: Any = np.where(table.read("realtime", rows), wall, clock) if "realtime" in table.columns else clock
        times: Floats = now * table.read("rate", rows) + bias - table.read("start", rows)
        return times

    def playheads(self, rows: Rows) -> Floats:
        return self.held(rows, np.floor(self.exact(rows, 0.5)))

    def playhead(self, row: int, clocks: tuple[float, float] | None = None) -> int:
        """One playhead, which may be past a finite clip's ends."""
        get = self.table.get
        now = (clocks or (self.clock, self.wall))[get("realtime", row)]
        return math.floor(now * get("rate", row) + 0.5 - get("start", row))  # type: ignore[no-any-return]

    def held(self, rows: Rows, times: Any) -> Floats:
        held: Floats = np.minimum(np.maximum(times, self.fact("first", rows)), self.fact("end", rows))
        return held

    def fact(self, name: str, rows: Rows) -> Any:
        shared = self.tracks.shared(name)
        return self.tracks.fact(name, self.table.read("track", rows)) if shared is None else shared

    def track(self, row: int) -> Track:
        return self.tracks.all[self.table.cells["track"][row]]  # type: ignore[no-any-return]

    def cels(self, rows: Rows) -> NDArray[np.int32]:
        return self.tracks.cels_at(self.table.read("track", rows), self.exact(rows, 0.5))

    def seconds(self, rows: Rows) -> Floats:
        times = self.playheads(rows)
        times = np.where(self.fact("end", rows) == math.inf, times % self.fact("cycle", rows), times)
        return np.where(self.fact("still", rows), 0.0, times / FLICKS)

    def _backwards(self, rows: Rows) -> Any:
        stage_reversed = self.reversed and np.logical_not(self.table.read("realtime", rows))
        return (self.table.read("speed", rows) < 0) ^ stage_reversed

    def overrun(self, rows: Rows, clocks: tuple[float, float] | None = None) -> Floats:
        """How far each playhead has run past its end. It is negative until then."""
        times = self.exact(rows, 0, clocks)
        overrun: Floats = times - self.fact("end", rows)
        if self.reversed or "speed" in self.table.columns:
            np.copyto(overrun, self.fact("first", rows) - times, where=self._backwards(rows))
        return overrun

    def finished(self, rows: Rows) -> Mask:
        return self.overrun(rows) >= -0.5

    def at_start(self, rows: Rows) -> Mask:
        at_start: Mask = self.playheads(rows) == self._beginnings(rows)
        return at_start

    def _beginnings(self, rows: Rows) -> Any:
        """A finite clip that runs backwards begins at its end."""
        end = self.fact("end", rows)
        return np.where(self._backwards(rows) & (end < math.inf), end, 0)

    def sheets(self, rows: Rows) -> list[Sheet]:
        """The sheets that these rows, living or not, show."""
        numbers = np.bincount(self.table.read("track", rows))[1:].nonzero()[0] + 1
        return list(dict.fromkeys(self.tracks.all[number].sheet for number in numbers.tolist()))

    def wanted_sheets(self) -> list[Sheet]:
        """The sheets that sprites show, or that swarms would spawn with."""
        return list(dict.fromkeys(self.sheets(self.table.used()) + [pool.play["sheet"] for pool in self.pools]))

    # Changing

    def opening(self, sheet: Sheet, clip: str | Clip | None, loop: bool | None, then: Then) -> int:
        """The number of the track that a new sprite starts on."""
        check_sheet(sheet)
        self.tidy(passed=0)
        sheet.watchers.add(self)
        track, _ = Track(sheet).played(clip, loop, then, restart=True)
        number = self.tracks.number(track)
        if not isinstance(clip, Clip) and not isinstance(then, Clip) and not track.mirrored:
            self.tracks.openings[sheet, clip, loop, then] = number
        return number

    def begin(self, rows: Rows, passed: Any = 0) -> None:
        """Start from the beginning, `passed` flicks ago."""
        self._rate(rows, paused=False)
        first: Any = 0
        if self.reversed or "speed" in self.table.columns:
            first, passed = self._beginnings(rows), np.where(self._backwards(rows), -passed, passed)
        self._move(rows, first + passed)
        self._listen_from(rows, first, fresh=True)

    def playing(self, numbers: Any, clip: str | Clip | None, loop: bool | None, then: Then, restart: bool) -> Any:
        """The outcomes of `play` for these track numbers."""
        plain = type(clip) is str and (then is None or type(then) is str) and loop in (None, True, False)
        key: Hashable = (clip, loop, then, bool(restart)) if plain else None
        every = self.tracks.all
        return self.tracks.outcomes(key, numbers, lambda number: every[number].played(clip, loop, then, restart))

    def facing(self, numbers: Any, headings: Any) -> Any:
        """The outcomes of `face` for these track numbers."""
        every = self.tracks.all
        change: Change = lambda case: (every[case // HEADINGS].faced(case % HEADINGS), False)  # noqa: E731
        return self.tracks.outcomes("face", numbers * HEADINGS + headings, change, HEADINGS)

    def apply(self, rows: Rows, numbers: Indices, outcomes: Indices, passed: Any = 0) -> None:
        """Move rows, living or not, from these track numbers to these outcomes."""
        changed = (outcomes != numbers + numbers).nonzero()[0]
        if not len(changed):
            return
        rows, outcomes = subset(rows, changed), outcomes.take(changed)
        new, afresh = outcomes >> 1, (outcomes & 1).astype(np.bool_)
        self._switch(rows, numbers.take(changed), new)
        if afresh.any():
            self.begin(rows[afresh], passed.take(changed)[afresh] if varies(passed) else passed)

    def _switch(self, rows: Indices, old: Indices, new: Indices) -> None:
        tracks = self.tracks
        if tracks.shared("cycle") is None or tracks.shared("end") is None:
            differs = np.not_equal(tracks.fact("cycle", old), tracks.fact("cycle", new))
            differs = differs | (tracks.fact("end", old) != tracks.fact("end", new))
            if differs.any():
                self._forget_cycles(rows[differs])
        self.table.write("track", rows, new)
        self.mirror(rows, new)
        self.stir(rows)

    def mirror(self, rows: Indices, numbers: Any) -> None:
        """Set `flip_x` as the tracks of sprites that face a way ask."""
        if self.tracks.shared("mirrored") is not False or "flip_x" in self.table.columns:
            facts = self.tracks.facts.values
            turns = facts["turns"].take(numbers)
            self.table.write("flip_x", rows.compress(turns), facts["mirrored"].take(numbers).compress(turns))

    def _forget_cycles(self, rows: Rows) -> None:
        """Bring playheads into their first cycle, so that `time` stays as it is when the cycle changes length."""
        times, cycle = self.held(rows, self.exact(rows)), self.fact("cycle", rows)
        shift = np.where(self.fact("end", rows) == math.inf, np.floor((times + 0.5) / cycle) * cycle, 0)
        self._move(rows, times - shift)
        if "heard" in self.table.columns:
            self.table.write("heard", rows, self.table.read("heard", rows) - shift)

    def swap(self, rows: Indices, sheet: Sheet) -> None:
        check_sheet(sheet)
        self.tidy(passed=0)
        numbers, every = self.table.read("track", rows), self.tracks.all
        stills = rows[np.broadcast_to(self.fact("still", rows), rows.shape)]
        sheet.frame_number(self.playheads(stills).max(initial=0).astype(int).item())
        sheet.watchers.add(self)
        self.apply(rows, numbers, self.tracks.outcomes(None, numbers, lambda n: (every[n].swapped(sheet), False)))

    def hold(self, rows: Indices, frames: Any) -> None:
        numbers, every = self.table.read("track", rows), self.tracks.all
        held = self.tracks.outcomes("hold", numbers, lambda number: (every[number].held(), False)) >> 1
        wrong = (frames < 0) | (frames >= self.tracks.facts.values["cycle"].take(held)) | (frames % 1 != 0)
        if wrong.any():
            every[held[wrong.argmax()]].sheet.frame_number(np.broadcast_to(frames, rows.shape)[wrong.argmax()].item())
        self.table.write("track", rows, held)
        self._rate(rows)
        self._move(rows, frames)

    def seek(self, rows: Indices, seconds: Any) -> None:
        """Jump to a time, firing nothing on the way. A still has no time, and stays."""
        times, cycle = np.floor(seconds * FLICKS + 0.5), self.fact("cycle", rows)
        times = self.held(rows, np.where(self.fact("end", rows) == math.inf, times % cycle, times))
        if self.tracks.shared("still") is not False:
            times = np.where(self.fact("still", rows), self.playheads(rows), times)
        self._move(rows, times)
        self._listen_from(rows, times, fresh=self.table.read("fresh", rows) & (times == 0))

    def pace(self, rows: Rows, name: str, values: Any) -> None:
        """Write `speed`, `paused` or `realtime`, leaving the playheads where they are."""
        times = self.held(rows, self.exact(rows))
        self.table.write(name, rows, values)
        self._rate(rows)
        self._move(rows, times)

    def reverse(self) -> None:
        """Turn the stage's clock round. Finished clips leave their ends at once."""
        rows = self.table.read("track", self.table.used()).nonzero()[0]
        self._move(rows, self.held(rows, self.exact(rows)))
        self.reversed = not self.reversed

    def followers(self, rows: Rows) -> Indices:
        """Those of these rows, living or not, that have a `then`."""
        return subset(rows, self.tracks.facts.values["follows"].take(self.table.read("track", rows)).nonzero()[0])

    def follow(self, rows: Rows) -> Indices:
        """Go on to `then` in rows, living or not, whose clips have ended. Returns those to remove instead."""
        tracks, every, rows = self.tracks, self.tracks.all, self.followers(rows)
        overrun = self.overrun(rows)
        ended = (overrun >= -0.5).nonzero()[0]
        rows, overrun = rows.take(ended), overrun.take(ended)
        removes = tracks.facts.values["removes"].take(self.table.read("track", rows))
        if not removes.all():
            going = rows[~removes]
            numbers = self.table.read("track", going)
            change: Change = lambda n: every[n].played(every[n].then, None, None, True)  # type: ignore[arg-type]  # noqa: E731
            self.apply(going, numbers, tracks.outcomes("then", numbers, change), overrun[~removes])
        return rows.compress(removes)

    def _rate(self, rows: Rows, paused: bool | None = None) -> None:
        table = self.table
        if paused is not None and "paused" in table.columns:
            table.write("paused", rows, paused)
        if "speed" in table.columns or "paused" in table.columns or self.tracks.shared("still") is not False:
            stands = table.read("paused", rows) | self.fact("still", rows)
            table.write("rate", rows, np.where(stands, 0.0, table.read("speed", rows)))

    def _move(self, rows: Rows, times: Any) -> None:
        table = self.table
        now: Any = self.clock
        if "realtime" in table.columns:
            now = np.where(table.read("realtime", rows), self.wall, now)
        table.write("start", rows, now * table.read("rate", rows) - times)
        self.stir(rows)

    def _listen_from(self, rows: Rows, times: Any, fresh: Any) -> None:
        if "heard" in self.table.columns:
            self.table.write("heard", rows, times)
            self.table.write("fresh", rows, fresh)

    def stir(self, rows: Rows) -> None:
        if self.stirred is not None:
            self.stirred.append(rows)

    # Keeping up with sheets

    def sheet_changed(self, sheet: Sheet) -> None:
        if sheet in self.tracks.cels.shelves:
            self.renumber(self.tracks.cels)

    def tidy(self, passed: int = 1) -> None:
        """Now and then, free the sheets that no sprite shows, once they outweigh those in use."""
        cels = self.tracks.cels
        self._tidy_wait -= passed
        if cels.bytes > _SPARE_BYTES and (self._tidy_wait < 0 or cels.bytes > self._tidy_bytes + _SPARE_BYTES):
            wanted = self.wanted_sheets()
            if cels.bytes > 2 * sum(cels.shelves[sheet].bytes for sheet in cels.shelves.keys() & wanted) + _SPARE_BYTES:
                self.renumber(cels.keeping(wanted))
            self._tidy_bytes, self._tidy_wait = self.tracks.cels.bytes, _STEPS_BETWEEN_TIDYING

    def renumber(self, cels: Cels) -> None:
        """Number the tracks in use afresh, from their sheets as they are now."""
        rows = self.table.read("track", self.table.used()).nonzero()[0]
        self._forget_cycles(rows)
        old, new = self.tracks, Tracks(cels)
        numbers, positions = np.unique(self.table.read("track", rows), return_inverse=True)
        renumbered = np.array([new.number(old.all[number]) for number in numbers.tolist()], np.intp)
        self.table.write("track", rows, renumbered[positions])
        self.tracks = new
