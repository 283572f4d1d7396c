"""Clearing what lies outside a mesh of triangles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Pixels


def masked(pixels: Pixels, triangles: NDArray[Any]) -> Pixels:
    """A copy with only the pixels whose centres are in or on a triangle. `triangles` has the shape (n, 3, 2)."""
    height, width, _ = pixels.shape
    # Each triangle adds 1 where it starts on a row, and takes it away where it ends.
    changes = np.zeros((height, width + 1), np.int32)
    for corners in triangles - 0.5:
        (x0, y0), (x1, y1), (x2, y2) = corners[corners[:, 1].argsort()]
        rows = np.arange(max(np.ceil(y0), 0), min(np.floor(y2) + 1, height)).astype(int)
        sides = np.sort([np.interp(rows, (y0, y2), (x0, x2)), np.interp(rows, (y0, y1, y2), (x0, x1, x2))], axis=0)
        changes[rows, np.ceil(sides[0] - 1e-6).clip(0, width).astype(int)] += 1
        changes[rows, (np.floor(sides[1] + 1e-6) + 1).clip(0, width).astype(int)] -= 1
    inside = changes.cumsum(axis=1, dtype=np.int32)[:, :width] > 0
    return np.asarray(pixels * inside[:, :, None])
