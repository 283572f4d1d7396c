"""Telling how long a WAV, OGG or MP3 file is, and whether it is whole, from its two ends and without decoding it."""

import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

from flipcel.errors import FlipcelError, naming
from flipcel.files import reading
from flipcel.unreadable import refuse_known

_END = 1 << 17
"""How many bytes are read at an end of the file. An OGG page is at most half of that."""
_HIGHEST_RATE = 768_000
_STREAMED = 0x7F00_0000
"""Programs that write WAV to a pipe cannot know the length, and state one above this."""
_WAV_HEADER = 44
"""Some programs count the header into the length of the samples."""
_WAV_ADPCM = 2, 17
"""The formats in which a block holds many samples of each channel, and which state how many."""
_MP3_FRAME = re.compile(rb"\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd][\x10-\xeb].{20}", re.DOTALL)
_MP3_COUNT = re.compile(rb"(?:Xing|Info)\0\0\0([\x01\x03\x05\x07\x09\x0b\x0d\x0f])(....)", re.DOTALL)
"""An encoder's note in the first frame: which fields it has, and the number of frames."""
_MP3_KILOBITS = {
    "layer 3": (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
    "layer 2": (0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    "low rates": (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
}


def check_sound_file(path: Path) -> float:
    """A sound's length in seconds. It refuses a file that is missing, of another kind, or cut off."""
    with reading(path) as file, naming(path):
        size, head = file.seek(0, os.SEEK_END), _read(file, 0, _END)
        if head[:4] == b"RIFF" and head[8:12] == b"WAVE":
            seconds = _wav_seconds(file, size)
        elif head[:4] == b"OggS":
            seconds = _ogg_seconds(head, _read(file, max(size - _END, 0), _END))
        elif head[:3] == b"ID3" or _MP3_FRAME.match(head.lstrip(b"\0")):
            seconds = _mp3_seconds(file, size)
        else:
            refuse_known(head, "stage.sound")
            raise FlipcelError("not a WAV, OGG or MP3 file; save the sound as one of those")
        if seconds is None:
            raise FlipcelError("the sound is cut off or damaged; save or copy it again")
    return max(seconds, 0.0)


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)


def _wav_seconds(file: BinaryIO, size: int) -> float | None:
    at, bytes_a_second = 12, 0.0
    while len(chunk := _read(file, at, 28)) >= 8 and any(kind := chunk[:4]):
        length = int.from_bytes(chunk[4:8], "little")
        at += 8
        if kind == b"data":
            is_whole = length > _STREAMED or length <= size - at + _WAV_HEADER * (at < size)
            return min(length, size - at) / bytes_a_second if bytes_a_second and is_whole else None
        if kind == b"fmt " and len(chunk) == 28:
            tag, channels, rate, block, samples = struct.unpack_from("<HHI4xH4xH", chunk, 8)
            if tag and channels and rate <= _HIGHEST_RATE:
                bytes_a_second = rate * block / (max(samples, 1) if tag in _WAV_ADPCM else 1)
        at += length + length % 2
    return None


def _ogg_seconds(head: bytes, tail: bytes) -> float | None:
    """The first page names the codec and its rate. The last one states how many samples there are up to its end."""
    first, last = head[27 + sum(head[26:27]) :], tail[tail.rfind(b"OggS\0") :]
    segments = sum(last[26:27])
    if len(last) < 27 + segments + sum(last[27 : 27 + segments]):
        return None
    rate = skipped = 0
    if first.startswith(b"\x01vorbis"):
        rate = int.from_bytes(first[12:16], "little")
    elif first.startswith(b"OpusHead"):
        rate, skipped = 48_000, int.from_bytes(first[10:12], "little")
    elif first.startswith(b"\x7fFLAC"):
        rate = int.from_bytes(first[27:30], "big") >> 4
    else:
        raise FlipcelError("this OGG file holds neither Vorbis nor Opus; save the sound as one of those")
    samples, page = int.from_bytes(last[6:14], "little", signed=True), int.from_bytes(last[18:22], "little")
    is_whole = 0 < rate <= _HIGHEST_RATE and page >= 2  # Two pages hold only the codec's headers.
    return (samples - skipped) / rate if is_whole else None


def _mp3_seconds(file: BinaryIO, size: int) -> float | None:
    """By the encoder's own count of frames, or else an estimate from the first few hundred."""
    if (start := _mp3_start(file)) is None:
        return None
    data = _read(file, start, _END)
    _, seconds, rate = _mp3_frame(data, 0)
    if note := _MP3_COUNT.search(data, 0, 52):
        # With all four of its fields, the note goes on to say how much silence the encoder added at each end.
        added = int.from_bytes(data[note.start() + 141 :][:3], "big") if note[1] == b"\x0f" else 0
        return int.from_bytes(note[2], "big") * seconds - sum(divmod(added, 1 << 12)) / rate
    at = frames = 0
    while length := _mp3_frame(data, at)[0]:
        at, frames = at + length, frames + 1
    return frames * seconds * (1 if size - start < _END else (size - start) / at)


def mp3_with_a_count(path: Path) -> bytes | None:
    """An MP3 that does not state its length, behind a frame that overstates it. None for any other file.

    libsndfile guesses the length of such a file from its first frame, and may stop long before its end.
    """
    with path.open("rb") as file:
        start = None if file.read(4) in (b"RIFF", b"OggS") else _mp3_start(file)
        if start is None or _MP3_COUNT.search(_read(file, start, 52)):
            return None
        data = _read(file, start, -1)
    header = bytes([0xFF, data[1] | 1, 0xE0 | data[2] & 12, data[3]])  # No checksum, and the highest bit rate.
    is_low_rate, is_mono = data[1] >> 3 & 3 < 3, data[3] >> 6 == 3
    note = bytes(((32, 17), (17, 9))[is_low_rate][is_mono]) + b"Xing" + struct.pack(">II", 1, len(data) // 24)
    return (header + note).ljust(_mp3_frame(header + note, 0)[0], b"\0") + data


def _mp3_start(file: BinaryIO) -> int | None:
    """Where the first frame is."""
    start = 0
    while len(tag := _read(file, start, 10)) == 10 and tag.startswith(b"ID3"):
        length = sum(byte << shift for byte, shift in zip(tag[6:], (21, 14, 7, 0), strict=True))
        start += 10 + length + 10 * bool(tag[5] & 0x10)
    data = _read(file, start, _END)
    # Taggers leave scraps before the first frame, which decoders skip. A true frame has another right after it.
    for found in _MP3_FRAME.finditer(data):
        end = found.start() + _mp3_frame(data, found.start())[0]
        if end == len(data) or _mp3_frame(data, end)[0]:
            return start + found.start()
    return None


def _mp3_frame(data: bytes, at: int) -> tuple[int, float, int]:
    """The bytes, the seconds and the sample rate of a frame, or zeros if none starts there."""
    if not _MP3_FRAME.match(data, at) or data[at + 2] & 12 == 12:
        return 0, 0.0, 0
    version, is_layer_3, fields = data[at + 1] >> 3 & 3, bool(data[at + 1] & 2), data[at + 2]
    rate = (44_100, 48_000, 32_000)[fields >> 2 & 3] // {3: 1, 2: 2, 0: 4}[version]
    kilobits = _MP3_KILOBITS["low rates" if version < 3 else "layer 3" if is_layer_3 else "layer 2"][fields >> 4]
    samples = 576 if is_layer_3 and version < 3 else 1152
    return samples * kilobits * 125 // rate + (fields >> 1 & 1), samples / rate, rate
