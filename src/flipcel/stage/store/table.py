"""The table of sprites: its columns, and which of its rows are taken."""

import weakref
from collections.abc import Callable
from itertools import repeat
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SPRITES, FlipcelError
from flipcel.numeric import Values
from flipcel.stage.store.attributes import COLORS, COLUMNS, FEATURES
from flipcel.stage.store.rows import Rows, listed

ALIVE, RESERVED, HANDLED = 1, 2, 4
"""The bits of a row's state: it holds a sprite; it belongs to a swarm; a Sprite object stands for it."""
DEFAULTS = {name: np.asarray(default).item() for name, (default, _) in COLUMNS.items()}
_UNUSED = {name: np.broadcast_to(default, MAX_SPRITES) for name, (default, _) in COLUMNS.items()}
"""Read-only columns of defaults, which take no memory."""
_OF_FEATURE = {feature: [name for name in COLUMNS if COLUMNS[name][1] == feature] for feature in (None, *FEATURES)}


class Updater(Protocol):
    """Something that writes a column only when it is read."""

    def update(self, name: str, at: Values) -> None: ...


class Columns:
    """Each column and each feature's switch, as an attribute.

    A column that is not in use reads as its default. Call `use` or `put` to write one that may not be.
    """

    __slots__ = ("_table", *COLUMNS, *FEATURES)

    def __init__(self, table: "Table") -> None:
        self._table = table
        for feature in FEATURES:
            setattr(self, feature, False)

    def use(self, feature: str) -> None:
        for name in _OF_FEATURE[feature]:
            self._table.allocate(name)

    def put(self, name: str, at: Values, values: Values) -> None:
        self._table.allocate(name)
        getattr(self, name)[at] = values

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class _UnusedColumn:
    """For arrays of rows it gives the default alone, which spares formulas a pass."""

    def __init__(self, table: "Table", name: str) -> None:
        self._table, self._name, self._default = table, name, DEFAULTS[name]

    def __getitem__(self, rows: Rows) -> Any:
        return self._default

    def __setitem__(self, rows: Rows, values: Values) -> None:
        if isinstance(values, np.ndarray) or values != self._default:
            self._table.arrays.put(self._name, rows, values)


class _IndirectColumn:
    """Stands in for a column whose true values may be elsewhere: in a detached view, or with an updater."""

    def __init__(self, table: "Table", name: str, values: Values) -> None:
        self._table, self._name, self._values = table, name, values

    def __getitem__(self, at: Values) -> Any:
        self._table.refresh(self._name, at)
        return self._values[at]

    def __setitem__(self, at: Values, values: Values) -> None:
        self._table.refresh(self._name, at)
        self._values[at] = values
        column = self._table.memory[self._name]
        for rows, view in self._table.detached_views.get(self._name, ()):
            if type(at) is not int:
                view[:] = column[rows]
            elif rows.start <= at < rows.stop:
                view[at - rows.start] = column[at]


class _ObjectColumn:
    """A column of Python objects, for arrays of rows. It keeps them in a list, which is also its cells.

    The garbage collector cannot see into a NumPy array, so a callback held in one would keep its stage for ever.
    """

    def __init__(self, size: int) -> None:
        self.values: list[object] = [None] * size

    def __getitem__(self, rows: Rows) -> NDArray[np.object_]:
        found = self.values[rows] if isinstance(rows, slice) else [self.values[row] for row in rows.tolist()]
        return np.fromiter(found, object, len(found))

    def __setitem__(self, rows: Rows, values: object) -> None:
        column, chosen = self.values, listed(rows).tolist()
        each = np.broadcast_to(values, len(chosen)) if isinstance(values, np.ndarray) else repeat(values)
        for row, value in zip(chosen, each, strict=False):
            column[row] = value


class Lease:
    """A swarm's rows, which stay reserved while the swarm or any array lent from them exists."""

    def __init__(self, rows: slice) -> None:
        self.rows = rows


class _Lender:
    """The base of a lent array. Slices of that array keep it, and so the lease, alive."""

    def __init__(self, memory: NDArray[Any], shown: NDArray[Any], lease: Lease) -> None:
        self.memory, self.lease = memory, lease
        self.__array_interface__ = shown.__array_interface__


