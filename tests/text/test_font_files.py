import subprocess
import sys

import numpy as np
import pytest
from font_files import BMFONTS, CJK, DEJAVU, LETTERS, needs_real_fonts, pixel_font, write_bmfont
from fontTools.ttLib import TTFont
from PIL import Image, ImageFont, features
from support import ROOT, lacking

import flipcel as fc
from flipcel.text.baking import files_named_by
from flipcel.text.sfnt import FontTables

KERNING = """
lookup singles { pos gA gV -200; pos gT <0 0 -100 0> go <100 0 0 0>; } singles;
lookup classes useExtension { pos [gV gT] [ga gg] -100; pos [gR] [gA gS] 300; } classes;
feature kern { lookup singles; lookup classes; } kern;
"""


def drawing(pixels):
    marks = {(255, 0, 0, 255): "r", (0, 0, 255, 255): "b", (255,) * 4: "#", (0,) * 4: "."}
    return ["".join(marks[tuple(pixel)] for pixel in row) for row in pixels.tolist()]


def opened(folder, data, **options):
    (folder / "font.ttf").write_bytes(data)
    return fc.Font(folder / "font.ttf", **options)


@pytest.mark.parametrize("cff", [False, True])
@pytest.mark.parametrize(
    ("em", "square", "size"), [(1200, 100, 12), (1024, 64, 16), (2048, 204.8, 10), (1024, 100, 10)]
)
def test_a_pixel_font_is_crisp_at_its_own_size_and_at_multiples(tmp_path, em, square, size, cff):
    data, wanted = pixel_font(em, square, cff=cff), fc.Font.builtin().render(LETTERS)
    for font in opened(tmp_path, data), opened(tmp_path, data, size=size):
        assert np.array_equal(font.render(LETTERS)[:, :-1], wanted)
    doubled = opened(tmp_path, data, size=2 * size).render(LETTERS)
    assert np.array_equal(doubled[:, :-2], wanted.repeat(2, 0).repeat(2, 1))


@pytest.mark.parametrize(("pair", "amount"), [("AV", -2), ("VA", 0), ("To", -1), ("Vg", -1), ("RS", 3), ("Rg", 0)])
def test_opentype_kerning(tmp_path, pair, amount):
    plain, kerned = opened(tmp_path, pixel_font()), opened(tmp_path, pixel_font(features=KERNING))
    for _ in "computed", "cached":
        assert kerned.render(pair).shape[1] - plain.render(pair).shape[1] == amount


def test_characters_beyond_the_first_plane(tmp_path):
    font = opened(tmp_path, pixel_font(cff=True))
    assert np.array_equal(font.render("\U0001f600"), font.render("S"))
    assert np.array_equal(font.render("\U0001f601"), font.render("Z"))


@needs_real_fonts
@pytest.mark.parametrize("path", [DEJAVU, CJK])
def test_the_character_map_agrees_with_fonttools(path):
    with TTFont(path, fontNumber=0, lazy=True) as font:
        wanted, ids = font.getBestCmap(), font.getReverseGlyphMap()
    tables = FontTables(path.read_bytes())
    for code in [*range(0x500), *range(0x500, 0x20000, 37)]:
        assert tables.glyph_id(code) == (ids[wanted[code]] if code in wanted else 0)


@needs_real_fonts
def test_kerning_agrees_with_harfbuzz():
    if not features.check("raqm"):
        lacking("FriBiDi, without which Pillow does not kern")
    tables, length = FontTables(DEJAVU.read_bytes()), ImageFont.truetype(DEJAVU, 2048).getlength
    for a, b in ((a, b) for a in "AFLPTVWYrvy" for b in "ATVYaeo.,-"):
        amount = tables.kerning(tables.glyph_id(ord(a)), tables.glyph_id(ord(b)))
        assert amount * 2048 == pytest.approx(length(a + b) - length(a) - length(b), abs=0.5)


