"""Laying out one text that is not simple: it runs from right to left, or has joined letters, accents or controls."""

from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from flipcel.text import bidi
from flipcel.text.characters import SOFT_HYPHEN, ZERO_WIDTH_JOINER, clusters, joins, normalized
from flipcel.text.composing import arabic_forms
from flipcel.text.glyph_table import INVISIBLE, GlyphTable
from flipcel.text.layout import ALIGNMENTS, Paragraph, TextLayout
from flipcel.text.wrapping import wrap

_LONGEST_WORD = 48
"""In clusters. A longer one is shaped in parts."""


class Unit(NamedTuple):
    """A cluster, or a word whose letters join. It is one glyph."""

    start: int
    """Its place in the whole text."""
    text: str
    level: int
    """It runs from right to left if this is odd."""
    glyph: int


class ShapedText:
    """A text's glyphs in their places. It is kept while the text is typed, since it is slow to make."""

    def __init__(self, table: GlyphTable, text: str, paragraph: Paragraph) -> None:
        self._table, self._text, self._paragraph = table, text, paragraph
        lines: list[list[Unit]] = []
        start = 0
        for block in normalized(text).split("\n"):
            lines += map(self._in_visual_order, self._wrapped(list(self._units(block, start))))
            start += len(block) + 1
        edges = list(map(self._edges, lines))
        widths = [max(right[-1], 0) if right else 0 for _, right in edges]
        pitch, halves = table.height + paragraph.line_spacing, ALIGNMENTS[paragraph.align]
        self._width, self._height = max(widths), len(lines) * pitch - paragraph.line_spacing
        self._placed = [
            (unit, x - self._width * halves // 2 + (self._width - width) * halves // 2, row * pitch)
            for row, (line, (left, _), width) in enumerate(zip(lines, edges, widths, strict=True))
            for unit, x in zip(line, left, strict=True)
            if table.entries[unit.glyph].inked
        ]

    def layout(self, shown: int | None = None) -> TextLayout:
        """The glyphs of the first `shown` characters, or of all."""
        table, rows = self._table, []
        end = None if shown is None else len(normalized(self._text[:shown]))
        for unit, x, y in self._placed:
            if end is None or unit.start + len(unit.text) <= end:
                rows.append((unit.glyph, x, y))
            elif unit.start < end:  # What is typed of a word stands at the side where the word begins.
                is_leftward = unit.level % 2 == 1
                part = table.number(unit.text[: end - unit.start] + (ZERO_WIDTH_JOINER if is_leftward else ""))
                spare = table.entries[unit.glyph].width - table.entries[part].width
                rows.append((part, x + spare if is_leftward else x, y))
        glyphs, xs, ys = np.array(rows, np.intp).reshape(-1, 3).T
        return TextLayout(glyphs, xs, ys, np.array([0, len(rows)]), np.array([self._width]), np.array([self._height]))

    def _units(self, block: str, start: int) -> Iterator[Unit]:
        """The units of the text between two line breaks, in the order of reading."""
        table, levels, parts = self._table, bidi.levels_of(block), list(clusters(block))

        def word_key(item: tuple[int, str]) -> tuple[int, bool, int]:
            place, cluster = item
            joined = joins(cluster[0])
            return levels[place], joined, id(table.shaper_of(cluster[0])) if joined else 0

        starts = accumulate(map(len, parts), initial=0)
        for (level, joined, _), run in groupby(zip(starts, parts, strict=False), word_key):
            places, word = zip(*run, strict=True)
            if joined and table.shaper_of(word[0][0]):
                yield from self._word_units(list(word), start + places[0], level)
                continue
            drawn = arabic_forms(word, table.has) if joined else word
            for place, cluster, form in zip(places, word, drawn, strict=True):
                form = bidi.mirrored(form[0]) + form[1:] if level % 2 and form else form
                yield Unit(start + place, cluster, level, table.number(form))

    def _word_units(self, word: list[str], start: int, level: int) -> Iterator[Unit]:
        """A word as one unit, or as several if it is too wide for a line."""
        room = self._paragraph.width
        while word:
            count = min(len(word), _LONGEST_WORD)
            while True:
                glyph = self._table.number(text := "".join(word[:count]))
                if room is None or count == 1 or (width := self._table.entries[glyph].width) <= room:
                    break
                count = max(int(count * room / width), 1)
            yield Unit(start, text, level, glyph)
            start += len(text)
            del word[:count]

    def _wrapped(self, units: list[Unit]) -> Iterator[list[Unit]]:
        if self._paragraph.width is None or not units:
            yield units
            return
        hyphen = self._table.number("-")
        firsts, hyphen_width = "".join(unit.text[0] for unit in units), self._table.entries[hyphen].width
        for start, end in wrap(firsts, 0, len(units), *self._edges(units), self._paragraph.width, hyphen_width):
            line = units[start:end]
            if end < len(units) and firsts[end - 1] == SOFT_HYPHEN:
                line[-1] = line[-1]._replace(text="-", glyph=hyphen)
            yield line

    @staticmethod
    def _in_visual_order(line: list[Unit]) -> list[Unit]:
        """From left to right, without what is unseen."""
        return [
            line[place] for place in bidi.visual_order([unit.level for unit in line]) if line[place].glyph != INVISIBLE
        ]

    def _edges(self, units: list[Unit]) -> tuple[list[int], list[int]]:
        """The left and the right of each unit, if they stand in a row. Only text from left to right is kerned."""
        glyphs = np.array([unit.glyph for unit in units], np.intp)
        steps = self._table.steps(glyphs)
        steps = np.where([unit.level % 2 for unit in units], self._table.advances.take(glyphs), steps)
        left = steps.cumsum() - steps
        return left.tolist(), (left + self._table.widths.take(glyphs)).tolist()
