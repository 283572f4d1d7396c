"""The two passes, compiled. They answer as `ArrayPasses` does."""

from typing import Any

import numpy as np

from flipcel.render.drawlist import COLUMNS
from flipcel.stage.draw.compiled.kernels import piece_rows, reorder, sprite_rows
from flipcel.stage.draw.compiled.world import AddressTable
from flipcel.stage.draw.entries import KEYS, Columns, Entries, Found
from flipcel.stage.geometry.view import View
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.scene.scene import Scene

_WORDS = [max(column.width * np.dtype(column.dtype).itemsize // 4, 1) for column in COLUMNS]
_ALWAYS = sum(1 << index for index, column in enumerate(COLUMNS) if column.plain is None)
_IN_USE = [
    [index for index in range(len(COLUMNS)) if (used | _ALWAYS) >> index & 1] for used in range(1 << len(COLUMNS))
]


class CompiledPasses:
    """The rows of sprites, and after them those of pieces, are made in arrays that are kept from frame to frame."""

    def __init__(self) -> None:
        self._addresses = AddressTable()
        self._rows = tuple(np.empty(0, np.int32) for _ in COLUMNS)
        self._keys, self._composites = np.empty((KEYS, 0)), np.empty((2, 0), np.int64)
        self._owners, self._used = self._composites[1], 0

    def find(self, scene: Scene, view: View, ambient: int, wanted_keys: list[int]) -> Found:
        """Make the rows of the sprites in view."""
        end, wanted = scene.table.used().stop, 0
        for key in wanted_keys:
            wanted |= 1 << key
        if end > len(self._rows[0]):
            self._grow(end, 0)
        if wanted and end > self._keys.shape[1]:
            self._keys = np.empty((KEYS, len(scene.table.state)))
        if len(scene.composites) > self._composites.shape[1]:
            self._composites = np.empty((2, 2 * len(scene.composites)), np.int64)
        table, keys, composites = self._addresses.of(scene), self._keys, self._composites
        count, self._used, found = sprite_rows(table, view, ambient, self._rows, 0, end, wanted, keys, composites)
        self._owners = composites[1, :found]
        return count, {key: keys[key, :count] for key in wanted_keys}, composites[0, :found], self._owners

    def finish(self, scene: Scene, view: View, ambient: int, arranged: Entries) -> Columns:
        """Add the rows of pieces, and put all in order."""
        entries, batches, bounds, buffers = arranged
        used, total, limits = self._used, bounds[-1] - len(buffers), np.array(bounds)
        if buffers:
            pieces = np.frombuffer(buffers[0] if len(buffers) == 1 else b"".join(buffers), PIECE)
            if bounds[-1] > len(self._rows[0]):
                self._grow(bounds[-1], bounds[0])
            used = piece_rows(self._addresses.of(scene), view, ambient, self._rows, used, self._owners, limits, pieces)
        if batches != bounds:
            limits = np.array(batches)
            assert batches[-1] == bounds[-1], "bands must cover their pieces"
        columns: list[Any] = [None] * len(COLUMNS)
        for index in _IN_USE[used]:
            source, words = self._rows[index], _WORDS[index]
            column: Any
            if entries is not None:
                reorder(source, column := np.empty(total * words, np.int32), words, entries, limits)
            elif 2 * total * words > len(source):  # Handing it over spares a copy.
                column = source[: total * words]
                self._rows = (*self._rows[:index], np.empty_like(source), *self._rows[index + 1 :])
            else:
                column = source[: total * words].copy()
            if (declared := COLUMNS[index]).dtype is not np.int32:
                column = column != 0 if declared.width == 1 else column.view(declared.dtype).reshape(-1, declared.width)
            columns[index] = column
        return columns

    def _grow(self, rows: int, kept: int) -> None:
        old, self._rows = self._rows, tuple(np.empty((rows + rows // 8) * words, np.int32) for words in _WORDS)
        for index in _IN_USE[self._used]:
            self._rows[index][: kept * _WORDS[index]] = old[index][: kept * _WORDS[index]]
