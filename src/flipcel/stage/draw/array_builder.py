"""Making a draw list's rows on NumPy alone. Users' columns may hold NaN and infinities, so warnings are off."""

import sys
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from flipcel.render.drawlist import COLUMNS
from flipcel.stage.draw.array_rows import DrawColumns, State, piece_rows, sprite_rows
from flipcel.stage.draw.formulas import FURTHEST, Lighting, in_view
from flipcel.stage.draw.order import Arrangement, Found, keys_that_matter
from flipcel.stage.geometry.pose import sort_keys
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.pieces import PIECE, Pieces, as_bytes
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices, Rows, count
from flipcel.stage.store.table import ALIVE

_CHUNK = 1 << (17 if sys.platform == "emscripten" else 15)
"""A page's loops are too slow to wait on memory, so there a chunk only bounds the heap."""
_FEW_COMPOSITES, _MANY_PIECES = 6, 200
"""Up to that many composites are worked out one by one, and beyond it only those with that many pieces."""

_Run = tuple[DrawColumns, int, int]
"""Some rows: the columns that hold them, the first, and the one past the last."""


class ArrayBuilder:
    """Each NumPy call counts in a small game, so a composite's rows are kept while it only moves by whole pixels."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[object, DrawColumns]] = {}

    @np.errstate(all="ignore")
    def find(self, scene: Scene, projection: Projection, lighting: Lighting) -> tuple[Found, DrawColumns]:
        """The sprites in view, and their rows."""
        world, rows = scene.many, rows_in_view(scene, projection)
        # Only an enlarged sprite, or a far-reaching one, can be in view from far away. Composites' rows go unused.
        near = not world.columns.scaled and projection.zoom >= 1 and max(scene.tracks.reach) < FURTHEST / 2
        parts = (sprite_rows(world, projection, lighting, each, near) for each in _chunks(rows))
        made = next(parts) if count(rows) <= _CHUNK else _filled(count(rows), parts)
        return Found(rows, keys_of(scene, projection, rows)), made

    @np.errstate(all="ignore")
    def finish(
        self, scene: Scene, projection: Projection, lighting: Lighting, sprites: DrawColumns, arranged: Arrangement
    ) -> DrawColumns:
        """Add the rows of pieces, and put all in order."""
        entries, owners, bounds, pieces = arranged
        sources = self._piece_rows(scene, projection, lighting, pieces)
        if entries is None:
            return sprites
        runs = []
        for row, (start, end) in zip(owners.tolist(), pairwise(bounds), strict=True):
            source, offset = sources[row]
            runs.append((source, start - offset, end - offset))
        sprites = [None if each is None else each.take(entries, axis=0, mode="clip") for each in sprites]
        return _interleaved(entries, sprites, runs) if runs else sprites

    def _piece_rows(
        self, scene: Scene, projection: Projection, lighting: Lighting, pieces: dict[int, Pieces]
    ) -> dict[int, tuple[DrawColumns, int]]:
        """For each composite, the columns that hold its rows, and which of all the pieces their first row is."""
        old, self._kept, together = self._kept, {}, []
        sources: dict[int, tuple[DrawColumns, int]] = {}
        shared: DrawColumns = []
        start = total = 0
        for row, own in pieces.items():
            data = as_bytes(own)
            length = len(data) // PIECE.itemsize
            if not length:  # As emitters mostly are, between bursts.
                sources[row] = shared, start
            elif len(pieces) <= _FEW_COMPOSITES or length >= _MANY_PIECES:
                sources[row] = self._own_rows(scene, projection, lighting, row, data, old.get(row)), start
            else:
                together.append((row, length, data))
                sources[row], total = (shared, start - total), total + length
            start += length
        if together:
            rows, lengths, parts = zip(*together, strict=True)
            state = State.of_many(scene.many, projection, np.array(rows)).repeated(np.array(lengths))
            shared += piece_rows(scene.many, projection, lighting, state, b"".join(parts))
        return sources

    def _own_rows(
        self,
        scene: Scene,
        projection: Projection,
        lighting: Lighting,
        row: int,
        pieces: bytes,
        old: tuple[object, DrawColumns] | None,
    ) -> DrawColumns:
        state, shift = State.of_one(scene.one, projection, row), (0, 0)
        x, y = state.x - state.scroll_x, state.y - state.scroll_y
        warped = state.angle or state.shear or state.turn or projection.smooth or state.loose
        if (
            abs(state.scale_x) == abs(state.scale_y) == state.zoom == 1
            and not warped
            and abs(x) + abs(y) < FURTHEST / 2
        ):
            state, shift = state._replace(x=0.0, y=0.0, scroll_x=0.0, scroll_y=0.0), (int(x), int(y))
        key = state, projection.width, projection.height, projection.smooth, lighting, scene.art.releases, pieces
        self._kept[row] = kept = (
            old if old and old[0] == key else (key, piece_rows(scene.many, projection, lighting, state, pieces))
        )
        frame, xs, ys, *others = kept[1]
        return [frame, xs + shift[0], ys + shift[1], *others] if any(shift) else kept[1]


def rows_in_view(scene: Scene, projection: Projection) -> Rows:
    """The living, visible sprites that may touch the picture."""
    rows, states = scene.table.used(), scene.table.states()
    masks = [
        of_rows(in_view, scene.many, each, projection)[0] & (states[each] & ALIVE).view(np.bool_)
        for each in _chunks(rows)
    ]
    keep = np.concatenate(masks) if len(masks) > 1 else masks[0]
    return rows if np.count_nonzero(keep) == len(keep) else keep.nonzero()[0]


def keys_of(scene: Scene, projection: Projection, rows: Rows) -> Floats:
    """The sort keys that matter, as `Found` holds them."""
    wanted = keys_that_matter(scene, projection.sort_by_y)
    keys, every = np.empty((wanted.bit_count(), count(rows))), of_rows(sort_keys, scene.many, rows) if wanted else ()
    for index, values in enumerate([values for key, values in enumerate(every) if wanted >> key & 1]):
        keys[index] = values
    return keys


def _chunks(rows: Rows) -> list[Rows]:
    """Parts small enough that NumPy's temporary arrays stay in the processor's cache."""
    if count(rows) <= _CHUNK:
        return [rows]
    if isinstance(rows, slice):
        return [slice(at, min(at + _CHUNK, rows.stop)) for at in range(rows.start, rows.stop, _CHUNK)]
    return [rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK)]


def _filled(total: int, parts: Iterable[DrawColumns]) -> DrawColumns:
    """Parts one after another. Each is copied as it comes, while it is still in the cache."""
    columns: DrawColumns = [None] * len(COLUMNS)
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


def _interleaved(entries: Indices, sprites: DrawColumns, batches: list[_Run]) -> DrawColumns:
    """`sprites` has a row for each entry. Those of batches give way to their runs."""
    runs: list[_Run] = []
    places, first = (entries < 0).nonzero()[0], 0
    for place, entry in zip(places.tolist(), entries.take(places).tolist(), strict=True):
        if first < place:
            runs.append((sprites, first, place))
        source, start, end = batches[~entry]
        if runs and runs[-1][0] is source and runs[-1][2] == start:
            start = runs.pop()[1]
        if start < end:
            runs.append((source, start, end))
        first = place + 1
    runs.append((sprites, first, len(entries)))
    columns: DrawColumns = []
    for index, declared in enumerate(COLUMNS):
        parts = [source[index][start:end] for source, start, end in runs if source[index] is not None]
        if parts and len(parts) < len(runs):
            blank = declared.blank(max(end - start for _, start, end in runs))
            parts = [
                blank[: end - start] if each[index] is None else each[index][start:end] for each, start, end in runs
            ]
        columns.append(np.concatenate(parts) if parts else None)
    return columns
