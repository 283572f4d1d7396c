"""Numbering the colours of a film, and choosing the few that stand for all of them."""

import heapq
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Pixels
from flipcel.pixels.words import words_of
from flipcel.render.growing import Growing

Numbered = NDArray[np.unsignedinteger[Any]]
"""A picture as colour numbers. 0 is transparent."""
Colors = NDArray[np.uint8]
"""Shape (n, 3)."""

_HALF_OPAQUE = 0x80000000
_SAMPLE_STEP = 13


class Census:
    """The colours seen so far, numbered from 1. A pixel that is less than half opaque counts as transparent."""

    def __init__(self) -> None:
        # Mapped memory costs only the pages that are touched, where NumPy would clear all 64 MB.
        self._numbers = np.frombuffer(mmap.mmap(-1, 4 << 24), np.uint32)
        self._seen = Growing(np.dtype([("color", "<u4"), ("uses", "p")], align=True))
        self._seen.append([(0, 0)])
        self.transparent = False
        """Whether any pixel was."""
        self.faint = False
        """Whether any pixel had some alpha before the first colour was seen."""
        self.busiest = 0
        """The most colours in one picture, counted only as far as it matters to a palette of 256."""

    @property
    def colors(self) -> Colors:
        """The colour of each number."""
        return self._seen.values["color"].copy()[:, None].view(np.uint8)[:, :3]

    @property
    def uses(self) -> NDArray[np.intp]:
        """How often each number came up in a sample."""
        uses: NDArray[np.intp] = self._seen.values["uses"]
        return uses

    def number(self, pixels: Pixels) -> Numbered:
        """Count a picture in, and give it back as numbers, in the smallest type that holds them."""
        picture = words_of(pixels)
        rgb = picture & 0xFFFFFF
        numbers = self._numbers.take(rgb, mode="wrap")
        opaque = picture >= _HALF_OPAQUE
        unseen = (numbers == 0) & opaque
        if unseen.any():
            newcomers = rgb[unseen]
            self._admit(newcomers)
            numbers[unseen] = self._numbers[newcomers]
        small: Numbered = numbers.astype(np.min_scalar_type(len(self.uses) - 1))
        if not opaque.all():
            self.transparent = True
            self.faint = self.faint or (len(self.uses) == 1 and bool(pixels[:, :, 3].any()))
            small *= opaque
        self._tally(small.ravel())
        return small

    def _admit(self, colors: NDArray[np.uint32]) -> None:
        ordered = np.sort(colors)
        fresh = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        rows = np.zeros(len(fresh), self._seen.values.dtype)
        rows["color"] = fresh
        self._numbers[fresh] = self._seen.append(rows) + np.arange(len(fresh))

    def _tally(self, numbers: Numbered) -> None:
        np.add.at(self.uses, numbers[::_SAMPLE_STEP], 1)
        if len(self.uses) > 256 >= self.busiest:
            self.busiest = max(self.busiest, int(np.count_nonzero(np.bincount(numbers)[1:])))


def reduce_colors(colors: Colors, uses: NDArray[np.intp], count: int) -> tuple[Colors, NDArray[np.uint8]]:
    """A palette of `count` for more colours than that, and each colour's place in it.

    The group with the most error is cut in two, again and again. Weights are the roots of `uses`, so that
    a small bright sprite holds its own against a wide sky. A colour that fills most of its group stays exact.
    """
    points, weights = np.ascontiguousarray(colors.T, np.float32), np.sqrt(uses + 1, dtype=np.float32)

    def group(members: NDArray[np.intp]) -> tuple[float, int, NDArray[np.intp], NDArray[np.bool_], NDArray[np.float64]]:
        within, weight = points.take(members, axis=1), weights[members]
        mean = np.einsum("ij,j", within, weight, dtype=np.float64) / weight.sum(dtype=np.float64)
        within -= mean[:, None].astype(np.float32)
        errors = np.einsum("ij,ij,j->i", within, within, weight)
        return -float(errors.sum()), int(members[0]), members, within[errors.argmax()] > 0, mean

    groups = [group(np.arange(len(colors)))]
    while len(groups) < count:
        _, _, members, upper, _ = heapq.heappop(groups)
        heapq.heappush(groups, group(members[upper]))
        heapq.heappush(groups, group(members[~upper]))
    palette, places = np.empty((count, 3), np.uint8), np.empty(len(colors), np.uint8)
    for place, (_, _, members, _, mean) in enumerate(groups):
        commonest = members[uses[members].argmax()]
        palette[place] = colors[commonest] if 2 * uses[commonest] > uses[members].sum() else mean.round()
        places[members] = place
    return palette, places
