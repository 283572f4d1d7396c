"""Turning a picture upright by its Exif data, as browsers do."""

import struct
from contextlib import suppress

import numpy as np

from flipcel.pixels import Pixels

_ORIENTATION = 0x112


def upright(pixels: Pixels, exif: bytes | None) -> Pixels:
    """The pixels as they are meant to be seen. Exif data that is damaged says nothing."""
    code = _code(exif.removeprefix(b"Exif\0\0")) if exif else 1
    if not 2 <= code <= 8:
        return pixels
    pixels = pixels.swapaxes(0, 1) if code > 4 else pixels
    return np.ascontiguousarray(pixels[:: -1 if code in (3, 4, 7, 8) else 1, :: -1 if code in (2, 3, 6, 7) else 1])


def _code(exif: bytes) -> int:
    order = "<" if exif.startswith(b"II") else ">"
    with suppress(struct.error):
        (start,) = struct.unpack_from(order + "I", exif, 4)
        for entry in range(*struct.unpack_from(order + "H", exif, start)):
            tag, value = struct.unpack_from(order + "H6xH", exif, start + 2 + 12 * entry)
            if tag == _ORIENTATION:
                return int(value)
    return 1
