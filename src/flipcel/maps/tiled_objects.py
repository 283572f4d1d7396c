"""The tilesets of a Tiled map by global id, and its objects, which may come from templates."""

from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, naming
from flipcel.formats.common.companions import MissingFileError, find_companion
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source
from flipcel.formats.editors.tiled import BLANK, TilesetParts, read_parts
from flipcel.formats.editors.tiled_syntax import SHAPES, Origin, class_of, document, outline, placed, properties
from flipcel.maps.grids import Grid
from flipcel.maps.model import CellCount, ObjectData, ObjectTile, number_type
from flipcel.maps.tileset import HORIZONTAL, VERTICAL, MapTileset
from flipcel.sheet.frame import LazyFrames, Point

FLIPS_SHIFT = 28
GID_MASK = (1 << FLIPS_SHIFT) - 1
MAX_GID = 1 << 24
_UNKNOWN = -2
_MOST_BLANKS = 1 << 14
_ALIGNMENTS = "unspecified topleft top topright left center right bottomleft bottom bottomright"


class _Tile(NamedTuple):
    tileset: MapTileset
    number: int
    declared: Record
    """Its tileset, as the file has it."""


class TiledFiles:
    """The tilesets, templates and images that maps name, each read once. The maps of a world share them."""

    def __init__(self, path: Path) -> None:
        self.pages = Pages(path)
        self.cells = CellCount()
        self._documents: dict[Path, Record] = {}
        self._parts: dict[tuple[int, Path], tuple[Record, TilesetParts]] = {}

    def document(self, name: str, owner: Path, tag: str) -> tuple[Record, Path]:
        """The tileset or template that the file `owner` calls `name`, and its path."""
        path = find_companion(name, owner).resolve()
        if path not in self._documents:
            with naming(path):
                self._documents[path] = document(Source.at(path), tag)
            self.pages.sources.append(path)
        return self._documents[path], path

    def tileset(self, entry: Record, owner: Path, map_file: Path) -> tuple[Record, TilesetParts]:
        """The tileset that an entry in the file `owner` names or holds, for use in a map."""
        record, path = self.document(entry.text("source"), owner, "tileset") if "source" in entry else (entry, owner)
        key = id(record.fields), map_file.parent
        if key not in self._parts:
            with naming(path if "source" in entry else f"tileset {entry.fields.get('name')!r:.60}"):
                self._parts[key] = record, read_parts(record, self.pages, path, origin=Origin.of(path, map_file))
        return self._parts[key]


