"""Where a save is kept, a file or the browser's storage, and the format that it has there."""

import json
import os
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

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.files import replacing, retrying

VERSION = 1
to_json = json.JSONEncoder(default=np.generic.item, allow_nan=False).encode


class Slot(ABC):
    """The place of one game's save. `address` tells it from all others, and names it in messages."""

    def __init__(self, name: str, address: str) -> None:
        self.name, self.address = name, address

    def load(self) -> dict[str, Any] | None:
        """The stored values, or None if there are none. A damaged save is moved aside, with a warning."""
        if (text := self._read()) is None:
            return None
        with suppress(ValueError, RecursionError):
            match json.loads(text, parse_constant=int):  # `int` refuses NaN, which JSON does not have.
                case {"flipcel_save": int(version)} if version > VERSION:
                    raise FlipcelError(
                        f"{self.address}: the save is in version {version} of flipcel's format, and this release "
                        f"reads up to {VERSION}; play it with the newer release of the game"
                    )
                case {"flipcel_save": 1, "values": dict(values)}:
                    return values
        kept = self._set_aside()
        warnings.warn(f"{self.address}: the save is damaged; it is kept as {kept}, and a new one begins", stacklevel=2)
        return None

    def store(self, values: dict[str, Any]) -> None:
        """Replace the stored values, whole or not at all."""
        self._write(to_json({"flipcel_save": VERSION, "name": self.name, "values": values}) + "\n")

    def locked(self) -> AbstractContextManager[None]:
        """A block in which no other process stores anything."""
        return nullcontext()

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

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._reporting("written"):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.with_suffix(".lock").open("ab") as file:
                _lock(file.fileno())
                yield

    def _read(self) -> bytes | None:
        with self._reporting("read"), suppress(FileNotFoundError, NotADirectoryError):
            return retrying(self._path.read_bytes)
        return None

    def _write(self, text: str) -> None:
        with replacing(self._path) as scratch, scratch.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())  # Else a power cut could leave the new name on an empty file.

    def _set_aside(self) -> str:
        places = (self._path.with_suffix(f".damaged-{number}.json") for number in count(1))
        with self._reporting("moved aside, though it is damaged"):
            return str(retrying(self._path.rename, next(place for place in places if not place.exists())))

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FlipcelError(f"{self._path}: cannot be {action}: {error.strerror}; check its permissions") from error


class BrowserSlot(Slot):
    """An item of the page's `localStorage`, which is given as `items`."""

    def __init__(self, name: str, items: Any) -> None:
        super().__init__(name, f"flipcel-save:{name}")
        self._items = items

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
            raise FlipcelError(f"{self.address}: the browser cannot store it ({error}); save less") from error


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
