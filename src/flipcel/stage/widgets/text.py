"""`Text`: a sprite that draws words as glyphs, which all texts in its font share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from flipcel.arguments import number, pair, positive
from flipcel.errors import MAX_SIDE, FlipcelError
from flipcel.numeric import scalars
from flipcel.pixels.color import Color
from flipcel.playback.track import check_sheet
from flipcel.sheet import Frame, Sheet
from flipcel.stage.geometry.pose import look
from flipcel.stage.geometry.view import View
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import PIECE, plain_piece, plain_pieces
from flipcel.stage.store.options import Number, Paint, SpriteTargets
from flipcel.stage.store.parsing import packed_color
from flipcel.stage.widgets.flattening import flattened
from flipcel.stage.widgets.joined import JoinedWidget
from flipcel.stage.widgets.widget import split
from flipcel.text.font import Font, builtin_font
from flipcel.text.glyph_table import Ints, Silhouette
from flipcel.text.layout import (
    MAX_CHARACTERS,
    Paragraph,
    check_alignment,
    count_glyphs,
    is_label,
    lay_out,
    lay_out_label,
    picture,
    too_long,
)

MAX_OUTLINE = 64


class TextStyle(NamedTuple):
    """All of a text but its words and its colour."""

    font: Font
    align: str
    width: float | None
    line_spacing: int
    outline: tuple[int, ...] | None
    outline_width: int
    shadow: tuple[int, ...] | None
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

    def layers(self) -> list[tuple[Silhouette | None, tuple[int, int], int | None]]:
        """From the back: which picture of each glyph is drawn, where, and in what colour if not the text's own."""
        margin = self.outline_width if self.outline else 0
        behind = (Silhouette(margin, False), self.shadow_offset, self.shadow)
        around = (Silhouette(margin, True), (0, 0), self.outline)
        return [*((*each[:2], packed_color(each[2])) for each in (behind, around) if each[2]), (None, (0, 0), None)]


def _font(value: Any, name: str) -> Font:
    if not isinstance(value, Font | None):
        raise FlipcelError(f"font must be a fc.Font, as in fc.Font('a.ttf', size=16), not {value!r:.60}")
    return value or builtin_font()


def _rgba(value: Any, name: str) -> tuple[int, ...] | None:
    return None if value is None else tuple(packed_color(value).to_bytes(4, "little"))


def _pixels(value: Any, name: str, least: int = -MAX_SIDE, most: int = MAX_SIDE) -> int:
    if not least <= (pixels := round(number(value, name))) <= most:
        raise FlipcelError(f"{name} must be from {least} to {most} px, not {value!r}")
    return pixels


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "font": _font,
    "align": lambda value, name: check_alignment(value),
    "width": lambda value, name: None if value is None else positive(value, name),
    "line_spacing": _pixels,
    "outline": _rgba,
    "outline_width": lambda value, name: _pixels(value, name, 1, MAX_OUTLINE),
    "shadow": _rgba,
    "shadow_offset": lambda value, name: tuple(_pixels(each, name) for each in pair(value, name)),
}


def text_style(*values: Any) -> TextStyle:
    """A style from the values that a user gave for its fields."""
    return TextStyle(*(check(value, name) for (name, check), value in zip(_CHECKS.items(), values, strict=True)))


def _styled(name: str, doc: str) -> Any:
    """An attribute that is a field of the style."""

    def write(text: "Text", value: Any) -> None:
        if (style := text._style._replace(**{name: _CHECKS[name](value, name)})) != text._style:
            text._restyle(style)

    return property(lambda text: getattr(text._style, name), write, doc=doc)


class TextTween(TweenTiming, SpriteTargets, total=False):
    shown: Number
    color: Color
    outline: Paint
    shadow: Paint
    width: Number


