"""The side of a stage that its host deals with: its size, its input, its sound, and whether it is running."""

from abc import ABC, abstractmethod

from flipcel.arguments import whole
from flipcel.audio.sound import Sound, Sounds
from flipcel.errors import MAX_STAGE_SIDE, FlipcelError, unknown
from flipcel.files import PathLike
from flipcel.input.devices import Keys, Pointer
from flipcel.strict import Strict

FITS = ("integer", "contain", "fill")


class Screen(Strict, ABC):
    """The base of `Stage`. It knows nothing of sprites."""

    title: str
    """The window's or the page's title."""
    keys: Keys
    """The keyboard."""
    pointer: Pointer
    """The mouse, or a finger."""
    sounds: Sounds
    """What the host is to play."""
    fps = 0.0
    """Frames a second, as `fc.run` measures them."""
    running = True
    """False after `quit`."""

    def __init__(self, width: int, height: int, fit: str, title: str) -> None:
        self.resize(width, height)
        self.fit, self.title = fit, title
        self.keys, self.pointer, self.sounds = Keys(), Pointer(self._to_stage), Sounds()

    @abstractmethod
    def _to_stage(self, screen_x: float, screen_y: float) -> tuple[float, float]:
        """The place on the stage that shows at a place in the picture."""

    @property
    def width(self) -> int:
        """In pixels."""
        return self._size[0]

    @property
    def height(self) -> int:
        """In pixels."""
        return self._size[1]

    def resize(self, width: int, height: int) -> None:
        """Change the picture's size in pixels."""
        size = whole(width, "a stage's width", 1), whole(height, "a stage's height", 1)
        if max(size) > MAX_STAGE_SIDE:
            raise FlipcelError(f"a stage of {width}x{height} px is over the limit of {MAX_STAGE_SIDE:,} a side")
        self._size = size

    @property
    def fit(self) -> str:
        """How it fills a window."""
        return self._fit

    @fit.setter
    def fit(self, value: str) -> None:
        if value not in FITS:
            raise unknown("fit", value, FITS)
        self._fit = value

    def sound(self, path: PathLike, *, volume: float = 1, loop: bool = False) -> Sound:
        """Play a WAV, OGG or MP3 file at a `volume` from 0 to 1."""
        return self.sounds.play(path, volume=volume, loop=loop)

    def quit(self) -> None:
        """End `fc.run` after this frame."""
        self.running = False
