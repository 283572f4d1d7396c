"""Pieces, which all solids are made of: upright rectangles, whose top and bottom may slope."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.sheet.frame import Point

TOUCH = 1e-6
"""Edges that are this close touch, and do not overlap."""
FURTHEST = 1e9
"""Beyond this, places are too coarse to tell touching from overlapping."""
LIP = 1 + TOUCH
"""A walker steps up or down this many pixels, since shapes that are drawn by hand seldom meet exactly."""
FLOOR, CEILING, LEFT, RIGHT = 1, 2, 4, 8
BOX, ONE_WAY, SLOPED = 1, 2, 3

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Faces = tuple[float, float, float, float]
"""For the top and then the bottom: how far below the piece's top it starts on the left, and its slope."""
Piece = tuple[float, float, float, float, bool, Faces | None, Any, int]
"""Its edges; whether it is only a floor; its faces, if either slopes; its solid; and which part of that it is."""


class Pairs(NamedTuple):
    """Pieces, each beside the number of an area that it is near."""

    area: NDArray[np.intp]
    edges: NDArray[np.float64]
    """Of shape (4, n)."""
    kind: NDArray[np.uint8]
    """BOX, ONE_WAY or SLOPED."""


class Solid(Protocol):
    """Something to move against, in the place where it was at one moment."""

    def near(self, left: float, top: float, right: float, bottom: float, found: list[Piece]) -> None:
        """Add the pieces that reach into an area, and perhaps some more."""

    def near_each(self, areas: NDArray[np.float64]) -> Pairs:
        """The same pieces for each of many areas, of shape (4, n)."""

    def glide(self, x: float, y: float, body: Edges, dx: float, dy: float) -> int | None:
        """A short cut for a step: 0 if it touches nothing, FLOOR if it only goes across a floor, or None if unsure."""

    def shift(self, part: int | None) -> Point:
        """How far a part has moved since that moment. With None, the furthest that any has."""

    def owner(self, part: int) -> tuple[Any, tuple[int, int] | None]:
        """What a game knows a part as, and its row and column if it is a tile."""


def near(solids: Sequence[Solid], left: float, top: float, right: float, bottom: float) -> list[Piece]:
    """The pieces of several solids that reach into an area."""
    found: list[Piece] = []
    for solid in solids:
        solid.near(left, top, right, bottom, found)
    return found


def joined(parts: Sequence[Pairs]) -> Pairs:
    if len(parts) == 1:
        return parts[0]
    nothing = Pairs(np.zeros(0, np.intp), np.zeros((4, 0)), np.zeros(0, np.uint8))
    return Pairs(*(np.concatenate(column, axis=-1) for column in zip(nothing, *parts, strict=True)))


def kind_of(piece: Piece) -> int:
    return SLOPED if piece[5] else ONE_WAY if piece[4] else BOX


def cut(points: Sequence[Point], closed: bool) -> Iterator[tuple[float, float, float, float, Faces | None]]:
    """The edges and faces of the pieces that make a polygon, or a line through some points."""
    lines = [(min(a, b), max(a, b)) for a, b in pairwise([*points, points[0]] if closed else points) if a != b]
    xs = sorted({x for x, _ in points})
    if not closed or len(xs) == 1:
        for (left, start), (right, end) in lines:
            yield _piece(left, right, start, end, start, end) if left < right else (left, start, left, end, None)
        return
    for left, right in pairwise(xs):
        crossing = [line for line in lines if line[0][0] <= left and line[1][0] >= right]
        heights = sorted(((_height(line, left), _height(line, right)) for line in crossing), key=sum)
        for top, bottom in zip(heights[::2], heights[1::2], strict=True):
            yield _piece(left, right, *top, *bottom)


def _height(line: tuple[Point, Point], x: float) -> float:
    (left, start), (right, end) = line
    return end if x == right else start + (end - start) * (x - left) / (right - left)


def _piece(
    left: float, right: float, top_left: float, top_right: float, bottom_left: float, bottom_right: float
) -> tuple[float, float, float, float, Faces | None]:
    top, width = min(top_left, top_right), right - left
    faces = top_left - top, (top_right - top_left) / width, bottom_left - top, (bottom_right - bottom_left) / width
    return left, top, right, max(bottom_left, bottom_right), faces if faces[1] or faces[3] else None
