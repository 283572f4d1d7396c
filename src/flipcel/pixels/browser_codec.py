"""codec.py's three functions where there is no Pillow. PNG is done here, and the build has decoded all else."""

import struct
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from flipcel.errors import FlipcelError, check_size
from flipcel.pixels import Pixels, png
from flipcel.pixels.orientation import upright

DECODED = Path("/decoded")
_CHANNELS = {png.GREY: 1, png.RGB: 3, png.INDEXED: 1, png.GREY_ALPHA: 2, png.RGBA: 4}
_NONE, _SUB, _UP = 0, 1, 2
_ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
"""Each pass of an interlaced picture: its first x and y, and its steps."""


def reads_itself(data: bytes) -> bool:
    """Whether this is a PNG of at most 8 bits a sample."""
    return data.startswith(png.SIGNATURE) and data[24:25] != b"\x10"


def decoded_name(data: bytes) -> str:
    """The name under DECODED for an image file with this content."""
    import hashlib

    return hashlib.sha256(data).hexdigest()[:32]


def decode(data: bytes) -> Pixels:
    """The first picture in an image file."""
    try:
        return _decode_png(data if reads_itself(data) else _from_build(data, ".png"))
    except (ValueError, LookupError, struct.error, zlib.error) as error:
        raise FlipcelError(f"the PNG image is cut off or damaged ({error}); save it again") from error


def decode_webp(data: bytes) -> tuple[list[Pixels], list[float], int]:
    """An animated WebP's whole pictures, their milliseconds and its loop count."""
    import json

    durations, plays = json.loads(_from_build(data, ".json"))
    name = decoded_name(data)
    return [decode((DECODED / f"{name}-{n}.png").read_bytes()) for n in range(len(durations))], durations, plays


def encode_png(pixels: Pixels) -> bytes:
    """A PNG file of these pixels."""
    height, width = pixels.shape[:2]
    return png.header(width, height) + png.chunk(b"IDAT", zlib.compress(png.scanlines(pixels))) + png.chunk(b"IEND")


def _from_build(data: bytes, suffix: str) -> bytes:
    path = DECODED / (decoded_name(data) + suffix)
    if not path.exists():
        raise FlipcelError("the image is damaged, or was not there at the build; save it as an 8-bit PNG")
    return path.read_bytes()


def _decode_png(data: bytes) -> Pixels:
    chunks: dict[bytes, bytearray] = {}
    for name, body in png.chunks(data):
        chunks.setdefault(name, bytearray()).extend(body)
    width, height, depth, kind, interlaced = struct.unpack(">IIBB2xB", chunks[b"IHDR"])
    check_size(width, height, "the image")
    channels = _CHANNELS[kind]
    stream = np.frombuffer(zlib.decompressobj().decompress(chunks[b"IDAT"], (4 * width + 8) * height), np.uint8)
    samples = np.empty((height, width, channels), np.uint8)
    for left, top, step_x, step_y in _ADAM7 if interlaced else [(0, 0, 1, 1)]:
        part = samples[top::step_y, left::step_x]
        if part.size:
            size = len(part) * (1 + (part[0].size * depth + 7) // 8)
            rows = _unfiltered(stream[:size].reshape(len(part), size // len(part)), max(channels * depth // 8, 1))
            part[:], stream = _samples(rows, depth)[:, : part[0].size].reshape(part.shape), stream[size:]
    return upright(_as_rgba(samples, kind, depth, chunks), bytes(chunks.get(b"eXIf", b"")))


def _unfiltered(rows: Pixels, pixel_bytes: int) -> Pixels:
    filters, values = rows[:, 0].copy(), rows[:, 1:].reshape(len(rows), -1, pixel_bytes).copy()
    # None and Sub do not look at the row above, so each starts a band of its own. Only some need the slow way.
    bands = (filters <= _SUB).cumsum()
    slow = np.isin(bands, bands[filters > _UP])
    if slow.any():
        plain = slow & (filters == _NONE)
        values[plain, 1:] -= values[plain, :-1]
        values[slow] = _by_diagonals(values[slow], np.maximum(filters[slow], _SUB))
        filters[slow] = _NONE
    values[filters == _SUB] = values[filters == _SUB].cumsum(1, np.uint8)
    for row in np.flatnonzero(filters[1:] == _UP):
        values[row + 1] += values[row]
    return values.reshape(len(rows), -1)


def _by_diagonals(values: Pixels, filters: Pixels) -> Pixels:
    """A pixel needs the ones to its left and above it, so each rising diagonal can be done at once."""
    height, width, pixel_bytes = values.shape
    whole_pixels = values.reshape(-1).view("V3" if pixel_bytes == 3 else f"u{pixel_bytes}")
    origins = np.repeat(((filters.astype(np.int32) - 1) << 18) + (255 << 9) + 255, pixel_bytes)
    # The diagonal before last, and the last: a pixel for each row, after one of zeros for the row above the picture.
    earlier, last = np.zeros((2, (height + 1) * pixel_bytes), np.int32)
    for diagonal in range(width + height - 1):
        top, bottom = max(diagonal - width + 1, 0), min(diagonal + 1, height)
        place = slice(diagonal + top * (width - 1), diagonal + (bottom - 1) * (width - 1) + 1, max(width - 1, 1))
        above, beside = (slice((top + down) * pixel_bytes, (bottom + down) * pixel_bytes) for down in (0, 1))
        corner = earlier[above]
        done = _predictions().take(origins[above] + ((last[beside] - corner) << 9) + last[above] - corner)
        done += corner.astype(np.uint8) + whole_pixels[place].copy().view(np.uint8)
        whole_pixels[place] = done.view(whole_pixels.dtype)
        earlier[beside] = done
        earlier, last = last, earlier
    return values


@cache
def _predictions() -> Pixels:
    """For the filters Sub, Up, Average and Paeth: the prediction by the left and upper bytes, all less the corner."""
    left, up = np.mgrid[-255:257, -255:257].astype(np.int16)
    paeth = np.where(abs(up) <= np.minimum(abs(left), abs(left + up)), left, up * (abs(left) <= abs(left + up)))
    return np.stack([left, up, (left + up) >> 1, paeth]).astype(np.uint8).reshape(-1)


def _samples(rows: Pixels, depth: int) -> Pixels:
    if depth == 8:
        return rows
    shifts = np.arange(8 - depth, -1, -depth, dtype=np.uint8)
    return (rows[:, :, None] >> shifts & np.uint8((1 << depth) - 1)).reshape(len(rows), -1)


def _as_rgba(samples: Pixels, kind: int, depth: int, chunks: dict[bytes, bytearray]) -> Pixels:
    clear = chunks.get(b"tRNS", bytearray())
    if kind == png.RGBA:
        return samples
    if kind == png.INDEXED:
        colors = np.frombuffer(chunks[b"PLTE"].ljust(768, b"\0"), np.uint8, 768).reshape(256, 3)
        return np.column_stack([colors, np.frombuffer(clear.ljust(256, b"\xff"), np.uint8, 256)])[samples[:, :, 0]]
    pixels = np.full((*samples.shape[:2], 4), 255, np.uint8)
    pixels[:, :, :3] = samples if kind == png.RGB else samples[:, :, :1] * (255 // ((1 << depth) - 1))
    if kind == png.GREY_ALPHA:
        pixels[:, :, 3] = samples[:, :, 1]
    elif clear:
        pixels[(samples == np.frombuffer(clear, np.uint8)[1::2]).all(2), 3] = 0
    return pixels
