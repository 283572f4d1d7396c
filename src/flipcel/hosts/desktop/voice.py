"""One sound on one channel of pygame-ce's mixer, at any pitch."""

import time
from typing import cast

import numpy as np

from flipcel.audio.sound import Sound
from flipcel.hosts.desktop.sdl import pygame

PIECE = 0.06
"""Seconds. Longer pieces ride out longer stalls, but follow a change of pitch later."""


class Voice:
    """The mixer has no pitch. So a sound whose pitch is not 1 is resampled here, and queued a piece at a time."""

    def __init__(self, sound: Sound, samples: pygame.mixer.Sound, channel: pygame.mixer.Channel) -> None:
        self.channel = channel
        self.needs_feeding = False
        self._sound, self._samples = sound, samples
        self._rate, _, self._width = cast("tuple[int, int, int]", pygame.mixer.get_init())
        self._position, self._pitch = 0.0, sound.pitch
        """In sample frames: how far it had played at `_since`, or how far it has been queued."""
        self._since: float | None = None
        self._resampled = False
        if sound.pitch == 1:
            channel.play(samples, loops=-1 if sound.loop else 0)
        self.follow()

    @property
    def busy(self) -> bool:
        return self.needs_feeding or self.channel.get_busy()

    def follow(self) -> None:
        """Take the sound's pitch, volume and pause."""
        sound, now = self._sound, time.perf_counter()
        if not self._resampled:
            self._position += 0 if self._since is None else (now - self._since) * self._rate
            self._since = None if sound.paused else now
            if sound.pitch != 1:
                self._resampled = self.needs_feeding = True
                self.channel.stop()
        self.channel.set_volume(sound.volume)
        self.feed()
        self.channel.pause() if sound.paused else self.channel.unpause()

    def feed(self) -> None:
        """Keep one piece playing and one waiting."""
        while self.needs_feeding and not self._sound.paused and self.channel.get_queue() is None:
            data = np.asarray(self._samples).reshape(-1, self._width)
            steps = np.linspace(self._pitch, self._sound.pitch, int(PIECE * self._rate))
            places = self._position + steps.cumsum() - steps
            self._position, self._pitch = places[-1] + steps[-1], steps[-1]
            if not (self._sound.loop and len(data)):
                places = places[places < len(data) - 1]
                self.needs_feeding = len(places) == len(steps)
            if len(places):
                before, part = places.astype(np.int64), (places % 1)[:, None]
                piece = data[before % len(data)] * (1 - part) + data[(before + 1) % len(data)] * part
                self.channel.queue(pygame.mixer.Sound(buffer=piece.astype(data.dtype).tobytes()))

    def stop(self) -> None:
        self.needs_feeding = False
        while self.channel.get_busy():  # Stopping a channel starts the piece that waits on it.
            self.channel.stop()
