"""Font files for tests: the system's real ones, a pixel font made to order, and one BMFont in each of its forms."""

import io
import json
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image
from support import lacking

import flipcel as fc

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
CJK = Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")


@pytest.fixture
def real_fonts():
    if not (DEJAVU.exists() and CJK.exists()):
        lacking("Debian's fonts-dejavu-core and fonts-wqy-microhei")


needs_real_fonts = pytest.mark.usefixtures("real_fonts")

LETTERS = "SAVag2R4k7To"


def pixel_font(em=1200, square=100, *, cff=False, features=None):
    """The built-in font's LETTERS as outlines. Its own size is `em / square`."""
    builtin, glyphs, metrics = fc.Font.builtin(), {}, {}
    for name in [".notdef", *LETTERS]:
        ink = builtin.render(name[0])[:, :, 3]
        advance = round((ink.shape[1] + 1) * square)
        pen = T2CharStringPen(advance, None) if cff else TTGlyphPen(None)
        for row, column in np.argwhere(ink).tolist():
            corners = [(column, 9 - row), (column, 10 - row), (column + 1, 10 - row), (column + 1, 9 - row)]
            first, *others = [(round(x * square), round(y * square)) for x, y in corners]
            pen.moveTo(first)
            for point in others:
                pen.lineTo(point)
            pen.closePath()
        name = name if len(name) > 1 else f"g{name}"
        glyphs[name] = pen.getCharString() if cff else pen.glyph()
        metrics[name] = advance, round(ink.any(axis=0).argmax() * square)
    builder = FontBuilder(em, isTTF=not cff)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(each): f"g{each}" for each in LETTERS} | ({0x1F600: "gS"} if cff else {}))
    builder.setupCFF("Squares", {}, glyphs, {}) if cff else builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=round(10 * square), descent=-round(2 * square))
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    builder.save(file := io.BytesIO())
    return file.getvalue()


_FIELDS = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
_CHARS = [(32, 0, 0, 0, 0, 0, 0, 2, 0, 15), (65, 1, 0, 2, 3, 0, 1, 3, 0, 15), (0x416, 0, 1, 1, 2, 1, 3, 3, 1, 15)]
_LINES = [
    'info face="Two Words" size=-5 bold=0 charset="" unicode=1 padding=0,0,0,0',
    "common lineHeight=5 base=4 scaleW=4 scaleH=4 pages=2 packed=0",
    'page id=0 file="page 0.png"',
    'page id=1 file="page 1.png"',
    "chars count=3",
    *("char " + " ".join(f"{name}={value}" for name, value in zip(_FIELDS, char, strict=True)) for char in _CHARS),
    "kernings count=1",
    "kerning first=65 second=1046 amount=-1",
]
_BLOCKS = [
    struct.pack("<hBB10x", -5, 0x40, 0) + b"Two Words\0",
    struct.pack("<5H5x", 5, 4, 4, 4, 2),
    b"page 0.png\0page 1.png\0",
    b"".join(struct.pack("<IHHHHhhhBB", *char) for char in _CHARS),
    struct.pack("<IIh", 65, 0x416, -1),
]


def _element(line):
    return "<" + re.sub(r'=([^"\s]+)', r'="\1"', line) + "/>"


BMFONTS = {
    "text": "\n".join(_LINES).encode(),
    "xml": "\n".join(['<?xml version="1.0"?>', "<font>", *map(_element, _LINES), "</font>"]).encode(),
    "json": json.dumps(
        {
            "info": {"size": 5},
            "common": {"lineHeight": 5, "base": 4},
            "pages": ["page 0.png", "page 1.png"],
            "chars": [dict(zip(_FIELDS, char, strict=True)) for char in _CHARS],
            "kernings": [{"first": 65, "second": 0x416, "amount": -1}],
        }
    ).encode(),
    "fractions": re.sub(r"=(-?\d+)", r"=\1.0", "\n".join(_LINES)).encode(),
    "binary": b"BMF\3" + b"".join(struct.pack("<BI", kind + 1, len(data)) + data for kind, data in enumerate(_BLOCKS)),
}


def write_bmfont(folder, data):
    """Its A is a red block on one page, and its Zhe a blue one on another."""
    for number, color in enumerate(["red", "blue"]):
        Image.new("RGBA", (4, 4), color).save(folder / f"page {number}.png")
    (folder / "font.fnt").write_bytes(data)
    return folder / "font.fnt"
