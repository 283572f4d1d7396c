"""A font's glyphs by number, with their metrics as arrays, so that layout needs no loop over characters."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Pixels, layers
from flipcel.pixels.trim import is_empty
from flipcel.sheet import Frame
from flipcel.text.face import Face, Glyph, white

Ints = NDArray[np.intp]

_NOTHING = np.zeros((1, 1, 4), np.uint8)
_BREAK, _INVISIBLE, _BOX = 1, 2, 3
"""The numbers of a line break, a mark that takes no room, and a character that no face has. 0 is not yet known."""
_KERNING_SLOTS = 1 << 14
_PAIR_FACTOR = (1 << 32) + 127
"""Joins two numbers in one. The pairs of the first 127 glyphs each get a slot of their own."""


class Silhouette(NamedTuple):
    """A glyph's shape in white, grown by `margin`. A `hollow` one leaves out what the glyph itself hides."""

    margin: int
    hollow: bool


class GlyphTable:
    """It grows as characters are first used. `faces` are tried in order, each with its gap between characters."""

    def __init__(self, faces: Sequence[tuple[Face, int]]) -> None:
        self.faces = faces
        first, gap = faces[0]
        self.height, self._ascent = first.height, first.ascent
        self.kerned = any(face.kerned for face, _ in faces)
        self.frames: list[Frame] = []
        """Each glyph's picture. Its pivot is the pen, at the top of the line."""
        self.reach = 0
        """No glyph reaches further than this from its pen."""
        self._sources: list[tuple[Face | None, str]] = []
        self.metrics: list[tuple[int, int, bool]] = []
        """Each glyph's width, its advance, and whether it has ink."""
        self.kern = lru_cache(_KERNING_SLOTS)(self._kern)
        """The kerning of one pair of glyphs."""
        self._numbers = np.zeros(256, np.intp)
        self._pairs, self._amounts = np.zeros((2, _KERNING_SLOTS * self.kerned), np.int64)
        for _ in range(_BOX):
            self._add(Glyph(_NOTHING, 0, 0, -gap), gap)
        self._add(Glyph(_box(first.height, first.space), 0, -first.ascent, first.space), gap)
        self._numbers[ord("\n")] = _BREAK
        self._renew_arrays()

    def numbers(self, codes: NDArray[np.uint32]) -> Ints:
        """The glyph of each code point."""
        try:
            if np.count_nonzero(numbers := self._numbers.take(codes)) == len(codes):
                return numbers
        except IndexError:
            self._numbers = np.pad(self._numbers, (0, int(codes.max()) + 256 - len(self._numbers)))
        for code in set(codes[self._numbers[codes] == 0].tolist()):
            self._numbers[code] = self._look_up(chr(code))
        self._renew_arrays()
        return self._numbers.take(codes)

    def number(self, character: str) -> int:
        """The glyph of one ASCII character."""
        code = ord(character)
        return self._numbers.item(code) or self.numbers(np.array([code], np.uint32)).item()

    def kerning(self, numbers: Ints) -> NDArray[np.int64]:
        """The kerning between each glyph and the next, through a cache of a fixed size."""
        pairs = numbers[:-1] * np.int64(_PAIR_FACTOR) + numbers[1:]
        slots = (pairs & _KERNING_SLOTS - 1).astype(np.intp, copy=False)
        amounts = self._amounts.take(slots)
        if np.count_nonzero(missed := self._pairs.take(slots) != pairs):
            new, places = np.unique(pairs[missed], return_inverse=True)
            amounts[missed] = np.array([self._kern(*divmod(pair, _PAIR_FACTOR)) for pair in new.tolist()])[places]
            self._pairs[slots[missed]], self._amounts[slots[missed]] = pairs[missed], amounts[missed]
        return amounts

    def frame(self, glyph: int, silhouette: Silhouette | None) -> Frame:
        """A glyph's picture, or a new one of its silhouette."""
        frame = self.frames[glyph]
        if silhouette is None:
            return frame
        margin = silhouette.margin
        # A thin outline has square corners, or it would fall apart on the diagonals of a pixel font.
        grown = layers.outlined(frame.image, (255, 255, 255, 255), margin, corners=margin == 1)[:, :, 3]
        if silhouette.hollow:
            grown = grown * (np.pad(frame.image[:, :, 3], margin) < 255)
        return Frame.whole(white(grown)).pivoted(None, (frame.pivot[0] + margin, frame.pivot[1] + margin))

    def _look_up(self, character: str) -> int:
        if character.isspace() and unicodedata.category(character) != "Zs":
            return _BREAK
        category = unicodedata.category(character)
        for wanted in [character, " "] if category == "Zs" else [character]:
            for face, gap in self.faces:
                if glyph := face.glyph(wanted):
                    return self._add(glyph, gap, face, wanted)
                if wanted == " ":  # A fall-back's space would not suit this face's words.
                    return self._add(Glyph(_NOTHING, 0, 0, face.space), gap)
        is_invisible = category == "Cf" or unicodedata.name(character, "").startswith("VARIATION SELECTOR")
        return _INVISIBLE if is_invisible else _BOX

    def _add(self, glyph: Glyph, gap: int, face: Face | None = None, character: str = "") -> int:
        inked = not is_empty(glyph.pixels)
        pivot = -glyph.left, -glyph.top - self._ascent
        self.frames.append(Frame.whole(glyph.pixels if inked else _NOTHING).pivoted(None, pivot))
        self.reach = max(self.reach, sum(map(abs, pivot)) + sum(glyph.pixels.shape[:2]))
        self._sources.append((face, character))
        self.metrics.append((glyph.advance, glyph.advance + gap, inked))
        return len(self.frames) - 1

    def _renew_arrays(self) -> None:
        self.widths, self.advances, inked = np.array(self.metrics, np.intp).T.copy()
        """An advance is a width and the gap after it."""
        self.inked = inked.astype(bool)

    def _kern(self, first: int, second: int) -> int:
        (face, left), (other, right) = self._sources[first], self._sources[second]
        return face.kerning(left, right) if face and face is other and face.kerned else 0


def _box(height: int, width: int) -> Pixels:
    coverage = np.zeros((height, width), np.uint8)
    box = coverage[height // 4 : height - height // 6]
    box[:] = 255
    box[1:-1, 1:-1] = 0
    return white(coverage)
