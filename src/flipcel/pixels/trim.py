"""Finding and restoring the transparent border of a picture."""

import numpy as np

from flipcel.pixels import Pixels, Rect
from flipcel.pixels.words import Words, words_of


def opaque_bounds(pixels: Pixels) -> Rect:
    """The smallest (x, y, w, h) that holds every pixel with some alpha; all zero if there is none."""
    words = words_of(pixels)
    top, height = _filled(np.maximum.reduce(words, 1, initial=0))
    if not height:
        return 0, 0, 0, 0
    left, width = _filled(np.maximum.reduce(words[top : top + height]))
    return left, top, width, height


def is_empty(pixels: Pixels) -> bool:
    """Whether no pixel has any alpha. For most art, the one in the middle settles it."""
    height, width, _ = pixels.shape
    return not pixels.size or not (pixels.item(height // 2, width // 2, 3) or words_of(pixels).max() >> 24)


def _filled(words: Words) -> tuple[int, int]:
    """The start and the length of the stretch that has alpha. On so few values, bytes are quicker than NumPy."""
    alphas = words.tobytes()[3::4].rstrip(b"\0")
    length = len(alphas.lstrip(b"\0"))
    return len(alphas) - length, length


def padded(pixels: Pixels, offset: tuple[int, int], size: tuple[int, int]) -> Pixels:
    """A transparent picture of `size` with `pixels`, which must fit, at `offset`."""
    (x, y), (height, width) = offset, pixels.shape[:2]
    canvas = np.zeros((size[1], size[0], 4), np.uint8)
    canvas[y : y + height, x : x + width] = pixels
    return canvas
