"""The page's PNG codec, held to Pillow's. It is plain NumPy, so it runs here too."""

import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipcel import FlipcelError
from flipcel.pixels import browser_codec, codec

KINDS = {0: (1, 2, 4, 8), 2: (8,), 3: (1, 2, 4, 8), 4: (8,), 6: (8,)}
CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def random_png(rng, width, height, kind, depth, interlaced, filters, keyed):
    """Any bytes are valid rows, whatever their filters."""
    stream = b""
    for left, top, step_x, step_y in PASSES if interlaced else [(0, 0, 1, 1)]:
        if across := len(range(left, width, step_x)):
            for _ in range(top, height, step_y):
                row = rng.choice([0, 1, 7, 128, 255], (across * CHANNELS[kind] * depth + 7) // 8)
                stream += bytes([rng.integers(filters), *row])
    extra = chunk(b"PLTE", rng.bytes(3 << depth)) if kind == 3 else b""
    if keyed and kind < 4:
        extra += chunk(b"tRNS", rng.bytes(2) if kind == 3 else b"\0\1" * CHANNELS[kind])
    header, data = struct.pack(">IIBB2xB", width, height, depth, kind, interlaced), zlib.compress(stream)
    chunks = chunk(b"IHDR", header), extra, chunk(b"IDAT", data[:5]), chunk(b"IDAT", data[5:]), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


@pytest.mark.parametrize(("kind", "depth"), [(kind, depth) for kind in KINDS for depth in KINDS[kind]])
@given(st.integers(1, 20), st.integers(1, 20), st.booleans(), st.sampled_from([3, 5]), st.booleans())
def test_every_kind_of_png(kind, depth, width, height, interlaced, filters, keyed):
    data = random_png(np.random.default_rng(width * height), width, height, kind, depth, interlaced, filters, keyed)
    assert (browser_codec.decode(data) == codec.decode(data)).all()


def test_real_files(corpus):
    files = [path.read_bytes() for path in sorted(corpus.rglob("*.png")) if path.stat().st_size < 100_000]
    assert files
    for data in filter(browser_codec.reads_itself, files):
        assert (browser_codec.decode(data) == codec.decode(data)).all()


def test_pillow_reads_what_it_writes():
    pixels = np.random.default_rng(0).integers(0, 256, (9, 20, 4), np.uint8)[:, ::2]
    assert (codec.decode(browser_codec.encode_png(pixels)) == pixels).all()


def test_a_cut_off_file_is_an_error():
    data = random_png(np.random.default_rng(0), 9, 9, 6, 8, False, 5, False)
    for length in range(len(data) - 30):
        with pytest.raises(FlipcelError, match="damaged"):
            browser_codec.decode(data[:length])
