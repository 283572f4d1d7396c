"""The record of how a bare image was cut into frames."""

from collections.abc import Sequence
from dataclasses import dataclass

from flipcel.pixels import Rect
from flipcel.pixels.color import Rgba


@dataclass(frozen=True)
class Slicing:
    """The cuts, and the `load` options that give them again."""

    rects: Sequence[Rect]
    """Each frame's place in the image."""
    rows: Sequence[Sequence[int]]
    """Frame numbers, row by row."""
    cell: tuple[int, int] | None = None
    grid: tuple[int, int] | None = None
    margin: int = 0
    spacing: int = 0
    order: str = "rows"
    key: Rgba | None = None
    found_by: str | None = None
    """How the cuts were detected, in words; None if the user gave them."""
