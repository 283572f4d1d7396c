"""Reading AngelCode's BMFont files, in their text, XML and binary forms."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.common.binary import Cursor
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.source import Source, parsing
from flipcel.formats.common.xml_text import parse_xml
from flipcel.pixels import Pixels, codec
from flipcel.text.face import MAX_SIZE, BitmapFace, Glyph, white

Records = defaultdict[str, list[dict[str, str]]]
"""All three forms, as the text form has it: for each tag, the fields of each of its lines."""

_CHAR = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
_CHANNELS = {1: 2, 2: 1, 4: 0, 8: 3}
"""Where each `chnl` lies in a pixel."""
_CHARSETS = [
    *(("ANSI", 0, 1252), ("GREEK", 161, 1253), ("TURKISH", 162, 1254), ("VIETNAMESE", 163, 1258)),
    *(("BALTIC", 186, 1257), ("RUSSIAN", 204, 1251), ("EASTEUROPE", 238, 1250)),
]
"""The name, number and code page of each Windows character set that a font that is not Unicode may use."""


def is_bmfont(data: bytes) -> bool:
    """Whether a file starts like any of the forms. Without its zero bytes, UTF-16 reads as ASCII."""
    return bool(re.search(rb"\ABMF|\bcommon\s[^\n]*\blineHeight|<font[\s>]", data[:8192].replace(b"\0", b"")))


def pages_of(source: Source) -> dict[int, Path]:
    """The picture files that a BMFont names, by their numbers."""
    return _pages(_records(source), source)


def read(source: Source) -> BitmapFace:
    records = _records(source)
    if records["distanceField"]:
        raise FlipcelError("it is a distance-field font, which needs a shader; export it as a plain bitmap font")
    paths = _pages(records, source)
    pictures = {number: _picture(path) for number, path in paths.items()}
    with parsing("the BMFont"):
        if not records["common"] or not records["char"]:
            raise ValueError("it lacks its common line, or has no characters")
        info, common = next(iter(records["info"]), {}), records["common"][0]
        height, ascent = _length(common, "lineHeight", 1), _length(common, "base")
        size = abs(round(float(info.get("size", 0)))) or height
        letters = _code_page(info)
        chars = {_character(char["id"], letters): _char(char, pictures) for char in records["char"]}
        pairs = {
            _character(pair["first"], letters) + _character(pair["second"], letters): _length(pair, "amount")
            for pair in records["kerning"]
        }
        packed = int(common.get("packed", 0))

    @cache
    def page(number: int, channel: int) -> Pixels:
        picture = pictures[number]
        if packed and channel in _CHANNELS:
            return white(picture[:, :, _CHANNELS[channel]])
        # An 8-bit page is white on black, with no alpha.
        grey = picture[:, :, 3].min() == 255 and (picture[:, :, :3] == picture[:, :, :1]).all()
        return white(picture[:, :, 0]) if grey else picture

    def glyph(character: str) -> Glyph | None:
        if character not in chars:
            return None
        x, y, w, h, left, top, advance, number, channel = chars[character]
        pixels = page(number, channel)[y : y + h, x : x + w] if w and h else np.zeros((0, 0, 4), np.uint8)
        return Glyph(pixels, left, top - ascent, advance)

    sources = tuple(filter(None, [source.path, *paths.values()]))
    return BitmapFace(size, height, ascent, max(height // 3, 1), glyph, sources, pairs)


def _records(source: Source) -> Records:
    if source.data.startswith(b"BMF"):
        return _binary_records(Cursor(source.data))
    records: Records = defaultdict(list)
    if source.text.lstrip().startswith("<"):
        for element in parse_xml(source, "font").iter():
            records[element.tag].append(element.attrib)
        return records
    for tag, rest in re.findall(r"(?m)^[ \t]*(\w+)[ \t](.*)", source.text):
        # The first of a name wins, since some tools end a line with a letter="=" that they do not escape.
        fields = re.findall(r'\b(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|(\S*))', rest)[::-1]
        records[tag].append({name: quoted or bare for name, quoted, bare in fields})
    return records


def _binary_records(file: Cursor) -> Records:
    records: Records = defaultdict(list)

    def add(tag: str, names: tuple[str, ...], values: tuple[object, ...]) -> None:
        records[tag].append(dict(zip(names, map(str, values), strict=True)))

    if (version := file.read("3xB")[0]) != 3:
        raise FlipcelError(f"it is a binary BMFont of version {version}, not 3; export it again as text")
    while file.rest():
        kind, length = file.read("<BI")
        block = Cursor(file.take(length))
        if kind == 1:
            size, bits, charset = block.read("<hBB")
            # The format's page counts these bits from the top, and its program from the bottom.
            add("info", ("size", "unicode", "charset"), (size, int(bool(bits & 0x42)), charset))
        elif kind == 2:
            height, base, bits = block.read("<HH6xB")
            add("common", ("lineHeight", "base", "packed"), (height, base, int(bool(bits & 0x81))))
        elif kind == 3:
            for page in enumerate(bytes(block.rest()).decode(errors="replace").split("\0")[:-1]):
                add("page", ("id", "file"), page)
        while kind == 4 and block.rest():
            add("char", _CHAR, block.read("<iHHHHhhhBB"))
        while kind == 5 and block.rest():
            add("kerning", ("first", "second", "amount"), block.read("<iih"))
    return records


def _pages(records: Records, source: Source) -> dict[int, Path]:
    with parsing("the BMFont"):
        names = {int(page["id"]): page["file"] for page in records["page"]}
    return {number: find_companion(name, source.path) for number, name in names.items()}


def _picture(path: Path) -> Pixels:
    with naming(path.name):
        return codec.decode(read_bytes(path))


def _code_page(info: dict[str, str]) -> str:
    """The characters that the ids under 256 stand for; none where ids are Unicode."""
    for name, number, page in _CHARSETS:
        if info.get("unicode") == "0" and info.get("charset", "").upper() in (name, str(number)):
            return bytes(range(256)).decode(f"cp{page}", "replace")
    return ""


def _character(number: str, letters: str) -> str:
    code = int(number)
    if code in (-1, 0xFFFFFFFF):  # The font's own picture of a missing character.
        return "\uffff"
    return letters[code] if 0 <= code < len(letters) else chr(code)


def _length(record: dict[str, str], name: str, least: int = -8 * MAX_SIZE) -> int:
    value = round(float(record[name]))
    if not least <= value <= 8 * MAX_SIZE:
        raise ValueError(f"{name}={record[name]}")
    return value


def _char(char: dict[str, str], pictures: dict[int, Pixels]) -> tuple[int, ...]:
    x, y, w, h = (round(float(char[name])) for name in _CHAR[1:5])
    page = int(char.get("page", 0))
    if page not in pictures:
        raise FlipcelError(f"character {char['id']} is on page {page}, which it does not name; export it again")
    height, width, _ = pictures[page].shape
    if w and h and not (0 <= x < x + w <= width and 0 <= y < y + h <= height):
        raise FlipcelError(
            f"character {char['id']} at {x, y, w, h} lies outside its page of {width}x{height} px; "
            "export the font and its pictures again"
        )
    return x, y, w, h, *(_length(char, name) for name in _CHAR[5:8]), page, int(char.get("chnl", 15))
