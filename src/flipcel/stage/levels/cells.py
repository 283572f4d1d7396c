"""The cells of a tile layer on a stage, and the array through which a game writes to them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.maps.model import TileLayer


def checked_numbers(values: object, count: int) -> NDArray[Any]:
    """The values as an array, if each is -1 or one of `count` frame numbers."""
    try:
        numbers = np.asarray(values)
    except ValueError:
        raise FlipcelError("a grid's rows must all be as long; fill the short ones with -1") from None
    if numbers.dtype.kind not in "iuf" or (numbers.dtype.kind == "f" and (numbers != np.floor(numbers)).any()):
        raise FlipcelError(f"a grid holds frame numbers, with -1 for empty, not {values!r:.60}")
    for extreme in (numbers.min(), numbers.max()) if numbers.size else ():
        if not -1 <= extreme < count:
            raise FlipcelError(f"no tile {extreme}: the sheet has {count} frames, 0 to {count - 1}, and -1 is empty")
    return numbers


class LayerCells:
    """A layer's numbers and flags. They are the map's own arrays until a game asks for the grid."""

    __slots__ = ("_count", "_grid", "_lines", "flags", "flat", "numbers")

    def __init__(self, layer: TileLayer) -> None:
        self._count = [len(layer.tileset.sheet)]  # In a list, for the grid to share.
        self._grid: TileGrid | None = None
        self._lines: list[memoryview] = []
        self._hold(layer.numbers, layer.flags)

    def _hold(self, numbers: NDArray[Any], flags: NDArray[np.uint8] | None) -> None:
        self.numbers, self.flags = numbers, flags
        self.flat = numbers.reshape(-1).data
        """The numbers row by row, for plain Python to read."""
        if self._lines:
            self._lines.clear()
            self.lines()

    def lines(self) -> list[memoryview]:
        """`flat` cut into rows, which are quicker still. The list is made at first use, and then kept up to date."""
        if not self._lines:
            rows, columns = self.numbers.shape
            self._lines += (self.flat[row * columns : (row + 1) * columns] for row in range(rows))
        return self._lines

    @property
    def grid(self) -> "TileGrid":
        if self._grid is None:
            self._hold(self.numbers.copy(), None if self.flags is None else self.flags.copy())
            self._grid = self.numbers.view(TileGrid)
            self._grid.owner = self.numbers, self.flags, self._count
        return self._grid

    @property
    def count(self) -> int:
        """How many frames the sheet has."""
        return self._count[0]

    def check_number(self, number: int) -> None:
        """Refuse a tile that arithmetic on the grid has put there."""
        if number >= self.count:
            raise FlipcelError(f"the grid holds tile {number}, but the sheet has {self.count} frames")

    def recount(self, count: int) -> None:
        """Follow a sheet that has been reloaded. The cells of frames that it has lost become empty."""
        if count < self.count:
            self.grid[self.numbers >= count] = -1
        self._count[0] = min(count, np.iinfo(self.numbers.dtype).max)


class TileGrid(np.ndarray[Any, np.dtype[Any]]):
    """A NumPy array that checks what is written to it, and clears the flips of those cells. So do its views."""

    owner: tuple[NDArray[Any], NDArray[np.uint8] | None, list[int]] | None = None

    def __array_finalize__(self, parent: object) -> None:
        owner = getattr(parent, "owner", None)
        self.owner = owner if owner and self.dtype == owner[0].dtype and np.may_share_memory(self, owner[0]) else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """The results of arithmetic are plain arrays and numbers."""
        return array[()] if return_scalar else array if isinstance(array, TileGrid) else np.asarray(array)

    def __setitem__(self, key: Any, values: Any) -> None:
        if self.owner is None:
            return super().__setitem__(key, values)
        numbers, flags, (count,) = self.owner
        super().__setitem__(
            key, values if type(values) is int and -1 <= values < count else checked_numbers(values, count)
        )
        if flags is not None:
            start = (self.__array_interface__["data"][0] - numbers.__array_interface__["data"][0]) // self.itemsize
            np.ndarray(self.shape, np.uint8, flags, start, [each // self.itemsize for each in self.strides])[key] = 0
        return None

    def fill(self, value: object) -> None:
        self[...] = value

    def __repr__(self) -> str:
        return repr(np.asarray(self))
