"""The rules that move playheads, written once for one sprite and for many.

A playhead is `now * rate - start`, rounded to whole flicks, so time passes without touching any sprite. `rate` is the
sprite's `speed`, or 0 while it is paused or holds a still.
"""

from abc import ABC, abstractmethod
from math import inf
from typing import Any

from flipcel.numeric import Ops, Values
from flipcel.playback.clock import GAME, REAL, Clock
from flipcel.playback.track import Track
from flipcel.playback.tracks import Change
from flipcel.sheet.time import FLICKS

MAX_SPEED = 1e6
COLUMNS: dict[str, tuple[object, str | None]] = {
    "track": (0, None),
    "start": (0.0, None),
    "speed": (1.0, "paced"),
    "paused": (False, "paced"),
    "realtime": (False, "paced"),
    "rate": (1.0, "paced"),
    # See playback.py.
    "listeners": (None, "watched"),
    "listening": (False, "watched"),
    "delivered": (0.0, "watched"),
    "fresh": (False, "watched"),
    "due": (inf, "watched"),
    "stop": (None, "watched"),
}
"""What playback stores for each sprite: a default, and the feature that must be in use before it is written."""


class OneRowCells:
    """Playback's columns for one sprite with no stage."""

    paced = watched = True

    def __init__(self) -> None:
        vars(self).update(
            {name: [default] for name, (default, _) in COLUMNS.items()}, flip_x=[False], order=[0], life=[0]
        )

    def use(self, feature: str) -> None:
        """All are there from the start."""


def exact_playhead(ops: Ops, columns: Any, now: list[float], at: Values, plus: float) -> Values:
    """Before rounding, and before a finite clip's ends hold it. Adding `plus` here spares arrays a pass."""
    return (
        (ops.where(columns.realtime[at], now[1], now[0]) * columns.rate[at] if columns.paced else now[0])
        + plus
        - columns.start[at]
    )


