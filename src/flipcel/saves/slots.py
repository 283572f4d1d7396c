"""Where a save is kept, a file or the browser's storage, and the format that it has there."""

import json
import re
import sys
import time
import warnings
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import import_module
from itertools import count
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.files import replacing, retrying, stamp_of, write_durably
from flipcel.saves.values import as_json

VERSION = 1
Texts = dict[str, str]
"""A save's values, each as JSON."""


class Slot(ABC):
    """The place of one game's save. `address` tells it from all others, and names it in messages.

    When it is full or out of reach, its methods raise an `OSError` or a `FlipcelError`.
    """

    def __init__(self, name: str, address: str) -> None:
        self.name, self.address = name, address
        self.texts: Texts = {}
        """The values that it held when it was last read or written."""
        self._last_stamp: object = None

    def load(self) -> bool:
        """Read `texts`, and tell whether there were any. A damaged save is moved aside, with a warning."""
        self._last_stamp = self._stamp()  # First, so that a write meanwhile is seen next time.
        if (text := self._read()) is None:
            return False
        version = VERSION
        with suppress(ValueError, RecursionError, FlipcelError):
            match json.loads(text):
                case {"flipcel_save": 1, "values": dict(values)}:
                    self.texts = {key: as_json(self.name, key, value) for key, value in values.items()}
                    return True
                case {"flipcel_save": int(stated)}:
                    version = stated
        if version > VERSION:
            raise FlipcelError(
                f"{self.address}: the save is in version {version} of flipcel's format, and this release "
                f"reads up to {VERSION}; play it with the newer release of the game"
            )
        kept = self._set_aside()
        warnings.warn(f"{self.address}: the save is damaged; it is kept as {kept}, and a new one begins", stacklevel=2)
        return False

    def load_if_changed(self) -> None:
        if self._stamp() != self._last_stamp:
            with suppress(OSError, FlipcelError):  # The next write says what is wrong.
                self.load()

    def store(self, texts: Texts) -> None:
        """Replace the stored values, whole or not at all."""
        values = ", ".join(f"{json.dumps(key)}: {text}" for key, text in texts.items())
        self._write(f'{{"flipcel_save": {VERSION}, "name": {json.dumps(self.name)}, "values": {{{values}}}}}\n')
        self.texts, self._last_stamp = texts, self._stamp()

    def locked(self) -> AbstractContextManager[None]:
        """A block in which no other process stores anything."""
        return nullcontext()

    @abstractmethod
    def _stamp(self) -> object:
        """Something quick to get, which changes whenever the save does."""

    @abstractmethod
    def _read(self) -> str | bytes | None: ...

    @abstractmethod
    def _write(self, text: str) -> None: ...

    @abstractmethod
    def _set_aside(self) -> str:
        """Move the save to a place that nothing else has, and return that."""


class FileSlot(Slot):
    """A file in the user's data folder."""

    def __init__(self, name: str) -> None:
        import platformdirs

        # The checksum keeps names apart that differ only in case, or in what a file's name cannot hold.
        words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "game"
        file = f"{words}-{zlib.crc32(name.encode(errors='surrogatepass')):08x}.json"
        self._path = platformdirs.user_data_path("flipcel", appauthor=False).absolute() / "saves" / file
        super().__init__(name, str(self._path))

    def _stamp(self) -> object:
        return stamp_of(self._path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.with_suffix(".lock").open("ab") as file:
            _lock(file.fileno())
            yield

    def _read(self) -> bytes | None:
        with suppress(FileNotFoundError, NotADirectoryError):
            return b"" if self._path.is_dir() else retrying(self._path.read_bytes)
        return None

    def _write(self, text: str) -> None:
        with replacing(self._path) as scratch:
            write_durably(scratch, text.encode())

    def _set_aside(self) -> str:
        places = (self._path.with_suffix(f".damaged-{number}.json") for number in count(1))
        return str(retrying(self._path.rename, next(place for place in places if not place.exists())))


class BrowserSlot(Slot):
    """An item of the page's `localStorage`, which is given as `items`."""

    def __init__(self, name: str, items: Any) -> None:
        super().__init__(name, f"flipcel-save:{name}")
        self._items, self._count_changes = items, import_module("flipcel_page").countChanges

    def _stamp(self) -> object:
        return self._count_changes(self._items, self.address)

    def _read(self) -> str | None:
        return self._item(self.address)

    def _write(self, text: str) -> None:
        self._set_item(self.address, text)

    def _set_aside(self) -> str:
        keys = (f"flipcel-damaged-{number}:{self.name}" for number in count(1))
        kept = next(key for key in keys if self._item(key) is None)
        self._set_item(kept, self._item(self.address))
        self._items.removeItem(self.address)
        return kept

    def _item(self, key: str) -> str | None:
        text = self._items.getItem(key)
        return text if isinstance(text, str) else None  # JavaScript's null is not None.

    def _set_item(self, key: str, text: str | None) -> None:
        try:
            self._items.setItem(key, text)
        except Exception as error:
            raise OSError(f"the browser cannot store it ({error})") from error


def _lock(descriptor: int) -> None:
    """Wait for a lock on a file. It lasts until the file is closed, or the process ends."""
    if sys.platform == "win32":
        import msvcrt

        while True:  # Its own way to wait would hold up the game for a second at a time.
            with suppress(PermissionError):
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                break
            time.sleep(0.001)
    else:
        import fcntl

        with suppress(OSError):  # Some network drives have no locks, and a game must still save there.
            fcntl.flock(descriptor, fcntl.LOCK_EX)


def slot_for(name: str) -> Slot | None:
    """The slot that suits where the game runs. None, with a warning, where the player has forbidden storage."""
    if sys.platform != "emscripten":
        return FileSlot(name)
    try:
        return BrowserSlot(name, import_module("js").localStorage)
    except import_module("pyodide.ffi").JsException as error:
        warnings.warn(f"the browser blocks its storage ({error}), so {name!r} ends with the page", stacklevel=3)
        return None
