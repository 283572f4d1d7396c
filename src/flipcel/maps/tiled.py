"""Tiled's maps, `.tmx` and `.tmj`: the grid and the layers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, check_size, naming
from flipcel.formats.common.companions import MissingFileError
from flipcel.formats.common.records import Record
from flipcel.formats.editors.tiled import image_of
from flipcel.formats.editors.tiled_syntax import color, properties
from flipcel.maps.grids import Grid, HexagonalGrid, IsometricGrid, Span, StaggeredGrid
from flipcel.maps.model import CellCount, ImageLayer, Map, MapLayer, ObjectLayer, TileLayer, check_cells, number_type
from flipcel.maps.tiled_cells import decode
from flipcel.maps.tiled_objects import FLIPS_SHIFT, GID_MASK, MapLibrary, TiledFiles
from flipcel.pixels.color import parse_color
from flipcel.pixels.grid import strips
from flipcel.render import blends
from flipcel.sheet.frame import Box, Point

_CHUNK = 16
"""Tiled frames an infinite map by squares of this many cells."""
_Block = tuple[int, int, NDArray[np.uint32]]
"""The column and row of a rectangle of cells, and their global ids."""


def read(root: Record, path: Path, files: TiledFiles) -> Map:
    """The map in a parsed file."""
    grid = _grid(root)
    library = MapLibrary(root, path, files)
    leaves = list(_leaves(root, MapLayer()))
    span, cells = _tile_layers(root, [record for record, _ in leaves if record.text("type") == "tilelayer"], library)
    layers: list[MapLayer] = []
    for record, layer in leaves:
        with naming(record.what):
            if record in cells:
                layers.append(TileLayer(**vars(layer), grid=grid, tileset=library.tileset, **cells[record]))
            elif record.text("type") == "objectgroup":
                layers.append(_object_layer(record, layer, grid, library))
            elif record.text("image", "") and (picture := _image_layer(record, layer, library)):
                layers.append(picture)
    background = color(root, "backgroundcolor")
    library.tileset.sheet.sources = sources = tuple(dict.fromkeys(files.pages.sources))
    return Map(
        name=path.stem,
        grid=grid,
        bounds=grid.bounds(span),
        extent=_grown(grid.bounds(span), [layer.offset for _, layer in leaves]),
        layers=layers,
        background=parse_color(background) if background else None,
        parallax_origin=(root.number("parallaxoriginx", 0), root.number("parallaxoriginy", 0)),
        properties=properties(root),
        sources=sources,
    )


def _grown(bounds: Box, offsets: list[Point]) -> Box:
    xs, ys = zip((0, 0), *offsets, strict=True)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    return (
        bounds[0] + left,
        bounds[1] + top,
        bounds[2] - left + math.ceil(max(xs)),
        bounds[3] - top + math.ceil(max(ys)),
    )


def _grid(root: Record) -> Grid:
    width, height = root.whole("tilewidth", least=1), root.whole("tileheight", least=1)
    check_size(width, height, "a cell")
    if root.text("orientation", "") == "oblique":
        raise FlipcelError("this is an oblique map, which flipcel does not draw; give it another orientation in Tiled")
    orientation = root.choice("orientation", "orthogonal", "isometric", "staggered", "hexagonal")
    if orientation == "orthogonal":
        return Grid(width, height, root.choice("renderorder", "right-down", "right-up", "left-down", "left-up"))
    if orientation == "isometric":
        return IsometricGrid(width, height, rows=root.whole("height", 0, least=0))
    hexagonal, shifts_columns = orientation == "hexagonal", root.choice("staggeraxis", "y", "x") == "x"
    side = root.whole("hexsidelength", 0, least=0) if hexagonal else 0
    across, down = (side, 0) if shifts_columns else (0, side)
    # A cell's two tips are equally long, in whole pixels.
    return (HexagonalGrid if hexagonal else StaggeredGrid)(
        max(width - (width - across) % 2, 2),
        max(height - (height - down) % 2, 2),
        side=side,
        shifts_columns=shifts_columns,
        shifts_even=root.choice("staggerindex", "odd", "even") == "even",
    )


def _leaves(group: Record, outer: MapLayer) -> Iterator[tuple[Record, MapLayer]]:
    """Each layer that is not a group, with what all layers have."""
    for record in group.children("layers", "a layer"):
        record.what = f"layer {record.text('name', '')!r:.60}"
        kind = record.text("type")
        # Before Tiled 0.15, an image layer kept its offset as its place.
        x, y = (record.number(f"offset{axis}", record.number(axis, 0) * (kind == "imagelayer")) for axis in "xy")
        tint = parse_color(color(record, "tintcolor") or "white")
        red, green, blue, alpha = (round(a * b / 255) for a, b in zip(outer.tint, tint, strict=True))
        layer = MapLayer(
            name=record.text("name", ""),
            groups=outer.groups,
            visible=outer.visible and record.flag("visible", True),
            alpha=outer.alpha * min(max(record.number("opacity", 1), 0), 1),
            tint=(red, green, blue, alpha),
            blend=mode if (mode := record.text("mode", "")) in blends.NAMES else "normal",
            offset=(outer.offset[0] + x, outer.offset[1] + y),
            parallax=(
                outer.parallax[0] * record.number("parallaxx", 1),
                outer.parallax[1] * record.number("parallaxy", 1),
            ),
            properties={**outer.properties, **properties(record)},
        )
        if kind == "group":
            yield from _leaves(record, replace(layer, groups=(*outer.groups, layer.name)))
        else:
            yield record, layer


def _tile_layers(root: Record, layers: list[Record], library: MapLibrary) -> tuple[Span, dict[Record, dict[str, Any]]]:
    """The map's columns and rows, and what `_cells` gives for each layer."""
    is_infinite = root.flag("infinite") or any("chunks" in layer for layer in layers)
    if is_infinite:
        chunks = _chunks(layers)
        span = _span_of([block for blocks in chunks.values() for block in blocks])
    else:
        span = 0, 0, root.whole("width", 0, least=0), root.whole("height", 0, least=0)
    check_cells(span[2] - span[0], span[3] - span[1])
    spans = {layer: span if is_infinite else _own_span(layer, span) for layer in layers}
    for left, top, right, bottom in spans.values():
        library.files.cells.add(right - left, bottom - top)
    cells = {}
    for layer, (left, top, right, bottom) in spans.items():
        with naming(layer.what):
            blocks = chunks[layer] if is_infinite else [(left, top, decode(layer, layer, right - left, bottom - top))]
            cells[layer] = _cells(blocks, spans[layer], library)
    return span, cells


