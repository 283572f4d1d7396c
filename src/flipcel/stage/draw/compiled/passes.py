"""The two passes, compiled. They answer as `ArrayPasses` does."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from itertools import pairwise
from operator import or_
from typing import Any

import numba
import numpy as np

from flipcel.render.drawlist import ALWAYS, COLUMNS
from flipcel.stage.draw.compiled.kernels import piece_rows, reorder, sprite_rows
from flipcel.stage.draw.compiled.sorting import sort, work_arrays
from flipcel.stage.draw.compiled.world import AddressTable
from flipcel.stage.draw.entries import Columns, Entries, Found, Keys
from flipcel.stage.geometry.view import View
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices

_WORDS = [max(column.width * np.dtype(column.dtype).itemsize // 4, 1) for column in COLUMNS]
_IN_USE = [
    [index for index in range(len(COLUMNS)) if (used | ALWAYS) >> index & 1] for used in range(1 << len(COLUMNS))
]
_WORDS_WORTH_COPYING, _ROWS_WORTH_FREEING = 4000, 50_000
_NO_WORDS = np.empty(0, np.int32)
_ROWS_A_THREAD, _MOST_THREADS = 100_000, 4


def _threads(rows: int) -> int:
    return int(min(rows // _ROWS_A_THREAD, numba.config.NUMBA_NUM_THREADS, _MOST_THREADS))


def _at_once(jobs: list[Any]) -> list[Any]:
    """The threads last for one call, which leaves nothing to go wrong at a fork or at exit."""
    with ThreadPoolExecutor(len(jobs) - 1) as pool:
        others = [pool.submit(job) for job in jobs[1:]]
        return [jobs[0](), *(other.result() for other in others)]


class CompiledPasses:
    """The rows of sprites, and after them those of pieces, are made in arrays that are kept from frame to frame."""

    def __init__(self) -> None:
        self._addresses = AddressTable()
        self._rows = (_NO_WORDS,) * len(COLUMNS)
        self._keys, self._composites = np.empty((0, 0)), np.empty((2, 0), np.int64)
        self._order, self._work = np.empty(0, np.int64), work_arrays(0)
        self._owners, self._used = self._composites[1], 0

    def find(self, scene: Scene, view: View, ambient: int, wanted_keys: list[int]) -> Found:
        """Make the rows of the sprites in view."""
        end, wanted = scene.table.used().stop, 0
        for key in wanted_keys:
            wanted |= 1 << key
        if end > len(self._rows[0]):
            self._grow(end, 0)
        elif (room := len(self._rows[0])) > _ROWS_WORTH_FREEING:
            self._rows = tuple(
                column if len(column) else np.empty(room * words, np.int32)
                for column, words in zip(self._rows, _WORDS, strict=True)
            )
        if len(wanted_keys) != len(self._keys) or end > self._keys.shape[1]:
            self._keys = np.empty((len(wanted_keys), len(scene.table.state)))
        if len(scene.composites) > self._composites.shape[1]:
            self._composites = np.empty((2, 2 * len(scene.composites)), np.int64)
        shared, keys, composites = (self._addresses.of(scene), view, ambient, self._rows), self._keys, self._composites
        if end > _ROWS_A_THREAD and _threads(end) > 1:
            count, self._used, found = self._find_in_parts(shared, end, wanted)
        else:
            count, self._used, found = sprite_rows(*shared, 0, end, wanted, keys, composites)
        self._owners = composites[1, :found]
        return keys[:, :count], composites[0, :found], self._owners

    def _find_in_parts(self, shared: Any, end: int, wanted: int) -> tuple[int, int, int]:
        """Share the table among threads, then close the gaps between their rows."""
        parts = list(pairwise(np.linspace(0, end, _threads(end) + 1, dtype=int).tolist()))
        composites = [np.empty_like(self._composites) for _ in parts]
        jobs = [
            partial(sprite_rows, *shared, *a, wanted, self._keys, b) for a, b in zip(parts, composites, strict=True)
        ]
        results = _at_once(jobs)
        count, used, found = 0, reduce(or_, (result[1] for result in results)), 0
        for (start, _), its_composites, (stop, its_used, its_found) in zip(parts, composites, results, strict=True):
            place = slice(count, count + stop - start)
            for index in _IN_USE[used]:
                rows = self._rows[index].reshape(-1, _WORDS[index])
                rows[place] = rows[start:stop] if index in _IN_USE[its_used] else -bool(COLUMNS[index].plain)
            self._keys[:, place] = self._keys[:, start:stop]
            self._composites[:, found : found + its_found] = its_composites[:, :its_found] - [[start - count], [0]]
            count, found = place.stop, found + its_found
        return count, used, found

    def sort(self, keys: Keys) -> Indices | None:
        """A `Sorter`."""
        if not len(keys):
            return None
        if (count := keys.shape[1]) > len(self._order):
            self._order, self._work = np.empty(room := count + count // 8, np.int64), work_arrays(room)
        order = self._order[:count]
        return order if sort(keys, order, self._work) else None

    def finish(self, scene: Scene, view: View, ambient: int, arranged: Entries) -> Columns:
        """Add the rows of pieces, and put all in order."""
        entries, batches, bounds, buffers = arranged
        used, total, limits = self._used, bounds[-1] - len(buffers), np.array(bounds)
        if buffers:
            pieces = np.frombuffer(buffers[0] if len(buffers) == 1 else b"".join(buffers), PIECE)
            if bounds[-1] > len(self._rows[0]):
                self._grow(bounds[-1], bounds[0])
            used = piece_rows(self._addresses.of(scene), view, ambient, self._rows, used, self._owners, limits, pieces)
        if len(batches) > len(bounds):
            limits = np.array(batches)
        columns: Columns = [None] * len(COLUMNS)
        if entries is None:
            for index in _IN_USE[used]:
                columns[index] = self._handed_over(index, total * _WORDS[index])
        else:
            jobs = []
            for index in _IN_USE[used]:
                columns[index] = column = np.empty(total * _WORDS[index], np.int32)
                if total < _ROWS_A_THREAD or _threads(total) < 2:
                    reorder(self._rows[index], column, _WORDS[index], entries, limits)
                else:
                    jobs.append(partial(reorder, self._rows[index], column, _WORDS[index], entries, limits))
            if jobs:
                _at_once(jobs)
        for index in _IN_USE[used][ALWAYS.bit_count() :]:
            declared, words = COLUMNS[index], columns[index]
            columns[index] = (
                words != 0 if declared.width == 1 else words.view(declared.dtype).reshape(-1, declared.width)
            )
        if len(self._rows[0]) > _ROWS_WORTH_FREEING:  # Most stages never use most columns.
            self._rows = tuple(each if at in _IN_USE[used] else _NO_WORDS for at, each in enumerate(self._rows))
        return columns

    def _handed_over(self, index: int, words: int) -> Any:
        """The start of a column, to keep. Giving away a large one spares a copy."""
        column = self._rows[index]
        if 2 * words < len(column) or words < _WORDS_WORTH_COPYING:
            return column[:words].copy()
        self._rows = (*self._rows[:index], np.empty_like(column), *self._rows[index + 1 :])
        return column[:words]

    def _grow(self, rows: int, kept: int) -> None:
        old, self._rows = self._rows, tuple(np.empty((rows + rows // 8) * words, np.int32) for words in _WORDS)
        for index in _IN_USE[self._used]:
            self._rows[index][: kept * _WORDS[index]] = old[index][: kept * _WORDS[index]]
