"""The stage's methods that add tiles and maps. Their modules load on first use, since they bring the file readers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from numpy.typing import ArrayLike

from flipcel.arguments import pair, whole
from flipcel.errors import FlipcelError, check_size
from flipcel.pixels.color import Rgba
from flipcel.playback.track import check_sheet
from flipcel.sheet import Sheet
from flipcel.stage.base import BaseStage
from flipcel.stage.store.options import SpriteOptions

if TYPE_CHECKING:
    from flipcel.maps import Map
    from flipcel.stage.levels.level import Level
    from flipcel.stage.levels.tiles import Tiles


class TilesOptions(SpriteOptions, total=False):
    one_way: bool
    upright: bool


class LevelMethods(BaseStage):
    """A part of `Stage`."""

    _map_colors: tuple[tuple[object, Rgba], ...] = ()
    """A key and the background colour of each map on the stage that has one, oldest first."""
    _map_color: Rgba | None = None
    """The very tuple that `background` holds while the colour is a map's, and not one that the game wrote."""

    def add_map(self, map: "Map", *, in_world: bool = False, **attributes: Unpack[SpriteOptions]) -> "Level":
        """Add a map's layers, as its editor draws them. Each has its own `z`, from -1 for the front one downwards.

        `x`, `y`, `z`, `scale`, `alpha`, `tint` and `visible` are worked into each layer's own. `parallax` replaces it.
        With `in_world`, an LDtk level lies where its world has it, and `x, y` is the place of that world.
        """
        from flipcel.maps import Map
        from flipcel.stage.levels.level import Level

        if not isinstance(map, Map):
            raise FlipcelError(f"add_map takes a Map, not {map!r:.60}; open the file with fc.load_map")
        key = object()
        level = Level(
            self,
            map,
            in_world,
            dict(attributes),
            lambda: self._set_map_colors(each for each in self._map_colors if each[0] is not key),
        )
        if map.background:
            self._set_map_colors((*self._map_colors, (key, map.background)))
        return level

    def clear(self) -> None:
        """Remove all sprites, tiles and maps, and free their sheets."""
        super().clear()
        self._set_map_colors(())

    def _set_map_colors(self, colors: Iterable[tuple[object, Rgba]]) -> None:
        self._map_colors = tuple(colors)
        if self.background is self._map_color or not any(self.background):
            self.background = self._map_colors[0][1] if self._map_colors else None
            self._map_color = self.background

    def add_tiles(
        self, sheet: Sheet, grid: ArrayLike, *, cell: tuple[int, int] | None = None, **attributes: Unpack[TilesOptions]
    ) -> "Tiles":
        """Add a layer from rows of frame numbers, with -1 for empty. Its top left is at `x, y`.

        `cell` is a cell's (w, h), and the first frame's size by default. A clip named "7" animates tile 7.
        """
        from flipcel.maps.grids import Grid
        from flipcel.maps.model import TileLayer, check_cells, number_type
        from flipcel.maps.tileset import MapTileset
        from flipcel.stage.levels.cells import checked_numbers
        from flipcel.stage.levels.tiles import Tiles

        check_sheet(sheet)
        if len(shape := getattr(grid, "shape", ())) == 2:
            check_cells(*reversed(shape))
        numbers = checked_numbers(grid, len(sheet))
        if numbers.ndim != 2:
            raise FlipcelError(f"a grid is rows of numbers, like [[0, 1], [-1, 2]], not of shape {numbers.shape}")
        width, height = (whole(side, "cell", 1) for side in (sheet[0].size if cell is None else pair(cell, "cell")))
        check_size(width, height, "a cell")
        numbers = numbers.astype(number_type(len(sheet)), order="C")
        return Tiles(
            self._scene,
            TileLayer(grid=Grid(width, height), tileset=MapTileset.of(sheet), numbers=numbers),
            dict(attributes),
        )
