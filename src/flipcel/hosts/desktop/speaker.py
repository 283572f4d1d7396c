"""Playing a stage's sounds on pygame-ce's mixer."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from flipcel.audio.sound import MAX_VOICES, Sound, Sounds
from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.sdl import pygame


class Speaker(ExitStack):
    """It opens the device at the first sound, and is silent if there is none. Closing it stops its sounds."""

    def __init__(self) -> None:
        super().__init__()
        self._samples: dict[Path, tuple[int, pygame.mixer.Sound]] = {}
        self._voices: dict[Sound, pygame.mixer.Channel] = {}

    def play(self, sounds: Sounds) -> None:
        """Make what is heard agree with the stage's list."""
        new, changed = sounds.take()
        if not (new or changed) or not self._has_device:
            return
        self._voices = {sound: channel for sound, channel in self._voices.items() if channel.get_busy()}
        for sound in self._voices.keys() & changed:
            if sound.stopped:
                self._voices.pop(sound).stop()
            else:
                self._voices[sound].set_volume(sound.volume)
        for sound in new:
            self._start(sound)

    @cached_property
    def _has_device(self) -> bool:
        if not pygame.mixer.get_init():
            try:
                pygame.mixer.init()
            except pygame.error:
                return False
            self.callback(pygame.mixer.quit)
        pygame.mixer.set_num_channels(max(pygame.mixer.get_num_channels(), MAX_VOICES))
        self.callback(pygame.mixer.stop)
        return True

    def _start(self, sound: Sound) -> None:
        samples = self._decoded(sound.path)
        # With every voice busy, the oldest one-shot makes way.
        channel = pygame.mixer.find_channel(force=not self._voices)
        channel = channel or self._voices[min(self._voices, key=lambda each: each.loop)]
        self._voices = {other: used for other, used in self._voices.items() if used.id != channel.id}
        self._voices[sound] = channel
        channel.play(samples, loops=-1 if sound.loop else 0)
        channel.set_volume(sound.volume)

    def _decoded(self, path: Path) -> pygame.mixer.Sound:
        try:
            saved = path.stat().st_mtime_ns
            if path not in self._samples or self._samples[path][0] != saved:
                self._samples[path] = saved, pygame.mixer.Sound(path)
        except (pygame.error, OSError) as error:
            raise FlipcelError(f"{path}: cannot be played ({error}); save it again as WAV, OGG or MP3") from error
        return self._samples[path][1]
