"""Cutting polygons and lines into slabs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from flipcel.sheet.frame import Point
from flipcel.stage.solids.slabs import TOUCH, Slab

_Line = tuple[Point, Point]
"""Its left end, and its right."""


def cut(points: Sequence[Point], closed: bool, one_way: bool = False) -> list[Slab]:
    """The slabs that make a polygon, or a line through some points. There are about as many as points."""
    lines = [(min(a, b), max(a, b)) for a, b in pairwise([*points, points[0]] if closed else points) if a != b]
    if closed and len({x for x, _ in points}) > 1:
        return sorted(_slab(*each, one_way) for each in _between([each for each in lines if each[0][0] < each[1][0]]))
    return [
        _slab(line, line, line[0][0], line[1][0], one_way)
        if line[0][0] < line[1][0]
        else Slab(*line[0], *line[1], one_way)
        for line in lines
    ]


def _between(lines: list[_Line]) -> Iterator[tuple[_Line, _Line, float, float]]:
    """Sweep from left to right. A slab lasts as long as the same two lines are its top and its bottom."""
    crossing: list[_Line] = []  # From top to bottom, so each two of them hold a slab.
    began: dict[tuple[_Line, _Line], float] = {}
    for x, highest, lowest, meeting in _corners(lines):
        height, ending = partial(_height, x=x), [line for line in meeting if line[1][0] == x]
        first = bisect_left(crossing, highest - TOUCH, key=height) // 2 * 2
        past = (bisect_left(crossing, lowest + TOUCH, key=height) + 1) // 2 * 2
        if any(crossing[first:past].count(line) < ending.count(line) for line in ending):
            first, past = 0, len(crossing)  # The outline crosses itself, so the lines have changed their order.
        old = crossing[first:past]
        new = old + [line for line in meeting if line[0][0] == x]
        for line in ending:
            new.remove(line)
        crossing[first:past] = new = sorted(new, key=lambda line: (round(height(line), 9), _height(line, x + 1)))
        before, after = (set(zip(each[::2], each[1::2], strict=True)) for each in (old, new))
        for pair in before - after:
            if (left := began.pop(pair, x)) < x:
                yield *pair, left, x
        began.update(dict.fromkeys(after - before, x))


def _corners(lines: list[_Line]) -> Iterator[tuple[float, float, float, list[_Line]]]:
    """In order, each corner or upright edge: its `x`, its least and greatest `y`, and the two lines that end there."""
    ends = sorted((end, line) for line in lines for end in line)
    for ((x, highest), line), ((_, lowest), other) in zip(ends[::2], ends[1::2], strict=True):
        yield x, highest, lowest, [line, other]


def _height(line: _Line, x: float) -> float:
    (left, start), (right, end) = line
    return end if x == right else start + (end - start) * (x - left) / (right - left)


def _slab(upper: _Line, lower: _Line, left: float, right: float, one_way: bool) -> Slab:
    (top_left, bottom_left), (top_right, bottom_right) = (
        sorted((_height(upper, x), _height(lower, x))) for x in (left, right)
    )
    top, width = min(top_left, top_right), right - left
    upright = Slab(left, top, right, max(bottom_left, bottom_right), one_way)
    if top_left == top_right and bottom_left == bottom_right:
        return upright
    faces = top_left - top, (top_right - top_left) / width, bottom_left - top, (bottom_right - bottom_left) / width
    return Slab(*upright[:5], True, *faces)
