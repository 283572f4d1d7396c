"""The framing of a PNG file, for what reads or writes one without Pillow."""

import zlib
from collections.abc import Iterator

SIGNATURE = b"\x89PNG\r\n\x1a\n"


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
