"""Noticing saved files without holding up the loop."""

import queue
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import watchfiles

from flipcel.errors import FlipcelError


class FolderWatcher(ExitStack):
    """Watches a folder and all below it, until it is closed."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._root, self._others = folder, set[Path]()
        self._saved: queue.SimpleQueue[Path] = queue.SimpleQueue()
        self._start(folder, recursive=True)

    def include(self, path: Path) -> None:
        """Also watch a file or folder, which may lie elsewhere."""
        # Editors save by replacing a file, and a watch on the file itself would end with it.
        folder = path if path.is_dir() else path.parent
        if folder.is_dir() and folder not in self._others and not folder.is_relative_to(self._root):
            self._others.add(folder)
            self._start(folder, recursive=False)
            self._saved.put(path)  # It may have been saved since it was loaded.

    def take(self) -> set[Path]:
        """The files that were saved, added or deleted since the last call."""
        return {self._saved.get() for _ in range(self._saved.qsize())}

    def _start(self, folder: Path, recursive: bool) -> None:
        stop = threading.Event()
        batches = watchfiles.watch(
            folder,
            watch_filter=None,
            debounce=300,  # How many ms a save waits when the folder is never quiet, as while a game writes a log.
            rust_timeout=1,
            yield_on_timeout=True,
            stop_event=stop,
            recursive=recursive,
            ignore_permission_denied=True,
        )
        # The watch begins with the first batch, which must not be left to the thread, or a save could slip by.
        try:
            first = next(batches)
        except OSError as error:
            raise FlipcelError(f"{folder}: cannot be watched ({error}); give the game a folder of its own") from error
        thread = threading.Thread(target=self._collect, args=[chain([first], batches)], daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(stop.set)

    def _collect(self, batches: Iterable[Iterable[tuple[object, str]]]) -> None:
        for _, path in chain.from_iterable(batches):
            self._saved.put(Path(path))
