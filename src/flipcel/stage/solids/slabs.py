"""Slabs, which all solids are made of: shapes with upright sides, whose top and bottom may slope."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from flipcel.numeric import Values
from flipcel.numeric.arrays import varies
from flipcel.stage.store.rows import Floats

TOUCH = 1e-6
"""Edges that are this close touch, and do not overlap."""
FURTHEST = 1e9
"""Beyond this, places are too coarse to tell touching from overlapping."""
FLOOR, CEILING, LEFT, RIGHT = 1, 2, 4, 8
"""The sides of a box that touch, as bits."""
SIDES = FLOOR | CEILING | LEFT | RIGHT
PRESSED = 16
"""A side times this is the bit for a moving solid that crushes the box from that side."""
STUCK = 256
"""The bit for a box that begins inside a solid, and must be pushed out before it can move."""

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Reached = tuple[float, float, int]
"""A place, and the sides that touch there."""


class Slab(NamedTuple):
    """One slab; or many, with an array in each field in which they differ."""

    left: Values
    top: Values
    right: Values
    bottom: Values
    one_way: Values = False
    """Whether it is only a floor."""
    sloped: Values = False
    top_start: Values = 0.0
    """If it is sloped: how far below `top` its top face starts on the left."""
    top_slope: Values = 0.0
    bottom_start: Values = 0.0
    bottom_slope: Values = 0.0
    part: Values = 0
    """Which tile, object or sprite of its solid it belongs to."""
    dx: Values = 0.0
    """How far it has moved since it was here."""
    dy: Values = 0.0
    area: Values = 0
    """Of many: the number of the area that each was found near."""

    @staticmethod
    def upright(edges: Values, one_way: Values = False, part: Values = 0, area: Values = 0) -> "Slab":
        return Slab(edges[0], edges[1], edges[2], edges[3], one_way, part=part, area=area)

    def take(self, chosen: Values) -> "Slab":
        """Some of many."""
        return Slab(*(each[chosen] if varies(each) else each for each in self))

    def corners(self) -> Floats:
        """Of many: an array of shape (n, 4, 2), clockwise from the top left."""
        width, below = self.right - self.left, np.where(self.sloped, self.top + self.bottom_start, self.bottom)
        above = self.top + self.top_start
        ys = above, above + self.top_slope * width, below + self.bottom_slope * width, below
        return np.array([(self.left, self.right, self.right, self.left), ys], np.float64).T


class Mover(NamedTuple):
    """What stays the same about a box while it moves; or about many, with arrays."""

    left: Values
    """With `top`, `right` and `bottom`, its edges from its place."""
    top: Values
    right: Values
    bottom: Values
    top_down: Values = False
    drop: Values = False
    """Whether it falls through one-way floors."""
    row: Values = -1
    """Its sprite's row, since a sprite is no solid to itself."""
    still: Values = True
    """Whether it makes no move across of its own. On a moving floor it then keeps to whole pixels from the edge."""
    fence_of: Callable[[int], Edges] | None = None
    """Gives the rectangle that the box of a row stays in when it is pushed out of a solid."""

    @staticmethod
    def of(box: Values, top_down: Values, drop: Values, row: Values, still: Values = True) -> "Mover":
        return Mover(box[0], box[1], box[2], box[3], top_down, drop, row, still)

    def take(self, chosen: Values) -> "Mover":
        """Some of many."""
        return Mover(*(each[chosen] if varies(each) else each for each in self))


class Solid(Protocol):
    """Something to move against, in the place where it was at one moment."""

    sloped: bool
    """Whether any of its slabs may be."""
    of_sprites: bool
    """Whether its parts are the rows of sprites."""
    compiled: Any
    """What the compiled search has made of it, or None."""

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        """The slabs that reach into an area, and perhaps some more."""

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        """The same slabs in the same order, for each of many areas."""

    def short_cut(self, x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
        """The end of a single move in free space or along a flat face. For any other it is None."""

    def moved(self) -> "tuple[Solid, float] | None":
        """If it has moved since: itself as it was, with `dx` and `dy` on its slabs, and the greatest of those."""

    def owner(self, part: int) -> tuple[Any, tuple[int, int] | None]:
        """What a game knows a part as, and its row and column if it is a tile."""


class Solids:
    """All that a box moves against."""

    __slots__ = ("all", "compiled", "own", "short_cut", "sloped", "travel")

    def __init__(self, solids: Iterable[Solid], travel: float = 0.0, own: Solid | None = None) -> None:
        self.all = tuple(solids)
        self.sloped = any(solid.sloped for solid in self.all)
        self.travel = travel
        """The greatest `dx` or `dy` of its slabs."""
        self.own = own
        """The one whose slabs are the moving boxes themselves. They take turns, so it never comes into one."""
        self.compiled: Any = None
        self.short_cut = self.all[0].short_cut if len(self.all) == 1 else partial(_short_cut, self.all)

    def moved(self) -> "Solids | None":
        """The same solids with `dx` and `dy` on their slabs, or None if none has moved."""
        moves = [solid.moved() for solid in self.all]
        if not any(moves):
            return None
        solids, travels = zip(*(move or (solid, 0.0) for solid, move in zip(self.all, moves, strict=True)), strict=True)
        return Solids(solids, max(travels))

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        return [slab for solid in self.all for slab in solid.near(left, top, right, bottom)]

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        return joined([solid.near_each(areas) for solid in self.all])

    def within(self, area: Edges) -> Slab:
        """The slabs near one area, as many."""
        return self.near_each([np.full(1, edge, np.float64) for edge in area])


def _short_cut(solids: Sequence[Solid], x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
    """It serves if at most one of the solids is touched."""
    reached = x + dx, y + dy, 0
    for solid in solids:
        if not (found := solid.short_cut(x, y, body, dx, dy)) or (found[2] and reached[2]):
            return None
        reached = found if found[2] else reached
    return reached


def stacked(slabs: Sequence[Slab]) -> Slab:
    """Single slabs as many."""
    columns = np.array(slabs, np.float64).reshape(-1, len(Slab._fields)).T.copy()
    many = Slab(*columns)
    one_way, part = many.one_way > 0 if many.one_way.any() else False, many.part.astype(np.intp)
    if not many.sloped.any():
        return Slab.upright(many, one_way, part)
    return many._replace(one_way=one_way, sloped=many.sloped > 0, part=part, dx=0.0, dy=0.0, area=0)


def joined(parts: Sequence[Slab]) -> Slab:
    """Several sets of many slabs as one."""
    parts = [each for each in parts if len(each.left)] or [Slab.upright(np.zeros((4, 0)), area=np.zeros(0, np.intp))]
    if len(parts) == 1:
        return parts[0]
    counts, fields = [len(each.left) for each in parts], []
    for values in zip(*parts, strict=True):
        if not any(map(varies, values)) and len(set(values)) == 1:
            fields.append(values[0])
        else:
            filled = [each if varies(each) else np.full(n, each) for each, n in zip(values, counts, strict=True)]
            fields.append(np.concatenate(filled))
    return Slab(*fields)
