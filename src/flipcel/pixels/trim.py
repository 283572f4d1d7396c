"""Finding and restoring the transparent border of a picture."""

import numpy as np

from flipcel.pixels import Pixels, Rect


def opaque_bounds(pixels: Pixels) -> Rect:
    """The smallest (x, y, w, h) that holds every pixel with some alpha; all zero if there is none."""
    alpha = pixels[:, :, 3]
    rows = np.flatnonzero(alpha.max(axis=1, initial=0))
    if not len(rows):
        return 0, 0, 0, 0
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(alpha[top:bottom].max(axis=0))
    return int(columns[0]), top, int(columns[-1] - columns[0]) + 1, bottom - top


def padded(pixels: Pixels, offset: tuple[int, int], size: tuple[int, int]) -> Pixels:
    """A transparent picture of `size` with `pixels`, which must fit, at `offset`."""
    (x, y), (height, width) = offset, pixels.shape[:2]
    canvas = np.zeros((size[1], size[0], 4), np.uint8)
    canvas[y : y + height, x : x + width] = pixels
    return canvas
