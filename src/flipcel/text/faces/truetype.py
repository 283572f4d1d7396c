"""A TrueType or OpenType font at one size, and the file of its glyphs that a build bakes for the page."""

import math
import struct
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from flipcel.errors import FlipcelError, naming
from flipcel.formats.common.binary import Cursor
from flipcel.formats.common.source import parsing
from flipcel.pixels import browser_codec
from flipcel.pixels.trim import is_empty
from flipcel.text.faces import pixel_fonts
from flipcel.text.faces.face import Glyph, white
from flipcel.text.faces.rasterisers import Rasteriser, rasteriser, shaper
from flipcel.text.faces.sfnt import FontTables

_DEFAULT_SIZE = 16
_PROBES = "A0\u2764\U0001f600"
"""Characters to try in a font that may keep its glyphs as pictures."""
_SCRIPTS = {"GREEK": b"grek", "CYRILLIC": b"cyrl", "ARMENIAN": b"armn", "GEORGIAN": b"geor"}
_SCRIPTS |= {"LATIN": b"latn", "HIRAGANA": b"kana", "KATAKANA": b"kana", "CJK": b"hani", "HANGUL": b"hang"}
"""OpenType's tag for the first word of a letter's name."""
_BAKED_GLYPH = "<I5hI"
"""A character, its left, top, advance, width and height, and the length of its compressed alpha, which follows."""


def baked_name(data: bytes, size: float | None) -> str:
    """The name, among a build's decoded files, of the glyphs of this font at this size."""
    return f"{browser_codec.decoded_name(data)}-{size or 0:g}.glyphs"


class TrueTypeFace:
    """Glyphs are drawn on first use. In the page they come from the baked file, where it has them."""

    def __init__(self, data: bytes, path: Path, size: float | None) -> None:
        self._data, self._name, self.sources = data, str(path), (path.absolute(),)
        self._baked: dict[str, tuple[list[int], memoryview]] = {}
        self._ids: dict[str, int] = {}
        with self._reporting():
            self._tables = tables = FontTables(data)
            if sys.platform == "emscripten" and (baked := browser_codec.DECODED / baked_name(data, size)).exists():
                self._own_size = self._unbake(Cursor(baked.read_bytes()))
            else:
                self._own_size = pixel_fonts.own_size(data, filter(self._id, pixel_fonts.SAMPLES)) or 0
        self._size = size or self._own_size or _DEFAULT_SIZE
        self._times = round(self._size / self._own_size) if self._own_size else 0
        """How many pixels one square of a pixel font takes; 0 if that is no whole number."""
        if self._times and abs(self._times * self._own_size - self._size) < 0.5:
            self._size = self._times * self._own_size
        else:
            self._times = 0
        # A pixel font's metrics are whole pixels, but for the rounding of its units.
        self.ascent, descent = (math.ceil(ems * self._size - 0.05) for ems in (tables.ascent, tables.descent))
        self.height = max(self.ascent + descent + round(tables.gap * self._size), 1)
        if self.height > 16 * self._size + 2:
            raise FlipcelError(f"{path}: its lines are {self.height} px high, so it is damaged; download it again")
        self.space = math.ceil(self._size / 2)
        self.kerned = tables.kerned
        if tables.has_pictures:
            for character in _PROBES:
                self.glyph(character)  # A font that cannot be drawn is refused now.

    def has(self, character: str) -> bool:
        with self._reporting():
            return bool(self._id(character))

    def glyph(self, character: str) -> Glyph | None:
        if character in self._baked:
            (left, top, advance, width, height), alpha = self._baked[character]
            coverage = np.frombuffer(zlib.decompress(alpha), np.uint8).reshape(height, width)
            return Glyph(white(coverage), left, top, advance)
        with self._reporting():
            glyph = self._draw(character) if self._id(character) else None
            if glyph and is_empty(glyph.pixels) and _should_show(character):
                if self._tables.has_pictures:
                    raise FlipcelError(
                        f"it has no outlines for {character!r}, as with fonts of colour emoji or of bitmaps; "
                        "choose another font, or make one from a sheet of pictures"
                    )
                return None  # Font editors leave the characters that nobody drew as blanks.
            return glyph

    def shape(self, text: str) -> Glyph:
        with self._reporting():
            return self._draw_shaped(text)

    def kerning(self, first: str, second: str) -> int:
        words = (unicodedata.name(each, "").partition(" ")[0] for each in (first, second))
        script = next((_SCRIPTS[word] for word in words if word in _SCRIPTS), b"latn")
        with self._reporting():
            return round(self._tables.kerning(self._id(first), self._id(second), script) * self._size)

    def baked(self, characters: Iterable[str]) -> bytes:
        """The file from which the page takes these characters' glyphs."""
        parts = [struct.pack("<d", self._own_size)]
        for character in characters:
            if glyph := self.glyph(character):
                alpha, (height, width, _) = zlib.compress(glyph.pixels[:, :, 3].tobytes()), glyph.pixels.shape
                parts += struct.pack(_BAKED_GLYPH, ord(character), *glyph[1:], width, height, len(alpha)), alpha
        return b"".join(parts)

    def _unbake(self, file: Cursor) -> float:
        own_size: float = file.read("<d")[0]
        while file.rest():
            code, *metrics, length = file.read(_BAKED_GLYPH)
            self._baked[chr(code)] = metrics, file.take(length)
        return own_size

    def _id(self, character: str) -> int:
        if character not in self._ids:
            self._ids[character] = self._tables.glyph_id(ord(character))
        return self._ids[character]

    @cached_property
    def _draw(self) -> Rasteriser:
        return self._sized(rasteriser)

    @cached_property
    def _draw_shaped(self) -> Rasteriser:
        return self._sized(shaper)

    def _sized(self, make: Callable[[bytes, float], Rasteriser]) -> Rasteriser:
        if self._times:
            return pixel_fonts.crisp(make, self._data, self._own_size, self._times)
        return make(self._data, self._size)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        with naming(self._name), parsing("the font"):
            try:
                yield
            except OSError as error:  # Pillow's name for any of FreeType's faults.
                raise FlipcelError(f"the font is damaged ({error}); download or export it again") from error


def _should_show(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNPS" and character not in "\N{BRAILLE PATTERN BLANK}\ufffc"
