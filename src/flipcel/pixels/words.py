"""Pixels as one number each, which NumPy compares and moves several times as quickly as four bytes."""

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Pixels

Words = NDArray[np.uint32]
"""Shaped (height, width). Red is the lowest byte and alpha the highest, so the largest word has the largest alpha."""

FAINTEST = 1 << 24
"""The least word that has any alpha."""
OPAQUE = 255 << 24
"""The least word that is opaque."""


def words_of(pixels: Pixels) -> Words:
    """A view of the pixels. It is a copy only if a pixel's four bytes do not lie together."""
    return (pixels if pixels.strides[2] == 1 else pixels.copy()).view("<u4")[:, :, 0]


def pixels_of(words: Words) -> Pixels:
    """The reverse of `words_of`, as contiguous pixels."""
    return np.ascontiguousarray(words, "<u4")[:, :, None].view(np.uint8)
