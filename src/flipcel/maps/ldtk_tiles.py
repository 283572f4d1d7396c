"""LDtk's tilesets, and its layers of tiles and of values."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_PIXELS, FlipcelError, check_count, check_size, naming
from flipcel.formats.common.companions import MissingFileError, find_companion
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Options, Source
from flipcel.formats.editors.tiled import TilesetParts
from flipcel.formats.readers import read
from flipcel.maps.grids import Grid
from flipcel.maps.ldtk_clipping import clipped
from flipcel.maps.model import LOOSE, LOOSE_TILE, CellCount, LevelEdges, MapLayer, TileLayer, number_type
from flipcel.maps.tiled_cells import whole_numbers
from flipcel.maps.tileset import HORIZONTAL, VERTICAL, MapTileset
from flipcel.pixels import Pixels
from flipcel.pixels.color import parse_color
from flipcel.sheet import Frame
from flipcel.sheet.frame import LazyFrames, Point

_FLIPS = np.array([0, HORIZONTAL, VERTICAL, HORIZONTAL | VERTICAL])
MAX_GRID = 1024
"""The largest cell that LDtk itself allows."""
_LEAST_PATTERN = 256
"""A repeating background is drawn in tiles of at least this side, so that few of them are in view."""


class LdtkProject:
    """A project's definitions. Images are read when a level uses them."""

    def __init__(self, root: Record, path: Path) -> None:
        self.layers = {each.whole("uid"): each for each in root.child("defs").children("layers", "a layer")}
        self.tilesets = {each.whole("uid"): each for each in root.child("defs").children("tilesets", "a tileset")}
        self.entities = {each.whole("uid"): each for each in root.child("defs").children("entities", "an entity")}
        self._path, self._images = path, dict[Path, Pixels]()
        self._pages = Pages(path)
        self.cells = CellCount()
        self.level_pixels = 0
        """What `count_pixels` has counted for the level that is being read."""

    def count_pixels(self, frames: list[Frame]) -> None:
        """Refuse too many of one level's pictures that no image holds: IntGrid squares, and tiles that it cuts."""
        self.level_pixels += sum(each.size[0] * each.size[1] for each in frames)
        if self.level_pixels > MAX_PIXELS:
            raise FlipcelError(f"its cells need over the limit of {MAX_PIXELS:,} pixels of art; use a smaller grid")

    def image(self, name: str) -> Pixels:
        """A picture, or the first frame of an Aseprite file."""
        if (path := find_companion(name, self._path)) not in self._images:
            with naming(path):
                source = Source.at(path)
                is_aseprite = kind_of(source) == "aseprite"
                self._images[path] = read(source, Options())[0].pixels if is_aseprite else self._pages.at(path)
        return self._images[path]

    def _page(self, tileset: Record, visible: bool) -> Pixels:
        """LDtk's built-in icons are not in the project, and a hidden layer needs no image. Both are blank."""
        try:
            if "relPath" in tileset:
                return self.image(tileset.text("relPath"))
            if "embedAtlas" not in tileset:
                raise MissingFileError(f"tileset {tileset.text('identifier', '')!r} has no image; give it one in LDtk")
        except MissingFileError:
            if visible:
                raise
        width, height = tileset.whole("pxWid", 0, least=0) or 512, tileset.whole("pxHei", 0, least=0) or 1024
        check_size(width, height, "the tileset")
        return np.broadcast_to(np.uint8(0), (height, width, 4))

    def tiles(self, tileset: Record, visible: bool) -> tuple[TilesetParts, int]:
        """A tileset's frames, and how many are in a row. Unlike Tiled, LDtk counts tiles that the image cuts short."""
        page, (size, padding, spacing) = self._page(tileset, visible), _layout(tileset)
        rows, columns = (max(math.ceil((side - 2 * padding) / (size + spacing)), 1) for side in page.shape[:2])
        count = rows * columns
        check_count(count, "the tileset")
        notes = _tile_properties(tileset)
        described = [number for number in notes if 0 <= number < count]

        def frame(number: int) -> Frame:
            y, x = (padding + each * (size + spacing) for each in divmod(number, columns))
            data = {"properties": notes[number]} if number in notes else {}
            return Frame(
                page[y : y + size, x : x + size], (0, 0), (size, size), (size / 2,) * 2, str(number), data=data
            )

        return TilesetParts(LazyFrames(count, frame), range(count), {}, described), columns


