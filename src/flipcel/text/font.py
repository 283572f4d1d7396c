"""Pixel fonts: a sheet of characters, laid out as one picture of a text."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import whole
from flipcel.errors import FlipcelError, check_size, unknown
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet

Ink = NDArray[np.bool_]

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
"""The share of a line's spare width that goes to its left."""


class _Glyph:
    """A character's pixels as one word each, which copy several times faster than four bytes."""

    def __init__(self, pixels: Pixels) -> None:
        self.words = np.ascontiguousarray(pixels).view(np.uint32)[:, :, 0]
        self.ink = pixels[:, :, 3] > 0
        self.height, self.width = self.ink.shape


class Font:
    """A font whose characters are the frames of `sheet`, in the order of `characters` (line breaks there are ignored).

    A character is as wide as its frame and stands on the bottom of the line. `spacing` is the gap between characters,
    in pixels; below 0 they overlap. A character that the font lacks shows as a box, except a space.
    """

    height: int
    """Pixels from one line to the next."""

    def __init__(self, sheet: Sheet, characters: str, *, spacing: int = 0) -> None:
        if not isinstance(sheet, Sheet) or not isinstance(characters, str):
            raise FlipcelError(f"Font takes a sheet from fc.load and a string, not {sheet!r} and {characters!r}")
        characters = "".join(_lines(characters))
        if not 0 < len(characters) <= len(sheet):
            raise FlipcelError(f"{len(characters)} characters for a font of {len(sheet)} frames; give one a frame")
        self._glyphs: dict[str, _Glyph] = {}
        for character, frame in zip(characters, sheet, strict=False):
            self._glyphs.setdefault(character, _Glyph(frame.pixels))
        widths = sorted(glyph.width for glyph in self._glyphs.values())
        self.height = max(glyph.height for glyph in self._glyphs.values())
        self._spacing = whole(spacing, "spacing", 1 - widths[0])
        blank = np.zeros((self.height, widths[len(widths) // 2]), bool)
        self._glyphs.setdefault("\N{NO-BREAK SPACE}", self._glyphs.setdefault(" ", _Glyph(_white(blank))))
        self._missing = _Glyph(_white(_box(*blank.shape)))

    def render(self, text: str, align: str = "left") -> Pixels:
        """The picture of `text`, as wide as its longest line. `align` is "left", "center" or "right"."""
        if not isinstance(align, str) or align not in ALIGNMENTS:
            raise unknown("alignment", align, ALIGNMENTS)
        if not isinstance(text, str):
            raise FlipcelError(f"text must be a string, not {text!r}; use str() or an f-string")
        rows = _lines(text.expandtabs(4)) or [""]
        check_size(max(map(len, rows)), len(rows) * self.height, "the text, at one pixel a character,")
        lines = [[self._glyphs.get(character, self._missing) for character in row] for row in rows]
        widths = [sum(glyph.width for glyph in line) + self._spacing * (len(line) - 1) for line in lines]
        width, height = max(*widths, 1), len(lines) * self.height
        check_size(width, height, "the text")
        words = np.zeros((height, width), np.uint32)
        for number, line in enumerate(lines):
            x, bottom = int((width - widths[number]) * ALIGNMENTS[align]), (number + 1) * self.height
            for glyph in line:
                np.copyto(words[bottom - glyph.height : bottom, x : x + glyph.width], glyph.words, where=glyph.ink)
                x += glyph.width + self._spacing
        return words.view(np.uint8).reshape(height, width, 4)


@cache
def builtin_font() -> Font:
    """The white font for ASCII and Latin-1. Capitals are 7 pixels high, 3 below the top of a line of 12."""
    from flipcel.text.font_glyphs import BLOCKS, HEIGHT

    inks = {" ": np.zeros((HEIGHT, 3), bool)}
    for block in BLOCKS.strip().split("\n\n"):
        heading, *rows = block.splitlines()
        top, characters = heading.split()
        for character, drawing in zip(characters, zip(*map(str.split, rows), strict=True), strict=True):
            inks[character] = np.zeros((HEIGHT, len(drawing[0])), bool)
            inks[character][int(top) : int(top) + len(rows)] = _ink(drawing)
    inks["\N{SOFT HYPHEN}"] = inks["-"]
    for character in set(map(chr, range(0xC0, 0x100))) - set(inks):
        letter, accent = tuple(unicodedata.normalize("NFD", character))
        inks[character] = _accented(inks[letter.replace("i", "\N{LATIN SMALL LETTER DOTLESS I}")], accent)
    return Font(Sheet(map(_white, inks.values())), "".join(inks), spacing=1)


def _lines(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).splitlines()


def _ink(rows: Iterable[str]) -> Ink:
    return np.array([[dot == "#" for dot in row] for row in rows])


def _accented(letter: Ink, accent: str) -> Ink:
    from flipcel.text.font_glyphs import ACCENTS, CEDILLA

    mark, rows = _ink(ACCENTS[accent].split()), np.flatnonzero(letter.any(axis=1))
    top = rows[-1] + 1 if accent == CEDILLA else rows[0] - len(mark)
    left = (letter.shape[1] - mark.shape[1]) // 2
    ink = letter.copy()
    ink[top : top + len(mark), left : left + mark.shape[1]] = mark
    return ink


def _box(height: int, width: int) -> Ink:
    ink = np.zeros((height, width), bool)
    box = ink[height // 4 : height - height // 6]
    box[:] = True
    box[1:-1, 1:-1] = False
    return ink


def _white(ink: Ink) -> Pixels:
    return np.repeat(ink[:, :, None], 4, axis=2) * np.uint8(255)
