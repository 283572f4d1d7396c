"""One game's save: a dict of plain values, kept in step with its slot."""

import json
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Self

from flipcel.errors import FlipcelError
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

    def __init__(self, name: str, slot: Slot | None = None, is_sandboxed: Callable[[], bool] = lambda: False) -> None:
        self._name, self._slot, self._is_sandboxed = name, slot, is_sandboxed
        self._texts: Texts = {}
        """Our values when they were last looked at."""
        self._snapshot: object = None
        """For a long save, a copy of those values, which is quicker to compare than JSON is to write."""
        self._unstored: set[str] = set()
        """The keys whose changes have not reached the slot."""
        self._base: Texts = {}
        """The stored values that ours started from. Where the slot's differ, another copy of the game has written."""
        self._next_look = self._next_try = 0.0

    def __getitem__(self, key: str) -> Any:
        self._freshen([key])
        return super().__getitem__(key)

    def __contains__(self, key: Any) -> bool:
        self._freshen([key])
        return super().__contains__(key)

    def __setitem__(self, key: str, value: object) -> None:
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __ior__(self, values: Any) -> Self:  # type: ignore[override, misc]
        self.update(values)
        return self

    def __reduce_ex__(self, _: object) -> Any:
        return dict, (dict(self),)

    def get(self, key: str, default: object = None, /) -> Any:
        """The key's value, or `default` if it has none."""
        self._freshen([key])
        return super().get(key, default)

    def setdefault(self, key: str, default: object = None, /) -> Any:
        """The key's value. If it has none, it is set to `default` first."""
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, /, *values: object, **more: object) -> None:
        """Set several keys in one write. If one value is refused, none is set."""
        given = dict(*values, **more)
        texts = {key: as_json(self._name, key, value) for key, value in given.items()}
        self._freshen(given)
        super().update(given)
        if not texts.items() <= self._texts.items():  # Games set their best score in every frame, to what it was.
            self._store_changes()

    def pop(self, key: str, /, *default: object) -> Any:
        """Delete a key, and return its value."""
        self._freshen([key])
        value = super().pop(key, *default)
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
        with suppress(OSError):  # The first write says what is wrong.
            if self._slot and not self._slot.load() and not self._unstored:
                self._slot.texts = {}
        self._freshen(None)

    def _end_frame(self, *, last: bool = False) -> list[FlipcelError]:
        """Store the changes inside lists and dicts, and take up another copy's. The `last` frame must miss nothing."""
        is_same = False
        with suppress(ValueError, TypeError):  # As from comparing a NumPy array.
            is_same = self == self._snapshot
        retry = last or (bool(self._unstored) and time.monotonic() >= self._next_try)
        faults = self._store_changes(retry=retry) if retry or not is_same else []
        self._next_look = 0.0
        self._freshen(None)
        return faults

    def _store_changes(self, *, retry: bool = False) -> list[FlipcelError]:
        """Store each value that has changed. Return the faults of those that cannot be stored."""
        texts, faults = {}, []
        for key, value in self.items():
            try:
                texts[key] = as_json(self._name, key, value)
            except FlipcelError as error:
                faults.append(error)
                texts[key] = self._texts.get(key, "null")
        changed = {key for key, _ in texts.items() ^ self._texts.items()}
        is_long = sum(map(len, texts.values())) > _SHORT_TEXT
        self._texts = texts
        self._snapshot = snapshot(self) if is_long and not faults else None
        if self._slot and not self._is_sandboxed():
            self._unstored |= changed
            if changed or (retry and self._unstored):
                self._write(self._slot)
        return faults

    def _write(self, slot: Slot) -> None:
        """Only our changed keys are written, so that what another copy has stored under others stays."""
        keys = [key for key in self._texts | self._base if key in self._unstored]
        try:
            with slot.locked():
                slot.load()
                self._merge(keys, slot.texts)
                slot.store(_with_keys(slot.texts, keys, self._texts))
            self._base, self._unstored = _with_keys(self._base, keys, self._texts), set()
        except (OSError, FlipcelError) as error:
            is_first_failure = not self._next_try
            self._next_try = time.monotonic() + _RETRY_SECONDS
            if is_first_failure:
                message = f"storage {self._name!r}: {error}; the game keeps its values, and tries again to store them"
                warnings.warn(message, stacklevel=1)

    def _freshen(self, keys: Iterable[str] | None) -> None:
        """Take up what another copy has stored. A read takes up only its own key, since the game may be in a loop."""
        slot = self._slot
        if slot is None or self._is_sandboxed():
            return
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            slot.load_if_changed()
        if slot.texts is self._base:
            return
        self._merge(slot.texts | self._base if keys is None else keys, slot.texts)
        if keys is None and slot.texts == self._base:
            self._base = slot.texts  # From now on, one glance tells that there is nothing to take up.

    def _merge(self, keys: Iterable[str], stored: Texts) -> None:
        taken = []
        for key in [key for key in keys if stored.get(key) != self._base.get(key)]:
            with suppress(FlipcelError):  # Ours cannot be saved, as the frame's end will say.
                self._take_up(key, stored)
                taken.append(key)
        if taken:
            self._base = _with_keys(self._base, taken, stored)

    def _take_up(self, key: str, stored: Texts) -> None:
        base, theirs = (json.loads(texts[key]) if key in texts else ABSENT for texts in (self._base, stored))
        mine = super().get(key, ABSENT)
        if mine is not ABSENT and as_json(self._name, key, mine) != self._texts.get(key):
            self._unstored.add(key)
        value = merged(base, mine, theirs)
        self._snapshot = None
        if value is ABSENT:
            super().pop(key, None)
            self._texts.pop(key, None)
        else:
            super().__setitem__(key, value)
            self._texts[key] = as_json(self._name, key, value)


def _with_keys(texts: Texts, keys: list[str], source: Texts) -> Texts:
    """`texts`, with these keys as the source has them, or without those that it lacks."""
    given = {key: source.get(key) for key in keys}
    return {key: text for key, text in (texts | given).items() if text is not None}
