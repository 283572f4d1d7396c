"""What a game's data files name in their turn."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.formats import load
from flipcel.formats.common.source import Source
from flipcel.maps import is_map, load_map
from flipcel.text.baking import files_named_by
from flipcel.web.contents.patterns import has_suffix
from flipcel.web.contents.uses import Kind

SOUNDS = {".wav", ".ogg", ".oga", ".mp3"}
_PICTURES = {".png", ".apng", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".qoi", ".tif", ".tiff", ".pcx", ".tga"}
_ART = _PICTURES | {".ase", ".aseprite"}
MEDIA = _ART | SOUNDS
_MAYBE_ATLASES = {".json", ".xml", ".plist", ".atlas", ".txt", ".tsx", ".tsj", ".tres", ".tscn"}
_FONTS = {".ttf", ".otf", ".ttc", ".fnt"}
_PIECES = [r'"((?:[^"\\\n]|\\.){1,400})"', r"'([^'\n]+)'", r"[^\n,;=:|<>]+", r"""[^\s,;=:|<>"'()\[\]{}]+"""]


def suits(path: Path, kind: Kind) -> bool:
    """Whether a file is of the kind that a reader takes."""
    suffix = path.suffix.lower()
    if kind is Kind.SHEET:
        return suffix in _ART or bool(_atlas_sources(path))
    if kind is Kind.MAP:
        return is_map(path)
    if kind is Kind.FONT:
        return suffix in _FONTS
    return suffix in SOUNDS if kind is Kind.SOUND else suffix != ".py"


def needed_by(path: Path) -> Iterable[Path]:
    """The files without which an atlas, a studio file, a map or a font does not open."""
    if path.suffix.lower() in MEDIA:
        return ()
    with suppress(FlipcelError):  # If the game opens it, it says what is wrong.
        if is_map(path):
            return load_map(path).sources
    return _atlas_sources(path) or files_named_by(path)


def _atlas_sources(path: Path) -> Iterable[Path]:
    with suppress(FlipcelError):
        if path.suffix.lower() in _MAYBE_ATLASES:
            return load(path).sources
    return ()


def words_in_file(root: Path, name: str) -> Iterator[str]:
    """The pieces of a text file that may name something. A path may start from the game's folder or the file's."""
    text = ""
    with suppress(FlipcelError):  # It is not text.
        # An atlas names its frames after the pictures that it was made from.
        if Path(name).suffix.lower() not in MEDIA and not _atlas_sources(root / name):
            text = Source(read_bytes(root / name), None).text
    for word in words_in(text):
        yield word
        if has_suffix(word):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(name), word))


def words_in(text: str) -> Iterator[str]:
    """Whatever stands in quotes, in a field or between spaces."""
    for piece in {piece.strip() for pattern in _PIECES for piece in re.findall(pattern, text)}:
        yield piece.replace("\\", "/").removeprefix("./")
        if "\\" in piece:
            with suppress(ValueError):
                yield json.loads(f'"{piece}"').replace("\\", "/").removeprefix("./")
