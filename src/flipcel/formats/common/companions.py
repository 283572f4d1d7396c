"""Finding the images and further files that a file names, on a computer other than its author's."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flipcel.errors import FlipcelError

_DEEPEST = 32


class MissingFileError(FlipcelError):
    """A file that another names is not there. A map can do without one that it never shows."""

    wanted = ""
    """The file's name, as it was given."""


def find_companion(name: str, owner: Path | None, roots: Iterable[Path] = (), by_stem: bool = False) -> Path:
    """The file that `owner` calls `name`: the first of its `companions`."""
    return next(companions(name, owner, roots, by_stem))[0]


def companions(
    name: str, owner: Path | None, roots: Iterable[Path] = (), by_stem: bool = False
) -> Iterator[tuple[Path, bool]]:
    """Each file that `owner` may mean by `name`, likeliest first, and whether it has the whole name. Never none.

    They are sought from `roots` and then from the owner's folder. An absolute path is never followed, since it may
    lead to a network; only its tail is tried. With `by_stem`, a PNG with the owner's own name is a last resort.
    """
    if owner is None:
        raise FlipcelError(f"it names {name!r}, but a data URL has no folder; load the atlas from a file")
    parts = [part for part in re.split(r"[/\\]", name.strip()) if part and not part.endswith(":")][-_DEEPEST:]
    if "\\" in name and Path(name).name == name and _existing(owner.parent, [name]):
        parts = [name]  # Outside Windows, a backslash may be part of a file's own name.
    places = [(root, parts) for root in roots] + [(owner.parent, parts[start:]) for start in range(len(parts))]
    stems = dict.fromkeys([owner.stem, owner.name.partition(".")[0]] if by_stem else [])
    missing = True
    for folder, tail in places + [(owner.parent, [f"{stem}.png"]) for stem in stems]:
        if found := _existing(folder, tail):
            missing = False
            yield found, tail == parts
    if missing:
        wanted = name or owner.stem + ".png"
        error = MissingFileError(f"it needs {wanted!r}, which is missing; put that file in {owner.parent}")
        error.wanted = wanted
        raise error


def _existing(folder: Path, parts: Sequence[str]) -> Path | None:
    """Windows ignores case and macOS ignores how accents are composed, so their files do not keep to either."""
    try:
        if (path := folder.joinpath(*parts)).is_file():
            return _as_on_disk(path) if os.name == "nt" else path
        for depth, part in enumerate(parts, 1):
            is_right = Path.is_file if depth == len(parts) else Path.is_dir
            names = [part] if is_right(folder / part) else sorted(os.listdir(folder))  # noqa: PTH208
            folder = next(filter(is_right, (folder / name for name in names if _folded(name) == _folded(part))))
    except (OSError, ValueError, StopIteration):
        return None
    return folder if parts else None


def _as_on_disk(path: Path) -> Path:
    """Frames may be named after the file, and must have the same names in a browser, where case counts."""
    name = path.resolve().name
    return path.with_name(name) if _folded(name) == _folded(path.name) else path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
