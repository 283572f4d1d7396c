"""A layer of tiles from so far away that a cell is about a pixel, drawn as one picture."""

import math

import numpy as np
from numpy.typing import NDArray

from flipcel.maps.model import TileLayer
from flipcel.sheet import Frame
from flipcel.sheet.frame import Box, Point
from flipcel.stage.animation.art import Art
from flipcel.stage.levels.cells import LayerCells
from flipcel.stage.scene.pieces import Pieces, plain_pieces
from flipcel.stage.solids.slabs import Edges

_SMALLEST_CELL = 4
"""In pixels of the screen. Tiles that take less room than this show only their colour."""
_FEW_CELLS = 4096


class Overview:
    """Each pixel of the screen has the mean colour of the tile under its centre. `box` is where the layer lies."""

    def __init__(self, layer: TileLayer, cells: LayerCells, box: Box, art: Art) -> None:
        self._layer, self._cells, self._box, self._art = layer, cells, box, art
        (x, y), (across_x, across_y), (down_x, down_y) = (layer.grid.corner(*at) for at in ((0, 0), (2, 0), (0, 2)))
        self._cell_area = abs((across_x - x) * (down_y - y) - (across_y - y) * (down_x - x)) / 4
        self._colors = np.zeros(cells.count + 1, np.uint32)
        """By a tile's number, and 0 until it is first seen. The last is for an empty cell."""
        self._known = np.arange(cells.count + 1) == cells.count
        self._shown: tuple[NDArray[np.integer], Frame] | None = None

    def suits(self, area: Edges, pixel: Point) -> bool:
        """Whether to draw an area of the layer so. `pixel` is the size of one of the screen's, in the layer's."""
        if not self._cell_area < _SMALLEST_CELL * pixel[0] * pixel[1] < math.inf:
            return False
        left, top, right, bottom = self._within_layer(area)
        return max(right - left, 0) * max(bottom - top, 0) > _FEW_CELLS * self._cell_area

    def pieces(self, area: Edges, pixel: Point, most: float) -> Pieces:
        """The one piece that shows that area, with at most about so many pixels a side."""
        left, top, right, bottom = self._within_layer(area)
        pixel = max(pixel[0], (right - left) / most), max(pixel[1], (bottom - top) / most)
        xs, ys = (
            np.arange(math.floor(start / size), math.ceil(end / size)) * size
            for start, end, size in zip((left, top), (right, bottom), pixel, strict=True)
        )
        numbers = self._numbers_at(xs + pixel[0] / 2, ys[:, None] + pixel[1] / 2)
        if self._shown is None or not np.array_equal(numbers, self._shown[0]):
            picture = self._colors_of(numbers).view(np.uint8).reshape(*numbers.shape, 4)
            self._shown = numbers, Frame.whole(picture).pivoted((0, 0), None)
        piece = plain_pieces(1)
        piece["x"], piece["y"], piece["scale_x"], piece["scale_y"] = xs[0], ys[0], *pixel
        piece["cel"] = self._art.cel(self, None, self._shown[1])
        return piece

    def _within_layer(self, area: Edges) -> Edges:
        return max(area[0], 0), max(area[1], 0), min(area[2], self._box[2]), min(area[3], self._box[3])

    def _numbers_at(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.integer]:
        """The tile at each place in the layer's pixels, or -1."""
        numbers, (first_column, first_row) = self._cells.numbers, self._layer.first
        column, row = self._layer.grid.cell_at(x + self._box[0], y + self._box[1])
        column, row = (column - first_column).astype(np.intp), (row - first_row).astype(np.intp)
        found: NDArray[np.integer] = numbers.take(row * numbers.shape[1] + column, mode="clip")
        found[((row < 0) | (row >= len(numbers))) | ((column < 0) | (column >= numbers.shape[1])) | (found < 0)] = -1
        self._cells.check_number(int(found.max()))
        return found

    def _colors_of(self, numbers: NDArray[np.integer]) -> NDArray[np.uint32]:
        for number in np.bincount(numbers[~self._known.take(numbers)]).nonzero()[0].tolist():
            pixels = self._layer.tileset.picture(number, number, 0, self._layer.grid).image.reshape(-1, 4)
            if weight := int(pixels[:, 3].sum()):
                mean = *(pixels[:, 3].astype(np.float64) @ pixels[:, :3] / weight), min(weight / self._cell_area, 255)
                self._colors[number] = np.rint(mean).astype(np.uint8).view(np.uint32)[0]
            self._known[number] = True
        return self._colors.take(numbers)
