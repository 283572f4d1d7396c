"""`load_map` and `load_world`: find the reader for a map by its content."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flipcel.arguments import whole
from flipcel.errors import FlipcelError, naming, unknown
from flipcel.files import PathLike, read_bytes
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source
from flipcel.formats.editors.tiled_syntax import document
from flipcel.maps import ldtk, tiled, tiled_world
from flipcel.maps.model import Map
from flipcel.maps.tiled_objects import TiledFiles
from flipcel.unreadable import refuse_known

_SUFFIXES = (".tmx", ".tmj", ".ldtk", ".ldtkl", ".world")


def load_map(path: PathLike, *, level: str | int | None = None) -> Map:
    """Open a Tiled map, or one level of an LDtk project or a Tiled world.

    `level` is that level's name or number; the first by default.
    """
    with _opened(path) as (root, file):
        if "defs" in root:
            world = ldtk.World(root, file)
            return world.read(_chosen(world.names, level))
        if tiled_world.is_world(root):
            maps = tiled_world.read(root, file)
            return maps[_chosen(list(maps), level)]
        if level not in (None, 0, file.stem):
            raise FlipcelError(f"a Tiled map is one level, so level={level!r} cannot apply; leave it out")
        return tiled.read(root, file, TiledFiles(file))


def load_world(path: PathLike) -> dict[str, Map]:
    """Open all the levels of an LDtk project or a Tiled world, by name. The images that they share are read once."""
    with _opened(path) as (root, file):
        if "defs" in root:
            world = ldtk.World(root, file)
            return {name: world.read(name) for name in world.names}
        if tiled_world.is_world(root):
            return tiled_world.read(root, file)
        raise FlipcelError("a Tiled map is one level, and no world; open it with fc.load_map")


def _chosen(names: list[str], wanted: str | int | None) -> str:
    if isinstance(wanted, str):
        if wanted not in names:
            raise unknown("level", wanted, names)
        return wanted
    number = 0 if wanted is None else whole(wanted, "level", 0)
    if number >= len(names):
        raise FlipcelError(f"no level {number}: the file has {len(names)}, counted from 0")
    return names[number]


@contextmanager
def _opened(path: PathLike) -> Iterator[tuple[Record, Path]]:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise FlipcelError(f"a map is opened by its path, not {path!r:.60}; for a grid in memory use stage.add_tiles")
    with naming(path):
        file = Path(path).absolute()
        source = Source(read_bytes(Path(path)), file)
        try:
            yield _root(source), file
        except RecursionError:
            raise FlipcelError("its groups or properties are nested too deeply; flatten them") from None


def is_map(path: PathLike) -> bool:
    """Whether a file is meant as a map: by its suffix, or, for plain `.json` and `.xml`, by its content."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".json", ".xml"):
        return suffix in _SUFFIXES
    try:
        _root(Source(read_bytes(Path(path)), None))
    except (FlipcelError, RecursionError):
        return False
    return True


def _root(source: Source) -> Record:
    try:
        return _parsed(source)
    except FlipcelError:
        refuse_known(source.data, "fc.load_map")
        raise


def _parsed(source: Source) -> Record:
    # UTF-16 has its zero bytes only at odd places, or only at even ones.
    is_binary = b"\0" in source.data[:4096:2] and b"\0" in source.data[1:4096:2]
    if is_binary or not re.match(r"\s*[{<]", source.text):
        raise FlipcelError("not a map; give a .tmx or .tmj from Tiled or an .ldtk, and open sprite files with fc.load")
    root = document(source, "map")
    if "layerInstances" in root:
        raise FlipcelError("it is one level of an LDtk project; open the .ldtk file, and name the level with level=")
    if "defs" in root or tiled_world.is_world(root):
        return root
    if "tileheight" in root and ("layers" in root or "orientation" in root) and "tileswide" not in root:
        return root
    raise FlipcelError("not a map, since it has no grid or layers; open tilesets and sprite files with fc.load")
