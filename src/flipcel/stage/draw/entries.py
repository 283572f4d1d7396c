"""What is to be drawn, and in which order.

The sprites in view have positions, in the order of their rows. The composites' pieces follow, one after another.
An entry is a sprite's position, or else `~n` for batch n, which is a run of one composite's pieces.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from flipcel.stage.geometry.view import View
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices

Z, Y, ORDER, FAMILY, OWN_ORDER = range(5)
"""The sort keys, as `pose.sort_keys` gives them."""
_PIECE_BYTES = PIECE.itemsize

Keys = Floats
"""A row for each key that matters on this stage, the weightiest first, and a column for each position."""
Sorter = Callable[[Keys], Indices | None]
"""It gives positions in order of their keys, or None if they are in order already. Equals stay as they are."""
Found = tuple[Keys, Indices, Indices]
"""The keys of the sprites in view, and the positions and the rows of the composites among them."""
Entries = tuple[Indices | None, list[int], list[int], list[Any]]
"""The entries, or None for the sprites as they stand; the positions that bound the batches; those that bound each
composite's pieces; and those pieces."""
Columns = list[Any]
"""The draw list's arrays, in the order in which it declares them."""


def keys_that_matter(scene: Scene, by_y: bool) -> list[int]:
    c, keys = scene.cells, [Z] if scene.cells.layered else []
    if by_y:
        keys.append(Y)
    if c.attached:
        keys += [ORDER, FAMILY, OWN_ORDER] if scene.shuffled else [ORDER, FAMILY]
    elif scene.shuffled:
        keys.append(ORDER)
    return keys


def arranged(scene: Scene, view: View, wanted_keys: list[int], found: Found, back_to_front: Sorter) -> Entries:
    """The sprites in view from back to front, with composites giving way to their batches."""
    keys, positions, rows = found
    count, art = keys.shape[1], scene.art
    bounds, end = [count], count
    if not len(rows):
        return back_to_front(keys), bounds, bounds, []
    composites, buffers = list(map(scene.composites.__getitem__, rows.tolist())), []
    for composite in composites:
        if composite._releases != art.releases:
            composite._forget_cels()
        buffers.append(pieces := composite._pieces(view))
        composite._releases = art.releases
        end += (len(pieces) if type(pieces) is bytes else pieces.nbytes) // _PIECE_BYTES  # type: ignore[union-attr]
        bounds.append(end)
    entries, batches = np.arange(count), bounds
    if Y in wanted_keys and any(bands := [composite._bands() for composite in composites]):
        batches, heights, y_key = [count], [], wanted_keys.index(Y)
        for nth, its_bands in enumerate(bands):
            own_y, end = keys.item(y_key, positions.item(nth)), bounds[nth]
            scale = scene.cells.scale_y[rows.item(nth)] if its_bands else 0.0
            for y, length in its_bands or [(0.0, bounds[nth + 1] - end)]:
                heights.append(own_y + y * scale)
                batches.append(end := end + length)
            assert end == bounds[nth + 1], "bands must cover their pieces"
        if len(batches) > len(bounds):
            entries, keys, positions = _repeated(entries, keys, positions, [len(each) if each else 1 for each in bands])
        keys[y_key][positions] = heights
    entries[positions] = np.arange(-1, -len(batches), -1)
    order = back_to_front(keys)
    return entries if order is None else entries.take(order), batches, bounds, buffers


def _repeated(entries: Indices, keys: Keys, positions: Indices, counts: list[int]) -> tuple[Indices, Keys, Indices]:
    """Give each band an entry in its composite's place, with that one's keys. Also returns where those are."""
    copies = np.ones(len(entries), np.intp)
    copies[positions], entries[positions] = counts, -1
    entries = entries.repeat(copies)
    return entries, keys.repeat(copies, axis=1), (entries < 0).nonzero()[0]
