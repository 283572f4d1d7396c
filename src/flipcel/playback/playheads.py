"""The rules that move playheads, written once for one sprite and for many.

A playhead is `now * rate - start`, rounded to whole flicks, so time passes without touching any sprite. `rate` is the
sprite's `speed`, or 0 while it is paused or holds a still.
"""

from abc import ABC, abstractmethod
from math import inf
from typing import Any

from flipcel.playback.clock import GAME, REAL, Clock
from flipcel.playback.track import Track
from flipcel.playback.tracks import Change
from flipcel.sheet.time import FLICKS

MAX_SPEED = 1e6
COLUMNS: dict[str, tuple[Any, str | None]] = {
    "track": (0, None),
    "start": (0.0, None),
    "speed": (1.0, "paced"),
    "paused": (False, "paced"),
    "realtime": (False, "paced"),
    "rate": (1.0, "paced"),
    # See playback.py.
    "listeners": (None, "watched"),
    "listening": (False, "watched"),
    "heard": (0.0, "watched"),
    "fresh": (False, "watched"),
    "due": (inf, "watched"),
    "stop": (None, "watched"),
}
"""What playback stores for each sprite: a default, and the feature that must be in use before it is written."""


def exact_playhead(m: Any, c: Any, now: Any, at: Any, plus: float) -> Any:
    """Before rounding, and before a finite clip's ends hold it. Adding `plus` here spares arrays a pass."""
    return (m.where(c.realtime[at], now[1], now[0]) * c.rate[at] if c.paced else now[0]) + plus - c.start[at]


