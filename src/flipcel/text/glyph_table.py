"""A font's glyphs by number, with their metrics as arrays, so that simple text needs no loop over characters."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels, layers
from flipcel.pixels.trim import is_empty
from flipcel.sheet import Frame
from flipcel.text.characters import is_mark, joins, visible
from flipcel.text.composing import composed
from flipcel.text.faces.face import Face, Glyph, white

Ints = NDArray[np.intp]

_NOTHING = np.zeros((1, 1, 4), np.uint8)
INVISIBLE, _BOX = 1, 2
"""The numbers of a character that takes no room, and of one that no face has. 0 is not yet known."""
_KERNING_SLOTS = 1 << 14
_PAIR_FACTOR = (1 << 32) + 127
"""Joins two numbers in one. The pairs of the first 127 glyphs each get a slot of their own."""
_VIRAMA = 9
"""The combining class of the marks that join the consonants of Indic scripts."""


class Silhouette(NamedTuple):
    """A glyph's shape in white, grown by `margin`. A `hollow` one leaves out what the glyph itself hides."""

    margin: int
    hollow: bool


class Entry(NamedTuple):
    """What the table knows of one glyph."""

    glyph: Glyph
    frame: Frame
    """Its picture, whose pivot is the pen at the top of the line."""
    width: int
    advance: int
    """Its width and the gap after it."""
    inked: bool
    face: Face | None
    character: str
    """What it is kerned as."""


