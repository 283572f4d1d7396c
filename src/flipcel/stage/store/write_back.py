"""An attribute's values when they are not one piece of a column."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.numeric import Values

Reader = Callable[[], NDArray[Any]]
Writer = Callable[[NDArray[Any], Any], None]


class WriteBackArray(np.ndarray[Any, Any]):
    """A copy, on which a write is never lost: item assignment and `+=` reach the sprites, and the rest raises.

    All that is made from it, slices included, is a plain array.
    """

    _read: Reader | None = None
    _write: Writer

    @classmethod
    def of(cls, read: Reader, write: Writer) -> "WriteBackArray":
        """`write` takes all the values, and the positions of those that were assigned."""
        values = read()
        array = values.view(cls)
        array.flags.writeable = False
        array._read, array._write = read, write
        return array

    def __getitem__(self, key: Any) -> Any:
        return self.view(np.ndarray)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._read is None:
            self.view(np.ndarray)[key] = value
            return
        values = self._read()
        assigned = np.zeros(values.shape, np.bool_)
        values[key], assigned[key] = value, True
        self._store(values, np.unique(assigned.nonzero()[0]))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        written = inputs[:1] if method == "at" else options.get("out", ())
        fresh = {id(each): (each, each._read()) for each in written if isinstance(each, WriteBackArray) and each._read}

        def plain(each: object) -> Any:
            if id(each) in fresh:
                return fresh[id(each)][1]
            return each.view(np.ndarray) if isinstance(each, WriteBackArray) else each

        options = {name: tuple(map(plain, each)) if name == "out" else plain(each) for name, each in options.items()}
        result = getattr(ufunc, method)(*map(plain, inputs), **options)
        for array, values in fresh.values():
            array._store(values, slice(None))
        return written[0] if fresh and method != "at" and len(written) == 1 else result

    def _store(self, values: NDArray[Any], positions: Values) -> None:
        self._write(values, positions)
        assert self.base is not None
        self.base[...] = values

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))
