"""Reading AngelCode's BMFont files, in their text, XML, JSON and binary forms."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.formats.common.binary import Cursor
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source, parsing
from flipcel.formats.common.xml_text import parse_xml
from flipcel.pixels import Pixels
from flipcel.text.faces.bmfont_pages import BOTH, GLYPH, Page, letters_in, open_page
from flipcel.text.faces.face import MAX_SIZE, BitmapFace, Glyph

Records = defaultdict[str, list[dict[str, str]]]
"""Any form, as the text form has it: for each tag, the fields of each of its lines."""

_CHAR = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
_CHANNELS = {1: 2, 2: 1, 4: 0, 8: 3}
"""Where each `chnl` lies in a pixel."""
_ROLES = "redChnl", "greenChnl", "blueChnl", "alphaChnl"
_CHARSETS = [
    *(("ANSI", 0, 1252), ("GREEK", 161, 1253), ("TURKISH", 162, 1254), ("VIETNAMESE", 163, 1258)),
    *(("BALTIC", 186, 1257), ("RUSSIAN", 204, 1251), ("EASTEUROPE", 238, 1250)),
]
"""The name, number and code page of each Windows character set that a font that is not Unicode may use."""


class Char(NamedTuple):
    """Where a character's picture lies on its page, and where it is drawn from the top of the line."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int
    advance: int
    page: int
    channel: int


def is_bmfont(data: bytes) -> bool:
    """Whether a file starts like any of the forms. Without its zero bytes, UTF-16 reads as ASCII."""
    text = data.replace(b"\0", b"")
    if re.match(rb"[\x80-\xff]*\s*\{", text):
        return b'"lineHeight"' in text and b'"chars"' in text
    return bool(re.search(rb"\ABMF|\bcommon\s[^\n]*\blineHeight|<font[\s>]", text[:8192]))


