"""What all the stages of one game share, which is why input and music carry on from one screen to the next."""

from collections.abc import Callable
from typing import Generic, TypeVar

from flipcel.audio.sounds import Sounds
from flipcel.input.devices import Devices

S = TypeVar("S")


class Session(Generic[S]):
    """Each stage starts with one of its own, and joins another stage's by `go` or `push`."""

    __slots__ = ("_clock", "_offset", "devices", "fade", "fps", "fullscreen", "running", "sounds", "stack", "started")

    def __init__(self, first: S, clock: Callable[[], float]) -> None:
        self._clock, self._offset = clock, 0.0
        self.devices, self.sounds = Devices(self.now), Sounds(self.now)
        self.stack: tuple[S, ...] = (first,)
        """The stages that show from the next step on, back to front. The last one runs."""
        self.fade = 0.0
        """The seconds that the change to `stack` is to take."""
        self.started = False
        """Whether a loop has played it."""
        self.running, self.fullscreen, self.fps = True, False, 0.0

    def now(self) -> float:
        """The game's real time in flicks: the sum of the times for which each stage has run."""
        return self._offset + self._clock()

    def hand_over(self, clock: Callable[[], float]) -> None:
        """Go on by the clock of the stage that is about to run."""
        if clock != self._clock:
            self._clock, self._offset = clock, self.now() - clock()
            self.devices.keys.change_screens()