@needs_real_fonts
def test_a_smooth_font_has_freetypes_pixels():
    font, theirs = fc.Font(DEJAVU), ImageFont.truetype(DEJAVU, 16)
    assert font.height == sum(theirs.getmetrics()) == 19
    for character in "Żg":
        mask, (left, top) = theirs.getmask2(character)
        wanted = np.array(mask, np.uint8).reshape(mask.size[::-1])
        assert np.array_equal(font.render(character)[top:, left:, 3][: len(wanted), : mask.size[0]], wanted)


@needs_real_fonts
def test_a_fallback_stands_on_the_same_baseline():
    cjk = fc.Font(CJK, size=12)
    font = fc.Font(DEJAVU, size=24, fallback=fc.Font.builtin(fallback=cjk))
    assert font.render("猫")[:, :, 3].sum() == cjk.render("猫")[:, :, 3].sum() > 0
    assert np.array_equal(font.render("H"), fc.Font(DEJAVU, size=24).render("H"))
    bottoms = [np.flatnonzero(font.render(each)[:, :, 3].any(axis=1))[-1] for each in "H山"]
    assert abs(bottoms[0] - bottoms[1]) <= 2


@pytest.mark.parametrize(
    "data",
    [
        *BMFONTS.values(),
        BMFONTS["text"].decode().replace("\n", "\r\n").encode("utf-16"),
        BMFONTS["text"].replace(b"chnl=15", b'chnl=15 letter="""').replace(b"page 1.png", rb"C:\fonts\PAGE 1.png"),
        BMFONTS["text"].replace(b'charset="" unicode=1', b'charset="RUSSIAN" unicode=0').replace(b"1046", b"198"),
    ],
    ids=[*BMFONTS, "utf-16", "other tools", "code page"],
)
def test_a_bmfont_with_kerning_and_two_pages(tmp_path, data):
    path = write_bmfont(tmp_path, data)
    assert drawing(fc.Font(path).render("AЖ A")) == ["..........", *["rr.....rr."] * 2, "rr.b...rr.", "...b......"]
    assert np.array_equal(fc.Font(path, size=10).render("AЖ"), fc.Font(path).render("AЖ").repeat(2, 0).repeat(2, 1))
    assert [page.name for page in files_named_by(path)] == ["page 0.png", "page 1.png"]


def test_a_page_with_no_alpha_is_white_on_clear(tmp_path):
    path = write_bmfont(tmp_path, BMFONTS["text"])
    Image.fromarray(np.eye(4, dtype=np.uint8) * 255).save(tmp_path / "page 0.png")
    assert drawing(fc.Font(path).render("A")) == ["...", "...", "#..", ".#.", "..."]


def test_a_packed_font_keeps_glyphs_in_channels(tmp_path):
    text = BMFONTS["text"].replace(b"packed=0", b"packed=1").replace(b"chnl=15", b"chnl=4")
    assert drawing(fc.Font(write_bmfont(tmp_path, text)).render("AЖ")) == [".....", *["##..."] * 3, "....."]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "it is empty"),
        (b"hello", {}, "not a TrueType, OpenType or BMFont"),
        (b"wOF2" + bytes(60), {}, "compressed web font"),
        (pixel_font()[:700], {}, "cut off"),
        (pixel_font().replace(b"glyf", b"CBDT"), {}, "no outlines"),
        (BMFONTS["binary"][:-3], {}, "cut off"),
        (b"BMF\2", {}, "version 2"),
        (BMFONTS["text"].replace(b"page 1", b"lost"), {}, "'lost.png', which is missing"),
        (BMFONTS["text"].replace(b"width=2", b"width=9"), {}, "outside its page of 4x4"),
        (BMFONTS["text"].replace(b"xadvance=2", b""), {}, "no 'xadvance'"),
        (BMFONTS["text"] + b"\ndistanceField fieldType=msdf", {}, "distance-field"),
        (BMFONTS["text"], {"size": 7}, "use 5, 10"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, data, options, message):
    with pytest.raises(fc.FlipcelError, match=f"font.fnt: .*{message}"):
        fc.Font(write_bmfont(tmp_path, data), **options)


@pytest.mark.skipif(sys.platform == "win32", reason="the caps need POSIX limits and signals")
def test_damaged_fonts_raise_only_our_error():
    ran = subprocess.run([sys.executable, ROOT / "tests" / "fuzz_fonts.py", "400"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
