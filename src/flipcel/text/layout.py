"""Placing the glyphs of many simple texts in one pass, so that a hundred labels cost little more than one."""

import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from flipcel.errors import FlipcelError, check_size, unknown
from flipcel.pixels.layers import lay_over
from flipcel.sheet import Frame
from flipcel.text.characters import normalized
from flipcel.text.glyph_table import GlyphTable, Ints, code_points
from flipcel.text.wrapping import wrap

Alignment = Literal["left", "center", "right"]
ALIGNMENTS: dict[Alignment, int] = {"left": 0, "center": 1, "right": 2}
"""The halves of a line's spare width that go to its left."""
MAX_CHARACTERS = 1 << 20
_ZERO = np.zeros(1, np.intp)


class Paragraph(NamedTuple):
    """How texts are laid out."""

    align: Alignment = "left"
    width: float | None = None
    line_spacing: int = 0


class TextLayout(NamedTuple):
    """The glyphs with ink of several texts, one text after another."""

    glyph: Ints
    x: Ints
    """From the text's left, centre or right, as it is aligned."""
    y: Ints
    starts: Ints
    """Each text's first glyph, and then the number of glyphs."""
    widths: Ints
    heights: Ints


def check_alignment(align: Alignment) -> Alignment:
    if not isinstance(align, str) or align not in ALIGNMENTS:
        raise unknown("alignment", align, ALIGNMENTS)
    return align


def too_long(text: str) -> FlipcelError:
    return FlipcelError(f"a text of {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}; show a part")


def lay_out(table: GlyphTable, texts: Sequence[str], paragraph: Paragraph) -> TextLayout:
    """Place texts in which each character is one glyph. `shaping.py` takes any other."""
    joined = " ".join(texts)
    if not (joined.isprintable() and unicodedata.is_normalized("NFC", joined)):
        texts = list(map(normalized, texts))
    joined = "\n".join(texts) + "\n"
    glyphs = table.learn(joined)

    # All the texts stand in one endless line, from which each real line is then cut.
    steps = table.steps(glyphs)
    left = steps.cumsum() - steps
    inked, halves = table.inked.take(glyphs).nonzero()[0], ALIGNMENTS[paragraph.align]
    if paragraph.width is None and joined.index("\n") == len(joined) - 1 > 0:  # One line needs no cutting.
        width = max(left.item(-2) + table.widths.item(glyphs.item(-2)), 0)
        sizes, x = np.array([0, len(inked), width, table.height]), left.take(inked)
        x = x - width * halves // 2 if halves else x
        return TextLayout(glyphs.take(inked), x, np.zeros(len(inked), np.intp), sizes[:2], sizes[2:3], sizes[3:])
    right = left + table.widths.take(glyphs)
    ends = (code_points(joined) == ord("\n")).nonzero()[0]
    starts = np.concatenate((_ZERO, ends + 1))
    if paragraph.width is not None:
        starts, ends = _wrapped(joined, starts, ends, left, right, paragraph.width)
    origins = left.take(starts[:-1])
    line_widths = np.maximum(right.take(ends - 1) - origins, 0) * (ends > starts[:-1])
    firsts = inked.searchsorted(starts)
    counts = firsts[1:] - firsts[:-1]

    if len(ends) == len(texts):  # Each text is one line, as labels are.
        widths, heights, y = line_widths, np.array([table.height]).repeat(len(ends)), np.zeros(len(inked), np.intp)
        if halves:
            origins += widths * halves // 2
    else:
        lengths = np.fromiter(map(len, texts), np.intp) + 1
        first_lines = starts.searchsorted(np.concatenate((_ZERO, lengths.cumsum())))
        line_counts, pitch = np.diff(first_lines), table.height + paragraph.line_spacing
        widths = np.maximum.reduceat(line_widths, first_lines[:-1])
        heights = line_counts * pitch - paragraph.line_spacing
        spans = widths.repeat(line_counts)
        origins += spans * halves // 2 - (spans - line_widths) * halves // 2
        y = ((np.arange(len(ends)) - first_lines[:-1].repeat(line_counts)) * pitch).repeat(counts)
        firsts = firsts.take(first_lines)
    return TextLayout(glyphs.take(inked), left.take(inked) - origins.repeat(counts), y, firsts, widths, heights)


def count_glyphs(table: GlyphTable, text: str) -> int:
    """How many glyphs a text has in its layout."""
    glyphs = table.learn(unicodedata.normalize("NFC", text))
    return int(np.count_nonzero(table.inked.take(glyphs)))


def picture(table: GlyphTable, layout: TextLayout, align: Alignment) -> Frame:
    """One text as one frame, which holds its lines and any ink outside them, such as the tail of an italic f."""
    frames = [table.entries[glyph].frame for glyph in layout.glyph.tolist()]
    pivots, sizes = np.array([(frame.pivot, frame.size) for frame in frames], int).reshape(-1, 2, 2).transpose(1, 0, 2)
    corners, lines = np.array([layout.x, layout.y]).T - pivots, np.maximum([*layout.widths, *layout.heights], 1)
    origin = np.array([-(layout.widths[0] * ALIGNMENTS[align] // 2), 0])
    first, last = np.vstack([origin, corners]).min(axis=0), np.vstack([origin + lines, corners + sizes]).max(axis=0)
    width, height = (last - first).tolist()
    check_size(width, height, "the text")
    pixels = np.zeros((height, width, 4), np.uint8)
    for frame, (x, y) in zip(frames, (corners - first).tolist(), strict=True):
        lay_over(pixels, frame.image, x, y)
    return Frame.whole(pixels).pivoted(None, tuple((-first).tolist()))


def _wrapped(text: str, starts: Ints, ends: Ints, left: Ints, right: Ints, width: float) -> tuple[Ints, Ints]:
    lefts, rights = left.tolist(), right.tolist()
    blocks = zip(starts.tolist(), ends.tolist(), strict=False)
    lines = [line for start, end in blocks for line in wrap(text, start, end, lefts, rights, width)]
    firsts, lasts = zip(*lines, strict=True)
    return np.array([*firsts, len(text)], np.intp), np.array(lasts, np.intp)
