"""Tiled's tilesets, `.tsx` and `.tsj`: a grid of tiles or a collection of images, with animated tiles as clips.

A frame's `data` holds whichever of these its tile has:
`class`; `properties`; `shapes`, each with `kind`, `class`, `properties` and `points` in fractions of the frame;
`offset`, the pixels that it is drawn away from its place; and `fit`, "stretch" or "contain", if it fills its cell.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError, check_count
from flipcel.formats.common.companions import MissingFileError
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.records import Record
from flipcel.formats.common.regions import AtlasReader, outside
from flipcel.formats.common.source import Options, Source
from flipcel.formats.editors.tiled_syntax import Origin, class_of, color, document, outline, placed, properties
from flipcel.pixels import Pixels
from flipcel.pixels.color import parse_color
from flipcel.pixels.words import words_of
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import LazyFrames
from flipcel.sheet.time import DEFAULT_FLICKS, FLICKS

BLANK = Frame.whole(np.zeros((1, 1, 4), np.uint8))


@dataclass(frozen=True)
class TilesetParts:
    """What a tileset gives to a sheet or to a map."""

    frames: Sequence[Frame]
    ids: Sequence[int]
    """The id of each frame's tile."""
    clips: Mapping[int, Clip]
    """By the number of the frame that each animates."""
    described: Sequence[int]
    """The frames that the file says something of. Any other is like the first."""
    lacking: Mapping[int, FlipcelError] = field(default_factory=dict)
    """The ids of the tiles whose file is missing, which are blank, and the error for using each."""


def read(source: Source, options: Options) -> Sheet:
    """Open a tileset. Frames and clips are named by their tile's id."""
    pages = AtlasReader(source, options).pages
    parts = read_parts(document(source, "tileset"), pages, source.path, alone=True)
    if parts.lacking:
        raise next(iter(parts.lacking.values()))
    if not parts.frames:
        raise FlipcelError("the tileset has no image that holds a whole tile; check its image and its tile size")
    return Sheet.from_frames(parts.frames, parts.clips.values, sources=pages.sources)


def read_parts(
    tileset: Record, pages: Pages, owner: Path | None, alone: bool = False, origin: Origin | None = None
) -> TilesetParts:
    """The tiles of a tileset, which is written in the file `owner`. `alone` is as for `Pages.named`."""
    tiles = _tiles(tileset)
    lacking: dict[int, FlipcelError] = {}
    ids: Sequence[int]
    numbers: Mapping[int, int] | range
    if tileset.text("image", ""):
        count, picture = _cut(image_of(tileset, pages, owner, alone), *_layout(tileset))
        ids = numbers = range(count)
    else:
        pictures = {}
        for tile in (tile for tile, each in tiles.items() if each.text("image", "")):
            try:
                pictures[tile] = _part(tiles[tile], pages, owner)
            except MissingFileError as error:
                pictures[tile], lacking[tile] = BLANK.pixels, error
        ids, picture = list(pictures), list(pictures.values()).__getitem__
        numbers = {tile: number for number, tile in enumerate(ids)}
    shared, clips, data = _placement(tileset), {}, {}
    for tile, number in ((each, numbers[each]) for each in tiles if each in numbers):
        data[number] = shared | _notes(tiles[tile], picture(number), origin)
        if clip := _clip(tiles[tile], tile, numbers, data[number].get("properties", {})):
            clips[number] = clip
            if missed := [ids[step] for step in clip.frames if ids[step] in lacking]:
                lacking[tile] = lacking[missed[0]]

    def frame(number: int) -> Frame:
        return Frame.whole(picture(number), name=str(ids[number]), data=data.get(number, shared))

    return TilesetParts(LazyFrames(len(ids), frame), ids, clips, list(data), lacking)


def image_of(user: Record, pages: Pages, owner: Path | None, alone: bool = False) -> Pixels:
    """The picture of a tileset, a tile or an image layer, with its transparent colour cleared."""
    page = pages.named(user.text("image"), alone=alone, owner=owner)
    if key := color(user, "transparentcolor"):
        page = page.copy()
        words_of(page)[words_of(page) == np.array(parse_color(key), np.uint8).view(np.uint32)] = 0
    return page


