"""Tiled's `.world` files, which lay several maps side by side."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from flipcel.errors import FlipcelError, naming
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source
from flipcel.formats.editors.tiled_syntax import document
from flipcel.maps import tiled
from flipcel.maps.model import Map
from flipcel.maps.tiled_objects import TiledFiles
from flipcel.sheet.frame import Point
from flipcel.unreadable import refuse_known


def is_world(root: Record) -> bool:
    """Whether a parsed file is a world. Tiled does not need one that is written by hand to say so."""
    listed = root.fields.get("maps") or root.fields.get("patterns")
    first = listed[0] if isinstance(listed, list) and listed else None
    return root.fields.get("type") == "world" or (isinstance(first, dict) and bool({"fileName", "regexp"} & set(first)))


def read(root: Record, path: Path) -> dict[str, Map]:
    """A world's maps, by their files' names. Where those clash, all but the first are named by their paths."""
    files, maps = TiledFiles(path), dict[str, Map]()
    for file, position in dict(_placed_files(root, path)).items():
        with naming(file):
            source = Source.at(file)
            refuse_known(source.data[:2048], "fc.load_map")
            found = tiled.read(document(source, "map"), file, files)
        files.pages.sources.append(file)
        name = Path(os.path.relpath(file, path.parent)).as_posix() if file.stem in maps else file.stem
        maps[name] = replace(found, name=name, world_position=position)
    if not maps:
        raise FlipcelError("the world has no maps; add one to it in Tiled, or check its patterns")
    names, sources = list(maps), tuple(dict.fromkeys(files.pages.sources))
    return {name: replace(each, levels=names, sources=sources) for name, each in maps.items()}


def _placed_files(root: Record, path: Path) -> Iterator[tuple[Path, Point]]:
    """The maps that a world lists, and then those beside it whose names hold their places."""
    for entry in root.children("maps", "a map"):
        yield find_companion(entry.text("fileName"), path), (entry.number("x", 0), entry.number("y", 0))
    for pattern in root.children("patterns", "a pattern"):
        try:
            expression = re.compile(pattern.text("regexp"))
        except (re.error, OverflowError):
            raise pattern.wrong("regexp", "a regular expression") from None
        if expression.groups != 2:
            raise pattern.wrong("regexp", "one that captures two numbers")
        for file in sorted(path.parent.iterdir()):
            if (match := expression.search(file.name)) and file.is_file():
                place = Record(dict(zip("XY", match.groups(), strict=True)), f"the name {file.name!r}")
                x, y = (
                    place.whole(axis, 0) * pattern.number(f"multiplier{axis}", 1) + pattern.number(f"offset{axis}", 0)
                    for axis in "XY"
                )
                yield file, (x, y)
