"""Moving the clocks on, stopping at each event.

A callback runs with the stage's time at its event, so what it plays or adds starts then, and one long step ends
where many short ones would. `heard` is the playhead up to which a sprite's events have been delivered, and `fresh`
says that the marks on its first frame are still to come.
"""

import heapq
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.stage.table import Indices, listed
from flipcel.stage.track import Stop

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

Who = TypeVar("Who")
_LONGEST_STEP = 1e9


@dataclass(frozen=True, slots=True)
class Event(Generic[Who]):
    """What a callback is told."""

    name: str
    """`frame`, `loop`, `finish` or the mark's name."""
    sprite: Who
    frame: int
    """The sheet's frame number."""


Callback = Callable[[Event[Any]], object]
Listeners = dict[str, tuple[Callback, ...]]


def with_listener(listeners: Listeners | None, event: str, callback: Callback) -> Listeners:
    """A new set of listeners, since many sprites may share the old one."""
    old = listeners or {}
    return {**old, event: (*old.get(event, ()), callback)}


def listen(scene: "Scene", rows: Indices, change: Callable[[Listeners | None], Listeners | None]) -> None:
    """Change the listeners of these living sprites. Those that had none hear what happens from now on."""
    table, playback = scene.table, scene.playback
    new = rows[~table.column("listening")[rows]]
    times = playback.playheads(new)
    table.write("heard", new, times)
    table.write("fresh", new, playback.at_start(new))
    old = table.column("listeners")[rows].tolist()
    changed = {id(each): change(each) for each in {id(each): each for each in old}.values()}
    table.write("listeners", rows, [changed[id(each)] or None for each in old])
    table.write("listening", rows, [bool(changed[id(each)]) for each in old])
    playback.stir(rows)


class Events:
    """If a callback raises, time stands at its event, and the next step delivers the rest."""

    def __init__(self) -> None:
        self._owed: deque[tuple[int, int, Callable[[], object]]] = deque()

    def run(self, scene: "Scene", goal: tuple[float, float]) -> None:
        """Take the stage's clock and the wall clock to `goal`."""
        playback = scene.playback
        if self._owed or ("listening" in scene.table.columns and scene.table.columns["listening"].any()):
            playback.stirred = []
            try:
                _Step(scene, goal, self._owed).run()
            finally:
                playback.stirred = None
        playback.clock, playback.wall = goal
        if playback.tracks.shared("follows") is not False:
            scene.remove(playback.follow(scene.table.used()))


def check_step(dt: float) -> None:
    if not 0 <= (dt if type(dt) is float else number(dt, "dt")) <= _LONGEST_STEP:
        raise FlipcelError(f"dt must be from 0 to {_LONGEST_STEP:g} seconds, not {dt}; to rewind, set speed to -1")


