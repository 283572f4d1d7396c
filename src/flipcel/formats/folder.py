"""A folder: single pictures that are a frame each, or strips that are a clip each."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from posixpath import commonpath, dirname, splitext

from flipcel.errors import MAX_PIXELS, FlipcelError, check_count, naming
from flipcel.files import read_bytes
from flipcel.formats import readers
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.numbered import distinct, natural_key, numbered_runs
from flipcel.formats.common.source import Options, Source
from flipcel.formats.images.bare import Size, size_in, without_size
from flipcel.formats.images.still import sliced
from flipcel.formats.recipe import SUFFIX, Load, Recipe
from flipcel.pixels import Pixels
from flipcel.pixels.codec import decode
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.clip import own_flicks
from flipcel.sheet.combining import chain

# Packs ship GIF previews and Aseprite sources beside the pictures, so only the first kind that is present counts.
_KINDS = (".png .jpg .jpeg .webp .bmp .tga .qoi .tif .tiff .pcx .apng", ".gif", ".aseprite .ase")
_HIDDEN = re.compile(r"\.|__MACOSX$", re.IGNORECASE)
_PREVIEW = re.compile(r"(^|/)previews?\b", re.IGNORECASE)
_VOTERS = 12

OnFault = Callable[[str, FlipcelError], None]
"""Is told a picture's path from the folder, and what is wrong with it."""


def read(path: Path, options: Options, load: Load, on_fault: OnFault | None = None) -> Sheet:
    """Open a folder and its subfolders as one sheet. A picture with a studio file beside it is cut as that says.

    With `on_fault`, a picture that cannot be cut is reported and stays whole, and one that cannot be read is
    reported and left out.
    """
    names, _ = pictures_in(path)
    edited = {name for name in names if not options.unedited and (path / (name + SUFFIX)).is_file()}
    options = replace(options, unedited=False)  # It means nothing to a picture's reader.
    files = dict(_opened(path, names, edited, options, load, on_fault))
    if not files:
        raise FlipcelError("none of its pictures can be read; open one to see why")
    neighbour = None
    if not options.cuts:
        # Only a program counts like this, and what it writes is a film's frames, whatever they show.
        is_film = all(re.search(r"(?<![\dx])(0\d\d|\d{4,})\.\w+$", name) for name in names[:99])
        are_strips, neighbour = (False, None) if is_film else _vote(path, files, edited, options)
        if not are_strips:
            options = replace(options, grid=(1, 1))
        if re.fullmatch(r"0{4,}\.png", names[0]) and options.key is None:
            # `export` writes these, and they must come back unchanged.
            options = replace(options, key="transparent")
    parts = {}
    for name, file in files.items():
        if isinstance(file, Sheet):
            parts[name] = file
            continue
        with _reported(name, on_fault):
            parts[name] = sliced(file, options, path / name, neighbour)
        if name not in parts:
            parts[name] = sliced(file, Options(grid=(1, 1)))
    sheet = _of_frames(parts) if all(len(part) == 1 for part in parts.values()) else _of_strips(parts, edited)
    sheet.sources = tuple(path / name for name in [*names, *sorted(name + SUFFIX for name in edited)])
    return sheet


def pictures_in(folder: Path) -> tuple[list[str], list[str]]:
    """Paths from the folder: those that count, in natural order, and the previews, GIFs and sources that do not."""
    names = list(_walk(folder))
    kinds = [[name for name in names if splitext(name)[1].lower() in suffixes] for suffixes in map(str.split, _KINDS)]
    pictures = next(filter(None, ([name for name in kind if not _PREVIEW.search(name)] for kind in kinds)), [])
    if not pictures:
        raise FlipcelError("this folder has no pictures; give a folder of PNG files, or the path of one file")
    check_count(len(pictures), "the folder")
    pictures.sort(key=lambda name: natural_key(splitext(name)[0]))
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
        on_fault(name, error)


def _opened(
    folder: Path, names: list[str], edited: set[str], options: Options, load: Load, on_fault: OnFault | None
) -> Iterator[tuple[str, Pixels | Sheet]]:
    """A still image's pixels, or the sheet of a file that has frames of its own or a studio file."""
    total = 0
    for name in names:
        with _reported(name, on_fault):
            file = _as_edited(folder / name, options, load) if name in edited else _as_it_is(folder / name, options)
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


def _vote(
    folder: Path, files: Mapping[str, Pixels | Sheet], edited: set[str], options: Options
) -> tuple[bool, Size | None]:
    """Whether the pictures are strips, and their commonest cell. An action of one frame counts as a strip.

    They are if their names all give a size, or if most are strips and a quarter have several frames.
    """
    pages = [(name, page) for name, page in files.items() if name in edited or not isinstance(page, Sheet)]
    voters = pages[:: -(-len(pages) // _VOTERS) or 1]
    strips, singles = Counter[Size | None](), Counter[Size | None]()
    for name, page in voters:
        with suppress(FlipcelError):  # A picture that could be either has no vote.
            sheet = page if isinstance(page, Sheet) else sliced(page, options, folder / name)
            (strips if len(sheet) > 1 else singles)[sheet.slicing.cell if sheet.slicing else None] += 1
    cell = max(strips, key=strips.__getitem__, default=None)
    if strips and all(size_in(name) for name, _ in voters):
        return True, cell
    return 4 * strips.total() >= len(voters) and 2 * (strips.total() + singles[cell]) > len(voters), cell


def _of_frames(parts: Mapping[str, Sheet]) -> Sheet:
    frames = [replace(part[0], name=name) for name, part in parts.items()]
    runs = _runs(list(parts)).items()
    return Sheet.from_frames(frames, [Clip(name, run, own_flicks(frames, run), inferred=True) for name, run in runs])


def _runs(names: list[str]) -> dict[str, list[int]]:
    """Clips from numbered names. A subfolder that holds one such run, or none, is a clip under its own name."""
    runs = numbered_runs(names)
    run_of = {place: name for name, run in runs.items() for place in run}
    folders: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        folders.setdefault(dirname(name), []).append(place)
    for folder, places in folders.items():
        if folder and len({run_of.get(place) for place in places}) == 1 and folder not in runs:
            runs[folder] = runs.pop(run_of[places[0]]) if places[0] in run_of else places
    return dict(sorted(runs.items(), key=lambda item: min(item[1])))


def _of_strips(parts: Mapping[str, Sheet], edited: set[str]) -> Sheet:
    """A clip for each file. Where a studio file makes several, each is there too, as `file/clip`."""
    shared = commonpath([dirname(name) for name in parts])
    stems = [splitext(name.removeprefix(shared).lstrip("/"))[0] for name in parts]
    joined = []
    for stem, (name, part) in zip(distinct(map(without_size, stems)), parts.items(), strict=True):
        declared = [clip for clip in part.clips.values() if not clip.inferred] if name in edited else []
        several = [replace(clip, name=f"{stem}/{clip.name}") for clip in declared if len(declared) > 1]
        joined.append((part, [replace(part.default_clip, name=stem, inferred=False), *several]))
    return chain(joined)
