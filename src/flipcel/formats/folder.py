"""A folder: single pictures that are a frame each, and strips that are a clip each."""

import math
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname

from flipcel.errors import MAX_PIXELS, FlipcelError, naming
from flipcel.formats import readers
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.numbered import numbered_runs
from flipcel.formats.common.source import Options, Source
from flipcel.formats.folder_clips import joined
from flipcel.formats.folder_files import pictures_in
from flipcel.formats.images.bare import guesses, size_in
from flipcel.formats.images.still import sliced
from flipcel.formats.recipe import SUFFIX, Load, Recipe
from flipcel.pixels import Pixels
from flipcel.pixels.codec import decode
from flipcel.sheet import Sheet

_COUNTED = re.compile(r"(?<![\dx])(0\d\d|\d{4,})\.\w+$")
"""Only a program counts like this, and what it writes is a film's frames, whatever they show."""
_EXPORTED, _FIRST_EXPORTED = re.compile(r"\d{4,}\.png"), re.compile(r"0{4,}\.png")
_SAMPLE = 5
"""How many pictures of a set are looked at, to tell whether it is one of single pictures."""

OnFault = Callable[[str, str], None]
"""Is told a picture's path from the folder, and what is wrong with it."""


def read(
    path: Path, options: Options, load: Load, on_fault: OnFault | None = None, on_doubt: OnFault | None = None
) -> Sheet:
    """Open a folder and its subfolders as one sheet. A picture with a studio file beside it is cut as that says.

    With `on_fault`, a picture that the options cannot cut is reported and stays whole, and one that cannot be read is
    reported and left out. `on_doubt` takes the place of the warning about a strip that detection cannot cut.
    """
    names, _ = pictures_in(path)
    edited = {name for name in names if not options.unedited and (path / (name + SUFFIX)).is_file()}
    options = replace(options, unedited=False)  # It means nothing to a picture's reader.
    # `export` writes these, and they must come back unchanged.
    is_export = options.key is None and any(map(_FIRST_EXPORTED.fullmatch, names))
    files = dict(_opened(path, names, edited, options, on_fault))
    # A picture with a studio file is among them too, so that cutting it changes nothing for the others.
    detected = _Detection(path, {name: file for name, file in files.items() if not isinstance(file, Sheet)}, options)
    parts = {}
    for name, file in files.items():
        with _reported(name, on_fault):
            if name in edited:
                parts[name] = _as_edited(path / name, options, load)
            elif isinstance(file, Sheet):
                parts[name] = file
            elif options.cuts:
                parts[name] = sliced(file, options, path / name)
            elif is_export and _EXPORTED.fullmatch(name):
                parts[name] = sliced(file, replace(options, grid=(1, 1), key="transparent"))
            else:
                parts[name] = detected.sheet(name, on_doubt or _warn)
        if name not in parts and not isinstance(file, Sheet):
            parts[name] = sliced(file, Options(grid=(1, 1)))
    if not parts:
        raise FlipcelError("none of its pictures can be read; open one to see why")
    sheet = joined(parts, edited)
    sheet.sources = tuple(path / name for name in [*names, *sorted(name + SUFFIX for name in edited)])
    return sheet


@contextmanager
def _reported(name: str, on_fault: OnFault | None) -> Iterator[None]:
    try:
        with naming(name):
            yield
    except FlipcelError as error:
        if on_fault is None:
            raise
        on_fault(name, str(error))


def _warn(_: str, message: str) -> None:
    warnings.warn(f"{message}, or cut it in flipcel studio", stacklevel=2)


def _opened(
    folder: Path, names: list[str], edited: set[str], options: Options, on_fault: OnFault | None
) -> Iterator[tuple[str, Pixels | Sheet]]:
    """A still image's pixels, or the sheet of a file that has frames of its own."""
    total = 0
    for name in names:
        with _reported(name, on_fault):
            file = _as_it_is(folder / name, Options() if name in edited else replace(options, likely_cell=None))
            total += len(file) * file[0].size[0] * file[0].size[1] if isinstance(file, Sheet) else file.size // 4
            yield name, file
        if total > MAX_PIXELS:
            raise FlipcelError(f"its pictures pass the limit of {MAX_PIXELS:,} pixels at {name}; load a subfolder")


def _as_it_is(path: Path, options: Options) -> Pixels | Sheet:
    source = Source.at(path)
    is_bare = options.layers is None and kind_of(source) == "still"
    return decode(source.data) if is_bare else readers.read(source, options)


def _as_edited(path: Path, options: Options, load: Load) -> Sheet:
    """The studio file's own cuts go before the folder's, but a key or layers serve where it names none."""
    saved = path.with_name(path.name + SUFFIX)
    with naming(saved.name):
        recipe = Recipe.from_source(Source.at(saved))
        return recipe.open(path, load, key=options.key, layers=options.layers)


class _Detection:
    """Cuts each still image by its own pixels, unless it is one of a set of single pictures."""

    def __init__(self, folder: Path, pages: Mapping[str, Pixels], options: Options) -> None:
        self._folder, self._pages, self._options = folder, pages, options
        self._found: dict[str, Sheet | FlipcelError] = {}

    def sheet(self, name: str, on_doubt: OnFault) -> Sheet:
        """The picture's frames. One that could be cut in several ways stays whole, so that the rest still open."""
        if name not in self._singles:
            found = self._cut(name)
            if isinstance(found, Sheet):
                return found
            if dirname(name) in self._folders_with_strips or len(self._pages) == 1:
                on_doubt(name, f"{name} stays one frame, since {found}")
        return sliced(self._pages[name], replace(self._options, grid=(1, 1)), self._folder / name)

    def _cut(self, name: str) -> Sheet | FlipcelError:
        """The sheet, or the doubt. Most strips have square cells, so those settle a doubt if they are in question."""
        if name not in self._found:
            page, path = self._pages[name], self._folder / name
            try:
                self._found[name] = sliced(page, self._options, path)
            except FlipcelError as doubt:
                self._found[name] = doubt
                square = len(page), len(page)
                if page.shape[1] > len(page) and {"cell": square} in guesses(page, path.stem):
                    with suppress(FlipcelError):
                        self._found[name] = sliced(page, replace(self._options, likely_cell=square), path)
        return self._found[name]

    def _count(self, name: str) -> int:
        """How many frames the picture has by itself, or 0 if that is in doubt."""
        found = self._cut(name)
        return len(found) if isinstance(found, Sheet) else 0

    @cached_property
    def _singles(self) -> set[str]:
        """A film's frames, and all of a set that is mostly single pictures, though one may look like a strip.

        A set is a numbered run of three or more, or the other pictures of one size in one subfolder.
        """
        singles = set(filter(_COUNTED.search, self._pages))
        names = [name for name in self._pages if name not in singles and not size_in(basename(name))]
        runs = {place: run for run, places in numbered_runs(names).items() if len(places) > 2 for place in places}
        sets = defaultdict(list)
        for place, name in enumerate(names):
            sets[runs.get(place) or (dirname(name), self._pages[name].shape)].append(name)
        for members in sets.values():
            sample = members[:: math.ceil(len(members) / _SAMPLE)]
            if len(members) > 2 and 2 * sum(self._count(name) == 1 for name in sample) > len(sample):
                singles.update(members)
        return singles

    @cached_property
    def _folders_with_strips(self) -> set[str]:
        return {dirname(name) for name in self._pages if name not in self._singles and self._count(name) > 1}
