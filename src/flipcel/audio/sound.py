"""One playing of a sound, worked out from the game's clock, so that it is the same with or without a speaker."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from flipcel.arguments import number
from flipcel.sheet.time import FLICKS
from flipcel.strict import Strict

PITCHES = 1 / 16, 16.0

Place = Callable[[], tuple[float, float]]
"""Gives the pan and the share of its volume that a sound gets from where its sprite is."""


def _clamped(value: float, name: str, least: float = 0.0, most: float = 1.0) -> float:
    return min(max(number(value, name), least), most)


class _Fade(NamedTuple):
    """A steady change from one share of a sound's volume to another."""

    began: float
    length: float
    before: float
    after: float


class Mix:
    """What all the sounds of a game share: its real time in flicks, and the volumes that have been set."""

    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.volumes: dict[str, float] = {}


class Volumes(Strict):
    """How loud a game's music and its other sounds are, on all screens. Each is from 0 to 1, and can be tweened."""

    def __init__(self, mix: Mix) -> None:
        self._mix = mix

    @property
    def music(self) -> float:
        """It multiplies the volume of all that `stage.music` plays."""
        return self._mix.volumes.get("music", 1.0)

    @music.setter
    def music(self, volume: float) -> None:
        self._mix.volumes["music"] = _clamped(volume, "volumes.music")

    @property
    def sounds(self) -> float:
        """It multiplies the volume of all that `stage.sound` plays."""
        return self._mix.volumes.get("sounds", 1.0)

    @sounds.setter
    def sounds(self, volume: float) -> None:
        self._mix.volumes["sounds"] = _clamped(volume, "volumes.sounds")

    def __repr__(self) -> str:
        return f"<Volumes: music {self.music:g}, sounds {self.sounds:g}>"


class Sound(Strict):
    """One playing of a file, from `stage.sound` or `stage.music`."""

    def __init__(self, mix: Mix, path: Path, seconds: float, loop: bool, is_music: bool, place: Place | None) -> None:
        self._mix, self._path, self._loop, self._is_music, self._place = mix, path, loop, is_music, place
        self._length = round(seconds * FLICKS)
        self._volume, self._pan, self._pitch, self._paused = 1.0, 0.0, 1.0, False
        self._played, self._since = 0.0, mix.now()
        """How far into the file it was at that time. All times here are flicks."""
        self._fade = _Fade(self._since, 0.0, 1.0, 1.0)
        self._stops = math.inf

    @property
    def path(self) -> Path:
        """The file, as an absolute path."""
        return self._path

    @property
    def loop(self) -> bool:
        """Whether it repeats until it is stopped."""
        return self._loop

    @property
    def duration(self) -> float:
        """The file's length in seconds, at a pitch of 1."""
        return self._length / FLICKS

    @property
    def stopped(self) -> bool:
        """Whether it was ended: by `stop`, by other music, or to make way for other sounds."""
        return self._mix.now() >= self._stops

    @property
    def finished(self) -> bool:
        """Whether it has played to its end or been stopped. It goes by the game's real time, even with no speaker."""
        return self._flicks_left() <= 0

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
        self._volume = _clamped(volume, "volume")

    @property
    def level(self) -> float:
        """How loud it is now: its `volume`, less what a fade, its sprite's distance and `stage.volumes` take away."""
        shared = self._mix.volumes.get("music" if self._is_music else "sounds", 1.0)
        return self._volume * shared * self._faded() * (self._place()[1] if self._place else 1)

    @property
    def pan(self) -> float:
        """From -1, on the left alone, to 1, on the right alone. Its sprite's place adds to what is written here."""
        return _clamped(self._pan + self._place()[0], "pan", -1) if self._place else self._pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._pan = _clamped(pan, "pan", -1.0)

    @property
    def pitch(self) -> float:
        """Its speed: 2 is an octave up, in half the time. It is clamped to 1/16..16, and can change as it plays."""
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._catch_up()
        self._pitch = _clamped(pitch, "pitch", *PITCHES)

    def pause(self) -> None:
        """Hold it where it is."""
        self._catch_up()
        self._paused = True

    def resume(self) -> None:
        """Play on from where it was paused."""
        self._catch_up()
        self._paused = False

    def stop(self) -> None:
        """End it now. Stopping a sound that is over does nothing."""
        self._stops = -math.inf

    def _balance(self) -> tuple[float, float]:
        """The share of its level on the left and on the right. Panning turns the far side down, in every host."""
        pan = self.pan
        return min(1 - pan, 1.0), min(1 + pan, 1.0)

    def _position(self) -> float:
        """How much of the file it has played, with all its loops."""
        return self._played + (0 if self._paused else (self._mix.now() - self._since) * self._pitch)

    def _catch_up(self) -> None:
        self._played, self._since = self._position(), self._mix.now()

    def _flicks_left(self) -> float:
        """Until it finishes, if nothing changes."""
        rest = math.inf if self._loop else self._length - self._position()
        return min(math.inf if self._paused and rest > 0 else rest / self._pitch, self._stops - self._mix.now())

    def _faded(self) -> float:
        began, length, before, after = self._fade
        passed = self._mix.now() - began
        return after if passed >= length else before + (after - before) * passed / length

    def _fade_in(self, flicks: float) -> None:
        self._fade = _Fade(self._mix.now(), flicks, 0.0, 1.0)

    def _fade_out(self, flicks: float) -> None:
        self._fade = _Fade(self._mix.now(), flicks, self._faded(), 0.0)
        self._stops = min(self._stops, self._mix.now() + flicks)

    def _join(self, mix: Mix) -> None:
        """Go on by another game's clock and volumes."""
        shift = mix.now() - self._mix.now()
        self._mix, self._fade = mix, self._fade._replace(began=self._fade.began + shift)
        self._since += shift
        self._stops += shift

    def _stand_for(self, other: "Sound") -> None:
        """Share all of another's state from now on, so that a game that holds this one controls that one."""
        self.__dict__ = other.__dict__

    def __repr__(self) -> str:
        states = f"{', loop' * self.loop}{', paused' * self.paused}{', stopped' * self.stopped}"
        return f"<Sound {self.path.name!r}, volume {self.volume:g}, pitch {self.pitch:g}{states}>"
