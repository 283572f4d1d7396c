"""What a recorded game plays, mixed into one track."""

from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

from flipcel.audio.sound import Sound
from flipcel.audio.sounds import Sounds
from flipcel.hosts.desktop.decoding import Stream, as_int16
from flipcel.sheet.time import FLICKS

RATE = 48_000


class Soundtrack:
    """It grows with the recording, in a scratch `file`. A sound starts with the first picture after its call."""

    def __init__(self, file: IO[bytes]) -> None:
        self.is_silent = True
        """Whether the game has played nothing."""
        self._file, self._length = file, 0
        self._streams: dict[Sound, Stream] = {}
        self._known: set[Sound] = set()

    def mix(self, sounds: Sounds, until: int) -> None:
        """Add what the game plays now, up to that many flicks into the recording."""
        # The list is read, and not taken, since a game in a window may be recording itself.
        for sound in sounds.listed:
            if sound not in self._known and (self._length or not sound.finished):
                self._streams[sound] = Stream(sound, RATE, 0 if self._length else sound._position() / FLICKS)
        self._known = {*sounds.listed}
        self._streams = {sound: each for sound, each in self._streams.items() if not (sound.stopped or each.ended)}
        self.is_silent &= not self._streams
        mixed = np.zeros((max(round(until * RATE / FLICKS) - self._length, 1), 2), np.float32)
        for sound, stream in self._streams.items():
            if not sound.paused:
                samples = stream.read(len(mixed), sound.pitch)
                mixed[: len(samples)] += samples * np.multiply(sound._balance(), sound.level)
        self._file.write(as_int16(mixed).tobytes())
        self._length += len(mixed)

    def pieces(self) -> Iterator[NDArray[np.int16]]:
        """The whole track, with left and right samples in turn."""
        self._file.seek(0)
        while data := self._file.read(1 << 16):
            yield np.frombuffer(data, np.int16)
