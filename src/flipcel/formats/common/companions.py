"""Finding the images and further files that a file names, on a computer other than its author's."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from flipcel.errors import FlipcelError

_DEEPEST = 32


def find_companion(name: str, owner: Path | None, roots: Iterable[Path] = (), by_stem: bool = False) -> Path:
    """The file that `owner` calls `name`, sought from `roots` and then from the owner's folder.

    An absolute path is never followed, since it may lead to a network; only its tail is tried. With `by_stem`,
    a PNG that has the owner's own name serves as a last resort.
    """
    if owner is None:
        raise FlipcelError(f"it names {name!r}, but a data URL has no folder; load the atlas from a file")

    for place in _places(name, owner, roots):
        if found := _existing(place):
            return found
    stems = dict.fromkeys([owner.stem, owner.name.partition(".")[0]] if by_stem else [])
    for stem in stems:
        if found := _existing(owner.with_name(f"{stem}.png")):
            return found
    raise FlipcelError(f"it needs {name or owner.stem + '.png'!r}, which is missing; put that file in {owner.parent}")


def _places(name: str, owner: Path, roots: Iterable[Path]) -> Iterator[Path]:
    parts = [part for part in re.split(r"[/\\]", name.strip()) if part and not part.endswith(":")][-_DEEPEST:]
    for root in roots:
        yield root.joinpath(*parts)
    for start in range(len(parts)):
        yield owner.parent.joinpath(*parts[start:])


def _existing(path: Path) -> Path | None:
    """Windows ignores case and macOS ignores how accents are composed, so their files do not keep to either."""
    try:
        if path.is_file():
            return path
        wanted = _folded(path.name)
        alike = (path.parent / name for name in sorted(os.listdir(path.parent)) if _folded(name) == wanted)  # noqa: PTH208
        return next(filter(Path.is_file, alike), None)
    except (OSError, ValueError):
        return None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