def _layout(tileset: Record) -> tuple[int, int, int]:
    return _cell_size(tileset, "tileGridSize"), tileset.whole("padding", 0, 0), tileset.whole("spacing", 0, 0)


def _cell_size(owner: Record, name: str) -> int:
    if (size := owner.whole(name, least=1)) > MAX_GRID:
        raise FlipcelError(f"a grid of {size:,} px is over LDtk's own limit of {MAX_GRID:,}; use a smaller grid")
    return size


def _tile_properties(tileset: Record) -> dict[int, dict[str, Any]]:
    """Each enum value that a tile is tagged with is True, and its custom text is under "data"."""
    notes: dict[int, dict[str, Any]] = {}
    for tag in tileset.children("enumTags", "a tag"):
        for number in whole_numbers(tag, "tileIds").tolist():
            notes.setdefault(number, {})[tag.text("enumValueId")] = True
    for entry in tileset.children("customData", "a tile's data"):
        notes.setdefault(entry.whole("tileId"), {})["data"] = entry.text("data", "")
    return notes


def tile_layer(
    instance: Record, definition: Record, layer: MapLayer, level: LevelEdges, project: LdtkProject
) -> TileLayer:
    """A layer of tiles or an IntGrid, clipped to its level.

    An IntGrid's sheet has a coloured square for each value, and then its art.
    """
    size = _cell_size(instance, "__gridSize")
    shape = instance.whole("__cHei", least=1), instance.whole("__cWid", least=1)
    project.cells.add(shape[1], shape[0])
    grid = Grid(size, size)
    parts = []
    loose = np.zeros(0, LOOSE_TILE)
    listed = instance.children("gridTiles", "a tile") + instance.children("autoLayerTiles", "a tile")
    values = _values(instance, shape) if instance.text("__type") == "IntGrid" else None
    if values is not None:
        squares = _squares(definition, int(values.max()), grid)
        parts.append(squares)
        project.count_pixels([squares.frames[each] for each in np.unique(values[values > 0]).tolist()])
    first = sum(len(each.frames) for each in parts)
    declared = project.tilesets.get(instance.whole("__tilesetDefUid", -1))
    if listed and declared is None:
        raise FlipcelError("it has tiles, but its tileset is missing from the project; choose one in LDtk")
    if declared and (listed or (values is None and "relPath" in declared)):
        art, columns = project.tiles(declared, layer.visible)
        parts.append(art)
        loose = _loose(listed, declared, definition, grid, shape, columns, len(art.frames))
    tileset = MapTileset.joined(parts)
    numbers, flags = np.full(shape, -1, number_type(len(tileset.sheet))), np.zeros(shape, np.uint8)
    if values is None:
        numbers.flat[loose["cell"]], flags.flat[loose["cell"]] = loose["number"], loose["flips"]
    else:
        np.copyto(numbers, values, casting="unsafe", where=values > 0)
        loose["number"] += first
    whole = TileLayer(**vars(layer), grid=grid, tileset=tileset, numbers=numbers, flags=flags if flags.any() else None)
    regular = len(np.unique(loose["cell"])) == len(loose) and not (loose["x"] | loose["y"] | (loose["alpha"] < 1)).any()
    if listed and (values is not None or not regular or tileset.sheet[0].size != (size, size)):
        whole = replace(whole, flags=flags | np.uint8(LOOSE), loose=loose)
    return clipped(whole, parts, level, project.count_pixels)


