"""What a move reports."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.solids import one
from flipcel.stage.solids.slabs import CEILING, FLOOR, LEFT, PRESSED, RIGHT, SIDES, STUCK, Mover, Solids

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Side = TypeVar("Side", default=bool)
    Coordinate = TypeVar("Coordinate", default=float)
else:
    from typing import TypeVar

    Side = TypeVar("Side")  # Python 3.11 has no `default`.
    Coordinate = TypeVar("Coordinate")

SideName = Literal["floor", "ceiling", "left", "right"]
_NAMES: dict[int, SideName] = {FLOOR: "floor", CEILING: "ceiling", LEFT: "left", RIGHT: "right"}
_BITS = *_NAMES, SIDES * PRESSED
FLAGS = [tuple(sides & bits > 0 for bits in _BITS) for sides in range(STUCK)]
"""The floor, ceiling, left, right and crushed of each set of sides."""
Moved = tuple[Any, float, float, Sequence[float], Solids, Any]
"""A sprite, its x and y, the edges of its box, the solids, and whether it dropped."""


class Touching(NamedTuple):
    """One side of a moved sprite against one thing."""

    sprite: Any
    """The sprite that moved."""
    side: SideName
    solid: Any
    """The Tiles, the Sprite or the map's object that it touches."""
    cell: tuple[int, int] | None
    """For Tiles, the (row, column) in their `grid`."""


class Contact(Generic[Side]):
    """Which sides touch a solid after a move, or after a body's step. For a swarm, each side is a mask."""

    __slots__ = ("_moved", "ceiling", "crushed", "floor", "left", "right")
    floor: Side
    """Whether it stands on something."""
    ceiling: Side
    """Whether its top touches something."""
    left: Side
    """Whether it is against a wall on its left. A slope that it can walk up is no wall."""
    right: Side
    """Whether it is against a wall on its right."""
    crushed: Side
    """Whether a moving solid has pressed it against another. It stays on its own side of the still one."""
    _moved: Any
    """One `Moved`, or a function that gives several; and later the list of touches."""

    @staticmethod
    def of_one(sides: int, moved: Callable[[], Iterable[Moved]]) -> "Contact[bool]":
        contact: Contact[bool] = Contact()
        contact.floor, contact.ceiling, contact.left, contact.right, contact.crushed = FLAGS[sides]
        contact._moved = moved
        return contact

    @staticmethod
    def of_many(sides: NDArray[Any], moved: Callable[[], Iterable[Moved]]) -> "Contact[NDArray[np.bool_]]":
        contact: Contact[NDArray[np.bool_]] = Contact()
        contact.floor, contact.ceiling, contact.left, contact.right, contact.crushed = (
            sides & bits > 0 for bits in _BITS
        )
        contact._moved = moved
        return contact

    @property
    def touches(self) -> list[Touching]:
        """Each tile, sprite and object that is touched. They are looked up when this is first read."""
        if not isinstance(self._moved, list):
            found = [
                Touching(sprite, name, *solid.owner(part))
                for sprite, x, y, box, solids, drop in (self._moved() if callable(self._moved) else [self._moved])
                for sides, solid, part in one.touches(solids, Mover.of(box, False, drop, sprite._row), x, y)
                for side, name in _NAMES.items()
                if sides & side
            ]
            self._moved = [each for each in dict.fromkeys(found) if each.solid is not None]
        touches: list[Touching] = self._moved
        return touches

    def __bool__(self: "Contact[Any]") -> bool:
        """Whether any side touches."""
        touching = self.floor | self.ceiling | self.left | self.right
        return touching if type(touching) is bool else bool(touching.any())

    def __repr__(self) -> str:
        sides = [name for name in (*_NAMES.values(), "crushed") if np.any(getattr(self, name))]
        return f"<Contact: {', '.join(sides) or 'none'}>"
