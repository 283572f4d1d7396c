import io
import subprocess
import sys

import numpy as np
import pytest
from font_files import BMFONTS, CJK, DEJAVU, LETTERS, needs_real_fonts, pixel_font, write_bmfont
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph
from PIL import Image, ImageFont, features
from support import ROOT, lacking

import flipcel as fc
from flipcel.text.faces.sfnt import FontTables

KERNING = """
lookup singles { pos gA gV -200; pos gT <0 0 -100 0> go <100 0 0 0>; } singles;
lookup classes useExtension { pos [gV gT] [ga gg] -100; pos [gR] [gA gS] 300; } classes;
feature kern { lookup singles; lookup classes; } kern;
"""


def drawing(pixels):
    marks = {(255, 0, 0, 255): "r", (0, 0, 255, 255): "b", (255,) * 4: "#", (0, 0, 0, 255): "k"}
    return ["".join(marks[tuple(pixel)] if pixel[3] else "." for pixel in row) for row in pixels.tolist()]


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


@pytest.mark.parametrize(("pair", "amount"), [("AV", -3), ("To", -1)])
def test_the_kerning_lookups_of_one_script_add_up(tmp_path, pair, amount):
    features = """
    languagesystem latn dflt; languagesystem cyrl dflt;
    lookup first { pos gA gV -200; pos gT go -100; } first;
    lookup second { pos gA gV -100; } second;
    lookup other { pos gA gV -500; pos gT go -100; } other;
    feature kern { script cyrl; lookup other; script latn; lookup first; lookup second; } kern;
    """
    plain, kerned = opened(tmp_path, pixel_font()), opened(tmp_path, pixel_font(features=features))
    assert kerned.render(pair).shape[1] - plain.render(pair).shape[1] == amount


def with_blank(name, colored):
    font = TTFont(io.BytesIO(pixel_font()))
    font["glyf"][name] = Glyph()
    if colored:
        font["COLR"], font["CPAL"] = buildCOLR({name: [("gS", 0)]}), buildCPAL([[(1, 0, 0, 1)]])
    font.save(file := io.BytesIO())
    return file.getvalue()


def test_a_glyph_that_cannot_be_drawn_is_never_a_blank(tmp_path):
    with pytest.raises(fc.FlipcelError, match=r"font\.ttf: it has no outlines for 'A'"):
        opened(tmp_path, with_blank("gA", colored=True))
    font = opened(tmp_path, with_blank("gV", colored=True))
    with pytest.raises(fc.FlipcelError, match=r"font\.ttf: it has no outlines for 'V'"):
        font.render("V")
    font = opened(tmp_path, with_blank("gV", colored=False), fallback=fc.Font.builtin())
    assert np.array_equal(font.render("V"), fc.Font.builtin().render("V"))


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
        BMFONTS["text"].replace(b"Two Words", "宋体".encode("gbk")),
        BMFONTS["xml"].replace(b"Two Words", "Café".encode("cp1252")),
        BMFONTS["text"].replace(b"chars count", b'page id=2 file="unused.png"\nchars count'),
    ],
    ids=[*BMFONTS, "utf-16", "other tools", "code page", "GBK name", "Windows name", "spare page"],
)
def test_a_bmfont_with_kerning_and_two_pages(tmp_path, data):
    path = write_bmfont(tmp_path, data)
    assert drawing(fc.Font(path).render("AЖ A")) == ["..........", *["rr.....rr."] * 2, "rr.b...rr.", "...b......"]
    assert np.array_equal(fc.Font(path, size=10).render("AЖ"), fc.Font(path).render("AЖ").repeat(2, 0).repeat(2, 1))
    assert [page.name for page in fc.Font(path).files.sources] == ["font.fnt", "page 0.png", "page 1.png"]


def test_a_page_with_no_alpha_is_white_on_clear(tmp_path):
    path = write_bmfont(tmp_path, BMFONTS["text"])
    Image.fromarray(np.eye(4, dtype=np.uint8) * 255).save(tmp_path / "page 0.png")
    assert drawing(fc.Font(path).render("A")) == ["...", "...", "#..", ".#.", "..."]


def test_a_packed_font_keeps_glyphs_in_channels(tmp_path):
    text = BMFONTS["text"].replace(b"packed=0", b"packed=1").replace(b"chnl=15", b"chnl=4")
    assert drawing(fc.Font(write_bmfont(tmp_path, text)).render("AЖ")) == [".....", *["##..."] * 3, "....."]


