"""What is to be drawn, and in which order.

The sprites in view have positions, in the order of their rows. An entry is a sprite's position, or else `~n` for batch
n, which is a run of one composite's pieces.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from flipcel.stage.geometry.pose import scrolling
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.pieces import PIECE, Pieces
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices, Rows, listed, subset

Z, Y, ORDER, FAMILY, OWN_ORDER = range(5)
"""The sort keys, as `pose.sort_keys` gives them."""
_FEW, _FEW_RUNS = 700, 16
_ALL_BUT_SIGN = (1 << 63) - 1
_NONE = np.zeros(0, np.intp)


class Found(NamedTuple):
    """The sprites in view."""

    rows: Rows
    keys: Floats
    """A row for each key that matters on this stage, the weightiest first, and a column for each position."""


class Arrangement(NamedTuple):
    """The sprites in view from back to front, with composites giving way to their batches."""

    entries: Indices | None
    """None stands for the sprites as they are."""
    owners: Indices
    """The row of each batch's composite."""
    bounds: list[int]
    """Where each batch begins among all the pieces, and where the last ends."""
    pieces: dict[int, Pieces]
    """By the row of their composite."""

    def sprite_rows(self, found: Found) -> Indices:
        """For each row of the draw list, the row of the sprite that it draws."""
        rows = listed(found.rows)
        if self.entries is None:
            return rows
        # Negative entries count from the end.
        lengths = np.ones(len(rows) + len(self.owners), np.intp)
        lengths[len(rows) :] = [end - start for start, end in pairwise(self.bounds)][::-1]
        return np.concatenate([rows, self.owners[::-1]])[self.entries].repeat(lengths[self.entries])


_AS_FOUND = Arrangement(None, _NONE, [0], {})


def keys_that_matter(scene: Scene, by_y: bool) -> int:
    """A bit for each."""
    attached, shuffled = scene.cells.attached, scene.shuffled
    ordered = (attached | shuffled) << ORDER | attached << FAMILY | (attached & shuffled) << OWN_ORDER
    return scene.cells.layered << Z | by_y << Y | ordered


def with_front(scene: Scene, projection: Projection, found: Found) -> Floats:
    """The keys, after one that puts a stage's own views, and the fixed sprites over them, in front of the world."""
    if projection.front_z == math.inf:
        return found.keys
    fixed, z = of_rows(scrolling, scene.many, found.rows)[0], found.keys[0] if scene.cells.layered else 0.0
    return np.concatenate([np.full((1, found.keys.shape[1]), fixed & (z >= projection.front_z), float), found.keys])


def arranged(scene: Scene, projection: Projection, found: Found) -> Arrangement:
    """Ask the composites for their pieces, and sort."""
    keys, art = with_front(scene, projection, found), scene.art
    if not (scene.composites and len(positions := scene.arrays.composite[found.rows].nonzero()[0])):
        return Arrangement(back_to_front(keys), _NONE, [0], {}) if len(keys) else _AS_FOUND
    owners, pieces, bounds = subset(found.rows, positions), {}, [0]
    for row in owners.tolist():
        composite = scene.composites[row]
        if composite._releases != art.releases:
            composite._forget_cels()
        pieces[row] = own = composite._pieces(projection)
        if composite._releases != art.releases:  # A write to a handle is slow.
            composite._releases = art.releases
        bounds.append(bounds[-1] + (len(own) if isinstance(own, bytes) else own.nbytes) // PIECE.itemsize)
    entries = np.arange(keys.shape[1])
    if projection.sort_by_y and any(bands := [scene.composites[row]._bands() for row in pieces]):
        y_key, heights, ends = len(keys) - len(found.keys) + scene.cells.layered, [], [0]
        for nth, (row, its_bands) in enumerate(zip(pieces, bands, strict=True)):
            own_y, scale = keys.item(y_key, positions.item(nth)), scene.cells.scale_y[row] if its_bands else 0.0
            for y, length in its_bands or [(0.0, bounds[nth + 1] - bounds[nth])]:
                heights.append(own_y + y * scale)
                ends.append(ends[-1] + length)
        if len(ends) > len(bounds):
            counts = [len(each) if each else 1 for each in bands]
            entries, keys, positions = _repeated(entries, keys, positions, counts)
            owners = owners.repeat(counts)
        keys[y_key][positions], bounds = heights, ends
    entries[positions] = np.arange(-1, -len(bounds), -1)
    order = back_to_front(keys)
    return Arrangement(entries if order is None else entries.take(order), owners, bounds, pieces)


def _repeated(entries: Indices, keys: Floats, positions: Indices, counts: list[int]) -> tuple[Indices, Floats, Indices]:
    """Give each band an entry in its composite's place, with that one's keys. Also returns where those are."""
    copies = np.ones(len(entries), np.intp)
    copies[positions], entries[positions] = counts, -1
    entries = entries.repeat(copies)
    return entries, keys.repeat(copies, axis=1), (entries < 0).nonzero()[0]


def back_to_front(keys: Floats) -> Indices | None:
    """Positions in order of their keys, or None if they are in order already. Equals stay as they are."""
    if not len(keys):
        return None
    if keys.shape[1] < _FEW:
        return np.lexsort(keys[::-1])
    order: Indices | None = None
    for key in keys[::-1]:
        values = key if order is None else key.take(order)
        if falls := len(values[1:]) - np.count_nonzero(values[1:] >= values[:-1]):
            # NumPy's stable sort merges runs, so it is the faster where there are few.
            step = values.argsort(kind="stable") if falls <= _FEW_RUNS else _stable_order(values + 0.0)
            order = step if order is None else order.take(step)
    return order


def _stable_order(keys: Floats) -> Indices:
    """A stable argsort, but faster: each key's lowest bits give way to its position, and values are sorted.

    It writes over the keys, which must not hold -0.
    """
    packed = keys.view(np.int64)
    packed ^= (packed >> 63) & _ALL_BUT_SIGN  # Now they compare as the floats did.
    position_bits = (1 << len(keys).bit_length()) - 1
    packed &= ~position_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= position_bits
    return packed.astype(np.intp, copy=False)
