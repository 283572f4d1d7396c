"""What a move reports."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flipcel.stage.solids.pieces import CEILING, FLOOR, LEFT, RIGHT
from flipcel.stage.solids.slopes import Mover

_NAMES = {FLOOR: "floor", CEILING: "ceiling", LEFT: "left", RIGHT: "right"}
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


class Contact:
    """Which sides touch a solid after a move. For a swarm, each side is a mask."""

    __slots__ = ("_move", "_sides")

    def __init__(self, sides: Any, move: _Move | Callable[[], Iterable[_Move]] | None) -> None:
        self._sides = sides
        self._move: Any = move

    @property
    def floor(self) -> Any:
        """Whether it stands on something."""
        return self._sides & FLOOR > 0

    @property
    def ceiling(self) -> Any:
        """Whether its top touches something."""
        return self._sides & CEILING > 0

    @property
    def left(self) -> Any:
        """Whether it is against a wall on its left. A slope that it can walk up is no wall."""
        return self._sides & LEFT > 0

    @property
    def right(self) -> Any:
        """Whether it is against a wall on its right."""
        return self._sides & RIGHT > 0

    @property
    def touches(self) -> list[Touching]:
        """Each tile, sprite and object that is touched. They are looked up when this is first read."""
        if not isinstance(self._move, list):
            moves = self._move() if callable(self._move) else [self._move] if self._move else []
            found = []
            for sprite, x, y, body, solids, drop in moves:
                mover = Mover(x, y, body)
                mover.look(solids, 0, 0, 0, drop)
                found += [Touching(sprite, _NAMES[side], *piece[6].owner(piece[7])) for side, piece in mover.touches()]
            self._move = list(dict.fromkeys(found))
        touches: list[Touching] = self._move
        return touches

    def __bool__(self) -> bool:
        """Whether any side touches."""
        return bool(self._sides if type(self._sides) is int else self._sides.any())

    def __repr__(self) -> str:
        sides = [name for side, name in _NAMES.items() if Contact(self._sides & side, None)]
        return f"<Contact: {', '.join(sides) or 'none'}>"
