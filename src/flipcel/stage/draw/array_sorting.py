"""Sorting by several keys, on NumPy alone."""

import numpy as np

from flipcel.stage.draw.entries import Keys
from flipcel.stage.store.rows import Floats, Indices

_FEW = 400
_ALL_BUT_SIGN = (1 << 63) - 1


def back_to_front(keys: Keys) -> Indices | None:
    """A `Sorter`."""
    if len(keys) and keys.shape[1] < _FEW:
        return np.lexsort(keys[::-1])
    order: Indices | None = None
    for key in keys[::-1]:
        values = key if order is None else key.take(order)
        if np.count_nonzero(values[1:] >= values[:-1]) < len(values) - 1:
            step = _stable_order(values + 0.0)  # The sum is an array of our own, and never -0.
            order = step if order is None else order.take(step)
    return order


def _stable_order(keys: Floats) -> Indices:
    """A stable argsort, but faster: each key's lowest bits give way to its position, and values are sorted."""
    packed = keys.view(np.int64)
    packed ^= (packed >> 63) & _ALL_BUT_SIGN  # Now they compare as the floats did.
    position_bits = (1 << len(keys).bit_length()) - 1
    packed &= ~position_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= position_bits
    return packed.astype(np.intp, copy=False)
