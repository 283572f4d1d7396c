"""Storage: a column an attribute, a row a sprite."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SPRITES, FlipcelError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = Indices | slice

NUMBERS = {"x": 0.0, "y": 0.0, "z": 0.0, "angle": 0.0, "scale_x": 1.0, "scale_y": 1.0, "alpha": 1.0, "parallax": 1.0}
SWITCHES = {"flip_x": False, "flip_y": False, "visible": True, "additive": False, "fixed": False}
DEFAULTS: dict[str, Any] = {
    **NUMBERS,
    **SWITCHES,
    "tint": np.full(4, 255, np.uint8),
    "repeat_x": False,
    "repeat_y": False,
    # Equal z draws by `order`. `life` counts a row's removals, so that a group can tell its member from the next.
    "order": np.int64(0),
    "life": np.uint32(0),
    # See playback.py.
    "track": np.intp(0),
    "start": 0.0,
    "speed": 1.0,
    "paused": False,
    "rate": 1.0,
    "realtime": False,
    # See events.py.
    "listeners": None,
    "listening": False,
    "heard": 0.0,
    "fresh": False,
    # See links.py.
    "parent": np.intp(-1),
    "carries": False,
    "socket": np.int32(0),
    "upright": False,
}
_ALWAYS = ("x", "y", "order", "life", "track", "start")

ALIVE, RESERVED, HANDLED = 1, 2, 4
"""The bits of a row's state: it holds a sprite; it belongs to a swarm; a Sprite object stands for it."""


class Lease:
    """A swarm's rows, which stay reserved while the swarm or any array lent from them exists."""

    def __init__(self, rows: slice) -> None:
        self.rows = rows


class _Lender:
    """The base of a lent array. Slices of that array keep it, and so the lease, alive."""

    def __init__(self, memory: NDArray[Any], lease: Lease) -> None:
        self.memory, self.lease = memory, lease
        self.__array_interface__ = memory.__array_interface__


