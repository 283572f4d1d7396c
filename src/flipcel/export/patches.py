"""Storing only what changed from one picture to the next."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.export.film import Shot, enlarged, packed, unpacked
from flipcel.pixels import Pixels

Mask = NDArray[np.bool_]
Region = tuple[slice, slice]
"""Rows, then columns."""

_OPAQUE = 0xFF000000


class Patch(NamedTuple):
    """A rectangle of a picture, at the output's scale."""

    pixels: Pixels
    x: int
    y: int
    ticks: int
    blend: bool
    """Whether it is laid over what was there, which then shows through its holes. Else it replaces it."""


def patches(shots: Iterable[Shot], scale: int, grain: int = 1) -> Iterator[Patch]:
    """The first picture whole, and then the changes. Corners lie on multiples of `grain`."""
    before = None
    for pixels, ticks in shots:
        part = now = packed(pixels)
        x, y, blend = 0, 0, False
        if before is not None:
            changed = now != before
            rows, columns = region = bounds(changed, grain)
            part, x, y = now[region], columns.start, rows.start
            if blend := bool(part.min() >= _OPAQUE):
                part = holed(part, changed[region])
        yield Patch(unpacked(enlarged(part, scale)), x * scale, y * scale, ticks, blend)
        before = now


def bounds(mask: Mask, grain: int = 1) -> Region:
    """The smallest region that holds what is set, or one pixel if nothing is."""
    rows = np.nonzero(mask.any(axis=1))[0]
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    columns = np.nonzero(mask.any(axis=0))[0]
    top, left = int(rows[0]) // grain * grain, int(columns[0]) // grain * grain
    return slice(top, int(rows[-1]) + 1), slice(left, int(columns[-1]) + 1)


def holed(picture: NDArray[Any], changed: Mask) -> NDArray[Any]:
    """The picture with 0, for transparent, in runs of 16 or more unchanged pixels.

    Shorter holes would break up patterns that the compressor has seen, and cost more than they save.
    """
    kept = changed.flatten()
    for reach in 1, 2, 4, 8:
        kept[:-reach] |= kept[reach:]
    for reach in 1, 2, 4, 8:
        kept[reach:] &= kept[:-reach].copy()
    with_holes: NDArray[Any] = picture * kept.reshape(changed.shape)
    return with_holes
