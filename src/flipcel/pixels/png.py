"""The framing of a PNG file, for what writes one without Pillow."""

import zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def chunk(name: bytes, body: bytes | memoryview = b"") -> bytes:
    """A chunk with its length and checksum."""
    return len(body).to_bytes(4) + name + body + zlib.crc32(body, zlib.crc32(name)).to_bytes(4)
