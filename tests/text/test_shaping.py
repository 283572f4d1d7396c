"""Text that runs from right to left, joins its letters, or has accents and unseen characters."""

import numpy as np
import pytest
from font_files import DEJAVU, needs_real_fonts
from PIL import Image, ImageDraw, ImageFont, features
from support import lacking, solid

import flipcel as fc
from flipcel.pixels.trim import opaque_bounds

ARABIC_FORMS = "".join(map(chr, range(0xFE80, 0xFEFD)))


def read_back(text, characters="abcאבג123()[]-.! %", **options):
    """The lines that a stage shows, from left to right, in a font whose letters are one pixel each."""
    font = fc.Font(fc.Sheet([solid(1, 1, (number + 1, 0, 0, 255)) for number in range(len(characters))]), characters)
    stage = fc.Stage(32, 4)
    stage.add_text(text, font=font, **options)
    rows = ["".join((" " + characters)[red] for red in row).rstrip() for row in stage.render()[:, :, 0].tolist()]
    return "\n".join(rows).rstrip()


def ordered(wanted):
    """Spells what is wanted with X, Y and Z for the Hebrew letters, so that no editor turns it round."""
    return wanted.translate(str.maketrans("XYZ", "אבג"))


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        ("XYZ", {}, "ZYX"),
        ("ab XY Z c!", {}, "ab Z YX c!"),
        ("XY abc 12 Z!", {}, "!Z abc 12 YX"),
        ("X 1.2% Y", {}, "Y 1.2% X"),
        ("X (Y) [a]", {}, "[a] (Y) X"),
        ("X a(b)", {}, "a(b) X"),
        ("a \u2068XY!\u2069 1", {}, "a !YX 1"),
        ("\u202dXYZ", {}, "XYZ"),
        ("\u200fab!", {}, "!ab"),
        ("XY\nab!", {}, "YX\nab!"),
        ("XY ZX abc", {"width": 5}, "XZ YX\nabc"),
        ("X ab! Y", {"width": 5, "align": "right", "x": 5}, "!ab X\n    Y"),
        ("XYZ ab", {"shown": 2}, "    YX"),
        ("XYZ ab", {"shown": 5}, "a  ZYX"),
        ("ab\xadcab\xadca", {"width": 6}, "abcab-\nca"),
        ("ab\xadcab\xadca", {"width": 5}, "ab-\ncabca"),
        ("a b\u2060-\u2060c", {"width": 4}, "a\nb-c"),
    ],
)
def test_the_order_and_the_lines(text, options, wanted):
    assert read_back(ordered(text), **options) == ordered(wanted)


def test_a_font_of_pictures_joins_arabic_by_its_presentation_forms():
    assert read_back("سلام", ARABIC_FORMS) == "\ufee1\ufefc\ufeb3"
    assert read_back("ببب بد\u200c", ARABIC_FORMS) == "\ufeaa\ufe91 \ufe90\ufe92\ufe91"
    assert read_back("ب\u200cب", ARABIC_FORMS) == "\ufe8f\ufe8f"
    assert read_back("\u0628\u062f", "\u0628\u062f") == "\u062f\u0628"


def test_a_font_of_pictures_refuses_a_script_that_it_would_spoil():
    with pytest.raises(fc.FlipcelError, match="a font of pictures cannot shape"):
        read_back("कि", "कि")


@pytest.mark.parametrize("unseen", "\xad\u200b\u200c\u200d\u200e\u2060\u202a\u2066\ufeff\ufe0f\u034f\u3164\0\x7f")
def test_unseen_characters_take_no_room(unseen):
    font = fc.Font.builtin()
    assert np.array_equal(font.render(f"a{unseen}b{unseen}"), font.render("ab"))


@needs_real_fonts
def test_an_unseen_character_keeps_the_kerning_and_hides_the_fonts_own_glyph():
    font = fc.Font(DEJAVU, size=30)
    assert np.array_equal(font.render("A\xadV\u200bA"), font.render("AVA"))


def test_a_control_character_shows_only_if_the_font_has_a_picture_for_it():
    font = fc.Font(fc.Sheet([np.full((4, 3, 4), value, np.uint8) for value in (255, 0, 255)]), "a\0\1")
    assert [font.render(text).shape[1] for text in ("aa", "a\0a", "a\1a")] == [6, 6, 9]


@pytest.mark.parametrize("letters", ["ж", "Ж", "q\u0303"])
def test_an_accent_sits_clear_above_its_letter(letters):
    font = fc.Font.builtin()
    plain, accented = (font.render(each)[::-1, :, 3] > 0 for each in (letters, letters + "\u0301"))
    top = plain.any(axis=1).nonzero()[0][-1] + 1
    assert accented.shape[1] == plain.shape[1] and np.array_equal(accented[:top], plain[:top])
    assert accented[top:].sum() == 2


def test_a_sheet_may_hold_a_letter_and_its_accent_apart():
    accent = np.zeros((4, 3, 4), np.uint8)
    accent[0, 1] = 255
    font = fc.Font(fc.Sheet([solid(3, 2), accent]), "e\u0301")
    assert (font.render("é")[:, :, 3] // 255).tolist() == [[0, 1, 0], [0, 0, 0], [1, 1, 1], [1, 1, 1]]


@needs_real_fonts
@pytest.mark.parametrize("text", ["مرحبا", "السَّلَامُ", "שָׁ", "Q\u0303\u0308", "ປີ່"])
def test_an_outline_font_is_shaped_as_pillow_shapes_it(text):
    if not features.check("raqm"):
        lacking("FriBiDi, without which Pillow does not shape")
    theirs = Image.new("RGBA", (400, 200))
    ImageDraw.Draw(theirs).text((50, 50), text, "white", ImageFont.truetype(DEJAVU, 64))
    inks = []
    for picture in np.asarray(theirs), fc.Font(DEJAVU, size=64).render(text):
        x, y, width, height = opaque_bounds(picture)
        inks.append(np.pad(picture[y : y + height, x : x + width, 3] > 127, ((0, 200 - height), (0, 400 - width))))
    assert (inks[0] & inks[1]).sum() > 0.7 * (inks[0] | inks[1]).sum()


@needs_real_fonts
def test_a_joined_word_is_typed_from_the_right_and_breaks_if_it_must():
    stage, font = fc.Stage(100, 200), fc.Font(DEJAVU, size=24)
    text, lefts, rights = stage.add_text("مستحيل", font=font), [], set()
    for text.shown in range(1, 7):
        x, _, width, _ = opaque_bounds(stage.render())
        lefts.append(x)
        rights.add(x + width)
    assert lefts == sorted(set(lefts), reverse=True) and max(rights) - min(rights) <= 1
    text.width = 30
    assert text.size[0] <= 30 and text.size[1] > font.height


def test_shaped_and_simple_texts_of_one_style_change_together():
    stage, font = fc.Stage(60, 36), fc.Font.builtin()
    texts = [stage.add_text("", y=12 * row) for row in range(3)]
    for words in ["a", "ж\u0301", "b"], ["ж\u0301", "c", "ж\u0300"]:
        for text, each in zip(texts, words, strict=True):
            text.text = each
        assert np.array_equal(stage.render()[:, :5], font.render("\n".join(words)))
