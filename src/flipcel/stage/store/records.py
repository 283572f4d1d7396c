"""A small growing table, for facts that formulas look up by number."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Records:
    """Each column is an attribute of `arrays`, and as a memoryview of `cells`."""

    def __init__(self, **types: DTypeLike) -> None:
        self.cells, self.arrays = SimpleNamespace(), SimpleNamespace()
        self.version = 0
        """It changes whenever a column moves, or a switch changes."""
        self._names, self._room, self._end = list(types), 16, 0
        self._free: dict[int, list[int]] = {}
        for name, dtype in types.items():
            self.replace(name, np.zeros(self._room, dtype))

    def replace(self, name: str, column: NDArray[Any]) -> None:
        setattr(self.arrays, name, column)
        setattr(self.cells, name, column.data)
        self.version += 1

    def switch(self, name: str, value: bool) -> None:
        """Set a fact about all the records."""
        if getattr(self.cells, name, None) != value:
            setattr(self.arrays, name, value)
            setattr(self.cells, name, value)
            self.version += 1

    def cover(self, end: int) -> None:
        """Have at least that many records."""
        if end > self._room:
            self._room = end * 3 // 2
            for name in self._names:
                old = getattr(self.arrays, name)
                self.replace(name, np.concatenate([old, np.zeros((self._room - len(old), *old.shape[1:]), old.dtype)]))

    def take(self, count: int) -> int:
        """The first of a run of records that nothing uses."""
        if free := self._free.get(count.bit_length()):
            return free.pop()
        first, self._end = self._end, self._end + (1 << count.bit_length())
        self.cover(self._end)
        return first

    def release(self, first: int, count: int) -> None:
        self._free.setdefault(count.bit_length(), []).append(first)
