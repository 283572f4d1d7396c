"""Playing a game's sounds on pygame-ce's mixer."""

import threading
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from flipcel.audio.sound import Sound
from flipcel.audio.sounds import MAX_VOICES, Sounds
from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.decoding import unplayable
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.desktop.voice import PIECE, Voice

_LONGEST_WHOLE = 2.0
"""Seconds. Decoding a longer file at once would hold up a frame."""


class Speaker(ExitStack):
    """It opens the device at the first sound, and is silent if there is none. Closing it stops its sounds."""

    def __init__(self) -> None:
        super().__init__()
        self._samples: dict[Path, tuple[int, pygame.mixer.Sound]] = {}
        self._voices: dict[Sound, Voice] = {}
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._closing = False
        self._fault: FlipcelError | None = None
        """What the thread that feeds the voices has met, for the game's thread to raise."""

    def play(self, sounds: Sounds) -> None:
        """Make what is heard agree with the game's list."""
        if self._fault:
            raise self._fault
        new, changed = sounds.take()
        if not (new or changed) or not self._has_device:
            return
        whole = {sound: self._decoded_whole(sound) for sound in new}
        with self._lock:
            self._voices = {sound: voice for sound, voice in self._voices.items() if voice.busy}
            for sound in self._voices.keys() & changed:
                if sound.stopped:
                    self._voices.pop(sound).stop()
                else:
                    self._voices[sound].follow()
            for sound, samples in whole.items():
                self._voices[sound] = Voice(sound, samples, self._free_channel())
        self._wake.set()

    @cached_property
    def _has_device(self) -> bool:
        if not pygame.mixer.get_init():
            try:
                pygame.mixer.init()
            except pygame.error:
                return False
            self.callback(pygame.mixer.quit)
        pygame.mixer.set_num_channels(max(pygame.mixer.get_num_channels(), MAX_VOICES))
        # A thread, so that decoding holds up no frame, and a slow frame leaves no gap in the music.
        feeder = threading.Thread(target=self._feed, name="flipcel-sound", daemon=True)
        feeder.start()
        self.callback(self._silence, feeder)
        return True

    def _free_channel(self) -> pygame.mixer.Channel:
        """Sounds that have finished by the game's clock may still hold every channel. Then the oldest makes way."""
        if len(self._voices) == MAX_VOICES:
            self._voices.pop(min(self._voices, key=lambda each: not each.finished)).stop()
        ours = {voice.channel.id for voice in self._voices.values()}
        channels = [pygame.mixer.Channel(number) for number in range(MAX_VOICES) if number not in ours]
        return next((each for each in channels if not each.get_busy()), channels[0])  # The game may use the mixer too.

    def _feed(self) -> None:
        """Keep one piece playing and one waiting, on each voice that is decoded as it plays."""
        try:
            while not self._closing:
                with self._lock:
                    hungry = [voice for voice in self._voices.values() if voice.needs_feeding]
                for voice in hungry:
                    while (piece := voice.next_piece()) is not None:
                        with self._lock:
                            voice.queue(piece)
                self._wake.wait(PIECE / 6 if hungry else None)
                self._wake.clear()
        except FlipcelError as error:
            self._fault = error

    def _silence(self, feeder: threading.Thread) -> None:
        self._closing = True
        self._wake.set()
        feeder.join()
        for voice in self._voices.values():
            voice.stop()

    def _decoded_whole(self, sound: Sound) -> pygame.mixer.Sound | None:
        """None for a sound that is to be decoded as it plays."""
        if sound._is_music or sound.pitch != 1 or sound.duration > _LONGEST_WHOLE:
            return None
        path = sound.path
        try:
            saved = path.stat().st_mtime_ns
            if path not in self._samples or self._samples[path][0] != saved:
                self._samples[path] = saved, pygame.mixer.Sound(path)
        except (pygame.error, OSError) as error:
            raise unplayable(path, error) from error
        return self._samples[path][1]
