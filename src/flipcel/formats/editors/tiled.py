"""Tiled's `.tsx` tilesets: a grid of tiles or a collection of images, with animated tiles as clips."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from flipcel.arguments import whole
from flipcel.errors import FlipcelError, check_count
from flipcel.formats.common.regions import Atlas, outside
from flipcel.formats.common.source import Options, Source
from flipcel.formats.common.xml_text import parse_xml
from flipcel.pixels import Pixels, Rect
from flipcel.pixels.color import parse_color
from flipcel.pixels.ground import cleared
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import LazyFrames
from flipcel.sheet.time import DEFAULT_FLICKS, FLICKS


def read(source: Source, options: Options) -> Sheet:
    """Open a tileset. Frames and clips are named by their tile's id."""
    atlas, root = Atlas(source, options), parse_xml(source, "tileset")
    image = root.find("image")
    frames, numbers = _collection(atlas, root) if image is None else _grid(_page(atlas, image, alone=True), root)
    clips = [
        _clip(tile, run, numbers)
        for tile in root.findall("tile")
        if (run := tile.find("animation")) is not None and len(run)
    ]
    return Sheet.from_frames(frames, lambda: clips, sources=atlas.sources)


def _page(atlas: Atlas, image: Element, alone: bool) -> Pixels:
    page, key = atlas.page(image.attrib["source"], alone=alone), image.get("trans")
    return cleared(page, parse_color("#" + key.lstrip("#"))) if key else page


def _grid(page: Pixels, root: Element) -> tuple[LazyFrames, Mapping[int, int] | range]:
    width, height = (whole(int(root.attrib[name]), name, 1) for name in ("tilewidth", "tileheight"))
    margin, spacing = (whole(int(root.get(name, 0)), name, 0) for name in ("margin", "spacing"))
    fitting = [
        (side - margin + spacing) // (tile + spacing) for side, tile in zip(page.shape, (height, width), strict=False)
    ]
    columns = max(int(root.get("columns", 0)) or fitting[1], 1)
    count = max(int(root.get("tilecount", 0)) or fitting[0] * columns, 1)
    check_count(count, "the tileset")

    def rect(number: int) -> Rect:
        row, column = divmod(number, columns)
        return margin + column * (width + spacing), margin + row * (height + spacing), width, height

    def frame(number: int) -> Frame:
        x, y, _, _ = rect(number)
        return Frame.whole(page[y : y + height, x : x + width], name=str(number))

    if min(count, columns) > fitting[1] or count > fitting[0] * columns:
        last = count - 1 if count > fitting[0] * columns else min(count, columns) - 1
        raise outside(str(last), rect(last), page.shape[1::-1])
    return LazyFrames(count, frame), range(count)


def _collection(atlas: Atlas, root: Element) -> tuple[LazyFrames, Mapping[int, int] | range]:
    numbers = {}
    for tile in root.findall("tile"):
        if (image := tile.find("image")) is not None:
            page = _page(atlas, image, alone=False)
            whole_image = {"x": 0, "y": 0, "width": page.shape[1], "height": len(page)}
            x, y, width, height = (int(tile.get(name, default)) for name, default in whole_image.items())
            numbers[int(tile.attrib["id"])] = len(atlas.regions)
            atlas.add(tile.attrib["id"], page, (x, y, width, height))
    return LazyFrames(len(atlas.regions), atlas.frame), numbers


def _clip(tile: Element, run: Element, numbers: Mapping[int, int] | range) -> Clip:
    name, ids = tile.attrib["id"], [int(step.attrib["tileid"]) for step in run]
    if missing := [each for each in ids if each not in numbers]:
        raise FlipcelError(f"tile {name} shows tile {missing[0]}, which the tileset lacks; save it again from Tiled")
    flicks = tuple(int(step.attrib["duration"]) * FLICKS // 1000 or DEFAULT_FLICKS for step in run)
    kind = tile.get("type") or tile.get("class")
    return Clip(name, [numbers[each] for each in ids], flicks, data={"class": kind} if kind else {})
