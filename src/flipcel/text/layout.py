"""Placing the glyphs of many texts in one pass, so that a hundred labels cost little more than one."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flipcel.errors import FlipcelError, unknown
from flipcel.text.glyph_table import GlyphTable, Ints
from flipcel.text.wrapping import wrap

ALIGNMENTS = {"left": 0, "center": 1, "right": 2}
"""The halves of a line's spare width that go to its left."""
MAX_CHARACTERS = 1 << 20


class Paragraph(NamedTuple):
    """How texts are laid out."""

    align: str = "left"
    width: float | None = None
    line_spacing: int = 0


class Layout(NamedTuple):
    """The glyphs with ink of several texts, one text after another."""

    glyph: Ints
    x: Ints
    """From the left of the text."""
    y: Ints
    character: Ints
    """Which character each glyph shows, counting through all the texts, each `plain` and followed by one more."""
    starts: Ints
    """Each text's first glyph, and then the number of glyphs."""
    widths: Ints
    heights: Ints


def check_alignment(align: str) -> str:
    if not isinstance(align, str) or align not in ALIGNMENTS:
        raise unknown("alignment", align, ALIGNMENTS)
    return align


def too_long(text: str) -> FlipcelError:
    return FlipcelError(f"a text of {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}; show a part")


def plain(text: str) -> str:
    """The text as it is laid out: with composed accents, spaces for tabs and one kind of line break."""
    return "\n".join(unicodedata.normalize("NFC", text).expandtabs(4).splitlines())


def lay_out(table: GlyphTable, texts: Sequence[str], paragraph: Paragraph) -> Layout:
    joined = " ".join(texts)
    if not (joined.isprintable() and unicodedata.is_normalized("NFC", joined)):
        texts = list(map(plain, texts))
    joined = "\n".join(texts) + "\n"
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    glyphs = table.numbers(codes)

    # All the texts stand in one endless line, from which each real line is then cut.
    steps = table.advances.take(glyphs)
    if table.kerned:
        steps[:-1] += table.kerning(glyphs)
    left = steps.cumsum() - steps
    right = left + table.widths.take(glyphs)
    ends = (codes == ord("\n")).nonzero()[0]
    starts = np.concatenate(([0], ends[:-1] + 1))
    if paragraph.width is not None:
        starts, ends = _wrapped(joined, starts, ends, left, right, paragraph.width)
    origins = left.take(starts)
    line_widths = np.maximum(right.take(ends - 1) - origins, 0) * (ends > starts)

    pitch = table.height + paragraph.line_spacing
    if len(starts) == len(texts):
        first_lines, widths, line_counts = np.arange(len(texts)), line_widths, np.ones_like(starts)
    else:
        lengths = np.fromiter(map(len, texts), np.intp) + 1
        first_lines = starts.searchsorted(lengths.cumsum() - lengths)
        widths, line_counts = np.maximum.reduceat(line_widths, first_lines), np.diff(first_lines, append=len(starts))
        origins -= (widths.repeat(line_counts) - line_widths) * ALIGNMENTS[paragraph.align] // 2
    tops = (np.arange(len(starts)) - first_lines.repeat(line_counts)) * pitch

    index = table.inked.take(glyphs).nonzero()[0]
    line_starts = index.searchsorted(np.concatenate((starts, [len(codes)])))
    counts = line_starts[1:] - line_starts[:-1]
    x, y = left.take(index) - origins.repeat(counts), tops.repeat(counts)
    text_starts = line_starts.take(np.concatenate((first_lines, [len(starts)])))
    return Layout(glyphs.take(index), x, y, index, text_starts, widths, line_counts * pitch - paragraph.line_spacing)


def _wrapped(text: str, starts: Ints, ends: Ints, left: Ints, right: Ints, width: float) -> tuple[Ints, Ints]:
    edges, bounds = (left.tolist(), right.tolist()), []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        bounds += [start, *wrap(text, start, end, *edges, width)]
    return np.array(bounds[::2], np.intp), np.array(bounds[1::2], np.intp)
