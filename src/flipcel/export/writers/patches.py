"""Storing only what changed from one picture to the next."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.export.film import Shot, enlarged
from flipcel.pixels import Mask, Pixels
from flipcel.pixels.words import OPAQUE, Words, pixels_of, words_of

Region = tuple[slice, slice]
"""Rows, then columns."""


class Patch(NamedTuple):
    """A rectangle of a picture, at the output's scale."""

    pixels: Pixels
    x: int
    y: int
    ticks: int
    blend: bool
    """Whether it is laid over what was there, which then shows through its holes. Else it replaces it."""
    clear_after: bool
    """Whether its rectangle is made transparent when its time is up."""


def patches(shots: Iterable[Shot], scale: int, grain: int = 1, crop_first: bool = False) -> Iterator[Patch]:
    """The first picture, and then the changes. Corners lie on multiples of `grain`."""

    def patch(clear_after: bool) -> Patch:
        x, y = region[1].start * scale, region[0].start * scale
        return Patch(pixels_of(enlarged(part, scale)), x, y, ticks, blend, clear_after)

    stream = iter(shots)
    pixels, ticks = next(stream)
    before, blend = words_of(pixels), False
    region = bounds(before != 0, grain) if crop_first else (slice(0, None), slice(0, None))
    part = before[region]
    for pixels, next_ticks in stream:
        now = words_of(pixels)
        changed = now != before
        kept = bounds(changed, grain)
        opaque = bool(now[kept].min() >= OPAQUE)
        cleared = kept if opaque else _bounds_after_clearing(now, changed, region, grain)
        clear_after = now[cleared].size < now[kept].size
        yield patch(clear_after)
        region = cleared if clear_after else kept
        part = holed(now[region], changed[region]) if opaque else now[region]
        before, ticks, blend = now, next_ticks, opaque
    yield patch(False)


def _bounds_after_clearing(now: Words, changed: Mask, cleared: Region, grain: int) -> Region:
    """A sprite on transparency needs only its own bounds, if the one before it is wiped."""
    changed = changed.copy()
    changed[cleared] = now[cleared] != 0
    return bounds(changed, grain)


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
