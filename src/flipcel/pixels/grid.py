"""Where the cells of a grid lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from flipcel.pixels import Rect

Span = tuple[int, int]
"""A start and a length along one axis."""
Gap = int | tuple[int, int]
"""A margin or a spacing, in pixels: one number for both axes, or (x, y)."""


def by_axis(gap: Gap) -> tuple[int, int]:
    """A gap's (x, y)."""
    return gap if isinstance(gap, tuple) else (gap, gap)


def gap_of(x: int, y: int) -> Gap:
    """The shortest form of a gap."""
    return x if x == y else (x, y)


@dataclass(frozen=True)
class Cells(Sequence[Rect]):
    """A grid's rectangles in frame order, each worked out when it is asked for."""

    columns: Sequence[Span]
    rows: Sequence[Span]
    by_columns: bool = False

    def __len__(self) -> int:
        return len(self.columns) * len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Rect: ...
    @overload
    def __getitem__(self, index: slice) -> list[Rect]: ...
    def __getitem__(self, index: int | slice) -> Rect | list[Rect]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        if self.by_columns:
            column, row = divmod(index, len(self.rows))
        else:
            row, column = divmod(index, len(self.columns))
        (x, width), (y, height) = self.columns[column], self.rows[row]
        return x, y, width, height

    def numbers_by_row(self) -> list[range]:
        """Frame numbers, row by row."""
        across, down = len(self.columns), len(self.rows)
        if self.by_columns:
            return [range(row, len(self), down) for row in range(down)]
        return [range(row * across, (row + 1) * across) for row in range(down)]


def strips(width: int, height: int) -> list[tuple[int, int]]:
    """Tops and bottoms that split a picture into parts small enough to be worked on in the processor's cache."""
    step = (1 << 16) // width + 1
    return [(top, min(top + step, height)) for top in range(0, height, step)]


def spans_of_size(length: int, cell: int, margin: int, far_margin: int, spacing: int) -> list[Span]:
    """The cells of which three quarters or more fit. The far margin may be missing, but holds no cell of its own."""
    stop = min(length - cell + cell // 4 + 1, max(length - far_margin, margin + 1))
    return [(start, cell) for start in range(margin, stop, cell + spacing)]


def spans_of_count(length: int, count: int, margin: int, far_margin: int, spacing: int) -> list[Span]:
    """`count` cells that share the length between them, or none if they would have no pixels."""
    room = length - margin - far_margin + spacing
    if room // count <= spacing:
        return []
    cuts = [margin + number * room // count for number in range(count + 1)]
    return [(cuts[number], cuts[number + 1] - cuts[number] - spacing) for number in range(count)]
