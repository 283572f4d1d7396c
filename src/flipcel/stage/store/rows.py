"""Sets of rows, which are a slice where they lie in one run and else an array."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = Indices | slice


def count(rows: Rows) -> int:
    return int(rows.stop - rows.start) if isinstance(rows, slice) else len(rows)


def subset(rows: Rows, chosen: Indices) -> Indices:
    """Some of these rows, by their positions among them."""
    if isinstance(rows, slice):
        return chosen + rows.start if rows.start else chosen
    return rows.take(chosen)


def listed(rows: Rows) -> Indices:
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def expand(counts: Indices) -> tuple[Indices, Indices]:
    """For counts (2, 3): the owners (0, 0, 1, 1, 1) and the places within them (0, 1, 0, 1, 2)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts).take(owners)
