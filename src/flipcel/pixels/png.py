"""The parts of a PNG file, for what reads or writes one without Pillow."""

import struct
import zlib
from collections.abc import Iterator

import numpy as np

from flipcel.pixels import Pixels

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
"""The colour types."""


def chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Each chunk's name and body. In a file that is cut off, the last body is short."""
    at, name, view = len(SIGNATURE), b"", memoryview(data)
    while name != b"IEND" and at + 8 <= len(data):
        length, name = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        yield name, view[at + 8 : at + 8 + length]
        at += length + 12


def chunk(name: bytes, body: bytes | memoryview = b"") -> bytes:
    """A chunk with its length and checksum."""
    return len(body).to_bytes(4) + name + body + zlib.crc32(body, zlib.crc32(name)).to_bytes(4)


def header(width: int, height: int) -> bytes:
    """The start of an RGBA file."""
    return SIGNATURE + chunk(b"IHDR", struct.pack(">IIBB3x", width, height, 8, RGBA))


def scanlines(pixels: Pixels) -> memoryview:
    """A picture's rows as a PNG compresses them, with no filter."""
    rows = np.empty((len(pixels), 1 + pixels[0].size), np.uint8)
    rows[:, 0], rows[:, 1:] = 0, pixels.reshape(len(pixels), -1)
    return rows.data


def data_url(file: bytes) -> str:
    """A PNG file as a `data:` URL."""
    from base64 import b64encode

    return "data:image/png;base64," + b64encode(file).decode()