def _own_span(layer: Record, span: Span) -> Span:
    """In old maps, a layer may differ from the map in size and place."""
    column, row = layer.whole("x", 0), layer.whole("y", 0)
    return column, row, column + layer.whole("width", span[2], least=0), row + layer.whole("height", span[3], least=0)


def _chunks(layers: list[Record]) -> dict[Record, list[_Block]]:
    """The blocks of each layer of an infinite map."""
    found: dict[Record, list[_Block]] = {layer: [] for layer in layers}
    count = CellCount()
    for layer in layers:
        has_own_data = layer.fields.get("data") and str(layer.fields["data"]).strip()
        for chunk in layer.children("chunks", "a chunk") or ([layer] if has_own_data else []):
            columns, rows = chunk.whole("width", least=0), chunk.whole("height", least=0)
            with naming(layer.what):
                count.add(columns, rows)
                found[layer].append((chunk.whole("x", 0), chunk.whole("y", 0), decode(chunk, layer, columns, rows)))
    return found


def _span_of(blocks: list[_Block]) -> Span:
    """The squares that hold any tile."""
    xs, ys = [], []
    for column, row, gids in blocks:
        if len(rows := np.flatnonzero(gids.any(axis=1))):
            xs += (column + np.flatnonzero(gids.any(axis=0))[[0, -1]]).tolist()
            ys += (row + rows[[0, -1]]).tolist()
    if not xs:
        return 0, 0, 1, 1
    left, top, right, bottom = (place // _CHUNK * _CHUNK for place in (min(xs), min(ys), max(xs), max(ys)))
    return left, top, right + _CHUNK, bottom + _CHUNK


def _cells(blocks: list[_Block], span: Span, library: MapLibrary) -> dict[str, Any]:
    """The fields of a TileLayer that hold the part of these blocks within `span`."""
    left, top, right, bottom = span
    numbers, flags = np.full((bottom - top, right - left), -1, number_type(len(library.tileset.sheet))), None
    for column, row, gids in blocks:
        gids = gids[max(top - row, 0) : max(bottom - row, 0), max(left - column, 0) : max(right - column, 0)]
        x, y = max(column - left, 0), max(row - top, 0)
        for start, end in strips(gids.shape[1], len(gids)) if gids.size else ():
            strip, part = gids[start:end], np.s_[y + start : y + end, x : x + gids.shape[1]]
            if strip.max() > GID_MASK:
                flags = np.zeros(numbers.shape, np.uint8) if flags is None else flags
                flags[part], strip = strip >> FLIPS_SHIFT, strip & np.uint32(GID_MASK)
            numbers[part] = library.numbers(strip)
    return {"numbers": numbers, "flags": flags, "first": (left, top)}


def _image_layer(record: Record, layer: MapLayer, library: MapLibrary) -> ImageLayer | None:
    """None for a hidden picture that is missing. It is often a sketch to trace, which its artist has kept."""
    try:
        image = image_of(record, library.files.pages, library.path)
    except MissingFileError:
        if layer.visible:
            raise
        return None
    return ImageLayer(**vars(layer), image=image, repeat=(record.flag("repeatx"), record.flag("repeaty")))


def _object_layer(record: Record, layer: MapLayer, grid: Grid, library: MapLibrary) -> ObjectLayer:
    objects = [library.object(each, grid) for each in record.children("objects", "an object")]
    if record.text("draworder", "") == "index":
        objects = [replace(each, depth=0) for each in objects]
    return ObjectLayer(**vars(layer), objects=objects)