class Playheads(ABC):
    """`at` is one row or an array of rows, all of living sprites. `ops` is the matching module of `flipcel.numeric`.

    `columns` and `facts` (those of `Tracks`) are indexed by rows and by track numbers of the same kind.
    """

    def __init__(self, ops: Ops, columns: Any, facts: Values, clock: Clock) -> None:
        self.ops, self.columns, self.facts, self.clock = ops, columns, facts, clock
        self.reversed = False
        """Whether the stage's speed is negative. Its clock still runs forwards, and rates change sign instead."""

    @abstractmethod
    def change(self, at: Values, change: Change, passed: Values = 0.0) -> None:
        """Move sprites to the tracks that a change leads to. Those that start anew did so `passed` flicks ago."""

    @abstractmethod
    def _wake(self, at: Values) -> None:
        """Find the next events of these sprites now, in the middle of a step."""

    def now(self, at: Values) -> Values:
        columns, now = self.columns, self.clock.now
        return self.ops.where(columns.realtime[at], now[REAL], now[GAME])

    def exact(self, at: Values) -> Values:
        return exact_playhead(self.ops, self.columns, self.clock.now, at, 0.0)

    def held(self, time: Values, number: Values) -> Values:
        ops, facts = self.ops, self.facts
        return ops.minimum(ops.maximum(time, facts.first[number]), facts.end[number])

    def playhead(self, at: Values) -> Values:
        return self.held(self.ops.floor(self.exact(at) + 0.5), self.columns.track[at])

    def backwards(self, at: Values) -> Values:
        columns = self.columns
        return (columns.speed[at] < 0) ^ (columns.realtime[at] ^ True) if self.reversed else columns.speed[at] < 0

    def overrun(self, at: Values) -> Values:
        """How far playheads have run past their ends. It is negative until then."""
        number, time = self.columns.track[at], self.exact(at)
        return self.ops.where(self.backwards(at), self.facts.first[number] - time, time - self.facts.end[number])

    def finished(self, at: Values) -> Values:
        return self.overrun(at) >= -0.5

    def begin(self, at: Values, number: Values, passed: Values = 0.0) -> None:
        """Start a track from its beginning, which is its end for a finite clip that runs backwards."""
        ops, columns = self.ops, self.columns
        self._set_track(at, number)
        first: Values = 0.0
        if columns.paced:
            columns.paused[at] = False
            backwards = self.backwards(at)
            if ops.any(backwards):
                first, passed = self._beginning(at, number), ops.where(backwards, -passed, passed)
            self._set_rate(at, number, first + passed)
        else:
            columns.start[at] = self.clock.now[GAME] - passed
        if columns.watched:
            columns.delivered[at], columns.fresh[at] = first, True
            self._reschedule(at, number)

    def switch(self, at: Values, old: Values, new: Values) -> None:
        """Go from one track to another, and keep the time into the clip."""
        ops, columns, facts = self.ops, self.columns, self.facts
        if columns.watched:
            self._catch_up(at)
        cycle, end = facts.cycle[old], facts.end[old]
        if ops.any((cycle != facts.cycle[new]) | (end != facts.end[new]) | facts.follows[new]):
            time = self.held(self.exact(at), old)
            cycles = ops.where(end == inf, ops.floor((time + 0.5) / cycle) * cycle, 0.0)
            time = self.held(time - cycles, new)
            columns.start[at] = self.now(at) * columns.rate[at] - time
            if columns.watched:
                self._move_delivered(at, old, new, columns.delivered[at] - cycles, ops.floor(time + 0.5))
        self._set_track(at, new)
        if columns.watched:
            self._reschedule(at, new)

    def hold(self, at: Values, number: Values, frame: Values) -> None:
        """Show one frame of a still track."""
        columns = self.columns
        columns.track[at], columns.rate[at], columns.start[at] = number, 0.0, -frame
        if columns.watched:
            columns.due[at] = inf

    def seek(self, at: Values, seconds: Values) -> None:
        """Jump to a time, firing nothing on the way. A still has no time, and stays."""
        ops, columns, facts = self.ops, self.columns, self.facts
        number, time = columns.track[at], ops.floor(seconds * FLICKS + 0.5)
        time = ops.where(facts.end[number] == inf, time % facts.cycle[number], self.held(time, number))
        columns.start[at] = ops.where(facts.still[number], columns.start[at], self.now(at) * columns.rate[at] - time)
        if columns.watched:
            columns.delivered[at], columns.fresh[at] = time, columns.fresh[at] & (time == 0)
            self._reschedule(at, number)

    def pace(self, at: Values, name: str, value: Values) -> None:
        """Write `speed`, `paused` or `realtime`, leaving the playheads where they are."""
        columns = self.columns
        if not columns.paced:
            columns.use("paced")
        if columns.watched:
            self._catch_up(at)
        number = columns.track[at]
        time = self.held(self.exact(at), number)
        getattr(columns, name)[at] = value
        self._set_rate(at, number, time)
        if columns.watched:
            self._reschedule(at, number)

    def flipped_by_hand(self, at: Values) -> None:
        """The game has written `flip_x`, which now stays until the next `face`."""
        if self.facts.mirrors and self.ops.any(self.facts.mirrored[self.columns.track[at]] >= 0):
            self.change(at, (Track.flipped_by_hand,))

    def listen(self, at: Values, listeners: Values, listening: Values) -> None:
        """Give sprites new listeners. Those that had none hear what happens from now on."""
        ops, columns = self.ops, self.columns
        columns.use("watched")
        self._catch_up(at)
        number, time, earlier = columns.track[at], self.playhead(at), columns.listening[at]
        columns.delivered[at] = ops.where(earlier, columns.delivered[at], time)
        columns.fresh[at] = ops.where(earlier, columns.fresh[at], time == self._beginning(at, number))
        columns.listeners[at], columns.listening[at] = listeners, listening
        self._reschedule(at, number)

    def _beginning(self, at: Values, number: Values) -> Values:
        end = self.facts.end[number]
        return self.ops.where(self.backwards(at) & (end < inf), end, 0.0)

    def _set_track(self, at: Values, number: Values) -> None:
        columns = self.columns
        columns.track[at] = number
        if self.facts.mirrors:
            mirrored = self.facts.mirrored[number]
            columns.flip_x[at] = (mirrored > 0) | ((mirrored < 0) & columns.flip_x[at])

    def _set_rate(self, at: Values, number: Values, time: Values) -> None:
        columns = self.columns
        rate = columns.speed[at] * ((columns.paused[at] | self.facts.still[number]) ^ True)
        if self.reversed:
            rate = self.ops.where(columns.realtime[at], rate, -rate)
        columns.rate[at], columns.start[at] = rate, self.now(at) * rate - time

    def _catch_up(self, at: Values) -> None:
        """Move `delivered` up to the playheads, but for sprites with an event at this very moment still to come."""
        columns = self.columns
        if self.ops.any(columns.listening[at]):
            columns.delivered[at] = self.ops.where(
                columns.due[at] > self.now(at), self.playhead(at), columns.delivered[at]
            )

    def _move_delivered(self, at: Values, old: Values, new: Values, delivered: Values, time: Values) -> None:
        """A finite clip that is retimed still fires the marks that it skips, and its finish."""
        columns, facts = self.columns, self.facts
        columns.delivered[at] = self.held(delivered, new)
        unfinished = (
            columns.listening[at] & (delivered < facts.end[old]) & (facts.end[new] < inf) & (self.backwards(at) ^ True)
        )
        for row, before, after, was, now in self.ops.each(unfinished, at, old, new, delivered, time):
            timing = facts.timing[after]
            step = min(facts.timing[before].step_at(was), timing.steps - 1)
            columns.delivered[row] = min(timing.timeline.start_of(step), now)

    def _reschedule(self, at: Values, number: Values) -> None:
        """A `due` of minus infinity asks the next step to work it out."""
        columns = self.columns
        columns.due[at] = self.ops.where(columns.listening[at] | self.facts.follows[number], -inf, inf)
        if self.clock.stepping:
            self._wake(at)
