"""Turning pixel art as RotSprite does: enlarge it so that its stairs become slopes, then sample that."""

import math

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Pixels
from flipcel.pixels.words import Words, pixels_of, words_of

_MOST_ZOOM = 8
_MOST_ENLARGED = 1 << 22
"""Pixels. A picture too large to be enlarged 8 times within this is enlarged less; its stairs hardly show."""


def quarter_turned(pixels: Pixels) -> Pixels:
    """A right angle clockwise."""
    return pixels_of(words_of(pixels)[::-1].T)


class Turner:
    """Turns one picture about one point, to any number of angles. It makes no new colours."""

    def __init__(self, pixels: Pixels, pivot: tuple[float, float]) -> None:
        height, width = pixels.shape[:2]
        self._pivot = complex(*pivot)
        self._corners = [complex(x, y) - self._pivot for x in (0, width) for y in (0, height)]
        # Hidden colours must not make transparent pixels differ.
        words, self._zoom = words_of(pixels) * (pixels[:, :, 3] > 0), 1
        while self._zoom < _MOST_ZOOM and words.size * 4 <= _MOST_ENLARGED:
            words, self._zoom = _scale2x(words), self._zoom * 2
        self._enlarged = _bordered(words)

    def at(self, degrees: float) -> tuple[Pixels, tuple[float, float]]:
        """The picture turned clockwise, and the pivot's place in it, which keeps its fraction of a pixel."""
        turn = 1j ** (degrees / 90)
        corners = [corner * turn for corner in self._corners]
        x, across = _span([corner.real for corner in corners], self._pivot.real)
        y, down = _span([corner.imag for corner in corners], self._pivot.imag)
        rows, columns = self._enlarged.shape
        u = self._texels(across * turn.real + self._pivot.real, down * turn.imag, columns)
        v = self._texels(self._pivot.imag - across * turn.imag, down * turn.real, rows)
        return pixels_of(self._enlarged.take(v * columns + u)), (x, y)

    def _texels(self, by_column: np.ndarray, by_row: np.ndarray, side: int) -> NDArray[np.int32]:
        # The nudge keeps rounding error from moving a sample that lies on a boundary.
        places = np.add.outer(by_row * self._zoom, by_column * self._zoom + 1.000001).astype(np.int32)
        return np.asarray(np.minimum(np.maximum(places, 0), side - 1))


def _span(reach: list[float], pivot: float) -> tuple[float, np.ndarray]:
    """On one axis: the pivot's place in the whole pixels that cover `reach`, and their centres from the pivot."""
    fraction = pivot % 1
    first, end = math.floor(min(reach) + fraction), math.ceil(max(reach) + fraction)
    return fraction - first, np.arange(first, end) + (0.5 - fraction)


def _scale2x(words: Words) -> Words:
    """Double the size. A pixel's corner takes the colour of the two neighbours there, if they form a slope."""
    around = _bordered(words)
    above, below, left, right = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    sloped = (above != below) & (left != right)
    doubled = np.empty((len(words) * 2, words.shape[1] * 2), np.uint32)
    for row, vertical in enumerate((above, below)):
        for column, sideways in enumerate((left, right)):
            doubled[row::2, column::2] = np.where(sloped & (vertical == sideways), vertical, words)
    return doubled


def _bordered(words: Words) -> Words:
    bordered = np.zeros((len(words) + 2, words.shape[1] + 2), np.uint32)
    bordered[1:-1, 1:-1] = words
    return bordered
