"""Finding the connected pieces of a mask."""

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Mask

Numbers = NDArray[np.intp]


def pieces_of(ink: Mask) -> tuple[Numbers, Numbers]:
    """The (left, top, right, bottom) and the pixel count of each connected piece. Corners connect."""
    stride = ink.shape[1] + 2
    framed = np.zeros(len(ink) * stride, bool)
    framed.reshape(-1, stride)[:, 1:-1] = ink
    starts, ends = np.flatnonzero(framed[1:] != framed[:-1]).reshape(-1, 2).T
    first = np.searchsorted(ends, starts - stride)
    touching = np.searchsorted(starts, ends - stride, "right") - first
    runs = np.repeat(np.arange(len(starts)), touching)
    above = np.arange(len(runs)) + np.repeat(first - (touching.cumsum() - touching), touching)
    roots = _roots(len(starts), runs, above)
    order = np.argsort(roots, kind="stable")
    groups = np.flatnonzero(np.diff(roots[order], prepend=-1))
    (y, left), right = np.divmod(starts[order], stride), ends[order] % stride
    low, high = np.minimum.reduceat, np.maximum.reduceat
    boxes = np.stack([low(left, groups), low(y, groups), high(right, groups), high(y, groups) + 1], axis=1)
    return boxes, np.add.reduceat(right - left, groups)


def _roots(count: int, one: Numbers, other: Numbers) -> Numbers:
    """For each of `count` things, the lowest one that these links join it to."""
    roots = np.arange(count)
    while len(one):
        np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
        while (roots != (further := roots[roots])).any():
            roots = further
        one, other = roots[one], roots[other]
        one, other = one[one != other], other[one != other]
    return roots
