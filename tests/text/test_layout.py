import random
import re
import sys
from itertools import pairwise

import numpy as np
import pytest
from font_files import CJK, needs_real_fonts
from support import solid
from uniseg.linebreak import line_break_breakables

import flipcel as fc
from flipcel.text import wrapping
from flipcel.text.font import layout_of
from flipcel.text.layout import Paragraph, lay_out

CHARACTERS = "abcdefgh-/.(12—가나다日本語です。「」っ"
MONO = fc.Font(fc.Sheet([solid(2, 3)] * len(CHARACTERS)), CHARACTERS)


def lines(text, columns, font=MONO):
    layout = layout_of(font, text, Paragraph(width=2 * columns))
    rows = [""] * (layout.heights[0] // font.height)
    for character, x, y in zip(re.findall(r"[^\s\u200b]", text), layout.x, layout.y, strict=True):
        rows[y // font.height] = rows[y // font.height].ljust(x // 2) + character
    return rows


@pytest.mark.parametrize(
    ("text", "columns", "wanted"),
    [
        ("ab cd ef", 5, ["ab cd", "ef"]),
        ("ab cd ef", 4, ["ab", "cd", "ef"]),
        ("ab    cd   ", 3, ["ab", "cd"]),
        ("  ab cd\n\nef", 5, ["  ab", "cd", "", "ef"]),
        ("a bcdefgh a", 3, ["a", "bcd", "efg", "h a"]),
        ("  abcd", 4, ["  ab", "cd"]),
        ("ab", 0.5, ["a", "b"]),
        ("a b\xa0c", 4, ["a", "b c"]),
        ("ab\u200bcd", 3, ["ab", "cd"]),
        ("日本語です", 2, ["日本", "語で", "す"]),
        ("日本語。です", 3, ["日本", "語。で", "す"]),
        ("日本「語」です", 3, ["日本", "「語」", "です"]),
        ("日本abc語", 4, ["日本", "abc語"]),
        ("ab-cdef", 5, ["ab-", "cdef"]),
        ("a -12", 4, ["a", "-12"]),
        ("ab/cd—ef", 4, ["ab/", "cd—", "ef"]),
        ("a 1.2", 4, ["a", "1.2"]),
        ("a ( b", 4, ["a", "( b"]),
        ("가나 다가나", 5, ["가나", "다가나"]),
    ],
)
def test_wrapping(text, columns, wanted):
    assert lines(text, columns) == wanted


def test_lines_may_break_where_unicode_says():
    """The short cuts for plain prose, and the few characters that the rules are shown, change nothing."""
    rng = random.Random(0)
    for _ in range(40):
        text = "".join(rng.choices("aaZéЖ1   .,!?:;'\"()-/%$“”—日っ。「", k=24))
        wanted = list(map(bool, line_break_breakables(text)))
        assert [wrapping._may_break(text, place) for place in range(1, 24)] == wanted[1:], text


def test_plain_prose_wraps_without_the_package_that_a_page_would_fetch(monkeypatch):
    monkeypatch.setitem(sys.modules, "uniseg.linebreak", None)
    wrapping._stand_in.cache_clear()
    prose = """"Don't go," she said. It's 12 leagues... Déjà vu? "Привет!" I think: no."""
    for width in range(50, 120):
        assert lay_out(fc.Font.builtin().glyphs, [prose], Paragraph(width=width)).widths[0] <= width


def test_wrapping_loses_nothing_and_keeps_to_the_width():
    rng = random.Random(0)
    for _ in range(300):
        text, columns = "".join(rng.choices(CHARACTERS + "    \n", k=rng.randrange(30))), rng.randint(1, 8)
        assert "".join("".join(lines(text, columns)).split()) == "".join(text.split())
        assert lay_out(MONO.glyphs, [text], Paragraph(width=2 * columns)).widths[0] <= 2 * columns


@pytest.mark.parametrize("paragraph", [Paragraph(), Paragraph("center", 30, 2), Paragraph("right", None, -1)])
def test_many_texts_at_once_are_placed_as_each_alone(paragraph):
    table, texts = fc.Font.builtin().glyphs, ["", "one two three", " ", "a\tb\r\nce\u0301\n", "", "Жук"]
    together = lay_out(table, texts, paragraph)
    for number, text in enumerate(texts):
        alone, own = lay_out(table, [text], paragraph), slice(*together.starts[number : number + 2])
        assert all(np.array_equal(a[own], b) for a, b in zip(together[:3], alone[:3], strict=True))
        assert (together.widths[number], together.heights[number]) == (alone.widths[0], alone.heights[0])


def test_line_spacing_lies_between_lines_only():
    layout = lay_out(MONO.glyphs, ["a\nb"], Paragraph(line_spacing=4))
    assert (layout.y.tolist(), layout.heights[0]) == ([0, 7], 10)


@needs_real_fonts
def test_kerning_is_right_when_pairs_share_a_slot_of_the_cache():
    table = fc.Font(CJK, size=40).glyphs
    codes = np.random.default_rng(0).integers(0x41, 0x200, 6000).astype(np.uint32)
    glyphs, face = table.learn("".join(map(chr, codes))), table.faces[0][0]
    wanted = [face.kerning(chr(a), chr(b)) for a, b in pairwise(codes)]
    assert any(wanted)
    for _ in "computed", "cached":
        assert (table.steps(glyphs) - table.advances[glyphs]).tolist() == [*wanted, 0]
