"""Animated PNG, as the PNG specification's third edition defines it."""

import math
import struct
import zlib
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from flipcel.export.film import Film, merged, rounded
from flipcel.export.writers.patches import Patch, patches
from flipcel.export.writers.threads import map_ahead
from flipcel.pixels import Pixels, png

_PER_SECOND = 6000
"""Whole milliseconds and the usual frame rates are exact in it."""
_SAMPLE_ROWS = 6


def write(film: Film, path: Path) -> None:
    """Write the film as an APNG."""
    with path.open("wb") as file:
        stream(film, file)


def stream(film: Film, file: BinaryIO) -> None:
    """Write the film as an APNG to an open file, which must be able to seek."""
    file.write(png.header(*film.size))
    control_at = file.tell()
    file.write(png.chunk(b"acTL", bytes(8)))
    changes = patches(rounded(merged(film.shots), _PER_SECOND, most=0xFFFF), film.scale)
    sequence, frames = count(), 0
    for frames, (control, data) in enumerate(map_ahead(_encode, changes, film.size), 1):
        file.write(png.chunk(b"fcTL", next(sequence).to_bytes(4) + control))
        file.write(png.chunk(b"IDAT", data) if frames == 1 else png.chunk(b"fdAT", next(sequence).to_bytes(4) + data))
    file.write(png.chunk(b"IEND"))
    file.seek(control_at)
    file.write(png.chunk(b"acTL", struct.pack(">II", frames, 0 if film.loop else 1)))


def _encode(patch: Patch) -> tuple[bytes, bytes]:
    height, width = patch.pixels.shape[:2]
    common = math.gcd(patch.ticks, _PER_SECOND)
    delay = patch.ticks // common, _PER_SECOND // common
    control = struct.pack(">4I2H2B", width, height, patch.x, patch.y, *delay, patch.clear_after, patch.blend)
    return control, _filtered(patch.pixels) if _is_shaded(patch.pixels) else _unfiltered(patch.pixels)


def _is_shaded(pixels: Pixels) -> bool:
    """Whether PNG's row filters help. They suit gradients and paintings, but hide the repeats in sprite art."""
    height = len(pixels)
    if height < 16 * _SAMPLE_ROWS:
        return False
    sample = np.concatenate([pixels[row : row + _SAMPLE_ROWS] for row in (height // 4, 3 * height // 4)])
    return len(_filtered(sample)) < 0.9 * len(_unfiltered(sample))


def _filtered(pixels: Pixels) -> bytes:
    return Image.fromarray(pixels).tobytes("zip", "RGBA")


def _unfiltered(pixels: Pixels) -> bytes:
    return zlib.compress(png.scanlines(pixels), 5)  # The default, 6, takes half as long again on tiled scenes.
