"""What tweens, timers and scripts have in common, and timers themselves."""

from collections.abc import Callable

from flipcel.arguments import number, switch
from flipcel.errors import FlipcelError
from flipcel.playback.clock import INSTANT, LONGEST_STEP, Clock, Entry
from flipcel.sheet.time import FLICKS


def flicks_of(seconds: float, name: str) -> float:
    """A length of time that a game gave, in flicks, not yet rounded."""
    if not 0 <= (seconds if type(seconds) is float else number(seconds, name)) <= LONGEST_STEP:
        raise FlipcelError(f"{name} must be from 0 to {LONGEST_STEP:g} seconds, not {seconds!r}")
    return float(seconds) * FLICKS


def whole_flicks(seconds: float, name: str) -> float:
    """Rounded down, so that a step of that many seconds always reaches the end."""
    return (flicks_of(seconds, name) + 1e-3) // 1


def check_callback(function: object, name: str) -> None:
    if not callable(function):
        raise FlipcelError(f"{name} must be a function of no arguments, not {function!r}; pass it without calling it")


class Task:
    """Something that runs until it finishes or is stopped."""

    __slots__ = ("_clock", "_entry", "_order", "_realtime", "_waiting")

    def __init__(self, clock: Clock, realtime: bool) -> None:
        self._clock, self._realtime = clock, switch(realtime, "realtime")
        self._order = clock.created = clock.created + 1
        self._entry: Entry | None = None
        self._waiting: list[Callable[[], object]] | None = []
        """What to call at its end; None after that."""

    @property
    def finished(self) -> bool:
        """Whether it has ended or been stopped."""
        return self._waiting is None

    def stop(self) -> None:
        """End it where it is. Stopping one that has finished does nothing."""
        if self._entry:
            self._clock.cancel(self._entry)
            self._entry = None
        waiting, self._waiting = self._waiting, None
        for wake in waiting or ():
            wake()

    def _after(self, flicks: float | None, action: Callable[[None], object]) -> None:
        self._entry = self._clock.call_after(flicks, self._realtime, self._order, action)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}, {'finished' if self.finished else 'running'}>"


class Timer(Task):
    """From `stage.after` or `stage.every`."""

    __slots__ = ("_calls", "_function", "_period", "_start")

    def __init__(self, clock: Clock, seconds: float, function: Callable[[], object], repeats: bool, realtime: bool):
        self._period = flicks_of(seconds, "a timer's wait")
        check_callback(function, "a timer's function")
        if repeats and self._period < INSTANT:
            raise FlipcelError(f"every needs at least 0.0001 seconds, not {seconds!r}; for each frame, use update")
        super().__init__(clock, realtime)
        self._function, self._start, self._calls = function, clock.now[self._realtime], 0
        self._wait(self._repeat if repeats else self._once)

    def _wait(self, action: Callable[[None], object]) -> None:
        self._calls += 1
        due = self._start + (self._calls * self._period + 1e-3) // 1  # Counted from the start, so it never drifts.
        self._after(due - self._clock.now[self._realtime], action)

    def _once(self, _: None) -> None:
        self._entry = None
        self.stop()
        self._function()

    def _repeat(self, _: None) -> None:
        self._wait(self._repeat)
        self._function()
