"""Animated lossless WebP. libwebp compresses each picture, and the container is written here, as they come."""

import io
from pathlib import Path

from PIL import Image

from flipcel.errors import FlipcelError
from flipcel.export.film import Film, merged, rounded
from flipcel.export.writers.patches import Patch, patches
from flipcel.export.writers.threads import map_ahead

_ALPHA_AND_ANIMATION = 0x12
_NO_BLENDING, _CLEAR_AFTER = 0x02, 0x01
_RIFF_HEADER = 12


def write(film: Film, path: Path) -> None:
    """Write the film as a WebP."""
    film.check_side(16_383, "WebP")
    width, height = film.size
    changes = patches(rounded(merged(film.shots), 1000, most=0xFFFFFF), film.scale, grain=2, crop_first=True)
    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", bytes([_ALPHA_AND_ANIMATION, 0, 0, 0]) + _triples(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(4) + (0 if film.loop else 1).to_bytes(2, "little")))
        file.writelines(map_ahead(_frame, changes, film.size))
        if (length := file.tell() - 8) >= 1 << 32:
            raise FlipcelError(f"WebP holds 4 GB, and this is {length:,} bytes; record less, or export a video")
        file.seek(4)
        file.write(length.to_bytes(4, "little"))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + len(data).to_bytes(4, "little") + data


def _triples(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def _frame(patch: Patch) -> bytes:
    image, still = Image.fromarray(patch.pixels), io.BytesIO()
    # Method 1 weighs up how to code a picture, which is worth its time only for small ones. `quality` is
    # effort too: from 51 up, libwebp looks 256 rows back for repeats, and so finds a scene's tiles.
    method, effort = (1, 0) if image.width * image.height < 160 * 160 else (0, 51)
    image.save(still, "WEBP", lossless=True, exact=True, method=method, quality=effort)
    place = _triples(patch.x // 2, patch.y // 2, image.width - 1, image.height - 1, patch.ticks)
    flags = _NO_BLENDING * (not patch.blend) | _CLEAR_AFTER * patch.clear_after
    return _chunk(b"ANMF", place + bytes([flags]) + still.getvalue()[_RIFF_HEADER:])
