"""One sound on one channel of pygame-ce's mixer: played whole, or decoded and queued a piece at a time."""

import io
import time
import wave
from typing import cast

import numpy as np

from flipcel.audio.sound import Sound
from flipcel.hosts.desktop.decoding import Stream, as_int16
from flipcel.hosts.desktop.sdl import pygame

PIECE = 0.06
"""Seconds. Longer pieces ride out longer stalls, but follow a change of pitch or pan later."""
_MUSIC_PIECES = 4
"""How many times as long the pieces of music are, while it has no pitch or pan."""


class Voice:
    """With `samples` the mixer plays the sound by itself, until its pitch changes: the mixer has no pitch."""

    def __init__(self, sound: Sound, samples: pygame.mixer.Sound | None, channel: pygame.mixer.Channel) -> None:
        self.channel = channel
        self._sound = sound
        self._rate = cast("tuple[int, int, int]", pygame.mixer.get_init())[0]
        self._stream: Stream | None = None
        self.needs_feeding = samples is None
        self._pieces, self._played = 0, 0.0
        self._since: float | None = None
        """The seconds that the mixer had played by itself at that time."""
        self._pitch, self._balance, self._paused = sound.pitch, sound._balance(), sound.paused
        """Copies for the thread that feeds it, which must not read a stage that the game is changing."""
        if samples is None:
            self._stream = Stream(sound, self._rate)
        else:
            self._set_volume()  # Else the mixer could play a moment of it at the channel's last volume.
            channel.play(samples, loops=-1 if sound.loop else 0)
        self.follow()

    @property
    def busy(self) -> bool:
        return self.needs_feeding or self.channel.get_busy()

    def follow(self) -> None:
        """Take the sound's level, pan, pitch and pause."""
        sound, now = self._sound, time.perf_counter()
        self._pitch, self._balance, self._paused = sound.pitch, sound._balance(), sound.paused
        if self._stream is None:
            self._played += 0 if self._since is None else now - self._since
            self._since = None if sound.paused else now
            if sound.pitch != 1:
                self.channel.stop()
                self._stream = Stream(sound, self._rate, self._played)
                self.needs_feeding = True
        self._set_volume()
        if sound.paused:
            self.channel.pause()
        else:
            self.channel.unpause()

    def next_piece(self) -> pygame.mixer.Sound | None:
        """The piece that is to wait behind the one that plays, if none does. Making it takes a while."""
        stream = self._stream
        if stream is None or not self.needs_feeding or self._paused or self.channel.get_queue() is not None:
            return None
        self._pieces += 1  # The first two are short, so that starting costs little.
        is_steady = self._sound._is_music and self._pitch == 1 and self._balance == (1, 1) and self._pieces > 2
        samples = stream.read(int(PIECE * self._rate) * (_MUSIC_PIECES if is_steady else 1), self._pitch)
        if not len(samples):
            self.needs_feeding = False
            return None
        # As a WAV file, so that the mixer converts it to the device's format and number of channels.
        with wave.open(file := io.BytesIO(), "wb") as piece:
            piece.setparams((2, 2, self._rate, 0, "NONE", ""))
            piece.writeframes(as_int16(samples * np.array(self._balance, np.float32)).tobytes())
        file.seek(0)
        return pygame.mixer.Sound(file=file)

    def queue(self, piece: pygame.mixer.Sound) -> None:
        """Play a piece next, unless the sound was stopped while that was being made."""
        if self.needs_feeding:
            self.channel.queue(piece)
            if self._paused:
                self.channel.pause()

    def stop(self) -> None:
        self.needs_feeding = False
        while self.channel.get_busy():  # Stopping a channel starts the piece that waits on it.
            self.channel.stop()

    def _set_volume(self) -> None:
        # The mixer forgets a channel's pan whenever a piece ends, so pieces have theirs built in.
        level, (left, right) = self._sound.level, self._balance
        if self._stream or left == right:
            self.channel.set_volume(level)
        else:
            self.channel.set_volume(level * left, level * right)
