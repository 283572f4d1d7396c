"""The draw list's two passes, on NumPy alone. Users' columns may hold NaN and infinities, so warnings are off."""

import sys
from itertools import pairwise
from typing import Any

import numpy as np

from flipcel.render.drawlist import COLUMNS
from flipcel.stage.draw.array_rows import for_pieces, piece_rows, sprite_rows, state_of_many, state_of_one
from flipcel.stage.draw.array_sorting import back_to_front
from flipcel.stage.draw.entries import Columns, Entries, Found, Keys
from flipcel.stage.draw.formulas import FURTHEST, in_view
from flipcel.stage.geometry.pose import sort_keys
from flipcel.stage.geometry.view import View
from flipcel.stage.geometry.world import World, of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices, Rows, count, subset
from flipcel.stage.store.table import ALIVE

_CHUNK = 1 << (17 if sys.platform == "emscripten" else 15)
"""A page's loops are too slow to wait on memory, so there a chunk only bounds the heap."""
_NO_ROWS = np.zeros(0, np.intp)
_FEW_COMPOSITES, _MANY_PIECES = 6, 200
"""Up to that many composites are worked out one by one, and beyond it only those with that many pieces."""

_Run = tuple[Columns, int, int]
"""Some rows: the columns that hold them, the first, and the one past the last."""


class ArrayPasses:
    """Each NumPy call counts in a small game, so a composite's rows are kept while it only moves by whole pixels."""

    sort = staticmethod(back_to_front)

    def __init__(self) -> None:
        self._sprites: Columns = []
        self._owners = _NO_ROWS
        self._kept: dict[int, tuple[object, Columns]] = {}

    @np.errstate(all="ignore")
    def find(self, scene: Scene, view: View, ambient: int, wanted_keys: list[int]) -> Found:
        """Make the rows of the sprites in view."""
        w, rows = scene.many, rows_in_view(scene, view)
        # Only an enlarged sprite, or a far-reaching one, can be in view from far away. Composites' rows go unused.
        near = not w.columns.scaled and view.zoom >= 1 and max(scene.tracks.reach) < FURTHEST / 2
        if count(rows) <= _CHUNK:
            self._sprites = sprite_rows(w, view, ambient, rows, near)
        else:
            self._sprites = _filled(count(rows), (sprite_rows(w, view, ambient, each, near) for each in _chunks(rows)))
        positions = self._owners = _NO_ROWS
        if scene.composites:
            self._owners = subset(rows, positions := w.columns.composite[rows].nonzero()[0])
        return keys_of(w, rows, wanted_keys), positions, self._owners

    @np.errstate(all="ignore")
    def finish(self, scene: Scene, view: View, ambient: int, arranged: Entries) -> Columns:
        """Add the rows of pieces, and put all in order."""
        entries, batches, bounds, buffers = arranged
        sprites, self._sprites = self._sprites, []
        sources = self._piece_rows(scene, view, ambient, bounds, buffers)
        if entries is None:
            return sprites
        runs, nth = [], 0
        for start, end in pairwise(batches):
            while end > bounds[nth + 1]:
                nth += 1
            source, offset = sources[nth]
            runs.append((source, start - offset, end - offset))
        sprites = [None if each is None else each.take(entries, axis=0, mode="clip") for each in sprites]
        return _interleaved(entries, sprites, runs) if runs else sprites

    def _piece_rows(
        self, scene: Scene, view: View, ambient: int, bounds: list[int], buffers: list[Any]
    ) -> list[tuple[Columns, int]]:
        """For each composite, the columns that hold its rows, and the position that their first row stands for."""
        old, self._kept, together = self._kept, {}, []
        sources: list[tuple[Columns, int]] = []
        shared: Columns = []
        total, few = 0, len(buffers) <= _FEW_COMPOSITES
        for row, (start, end), pieces in zip(self._owners.tolist(), pairwise(bounds), buffers, strict=True):
            if few or end - start >= _MANY_PIECES:
                sources.append((self._own_rows(scene, view, ambient, row, b"".join([pieces]), old.get(row)), start))
            else:
                together.append((row, end - start, pieces))
                sources.append((shared, start - total))
                total += end - start
        if together:
            rows, lengths, parts = zip(*together, strict=True)
            w, at = scene.many, np.array(rows)
            state = for_pieces(state_of_many(w, view, at, w.columns.loose[at]), np.array(lengths))
            shared += piece_rows(w, view, ambient, state, b"".join(parts))
        return sources

    def _own_rows(self, scene: Scene, view: View, ambient: int, row: int, pieces: bytes, old: Any) -> Columns:
        state, shift = state_of_one(scene.one, view, row), None
        x, y, scale_x, scale_y, angle, scroll_x, scroll_y, zoom = state[:8]
        whole = abs(scale_x) == abs(scale_y) == zoom == 1 and not (angle or view.smooth or state[-1])
        if whole and abs(x - scroll_x) + abs(y - scroll_y) < FURTHEST / 2:
            shift = int(x - scroll_x), int(y - scroll_y)
            state[0] = state[1] = state[5] = state[6] = 0.0
        key = state, view[2:], ambient, scene.art.releases, pieces
        self._kept[row] = kept = (
            old if old and old[0] == key else (key, piece_rows(scene.many, view, ambient, state, pieces))
        )
        frame, xs, ys, *others = kept[1]
        return [frame, xs + shift[0], ys + shift[1], *others] if shift and any(shift) else kept[1]


