"""Files that are dropped on the page. A browser gives their names and contents, but not where they lie."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.common.companions import MissingFileError
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import Source
from flipcel.formats.recipe import SUFFIX
from flipcel.studio.art import inside, open_art
from flipcel.studio.document import Document

APART = ".flipcel-dropped"
"""Holds the copies. It is hidden, so they are no part of a pack or a build."""


def placed(files: Mapping[str, bytes], root: Path, known: Iterable[str]) -> tuple[Path, bool]:
    """The file or folder to open, and whether it is a new copy.

    Files that are among the `known` ones under `root` open where they lie. Others are copied to a folder of their own.
    """
    if not files or any(PureWindowsPath(name).name != name or name.startswith(".") for name in files):
        raise FlipcelError(f"cannot open {list(files)!r:.80}; drop a sprite file, with any images that it needs")
    main = _main(files)
    for folder in [(root / file).parent for file in known if Path(file).name == (main or min(files))]:
        if all((folder / name).is_file() and read_bytes(folder / name) == data for name, data in files.items()):
            return folder / main, False
    folder = _unused(inside(root / APART, root), Path(main).stem.strip(". ") or "dropped")
    folder.mkdir(parents=True)
    try:
        for name, data in files.items():
            (folder / name).write_bytes(data)
        document = Document(folder / main, root)
        open_art(document.art_path, root, {})
    except BaseException as error:
        _remove(folder)
        if isinstance(error, MissingFileError):
            raise FlipcelError(f"{main} needs {error.wanted!r}; select both files, and drop them together") from error
        raise
    return folder / main, True


def adopted(path: Path, root: Path) -> Path:
    """Move the folder of a dropped copy to `root`. Returns the copy's new path."""
    if root / APART not in path.parents:
        raise FlipcelError(f"{path.name} is in {root.name} already")
    name, *rest = path.relative_to(root / APART).parts
    old, new = root / APART / name, _unused(root, name)
    old.rename(new)
    if (saved := new / (name + SUFFIX)).exists():  # A folder's saved file has the folder's name.
        saved.rename(new / (new.name + SUFFIX))
    _remove(old)
    return new.joinpath(*rest)


def _unused(parent: Path, stem: str) -> Path:
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(parent / name for name in names if not os.path.lexists(parent / name))


def _remove(folder: Path) -> None:
    """The folder of a copy goes, and with the last of them the one that held them."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()


def _main(files: Mapping[str, bytes]) -> str:
    """The one file, or the atlas that comes with its images. Pictures alone give "", and open as their folder."""
    if len(files) == 1:
        return min(files)
    kinds = {}
    for name, data in sorted(files.items()):
        with naming(name):
            kinds[name] = kind_of(Source(data, None))
    return next((name for name, kind in kinds.items() if kind not in ("still", "animated", "recipe")), "")
