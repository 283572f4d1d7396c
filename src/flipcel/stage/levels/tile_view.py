"""The tiles of a layer that are in view, as pieces to draw."""

from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SPRITES, FlipcelError
from flipcel.maps.grids import Span
from flipcel.maps.model import LOOSE, TileLayer
from flipcel.stage.animation.art import Art
from flipcel.stage.levels.cells import LayerCells
from flipcel.stage.levels.overview import Overview
from flipcel.stage.scene.pieces import Bands, plain_pieces
from flipcel.stage.solids.slabs import Edges
from flipcel.stage.store.rows import Indices, expand

BEHIND_ALL = -1e12
_BLOCK = 4
"""The cells in view are taken in blocks of so many a side, so that scrolling lays them out again less often."""


class TileView:
    """A look is a tile's number and flips as one number. The pieces are kept until the cells in view change."""

    def __init__(self, layer: TileLayer, cells: LayerCells, art: Art) -> None:
        self._layer, self._cells, self._art = layer, cells, art
        (column, row), (rows, columns) = layer.first, layer.numbers.shape
        self.span = column, row, column + columns, row + rows
        self.box = layer.grid.bounds(self.span)
        """Where the layer lies in the grid's own picture."""
        self._overhang = np.array(layer.tileset.overhang(layer.grid, layer.flags is not None))
        if (loose := layer.loose) is not None and len(loose):
            self._overhang += np.maximum([-loose["x"].min(), -loose["y"].min(), loose["x"].max(), loose["y"].max()], 0)
            self._by_cell = np.argsort(loose["cell"], kind="stable")
            self._loose_cells = loose["cell"][self._by_cell]
        self._reach = self._overhang.tolist()
        self._start_afresh()

    def for_another_camera(self) -> "TileView":
        other = copy(self)
        other._start_afresh()
        return other

    def _start_afresh(self) -> None:
        self.overview = Overview(self._layer, self._cells, self.box, self._art)
        self.forget_cels()

    def forget_cels(self) -> None:
        self._cels = np.zeros(self._cells.count * LOOSE, np.int32)
        """By look; 0 until it is first seen."""
        self._seen: object = None
        self._bands: dict[bool, Bands] = {}
        self._animated: list[int] = []
        self._valid = 0, 0
        """From when and until when the animated looks show the right frames."""

    def window(self, box: Edges) -> Span:
        """The columns and rows of `numbers` whose tiles may reach into a box of its own pixels, in whole blocks."""
        (left, top, right, bottom), (x, y, _, _), (column, row, past, end) = self._reach, self.box, self.span
        wanted = self._layer.grid.span(x + box[0] - right, y + box[1] - bottom, x + box[2] + left, y + box[3] + top)
        left, top = wanted[0] // _BLOCK * _BLOCK, wanted[1] // _BLOCK * _BLOCK
        right, bottom = -(-wanted[2] // _BLOCK) * _BLOCK, -(-wanted[3] // _BLOCK) * _BLOCK
        left, top = min(max(left, column), past), min(max(top, row), end)
        right, bottom = max(min(right, past), left), max(min(bottom, end), top)
        return left - column, top - row, right - column, bottom - row

    def pieces(self, box: Edges, flicks: int) -> NDArray[Any]:
        """The tiles in a box, back to front, as they are that long into their animations."""
        left, top, right, bottom = window = self.window(box)
        if (right - left) * (bottom - top) > MAX_SPRITES:
            raise FlipcelError(f"more than {MAX_SPRITES:,} cells of a layer are in view; zoom in")
        numbers, flags = self._cells.numbers[top:bottom, left:right], self._cells.flags
        flags = None if flags is None else flags[top:bottom, left:right]
        if (seen := (window, numbers.tobytes(), flags is None or flags.tobytes())) != self._seen:
            self._lay_out(window, numbers, flags)
            self._seen, self._valid, self._bands = seen, (0, 0), {}
        if not self._valid[0] <= flicks < self._valid[1]:
            self._animate(flicks)
        return self._pieces

    def bands(self, upright: bool) -> Bands:
        """Tall tiles, or with `upright` all, sort by the bottom of their cells. Flat ones lie behind."""
        if upright not in self._bands:
            cels, height, shown = self._art.cels.arrays, self._layer.grid.height, self._pieces["cel"]
            tall = upright | (cels.top.take(shown) + cels.stored_y.take(shown) < -height / 4)
            ys = np.where(tall, self._pieces["y"] + height, BEHIND_ALL)
            limits = [0, *((ys[1:] != ys[:-1]).nonzero()[0] + 1).tolist(), len(ys)] if len(ys) else []
            self._bands[upright] = [(ys.item(start), end - start) for start, end in pairwise(limits)]
        return self._bands[upright]

    def _lay_out(self, window: Span, numbers: NDArray[Any], flags: NDArray[np.uint8] | None) -> None:
        grid, plain = self._layer.grid, numbers >= 0 if flags is None else (numbers >= 0) & (flags < LOOSE)
        rows, columns = plain.nonzero()
        looks = numbers[plain].astype(np.intp) * LOOSE + (0 if flags is None else flags[plain])
        columns, rows = columns + (window[0] + self.span[0]), rows + (window[1] + self.span[1])
        if (rank := grid.rank(columns, rows)) is not None:
            order = rank.argsort()
            looks, columns, rows = looks[order], columns[order], rows[order]
        (x, y), pieces = grid.corner(columns, rows), plain_pieces(len(looks))
        pieces["x"], pieces["y"] = x - self.box[0], y - self.box[1]
        if self._layer.loose is not None and len(loose := self._layer.loose[self._loose_in(window)]):
            more, (rows, columns) = plain_pieces(len(loose)), np.divmod(loose["cell"], self._cells.numbers.shape[1])
            more["x"], more["y"] = columns * grid.width + loose["x"], rows * grid.height + loose["y"]
            more["color"] = (loose["alpha"] * 255 + 0.5).astype(np.uint32) << 24 | 0xFFFFFF
            pieces, looks = (
                np.concatenate([more, pieces]),
                np.concatenate([loose["number"] * LOOSE + loose["flips"], looks]),
            )
        self._cells.check_number(int(looks.max(initial=0)) // LOOSE)
        cels = self._cels.take(looks)
        if not cels.all():
            for look in np.bincount(looks[cels == 0]).nonzero()[0].tolist():
                if look // LOOSE in self._layer.tileset.clips:
                    self._cels[look] = -len(self._animated) - 1
                    self._animated.append(look)
                else:
                    self._cels[look] = self._cel(look, look // LOOSE)
            cels = self._cels.take(looks)
        pieces["cel"], self._pieces, self._moving = cels, pieces, (cels < 0).nonzero()[0]
        self._moving_looks = ~cels[self._moving]
        self._in_view = np.bincount(self._moving_looks).nonzero()[0].tolist()

    def _loose_in(self, window: Span) -> Indices:
        """Which loose tiles belong to cells of the window that have not been written to, in their own order."""
        left, top, right, bottom = window
        starts = np.arange(top, bottom) * self._cells.numbers.shape[1]
        first, past = self._loose_cells.searchsorted(starts + left), self._loose_cells.searchsorted(starts + right)
        row, nth = expand(past - first)
        found = first[row] + nth
        assert self._cells.flags is not None
        return np.sort(self._by_cell[found[self._cells.flags.take(self._loose_cells[found]) >= LOOSE]])

    def _animate(self, flicks: int) -> None:
        cels, since, until = np.zeros(len(self._animated), np.int32), -1 << 62, 1 << 62
        for index in self._in_view:
            clip = self._layer.tileset.clips[(look := self._animated[index]) // LOOSE]
            step = clip.timeline.step_at(flicks)
            since, until = max(since, clip.timeline.start_of(step)), min(until, clip.timeline.start_of(step + 1))
            cels[index] = self._cel(look, clip.frames[clip.timeline.place_of(step)])
        self._pieces["cel"][self._moving], self._valid = cels.take(self._moving_looks), (since, until)

    def _cel(self, look: int, shown: int) -> int:
        tileset, key = self._layer.tileset, (look // LOOSE, shown, look % LOOSE, self._layer.grid)
        if key not in tileset.pictures:
            tileset.pictures[key] = tileset.picture(*key)
        return self._art.cel(tileset, key, tileset.pictures[key])
