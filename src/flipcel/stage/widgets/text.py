"""`Text`: a sprite that draws words as glyphs, which all texts in its font share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, Unpack, overload

import numpy as np

from flipcel.arguments import number
from flipcel.numeric import scalars
from flipcel.pixels.color import Color, Rgba
from flipcel.pixels.layers import lay_over
from flipcel.playback.track import check_sheet
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Point
from flipcel.stage.geometry.pose import look
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import PIECE, plain_pieces
from flipcel.stage.store.options import Number, Paint, SpriteTargets
from flipcel.stage.store.parsing import packed_color
from flipcel.stage.widgets.text_style import CHECKS, TextStyle, unpacked
from flipcel.stage.widgets.widget import Cels, Reaches, Widget, set_made, split
from flipcel.text.characters import is_simple
from flipcel.text.font import Font, layout_of
from flipcel.text.glyph_table import Ints, Silhouette
from flipcel.text.layout import MAX_CHARACTERS, Alignment, TextLayout, count_glyphs, lay_out, picture, too_long
from flipcel.text.shaping import ShapedText

Read = TypeVar("Read")
Written = TypeVar("Written")
MOST_PIXELS = 1 << 22


def flattened(layers: Any, frame_of: Callable[[int], Frame]) -> Frame:
    """`layers` has a row of pieces, all of one colour, for each layer. The last is the letters."""
    frames = {cel: frame_of(cel) for cel in set(layers["cel"].ravel().tolist())}
    placed = [
        [(round(x - frames[cel].pivot[0]), round(y - frames[cel].pivot[1]), frames[cel].pixels) for x, y, cel in row]
        for row in layers[["x", "y", "cel"]].tolist()
    ]
    edges = np.array([(x, y, x + part.shape[1], y + len(part)) for row in placed for x, y, part in row])
    (left, top), (right, bottom) = edges[:, :2].min(0).tolist(), edges[:, 2:].max(0).tolist()
    picture = np.zeros((bottom - top, right - left, 4), np.uint8)
    for row, color in zip(placed, layers["color"][:, 0].tolist(), strict=True):
        layer = np.zeros_like(picture)
        for x, y, part in row:
            if row is placed[-1]:
                lay_over(layer, part, x - left, y - top)
            else:  # Silhouettes are white, and where two overlap the stronger counts.
                under = layer[y - top : y - top + len(part), x - left : x - left + part.shape[1]]
                np.maximum(under, part, out=under)
        channels = np.array(list(color.to_bytes(4, "little")), np.uint16)
        lay_over(picture, ((layer * channels + 127) // 255).astype(np.uint8), 0, 0)
    return Frame.whole(picture).pivoted(None, (-left, -top))


class StyleField(Generic[Read, Written]):
    """An attribute of a text that is a field of its style."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, text: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, text: "Text", owner: type | None = None) -> Read: ...
    def __get__(self, text: "Text | None", owner: type | None = None) -> object:
        return self if text is None else getattr(text._style, self.name)

    def __set__(self, text: "Text", value: Written) -> None:
        if (style := text._style._replace(**{self.name: CHECKS[self.name](value, self.name)})) != text._style:
            text._restyle(style)


class TextTween(TweenTiming, SpriteTargets, total=False):
    shown: Number
    color: Color
    outline: Paint
    shadow: Paint
    width: Number


