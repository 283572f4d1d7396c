"""One piece of art and its saved file, as they are on disk."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes, replacing, stamp_of, write_durably
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import Source
from flipcel.formats.following import Arguments
from flipcel.formats.recipe import SUFFIX, Recipe
from flipcel.sheet import Sheet
from flipcel.studio.applying import applied
from flipcel.studio.art import ArtSource, Bare, inside, open_art
from flipcel.studio.merging import Conflict, Keep, merged
from flipcel.studio.pictures import Picture


class Document:
    """`path` is the art or its saved file. Nothing outside `root` is shown or written."""

    def __init__(self, path: Path, root: Path) -> None:
        self.root = root
        self.art_path, self.saved_path = _art_and_saved(inside(path, root))
        self.fault: str | None = None
        """Why the art on disk cannot be read, while the last good art stands in for it."""
        self._art: ArtSource | None = None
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
            paths |= {folder for path in paths for folder in path.parents if folder.is_relative_to(self.root)}
        return {path: stamp_of(path) for path in paths}

    def art(self, arguments: Arguments) -> ArtSource:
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
        return recipe.apply(self.art(recipe.load).load(recipe.load, recipe.names).sheet)

    def with_saved(self, recipe: Recipe, base: Recipe, keep: Keep | None) -> Recipe:
        """Edits that started from `base`, together with those that have been saved since."""
        changed = f"{self.saved_path.name} was changed by something else."
        try:
            theirs = self.saved()
        except FlipcelError as error:
            if keep == "mine":
                return recipe
            raise Conflict(f"{changed} It cannot be read now: {error}") from error
        try:
            return merged(self.art(recipe.load), base, recipe, theirs, keep)
        except Conflict as conflict:
            raise Conflict(f"{changed} {conflict}", conflict.clashes) from None

    def save(self, recipe: Recipe, version: str | None) -> Recipe:
        """Write edits that load, over the saved file of that `version` or none. Return them as they were written."""
        art = self.art(recipe.load)
        cut = art.load(recipe.load, recipe.names)
        result = applied(recipe, cut)
        if faults := [*cut.faults.values(), *(loss.message for loss in result.losses), *result.problems]:
            raise FlipcelError(f"Not saved, since it would not load. {faults[0]}")
        recipe = result.recipe
        if isinstance(art, Bare) and (slicing := cut.sheet.slicing):
            recipe = replace(_by_cell_size(recipe, cut.sheet), fit=art.fit_of(slicing)._asdict())
        with replacing(inside(self.saved_path, self.root), cut.sheet.sources) as scratch:
            # A lone half of a surrogate pair becomes the escape that JSON has for it.
            write_durably(scratch, recipe.text().encode("utf-8", "backslashreplace"))
            if self.version() not in (version, None):
                raise Conflict(f"{self.saved_path.name} was changed by something else since the studio read it.")
        return recipe


def _by_cell_size(recipe: Recipe, sheet: Sheet) -> Recipe:
    """A count of columns and rows would cut through the frames once the image grows, so their size is saved."""
    if "grid" not in recipe.load or len(sheet) == 1 or not (sheet.slicing and sheet.slicing.cell):
        return recipe
    return replace(recipe, load={"cell": sheet.slicing.cell} | {k: v for k, v in recipe.load.items() if k != "grid"})


def _art_and_saved(path: Path) -> tuple[Path, Path]:
    if path.is_dir():
        return path, path / (path.name + SUFFIX)
    if path.suffix.lower() == ".json":
        source = Source.at(path)
        with naming(path.name):
            if kind_of(source) == "recipe":
                return Recipe.from_source(source).find_art(path), path
    return path, path.with_name(path.name + SUFFIX)


def _stamp(statuses: dict[Path, object]) -> str:
    return hashlib.sha256(ascii(sorted(statuses.items())).encode()).hexdigest()
