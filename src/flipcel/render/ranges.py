"""Handing out runs of a line and taking them back: a shelf's pixels, a page's rows, a table's rows."""

from bisect import bisect


class FreeRanges:
    """The unused runs from 0 to `size`. Neighbours merge, so room never stays cut up after it is given back."""

    def __init__(self, size: int = 1 << 62) -> None:
        self._size = size
        self._free = [(0, size)]

    def take(self, length: int, align: int = 1) -> int | None:
        """The start of the first free run that is long enough, which is then in use."""
        for index, (first, end) in enumerate(self._free):
            start = first + -first % align
            if start + length <= end:
                rest = (first, start), (start + length, end)
                self._free[index : index + 1] = [run for run in rest if run[0] < run[1]]
                return start
        return None

    def give(self, start: int, length: int) -> None:
        """Take back a run that was in use."""
        free, end = self._free, start + length
        first = after = bisect(free, (start, end))
        if first and free[first - 1][1] == start:
            first -= 1
            start = free[first][0]
        if after < len(free) and free[after][0] == end:
            end = free[after][1]
            after += 1
        free[first:after] = [(start, end)]

    @property
    def longest(self) -> int:
        """The length of the longest free run."""
        return max((end - start for start, end in self._free), default=0)

    @property
    def end(self) -> int:
        """Where the last run in use ends, or 0 if none is."""
        return self._free[-1][0] if self._free and self._free[-1][1] == self._size else self._size
