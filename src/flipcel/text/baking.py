"""The glyphs that a build bakes for a page, which has no Pillow."""

import ast
import html
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.formats.common.source import Source
from flipcel.text.faces import sfnt
from flipcel.text.faces.face import MAX_SIZE
from flipcel.text.faces.truetype import TrueTypeFace, baked_name
from flipcel.text.font import OPENING_EVENT

_ALWAYS = [(0x20, 0x250), (0x370, 0x530), (0x1E00, 0x2040), (0x20A0, 0x20C0), (0x2116, 0x2123)]
"""Latin, Greek and Cyrillic, with their punctuation and currency signs, as ranges of code points."""

Opened = set[tuple[Path, float | None]]


def watch_fonts() -> Opened:
    """A set that gains each outline font that is opened from now on, with its size. It is for a trial's own process."""
    opened: Opened = set()

    def hook(event: str, arguments: tuple[Path, float | None]) -> None:
        if event == OPENING_EVENT:
            opened.add((arguments[0].resolve(), arguments[1]))

    sys.addaudithook(hook)
    return opened


def bake(paths: Iterable[Path], opened: Opened) -> dict[str, bytes]:
    """The files to put among the page's decoded ones, by name, for a game that consists of `paths`.

    Each outline font is baked at the sizes in `opened` and at those that the code spells out.
    """
    files = {path.resolve(): read_bytes(path) for path in paths if path.is_file()}
    fonts = {path: data for path, data in files.items() if data.startswith(sfnt.SIGNATURES)}
    if not fonts:
        return {}
    code = list(_parsed(files))
    characters, baked = sorted(_characters(files, code)), {}
    for path, size in opened | set(_sizes_in_code(code, fonts)):
        if path in fonts:
            with suppress(FlipcelError):  # If the game needs this font, the page says what is wrong.
                baked[baked_name(fonts[path], size)] = TrueTypeFace(fonts[path], path, size).baked(characters)
    return dict(sorted(baked.items()))


def _parsed(files: Mapping[Path, bytes]) -> Iterator[ast.AST]:
    for path, data in files.items():
        if path.suffix == ".py":
            with suppress(SyntaxError, ValueError):
                yield from ast.walk(ast.parse(data))


def _characters(files: Mapping[Path, bytes], code: list[ast.AST]) -> set[str]:
    texts = [node.value for node in code if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    for path, data in files.items():
        with suppress(FlipcelError):  # It is not text.
            text = Source(data, path).text if not data.startswith(sfnt.SIGNATURES) else ""
            # JSON and XML may spell a character by its number.
            escaped = bytes.fromhex("".join(re.findall(r"\\u([0-9a-fA-F]{4})", text))).decode("utf-16-be", "ignore")
            texts += html.unescape(text), escaped
    found = set(unicodedata.normalize("NFC", "\n".join(texts)))
    return {each for each in found if each >= " "} | {chr(code) for span in _ALWAYS for code in range(*span)}


def _sizes_in_code(code: list[ast.AST], fonts: Iterable[Path]) -> Iterator[tuple[Path, float | None]]:
    """The sizes in calls of `Font`, as numbers or names for them, since a later screen may be the first to ask."""
    named: dict[str, object] = {}
    for node in code:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                named[name] = value
    for node in code:
        if not (isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "Font"):
            continue
        given = next((keyword.value for keyword in node.keywords if keyword.arg == "size"), ast.Constant(None))
        size = given.value if isinstance(given, ast.Constant) else named.get(ast.unparse(given), "unknown")
        if size is None or (isinstance(size, int | float) and 1 <= size <= MAX_SIZE):
            source = ast.unparse(node.args[0]) if node.args else ""
            source += str(named.get(source, ""))
            meant = [path for path in fonts if path.name in source] or (fonts if len(node.args) == 1 else [])
            yield from ((path, size) for path in meant)
