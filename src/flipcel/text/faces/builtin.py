"""The built-in font's face, put together from its drawings."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from flipcel.text.faces.builtin_drawings import ACCENTS_ABOVE, ACCENTS_BELOW, ALIKE, BASELINE, BLOCKS, HEIGHT
from flipcel.text.faces.face import BitmapFace, Glyph, white

Ink = NDArray[np.bool_]

_X_HEIGHT = 5
_DOTLESS = str.maketrans("ij\u0456", "\u0131\u0237\u0131")


def _drawings() -> dict[str, tuple[int, Sequence[str]]]:
    """Each character's rows, and the row of the line that they start on."""
    found: dict[str, tuple[int, Sequence[str]]] = {" ": (0, ["..."])}
    for block in BLOCKS.strip().split("\n\n"):
        heading, *rows = block.splitlines()
        top, characters = heading.split()
        for character, drawing in zip(characters, zip(*map(str.split, rows), strict=True), strict=True):
            found[character] = int(top), drawing
    return found | {character: found[model] for character, model in ALIKE.items()}


_DRAWINGS = _drawings()


def _glyph(character: str) -> Glyph | None:
    if character in ACCENTS_ABOVE | ACCENTS_BELOW:  # Where it lies on a small letter.
        mark = _dots((ACCENTS_ABOVE | ACCENTS_BELOW)[character][0].split())
        top = -_X_HEIGHT - len(mark) if character in ACCENTS_ABOVE else 0
        return Glyph(white(mark * np.uint8(255)), 0, top, mark.shape[1])
    ink = _ink(character)
    return None if ink is None else Glyph(white(ink * np.uint8(255)), 0, -BASELINE, ink.shape[1])


def _ink(character: str) -> Ink | None:
    if character in _DRAWINGS:
        top, rows = _DRAWINGS[character]
        ink = np.zeros((HEIGHT, len(rows[0])), bool)
        ink[top : top + len(rows)] = _dots(rows)
        return ink
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter not in _DRAWINGS or accent not in ACCENTS_ABOVE | ACCENTS_BELOW:
        return None
    plain = _ink(letter.translate(_DOTLESS) if accent in ACCENTS_ABOVE else letter)
    return None if plain is None else _accented(plain, accent)


def _accented(letter: Ink, accent: str) -> Ink | None:
    """None where the line has no room for the accent."""
    marks = (_dots(drawing.split()) for drawing in (ACCENTS_ABOVE | ACCENTS_BELOW)[accent])
    mark = min(marks, key=lambda mark: (mark.shape[1] - letter.shape[1]) % 2)
    rows = np.flatnonzero(letter.any(axis=1))
    (height, width), top = mark.shape, rows[0] - len(mark) if accent in ACCENTS_ABOVE else rows[-1] + 1
    if top < 0 or top + height > HEIGHT:
        return None
    spare = max(width - letter.shape[1], 0)
    ink = np.pad(letter, ((0, 0), (spare // 2, spare - spare // 2)))
    left = (ink.shape[1] - width) // (1 if accent == "\N{COMBINING OGONEK}" else 2)
    ink[top : top + height, left : left + width] = mark
    return ink


def _dots(rows: Sequence[str]) -> Ink:
    return np.array([[dot == "#" for dot in row] for row in rows])


FACE = BitmapFace(HEIGHT, HEIGHT, BASELINE, 5, _glyph)
