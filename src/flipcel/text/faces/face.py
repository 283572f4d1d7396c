"""What every kind of font supplies: a glyph for a character, the kerning of a pair, and perhaps shaping."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels

MAX_SIZE = 1024
"""The largest size of a font, in pixels."""


class Glyph(NamedTuple):
    """A character's picture. `left` and `top` place it from the pen, which stands on the baseline."""

    pixels: Pixels
    left: int
    top: int
    advance: int
    """How far the pen then moves."""

    def enlarged(self, times: int) -> "Glyph":
        pixels = self.pixels if times == 1 else self.pixels.repeat(times, 0).repeat(times, 1)
        return Glyph(pixels, self.left * times, self.top * times, self.advance * times)


class Face(Protocol):
    """One font file, or one sheet, at one size."""

    @property
    def height(self) -> int:
        """Pixels from one line to the next."""

    @property
    def ascent(self) -> int:
        """Pixels from the top of a line to its baseline."""

    @property
    def space(self) -> int:
        """The width of a space, if the face has none, and of the box for any other character that it lacks."""

    @property
    def kerned(self) -> bool:
        """Whether any pair has kerning."""

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that it came from."""

    @property
    def shape(self) -> Callable[[str], Glyph] | None:
        """Draws a cluster or a word as one glyph, by the font's own rules. A font of pictures has none."""

    def has(self, character: str) -> bool:
        """Whether it has a glyph for the character."""

    def glyph(self, character: str) -> Glyph | None:
        """None if the face lacks it."""

    def kerning(self, first: str, second: str) -> int:
        """Pixels to add between two characters."""


@dataclass(frozen=True)
class BitmapFace:
    """A face whose glyphs are already pictures: the built-in font, a sheet or a BMFont."""

    size: int
    height: int
    ascent: int
    space: int
    glyph: Callable[[str], Glyph | None]
    sources: tuple[Path, ...] = ()
    pairs: Mapping[str, int] = field(default_factory=dict)
    """The kerning, by two characters."""
    scale: int = 1
    shape: None = None

    def has(self, character: str) -> bool:
        return self.glyph(character) is not None

    @property
    def kerned(self) -> bool:
        return bool(self.pairs)

    def kerning(self, first: str, second: str) -> int:
        return self.pairs.get(first + second, 0) * self.scale

    def at(self, size: float | None) -> "BitmapFace":
        """This face at a whole multiple of its own size, which keeps it crisp."""
        if size is None:
            return self
        if size % self.size:
            raise FlipcelError(
                f"this font is made of pictures at size {self.size}, so size={size:g} would blur it; "
                f"use {self.size}, {2 * self.size} or another multiple, or set the text's scale"
            )
        times = int(size // self.size)

        def glyph(character: str) -> Glyph | None:
            found = self.glyph(character)
            return found and found.enlarged(times)

        lengths = {name: getattr(self, name) * times for name in ("size", "height", "ascent", "space", "scale")}
        return replace(self, glyph=glyph, **lengths)


def white(coverage: NDArray[np.uint8]) -> Pixels:
    """White pixels with this alpha."""
    pixels = np.repeat((coverage > 0)[:, :, None], 4, axis=2) * np.uint8(255)
    pixels[:, :, 3] = coverage
    return pixels