def rows_in_view(scene: Scene, view: View) -> Rows:
    """The living, visible sprites that may touch the picture."""
    w, rows, states = scene.many, scene.table.used(), scene.table.states()
    masks = [of_rows(in_view, w, each, view)[0] & (states[each] & ALIVE).view(np.bool_) for each in _chunks(rows)]
    keep = np.concatenate(masks) if len(masks) > 1 else masks[0]
    return rows if np.count_nonzero(keep) == len(keep) else keep.nonzero()[0]


def keys_of(w: World, rows: Rows, wanted_keys: list[int]) -> Keys:
    keys, every = np.empty((len(wanted_keys), count(rows))), of_rows(sort_keys, w, rows) if wanted_keys else ()
    for index, key in enumerate(wanted_keys):
        keys[index] = every[key]
    return keys


def _chunks(rows: Rows) -> list[Rows]:
    """Parts small enough that NumPy's temporary arrays stay in the processor's cache."""
    if count(rows) <= _CHUNK:
        return [rows]
    if isinstance(rows, slice):
        return [slice(at, min(at + _CHUNK, rows.stop)) for at in range(rows.start, rows.stop, _CHUNK)]
    return [rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK)]


def _filled(total: int, parts: Any) -> Columns:
    """Parts one after another. Each is copied as it comes, while it is still in the cache."""
    columns: Columns = [None] * len(COLUMNS)
    first = 0
    for part in parts:
        end = first + len(part[0])
        for index, (values, declared) in enumerate(zip(part, COLUMNS, strict=True)):
            if values is not None and columns[index] is None:
                columns[index] = np.empty((total, *values.shape[1:]), declared.dtype)
                columns[index][:first] = declared.plain or 0
            if columns[index] is not None:
                columns[index][first:end] = declared.plain if values is None else values
        first = end
    return columns


def _interleaved(entries: Indices, sprites: Columns, batches: list[_Run]) -> Columns:
    """`sprites` has a row for each entry. Those of batches give way to their runs."""
    runs: list[_Run] = []
    places, first = (entries < 0).nonzero()[0], 0
    for place, entry in zip(places.tolist(), entries.take(places).tolist(), strict=True):
        if first < place:
            runs.append((sprites, first, place))
        source, start, end = batches[~entry]
        if runs and runs[-1][0] is source and runs[-1][2] == start:
            start = runs.pop()[1]
        runs.append((source, start, end))
        first = place + 1
    runs.append((sprites, first, len(entries)))
    columns: Columns = []
    for index, declared in enumerate(COLUMNS):
        parts = [source[index][start:end] for source, start, end in runs if source[index] is not None]
        if parts and len(parts) < len(runs):
            blank = declared.blank(max(end - start for _, start, end in runs))
            parts = [
                blank[: end - start] if each[index] is None else each[index][start:end] for each, start, end in runs
            ]
        columns.append(np.concatenate(parts) if parts else None)
    return columns
