"""A map as plain data. Places are in pixels of the editor's picture, whatever the grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SIDE, FlipcelError
from flipcel.maps.grids import Grid
from flipcel.maps.tileset import MapTileset
from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba
from flipcel.sheet.frame import Box, Point

MAX_CELLS = 1 << 27
"""In all the tile layers of one map, or of one world."""
LOOSE = 16
"""Among a cell's flags: the layer's loose tiles draw this cell."""
LOOSE_TILE = np.dtype([(name, "i4") for name in ("cell", "number", "flips", "x", "y")] + [("alpha", "f4")])
"""A tile that a grid cannot hold, since it is stacked, shifted or faded. `cell` counts row by row."""


class LevelEdges(NamedTuple):
    """A level's edges, from the top left of one of its layers."""

    left: int
    top: int
    right: int
    bottom: int


def check_cells(columns: int, rows: int) -> None:
    """Refuse a layer of so many cells, before memory is taken for them."""
    if max(columns, rows) > MAX_SIDE or columns * rows > MAX_CELLS:
        raise FlipcelError(
            f"{columns}x{rows} cells is over the limit of {MAX_CELLS:,} cells, and {MAX_SIDE:,} a side; split the map"
        )


class CellCount:
    """The cells of all the layers that one call opens, which a small file could make fill the memory."""

    def __init__(self) -> None:
        self._total = 0

    def add(self, columns: int, rows: int) -> None:
        """Count a layer in, or refuse it."""
        check_cells(columns, rows)
        self._total += columns * rows
        if self._total > MAX_CELLS:
            raise FlipcelError(f"the layers hold over the limit of {MAX_CELLS:,} cells; split the map or the world")


def number_type(frames: int) -> type[np.signedinteger[Any]]:
    """The smallest type that serves for a grid of these frames' numbers."""
    return np.int16 if frames < 1 << 15 else np.int32


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MapLayer:
    """What all layers have. The groups around a layer are already worked into it."""

    name: str = ""
    groups: tuple[str, ...] = ()
    """The names of those groups, the outermost first."""
    visible: bool = True
    alpha: float = 1
    tint: Rgba = (255, 255, 255, 255)
    blend: str = "normal"
    offset: Point = (0, 0)
    scale: Point = (1, 1)
    """About its offset."""
    parallax: Point = (1, 1)
    properties: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TileLayer(MapLayer):
    """A grid of tiles, or of an IntGrid's values."""

    grid: Grid
    tileset: MapTileset
    numbers: NDArray[np.signedinteger[Any]]
    """By row and column; -1 is empty."""
    flags: NDArray[np.uint8] | None = None
    """Each cell's flips and LOOSE, if any cell has some."""
    first: tuple[int, int] = (0, 0)
    """The grid's column and row for `numbers[0, 0]`."""
    loose: NDArray[Any] | None = None
    """Of LOOSE_TILE, back to front, with places from the top left of their cells."""
    edges: LevelEdges | None = None
    """Where the layer ends, if its outer cells reach further."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ImageLayer(MapLayer):
    """One picture, with its top left at the layer's offset."""

    image: Pixels
    repeat: tuple[bool, bool] = (False, False)


@dataclass(frozen=True)
class ObjectTile:
    """The picture of a tile object. It is flipped, scaled, and then turned about its top left, which is at `corner`."""

    tileset: MapTileset
    number: int
    corner: Point
    scale: Point
    flip: tuple[bool, bool]
    alpha: float


@dataclass(frozen=True, kw_only=True)
class ObjectData:
    """One of Tiled's objects or LDtk's entities."""

    id: int | str
    name: str
    type: str
    shape: str
    """`rectangle`, `ellipse`, `capsule`, `point`, `polygon`, `polyline`, `text` or `tile`."""
    outline: Sequence[Point]
    """Its corners, from the layer's offset."""
    properties: Mapping[str, Any]
    places: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    """The places in each of an entity's Point fields, from the layer's offset."""
    angle: float = 0
    visible: bool = True
    text: str = ""
    tile: ObjectTile | None = None
    depth: float = 0
    """Objects draw in order of this."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ObjectLayer(MapLayer):
    """Objects, in the file's order."""

    objects: Sequence[ObjectData]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Map:
    """A Tiled map, or one level of an LDtk project. It never changes, so it can be added to stages many times."""

    name: str
    grid: Grid
    bounds: Box
    """The map's own (x, y, w, h)."""
    extent: Box
    """What the editor's own export shows. Tiled's is `bounds`, grown by the layers' offsets."""
    layers: Sequence[MapLayer]
    """From back to front."""
    background: Rgba | None = None
    parallax_origin: Point = (0, 0)
    """Parallax moves no layer while this point is in the middle of the view."""
    properties: Mapping[str, Any] = field(default_factory=dict)
    levels: Sequence[str] = ()
    """The names of all the levels in an LDtk project or a Tiled world."""
    world_position: Point = (0, 0)
    """Where its world has this level. In a row or a column of levels, each begins where the one before ends."""
    world_depth: int = 0
    """The storey of LDtk's world that it lies on. Higher ones are above."""
    sources: tuple[Path, ...] = ()
    """Every file that it needs. In a world, those of the other levels too."""

    def __repr__(self) -> str:
        names = [each.name for each in self.layers]
        return f"<Map {self.name!r}: {self.bounds[2]:g}x{self.bounds[3]:g} px, layers {names}>"
