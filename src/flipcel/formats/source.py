"""What every reader is given: the file, and the user's options."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from flipcel.pixels import Rect
from flipcel.pixels.color import Color


@dataclass(frozen=True)
class Source:
    """A file's content. `path` is None for a data URL."""

    data: bytes
    path: Path | None


@dataclass(frozen=True)
class Options:
    """`load`'s options, as the user gave them. Pivots are applied after reading, for all formats at once."""

    cell: tuple[int, int] | None = None
    grid: tuple[int, int] | None = None
    rects: Sequence[Rect] | None = None
    margin: int = 0
    spacing: int = 0
    order: str = "rows"
    key: Color | None = None
    layers: Sequence[str] | None = None