def _cut(page: Pixels, width: int, height: int, margin: int, spacing: int) -> tuple[int, Callable[[int], Pixels]]:
    """How many whole tiles an image holds, and the picture of each. Counts that a file states are often stale."""
    rows = (page.shape[0] - margin + spacing) // (height + spacing)
    columns = (page.shape[1] - margin + spacing) // (width + spacing)
    count = max(rows, 0) * max(columns, 0)
    check_count(count, "the tileset")

    def picture(number: int) -> Pixels:
        row, column = divmod(number, columns)
        x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        return page[y : y + height, x : x + width]

    return count, picture


def _layout(tileset: Record) -> tuple[int, int, int, int]:
    width, height = tileset.whole("tilewidth", least=1), tileset.whole("tileheight", least=1)
    return width, height, tileset.whole("margin", 0, least=0), tileset.whole("spacing", 0, least=0)


def _tiles(tileset: Record) -> dict[int, Record]:
    """The tiles that the file describes, by id."""
    if not isinstance(tileset.fields.get("tiles"), dict) and "tileproperties" not in tileset:
        listed = tileset.children("tiles", "a tile")
    else:  # JSON from before Tiled 1.2 has a table by id for each kind of fact.
        tiles, values, kinds = (tileset.child(name) for name in ("tiles", "tileproperties", "tilepropertytypes"))
        listed = []
        for tile in tiles.fields | values.fields:
            more = {"id": tile, "properties": values.fields.get(tile), "propertytypes": kinds.fields.get(tile)}
            listed.append(Record(tiles.child(tile).fields | more, "a tile"))
    by_id = {tile.whole("id", least=0): tile for tile in listed}
    for number, record in by_id.items():
        record.what = f"tile {number}"
    return by_id


def _part(tile: Record, pages: Pages, owner: Path | None) -> Pixels:
    page = image_of(tile, pages, owner)
    x, y = tile.whole("x", 0, least=0), tile.whole("y", 0, least=0)
    width, height = tile.whole("width", page.shape[1], least=1), tile.whole("height", len(page), least=1)
    if x + width > page.shape[1] or y + height > len(page):
        raise outside(str(tile.whole("id")), (x, y, width, height), (page.shape[1], len(page)))
    return page[y : y + height, x : x + width]


def _placement(tileset: Record) -> dict[str, Any]:
    offset = [tileset.child("tileoffset").whole(axis, 0) for axis in "xy"]
    fit = "contain" if tileset.text("fillmode", "") == "preserve-aspect-fit" else "stretch"
    fits = tileset.text("tilerendersize", "") == "grid"
    return ({"offset": offset} if any(offset) else {}) | ({"fit": fit} if fits else {})


def _notes(tile: Record, picture: Pixels, origin: Origin | None) -> dict[str, Any]:
    shapes = []
    for each in tile.child("objectgroup").children("objects", f"a shape of {tile.what}"):
        kind, corners = outline(each)
        corners = placed(corners, (each.number("x", 0), each.number("y", 0)), each.number("rotation", 0))
        points = [[x / picture.shape[1], y / len(picture)] for x, y in corners]
        shapes.append({"kind": kind, "class": class_of(each), "properties": properties(each, origin), "points": points})
    # Before Tiled 1.1, a tile's shapes could hold its properties.
    given = properties(tile.child("objectgroup"), origin) | properties(tile, origin)
    notes = {"class": class_of(tile), "properties": given, "shapes": shapes}
    return {name: value for name, value in notes.items() if value}


def _clip(tile: Record, name: int, numbers: Mapping[int, int] | range, given: Mapping[str, object]) -> Clip | None:
    """Tiled keeps the steps that show a tile which has since been deleted. They are left out."""
    steps = tile.children("animation", f"a frame of {tile.what}") or _steps_in(given, tile.what)
    if not (steps := [step for step in steps if step.whole("tileid") in numbers]):
        return None
    flicks = tuple(step.whole("duration", 0, least=0) * FLICKS // 1000 or DEFAULT_FLICKS for step in steps)
    frames = [numbers[step.whole("tileid")] for step in steps]
    return Clip(str(name), frames, flicks, data={"class": kind} if (kind := class_of(tile)) else {})


def _steps_in(given: Mapping[str, object], what: str) -> list[Record]:
    """Tiled also plays the animations that The Mana World keeps in properties, with delays in hundredths."""
    steps: list[Record] = []
    while (tile := given.get(f"animation-frame{len(steps)}")) is not None:
        delay = str(given.get(f"animation-delay{len(steps)}"))
        if not (delay.isdecimal() and str(tile).isdecimal()):
            break
        steps.append(Record({"tileid": tile, "duration": delay + "0"}, f"a frame of {what}"))
    return steps