class Playheads(ABC):
    """`at` is one row or an array of rows, which hold living sprites. `m` is the matching module of `flipcel.numeric`.

    `columns` and `facts` (those of `Tracks`) are indexed by rows and by track numbers of the same kind.
    """

    def __init__(self, m: Any, columns: Any, facts: Any, clock: Clock) -> None:
        self.m, self.columns, self.facts, self.clock = m, columns, facts, clock
        self.reversed = False
        """Whether the stage's speed is negative. Its clock still runs forwards, and rates change sign instead."""

    @abstractmethod
    def change(self, at: Any, change: Change, passed: Any = 0.0) -> None:
        """Move sprites to the tracks that a change leads to. Those that start anew did so `passed` flicks ago."""

    @abstractmethod
    def _wake(self, at: Any) -> None:
        """Find the next events of these sprites now, in the middle of a step."""

    def now(self, at: Any) -> Any:
        c, now = self.columns, self.clock.now
        return self.m.where(c.realtime[at], now[REAL], now[GAME])

    def exact(self, at: Any) -> Any:
        return exact_playhead(self.m, self.columns, self.clock.now, at, 0.0)

    def held(self, time: Any, number: Any) -> Any:
        m, facts = self.m, self.facts
        return m.minimum(m.maximum(time, facts.first[number]), facts.end[number])

    def playhead(self, at: Any) -> Any:
        return self.held(self.m.floor(self.exact(at) + 0.5), self.columns.track[at])

    def backwards(self, at: Any) -> Any:
        c = self.columns
        return (c.speed[at] < 0) ^ (c.realtime[at] ^ True) if self.reversed else c.speed[at] < 0

    def overrun(self, at: Any) -> Any:
        """How far playheads have run past their ends. It is negative until then."""
        number, time = self.columns.track[at], self.exact(at)
        return self.m.where(self.backwards(at), self.facts.first[number] - time, time - self.facts.end[number])

    def finished(self, at: Any) -> Any:
        return self.overrun(at) >= -0.5

    def begin(self, at: Any, number: Any, passed: Any = 0.0) -> None:
        """Start a track from its beginning, which is its end for a finite clip that runs backwards."""
        m, c = self.m, self.columns
        self._set_track(at, number)
        first: Any = 0.0
        if c.paced:
            c.paused[at] = False
            backwards = self.backwards(at)
            if m.any(backwards):
                first, passed = self._beginning(at, number), m.where(backwards, -passed, passed)
            self._set_rate(at, number, first + passed)
        else:
            c.start[at] = self.clock.now[GAME] - passed
        if c.watched:
            c.heard[at], c.fresh[at] = first, True
            self._reschedule(at, number)

    def switch(self, at: Any, old: Any, new: Any) -> None:
        """Go from one track to another, and keep the time into the clip."""
        m, c, facts = self.m, self.columns, self.facts
        if c.watched:
            self._catch_up(at)
        cycle, end = facts.cycle[old], facts.end[old]
        if m.any((cycle != facts.cycle[new]) | (end != facts.end[new]) | facts.follows[new]):
            time = self.held(self.exact(at), old)
            cycles = m.where(end == inf, m.floor((time + 0.5) / cycle) * cycle, 0.0)
            time = self.held(time - cycles, new)
            c.start[at] = self.now(at) * c.rate[at] - time
            if c.watched:
                self._move_heard(at, old, new, c.heard[at] - cycles, m.floor(time + 0.5))
        self._set_track(at, new)
        if c.watched:
            self._reschedule(at, new)

    def hold(self, at: Any, number: Any, frame: Any) -> None:
        """Show one frame of a still track."""
        c = self.columns
        c.track[at], c.rate[at], c.start[at] = number, 0.0, -frame
        if c.watched:
            c.due[at] = inf

    def seek(self, at: Any, seconds: Any) -> None:
        """Jump to a time, firing nothing on the way. A still has no time, and stays."""
        m, c, facts = self.m, self.columns, self.facts
        number, time = c.track[at], m.floor(seconds * FLICKS + 0.5)
        time = m.where(facts.end[number] == inf, time % facts.cycle[number], self.held(time, number))
        c.start[at] = m.where(facts.still[number], c.start[at], self.now(at) * c.rate[at] - time)
        if c.watched:
            c.heard[at], c.fresh[at] = time, c.fresh[at] & (time == 0)
            self._reschedule(at, number)

    def pace(self, at: Any, name: str, value: Any) -> None:
        """Write `speed`, `paused` or `realtime`, leaving the playheads where they are."""
        c = self.columns
        if not c.paced:
            c.use("paced")
        if c.watched:
            self._catch_up(at)
        number = c.track[at]
        time = self.held(self.exact(at), number)
        getattr(c, name)[at] = value
        self._set_rate(at, number, time)
        if c.watched:
            self._reschedule(at, number)

    def flipped_by_hand(self, at: Any) -> None:
        """The game has written `flip_x`, which now stays until the next `face`."""
        if self.facts.mirrors and self.m.any(self.facts.mirrored[self.columns.track[at]] >= 0):
            self.change(at, (Track.flipped_by_hand,))

    def listen(self, at: Any, listeners: Any, listening: Any) -> None:
        """Give sprites new listeners. Those that had none hear what happens from now on."""
        m, c = self.m, self.columns
        c.use("watched")
        self._catch_up(at)
        number, time, earlier = c.track[at], self.playhead(at), c.listening[at]
        c.heard[at] = m.where(earlier, c.heard[at], time)
        c.fresh[at] = m.where(earlier, c.fresh[at], time == self._beginning(at, number))
        c.listeners[at], c.listening[at] = listeners, listening
        self._reschedule(at, number)

    def _beginning(self, at: Any, number: Any) -> Any:
        end = self.facts.end[number]
        return self.m.where(self.backwards(at) & (end < inf), end, 0.0)

    def _set_track(self, at: Any, number: Any) -> None:
        c = self.columns
        c.track[at] = number
        if self.facts.mirrors:
            mirrored = self.facts.mirrored[number]
            c.flip_x[at] = (mirrored > 0) | ((mirrored < 0) & c.flip_x[at])

    def _set_rate(self, at: Any, number: Any, time: Any) -> None:
        c = self.columns
        rate = c.speed[at] * ((c.paused[at] | self.facts.still[number]) ^ True)
        if self.reversed:
            rate = self.m.where(c.realtime[at], rate, -rate)
        c.rate[at], c.start[at] = rate, self.now(at) * rate - time

    def _catch_up(self, at: Any) -> None:
        """Move `heard` up to the playheads, but for sprites with an event at this very moment still to come."""
        c = self.columns
        if self.m.any(c.listening[at]):
            c.heard[at] = self.m.where(c.due[at] > self.now(at), self.playhead(at), c.heard[at])

    def _move_heard(self, at: Any, old: Any, new: Any, heard: Any, time: Any) -> None:
        """A finite clip that is retimed still fires the marks that it skips, and its finish."""
        c, facts = self.columns, self.facts
        c.heard[at] = self.held(heard, new)
        unfinished = c.listening[at] & (heard < facts.end[old]) & (facts.end[new] < inf) & (self.backwards(at) ^ True)
        for row, before, after, was, now in self.m.each(unfinished, at, old, new, heard, time):
            timing = facts.timing[after]
            step = min(facts.timing[before].step_at(was), timing.steps - 1)
            c.heard[row] = min(timing.timeline.start_of(step), now)

    def _reschedule(self, at: Any, number: Any) -> None:
        """A `due` of minus infinity asks the next step to work it out."""
        c = self.columns
        c.due[at] = self.m.where(c.listening[at] | self.facts.follows[number], -inf, inf)
        if self.clock.stepping:
            self._wake(at)