class Text(JoinedWidget):
    """A sprite from `stage.add_text`. Its `x, y` is the top left, top centre or top right, as `align` says."""

    __slots__ = ("_color", "_laid_out", "_sheet", "_shown", "_text")
    _style: TextStyle
    _color: int | None
    """The colour of the letters, where an outline or a shadow keeps that from being the tint."""
    _laid_out: tuple[Any, ...]
    """Its width and its height, and then for each layer the pieces of all its characters, shown or not."""

    font = _styled("font", "Its `fc.Font`.")
    align = _styled("align", '"left", "center" or "right".')
    width = _styled("width", "The pixels at which its lines wrap, or None.")
    line_spacing = _styled("line_spacing", "Pixels added between its lines.")
    outline = _styled("outline", "The colour of a line around the letters, or None.")
    outline_width = _styled("outline_width", "The thickness of that line, in pixels.")
    shadow = _styled("shadow", "The colour of a shadow, or None.")
    shadow_offset = _styled("shadow_offset", "The (x, y) from the letters to their shadow.")

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[TextTween]) -> Tween: ...

    def __init__(self, text: object, style: TextStyle, color: Color, shown: float | None) -> None:
        self._style, self._color = style, packed_color(color) if style.decorated else None
        self._text, self._shown = str(text), _count(shown)
        self._sheet: Sheet | None = None
        if len(self._text) > MAX_CHARACTERS:
            raise too_long(self._text)

    @property
    def text(self) -> str:
        """The words. Anything written here is shown as `str` gives it."""
        return self._text

    @text.setter
    def text(self, value: object) -> None:
        if (text := str(value)) != self._text:
            if len(text) > MAX_CHARACTERS:
                raise too_long(text)
            self._change()
            self._text, self._sheet = text, None

    @property
    def color(self) -> Any:
        """The colour of the letters. It reads as RGBA. With no outline or shadow, it is the same as `tint`."""
        return self.tint if self._color is None else tuple(self._color.to_bytes(4, "little"))

    @color.setter
    def color(self, color: Color) -> None:
        if self._color is None:
            self.tint = color
        elif (packed := packed_color(color)) != self._color:
            self._change()
            self._color = packed

    @property
    def shown(self) -> float | None:
        """How many characters are drawn, or None for all. A fraction is kept, so that it can be tweened."""
        return self._shown

    @shown.setter
    def shown(self, count: float | None) -> None:
        self._at()
        before, self._shown = self._shown, _count(count)
        if self._made is not None and self._shown != before:
            self._made = self._visible()

    @property
    def size(self) -> tuple[int, int]:
        """The (w, h) of its lines, in its own pixels, however many characters are shown."""
        if self._row < 0 and self._made is None:
            layout = lay_out(self._style.font.glyphs, [self._text], self._style.paragraph)
            return layout.widths.item(), layout.heights.item()
        self._pieces()
        return self._laid_out[0], self._laid_out[1]

    @property
    def sheet(self) -> Sheet:
        """Its letters as a sheet of one frame. A sheet that is written here shows until the text next changes."""
        return self._sheet or Sheet.from_frames([picture(self._style.font.glyphs, self._text, self._style.paragraph)])

    @sheet.setter
    def sheet(self, sheet: Sheet) -> None:
        check_sheet(sheet)
        self._change()
        self._sheet = sheet

    def _restyle(self, style: TextStyle) -> None:
        self._change()
        if style.decorated != self._style.decorated:
            self.tint, self._color = ("white", packed_color(self.color)) if style.decorated else (self.color, None)
        self._style, self._sheet = style, None

    def _owner(self) -> Hashable:
        return self._sheet[0] if self._sheet else self._style.font

    def _owners(self) -> Iterable[Hashable]:
        return self._owner(), self, self._style.font.files

    def _pieces(self, view: View | None = None) -> bytes:
        if self._made is None:
            self._widgets.make_pieces()
        if self._color is None or view is None or self._sheet or not self._is_translucent():
            return self._made or b""
        return self._as_one_piece(self._made or b"")

    def _is_translucent(self) -> bool:
        """If so, the outlines and shadows of its letters would show through the letters and through each other."""
        alpha, tint, _ = look(scalars, self._scene.one, self._row, self._place is not self._cells, False)
        outline, shadow = self._style.outline, self._style.shadow
        return bool(alpha < 1 or tint >> 24 < 255 or (outline and min(outline[3], (shadow or outline)[3]) < 255))

    def _joined(self, made: bytes) -> Frame:
        layers = np.frombuffer(made, PIECE).reshape(len(self._laid_out) - 2, -1)
        return flattened(layers, self._scene.art.frame)

    def _visible(self) -> bytes:
        if self._shown is None or self._sheet:
            return b"".join(self._laid_out[2:])
        end = count_glyphs(self._style.font.glyphs, self._text[: int(max(self._shown, 0) + 1e-6)]) * PIECE.itemsize
        return b"".join([layer[:end] for layer in self._laid_out[2:]])

    def _make(self, group: Sequence["Text"]) -> Any:
        style, table = self._style, self._style.font.glyphs
        cels = self._widgets.cels(style.font)
        if len(group) == 1 and style.width is None and self._sheet is None and is_label(self._text):
            return self._make_label(cels)
        layout = lay_out(table, [text._text for text in group], style.paragraph)
        pieces, layers = plain_pieces(len(layout.glyph)), []
        for silhouette, (dx, dy), color in style.layers():
            pieces["x"], pieces["y"] = layout.x + dx, layout.y + dy
            pieces["cel"] = self._glyph_cels(cels, silhouette, layout.glyph)
            if self._color is not None:
                pieces["color"] = (
                    np.repeat([text._color for text in group], np.diff(layout.starts)) if color is None else color
                )
            layers.append(split(pieces, layout.starts))
        reaches = layout.widths + abs(layout.heights) + style.overhang
        for text, laid_out in zip(
            group, zip(layout.widths.tolist(), layout.heights.tolist(), *layers, strict=True), strict=True
        ):
            text._laid_out, text._cels = laid_out, cels
            if text._sheet is not None:
                reaches += text._show_sheet(text._sheet)
            text._made = text._laid_out[2] if len(layers) == 1 and text._shown is None else text._visible()
        return reaches

    def _make_label(self, cels: dict[Any, Any]) -> int:
        """As `_make`, for itself alone."""
        style, height = self._style, self._style.font.glyphs.height
        placed, width = lay_out_label(style.font.glyphs, self._text, style.align)
        glyphs, layers = np.array([glyph for glyph, _ in placed], np.intp), []
        for silhouette, (dx, dy), its_color in style.layers():
            color = self._color if its_color is None else its_color
            own = zip(placed, self._glyph_cels(cels, silhouette, glyphs).tolist(), strict=True)
            layers.append(b"".join([plain_piece(x + dx, dy, cel, color) for (_, x), cel in own]))
        self._laid_out, self._cels = (width, height, *layers), cels
        self._made = self._visible()
        return width + abs(height) + style.overhang

    def _show_sheet(self, sheet: Sheet) -> int:
        """Have its first frame in place of the glyphs, and return how far that reaches."""
        piece, self._cels = plain_pieces(1), self._widgets.cels(frame := sheet[0])
        piece["cel"] = cel = self._scene.art.cel(frame, None, frame)
        self._laid_out = *self._laid_out[:2], piece.tobytes()
        return int(self._scene.art.cels.cells.reach[cel]) + 1

    def _glyph_cels(self, cels: dict[Any, Any], silhouette: Silhouette | None, glyphs: Ints) -> Any:
        """Only the glyphs that this stage shows go into its art."""
        font, art = self._style.font, self._scene.art
        known = cels.get(silhouette, glyphs[:0])
        if len(known) < len(font.glyphs.frames):
            known = cels[silhouette] = np.pad(known, (0, 2 * len(font.glyphs.frames) - len(known)))
        if np.count_nonzero(found := known.take(glyphs)) < len(glyphs):
            for glyph in set(glyphs[found == 0].tolist()):
                known[glyph] = art.cel(font, (glyph, silhouette), font.glyphs.frame(glyph, silhouette))
            return known.take(glyphs)
        return found


def _count(shown: float | None) -> float | None:
    if shown is None or type(shown) is int:
        return shown and min(shown, MAX_CHARACTERS)
    return number(shown, "shown")