INK, RIM = np.zeros((2, 5, 5), np.uint8)
INK[1, 1], RIM[:3, :3] = 255, 255
BOTH, ONE, ZERO = np.where(INK, 255, RIM // 2).astype(np.uint8), INK | 255, INK * 0
PLAIN, OUTLINED = ["...", ".#.", "..."], ["kkk", "k#k", "kkk"]


@pytest.mark.parametrize(
    ("channels", "roles", "packed", "wanted"),
    [
        ((ONE, ONE, ONE, INK), "4440", 0, PLAIN),
        ((ZERO, ZERO, ZERO, INK), "3330", 0, ["...", ".k.", "..."]),
        ((INK, INK, INK, ONE), "0004", 0, PLAIN),
        ((~INK, ~INK, ~INK, ONE), "0004", 0, PLAIN),
        ((INK, INK, INK, ZERO), "0003", 0, PLAIN),
        ((INK, INK, INK, RIM), "0001", 0, OUTLINED),
        ((BOTH, BOTH, BOTH, BOTH), "2222", 0, OUTLINED),
        ((ONE, ONE, ONE, BOTH), "4442", 0, OUTLINED),
        ((BOTH, BOTH, BOTH, ONE), "2222", 0, OUTLINED),
        ((RIM, BOTH, INK, ZERO), "2222", 1, OUTLINED),
        ((RIM, ZERO, ZERO, INK), "1330", 0, OUTLINED),
        ((ZERO, INK, ZERO, ONE), "3034", 0, PLAIN),
        ((INK, ZERO, ZERO, INK), "0001", 0, ["...", ".r.", "..."]),
    ],
)
def test_each_way_that_bmfont_fills_its_channels(tmp_path, channels, roles, packed, wanted):
    Image.fromarray(np.dstack(channels)).save(tmp_path / "page.png")
    fields = " ".join(f"{name}Chnl={role}" for name, role in zip(["red", "green", "blue", "alpha"], roles, strict=True))
    (tmp_path / "font.fnt").write_text(
        f"info outline=1\ncommon lineHeight=3 base=3 packed={packed} {fields}\npage id=0 file=page.png\n"
        "char id=65 x=0 y=0 width=3 height=3 xoffset=0 yoffset=0 xadvance=3 chnl=2"
    )
    assert drawing(fc.Font(tmp_path / "font.fnt").render("A")) == wanted


def test_a_page_may_have_a_name_in_a_windows_code_page(tmp_path):
    path = write_bmfont(tmp_path, BMFONTS["text"].replace(b"page 0", "宋体".encode("gbk")))
    (tmp_path / "page 0.png").rename(tmp_path / "宋体.png")
    assert drawing(fc.Font(path).render("A"))[1] == "rr."


@pytest.mark.parametrize(("region", "index"), [("page_0", -1), ("fonts/page", 0), ("font", -1)])
def test_a_page_may_lie_in_the_libgdx_atlas_beside_its_font(tmp_path, region, index):
    path = write_bmfont(tmp_path, BMFONTS["text"].replace(b"page 0", b"page_0"))
    skin = np.zeros((8, 8, 4), np.uint8)
    skin[4:7, 5:7] = 255, 0, 0, 255
    Image.fromarray(skin).save(tmp_path / "skin.png")
    trimmed = f"bounds: 5, 4, 2, 3\noffsets: 1, 1, 4, 4\nindex: {index}"
    (tmp_path / "skin.atlas").write_text(f"skin.png\nsize: 8, 8\nbutton\nbounds: 0, 0, 2, 2\n{region}\n{trimmed}\n")
    font = fc.Font(path)
    assert drawing(font.render("A")) == ["...", "rr.", "rr.", "rr.", "..."]
    assert {each.name for each in font.files.sources} == {"font.fnt", "skin.atlas", "skin.png", "page 1.png"}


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
        (b'<Font size="6"><Char code="A"/></Font>', {}, "FontBuilder's Divo form"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, data, options, message):
    with pytest.raises(fc.FlipcelError, match=f"font.fnt: .*{message}"):
        fc.Font(write_bmfont(tmp_path, data), **options)


@pytest.mark.skipif(sys.platform == "win32", reason="the caps need POSIX limits and signals")
def test_damaged_fonts_raise_only_our_error():
    ran = subprocess.run([sys.executable, ROOT / "tests" / "fuzz_fonts.py", "400"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