def read(data: bytes, path: Path) -> BitmapFace:
    """The face in a file. Only the pages that some character lies on are opened."""
    records = _records(data)
    if records["distanceField"]:
        raise FlipcelError("it is a distance-field font, which needs a shader; export it as a plain bitmap font")
    with parsing("the BMFont"):
        if not records["common"] or not records["char"]:
            raise ValueError("it lacks its common line, or has no characters")
        info, common = next(iter(records["info"]), {}), records["common"][0]
        height, ascent = _length(common, "lineHeight", 1), _length(common, "base")
        size = abs(_whole(info.get("size", 0))) or height
        names = {_whole(page["id"]): page["file"] for page in records["page"]}
        used = {_whole(char.get("page", 0)) for char in records["char"] if _is_drawn(char)}
        pages = {number: open_page(name, path) for number, name in names.items() if number in used}
        letters = _code_page(info)
        chars = {_character(char["id"], letters): _char(char, pages) for char in records["char"]}
        pairs = {
            _character(pair["first"], letters) + _character(pair["second"], letters): _length(pair, "amount")
            for pair in records["kerning"]
        }
        packed, roles = _whole(common.get("packed", 0)), [_whole(common.get(name, GLYPH)) for name in _ROLES]
        if info.get("outline") == "0":  # With no outline, the channel for both holds the glyph alone.
            roles = [GLYPH if role == BOTH else role for role in roles]

    @cache
    def page(number: int, channel: int | None) -> Pixels:
        rects = [(each.x, each.y, each.width, each.height) for each in chars.values() if each.page == number]
        return letters_in(pages[number].pixels, roles, channel, rects)

    def glyph(character: str) -> Glyph | None:
        if (char := chars.get(character)) is None:
            return None
        pixels = np.zeros((0, 0, 4), np.uint8)
        if char.width and char.height:
            pixels = page(char.page, _CHANNELS.get(char.channel) if packed else None)
            pixels = pixels[char.y : char.y + char.height, char.x : char.x + char.width]
        return Glyph(pixels, char.left, char.top - ascent, char.advance)

    sources = tuple(dict.fromkeys([path, *(file for each in pages.values() for file in each.sources)]))
    return BitmapFace(size, height, ascent, max(height // 3, 1), glyph, sources, pairs)


def _records(data: bytes) -> Records:
    if data.startswith(b"BMF"):
        return _binary_records(Cursor(data))
    is_wide = b"\0" in data[:4]
    source = Source(data if is_wide else _decoded(data).encode(), None)
    records = Records(list)
    if source.text.lstrip().startswith("{"):
        return _json_records(Record(source.json, "the BMFont"))
    if source.text.lstrip().startswith("<"):
        for element in parse_xml(source, "font").iter():
            records[element.tag].append(element.attrib)
        return records
    for tag, rest in re.findall(r"(?m)^[ \t]*(\w+)[ \t](.*)", source.text):
        # The first of a name wins, since some tools end a line with a letter="=" that they do not escape.
        fields = re.findall(r'\b(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|(\S*))', rest)[::-1]
        records[tag].append({name: quoted or bare for name, quoted, bare in fields})
    return records


def _decoded(data: bytes) -> str:
    """BMFont writes names in its computer's code page. Latin-1 takes any bytes, and keeps them."""
    try:
        return data.decode()
    except UnicodeError:
        return data.decode("latin-1")


def _json_records(root: Record) -> Records:
    found = {tag: [root.child(tag)] for tag in ("info", "common", "distanceField") if tag in root}
    found |= {tag: root.children(f"{tag}s", f"a {tag}") for tag in ("char", "kerning")}
    records = Records(list)
    for tag, listed in found.items():
        records[tag] = [{name: str(value) for name, value in each.fields.items()} for each in listed]
    records["page"] = [{"id": str(number), "file": str(name)} for number, name in enumerate(root.values("pages"))]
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
            outline = block.read("9xB")[0]
            # The format's page counts these bits from the top, and its program from the bottom.
            add("info", ("size", "unicode", "charset", "outline"), (size, int(bool(bits & 0x42)), charset, outline))
        elif kind == 2:
            height, base, bits, alpha, *colors = block.read("<HH6x5B")
            is_packed = int(bool(bits & 0x81))
            add("common", ("lineHeight", "base", "packed", *_ROLES), (height, base, is_packed, *colors, alpha))
        elif kind == 3:
            for page in enumerate(_decoded(bytes(block.rest())).split("\0")[:-1]):
                add("page", ("id", "file"), page)
        while kind == 4 and block.rest():
            add("char", _CHAR, block.read("<iHHHHhhhBB"))
        while kind == 5 and block.rest():
            add("kerning", ("first", "second", "amount"), block.read("<iih"))
    return records


def _code_page(info: dict[str, str]) -> str:
    """The characters that the ids under 256 stand for; none where ids are Unicode."""
    for name, number, page in _CHARSETS:
        if info.get("unicode") == "0" and info.get("charset", "").upper() in (name, str(number)):
            return bytes(range(256)).decode(f"cp{page}", "replace")
    return ""


def _character(number: str, letters: str) -> str:
    code = _whole(number)
    if code in (-1, 0xFFFFFFFF):  # The font's own picture of a missing character.
        return "\uffff"
    return letters[code] if 0 <= code < len(letters) else chr(code)


def _whole(text: str | int) -> int:
    """Some tools write fractions, or 8.0 for 8."""
    return round(float(text))


def _length(record: dict[str, str], name: str, least: int = -8 * MAX_SIZE) -> int:
    value = _whole(record[name])
    if not least <= value <= 8 * MAX_SIZE:
        raise ValueError(f"{name}={record[name]}")
    return value


def _is_drawn(char: dict[str, str]) -> bool:
    return all(_whole(char[side]) for side in ("width", "height"))


def _char(char: dict[str, str], pages: dict[int, Page]) -> Char:
    x, y, width, height = (_whole(char[name]) for name in _CHAR[1:5])
    left, top, advance = (_length(char, name) for name in _CHAR[5:8])
    page = _whole(char.get("page", 0))
    if _is_drawn(char):
        if page not in pages:
            raise FlipcelError(f"character {char['id']} is on page {page}, which it does not name; export it again")
        rows, columns, _ = pages[page].pixels.shape
        if not (0 <= x < x + width <= columns and 0 <= y < y + height <= rows):
            raise FlipcelError(
                f"character {char['id']} at {x, y, width, height} lies outside its page of {columns}x{rows} px; "
                "export the font and its pictures again"
            )
    return Char(x, y, width, height, left, top, advance, page, _whole(char.get("chnl", 15)))
