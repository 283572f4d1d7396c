"""Playing a game's sounds on pygame-ce's mixer."""

import threading
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from flipcel.audio.sound import MAX_VOICES, Sound, Sounds
from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.desktop.voice import PIECE, Voice


class Speaker(ExitStack):
    """It opens the device at the first sound, and is silent if there is none. Closing it stops its sounds."""

    def __init__(self) -> None:
        super().__init__()
        self._samples: dict[Path, tuple[int, pygame.mixer.Sound]] = {}
        self._voices: dict[Sound, Voice] = {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._feeder: threading.Thread | None = None

    def play(self, sounds: Sounds) -> None:
        """Make what is heard agree with the game's list."""
        new, changed = sounds.take()
        if not (new or changed) or not self._has_device:
            return
        decoded = {sound: self._decoded(sound.path) for sound in new}
        with self._lock:
            self._voices = {sound: voice for sound, voice in self._voices.items() if voice.busy}
            for sound in self._voices.keys() & changed:
                self._voices.pop(sound).stop() if sound.stopped else self._voices[sound].follow()
            for sound, samples in decoded.items():
                self._voices[sound] = Voice(sound, samples, self._free_channel())
        if not self._feeder and any(voice.needs_feeding for voice in self._voices.values()):
            # A thread, so that a slow frame leaves no gap in pitched music.
            self._feeder = threading.Thread(target=self._feed, name="flipcel-sound", daemon=True)
            self._feeder.start()

    @cached_property
    def _has_device(self) -> bool:
        if not pygame.mixer.get_init():
            try:
                pygame.mixer.init()
            except pygame.error:
                return False
            self.callback(pygame.mixer.quit)
        pygame.mixer.set_num_channels(max(pygame.mixer.get_num_channels(), MAX_VOICES))
        self.callback(self._silence)
        return True

    def _free_channel(self) -> pygame.mixer.Channel:
        """With every voice busy, the oldest one-shot makes way."""
        if len(self._voices) == MAX_VOICES:
            self._voices.pop(min(self._voices, key=lambda each: each.loop)).stop()
        ours = {voice.channel.id for voice in self._voices.values()}
        channels = [pygame.mixer.Channel(number) for number in range(MAX_VOICES) if number not in ours]
        return next((each for each in channels if not each.get_busy()), channels[0])  # The game may use the mixer too.

    def _feed(self) -> None:
        while not self._closing.wait(PIECE / 6):
            with self._lock:
                for voice in self._voices.values():
                    voice.feed()

    def _silence(self) -> None:
        self._closing.set()
        if self._feeder:
            self._feeder.join()
        for voice in self._voices.values():
            voice.stop()

    def _decoded(self, path: Path) -> pygame.mixer.Sound:
        try:
            saved = path.stat().st_mtime_ns
            if path not in self._samples or self._samples[path][0] != saved:
                self._samples[path] = saved, pygame.mixer.Sound(path)
        except (pygame.error, OSError) as error:
            raise FlipcelError(f"{path}: cannot be played ({error}); save it again as WAV, OGG or MP3") from error
        return self._samples[path][1]
