"""The list of what is to be heard. A host takes it and plays it, so a stage needs no sound device."""

import os
from pathlib import Path

from flipcel.arguments import number
from flipcel.audio.sound_files import check_sound_file
from flipcel.errors import FlipcelError
from flipcel.files import PathLike

MAX_VOICES = 64
"""How many sounds can play at once, and so how many are worth keeping for a host."""


class Sound:
    """One playing of a file."""

    def __init__(self, path: Path, volume: float, loop: bool, changed: dict["Sound", None]) -> None:
        self.path = path
        """The file, as an absolute path."""
        self.loop = loop
        """Whether it repeats until it is stopped."""
        self.stopped = False
        """Whether `stop` was called."""
        self._changed = changed
        self._taken = False
        self.volume = volume

    @property
    def volume(self) -> float:
        """From 0 to 1, to which other values are clamped. It can be changed while the sound plays."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = min(max(number(volume, "volume"), 0.0), 1.0)
        self._tell_host()

    def stop(self) -> None:
        """End it now. Stopping a sound that is over does nothing."""
        self.stopped = True
        self._tell_host()

    def _tell_host(self) -> None:
        if self._taken:
            self._changed[self] = None

    def __repr__(self) -> str:
        return f"<Sound {self.path.name!r}, volume {self.volume:g}{', loop' * self.loop}{', stopped' * self.stopped}>"


class Sounds:
    """A stage's sounds that its host has yet to hear of."""

    def __init__(self) -> None:
        self._files: dict[str, Path] = {}
        self._new: list[Sound] = []
        self._changed: dict[Sound, None] = {}

    def play(self, path: PathLike, *, volume: float = 1, loop: bool = False) -> Sound:
        """List a WAV, OGG or MP3 file to be played, at a `volume` from 0 to 1."""
        sound = Sound(self._checked(path), volume, bool(loop), self._changed)
        self._new.append(sound)
        if len(self._new) > MAX_VOICES:
            # The oldest one-shot makes way, so that a burst of effects cannot push out the music.
            self._new.remove(min(self._new, key=lambda each: each.loop and not each.stopped))
        return sound

    def take(self) -> tuple[list[Sound], list[Sound]]:
        """Since the last call: the sounds to start, and those started earlier that were stopped or changed volume."""
        new, changed = [sound for sound in self._new if not sound.stopped], list(self._changed)
        self._new.clear()
        self._changed.clear()
        for sound in new:
            sound._taken = True
        return new, changed

    def _checked(self, path: PathLike) -> Path:
        if not isinstance(path, str | os.PathLike):
            raise FlipcelError(f"a sound is the path of a WAV, OGG or MP3 file, not {path!r}")
        key = os.path.abspath(path)  # noqa: PTH100 - a game may call this many times a frame, and Path is slow
        if key not in self._files:
            check_sound_file(Path(path))
            self._files[key] = Path(path).absolute()
        return self._files[key]
