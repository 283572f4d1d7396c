"""A text's style: its font, its paragraph, its outline and its shadow, and the checks of what a game gives for them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flipcel.arguments import number, pair, positive
from flipcel.errors import MAX_SIDE, FlipcelError
from flipcel.pixels.color import Color, Rgba
from flipcel.stage.store.parsing import packed_color
from flipcel.text.font import Font, builtin_font
from flipcel.text.glyph_table import Silhouette
from flipcel.text.layout import Alignment, Paragraph, check_alignment

MAX_OUTLINE = 64


class GlyphLayer(NamedTuple):
    """One drawing of all of a text's glyphs: the shadow, the outline or the letters."""

    silhouette: Silhouette | None
    offset: tuple[int, int]
    color: int | None
    """Packed; None for the text's own."""


class TextStyle(NamedTuple):
    """All of a text but its words and its colour."""

    font: Font
    align: Alignment
    width: float | None
    line_spacing: int
    outline: Rgba | None
    outline_width: int
    shadow: Rgba | None
    shadow_offset: tuple[int, int]

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(self.align, self.width, self.line_spacing)

    @property
    def decorated(self) -> bool:
        return bool(self.outline or self.shadow)

    @property
    def overhang(self) -> int:
        """No ink lies further than this outside the lines."""
        return self.font.glyphs.reach + 2 * self.outline_width + sum(map(abs, self.shadow_offset))

    def layers(self) -> list[GlyphLayer]:
        """From the back."""
        margin, layers = self.outline_width if self.outline else 0, []
        if self.shadow:
            layers.append(GlyphLayer(Silhouette(margin, hollow=False), self.shadow_offset, packed_color(self.shadow)))
        if self.outline:
            layers.append(GlyphLayer(Silhouette(margin, hollow=True), (0, 0), packed_color(self.outline)))
        return [*layers, GlyphLayer(None, (0, 0), None)]


def unpacked(color: int) -> Rgba:
    """A packed colour's four channels."""
    red, green, blue, alpha = color.to_bytes(4, "little")
    return red, green, blue, alpha


def _font(value: Font | None, name: str) -> Font:
    if not isinstance(value, Font | None):
        raise FlipcelError(f"font must be a fc.Font, as in fc.Font('a.ttf', size=16), not {value!r:.60}")
    return value or builtin_font()


def _rgba(value: Color | None, name: str) -> Rgba | None:
    return None if value is None else unpacked(packed_color(value))


def _pixels(value: float, name: str, least: int = -MAX_SIDE, most: int = MAX_SIDE) -> int:
    if not least <= (pixels := round(number(value, name))) <= most:
        raise FlipcelError(f"{name} must be from {least} to {most} px, not {value!r}")
    return pixels


CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "font": _font,
    "align": lambda value, name: check_alignment(value),
    "width": lambda value, name: None if value is None else positive(value, name),
    "line_spacing": _pixels,
    "outline": _rgba,
    "outline_width": lambda value, name: _pixels(value, name, 1, MAX_OUTLINE),
    "shadow": _rgba,
    "shadow_offset": lambda value, name: tuple(_pixels(each, name) for each in pair(value, name)),
}
"""For each field of a style, in their order: from what a game gave, and the field's name, to its value."""


def text_style(*values: object) -> TextStyle:
    """A style from the values that a game gave for its fields."""
    return TextStyle(*(check(value, name) for (name, check), value in zip(CHECKS.items(), values, strict=True)))
