"""Reading a sound file a piece at a time, at any rate and pitch, for the window and for recordings."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from flipcel.audio.sound import Sound
from flipcel.audio.sound_files import mp3_with_a_count
from flipcel.errors import FlipcelError

try:
    import soundfile
except ImportError as error:
    raise FlipcelError("a window or a video needs soundfile for its sound; run: pip install soundfile") from error

Samples = NDArray[np.float32]
"""A row of (left, right) for each moment, from -1 to 1."""
_BLOCK = 4096
_SILENCE = np.zeros((1, 2), np.float32)


def unplayable(path: Path, error: Exception) -> FlipcelError:
    return FlipcelError(f"{path}: cannot be played ({error}); save it again as WAV, OGG or MP3")


def as_int16(samples: Samples) -> NDArray[np.int16]:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)


class _Forwards(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read of a file that allows it, and a seek makes an MP3 click."""

    def seekable(self) -> bool:
        return False


class Stream:
    """A sound's file as samples at `rate`, from `start` seconds in. It holds only what the next piece needs."""

    def __init__(self, sound: Sound, rate: int, start: float = 0) -> None:
        self.ended = False
        self._rate, self._file_rate = rate, 0
        start = start % sound.duration if sound.loop and sound.duration else start
        self._blocks = self._decoded(sound.path, sound.loop, start)
        self._held, self._place = _SILENCE, 1.0
        """Decoded samples, and where among them the next piece starts. One before that is kept for the curve."""
        self._pitch: float | None = None

    def read(self, count: int, pitch: float) -> Samples:
        """The next `count` samples, or fewer at the end. Their pitch slides from that of the last piece to this."""
        if not self._file_rate:
            self._decode_up_to(2)
        steps = np.linspace(self._pitch or pitch, pitch, count) * (self._file_rate / self._rate)
        places = self._place + steps.cumsum() - steps
        self._pitch, following = pitch, self._place + steps.sum()
        self._decode_up_to(int(following) + 3)
        places = places[places < len(self._held)]
        self.ended = len(places) < count
        piece = _between(np.concatenate([self._held, _SILENCE, _SILENCE]), places)
        self._held, self._place = self._held[int(following) - 1 :], following % 1 + 1
        return piece

    def _decode_up_to(self, count: int) -> None:
        blocks = [self._held]
        count -= len(self._held)
        while count > 0 and (block := next(self._blocks, None)) is not None:
            blocks.append(block)
            count -= len(block)
        self._held = np.concatenate(blocks)

    def _decoded(self, path: Path, loop: bool, start: float) -> Iterator[Samples]:
        try:
            with _Forwards(io.BytesIO(data) if (data := mp3_with_a_count(path)) else path) as file:
                self._file_rate = file.samplerate
                skipped = round(start * file.samplerate)
                for done in range(0, skipped, _BLOCK):
                    file.read(min(skipped - done, _BLOCK))
                while True:
                    block = file.read(_BLOCK, "float32", always_2d=True)
                    if loop and not len(block):
                        file.seek(0)
                        block = file.read(_BLOCK, "float32", always_2d=True)
                    if not len(block):
                        return
                    yield block if file.channels == 2 else block.mean(1, keepdims=True).repeat(2, 1)
        except (soundfile.SoundFileError, OSError) as error:
            raise unplayable(path, error) from error


def _between(samples: Samples, places: NDArray[np.float64]) -> Samples:
    """The values at places between samples, on a Catmull-Rom curve. Straight lines would dull the high notes."""
    whole = places.astype(np.intp)
    part = (places - whole).astype(np.float32)[:, None]
    before, start, end, after = (samples.take(whole + offset, axis=0) for offset in (-1, 0, 1, 2))
    cubic = 3 * (start - end) + after - before
    square = 2 * before - 5 * start + 4 * end - after
    return np.asarray(start + part / 2 * (end - before + part * (square + part * cubic)), np.float32)
