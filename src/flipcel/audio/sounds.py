"""The list of what is to be heard. A host takes it and plays it, so a stage needs no sound device."""

import os
from collections.abc import Callable
from pathlib import Path

from flipcel.arguments import number, positive, switch
from flipcel.audio.sound import Mix, Place, Sound
from flipcel.audio.sound_files import check_sound_file
from flipcel.errors import FlipcelError
from flipcel.files import PathLike
from flipcel.sheet.time import FLICKS

MAX_VOICES = 64
"""How many sounds can play at once."""

_State = tuple[float, float, float, bool, bool]
"""All that a host must follow: a sound's level, pan and pitch, and whether it is paused or stopped."""


class Sounds:
    """A game's sounds. `now` gives its real time, in flicks."""

    def __init__(self, now: Callable[[], float] = lambda: 0) -> None:
        self.mix = Mix(now)
        self.listed: dict[Sound, _State | None] = {}
        """Those that play or that the host has yet to take, oldest first, with what the host was last told of each."""
        self._files: dict[str, tuple[Path, float]] = {}
        self._pushed_out: list[Sound] = []
        self._music: Sound | None = None
        self._last_fade: float | None = None

    def play(
        self,
        path: PathLike,
        *,
        volume: float = 1,
        loop: bool = False,
        pitch: float = 1,
        pan: float = 0,
        place: Place | None = None,
    ) -> Sound:
        """List a WAV, OGG or MP3 file to be played."""
        sound = Sound(self.mix, *self._checked(path), loop=switch(loop, "loop"), is_music=False, place=place)
        sound.volume, sound.pitch, sound.pan = volume, positive(pitch, "pitch"), pan
        self._list(sound)
        return sound

    def play_music(self, path: PathLike | None, fade: float, loop: bool, volume: float) -> Sound | None:
        """Fade from the music that plays to this file, or with None to silence."""
        if number(fade, "fade") < 0:
            raise FlipcelError(f"fade must be 0 or more seconds, not {fade!r}")
        music = None
        if path is not None:
            music = Sound(self.mix, *self._checked(path), loop=switch(loop, "loop"), is_music=True, place=None)
            music.volume = volume
        self._change_music(music, round(float(fade) * FLICKS, 0))
        return self._music

    def take(self) -> tuple[list[Sound], list[Sound]]:
        """Since the last call: the sounds to start, and those started earlier that have changed."""
        new, changed, self._pushed_out = [], self._pushed_out, []
        for sound, told in [*self.listed.items()]:
            self.listed[sound] = state = sound.level, sound.pan, sound.pitch, sound.paused, sound.stopped
            if told is None and not sound.stopped:
                new.append(sound)
            elif told is not None and told != state:
                changed.append(sound)
            if sound.finished:
                del self.listed[sound]
        return new, changed

    def take_over(self, other: "Sounds") -> None:
        """Do here what a stage asked for before it joined the game."""
        self.mix.volumes |= other.mix.volumes
        other.mix.volumes.clear()
        for sound in [sound for sound, told in other.listed.items() if told is None]:
            del other.listed[sound]
            sound._join(self.mix)
            if not sound._is_music:
                self._list(sound)
        if other._last_fade is not None:
            self._change_music(other._music, other._last_fade)
            other._music = other._last_fade = None

    def _change_music(self, music: Sound | None, fade: float) -> None:
        playing = self._music if self._music and not self._music.finished else None
        if music and playing and os.path.normpath(music.path) == os.path.normpath(playing.path):
            music._stand_for(playing)
            return
        if playing:
            playing._fade_out(fade)
        if music:
            music._fade_in(fade)
            self._list(music)
        self._music, self._last_fade = music, fade

    def _list(self, sound: Sound) -> None:
        self.listed[sound] = None
        if len(self.listed) <= MAX_VOICES:
            return
        leaving = next((each for each in self.listed if each.finished), None)
        if leaving is None:
            # The oldest one-shot makes way, so that a burst of effects cannot push out the music.
            leaving = min(self.listed, key=lambda each: (each is self._music, each.loop))
            leaving.stop()
        if self.listed.pop(leaving) is not None and leaving.stopped:
            self._pushed_out.append(leaving)

    def _checked(self, path: PathLike) -> tuple[Path, float]:
        """A file's absolute path and its seconds."""
        if not isinstance(path, str | os.PathLike):
            raise FlipcelError(f"a sound is the path of a WAV, OGG or MP3 file, not {path!r}")
        key = os.path.abspath(path)  # noqa: PTH100 - a game may call this many times a frame, and Path is slow
        if key not in self._files:
            self._files[key] = Path(path).absolute(), check_sound_file(Path(path))
        return self._files[key]
