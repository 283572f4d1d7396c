"""An array that is appended to."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


class Growing:
    """`values` holds all that was appended. It is a new view after each append."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._room: NDArray[Any] = np.zeros((16, *row_shape), dtype)
        self.values = self._room[:0]

    def append(self, rows: ArrayLike) -> int:
        """Add rows, and return the index of the first."""
        new = np.asarray(rows, self._room.dtype)
        first, end = len(self.values), len(self.values) + len(new)
        if end > len(self._room):
            self._room = np.zeros((end * 3 // 2, *self._room.shape[1:]), self._room.dtype)
            self._room[:first] = self.values
        self._room[first:end] = new
        self.values = self._room[:end]
        return first