class Table:
    """Rows never move, and free ones hold the defaults. A column exists from its first use, so others cost nothing.

    Columns do move when the table grows. An array that the user still holds then becomes a detached view: it stays
    the true copy of its rows, and is copied to and from the column whenever that is used.
    """

    def __init__(self) -> None:
        self.state = bytearray(64)
        self.first_free = 0
        """No row before this one is free."""
        self.end = 0
        """No row from this one on is taken."""
        self.cells, self.arrays = Columns(self), Columns(self)
        """The columns for one row at a time, as memoryviews that give Python numbers; and for arrays of rows."""
        self.memory: dict[str, Any] = {}
        self.optional: list[tuple[str, Any, Any]] = []
        """The name, cells and default of each column that is in use and has a feature."""
        self.version = 0
        """It changes whenever a column is made or moves."""
        self.detached_views: dict[str, list[tuple[slice, NDArray[Any]]]] = {}
        self.updaters: dict[str, Updater] = {}
        self.on_first_use: dict[str | None, Callable[[], object]] = {}
        """By feature."""
        self._lent: weakref.WeakValueDictionary[tuple[str, int], NDArray[Any]] = weakref.WeakValueDictionary()
        self._released: list[slice] = []
        for name, column in _UNUSED.items():
            setattr(self.cells, name, _cells_of(column))
            setattr(self.arrays, name, _UnusedColumn(self, name))
        for name in _OF_FEATURE[None]:
            self.allocate(name)

    def allocate(self, name: str) -> None:
        """Put a column in use."""
        if name not in self.memory:
            size = len(self.state)
            self.memory[name] = _ObjectColumn(size) if DEFAULTS[name] is None else _UNUSED[name][:size].copy()
            self.version += 1
            if feature := COLUMNS[name][1]:
                setattr(self.cells, feature, True)
                setattr(self.arrays, feature, True)
            self._publish(name)
            if call := self.on_first_use.pop(feature, None):
                call()

    def _publish(self, name: str) -> None:
        forms = {self.arrays: self.memory[name], self.cells: _cells_of(self.memory[name])}
        indirect = name in self.detached_views or name in self.updaters
        for columns, values in forms.items():
            setattr(columns, name, _IndirectColumn(self, name, values) if indirect else values)
        if COLUMNS[name][1]:
            others = [each for each in self.optional if each[0] != name]
            self.optional = [*others, (name, getattr(self.cells, name), DEFAULTS[name])]

    def defer(self, name: str, updater: Updater | None) -> None:
        """Have an updater called before each use of a column, or with None no longer."""
        if updater:
            self.updaters[name] = updater
        else:
            del self.updaters[name]
        self._publish(name)

    def refresh(self, name: str, at: Values) -> None:
        """Bring a column's memory up to date: one row of it, or else all."""
        column = self.memory[name]
        for rows, view in self.detached_views.get(name, ()):
            if type(at) is not int:
                column[rows] = view
            elif rows.start <= at < rows.stop:
                column[at] = view[at - rows.start]
        if type(at) is not int and name in self.detached_views:
            self.detached_views[name] = [
                each for each in self.detached_views[name] if (name, each[0].start) in self._lent
            ]
            if not self.detached_views[name]:
                del self.detached_views[name]
                self._publish(name)
        if name in self.updaters:
            self.updaters[name].update(name, at)

    def column(self, name: str) -> NDArray[Any]:
        """A whole column, up to date, for reading."""
        if name not in self.memory:
            return _UNUSED[name]
        if name in self.detached_views or name in self.updaters:
            self.refresh(name, None)
        return self.memory[name]

    def reset(self, rows: Rows) -> None:
        """Give rows the defaults of the optional columns."""
        for name, _, default in self.optional:
            getattr(self.arrays, name)[rows] = default

    def states(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.state, np.uint8)

    def used(self) -> slice:
        """All rows that may hold a sprite."""
        if self._released:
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
        """Make room for `size` rows. Lent arrays that still exist become detached views."""
        old = {name: self.column(name) for name in list(self.memory)}
        size = min(max(size, len(self.state) * 5 // 4 + 256), MAX_SPRITES)
        self.state = self.state + bytes(size - len(self.state))
        self.detached_views.clear()
        for (name, _), array in self._lent.items():
            lender: Any = array.base
            self.detached_views.setdefault(name, []).append((lender.lease.rows, lender.memory))
        for name, column in old.items():
            if isinstance(column, _ObjectColumn):
                column.values += [None] * (size - len(column.values))
                continue
            self.memory[name] = np.concatenate([column, _UNUSED[name][len(column) : size]])
            self._publish(name)
        self.version += 1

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
        if array is None or lease.rows.start == lease.rows.stop:
            self.allocate(name)
            memory = self.column(name)[lease.rows]
            array = channels(memory) if name in COLORS else memory
            if len(memory):
                array = self._lent[name, lease.rows.start] = np.asarray(_Lender(memory, array, lease))
        return array

    def _free_released(self) -> None:
        while self._released:
            rows = self._released.pop()
            states = self.states()[rows]
            states &= ALIVE | HANDLED
            if self.optional:
                self.reset(np.flatnonzero(states == 0) + rows.start)
            self.first_free = min(self.first_free, rows.start)


def channels(colors: NDArray[Any]) -> NDArray[np.uint8]:
    """Stored colours as rows of red, green, blue and alpha."""
    return colors.view(np.uint8).reshape(-1, 4)


def _cells_of(column: NDArray[Any] | _ObjectColumn) -> Any:
    if isinstance(column, _ObjectColumn):
        return column.values
    return column if column.dtype == object else column.data