class Text(Widget):
    """A sprite from `stage.add_text`. Its `x, y` is the top left, top centre or top right, as `align` says."""

    __slots__ = ("_color", "_flat", "_laid_out", "_shaped", "_sheet", "_shown", "_text")
    _style: TextStyle
    _color: int | None
    """The colour of the letters, where an outline or a shadow keeps that from being the tint."""
    _laid_out: tuple[Any, ...]
    """Its width and its height, and then for each layer the pieces of all its characters, shown or not."""
    _flat: tuple[bytes, Frame]
    """The pieces that it was last flattened from, and their picture."""

    font = StyleField[Font, Font | None]()
    """Its `fc.Font`."""
    align = StyleField[Alignment, Alignment]()
    """Which of "left", "center" and "right" its lines keep to."""
    width = StyleField[float | None, float | None]()
    """The pixels at which its lines wrap, or None."""
    line_spacing = StyleField[int, float]()
    """Pixels added between its lines."""
    outline = StyleField[Rgba | None, Color | None]()
    """The colour of a line around the letters, or None."""
    outline_width = StyleField[int, float]()
    """The thickness of that line, in pixels."""
    shadow = StyleField[Rgba | None, Color | None]()
    """The colour of a shadow, or None."""
    shadow_offset = StyleField[tuple[int, int], Point]()
    """The (x, y) from the letters to their shadow."""

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[TextTween]) -> Tween: ...

    def __init__(self, text: object, style: TextStyle, color: Color, shown: float | None) -> None:
        self._style, self._color = style, packed_color(color) if style.decorated else None
        self._text, self._shown = str(text), _count(shown)
        self._sheet: Sheet | None = None
        self._shaped: ShapedText | None = None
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
            _set_text(self, text)
            if self._sheet is not None or self._shaped is not None:
                self._sheet = self._shaped = None

    @property
    def color(self) -> Rgba:
        """The colour of the letters. It reads as RGBA. With no outline or shadow, it is the same as `tint`."""
        return self.tint if self._color is None else unpacked(self._color)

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
        if self._made is None or self._shown == before:
            return
        if self._shaped:  # Its glyphs are not in the order of reading, and a part of a word is a glyph of its own.
            self._change()
        else:
            self._made = self._visible()

    @property
    def size(self) -> tuple[int, int]:
        """The (w, h) of its lines, in its own pixels, however many characters are shown."""
        if self._row < 0 and self._made is None:
            layout = self._layout()
            return layout.widths.item(), layout.heights.item()
        self._pieces()
        return self._laid_out[0], self._laid_out[1]

    @property
    def sheet(self) -> Sheet:
        """Its letters as a sheet of one frame. A sheet that is written here shows until the text next changes."""
        return self._sheet or Sheet.from_frames([picture(self._style.font.glyphs, self._layout(), self._style.align)])

    @sheet.setter
    def sheet(self, sheet: Sheet) -> None:
        check_sheet(sheet)
        self._change()
        self._sheet = sheet

    def _layout(self) -> TextLayout:
        return layout_of(self._style.font, self._text, self._style.paragraph)

    def _shown_count(self) -> int | None:
        return None if self._shown is None else int(max(self._shown, 0) + 1e-6)

    def _restyle(self, style: TextStyle) -> None:
        self._change()
        if style.decorated != self._style.decorated:
            self.tint, self._color = ("white", packed_color(self.color)) if style.decorated else (self.color, None)
        self._style, self._sheet, self._shaped = style, None, None

    def _owner(self) -> Hashable:
        return self._sheet[0] if self._sheet else self._style.font

    def _owners(self) -> Iterable[Hashable]:
        return self._owner(), self, self._style.font.files

    def _pieces(self, projection: Projection | None = None) -> bytes:
        if self._made is None:
            self._widgets.make_pieces()
        outline, shadow = self._style.outline, self._style.shadow
        if not (projection and outline) or self._sheet or min(outline[3], (shadow or outline)[3]) == 255:
            return self._made or b""
        return self._flattened(self._made or b"")

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool:
        """As it faded, the outlines and shadows of its letters would show through the letters."""
        if has_effect or self._color is None or self._sheet:
            return has_effect
        alpha, tint, _ = look(scalars, self._scene.one, self._row, self._place is not self._cells, False)
        return bool(alpha > 0 and (alpha < 1 or tint >> 24 < 255))

    def _flattened(self, made: bytes) -> bytes:
        """One piece in place of these, since a translucent outline or shadow must not darken where it overlaps."""
        if not (box := self._box()) or box[2] * box[3] > MOST_PIXELS:
            return made
        if not hasattr(self, "_flat") or self._flat[0] is not made:
            layers = np.frombuffer(made, PIECE).reshape(len(self._laid_out) - 2, -1)
            self._flat = made, flattened(layers, self._scene.art.frame)
        piece = plain_pieces(1)
        piece["cel"] = self._scene.art.cel(self, None, self._flat[1])
        return piece.tobytes()

    def _visible(self) -> bytes:
        if self._shown is None or self._sheet or self._shaped:
            return b"".join(self._laid_out[2:])
        end = count_glyphs(self._style.font.glyphs, self._text[: self._shown_count()]) * PIECE.itemsize
        return b"".join([layer[:end] for layer in self._laid_out[2:]])

    def _make(self, group: Sequence[Self]) -> Reaches:
        table, paragraph = self._style.font.glyphs, self._style.paragraph
        words = [text._text for text in group]
        if is_simple(" ".join(words)):
            return self._place_glyphs(group, lay_out(table, words, paragraph))
        reaches, simple = np.zeros(len(group)), [place for place, each in enumerate(words) if is_simple(each)]
        if simple:
            reaches[simple] = self._make([group[place] for place in simple])
        for place, text in enumerate(group):
            if not is_simple(text._text):
                text._shaped = text._shaped or ShapedText(table, text._text, paragraph)
                reaches[place] = self._place_glyphs([text], text._shaped.layout(text._shown_count()))[0]
        return reaches

    def _place_glyphs(self, group: Sequence[Self], layout: TextLayout) -> list[int]:
        """Give some texts of its style the pieces of their layout. Return how far those of each reach."""
        style, cels = self._style, self._widgets.cels(self._style.font)
        pieces, layers = plain_pieces(len(layout.glyph)), []
        for silhouette, (dx, dy), color in style.layers():
            pieces["x"], pieces["y"] = (layout.x + dx, layout.y + dy) if dx or dy else (layout.x, layout.y)
            pieces["cel"] = self._glyph_cels(cels, silhouette, layout.glyph)
            if self._color is not None:
                counts = layout.starts[1:] - layout.starts[:-1]
                pieces["color"] = np.array([text._color for text in group]).repeat(counts) if color is None else color
            layers.append(split(pieces, layout.starts))
        reaches, overhang = [], style.overhang
        for text, laid_out in zip(
            group, zip(layout.widths.tolist(), layout.heights.tolist(), *layers, strict=True), strict=True
        ):
            _set_laid_out(text, laid_out)
            _set_cels(text, cels)
            reaches.append(text._show_sheet(text._sheet) if text._sheet else laid_out[0] + abs(laid_out[1]) + overhang)
            set_made(text, text._laid_out[2] if len(layers) == 1 and text._shown is None else text._visible())
        return reaches

    def _show_sheet(self, sheet: Sheet) -> int:
        """Have its first frame in place of the glyphs, and return how far that reaches."""
        piece, self._cels = plain_pieces(1), self._widgets.cels(frame := sheet[0])
        piece["cel"] = cel = self._scene.art.cel(frame, None, frame)
        self._laid_out = *self._laid_out[:2], piece.tobytes()
        return int(self._scene.art.cels.cells.reach[cel]) + 1

    def _glyph_cels(self, cels: Cels, silhouette: Silhouette | None, glyphs: Ints) -> Ints:
        """Only the glyphs that this stage shows go into its art."""
        font, art = self._style.font, self._scene.art
        known: Ints = cels.get(silhouette, glyphs[:0])
        if len(known) < len(font.glyphs.entries):
            known = cels[silhouette] = np.pad(known, (0, 2 * len(font.glyphs.entries) - len(known)))
        if np.count_nonzero(found := known.take(glyphs)) < len(glyphs):
            for glyph in set(glyphs[found == 0].tolist()):
                known[glyph] = art.cel(font, (glyph, silhouette), font.glyphs.frame(glyph, silhouette))
            return known.take(glyphs)
        return found


def _count(shown: float | None) -> float | None:
    if shown is None or type(shown) is int:
        return shown and min(shown, MAX_CHARACTERS)
    return number(shown, "shown")


_set_text, _set_laid_out, _set_cels = (getattr(Text, name).__set__ for name in ("_text", "_laid_out", "_cels"))
"""As `set_made`."""
