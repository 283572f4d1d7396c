"""What all the stages of one game share, which is why input and music carry on from one screen to the next."""

from typing import Generic, TypeVar

from flipcel.audio.sound import Sounds
from flipcel.input.devices import Devices

S = TypeVar("S")


class Session(Generic[S]):
    """Each stage starts with one of its own, and joins another stage's by `go` or `push`."""

    __slots__ = ("devices", "fade", "fps", "fullscreen", "running", "sounds", "stack", "started")

    def __init__(self, first: S) -> None:
        self.devices, self.sounds = Devices(), Sounds()
        self.stack: tuple[S, ...] = (first,)
        """The stages that show from the next step on, back to front. The last one runs."""
        self.fade = 0.0
        """The seconds that the change to `stack` is to take."""
        self.started = False
        """Whether a loop has played it."""
        self.running, self.fullscreen, self.fps = True, False, 0.0