class MapLibrary:
    """One map's tiles and templates."""

    def __init__(self, root: Record, path: Path, files: TiledFiles) -> None:
        self.path, self.files = path, files
        listed = sorted(root.children("tilesets", "a tileset"), key=lambda each: each.whole("firstgid", 1, least=0))
        self._firsts = [each.whole("firstgid", 1) for each in listed]
        self._listed = [self._listed_tileset(each, place) for place, each in enumerate(listed)]
        self._template_tilesets: dict[int, MapTileset] = {}
        self.tileset = MapTileset.joined([parts for _, parts in self._listed])

    def _listed_tileset(self, entry: Record, place: int) -> tuple[Record, TilesetParts]:
        """A missing tileset is blank, so that the tiles after it keep their numbers. To use it is the error."""
        try:
            return self.files.tileset(entry, self.path, self.path)
        except MissingFileError as error:
            first, following = self._firsts[place], self._firsts[place + 1 : place + 2]
            blanks = LazyFrames(min(max(sum(following) - first, 0), _MOST_BLANKS), lambda _: BLANK)
            return entry, TilesetParts(blanks, [], {}, [], {0: error})

    @cached_property
    def _numbers(self) -> NDArray[np.signedinteger[Any]]:
        """The number in the joined sheet for each global id. The last entry stands for all that are higher."""
        ends = [first + max(parts.ids, default=0) for first, (_, parts) in zip(self._firsts, self._listed, strict=True)]
        if (highest := max(ends, default=0)) > MAX_GID:
            raise FlipcelError(f"its tile ids reach {highest:,}, over the limit of {MAX_GID:,}; renumber its tilesets")
        table, count = np.full(highest + 2, _UNKNOWN, number_type(len(self.tileset.sheet))), 0
        for first, (_, parts) in zip(self._firsts, self._listed, strict=True):
            table[first:] = _UNKNOWN  # An image that has grown does not take the ids of the next tileset.
            table[first + np.array(parts.ids, np.intp)] = np.arange(count, count + len(parts.ids))
            table[first + np.array(list(parts.lacking), np.intp)] = _UNKNOWN
            count += len(parts.frames)
        table[0] = -1
        return table

    def numbers(self, gids: NDArray[np.uint32]) -> NDArray[np.signedinteger[Any]]:
        """Global ids, without their flips, as numbers in the joined sheet."""
        numbers = self._numbers.take(gids, mode="clip")
        if numbers.min(initial=0) == _UNKNOWN:
            gid = int(gids.flat[numbers.argmin()])
            if (place := bisect_right(self._firsts, gid)) and (lacking := self._listed[place - 1][1].lacking):
                raise lacking.get(gid - self._firsts[place - 1]) or next(iter(lacking.values()))
            raise FlipcelError(
                f"it uses tile {gid}, which none of the map's tilesets has; erase or replace it in Tiled"
            )
        return numbers

    def object(self, thing: Record, grid: Grid) -> ObjectData:
        """An object, with what it inherits from its template and its tile."""
        thing.what = f"object {thing.fields.get('id', thing.fields.get('name'))!r:.40}"
        own, tile = thing, None
        inherited: dict[str, Any] = {}
        if "template" in own:
            thing, inherited, tile = self._with_template(own)
        if tile is None and (gid := thing.whole("gid", 0) & GID_MASK):
            with naming(thing.what):
                number = int(self.numbers(np.array([gid], np.uint32))[0])
            tile = _Tile(self.tileset, number, self._listed[bisect_right(self._firsts, gid) - 1][0])
        x, y, angle = thing.number("x", 0), thing.number("y", 0), thing.number("rotation", 0)
        origin = grid.project(x, y)
        if tile:
            shape, notes = "tile", tile.tileset.sheet.frames[tile.number].data
            corners, picture = _tile_object(thing, tile, grid)
        else:
            notes, picture = {}, None
            shape, points = outline(thing)
            projected = (grid.project(x + across, y + down) for across, down in points)
            corners = [(each[0] - origin[0], each[1] - origin[1]) for each in projected]
        return ObjectData(
            id=own.whole("id", 0),
            name=thing.text("name", ""),
            type=class_of(thing) or notes.get("class", ""),
            shape=shape,
            outline=placed(corners, origin, angle),
            properties=notes.get("properties", {}) | inherited | properties(own),
            angle=angle,
            visible=thing.flag("visible", True),
            text=thing.child("text").text("text", ""),
            tile=picture,
            depth=y,
        )

    def _with_template(self, own: Record) -> tuple[Record, dict[str, Any], _Tile | None]:
        """An instance's fields over its template's, and the properties and the tile that it inherits."""
        template, path = self.files.document(own.text("template"), self.path, "template")
        base = template.child("object")
        inherited = properties(base, Origin.of(path, self.path)) if "properties" in base else {}
        no_shape = dict.fromkeys(SHAPES) if any(map(own.flag, SHAPES)) else {}
        tile = self._template_tile(template, path) if base.whole("gid", 0) and "gid" not in own else None
        return Record(base.fields | no_shape | own.fields, own.what), inherited, tile

    def _template_tile(self, template: Record, path: Path) -> _Tile:
        """A template counts in a tileset of its own, which the map need not list."""
        entry = template.child("tileset")
        record, parts = self.files.tileset(entry, path, self.path)
        tile = (template.child("object").whole("gid") & GID_MASK) - entry.whole("firstgid", 1)
        if tile in parts.lacking:
            raise parts.lacking[tile]
        if tile not in parts.ids:
            raise FlipcelError(f"{path}: it uses tile {tile}, which its tileset lacks; save the template again")
        if id(parts) not in self._template_tilesets:
            self._template_tilesets[id(parts)] = MapTileset.joined([parts])
        return _Tile(self._template_tilesets[id(parts)], parts.ids.index(tile), record)


def _tile_object(thing: Record, tile: _Tile, grid: Grid) -> tuple[list[Point], ObjectTile]:
    """A tile object's corners from its place, before it is turned, and its picture."""
    tileset, number, declared = tile
    frame, flips = tileset.sheet.frames[number], thing.whole("gid") >> FLIPS_SHIFT
    width, height = thing.number("width", 0) or frame.size[0], thing.number("height", 0) or frame.size[1]
    alignment = declared.choice("objectalignment", *_ALIGNMENTS.split())
    if alignment == "unspecified":
        alignment = "bottom" if grid.orientation == "isometric" else "bottomleft"
    left = -width * (0 if "left" in alignment else 1 if "right" in alignment else 0.5)
    top = -height * (0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)
    scale_x, scale_y = width / frame.size[0], height / frame.size[1]
    if declared.text("fillmode", "") == "preserve-aspect-fit":
        scale_x = scale_y = min(scale_x, scale_y)
    offset_x, offset_y = frame.data.get("offset", (0, 0))
    left, top = left + offset_x * scale_x, top + offset_y * scale_y
    corner = left + (width - frame.size[0] * scale_x) / 2, top + (height - frame.size[1] * scale_y) / 2
    (corner,) = placed([corner], grid.project(thing.number("x", 0), thing.number("y", 0)), thing.number("rotation", 0))
    flip = bool(flips & HORIZONTAL), bool(flips & VERTICAL)
    picture = ObjectTile(tileset, number, corner, (scale_x, scale_y), flip, thing.number("opacity", 1))
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)], picture
