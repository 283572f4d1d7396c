"""Cutting a layer's tiles at the edges of its level, as LDtk does, so that none shows over the next room."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from flipcel.formats.editors.tiled import TilesetParts
from flipcel.maps.model import LOOSE, LOOSE_TILE, LevelEdges, TileLayer, number_type
from flipcel.maps.tileset import HORIZONTAL, VERTICAL, MapTileset
from flipcel.sheet import Frame


def clipped(
    layer: TileLayer, parts: list[TilesetParts], level: LevelEdges, check: Callable[[list[Frame]], None]
) -> TileLayer:
    """The layer with each tile that crosses an edge as a loose one, whose cut frame follows those of `parts`.

    Its cells keep their numbers. `check` may refuse the new frames.
    """
    (rows, columns), grid = layer.numbers.shape, layer.grid
    if level.left > 0 or level.top > 0 or level.right < columns * grid.width or level.bottom < rows * grid.height:
        layer = replace(layer, edges=level)
    if layer.loose is None:
        layer = _loosened(layer, level)
    if layer.loose is None or not len(layer.loose):
        return layer
    loose, frames = layer.loose.copy(), layer.tileset.sheet.frames
    width, height = frames[int(loose["number"][0])].size
    row, column = np.divmod(loose["cell"].astype(np.int64), columns)
    x, y = column * grid.width + loose["x"], (row + 1) * grid.height - height + loose["y"]
    # What is left of each tile, in the pixels of its frame before that is flipped.
    xs, ys = np.clip([level.left - x, level.right - x], 0, width), np.clip([level.top - y, level.bottom - y], 0, height)
    xs = np.where(loose["flips"] & HORIZONTAL, width - xs[::-1], xs)
    ys = np.where(loose["flips"] & VERTICAL, height - ys[::-1], ys)
    area = (xs[1] - xs[0]) * (ys[1] - ys[0])
    is_cut = (area > 0) & (area < width * height)
    cuts, which = np.unique(np.vstack([loose["number"], xs, ys]).T[is_cut], axis=0, return_inverse=True)
    check([frames[number] for number in cuts[:, 0].tolist()])
    added = [_cut(frames[number], *edges) for number, *edges in cuts.tolist()]
    loose["number"][is_cut] = len(frames) + which.ravel()
    tileset = MapTileset.joined([*parts, TilesetParts(added, range(len(added)), {}, [])])
    numbers = layer.numbers.astype(number_type(len(tileset.sheet)), copy=False)
    return replace(layer, tileset=tileset, numbers=numbers, loose=loose[area > 0])


def _loosened(layer: TileLayer, level: LevelEdges) -> TileLayer:
    """A plain grid, with the tiles that are not wholly in the level as loose ones."""
    (rows, columns), grid = layer.numbers.shape, layer.grid
    rows_outside = _outside(rows, grid.height, level.top, level.bottom)
    columns_outside = _outside(columns, grid.width, level.left, level.right)
    cells = np.flatnonzero((rows_outside[:, None] | columns_outside) & (layer.numbers >= 0))
    if not len(cells):
        return layer
    flags = np.zeros(layer.numbers.shape, np.uint8) if layer.flags is None else layer.flags.copy()
    loose = np.zeros(len(cells), LOOSE_TILE)
    loose["cell"], loose["number"], loose["flips"] = cells, layer.numbers.flat[cells], flags.flat[cells]
    loose["alpha"] = 1
    flags.flat[cells] |= LOOSE
    return replace(layer, flags=flags, loose=loose)


def _outside(count: int, size: int, start: int, end: int) -> NDArray[np.bool_]:
    """Which of a line of cells reach past `start` or `end`."""
    places = np.arange(count, dtype=np.int64) * size
    return (places < start) | (places + size > end)


def _cut(frame: Frame, left: int, right: int, top: int, bottom: int) -> Frame:
    return Frame(frame.pixels[top:bottom, left:right], (left, top), frame.size, frame.pivot)
