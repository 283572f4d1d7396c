"""`Font`: a sheet of characters, a font file or the built-in font, with perhaps another to fall back to."""

import os
import sys
from functools import cache
from pathlib import Path

from flipcel.arguments import number, whole
from flipcel.errors import FlipcelError, naming
from flipcel.files import PathLike, read_bytes
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet
from flipcel.text.characters import is_simple, normalized
from flipcel.text.faces.face import MAX_SIZE, BitmapFace, Face, Glyph
from flipcel.text.glyph_table import GlyphTable
from flipcel.text.layout import (
    MAX_CHARACTERS,
    Alignment,
    Paragraph,
    TextLayout,
    check_alignment,
    lay_out,
    picture,
    too_long,
)
from flipcel.text.shaping import ShapedText
from flipcel.unreadable import refuse_known

OPENING_EVENT = "flipcel.font"
"""The audit event, with a path and a size, by which a build learns what glyphs to bake."""


class Font:
    """The letters for `stage.add_text`, from a TrueType, OpenType or BMFont file, or from a sheet.

    `size` is in pixels. By default it is a pixel font's own size, and 16 for any other. A font that is made of
    pictures takes only whole multiples of its own size.

    A sheet's frames are the `characters`, in order (line breaks there are ignored). Each is as wide as its frame and
    stands on the bottom of the line.

    `spacing` is added between characters, in pixels; below 0 they overlap. A character that the font lacks comes from
    the `fallback` font, and without one shows as a box.
    """

    __slots__ = ("files", "glyphs")

    glyphs: GlyphTable
    files: Sheet
    """A blank sheet whose `sources` are the font's files. A stage lists it, so that no export overwrites them."""

    def __init__(
        self,
        source: PathLike | Sheet,
        characters: str | None = None,
        *,
        size: float | None = None,
        spacing: int = 0,
        fallback: "Font | None" = None,
    ) -> None:
        size = _checked_size(size)
        if isinstance(source, Sheet) and isinstance(characters, str):
            face: Face = _sheet_face(source, characters, spacing).at(size)
        elif isinstance(source, str | os.PathLike) and characters is None:
            face = _file_face(Path(source), size)
        else:
            raise FlipcelError(
                "Font takes a font file and its size, as in Font('a.ttf', size=16), or a sheet from fc.load and a "
                f"string of its characters, not {source!r:.60} and {characters!r:.60}"
            )
        self._use(face, spacing, fallback)

    @classmethod
    def builtin(cls, *, size: int = 12, spacing: int = 0, fallback: "Font | None" = None) -> "Font":
        """The white pixel font for Latin, Greek and Cyrillic. Capitals are 7 pixels high, in a line of 12."""
        from flipcel.text.faces.builtin import FACE

        font, face = cls.__new__(cls), FACE.at(_checked_size(size))
        font._use(face, whole(spacing, "spacing") + face.scale, fallback)
        return font

    def _use(self, face: Face, spacing: int, fallback: "Font | None") -> None:
        if not isinstance(fallback, Font | None):
            raise FlipcelError(f"fallback must be a fc.Font, not {fallback!r:.60}")
        if abs(spacing := whole(spacing, "spacing")) > MAX_SIZE:
            raise FlipcelError(f"spacing={spacing} is over the limit of {MAX_SIZE} px")
        self.glyphs = GlyphTable([(face, spacing), *(fallback.glyphs.faces if fallback else ())])
        sources = [path for face, _ in self.glyphs.faces for path in face.sources]
        self.files = Sheet.from_frames([self.glyphs.entries[0].frame], sources=sources)

    @property
    def height(self) -> int:
        """Pixels from one line to the next."""
        return self.glyphs.height

    @height.setter
    def height(self, pixels: int) -> None:
        self.glyphs.height = whole(pixels, "a font's height", 1)

    def __repr__(self) -> str:
        return f"<Font with lines of {self.height} px>"

    def render(self, text: str, align: Alignment = "left") -> Pixels:
        """The picture of `text`, as wide as its longest line. `align` is "left", "center" or "right"."""
        if not isinstance(text, str):
            raise FlipcelError(f"text must be a string, not {text!r}; use str() or an f-string")
        if len(text) > MAX_CHARACTERS:
            raise too_long(text)
        layout = layout_of(self, text, Paragraph(check_alignment(align)))
        return picture(self.glyphs, layout, align).image.copy()


def layout_of(font: Font, text: str, paragraph: Paragraph) -> TextLayout:
    """The places of all of one text's glyphs."""
    if is_simple(text):
        return lay_out(font.glyphs, [text], paragraph)
    return ShapedText(font.glyphs, text, paragraph).layout()


@cache
def builtin_font() -> Font:
    """The built-in font that all texts without one of their own share."""
    return Font.builtin()


def _checked_size(size: float | None) -> float | None:
    if size is not None and not 1 <= number(size, "size") <= MAX_SIZE:
        raise FlipcelError(f"a font's size must be from 1 to {MAX_SIZE} px, not {size!r}")
    return size and float(size)


def _sheet_face(sheet: Sheet, characters: str, spacing: int) -> BitmapFace:
    characters = "".join(characters.replace("\t", " ").splitlines())
    if len(characters) != len(sheet):  # Otherwise an accent after a letter has a frame of its own.
        characters = normalized(characters)
    if not 0 < len(characters) <= len(sheet):
        raise FlipcelError(f"{len(characters)} characters for a font of {len(sheet)} frames; give one a frame")
    glyphs: dict[str, Glyph] = {}
    for character, frame in zip(characters, sheet, strict=False):
        name = normalized(character)
        glyphs.setdefault(name if len(name) == 1 else character, Glyph(frame.pixels, 0, -frame.size[1], frame.size[0]))
    widths, height = sorted(glyph.advance for glyph in glyphs.values()), max(-glyph.top for glyph in glyphs.values())
    whole(spacing, "spacing", 1 - widths[0])
    return BitmapFace(height, height, height, widths[len(widths) // 2], glyphs.get, sheet.sources)


def _file_face(path: Path, size: float | None) -> Face:
    from flipcel.text.faces import bmfont, sfnt, truetype

    data = read_bytes(path)
    with naming(path):
        if data.startswith(sfnt.SIGNATURES):
            sys.audit(OPENING_EVENT, path, size)
            return truetype.TrueTypeFace(data, path, size)
        if not data:
            raise FlipcelError("it is empty; download or export the font again")
        if not bmfont.is_bmfont(data):
            refuse_known(data, "fc.Font")
            raise FlipcelError(
                "not a TrueType, OpenType or BMFont file; for a picture of letters, use "
                "fc.Font(fc.load(path, cell=(w, h)), characters)"
            )
        return bmfont.read(data, path.absolute()).at(size)
