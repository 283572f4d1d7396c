"""Outline fonts that are drawn on a grid of squares: finding their own size, and keeping them crisp at it."""

from collections.abc import Callable, Iterable

import numpy as np

from flipcel.text.faces.face import Glyph, white
from flipcel.text.faces.rasterisers import Rasteriser, rasteriser

SAMPLES = "Sag2R4k7&вЖ日あ"
"""Characters that have curves or slopes in any other font."""

_PROBE_SIZE = 480
_TOLERANCE = 1.6
"""How far hinting may move an edge, in pixels at that size."""
_SQUARE = 16


def own_size(data: bytes, samples: Iterable[str]) -> float | None:
    """The size at which one of the font's squares is one pixel, or None if it is not made of squares."""
    draw, edges = rasteriser(data, _PROBE_SIZE), set[int]()
    for character in samples:
        ink = np.pad(draw(character).pixels[:, :, 3] > 127, 1)
        for rows in ink, ink.T:
            found = np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1))
            if len(found) > _PROBE_SIZE // 5:
                return None
            edges.update((found - found[:1]).tolist())
    sizes = np.arange(4, 48.01, 0.02)
    pitch = _PROBE_SIZE / sizes[:, None]
    errors = abs((np.array([0, *edges]) + pitch / 2) % pitch - pitch / 2).max(axis=1)
    fitting = sizes[errors <= _TOLERANCE]
    if len(edges) < 4 or not len(fitting):
        return None
    size = float(np.median(fitting[fitting < fitting[0] * 1.05]))
    return round(size) if abs(size - round(size)) < size / 100 else size


def crisp(make: Callable[[bytes, float], Rasteriser], data: bytes, own: float, times: int) -> Rasteriser:
    """Draws each square as `times` whole pixels. It samples a large glyph, which hinting cannot blur."""
    draw_large = make(data, own * _SQUARE)
    inside = _SQUARE // 2 + 2  # Off the centre, since some fonts shift their grid by half a square.

    def draw(text: str) -> Glyph:
        pixels, left, top, advance = draw_large(text)
        x, y = (inside - left) % _SQUARE, (inside - top) % _SQUARE
        ink = pixels[y::_SQUARE, x::_SQUARE, 3] > 127
        corner = (left + x) // _SQUARE, (top + y) // _SQUARE
        return Glyph(white(ink * np.uint8(255)), *corner, round(advance / _SQUARE)).enlarged(times)

    return draw
