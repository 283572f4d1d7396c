"""A folder: single pictures that are a frame each, and strips that are a clip each."""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname, splitext

from flipcel.errors import MAX_PIXELS, FlipcelError, check_count, naming
from flipcel.files import read_bytes
from flipcel.formats import readers
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.numbered import natural_key, numbered_runs
from flipcel.formats.common.source import Options, Source
from flipcel.formats.folder_clips import joined
from flipcel.formats.images.bare import Size, size_in
from flipcel.formats.images.still import sliced
from flipcel.formats.recipe import SUFFIX, Load, Recipe
from flipcel.pixels import Pixels
from flipcel.pixels.codec import decode
from flipcel.sheet import Sheet

_KINDS = (".png .jpg .jpeg .webp .bmp .tga .qoi .tif .tiff .pcx .apng", ".gif", ".aseprite .ase")
_HIDDEN = re.compile(r"\.|__MACOSX$", re.IGNORECASE)
_PREVIEW = re.compile(r"(^|/)previews?\b", re.IGNORECASE)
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


def pictures_in(folder: Path) -> tuple[list[str], list[str]]:
    """Paths from the folder: those that count, in natural order, and the previews, GIFs and sources that do not.

    Packs ship GIF previews and Aseprite sources beside their pictures. So those count only where they outnumber the
    pictures, and then not if a picture has the same name.
    """
    names = list(_walk(folder))
    kinds = [[name for name in names if splitext(name)[1].lower() in suffixes] for suffixes in map(str.split, _KINDS)]
    pictures: list[str] = []
    for kind in kinds:
        stems = {splitext(basename(name))[0] for name in pictures}
        others = [name for name in kind if not _PREVIEW.search(name) and splitext(basename(name))[0] not in stems]
        if len(others) > len(pictures):
            pictures += sorted(others, key=lambda name: natural_key(splitext(name)[0]))
    if not pictures:
        raise FlipcelError("this folder has no pictures; give a folder of PNG files, or the path of one file")
    check_count(len(pictures), "the folder")
    return pictures, sorted({name for kind in kinds for name in kind} - set(pictures))


def _walk(folder: Path) -> Iterator[str]:
    """Each file once. Links to folders are followed last, and never back up or to a folder that was seen."""

    def refuse(error: OSError) -> None:
        raise FlipcelError(f"{error.filename} cannot be read: {error.strerror}; check its permissions")

    tops, seen = [folder], set(folder.resolve().parents)
    for top in tops:
        for place, folders, files in os.walk(top, onerror=refuse):
            if (real := Path(place).resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not _HIDDEN.match(name))
            tops += [link for name in folders if (link := Path(place, name)).is_symlink()]
            start = "".join(part + "/" for part in Path(place).relative_to(folder).parts)
            yield from (start + name for name in files if not _HIDDEN.match(name))


@contextmanager
def _reported(name: str, on_fault: OnFault | None) -> Iterator[None]:
    try:
        with naming(name):
            yield
    except FlipcelError as error:
        if on_fault is None:
            raise
        on_fault(name, str(error))


def _warn(name: str, message: str) -> None:
    warnings.warn(f"{message}, or cut it in flipcel studio", stacklevel=2)


def _opened(
    folder: Path, names: list[str], edited: set[str], options: Options, on_fault: OnFault | None
) -> Iterator[tuple[str, Pixels | Sheet]]:
    """A still image's pixels, or the sheet of a file that has frames of its own."""
    total = 0
    for name in names:
        with _reported(name, on_fault):
            file = _as_it_is(folder / name, Options() if name in edited else options)
            total += len(file) * file[0].size[0] * file[0].size[1] if isinstance(file, Sheet) else file.size // 4
            yield name, file
        if total > MAX_PIXELS:
            raise FlipcelError(f"its pictures pass the limit of {MAX_PIXELS:,} pixels at {name}; load a subfolder")


def _as_it_is(path: Path, options: Options) -> Pixels | Sheet:
    source = Source(read_bytes(path), path)
    is_bare = options.layers is None and kind_of(source) == "still"
    return decode(source.data) if is_bare else readers.read(source, options)


def _as_edited(path: Path, options: Options, load: Load) -> Sheet:
    """The studio file's own cuts go before the folder's, but a key or layers serve where it names none."""
    saved = path.with_name(path.name + SUFFIX)
    with naming(saved.name):
        recipe = Recipe.from_source(Source(read_bytes(saved), saved))
        return recipe.open(path, load, key=options.key, layers=options.layers)


class _Detection:
    """Cuts each still image as it would be cut alone. Only where its own pixels may mislead do others have a say."""

    def __init__(self, folder: Path, pages: Mapping[str, Pixels], options: Options) -> None:
        self._folder, self._pages, self._options = folder, pages, options
        self._found: dict[tuple[str, Size | None], Sheet | FlipcelError] = {}

    def sheet(self, name: str, on_doubt: OnFault) -> Sheet:
        """The picture's frames. One that could be cut in several ways stays whole, so that the rest still open."""
        if name not in self._singles:
            strips = self._strips_by_folder[dirname(name)]
            cell, count = max(strips.items(), key=lambda item: item[1], default=(None, 0))
            found = self._cut(name)
            if count > 1 and _cell_of(found) != cell:
                found = self._cut(name, cell)
            if isinstance(found, Sheet):
                return found
            if strips or len(self._pages) == 1:
                on_doubt(name, f"{name} stays one frame, since {found}")
        return sliced(self._pages[name], replace(self._options, grid=(1, 1)), self._folder / name)

    def _cut(self, name: str, neighbour: Size | None = None) -> Sheet | FlipcelError:
        if (name, neighbour) not in self._found:
            try:
                self._found[name, neighbour] = sliced(self._pages[name], self._options, self._folder / name, neighbour)
            except FlipcelError as doubt:
                self._found[name, neighbour] = doubt
        return self._found[name, neighbour]

    def _is_strip(self, name: str) -> bool:
        return isinstance(found := self._cut(name), Sheet) and len(found) > 1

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
            sample = members[:: -(-len(members) // _SAMPLE)]
            if len(members) > 2 and 2 * sum(map(self._is_strip, sample)) < len(sample):
                singles.update(members)
        return singles

    @cached_property
    def _strips_by_folder(self) -> Mapping[str, Counter[Size | None]]:
        """How many strips have each cell."""
        cells = defaultdict[str, Counter[Size | None]](Counter)
        for name in self._pages:
            if name not in self._singles and self._is_strip(name):
                cells[dirname(name)][_cell_of(self._cut(name))] += 1
        return cells


def _cell_of(found: Sheet | FlipcelError) -> Size | None:
    return found.slicing.cell if isinstance(found, Sheet) and found.slicing else None
