"""One game's save, as a dict that stores each change."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flipcel.errors import naming
from flipcel.saves.slots import Slot, to_json
from flipcel.saves.watched import WatchedDict, differs, match, watch


class Storage(WatchedDict):
    """A dict of JSON values that outlives the game. Get one from `fc.storage`.

    A change is stored before the call that made it returns, also a change to a list or a dict inside.
    """

    __slots__ = ("_busy", "_is_sandboxed", "_name", "_slot", "_text", "_texts", "_unstored")

    def __init__(self, name: str, slot: Slot | None = None, is_sandboxed: Callable[[], bool] = bool) -> None:
        self._name, self._slot, self._is_sandboxed = name, slot, is_sandboxed
        self._text, self._texts = "{}", dict[str, str]()
        """The content as JSON when it was last looked at: whole, and by key."""
        self._unstored: set[str] = set()
        self._busy = False
        watch(self, {}, self)

    def __getitem__(self, key: str) -> Any:
        if differs(super().__getitem__(key)):
            self.catch_up()
        return super().__getitem__(key)

    def __setitem__(self, key: str, value: Any) -> None:
        # Games set their best score in every frame, and nearly always to what it was.
        old = super().get(key)
        is_same = (
            isinstance(value, str | int | float)
            and type(value) is type(old)
            and value == old
            and repr(value) == repr(old)
        )
        if not is_same or self._unstored:
            super().__setitem__(key, value)

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 - `dict.get` would not catch up.

    def change(self, operation: Callable[[], Any]) -> Any:
        """Do an operation on the content, store its effect, and return its result."""
        if self._busy:
            return operation()
        self.catch_up()
        self._busy = True
        try:
            return operation()
        finally:
            self._busy = False
            self._store(self._changed_keys())

    def catch_up(self) -> None:
        """Store any change that could not be seen as it was made, as through a plain list that the game kept."""
        with suppress(TypeError, ValueError, RecursionError):  # Looking closer says what is wrong.
            if self._busy or to_json(self._twin) == to_json(self) == self._text:
                return
        self._store(self._changed_keys())

    def reload(self) -> None:
        """Store what has yet to be stored, then take on the values in the slot."""
        self.catch_up()
        self._store(set())
        if self._slot and (values := self._slot.load() or {}) != self:
            kept = {key: self._twin[key] for key in values if to_json(values[key]) == self._texts.get(key)}
            self._twin.clear()
            self._twin.update(values | kept)
            self._changed_keys()

    def _changed_keys(self) -> set[str]:
        with naming(f"storage {self._name!r}"):
            match(self)
        before, self._texts = self._texts, {key: to_json(value) for key, value in self.items()}
        self._text = to_json(self)
        return {key for key, _ in before.items() ^ self._texts.items()}

    def _store(self, keys: set[str]) -> None:
        """Only changed keys are written, so that another window of the game keeps what it has stored under others."""
        if self._slot is None or self._is_sandboxed():
            return
        self._unstored |= keys
        if not self._unstored:
            return
        with self._slot.locked():
            stored = self._slot.load()
            values = dict(self) if stored is None else stored
            values |= {key: each for key, each in self.items() if key in self._unstored}
            self._slot.store({key: each for key, each in values.items() if key in self or key not in self._unstored})
            self._unstored.clear()
