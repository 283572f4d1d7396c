"""The part of a Sprite that its scene keeps up: which row it stands for, and its last values after that."""

from collections.abc import Iterable
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.playback.timing import Timing
from flipcel.playback.track import Track
from flipcel.stage.store.attributes import FEATURES, Attributes, OneRow
from flipcel.stage.store.table import DEFAULTS


class LastValues:
    """Stands in for the table's cells once a sprite is removed. Each column is a tuple, so writes to it fail."""

    played: tuple[Track, Timing, float]
    """Its track, that track's timing, and its playhead."""
    x: tuple[float]
    y: tuple[float]


for _name, _value in [*((name, (default,)) for name, default in DEFAULTS.items()), *dict.fromkeys(FEATURES).items()]:
    setattr(LastValues, _name, _value)


class Obstacle:
    """Marks what a sprite can hit or move against: sprites, swarms, tiles and a map's objects."""

    __slots__ = ()


Obstacles = Obstacle | str | Iterable[Obstacle | str | Iterable[Obstacle]]
"""One thing, the word for a kind of sprites, or a list of those."""


class RowHandle(OneRow, Attributes):
    __slots__ = ("_cells", "_place", "_row", "_scene")
    _scene: Any
    _row: int
    """-1 once removed."""
    _cells: Any
    """The table's cells, or its `LastValues`."""
    _place: Any
    """What has its `x` and `y` on the stage: `_cells`, unless it is attached."""

    def _at(self) -> int:
        if self._row < 0:
            raise FlipcelError(f"{self!r} cannot be changed; check `alive` first, or add a new sprite")
        return self._row
