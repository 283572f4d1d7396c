"""A folder: single pictures that are a frame each, or strips that are a clip each."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from posixpath import commonpath, dirname, splitext

from flipcel.errors import MAX_PIXELS, FlipcelError, check_count, naming
from flipcel.files import read_bytes
from flipcel.formats import loading
from flipcel.formats.common.numbered import distinct, natural_key, numbered_runs
from flipcel.formats.common.source import Options, Source
from flipcel.formats.images.bare import Size, size_in, without_size
from flipcel.formats.images.still import sliced
from flipcel.pixels import Pixels
from flipcel.pixels.codec import decode
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.clip import own_flicks

# Packs ship GIF previews and Aseprite sources beside the pictures, so only the first kind that is present counts.
_KINDS = (".png .jpg .jpeg .webp .bmp .tga .qoi .tif .tiff .pcx .apng", ".gif", ".aseprite .ase")
_CLUTTER = re.compile(r"\.|__MACOSX$|previews?\b", re.IGNORECASE)
_VOTERS = 12


def read(path: Path, options: Options) -> Sheet:
    """Open a folder and its subfolders as one sheet."""
    names, _ = pictures_in(path)
    files = dict(zip(names, _opened(path, names, options), strict=True))
    neighbour = None
    if not options.cuts:
        # Only a program counts like this, and what it writes is a film's frames, whatever they show.
        is_film = all(re.search(r"(?<![\dx])(0\d\d|\d{4,})\.\w+$", name) for name in names[:99])
        are_strips, neighbour = (False, None) if is_film else _vote(path, files, options)
        if not are_strips:
            options = replace(options, grid=(1, 1))
        if re.fullmatch(r"0{4,}\.png", names[0]) and options.key is None:
            # `export` writes these, and they must come back unchanged.
            options = replace(options, key="transparent")
    parts = {}
    for name, file in files.items():
        with naming(name):
            parts[name] = file if isinstance(file, Sheet) else sliced(file, options, path / name, neighbour)
    sheet = _of_frames(parts) if all(len(part) == 1 for part in parts.values()) else _of_strips(parts)
    sheet.sources = tuple(path / name for name in names)
    return sheet


def pictures_in(folder: Path) -> tuple[list[str], list[str]]:
    """Paths from the folder: those that count, in natural order, and the GIFs and Aseprite files that do not."""
    names = list(_walk(folder))
    kinds = [[name for name in names if splitext(name)[1].lower() in suffixes] for suffixes in map(str.split, _KINDS)]
    pictures, *others = [kind for kind in kinds if kind] or [[]]
    if not pictures:
        raise FlipcelError("this folder has no pictures; give a folder of PNG files, or the path of one file")
    check_count(len(pictures), "the folder")
    pictures.sort(key=lambda name: natural_key(splitext(name)[0]))
    return pictures, sorted(name for kind in others for name in kind)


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
            folders[:] = sorted(name for name in folders if not _CLUTTER.match(name))
            tops += [link for name in folders if (link := Path(place, name)).is_symlink()]
            start = "".join(part + "/" for part in Path(place).relative_to(folder).parts)
            yield from (start + name for name in files if not _CLUTTER.match(name))


def _opened(folder: Path, names: list[str], options: Options) -> Iterator[Pixels | Sheet]:
    """A still image's pixels, or the sheet of a file that has frames of its own."""
    total = 0
    for name in names:
        source = Source(read_bytes(folder / name), folder / name)
        with naming(name):
            if options.layers is None and loading.reader_for(source) == "still":
                yield (page := decode(source.data))
                total += page.size // 4
            else:
                yield (sheet := loading.read(source, options))
                total += len(sheet) * sheet[0].size[0] * sheet[0].size[1]
        if total > MAX_PIXELS:
            raise FlipcelError(f"its pictures pass the limit of {MAX_PIXELS:,} pixels at {name}; load a subfolder")


def _vote(folder: Path, files: Mapping[str, Pixels | Sheet], options: Options) -> tuple[bool, Size | None]:
    """Whether the pictures are strips, and their commonest cell. An action of one frame counts as a strip.

    They are if their names all give a size, or if most are strips and a quarter have several frames.
    """
    pages = [(name, page) for name, page in files.items() if not isinstance(page, Sheet)]
    voters = pages[:: -(-len(pages) // _VOTERS) or 1]
    strips, singles = Counter[Size | None](), Counter[Size | None]()
    for name, page in voters:
        with suppress(FlipcelError):  # A picture that could be either has no vote.
            sheet = sliced(page, options, folder / name)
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


def _of_strips(parts: Mapping[str, Sheet]) -> Sheet:
    shared = commonpath([dirname(name) for name in parts])
    stems = [splitext(name.removeprefix(shared).lstrip("/"))[0] for name in parts]
    return Sheet.join(dict(zip(distinct(map(without_size, stems)), parts.values(), strict=True)))
