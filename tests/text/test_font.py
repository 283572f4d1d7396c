import numpy as np
import pytest
from support import solid

import flipcel as fc
from flipcel.pixels.trim import opaque_bounds
from flipcel.text.font import builtin_font

RED, BLUE, WHITE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255), (0, 0, 0, 0)
PRINTABLE = [each for each in map(chr, range(256)) if each.isprintable() and each != " "]


def drawing(pixels):
    x, y, width, height = opaque_bounds(pixels)
    return ["".join(".#"[alpha // 255] for alpha in row) for row in pixels[y : y + height, x : x + width, 3].tolist()]


def test_letters_are_white_and_a_pixel_apart():
    picture = builtin_font().render("Hi")
    assert drawing(picture) == ["#...#.#", "#...#..", "#...#.#", "#####.#", "#...#.#", "#...#.#", "#...#.#"]
    assert {tuple(pixel) for pixel in picture.reshape(-1, 4).tolist()} == {WHITE, CLEAR}


def test_every_latin_1_character_has_a_picture_of_its_own():
    pictures = {builtin_font().render(each).tobytes() for each in [*PRINTABLE, " ", "猫"]}
    assert len(pictures) == len(PRINTABLE) + 2


@pytest.mark.parametrize("codes", [range(0x100, 0x180), range(0x386, 0x3CF), range(0x400, 0x460)])
def test_latin_extended_greek_and_cyrillic_letters_each_have_a_picture_of_their_own(codes):
    letters = [each for each in map(chr, codes) if each.isalpha()]
    assert len({fc.Font.builtin().render(each).tobytes() for each in [*letters, " ", "猫"]}) == len(letters) + 2


def test_the_built_in_font_grows_by_whole_pixels():
    assert np.array_equal(
        fc.Font.builtin(size=24).render("a b"), builtin_font().render("a b").repeat(2, 0).repeat(2, 1)
    )


def test_the_height_of_lines_can_be_changed():
    font = fc.Font.builtin()
    font.height = 20
    assert opaque_bounds(font.render("H\nH")) == (0, 3, 5, 27)


def test_a_missing_character_is_a_box():
    assert drawing(builtin_font().render("猫")) == ["#####", *["#...#"] * 5, "#####"]


def test_digits_are_equally_wide_so_a_score_stands_still():
    assert len({builtin_font().render(digit).shape for digit in "0123456789"}) == 1


@pytest.mark.parametrize(
    ("text", "same"), [("e\u0301", "é"), ("a\r\nb", "a\nb"), ("a\tb", "a   b"), ("a\xa0b", "a b"), ("♥\ufe0f", "♥")]
)
def test_other_spellings_give_the_same_picture(text, same):
    assert np.array_equal(builtin_font().render(text), builtin_font().render(same))


@pytest.mark.parametrize("text", ["", " ", "\n"])
def test_no_text_is_a_transparent_picture(text):
    picture = builtin_font().render(text)
    assert picture.size
    assert not picture.any()


@pytest.mark.parametrize(("align", "left"), [("left", 0), ("center", 6), ("right", 12)])
def test_lines_align(align, left):
    picture = builtin_font().render("HHH\nH", align)
    assert picture.shape == (24, 17, 4)
    assert opaque_bounds(picture[12:]) == (left, 3, 5, 7)


def test_a_sheet_keeps_its_colours_and_widths_and_stands_on_the_line():
    font = fc.Font(fc.Sheet([solid(2, 2, RED), solid(1, 1, BLUE)]), "a\nb", spacing=1)
    assert np.array_equal(font.render("ba"), [[CLEAR, CLEAR, RED, RED], [BLUE, CLEAR, RED, RED]])


def test_overlapping_characters_do_not_erase_each_other():
    hollow = np.array([[CLEAR, BLUE]], np.uint8)
    font = fc.Font(fc.Sheet([solid(2, 1, RED), hollow]), "ab", spacing=-1)
    assert np.array_equal(font.render("ab"), [[RED, RED, BLUE]])


def test_a_font_with_no_space_leaves_a_gap():
    font = fc.Font(fc.Sheet([solid(1, 1, RED)]), "a")
    assert np.array_equal(font.render("a a?"), [[RED, CLEAR, RED, WHITE]])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: builtin_font().render("a", "centre"), "did you mean 'center'"),
        (lambda: builtin_font().render(12), "must be a string, not 12"),
        (lambda: builtin_font().render("H" * 11_000), "65999x12 px, over the limit"),
        (lambda: builtin_font().render("\n" * 1_000_000), "over the limit"),
        (lambda: fc.Font(fc.Sheet([solid(2, 2)]), "ab"), "2 characters for a font of 1 frames"),
        (lambda: fc.Font(fc.Sheet([solid(2, 2)]), "a", spacing=-2), "spacing must be at least -1"),
        (lambda: fc.Font("font.ttf", size=0), "from 1 to 1024"),
        (lambda: fc.Font.builtin(fallback="font.ttf"), "fallback must be a fc.Font"),
        (lambda: fc.Font("font.png", "a"), "a sheet from fc.load"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(fc.FlipcelError, match=message):
        attempt()