class Table:
    """Rows never move, and free ones hold the defaults. A column exists from its first use, so others cost nothing.

    Columns do move when the table grows. An array that the user still holds then becomes a stray: it stays the
    true copy of its rows, and is copied to and from the column whenever that is used.
    """

    def __init__(self) -> None:
        self.state = bytearray(64)
        self.first_free = 0
        """No row before this one is free."""
        self.end = 0
        """No row from this one on is taken."""
        self.columns: dict[str, NDArray[Any]] = {}
        self.cells: dict[str, Any] = {}
        """The columns of numbers and switches as memoryviews, which are faster for one value."""
        self.optional: list[str] = []
        self.strays: dict[str, list[tuple[slice, NDArray[Any]]]] = {}
        self._lent: weakref.WeakValueDictionary[tuple[str, int], NDArray[Any]] = weakref.WeakValueDictionary()
        self._released: list[slice] = []
        for name in _ALWAYS:
            self.column(name)

    def column(self, name: str) -> NDArray[Any]:
        """The whole column, up to date. Use `write` to change it."""
        if name not in self.columns:
            self._allocate(name)
            if name not in _ALWAYS:
                self.optional.append(name)
        elif name in self.strays:
            for rows, memory in self.strays[name]:
                self.columns[name][rows] = memory
            self._keep_strays(name, [stray for stray in self.strays[name] if (name, stray[0].start) in self._lent])
        return self.columns[name]

    def _allocate(self, name: str) -> None:
        default = np.asarray(DEFAULTS[name])
        column = self.columns[name] = np.full((len(self.state), *default.shape), default)
        self.cells[name] = column if default.ndim or default.dtype == object else memoryview(column)  # type: ignore[arg-type]

    def _keep_strays(self, name: str, strays: list[tuple[slice, NDArray[Any]]]) -> None:
        self.strays[name] = strays
        if not strays:
            del self.strays[name]

    def read(self, name: str, rows: Rows) -> Any:
        """Some rows' values, or the default alone if the column is not in use."""
        if name not in self.columns:
            return DEFAULTS[name]
        return self.column(name)[rows] if type(rows) is slice else self.column(name).take(rows, axis=0)

    def write(self, name: str, rows: Rows, values: Any) -> None:
        column = self.column(name)
        column[rows] = values
        for stray_rows, memory in self.strays.get(name, ()):
            memory[:] = column[stray_rows]

    def get(self, name: str, row: int) -> Any:
        for rows, memory in self.strays.get(name, ()):
            if rows.start <= row < rows.stop:
                return memory.data[row - rows.start] if memory.ndim == 1 else memory[row - rows.start]
        return self.cells[name][row] if name in self.cells else DEFAULTS[name]

    def put(self, name: str, row: int, value: Any) -> None:
        if name not in self.cells:
            self.column(name)
        self.cells[name][row] = value
        for rows, memory in self.strays.get(name, ()):
            if rows.start <= row < rows.stop:
                memory[row - rows.start] = value

    def reset(self, rows: Rows) -> None:
        for name in ("x", "y", *self.optional):
            self.write(name, rows, DEFAULTS[name])

    def states(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.state, np.uint8)

    def used(self) -> slice:
        """All rows that may hold a sprite."""
        self._free_released()
        if self.end and not self.state[self.end - 1]:
            self.end = len(self.state[: self.end].rstrip(b"\0"))
        return slice(0, self.end)

    def find_room(self, count: int) -> int:
        """The first of `count` free rows in a run. They may reach past the table's end, which must then grow."""
        self._free_released()
        first = self.state.find(bytes(count), self.first_free) if count <= len(self.state) else -1
        first = self.used().stop if first < 0 else first
        if first + count > MAX_SPRITES:
            raise FlipcelError(f"{count:,} more sprites would pass a stage's limit of {MAX_SPRITES:,}; add fewer")
        return first

    def grow(self, size: int) -> None:
        """Make room for `size` rows. Lent arrays that still exist become strays."""
        old = {name: self.column(name) for name in list(self.columns)}
        self.state = self.state + bytes(max(size, len(self.state) * 5 // 4 + 256) - len(self.state))
        for name, column in old.items():
            self._allocate(name)
            self.columns[name][: len(column)] = column
        self.strays.clear()
        for (name, _), array in self._lent.items():
            lender: Any = array.base
            self.strays.setdefault(name, []).append((lender.lease.rows, lender.memory))

    def reserve(self, rows: slice) -> Lease:
        self.states()[rows] = RESERVED
        self.end = max(self.end, rows.stop)
        lease = Lease(rows)
        # The collector may run this at any moment, so it only leaves a note.
        weakref.finalize(lease, self._released.append, rows).atexit = False
        return lease

    def lend(self, name: str, lease: Lease) -> NDArray[Any]:
        """A swarm's part of a column, for the user to write to."""
        array = self._lent.get((name, lease.rows.start))
        if array is None:
            array = self._lent[name, lease.rows.start] = np.asarray(_Lender(self.column(name)[lease.rows], lease))
        return array

    def _free_released(self) -> None:
        while self._released:
            rows = self._released.pop()
            states = self.states()[rows]
            states &= ALIVE | HANDLED
            if self.optional or self.strays:
                self.reset(np.flatnonzero(states == 0) + rows.start)
            self.first_free = min(self.first_free, rows.start)


def varies(values: object) -> bool:
    """Whether these are an array with a value a sprite, rather than one value for all."""
    return type(values) is np.ndarray


def wrapped(whole: Floats, period: Any) -> Floats:
    """`whole % period` for whole numbers, exactly, and several times faster."""
    passed: Floats = whole / period
    np.floor(passed, out=passed)
    passed *= period
    return np.subtract(whole, passed, out=passed)


def subset(rows: Rows, chosen: Indices) -> Indices:
    """Some of these rows, by their positions among them."""
    if isinstance(rows, slice):
        return chosen + rows.start if rows.start else chosen
    return rows.take(chosen)


def listed(rows: Rows) -> Indices:
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def expand(counts: Indices) -> tuple[Indices, Indices]:
    """For counts (2, 3): the owners (0, 0, 1, 1, 1) and the places within them (0, 1, 0, 1, 2)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts).take(owners)
