"""What a game's files are, by their content, and what they need or name in their turn."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from flipcel.audio.sound_files import check_sound_file
from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.formats import load
from flipcel.formats.common.source import Source
from flipcel.hosts.reads import noting_reads
from flipcel.maps import load_map, load_world
from flipcel.maps.model import ImageLayer, Map, MapLayer, ObjectLayer, TileLayer
from flipcel.pixels import Pixels, codec
from flipcel.text.font import Font
from flipcel.web.contents.patterns import has_suffix
from flipcel.web.contents.uses import Kind

SOUNDS = {".wav", ".ogg", ".oga", ".mp3"}
MEDIA = SOUNDS | {".png", ".apng", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".qoi", ".tif", ".tiff", ".pcx", ".tga"}
MEDIA |= {".ase", ".aseprite"}
_PART = re.compile(rb'"layerInstances"|"tilewidth"|<(template|tileset)\b|"type"\s*:\s*"template"|\[gd_resource')
"""What marks a level, a tileset, a template or a Godot resource, which need not open by itself."""
_PIECES = [r'"((?:[^"\\\n]|\\.){1,400})"', r"'([^'\n]+)'", r"[^\n,;=:|<>]+", r"""[^\s,;=:|<>"'()\[\]{}]+"""]


class Asset:
    """A file, opened by whichever of flipcel's loaders takes it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.kind: Kind = "data"
        self.needs: Iterable[Path] = ()
        """The files that opening it reads."""
        for opening in self._as_picture, self._as_sound, self._as_map, self._as_sheet, self._as_font:
            with suppress(FlipcelError):  # If it is broken and the game opens it, the game says what is wrong.
                opening()
            if self.kind != "data":
                break

    def _as_picture(self) -> None:
        if _is_picture(self._path):
            self.kind = "sheet"

    def _as_sound(self) -> None:
        check_sound_file(self._path)
        self.kind = "sound"

    def _as_map(self) -> None:
        with noting_reads() as read:
            levels = _levels(self._path)
        opened = {path.resolve() for path in read}
        self.kind, self.needs = "map", {path for level in levels for path in level.sources if path.resolve() in opened}

    def _as_sheet(self) -> None:
        self.needs, self.kind = load(self._path).sources, "sheet"

    def _as_font(self) -> None:
        self.needs, self.kind = Font(self._path).files.sources, "font"

    def is_media(self) -> bool:
        """Whether it is art, a map, a font or a sound. For a picture, its first bytes are not proof enough."""
        with suppress(FlipcelError):
            return bool(_pixels(self._path).size) if _is_picture(self._path) else self.kind != "data"
        return False

    def is_part_of_media(self) -> bool:
        """Whether it is art, a map or the like, or has a meaning only within one, as a template has."""
        return _is_picture(self._path) or self.kind != "data" or bool(_PART.search(read_bytes(self._path)))

    def shows(self, path: Path) -> bool:
        """Whether one of its `needs` can be seen in it. Only a picture may be needed and yet unseen."""
        if not _is_picture(path):
            return True
        if self.kind == "font" or (self.kind == "sheet" and sum(map(_is_picture, self.needs)) == 1):
            return True  # A font opens only the pages that it has glyphs on.
        pixels = _pixels(path)
        # A colour may have been made transparent.
        return any((page == pixels)[page[..., 3] > 0].all() for page in self._pages if page.shape == pixels.shape)

    @cached_property
    def _pages(self) -> list[Pixels]:
        """The pictures that its frames or its placed tiles are cut from."""
        if self.kind == "map":
            images = [image for level in _levels(self._path) for layer in level.layers for image in _images(layer)]
        else:
            images = [frame.image for frame in load(self._path)]
        wholes = (
            image.base if isinstance(image.base, np.ndarray) and image.base.ndim == 3 else image for image in images
        )
        return [page for page in {id(page): page for page in wholes}.values() if page.any()]


def _is_picture(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(codec.image_format(start := file.read(32))) or start[4:6] == b"\xe0\xa5"  # That is Aseprite's.
    return False


def _pixels(path: Path) -> Pixels:
    return codec.decode(data) if codec.image_format(data := read_bytes(path)) else load(path)[0].pixels


def _levels(path: Path) -> list[Map]:
    """All the levels that open, since the game may never ask for one that does not."""
    with suppress(FlipcelError):
        if world := load_world(path):
            return list(world.values())
    levels = [load_map(path)]
    for name in levels[0].levels[1:]:
        with suppress(FlipcelError):
            levels.append(load_map(path, level=name))
    return levels


def _images(layer: MapLayer) -> Iterator[Pixels]:
    tiles = []
    if not layer.visible or not layer.alpha:
        return
    if isinstance(layer, ImageLayer):
        yield layer.image
    elif isinstance(layer, TileLayer):
        numbers = np.union1d(layer.numbers, [] if layer.loose is None else layer.loose["number"])
        tiles = [(layer.tileset, int(number)) for number in numbers if number >= 0]
    elif isinstance(layer, ObjectLayer):
        tiles = [(each.tile.tileset, each.tile.number) for each in layer.objects if each.tile and each.visible]
    for tileset, number in tiles:
        for shown in tileset.clips[number].frames if number in tileset.clips else [number]:
            yield tileset.sheet[shown].image


def words_in_file(root: Path, name: str) -> Iterator[str]:
    """The pieces of a text file that may name something. A path may start from the game's folder or the file's."""
    with suppress(FlipcelError):  # It is not text.
        for word in words_in(Source(read_bytes(root / name), None).text):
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
