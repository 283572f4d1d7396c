"""The pixels of lines and discs, as spans: runs along a row. A pixel is in a shape if its centre is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SIDE
from flipcel.stage.store.rows import expand

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Spans = tuple[NDArray[np.intp], NDArray[np.number[Any]], Floats, Floats]
"""The shape that each belongs to, its row, its first column and the one past its last."""

_HAIR = 1e-7
"""Shapes move by this much, so that no pixel's centre lies exactly on an edge."""
_FIELD = 4 * MAX_SIDE
"""More than the rows or the columns that one line can span."""


def disc(diameter: int) -> NDArray[np.bool_]:
    # A slightly small radius rounds the corners of small discs as pixel artists do.
    offsets = (np.arange(diameter) - (diameter - 1) / 2) ** 2
    return offsets[:, None] <= (diameter / 2) ** 2 - diameter / 8 - offsets


def line_boxes(lines: Sequence[Floats], width: int) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Boxes that cover each line's pixels once, in order of the lines: the line's number, and (x, y, w, h).

    Each line is two or more points, which name pixels.
    """
    points = np.floor(np.concatenate(lines) + 0.5) + width % 2 / 2 + np.array([_HAIR, _HAIR / 3])
    line = np.arange(len(lines)).repeat(list(map(len, lines)))
    starts = (line[1:] == line[:-1]).nonzero()[0]
    segment, *spans = _segment_spans(points[starts], points[starts + 1], width)
    number, (y, left, right) = line[starts][segment], spans
    if width > 1 and len(joints := starts[1:][starts[1:] == starts[:-1] + 1]):
        joint, *round_spans = _disc_spans(points[joints], width)
        number, y, left, right = map(
            np.concatenate, zip((number, *spans), (line[joints][joint], *round_spans), strict=True)
        )
    return _merged(number, y, left, right)


def _segment_spans(first: Floats, last: Floats, width: int) -> Spans:
    """Each segment is a turned box. In each row, its two pairs of sides limit x to two ranges."""
    dx, dy = (last - first).T + 1e-11  # This spares level and upright segments, and dots, a division by 0.
    dx = np.where(abs(dx) + abs(dy) < 0.5, 1e-3, dx)
    length = np.hypot(dx, dy)
    cos, sin = dx / length, dy / length
    # A thin line has one pixel in each column or each row, as in pixel art.
    half = np.maximum(abs(cos), abs(sin)) / 2 if width == 1 else np.full(len(dx), width / 2)
    tops = np.floor(np.minimum(first[:, 1], last[:, 1]) - width / 2 - 0.5)
    segment, nth = expand((abs(dy) + width + 2).astype(np.intp))
    y = tops[segment] + nth
    cos, sin, half, length, x0, y0 = (each[segment] for each in (cos, sin, half, length, *first.T))
    down = y + 0.5 - y0
    across = (down * cos - half) / sin, (down * cos + half) / sin
    along = (-0.5 - down * sin) / cos, (length + 0.5 - down * sin) / cos
    left = np.maximum(np.minimum(*across), np.minimum(*along)) + x0
    right = np.minimum(np.maximum(*across), np.maximum(*along)) + x0
    return segment, y, np.ceil(left - 0.5), np.ceil(right - 0.5)


def _disc_spans(centres: Floats, width: int) -> Spans:
    counts, (x, y) = disc(width).sum(axis=1), np.rint(centres - width / 2).T[:, :, None]
    left = x + (width - counts) // 2
    return np.arange(len(centres)).repeat(width), (y + np.arange(width)).ravel(), left.ravel(), (left + counts).ravel()


def _merged(*spans: NDArray[Any]) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Join spans that overlap, so that a translucent line is even; then stack equal ones into boxes."""
    number, y, left, right = (each[spans[3] > spans[2]].astype(np.int64) for each in spans)
    base = (number * _FIELD + y) * _FIELD
    order = (base + left).argsort(kind="stable")
    number, y, left, base = number[order], y[order], left[order], base[order]
    reached = np.maximum.accumulate(base + right[order])
    first = np.concatenate([[True], (base + left)[1:] > reached[:-1]]).nonzero()[0]
    right = reached[np.concatenate([first[1:], [0]]) - 1] - base[first]
    number, y, left, base = number[first], y[first], left[first], base[first]
    continues = (base[1:] == base[:-1] + _FIELD) & (left[1:] == left[:-1]) & (right[1:] == right[:-1])
    top = np.concatenate([[True], ~continues, [True]]).nonzero()[0]
    heights, top = top[1:] - top[:-1], top[:-1]
    return number[top], left[top], y[top], (right - left)[top], heights
