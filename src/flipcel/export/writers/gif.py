"""GIF89a. Colours are exact if each picture has few enough; otherwise one palette serves all, so nothing flickers.

The palette depends on the last picture too, so the pictures wait, compressed, in a scratch file.
"""

import struct
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np
from PIL import Image

from flipcel.errors import FlipcelError
from flipcel.export.film import Film, Shot, enlarged, merged, rounded
from flipcel.export.writers.palette import Census, Colors, Numbered, reduce_colors
from flipcel.export.writers.patches import Region, bounds, holed
from flipcel.export.writers.threads import map_ahead
from flipcel.sheet.time import FLICKS

_LEAST_DELAY = 2
"""Hundredths of a second. Browsers show a frame with less than this for a tenth."""
SHORTEST = _LEAST_DELAY * FLICKS // 100
TOO_FAST = f"A GIF shows at most {100 // _LEAST_DELAY} frames a second"
_LOOP_FOREVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_HAS_TABLE, _EIGHT_BIT_PRIMARIES = 0x80, 0x70
_KEEP, _CLEAR = 1, 2
_SPOOLED = struct.Struct("<HBI")
"""Before each waiting picture: its delay, its bytes a pixel and its length."""


def write(film: Film, path: Path) -> None:
    """Write the film as a GIF."""
    film.check_side(0xFFFF, "GIF")
    census = Census()
    numbered = ((census.number(pixels), delay) for pixels, delay in _timed(film))
    with SpooledTemporaryFile(1 << 16, dir=str(path.parent)) as spool, path.open("wb") as file:
        for record in map_ahead(_spool, numbered, film.shot_size):
            spool.write(record)
        if census.faint and len(census.colors) == 1:
            raise FlipcelError(
                "the art is less than half opaque, and a GIF would show none of it; "
                "give a background (--background), or export a .png or .webp"
            )
        shots, colors = _unspool(spool, film.shot_size), census.colors
        if len(colors) > 256 and census.busiest + census.transparent > 256:
            palette, places = reduce_colors(colors[1:], census.uses[1:], 255)
            renumber, colors = np.insert(places + 1, 0, 0), np.concatenate([colors[:1], palette])
            shots = ((renumber.take(picture), delay) for picture, delay in shots)
        bits, table = _table(colors[:256])
        file.write(b"GIF89a" + struct.pack("<2H3B", *film.size, _HAS_TABLE | _EIGHT_BIT_PRIMARIES | (bits - 1), 0, 0))
        file.write(table + _LOOP_FOREVER * film.loop)
        for part, region, delay in _parts(shots, census.transparent):
            file.write(_frame(part, region, delay, colors, film.scale, census.transparent))
        file.write(b";")


def _timed(film: Film) -> Iterator[Shot]:
    """The film's shots in hundredths of a second, with a warning if some came too quickly to be shown."""
    given = kept = 0

    def counted() -> Iterator[Shot]:
        nonlocal given
        for shot in merged(film.shots):
            given += 1
            yield shot

    for shot in rounded(counted(), 100, most=0xFFFF, least=_LEAST_DELAY):
        kept += 1
        yield shot
    if kept < given:
        way_out = "export a .png or .webp to keep them all"
        warnings.warn(f"{TOO_FAST}, so {given - kept} of {given} were left out; {way_out}", stacklevel=2)


def _spool(shot: tuple[Numbered, int]) -> bytes:
    picture, delay = shot
    data = zlib.compress(picture.data, 1)
    return _SPOOLED.pack(delay, picture.itemsize, len(data)) + data


def _unspool(spool: IO[bytes], size: tuple[int, int]) -> Iterator[tuple[Numbered, int]]:
    spool.seek(0)
    while header := spool.read(_SPOOLED.size):
        delay, depth, length = _SPOOLED.unpack(header)
        data = zlib.decompress(spool.read(length), bufsize=size[0] * size[1] * depth)
        yield np.frombuffer(data, f"u{depth}").reshape(size[::-1]), delay


def _parts(shots: Iterable[tuple[Numbered, int]], transparent: bool) -> Iterator[tuple[Numbered, Region, int]]:
    """What to store of each picture. A later frame cannot erase, so with transparency each one stands alone."""
    before = None
    for picture, delay in shots:
        if before is None:
            part, region = picture, (slice(0, None), slice(0, None))
        elif transparent:
            region = bounds(picture != 0)
            part = picture[region]
        else:
            changed = picture != before
            region = bounds(changed)
            part = holed(picture[region], changed[region])
            if part.itemsize > 1 and np.count_nonzero(np.bincount(part.ravel())) > 256:
                part = picture[region]  # It has 256 colours, and no number to spare for holes.
        yield part, region, delay
        before = picture


def _frame(part: Numbered, region: Region, delay: int, colors: Colors, scale: int, transparent: bool) -> bytes:
    flags, table, has_holes = 0, b"", transparent or not part.all()
    if len(colors) > 256:
        used = np.bincount(part.ravel()) > 0
        used[0] = has_holes
        part = (used.cumsum() - 1).astype(np.uint8).take(part)
        bits, table = _table(colors[used.nonzero()])
        flags = _HAS_TABLE | (bits - 1)
    image = Image.fromarray(enlarged(part.astype(np.uint8, copy=False), scale))
    code_size = max(int(part.max()).bit_length(), 2)
    control = struct.pack("<BHBx", (_CLEAR if transparent else _KEEP) << 2 | has_holes, delay, 0)
    place = struct.pack("<4HB", region[1].start * scale, region[0].start * scale, *image.size, flags)
    data = image.tobytes("gif", "L", code_size)
    return b"\x21\xf9\x04" + control + b"," + place + table + bytes([code_size]) + data + b"\0"


def _table(colors: Colors) -> tuple[int, bytes]:
    """A colour table, filled up to a power of two, and that power."""
    bits = max((len(colors) - 1).bit_length(), 2)
    return bits, colors.tobytes().ljust(3 << bits, b"\0")
