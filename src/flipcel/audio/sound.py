"""The list of what is to be heard. A host takes it and plays it, so a stage needs no sound device."""

import os
from pathlib import Path

from flipcel.arguments import number, positive
from flipcel.audio.sound_files import check_sound_file
from flipcel.errors import FlipcelError
from flipcel.files import PathLike

MAX_VOICES = 64
"""How many sounds can play at once, and so how many are worth keeping for a host."""
PITCHES = 1 / 16, 16.0


class Sound:
    """One playing of a file."""

    __slots__ = ("_changed", "_loop", "_path", "_paused", "_pitch", "_stopped", "_volume")

    def __init__(self, path: Path, volume: float, loop: bool, pitch: float) -> None:
        self._path, self._loop = path, loop
        self._stopped = self._paused = False
        self._changed: dict[Sound, None] | None = None
        """Where it reports changes, once a host has taken it."""
        self.volume, self.pitch = volume, pitch

    @property
    def path(self) -> Path:
        """The file, as an absolute path."""
        return self._path

    @property
    def loop(self) -> bool:
        """Whether it repeats until it is stopped."""
        return self._loop

    @property
    def stopped(self) -> bool:
        """Whether `stop` was called."""
        return self._stopped

    @property
    def paused(self) -> bool:
        """Whether it waits for `resume`."""
        return self._paused

    @property
    def volume(self) -> float:
        """From 0 to 1, to which other values are clamped. It can be changed while the sound plays."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = min(max(number(volume, "volume"), 0.0), 1.0)
        self._tell_host()

    @property
    def pitch(self) -> float:
        """Its speed: 2 is an octave up, in half the time. It is clamped to 1/16..16, and can change as it plays."""
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._pitch = min(max(number(pitch, "pitch"), PITCHES[0]), PITCHES[1])
        self._tell_host()

    def pause(self) -> None:
        """Hold it where it is."""
        self._paused = True
        self._tell_host()

    def resume(self) -> None:
        """Play on from where it was paused."""
        self._paused = False
        self._tell_host()

    def stop(self) -> None:
        """End it now. Stopping a sound that is over does nothing."""
        self._stopped = True
        self._tell_host()

    def _tell_host(self) -> None:
        if self._changed is not None:
            self._changed[self] = None

    def __repr__(self) -> str:
        states = f"{', loop' * self.loop}{', paused' * self.paused}{', stopped' * self.stopped}"
        return f"<Sound {self.path.name!r}, volume {self.volume:g}, pitch {self.pitch:g}{states}>"


class Sounds:
    """A game's sounds that its host has yet to hear of."""

    def __init__(self) -> None:
        self._files: dict[str, Path] = {}
        self._new: list[Sound] = []
        self._changed: dict[Sound, None] = {}

    def play(self, path: PathLike, *, volume: float = 1, loop: bool = False, pitch: float = 1) -> Sound:
        """List a WAV, OGG or MP3 file to be played."""
        sound = Sound(self._checked(path), volume, bool(loop), positive(pitch, "pitch"))
        self._list(sound)
        return sound

    def take(self) -> tuple[list[Sound], list[Sound]]:
        """Since the last call: the sounds to start, and those started earlier that have changed."""
        if not (self._new or self._changed):
            return [], []
        new, changed = [sound for sound in self._new if not sound.stopped], list(self._changed)
        self._new.clear()
        self._changed.clear()
        for sound in new:
            sound._changed = self._changed
        return new, changed

    def take_over(self, other: "Sounds") -> None:
        """List what a stage asked for before it joined the game."""
        while other._new:
            self._list(other._new.pop(0))

    def _list(self, sound: Sound) -> None:
        self._new.append(sound)
        if len(self._new) > MAX_VOICES:
            # The oldest one-shot makes way, so that a burst of effects cannot push out the music.
            self._new.remove(min(self._new, key=lambda each: each.loop and not each.stopped))

    def _checked(self, path: PathLike) -> Path:
        if not isinstance(path, str | os.PathLike):
            raise FlipcelError(f"a sound is the path of a WAV, OGG or MP3 file, not {path!r}")
        key = os.path.abspath(path)  # noqa: PTH100 - a game may call this many times a frame, and Path is slow
        if key not in self._files:
            check_sound_file(Path(path))
            self._files[key] = Path(path).absolute()
        return self._files[key]
