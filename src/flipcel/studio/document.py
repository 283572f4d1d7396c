"""One piece of art and its saved file, as they are on disk."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes, replacing
from flipcel.formats.common.source import Source
from flipcel.formats.loading import reader_for
from flipcel.formats.recipe import SUFFIX, Arguments, Recipe
from flipcel.sheet import Sheet
from flipcel.studio.art import Art, inside, open_art
from flipcel.studio.pictures import Picture


class Conflict(FlipcelError):
    """The saved file is not the one that the edits started from."""


class Document:
    """`path` is the art or its saved file. Nothing outside `root` is shown or written."""

    def __init__(self, path: Path, root: Path) -> None:
        self.root = root
        self.art_path, self.saved_path = _art_and_saved(inside(path, root))
        self.fault: str | None = None
        """Why the art on disk cannot be read, while the last good art stands in for it."""
        self._art: Art | None = None
        self._seen: dict[Path, object] = {}

    def blank(self) -> Recipe:
        """No edits."""
        return Recipe(Path(os.path.relpath(self.art_path, self.saved_path.parent)).as_posix())

    def saved(self) -> Recipe:
        """The edits on disk."""
        if not self.saved_path.exists():
            return self.blank()
        with naming(self.saved_path.name):
            return self.own(Recipe.from_source(Source(self._saved_bytes(), self.saved_path)))

    def own(self, recipe: Recipe) -> Recipe:
        """The same edits, on this document's art."""
        return replace(recipe, art=self.blank().art)

    def version(self) -> str | None:
        """Tells one content of the saved file from another. None if there is no such file."""
        return hashlib.sha256(self._saved_bytes()).hexdigest() if self.saved_path.exists() else None

    def _saved_bytes(self) -> bytes:
        return read_bytes(inside(self.saved_path, self.root))

    def stamp(self) -> str:
        """Changes when the art on disk does."""
        return _stamp(self._look())

    def stamp_when_read(self) -> str:
        return _stamp(self._seen)

    def _look(self) -> dict[Path, object]:
        paths = {self.art_path, *(self._art.sources if self._art else ())}
        if self.fault or self.art_path.is_dir():  # A file that is not yet a source may appear.
            paths |= {path.parent for path in paths if path != self.root}
        return {path: _status(path) for path in paths}

    def art(self, arguments: Arguments) -> Art:
        """The art, read again if it has changed."""
        if self._art is None or self._seen != self._look():
            before = self._look()
            try:
                self._art, self.fault = open_art(self.art_path, self.root, arguments), None
            except FlipcelError as error:
                self.fault = str(error)
            # A write that ends during the read must still count as a change.
            self._seen = {path: before.get(path, status) for path, status in self._look().items()}
        if self._art is None:
            raise FlipcelError(self.fault)
        return self._art

    def pictures(self) -> Sequence[Picture]:
        """Those that the last view named."""
        return self._art.last_good().pictures if self._art else ()

    def sheet(self, recipe: Recipe) -> Sheet:
        """What `fc.load` will give for these edits."""
        sheet = self.art(recipe.load).load(recipe.load).sheet
        for call in recipe.calls():
            call.on(sheet)
        return sheet

    def save(self, recipe: Recipe, version: str | None) -> None:
        """Write edits that load, over the saved file of that `version` or none."""
        sources = self.sheet(recipe).sources
        with replacing(inside(self.saved_path, self.root), sources) as scratch:
            # A lone half of a surrogate pair becomes the escape that JSON has for it.
            scratch.write_text(recipe.text(), "utf-8", "backslashreplace", "\n")
            if self.version() not in (version, None):
                raise Conflict(f"{self.saved_path.name} was changed by something else since the studio read it.")


def _art_and_saved(path: Path) -> tuple[Path, Path]:
    if path.is_dir():
        return path, path / (path.name + SUFFIX)
    if path.suffix.lower() == ".json":
        source = Source(read_bytes(path), path)
        with naming(path.name):
            if reader_for(source) == "recipe":
                return Recipe.from_source(source).find_art(path), path
    return path, path.with_name(path.name + SUFFIX)


def _status(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _stamp(statuses: dict[Path, object]) -> str:
    return hashlib.sha256(ascii(sorted(statuses.items())).encode()).hexdigest()
