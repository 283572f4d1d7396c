"""A layer of tiles on a stage."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.arguments import number, pair, switch, whole
from flipcel.errors import FlipcelError
from flipcel.maps.model import TileLayer
from flipcel.maps.tileset import MapTileset
from flipcel.numeric import Values, scalars
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box, Point
from flipcel.stage.collision.single import BoxNames, box_names
from flipcel.stage.geometry.picture import transformed, untransformed
from flipcel.stage.geometry.pose import pose, signed_scales
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.handles.composite import Composite
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.levels.cells import LayerCells
from flipcel.stage.levels.slanted import SlantedSolid
from flipcel.stage.levels.tile_shapes import TileShapes, outlines_of, says
from flipcel.stage.levels.tile_view import BEHIND_ALL, TileView
from flipcel.stage.moving.chosen import check_stage
from flipcel.stage.moving.hitting import hit_solids, parts_hit
from flipcel.stage.scene.pieces import Bands, Pieces
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.clipped import ClippedSolid
from flipcel.stage.solids.grid import GridSolid
from flipcel.stage.solids.slabs import FURTHEST, Solids
from flipcel.stage.store.options import Number, Numbers
from flipcel.stage.store.parsing import parse_numbers
from flipcel.stage.store.rows import Indices, Mask

_UNKNOWN = None, Solids(())

_MOST_CAMERAS = 16


class Tiles(Composite):
    """A grid of tiles, from `stage.add_tiles` or a map. It has a sprite's attributes, with `x, y` at its top left."""

    __slots__ = (
        "__weakref__",
        "_by_camera",
        "_given",
        "_held",
        "_is_far",
        "_kept",
        "_kept_hits",
        "_known_shapes",
        "_layer",
        "_one_way",
        "_view",
        "upright",
    )
    _is_far: bool
    """Whether its last pieces were those of the overview."""
    _pickable = False
    _kept: tuple[object, Solids]
    """Its pose when it was last moved against, and its solid there."""
    _kept_hits: tuple[object, Solids]
    _known_shapes: TileShapes | None
    upright: bool
    """Under `stage.sort_by_y`, sort every tile among sprites, and not only those that are taller than their cells."""

    def __init__(self, scene: Scene, layer: TileLayer, given: dict[str, Any]) -> None:
        self._held = LayerCells(layer)
        # Only `_held` keeps the arrays, so that they are freed once it has copied them.
        unkept = np.broadcast_to(np.uint8(0), layer.numbers.shape)
        self._given: dict[int, tuple[bool | Sequence[Point], bool]] = {}
        self._read_tiles(
            replace(layer, numbers=unkept.view(np.int8), flags=None if layer.flags is None else unkept), scene
        )
        self._one_way, self.upright = bool(says(layer.properties, "oneway")), False
        self.sheet.watchers.add(self)
        own = {name: given.pop(name) for name in ("one_way", "upright") if name in given}
        self._join(scene, math.inf, given)
        for name, value in own.items():
            setattr(self, name, value)

    @property
    def name(self) -> str:
        """The layer's name in its map."""
        return self._layer.name

    @property
    def properties(self) -> Mapping[str, Any]:
        """The layer's custom properties."""
        return MappingProxyType(self._layer.properties)

    @property
    def sheet(self) -> Sheet:
        """The frames that `grid` numbers."""
        return self._layer.tileset.sheet

    @sheet.setter
    def sheet(self, value: Sheet) -> None:
        raise FlipcelError("a layer keeps its sheet; add another with stage.add_tiles(sheet, tiles.grid)")

    @property
    def grid(self) -> NDArray[Any]:
        """The tiles' numbers as `grid[row, column]`, with -1 for empty. A write shows in the next picture."""
        numbers, grid = self._held.numbers, self._held.grid
        if numbers is not self._held.numbers:  # The first use copies them from the map.
            self._kept = self._kept_hits = _UNKNOWN
        return grid

    @grid.setter
    def grid(self, values: ArrayLike) -> None:
        try:
            self.grid[...] = values
        except ValueError:
            raise FlipcelError(f"the grid's shape is {self.grid.shape}; for another, add new tiles") from None

    @property
    def cell(self) -> tuple[int, int]:
        """A cell's (width, height) in pixels, before scaling."""
        return self._layer.grid.width, self._layer.grid.height

    @property
    def bounds(self) -> Box:
        """The (x, y, w, h) of the whole grid on the stage."""
        _, _, width, height = self._view.box
        xs, ys = zip(*(self._on_stage(x, y) for x in (0, width) for y in (0, height)), strict=True)
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

    @property
    def one_way(self) -> bool:
        """Whether all its tiles are floors only, which a sprite passes from below and from the sides."""
        return self._one_way

    @one_way.setter
    def one_way(self, value: bool) -> None:
        self._one_way, self._kept = switch(value, "one_way"), _UNKNOWN

    @property
    def solid(self) -> Mask:
        """Which cells stop a sprite, as a new array like `grid`, for a path-finder. One-way floors count."""
        kinds = np.frombuffer(self._shapes.table(for_hits=False).kinds, np.uint8)
        return kinds.take(self._held.numbers, mode="wrap") > 0

    @overload
    def at(self, x: Number, y: Number) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def at(self, x: Numbers, y: Numbers) -> Indices: ...
    def at(self, x: Numbers, y: Numbers) -> int | Indices:
        """The number of the tile at a place on the stage, or -1. Arrays of places give an array."""
        if not (isinstance(x, Iterable) or isinstance(y, Iterable)):
            cell = self.cell_at(number(x, "x"), number(y, "y"))
            return -1 if cell is None else self._held.numbers.item(cell)
        across, down = parse_numbers("x", x), parse_numbers("y", y)
        if across.shape != down.shape and across.ndim == down.ndim == 1 and 1 not in (len(across), len(down)):
            raise FlipcelError(f"at got {len(across)} values of x and {len(down)} of y; give as many of each")
        with np.errstate(all="ignore"):
            row, column, inside = self._cell(across, down)
        found = np.full(inside.shape, -1)
        found[inside] = self._held.numbers[
            tuple(np.broadcast_to(each, inside.shape)[inside].astype(np.intp) for each in (row, column))
        ]
        return found

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The (row, column) at a place on the stage, or None outside the grid."""
        row, column, inside = self._cell(number(x, "x"), number(y, "y"))
        return (int(row), int(column)) if inside else None

    def center_of(self, row: int, column: int) -> Point:
        """Where the middle of a cell is on the stage."""
        grid, (left, top, _, _), (first_column, first_row) = self._layer.grid, self._view.box, self._layer.first
        x, y = grid.corner(whole(column, "column") + first_column, whole(row, "row") + first_row)
        return self._on_stage(x - left + grid.width / 2, y - top + grid.height / 2)

    def properties_at(self, x: float, y: float) -> Mapping[str, Any]:
        """The custom properties of the tile at a place on the stage. They are empty where there is none."""
        tile = self.at(number(x, "x"), number(y, "y"))
        return MappingProxyType({} if tile < 0 else self.sheet[tile].data.get("properties", {}))

    def cells_hit_by(self, sprite: Sprite, box: BoxNames = None) -> list[tuple[int, int]]:
        """The (row, column) of each tile that one sprite overlaps."""
        self._hit_by(sprite, box, False)  # This checks the arguments.
        if not isinstance(sprite, Sprite):
            raise FlipcelError(f"cells_hit_by takes one Sprite, not {sprite!r}; loop over those that hit the tiles")
        parts = set(parts_hit(self._hit_shapes(), sprite, box_names(box)))
        return [divmod(part, self._held.numbers.shape[1]) for part in sorted(parts)]

    def set_solid(
        self, numbers: int | Iterable[int], shape: bool | Sequence[Point] = True, *, one_way: bool = False
    ) -> None:
        """Say what some tiles are to `move`: solid, not solid, or a polygon of points in the tile's own pixels."""
        if isinstance(shape, Iterable):
            shape = [pair(each, "a point") for each in shape]
        if not (isinstance(shape, bool) or (isinstance(shape, list) and len(shape) > 1)):
            raise FlipcelError(f"a tile's shape is True, False or two or more points, not {shape!r:.60}")
        for each in list(numbers) if isinstance(numbers, Iterable) and not isinstance(numbers, str) else [numbers]:
            self._given[tile := self.sheet.frame_number(each)] = shape, switch(one_way, "one_way")
            self._shapes.set(tile, shape, bool(one_way))
        self._kept = self._kept_hits = _UNKNOWN

    def sheet_changed(self, sheet: Sheet) -> None:
        """Take up the sheet's new pictures, clips and boxes."""
        self._held.recount(len(sheet))
        self._read_tiles(replace(self._layer, tileset=MapTileset.of(sheet)), self._scene)

    def _read_tiles(self, layer: TileLayer, scene: Scene) -> None:
        self._layer, self._view, self._known_shapes = layer, TileView(layer, self._held, scene.art), None
        self._by_camera: dict[int, TileView] = {}
        """Each camera keeps its own pieces. `_view` is the one that drew last."""
        self._kept = self._kept_hits = _UNKNOWN

    @property
    def _shapes(self) -> TileShapes:
        """Worked out at first use, since most layers are only drawn."""
        if self._known_shapes is None:
            self._known_shapes = TileShapes(self._layer)
            for tile, given in self._given.items():
                if tile < self._held.count:
                    self._known_shapes.set(tile, *given)
        return self._known_shapes

    def _pose(self) -> tuple[float, ...]:
        """Its x and y on the stage, and its `Linear`."""
        if self._place is self._cells:
            cells, row = self._cells, self._row
            return cells.x[row], cells.y[row], *signed_scales(cells, row), cells.angle[row], 0.0
        x, y, scale_x, scale_y, angle, _, shear = pose(scalars, self._scene.one, self._row, True, False)
        return x, y, scale_x, scale_y, angle, shear

    def _on_stage(self, u: float, v: float) -> Point:
        x, y, scale_x, scale_y, angle, shear = self._pose()
        dx, dy = transformed(scalars, (scale_x, scale_y, angle, shear), u, v)
        return x + dx, y + dy

    def _cell(self, x: Values, y: Values) -> tuple[Values, Values, Values]:
        left, top, scale_x, scale_y, angle, shear = self._pose()
        u, v = untransformed(scalars, (scale_x, scale_y, angle, shear), x - left, y - top, math.nan)
        (box_x, box_y, _, _), (first_column, first_row), (rows, columns) = (
            self._view.box,
            self._layer.first,
            self._held.numbers.shape,
        )
        column, row = self._layer.grid.cell_at(u + box_x, v + box_y)
        row, column = row - first_row, column - first_column
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        if edges := self._layer.edges:
            inside &= (u >= edges.left) & (v >= edges.top) & (u < edges.right) & (v < edges.bottom)
        return row, column, inside

    def _placement(self) -> tuple[float, float, float, float]:
        x, y, scale_x, scale_y, angle, shear = self._pose()
        if angle or shear or not (scale_x > 1e-9 and scale_y > 1e-9 and abs(x) + abs(y) + scale_x + scale_y < 1e12):
            raise FlipcelError(
                f"{self!r} is turned, mirrored or out of range, so nothing can move against it or hit it"
            )
        return x, y, scale_x, scale_y

    def _solids(self, scene: Scene) -> Solids:
        cells, row = self._cells, self._row
        if scene is not self._scene or row < 0:
            check_stage(self, scene)
            return _UNKNOWN[1]
        if self._place is not cells or cells.flip_x[row] or (cells.upturned and cells.flip_y[row]):
            state = self._pose()
        elif cells.scaled or cells.turned:  # The same, with less work.
            state = cells.x[row], cells.y[row], cells.scale_x[row], cells.scale_y[row], cells.angle[row]
        else:
            state = cells.x[row], cells.y[row]
        if state != self._kept[0]:
            if self._layer.grid.orientation != "orthogonal":
                raise FlipcelError(
                    f"{self!r} has {self._layer.grid.orientation} cells, and move needs orthogonal ones; "
                    "ask tiles.at(x, y) before each step, or move against an object layer"
                )
            self._kept = state, self._as_solids(for_hits=False)
        return self._kept[1]

    def _as_solids(self, for_hits: bool) -> Solids:
        held = self._held
        fields = self, held.numbers, held.flags, held.lines(), self._shapes.table(for_hits), *self._placement()
        if self._layer.grid.orientation != "orthogonal":
            return Solids([SlantedSolid(*fields, layer=self._layer)])
        if self._layer.edges:
            left, top, right, bottom = self._layer.edges
            edges = *self._on_stage(left, top), *self._on_stage(right, bottom)
            return Solids([ClippedSolid(*fields, one_way=self._one_way, edges=edges)])
        return Solids([GridSolid(*fields, one_way=self._one_way)])

    def _hit_by(self, handle: Any, box: BoxNames, pixels: bool) -> Any:
        return hit_solids([self], handle, box, pixels)

    def _hit_shapes(self) -> Solids:
        if self._row < 0:
            self._kept_hits = _UNKNOWN
        elif (state := self._pose()) != self._kept_hits[0]:
            self._kept_hits = state, self._as_solids(for_hits=True)
        return self._kept_hits[1]

    def _pieces(self, projection: Projection) -> Pieces:
        box = self._view_box(projection)
        if not abs(box[0]) + abs(box[1]) + abs(box[2]) + abs(box[3]) < 1e15:
            box = -1e15, -1e15, -1e15, -1e15
        if (seen := self._by_camera.get(projection.camera)) is None:
            if len(self._by_camera) >= _MOST_CAMERAS:
                self._by_camera.popitem()
            seen = self._by_camera[projection.camera] = self._view.for_another_camera()
        if self._view is not seen or self._is_far:  # A write to a handle is slow.
            self._view, self._is_far = seen, False
        if projection.zoom < 1 or self._cells.scaled:
            self._is_far = seen.overview.suits(box, pixel := self._pixel_size(projection))
            if self._is_far:
                return seen.overview.pieces(box, pixel, 2 * (projection.width + projection.height))
        return seen.pieces(box, int(self._scene.playback.exact(self._row) + 0.5))

    def _bands(self) -> Bands | None:
        return [(BEHIND_ALL, 1)] if self._is_far else self._view.bands(switch(self.upright, "upright"))

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool:
        """Filtering softens the edges of diamonds and hexagons too. Tiles that sort among sprites stay apart."""
        slanted = projection.smooth and self._layer.grid.orientation != "orthogonal"
        wanted = has_effect or (not self._is_far and (slanted or self._is_turned(projection)))
        return wanted and not (projection.sort_by_y and len(self._bands() or ()) > 1)

    def _whole_box(self) -> Box:
        return 0, 0, *self._view.box[2:]

    def _debug_lines(self, projection: Projection) -> Any:
        """Once anything has moved against tiles, only those layers are outlined."""
        layers = (each for each in self._scene.composites.values() if isinstance(each, Tiles))
        if self._layer.grid.orientation != "orthogonal" or (
            not self._kept[1].all and any(each._kept[1].all for each in layers)
        ):
            return ()
        try:
            solids = self._as_solids(for_hits=False)
        except FlipcelError:
            return ()
        (left, top, right, bottom), (width, height) = self._view_box(projection), self.cell
        area = *self._on_stage(left - width, top - height), *self._on_stage(right + width, bottom + height)
        if not sum(map(abs, area)) < FURTHEST:
            return ()
        return outlines_of(solids, area)

    def _owners(self) -> Iterable[Hashable]:
        return self._layer.tileset, self.sheet, *(each.overview for each in self._by_camera.values())

    def _forget_cels(self) -> None:
        for each in self._by_camera.values():
            each.forget_cels()

    def __repr__(self) -> str:
        rows, columns = self._held.numbers.shape
        return (
            f"<Tiles{f' {self.name!r}' * bool(self.name)}: {columns}x{rows} cells{'' if self.alive else ', removed'}>"
        )
