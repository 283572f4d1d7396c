"""Telling a whole WAV, OGG or MP3 file from a broken one, by its structure and without decoding it."""

import re
from pathlib import Path

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.unreadable import refuse_known

_STREAMED = 0x7F00_0000
"""Programs that write WAV to a pipe cannot know the length, and state one above this."""
_WAV_HEADER = 44
"""Some programs count the header into the length of the samples."""
_MP3_FRAME = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x00-\xef].{20}", re.DOTALL)


def check_sound_file(path: Path) -> None:
    """Refuse a file that is missing, of another kind, or cut off."""
    data = read_bytes(path)
    if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
        whole = _wav_is_whole(data)
    elif data[:4] == b"OggS":
        whole = _ogg_is_whole(data)
    elif data[:3] == b"ID3" or _MP3_FRAME.match(data.lstrip(b"\0")):
        whole = _mp3_has_a_frame(data)
    else:
        with naming(path):
            refuse_known(data, "stage.sound")
            raise FlipcelError("not a WAV, OGG or MP3 file; save the sound as one of those")
    if not whole:
        raise FlipcelError(f"{path}: the sound is cut off or damaged; save or copy it again")


def _wav_is_whole(data: bytes) -> bool:
    at, has_format = 12, False
    while at + 8 <= len(data) and any(kind := data[at : at + 4]):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8
        if kind == b"data":
            return has_format and (size > _STREAMED or size <= len(data) - at + _WAV_HEADER * (at < len(data)))
        # The format's tag, its channels and its rate: none of them can be 0.
        has_format |= kind == b"fmt " and all(
            any(data[at + start : at + end]) for start, end in ((0, 2), (2, 4), (4, 8))
        )
        at += size + size % 2
    return False


def _ogg_is_whole(data: bytes) -> bool:
    at = pages = 0
    while data[at : at + 4] == b"OggS":
        segments = sum(data[at + 26 : at + 27])
        at += 27 + segments + sum(data[at + 27 : at + 27 + segments])
        pages += 1
    return pages > 2 and at <= len(data)  # The first two pages hold only the codec's headers.


def _mp3_has_a_frame(data: bytes) -> bool:
    at = 0
    while data[at : at + 3] == b"ID3" and at + 10 <= len(data):
        size = sum(byte << shift for byte, shift in zip(data[at + 6 : at + 10], (21, 14, 7, 0), strict=True))
        at += 10 + size + 10 * bool(data[at + 5] & 0x10)
    return bool(_MP3_FRAME.search(data, at))  # Taggers leave scraps before the first frame, which decoders skip.