class GlyphTable:
    """It grows as characters are first used. `faces` are tried in order, each with its gap between characters."""

    def __init__(self, faces: Sequence[tuple[Face, int]]) -> None:
        self.faces = faces
        first, gap = faces[0]
        self.height, self._ascent = first.height, first.ascent
        self.kerned = any(face.kerned for face, _ in faces)
        self.entries: list[Entry] = []
        self.reach = 0
        """No glyph reaches further than this from its pen."""
        self._pairs, self._amounts = np.zeros((2, _KERNING_SLOTS * self.kerned), np.int64)
        self._numbers = np.zeros(256, np.intp)
        """The glyph of each code point. The last stands for all that are higher, and stays 0."""
        self._shaped: dict[str, int] = {}
        self.widths = self.advances = np.zeros(0, np.intp)
        self.inked = np.zeros(0, bool)
        for _ in range(_BOX):
            self._add(Glyph(_NOTHING, 0, 0, 0), 0)
        self._add(Glyph(_box(first.height, first.space), 0, -first.ascent, first.space), gap)

    def learn(self, text: str) -> Ints:
        """The glyph of each character by itself. `widths`, `advances` and `inked` then cover them."""
        codes = code_points(text)
        if np.count_nonzero(numbers := self._numbers.take(codes, mode="clip")) < len(codes):
            for code in set(codes[numbers == 0].tolist()):
                self._single(chr(code))
            numbers = self._numbers.take(codes)
        self._renew_arrays()
        return numbers

    def number(self, text: str) -> int:
        """The glyph of a cluster, or of a word whose letters join."""
        if text not in self._shaped:
            self._shaped[text] = self._shape(text)
        return self._shaped[text]

    def has(self, character: str) -> bool:
        """Whether any face has a glyph for it."""
        return self.entries[self._single(character)].face is not None

    def shaper_of(self, character: str) -> Face | None:
        """The face that draws this character, if that face can shape."""
        face = self.entries[self._single(character)].face
        return face if face and face.shape else None

    def steps(self, glyphs: Ints) -> Ints:
        """How far the pen moves after each of a row of glyphs, with the kerning towards the next."""
        self._renew_arrays()
        steps = self.advances.take(glyphs)
        if self.kerned:
            steps[:-1] += self._cached_kerning(glyphs)
        return steps

    def frame(self, glyph: int, silhouette: Silhouette | None) -> Frame:
        """A glyph's picture, or a new one of its silhouette."""
        frame = self.entries[glyph].frame
        if silhouette is None:
            return frame
        margin = silhouette.margin
        # A thin outline has square corners, or it would fall apart on the diagonals of a pixel font.
        grown = layers.outlined(frame.image, (255, 255, 255, 255), margin, corners=margin == 1)[:, :, 3]
        if silhouette.hollow:
            grown = grown * (np.pad(frame.image[:, :, 3], margin) < 255)
        return Frame.whole(white(grown)).pivoted(None, (frame.pivot[0] + margin, frame.pivot[1] + margin))

    def _single(self, character: str) -> int:
        if (code := ord(character)) >= len(self._numbers) - 1:
            self._numbers = np.pad(self._numbers, (0, code + 256 - len(self._numbers)))
        if not self._numbers[code]:
            found = self._look_up(character)  # This may replace the array.
            self._numbers[code] = found
        return self._numbers.item(code)

    def _look_up(self, character: str) -> int:
        category = unicodedata.category(character)
        if not visible(character) or (character.isspace() and category != "Zs"):
            return INVISIBLE
        for wanted in [character, " "] if category == "Zs" else [character]:
            for face, gap in self.faces:
                glyph = face.glyph(wanted)
                # A font may give a control character a picture, as those of DOS do. A blank one takes no room.
                if glyph and not (category == "Cc" and is_empty(glyph.pixels)):
                    return self._add(glyph, gap, face, wanted)
                if wanted == " ":  # A fall-back's space would not suit this face's words.
                    return self._add(Glyph(_NOTHING, 0, 0, face.space), gap)
        parts = unicodedata.normalize("NFD", character)
        if len(parts) > 1 and is_mark(parts[-1]) and all(map(self.has, parts)):  # The font has its accent apart.
            return self.number(parts)
        return INVISIBLE if category in ("Cc", "Cf") or is_mark(character) else _BOX

    def _shape(self, text: str) -> int:
        if not (seen := visible(text)):
            return INVISIBLE
        base = self.entries[first := self._single(seen[0])]
        if base.face is None or (len(seen) == 1 and not joins(seen)):
            return first
        gap = base.advance - base.width
        if base.face.shape and (joins(seen[0]) or all(map(base.face.has, seen))):
            glyph = base.face.shape("".join(each for each in text if base.face.has(each) or not visible(each)))
            if joins(seen[0]):
                return self._add(glyph, gap, base.face)
            if all(map(is_mark, seen[1:])):  # An accent takes no room, however the letter's width was rounded.
                glyph = glyph._replace(advance=base.width)
        elif joins(seen[0]) and any(map(_needs_rules, seen)):
            raise FlipcelError(
                f"{next(iter(base.face.sources), 'this font')}: a font of pictures cannot shape {text!r}; "
                "use a TrueType or OpenType font for this script"
            )
        else:
            parts = [(each, self.entries[self._single(each)].glyph) for each in seen if self.has(each)]
            glyph = composed(parts, gap, max(base.face.height // 12, 1))
        return self._add(glyph, gap, base.face, base.character)

    def _add(self, glyph: Glyph, gap: int, face: Face | None = None, character: str = "") -> int:
        inked = not is_empty(glyph.pixels)
        pivot = -glyph.left, -glyph.top - self._ascent
        frame = Frame.whole(glyph.pixels if inked else _NOTHING).pivoted(None, pivot)
        self.reach = max(self.reach, sum(map(abs, pivot)) + sum(glyph.pixels.shape[:2]))
        self.entries.append(Entry(glyph, frame, glyph.advance, glyph.advance + gap, inked, face, character))
        return len(self.entries) - 1

    def _renew_arrays(self) -> None:
        if added := self.entries[len(self.widths) :]:
            self.widths = np.append(self.widths, [each.width for each in added])
            self.advances = np.append(self.advances, [each.advance for each in added])
            self.inked = np.append(self.inked, [each.inked for each in added])

    def _cached_kerning(self, glyphs: Ints) -> NDArray[np.int64]:
        """The kerning between each glyph and the next, through a cache of a fixed size."""
        pairs = glyphs[:-1] * np.int64(_PAIR_FACTOR) + glyphs[1:]
        slots = (pairs & (_KERNING_SLOTS - 1)).astype(np.intp, copy=False)
        amounts = self._amounts.take(slots)
        if (missed := self._pairs.take(slots) != pairs).any():
            new, places = np.unique(pairs[missed], return_inverse=True)
            amounts[missed] = np.array([self._kerning(*divmod(pair, _PAIR_FACTOR)) for pair in new.tolist()])[places]
            self._pairs[slots[missed]], self._amounts[slots[missed]] = pairs[missed], amounts[missed]
        return amounts

    def _kerning(self, first: int, second: int) -> int:
        left, right = self.entries[first], self.entries[second]
        if left.face and left.face is right.face and left.face.kerned and left.character and right.character:
            return left.face.kerning(left.character, right.character)
        return 0


def _needs_rules(character: str) -> bool:
    """Whether it is a vowel sign or a joiner of an Indic script, which moves or merges the letters around it."""
    return unicodedata.category(character) == "Mc" or unicodedata.combining(character) == _VIRAMA


def code_points(text: str) -> NDArray[np.uint32]:
    """A text's characters as numbers."""
    return np.frombuffer(text.encode("utf-32", "surrogatepass"), np.uint32, offset=4)


def _box(height: int, width: int) -> Pixels:
    coverage = np.zeros((height, width), np.uint8)
    box = coverage[height // 4 : height - height // 6]
    box[:] = 255
    box[1:-1, 1:-1] = 0
    return white(coverage)