def repeating_layer(image: Pixels, size: tuple[int, int], pivot: Point, project: LdtkProject) -> TileLayer:
    """A background that repeats over a level of that size, from the pivot that the image and the level share."""
    sides = image.shape[1::-1]
    x, y = (-(-round(at * (side - own)) % own) for side, own, at in zip(size, sides, pivot, strict=True))
    across, down = (math.ceil(_LEAST_PATTERN / side) for side in sides)
    pattern = Frame.whole(np.tile(image, (down, across, 1)) if across * down > 1 else image)
    grid, level = Grid(*pattern.size), LevelEdges(-x, -y, size[0] - x, size[1] - y)
    _, _, columns, rows = grid.span(*level)
    project.cells.add(columns, rows)
    parts = [TilesetParts([pattern], [0], {}, [])]
    numbers = np.zeros((rows, columns), np.int16)
    whole = TileLayer(name="background", offset=(x, y), grid=grid, tileset=MapTileset.joined(parts), numbers=numbers)
    return clipped(whole, parts, level, project.count_pixels)


def _values(instance: Record, shape: tuple[int, int]) -> NDArray[np.int64]:
    """An IntGrid's values, with 0 for empty."""
    count = shape[0] * shape[1]
    if "intGridCsv" in instance:
        values = whole_numbers(instance, "intGridCsv")
    else:  # Before LDtk 0.8, only the filled cells were listed, and values began at 0.
        values = np.zeros(count, np.int64)
        for cell in instance.children("intGrid", "a cell"):
            if not 0 <= cell.whole("coordId") < count:
                raise cell.wrong("coordId", "within the layer")
            values[cell.whole("coordId")] = cell.whole("v") + 1
    if len(values) != count:
        raise FlipcelError(
            f"{shape[1]}x{shape[0]} cells need {count:,} values, but it has {len(values):,}; save it again"
        )
    return values.reshape(shape)


def _squares(definition: Record, highest: int, grid: Grid) -> TilesetParts:
    """A frame for each value, in the editor's colour. Its properties hold the value and its name."""
    listed = definition.children("intGridValues", "an IntGrid value")
    by_value = {each.whole("value", place + 1): each for place, each in enumerate(listed)}
    colors = {value: parse_color(each.text("color")) for value, each in by_value.items()}
    names = {value: each.text("identifier", "") for value, each in by_value.items()}
    count = max(highest, *by_value, 0) + 1
    check_count(count, "the IntGrid")

    def frame(value: int) -> Frame:
        square = np.broadcast_to(np.array(colors.get(value, 0), np.uint8), (grid.height, grid.width, 4))
        name = names.get(value)
        return Frame.whole(square, name=name or None, data={"properties": {name: True} if name else {}})

    return TilesetParts(LazyFrames(count, frame), range(count), {}, [value for value in by_value if value > 0])


def _loose(
    listed: list[Record],
    tileset: Record,
    definition: Record,
    grid: Grid,
    shape: tuple[int, int],
    columns: int,
    count: int,
) -> NDArray[np.void]:
    """The layer's tiles, each given to the cell that is nearest to it."""
    size, padding, spacing = _layout(tileset)
    rows = [(*each.pair("px"), *each.pair("src"), each.whole("f", 0) & 3, each.number("a", 1)) for each in listed]
    x, y, source_x, source_y, flips, alpha = np.reshape(rows, (-1, 6)).T
    column = np.clip((x + grid.width / 2) // grid.width, 0, shape[1] - 1)
    row = np.clip((y + grid.height / 2) // grid.height, 0, shape[0] - 1)
    across, down = ((each - padding) // (size + spacing) for each in (source_x, source_y))
    if (lacking := (across < 0) | (across >= columns) | (down < 0) | (down * columns >= count)).any():
        place = listed[lacking.argmax()].fields["src"]
        raise FlipcelError(f"it uses the tile at {place}, which is outside its tileset's image; save the project again")
    loose, spare = np.zeros(len(listed), LOOSE_TILE), grid.width - size
    loose["cell"], loose["number"] = row * shape[1] + column, down * columns + across
    loose["flips"], loose["alpha"] = _FLIPS[flips.astype(np.intp)], alpha.clip(0, 1)
    # A tile of another size than the grid is placed by the layer's pivot, and not by its bottom left.
    shifts = x - column * grid.width, y - row * grid.height - spare
    for axis, shift in zip("xy", shifts, strict=True):
        loose[axis] = np.clip(shift + spare * definition.number(f"tilePivot{axis.upper()}", 0), -1e6, 1e6)
    return loose
