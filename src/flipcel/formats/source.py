"""What every reader is given: the file, and the user's options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.pixels import Rect
from flipcel.pixels.color import Color


@dataclass(frozen=True)
class Source:
    """A file's content. `path` is None for a data URL."""

    data: bytes
    path: Path | None

    @cached_property
    def text(self) -> str:
        """The content as text. JSON's rule for telling UTF-8 from UTF-16 serves every format."""
        from json import detect_encoding

        try:
            return self.data.decode(detect_encoding(self.data))
        except UnicodeError as error:
            raise FlipcelError(
                f"neither an image or sprite file that flipcel knows, nor UTF-8 text ({error}); "
                "save a picture as PNG, and an atlas as UTF-8"
            ) from error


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
