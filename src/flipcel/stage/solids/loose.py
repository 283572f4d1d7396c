"""Solids that are not on a grid: the shapes of a map's objects, and the boxes of sprites."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.sheet.frame import Point
from flipcel.stage.collision.overlaps import overlapping
from flipcel.stage.solids.pieces import BOX, ONE_WAY, SLOPED, TOUCH, Edges, Faces, Pairs, Piece, Solid

_FEW = 32
"""Up to this many pieces are quicker to search one by one than with NumPy."""
Shape = tuple[float, float, float, float, bool, Faces | None, int]
"""A piece without its solid."""


class LooseSolid:
    """Pieces of some things. `thing` gives the one that a part belongs to, and `shift` is as for `Solid`."""

    def __init__(
        self,
        shapes: Iterable[Shape] | NDArray[np.float64],
        thing: Callable[[int], Any],
        shift: Callable[[int | None], Point],
    ) -> None:
        """An array of shape (4, n) holds the edges of plain boxes, which are numbered in order."""
        self._thing, self.shift = thing, shift
        if isinstance(shapes, np.ndarray):
            self._parts = np.flatnonzero((shapes[0] < shapes[2]) & (shapes[1] < shapes[3]))
            self._edges, self._shapes = shapes[:, self._parts], None
        else:
            self._shapes = list(shapes)

    @cached_property
    def _edges(self) -> NDArray[np.float64]:
        return np.reshape([shape[:4] for shape in self._shapes or ()], (-1, 4)).T.astype(np.float64)

    @cached_property
    def _kinds(self) -> NDArray[np.uint8]:
        if self._shapes is None:
            return np.full(len(self._parts), BOX, np.uint8)
        return np.array([SLOPED if shape[5] else ONE_WAY if shape[4] else BOX for shape in self._shapes], np.uint8)

    def near(self, left: float, top: float, right: float, bottom: float, found: list[Piece]) -> None:
        shapes = self._shapes
        if shapes is None or len(shapes) > _FEW:
            edges = self._edges
            close = (
                ((edges[0] < right) & (edges[2] > left) & (edges[1] < bottom) & (edges[3] > top)).nonzero()[0].tolist()
            )
            shapes = [
                shapes[at] if shapes else (*edges[:, at].tolist(), False, None, int(self._parts[at])) for at in close
            ]
        for start, upper, end, lower, one_way, faces, part in shapes:
            if start < right and end > left and upper < bottom and lower > top:
                found.append((start, upper, end, lower, one_way, faces, self, part))

    def near_each(self, areas: NDArray[np.float64]) -> Pairs:
        area, piece = overlapping(areas, self._edges)
        return Pairs(area, self._edges.take(piece, axis=1), self._kinds[piece])

    def glide(self, x: float, y: float, body: Edges, dx: float, dy: float) -> int | None:
        found: list[Piece] = []
        across, down = abs(dx) + 2 * TOUCH, abs(dy) + 2 * TOUCH
        self.near(x + body[0] - across, y + body[1] - down, x + body[2] + across, y + body[3] + down, found)
        return None if found else 0

    def owner(self, part: int) -> tuple[Any, None]:
        return self._thing(part), None


@dataclass(unsafe_hash=True, slots=True)
class OneWaySolid:
    """Other solids, as floors only."""

    _solid: Solid

    def shift(self, part: int | None) -> Point:
        return self._solid.shift(part)

    def owner(self, part: int) -> tuple[Any, tuple[int, int] | None]:
        return self._solid.owner(part)

    def glide(self, x: float, y: float, body: Edges, dx: float, dy: float) -> int | None:
        return self._solid.glide(x, y, body, dx, dy)

    def near(self, left: float, top: float, right: float, bottom: float, found: list[Piece]) -> None:
        pieces: list[Piece] = []
        self._solid.near(left, top, right, bottom, pieces)
        found += [(*piece[:4], True, *piece[5:]) for piece in pieces]

    def near_each(self, areas: NDArray[np.float64]) -> Pairs:
        pairs = self._solid.near_each(areas)
        return pairs._replace(kind=np.maximum(pairs.kind, ONE_WAY))
