"""Playback one sprite at a time, in plain Python, with its events on the clock's queue.

`delivered` is the playhead up to which a sprite's events have been delivered, and `fresh` says that the marks on its
first frame are still to come. `stop` is the next moment that has events, and `due` its time on the clock.
"""

from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any

from flipcel.arguments import number
from flipcel.numeric import Values, scalars
from flipcel.playback.clock import Clock
from flipcel.playback.events import Callback, Event, check_mark
from flipcel.playback.facing import heading
from flipcel.playback.playheads import Playheads
from flipcel.playback.timing import Stop
from flipcel.playback.track import REMOVE, Then, Track
from flipcel.playback.tracks import Change, Tracks
from flipcel.sheet import Clip, Sheet

_NO_EVENTS: frozenset[str] = frozenset()
_new_event = tuple.__new__


class Playback(Playheads):
    """`cells` also has `flip_x`, `order` and `life`. `sprite` gives a row's handle, and `remove` ends its life."""

    facts: Tracks

    def __init__(
        self, cells: Any, tracks: Tracks, clock: Clock, sprite: Callable[[int], Any], remove: Callable[[int], object]
    ) -> None:
        super().__init__(scalars, cells, tracks, clock)
        self._sprite, self._remove = sprite, remove
        self._owed: deque[tuple[int, int, Callback, Event[Any]]] = deque()
        self._opened: set[tuple[int, int]] = set()
        self._opened_at: list[float] = []

    # Reading

    def step(self, row: int) -> int:
        """The step of its cycle that a sprite shows."""
        columns = self.columns
        time = self.clock.now[columns.realtime[row]] * columns.rate[row] if columns.paced else self.clock.now[0]
        return self.facts.timing[columns.track[row]].step_in_cycle(time + 0.5 - columns.start[row])

    def frame(self, row: int) -> int:
        return self.facts.timing[self.columns.track[row]].frames[self.step(row)]

    def at_mark(self, row: int, name: str) -> bool:
        track = self.columns.track[row]
        check_mark([self.facts.all[track].sheet], name)
        return name in self.facts.timing[track].marks(self.step(row))

    # Changing

    def change(self, at: int, change: Change, passed: float = 0.0) -> None:
        old = self.columns.track[at]
        outcome = self.facts.outcome(old, change)
        if outcome & 1:
            self.begin(at, outcome >> 1, passed)
        elif outcome != old + old:
            self.switch(at, old, outcome >> 1)

    def play(self, row: int, clip: str | Clip | None, loop: bool | None, then: Then, restart: bool) -> None:
        old = self.columns.track[row]
        outcome = self.facts.outcome(old, (Track.played, clip, loop, then, restart))
        if outcome & 1:
            self.begin(row, outcome >> 1)
        elif outcome != old + old:
            self.switch(row, old, outcome >> 1)
        elif loop is None and then is None and not isinstance(clip, Clip):
            self.facts.repeats[old] = clip

    def play_once(self, row: int, clip: str | Clip, priority: float) -> None:
        resting = self.facts.still[self.columns.track[row]] or self.finished(row)
        self.change(row, (Track.played_once, clip, number(priority, "priority"), self.frame(row) if resting else -1))

    def face(self, row: int, dx: float, dy: float) -> None:
        self.change(row, (Track.faced, heading(dx, dy)))

    def show(self, row: int, frame: int | str) -> None:
        """Hold a frame still."""
        tracks, number = self.facts, self.columns.track[row]
        if not (type(frame) is int and tracks.still[number] and 0 <= frame < tracks.cycle[number]):
            frame, number = tracks.all[number].sheet.frame_number(frame), tracks.outcome(number, (Track.held,)) >> 1
        self.hold(row, number, frame)

    def swap(self, row: int, sheet: Sheet) -> None:
        old = self.columns.track[row]
        new = self.facts.outcome(old, (Track.swapped, sheet)) >> 1
        if new != old:
            if self.facts.still[old]:
                sheet.frame_number(self.step(row))
            self.switch(row, old, new)

    # Events

    def resume_delivery(self) -> None:
        """Call the callbacks that were left when one raised."""
        while self._owed:
            row, life, callback, event = self._owed.popleft()
            if self.columns.life[row] == life:
                callback(event)

    def poll(self, row: int) -> None:
        """Queue a sprite's next stop, if it is in this step."""
        columns = self.columns
        due, ticket, realtime = columns.due[row], columns.stop[row], columns.realtime[row]
        if due == -inf or ticket is None:
            self._wake(row)
        elif due <= self.clock.goal[realtime]:
            self.clock.push(due, realtime, columns.order[row], self._fire, ticket)

    def follow(self, row: int) -> None:
        """Do what comes after a clip's end. The time since then carries over."""
        track = self.facts.all[self.columns.track[row]]
        if isinstance(track.after, int):
            self.show(row, track.after)
        elif track.request and track.request.then is REMOVE:
            self._remove(row)
        else:
            self.change(row, (Track.followed,), self.overrun(row))

    def _wake(self, at: int) -> None:
        columns, tracks = self.columns, self.facts
        number, listeners = columns.track[at], columns.listeners[at]
        if tracks.still[number] or not (listeners or tracks.follows[number]):
            columns.due[at] = inf
            return
        timing, time = tracks.timing[number], self.playhead(at)
        delivered = columns.delivered[at] if listeners else time
        owed: Stop | None = None
        if listeners and columns.fresh[at]:
            owed = timing.opening(delivered)
        elif delivered != time:
            way = 1 if time > delivered else -1
            owed = timing.next_stop(delivered, way, listeners.events)
            if owed and owed[0] * way > time * way:
                owed = None
        if owed:
            self._queue(at, self.clock.now[columns.realtime[at]], owed)
        else:
            columns.delivered[at] = time
            self._look_ahead(at, time)

    def _look_ahead(self, row: int, delivered: float, step: int | None = None) -> None:
        columns = self.columns
        number, listeners, rate = columns.track[row], columns.listeners[row], columns.rate[row]
        timing, way = self.facts.timing[number], 1 if rate > 0 else -1
        if rate and (stop := timing.next_stop(delivered, way, listeners.events if listeners else _NO_EVENTS, step)):
            self._queue(row, due_at(stop[0], way, columns.start[row], rate), stop)
        elif self.facts.follows[number] and delivered == (timing.first if self.backwards(row) else timing.end):
            self._queue(row, self.clock.now[columns.realtime[row]], None)
        else:
            columns.due[row] = inf

    def _queue(self, row: int, due: float, stop: Stop | None) -> None:
        """With no stop, what is due is the track's follower."""
        columns, clock = self.columns, self.clock
        columns.due[row], realtime = due, columns.realtime[row]
        columns.stop[row] = ticket = row, due, stop
        if due <= clock.goal[realtime] and clock.stepping:
            clock.push(due, realtime, columns.order[row], self._fire, ticket)

    def _fire(self, ticket: tuple[int, float, Stop | None]) -> None:
        columns, (row, due, stop) = self.columns, ticket
        if columns.stop[row] is not ticket or columns.due[row] != due:
            return  # The sprite has changed since.
        listeners, columns.stop[row] = columns.listeners[row], None
        if stop is None or not listeners:
            self.follow(row)
            return
        time, step, events = stop
        if columns.fresh[row] and not self._may_open(row):
            events = ()
        columns.delivered[row], life, frames = time, columns.life[row], self.facts.timing[columns.track[row]].frames
        for name in events:
            if name in listeners.events:
                event = _new_event(Event, (name, self._sprite(row), frames[step % len(frames)]))
                for callback in listeners.callbacks[name]:
                    self._owed.append((row, life, callback, event))
        self.resume_delivery()
        if columns.stop[row] is None and columns.due[row] == due:
            self._look_ahead(row, time, step)

    def _may_open(self, row: int) -> bool:
        """A mark on a first frame whose callback restarts its clip fires once, and does not hold time still."""
        self.columns.fresh[row] = False
        if self._opened_at != self.clock.now:
            self._opened, self._opened_at = set(), self.clock.now.copy()
        opening = self.columns.order[row], self.columns.track[row]
        first_time = opening not in self._opened
        self._opened.add(opening)
        return first_time


def due_at(playhead: Values, way: Values, start: Values, rate: Values) -> Values:
    """The first whole flick on the clock at which a rounded playhead has reached a value, going that way."""
    return (playhead - 0.5 * way + start) / rate // 1 + 1
