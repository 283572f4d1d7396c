"""What a move reports."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.solids.pieces import CEILING, FLOOR, LEFT, RIGHT
from flipcel.stage.solids.slopes import Mover

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Side = TypeVar("Side", default=bool)
else:
    from typing import TypeVar

    Side = TypeVar("Side")  # Python 3.11 has no `default`.

_NAMES = {FLOOR: "floor", CEILING: "ceiling", LEFT: "left", RIGHT: "right"}
FLAGS = [tuple(sides & side > 0 for side in _NAMES) for sides in range(16)]
"""The floor, ceiling, left and right of each set of sides."""
_Move = tuple[Any, ...]
"""A sprite, its x and y, its body, the solids, and whether it dropped."""


class Touching(NamedTuple):
    """One side of a moved sprite against one thing."""

    sprite: Any
    """The sprite that moved."""
    side: str
    """`floor`, `ceiling`, `left` or `right`."""
    solid: Any
    """The Tiles, the Sprite or the map's object that it touches."""
    cell: tuple[int, int] | None
    """For Tiles, the (row, column) in their `grid`."""


class Contact(Generic[Side]):
    """Which sides touch a solid after a move. For a swarm, each side is a mask."""

    __slots__ = ("_move", "ceiling", "floor", "left", "right")
    floor: Side
    """Whether it stands on something."""
    ceiling: Side
    """Whether its top touches something."""
    left: Side
    """Whether it is against a wall on its left. A slope that it can walk up is no wall."""
    right: Side
    """Whether it is against a wall on its right."""
    _move: Any
    """One `_Move`, or a function that gives several; and later the list of touches."""

    @staticmethod
    def of_many(sides: NDArray[np.uint8], moves: Callable[[], Iterable[_Move]]) -> "Contact[NDArray[np.bool_]]":
        contact: Contact[NDArray[np.bool_]] = Contact()
        contact.floor, contact.ceiling, contact.left, contact.right = (sides & side > 0 for side in _NAMES)
        contact._move = moves
        return contact

    @property
    def touches(self) -> list[Touching]:
        """Each tile, sprite and object that is touched. They are looked up when this is first read."""
        if not isinstance(self._move, list):
            moves = self._move() if callable(self._move) else [self._move]
            found = []
            for sprite, x, y, body, solids, drop in moves:
                mover = Mover(x, y, body)
                mover.look(solids, 0, 0, 0, drop)
                found += [Touching(sprite, _NAMES[side], *piece[6].owner(piece[7])) for side, piece in mover.touches()]
            self._move = list(dict.fromkeys(found))
        touches: list[Touching] = self._move
        return touches

    def __bool__(self: "Contact[Any]") -> bool:
        """Whether any side touches."""
        touching = self.floor | self.ceiling | self.left | self.right
        return touching if type(touching) is bool else bool(touching.any())

    def __repr__(self) -> str:
        sides = [name for name in _NAMES.values() if np.any(getattr(self, name))]
        return f"<Contact: {', '.join(sides) or 'none'}>"
