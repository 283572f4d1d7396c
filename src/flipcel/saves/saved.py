"""One game's save: a dict of plain values, kept in step with its slot."""

import json
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Self

from flipcel.errors import FlipcelError, naming
from flipcel.saves.slots import Slot, Texts
from flipcel.saves.values import ABSENT, as_json, merged, snapshot

_RETRY_SECONDS = 0.5
_LOOK_SECONDS = 0.001
"""A loop that reads the save looks for another copy's changes no more often than this."""
_SHORT_TEXT = 1000
"""Characters. Writing so short a save as JSON in each frame costs nothing, and sees a 1 become True."""


class Storage(dict[str, Any]):
    """A dict of JSON values that outlives the game. Get one from `fc.storage`.

    Setting or deleting one of its keys is stored at once. A change inside a list or a dict that it holds is stored at
    the end of the frame.
    """

    def __init__(self, name: str, slot: Slot | None = None, is_sandboxed: Callable[[], bool] = bool) -> None:
        self._name, self._slot, self._is_sandboxed = name, slot, is_sandboxed
        self._texts: Texts = {}
        """Our values when they were last looked at."""
        self._snapshot: object = {}
        self._unstored: set[str] = set()
        self._stored: Texts = {}
        """The slot's values when it was last read or written."""
        self._base: Texts = {}
        """The stored values that ours started from. Where `_stored` differs, another copy of the game has written."""
        self._stamp: object = None
        self._next_look = self._next_try = 0.0
        self._has_warned = False

    def __getitem__(self, key: str) -> Any:
        self._freshen([key])
        return super().__getitem__(key)

    def __contains__(self, key: Any) -> bool:
        self._freshen([key])
        return super().__contains__(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __ior__(self, values: Any) -> Self:  # type: ignore[override, misc]
        self.update(values)
        return self

    def __reduce_ex__(self, _: object) -> Any:
        return dict, (dict(self),)

    def get(self, key: str, default: Any = None, /) -> Any:
        """The key's value, or `default` if it has none."""
        self._freshen([key])
        return super().get(key, default)

    def setdefault(self, key: str, default: Any = None, /) -> Any:
        """The key's value. If it has none, it is set to `default` first."""
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, /, *values: Any, **more: Any) -> None:
        """Set several keys in one write. If one value is refused, none is set."""
        given = dict(*values, **more)
        with naming(f"storage {self._name!r}"):
            texts = {key: as_json(key, value) for key, value in given.items()}
        self._freshen(given)
        super().update(given)
        if not texts.items() <= self._texts.items():  # Games set their best score in every frame, to what it was.
            self._store_changes()

    def pop(self, key: str, /, *default: Any) -> Any:
        """Delete a key, and return its value."""
        self._freshen([key])
        value = super().pop(key, *default)
        if key in self._texts:
            self._store_changes()
        return value

    def popitem(self) -> tuple[str, Any]:
        """Delete the newest key, and return it with its value."""
        item = super().popitem()
        self._store_changes()
        return item

    def clear(self) -> None:
        """Delete every key."""
        self._freshen(None)
        super().clear()
        self._store_changes()

    def _reopen(self) -> None:
        """Take up what is stored. If nothing is, as when the author has deleted the file, start empty."""
        try:
            if self._slot and not self._read(self._slot) and not self._unstored:
                self._stored = {}
        except OSError as error:
            self._warn(error)
        self._take_up(None)

    def _end_frame(self, *, last: bool = False) -> None:
        """Store the changes inside lists and dicts, and take up another copy's. The `last` frame must miss nothing."""
        faults = []
        if last or self._may_have_changed() or (self._unstored and time.monotonic() >= self._next_try):
            faults = self._store_changes(in_any_case=last)
        self._next_look = 0.0
        self._freshen(None)
        with naming(f"storage {self._name!r}"):
            for fault in faults:
                raise fault

    def _may_have_changed(self) -> bool:
        with suppress(ValueError, TypeError):  # As from comparing a NumPy array.
            return self != self._snapshot or sum(map(len, self._texts.values())) < _SHORT_TEXT
        return True

    def _store_changes(self, *, in_any_case: bool = False) -> list[FlipcelError]:
        """Store each value that has changed. Return the faults of those that cannot be stored."""
        texts, faults = {}, []
        for key, value in self.items():
            try:
                texts[key] = as_json(key, value)
            except FlipcelError as error:
                faults.append(error)
                texts[key] = self._texts.get(key, "null")
        changed = {key for key, _ in texts.items() ^ self._texts.items()}
        self._texts, self._snapshot = texts, None if faults else snapshot(self)
        if self._slot and not self._is_sandboxed():
            self._unstored |= changed
            if self._unstored and (changed or in_any_case or time.monotonic() >= self._next_try):
                self._write(self._slot)
        return faults

    def _write(self, slot: Slot) -> None:
        """Only our changed keys are written, so that what another copy has stored under others stays."""
        keys = [key for key in self._texts | self._base if key in self._unstored]
        try:
            with slot.locked():
                self._read(slot)
                self._take_up(keys)
                _copy_keys(keys, self._texts, stored := dict(self._stored))
                slot.store(stored)
                self._stamp = slot.stamp()
        except (OSError, FlipcelError) as error:
            self._warn(error)
        else:
            _copy_keys(keys, stored, self._base)
            self._stored, self._unstored = stored, set()

    def _read(self, slot: Slot) -> bool:
        """Whether anything is stored. The stamp is taken first, so that a write meanwhile is seen next time."""
        self._stamp = slot.stamp()
        if (stored := slot.load()) is not None:
            self._stored = stored
        return stored is not None

    def _warn(self, error: Exception) -> None:
        self._next_try = time.monotonic() + _RETRY_SECONDS
        if not self._has_warned:
            self._has_warned = True
            message = f"storage {self._name!r}: {error}; the game keeps its values, and tries again to store them"
            warnings.warn(message, stacklevel=2)

    def _freshen(self, keys: Iterable[str] | None) -> None:
        """Take up what another copy has stored. A read takes up only its own key, since the game may be in a loop."""
        if not self._slot or self._is_sandboxed():
            return
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            if self._slot.stamp() != self._stamp:
                with suppress(OSError, FlipcelError):  # The next write says what is wrong.
                    self._read(self._slot)
        self._take_up(keys)

    def _take_up(self, keys: Iterable[str] | None) -> None:
        """Merge the stored values of these keys, or of all, into ours."""
        if keys is None:
            keys = () if self._stored == self._base else self._stored | self._base
        for key in [key for key in keys if self._stored.get(key) != self._base.get(key)]:
            with suppress(FlipcelError):  # Ours cannot be saved, as the frame's end will say.
                self._merge(key)

    def _merge(self, key: str) -> None:
        mine = super().get(key, ABSENT)
        if mine is not ABSENT and as_json(key, mine) != self._texts.get(key):
            self._unstored.add(key)
        base, theirs = (json.loads(each[key]) if key in each else ABSENT for each in (self._base, self._stored))
        if (value := merged(base, mine, theirs)) is ABSENT:
            super().pop(key, None)
            self._texts.pop(key, None)
        else:
            super().__setitem__(key, value)
            self._texts[key] = as_json(key, value)
        _copy_keys([key], self._stored, self._base)


def _copy_keys(keys: Iterable[str], source: Texts, target: Texts) -> None:
    """Those that the source lacks are deleted."""
    for key in keys:
        if key in source:
            target[key] = source[key]
        else:
            target.pop(key, None)