class _Step:
    """One advance. Moments in it are fractions of the way, since the two clocks run at different speeds."""

    def __init__(
        self, scene: "Scene", goal: tuple[float, float], owed: deque[tuple[int, int, Callable[[], object]]]
    ) -> None:
        self.scene, self.table, self.playback = scene, scene.table, scene.playback
        self.origin, self.goal, self.owed = (self.playback.clock, self.playback.wall), goal, owed
        self.moment = 0.0
        self.queue: list[tuple[float, int, int]] = []
        self.ending: Indices | None = None
        self.added = scene.added
        self.opened: dict[int, tuple[float, int]] = {}

    def run(self) -> None:
        self._deliver()
        if self.playback.tracks.shared("follows") is not False:
            rows = self.playback.followers(self._listening())
            self._follow(rows[self.table.read("heard", rows) == self.playback.playheads(rows)])  # Sought to the end.
        for row in self._candidates().tolist():
            self._schedule(row)
        while self.queue:
            moment, _, row = heapq.heappop(self.queue)
            # A callback may have changed the sprite since it was queued, in which case it was queued again.
            if (due := self._next(row)) and due[0] <= moment:
                self._fire(row, *due)
        self.playback.clock, self.playback.wall = self.goal
        rows = self._listening()
        self.table.write("heard", rows, self.playback.playheads(rows))

    def _follow(self, rows: Indices) -> None:
        if len(rows):
            self.scene.remove(self.playback.follow(rows))

    def _follow_the_deaf(self) -> None:
        """Sprites with no listener are not queued, yet a callback must find them as they are at its moment."""
        playback = self.playback
        if playback.tracks.shared("follows") is False:
            return
        if self.ending is None or self.added != self.scene.added:
            rows = playback.followers(self.table.used())
            ending = (playback.overrun(rows, self.goal) >= -0.5) & ~self.table.read("listening", rows)
            self.ending, self.added = rows[ending], self.scene.added
        self._follow(self.ending)

    def _listening(self) -> Indices:
        return np.flatnonzero(self.table.read("listening", self.table.used()))

    def _candidates(self) -> Indices:
        """The listening rows that cross a slot in this step; the rest can have no event."""
        rows, playback = self._listening(), self.playback
        heard, quantum = self.table.read("heard", rows), playback.fact("quantum", rows)
        times = playback.held(rows, np.floor(playback.exact(rows, 0.5, self.goal)))
        crosses = (np.floor(times / quantum) != np.floor(heard / quantum)) | ((times == 0) & (heard > 0))
        return rows.compress(crosses | self.table.read("fresh", rows))

    def _schedule(self, row: int) -> None:
        if due := self._next(row):
            heapq.heappush(self.queue, (due[0], self.table.get("order", row), row))

    def _next(self, row: int) -> tuple[float, Stop, float | None] | None:
        """The row's next stop in this step: its moment, and its clock's reading unless it is due now."""
        cells, get = self.table.cells, self.table.get
        if not cells["listening"][row] or not cells["track"][row]:
            return None
        track, heard = self.playback.track(row), int(cells["heard"][row])
        # A mark whose callback restarts its own clip must not hold time still.
        if cells["fresh"][row] and self.opened.get(row) != (self.moment, cells["track"][row]):
            return self.moment, track.opening(heard), None
        stop = track.next_stop(heard, self.playback.playhead(row, self.goal), cells["listeners"][row])
        if stop is None:
            return None
        which, rate = get("realtime", row), get("rate", row)
        origin, span = self.origin[which], self.goal[which] - self.origin[which]
        reading = (stop.time + cells["start"][row]) / rate if rate and span else origin
        moment = (reading - origin) / span if span else 0
        return (self.moment, stop, None) if moment <= self.moment else (min(moment, 1), stop, reading)

    def _fire(self, row: int, moment: float, stop: Stop, reading: float | None) -> None:
        table, playback, life = self.table, self.playback, self.table.get("life", row)
        if reading is not None:
            clocks = [(a + (b - a) * moment + 0.5) // 1 for a, b in zip(self.origin, self.goal, strict=True)]
            if moment < 1:
                clocks[table.get("realtime", row)] = reading
            self.moment, (playback.clock, playback.wall) = moment, clocks
            self._follow_the_deaf()
            if table.get("life", row) != life:
                return
        if table.get("fresh", row):
            self.opened[row] = moment, table.get("track", row)
        table.put("fresh", row, False)
        table.put("heard", row, stop.time)
        listeners = table.get("listeners", row)
        for name in stop.events:
            for callback in listeners.get(name, ()):
                self.owed.append((row, life, partial(callback, Event(name, self.scene.sprite(row), stop.frame))))
        if "finish" in stop.events and playback.track(row).then is not None:
            self.owed.append((row, life, lambda: self._follow(np.array([row]))))
        self._deliver()
        self._schedule(row)

    def _deliver(self) -> None:
        while self.owed:
            row, life, call = self.owed.popleft()
            if self.table.get("life", row) == life:
                call()
        while self.playback.stirred:
            rows, self.ending = listed(self.playback.stirred.pop()), None
            for row in rows[self.table.read("listening", rows)].tolist():
                self._schedule(row)
