"""What is to be drawn, and in which order.

An entry is a sprite's row, or else `~n` for batch n. A batch is (row, first piece, count): some of a composite's
pieces.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.geometry.view import View
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices, Rows, listed, subset

Z, Y, ORDER, FAMILY, OWN_ORDER = range(5)
"""The sort keys, as `pose.sort_keys` gives them."""
_FEW = 200
_NO_BATCHES, _NO_PIECES = np.zeros((0, 3), np.intp), np.zeros(0, PIECE)

Keys = dict[int, Floats]
"""Those keys that matter on this stage, the weightiest first."""


class Entries(NamedTuple):
    entries: Rows
    batches: Indices = _NO_BATCHES
    pieces: NDArray[Any] = _NO_PIECES
    added: int = 0
    """How many more rows there are to draw than entries."""


def keys_that_matter(scene: Scene, by_y: bool) -> list[int]:
    c = scene.cells
    matters = c.layered, by_y, scene.shuffled or c.attached, c.attached, c.attached and scene.shuffled
    return [key for key in range(5) if matters[key]]


def arranged(scene: Scene, view: View, rows: Rows, keys: Keys, composites: list[int]) -> Entries:
    """The rows in view from back to front. Those at the positions in `composites` give way to their batches."""
    if not composites:
        return Entries(back_to_front(rows, keys))
    entries, batches, first = listed(rows), [], 0
    buffers: list[Any] = []
    extra: list[tuple[int, float]] = []
    for position in composites:
        row = entries.item(position)
        composite = scene.composites[row]
        if composite._releases != scene.art.releases:
            composite._forget_cels()
        buffers.append(pieces := composite._pieces(view))
        composite._releases = scene.art.releases
        count = len(pieces) if isinstance(pieces, np.ndarray) else len(pieces) // PIECE.itemsize
        if Y in keys and (bands := composite._bands()):
            for y, length in bands:
                extra.append((position, keys[Y].item(position) + y * scene.cells.scale_y[row]))
                batches.append((row, first, length))
                first += length
            count = 0
        entries[position] = ~len(batches)
        batches.append((row, first, count))
        first += count
    if extra:
        entries, keys = _with_bands(entries, keys, len(batches), extra)
    pieces = np.frombuffer(b"".join(buffers), PIECE)
    return Entries(back_to_front(entries, keys), np.array(batches, np.intp), pieces, first - len(batches))


def _with_bands(entries: Indices, keys: Keys, batches: int, bands: list[tuple[int, float]]) -> tuple[Indices, Keys]:
    """Give each band an entry just before its composite's, with that one's keys but for its own `y`."""
    positions, ys = zip(*bands, strict=True)
    numbers = np.setdiff1d(np.arange(batches), ~entries[entries < 0], assume_unique=True)
    keys = {
        key: np.insert(values, positions, ys if key == Y else values[list(positions)]) for key, values in keys.items()
    }
    return np.insert(entries, positions, ~numbers), keys


def back_to_front(rows: Rows, keys: Keys) -> Rows:
    """The rows in order of their keys. Equals stay as they are."""
    if not keys:
        return rows
    columns = list(keys.values())[::-1]
    if len(columns[0]) < _FEW:
        return subset(rows, np.lexsort(columns))
    order: Indices | None = None
    for key in columns:
        values = key if order is None else key.take(order)
        if not (values[1:] >= values[:-1]).all():
            step = _stable_order(values + 0.0)  # The sum is an array of our own, and never -0.
            order = step if order is None else order.take(step)
    return rows if order is None else subset(rows, order)


def _stable_order(keys: Floats) -> Indices:
    """A stable argsort, ten times faster: each key's lowest bits give way to its position, and values are sorted."""
    packed = keys.view(np.int64)
    packed ^= (packed >> 63) & np.iinfo(np.int64).max  # Now they compare as the floats did.
    position_bits = (1 << len(keys).bit_length()) - 1
    packed &= ~position_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= position_bits
    return packed.astype(np.intp, copy=False)
