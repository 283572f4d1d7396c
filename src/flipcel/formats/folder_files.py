"""Which of a folder's files are its pictures."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename, splitext

from flipcel.errors import FlipcelError, check_count
from flipcel.formats.common.numbered import natural_key

STILL = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".qoi", ".tif", ".tiff", ".pcx", ".apng")
_KINDS = STILL, (".gif",), (".aseprite", ".ase")
_HIDDEN = re.compile(r"\.|__MACOSX$", re.IGNORECASE)
_PREVIEW = re.compile(r"(^|/)previews?\b", re.IGNORECASE)


def pictures_in(folder: Path) -> tuple[list[str], list[str]]:
    """Paths from the folder: those that count, in natural order, and the previews, GIFs and sources that do not.

    Packs ship GIF previews and Aseprite sources beside their pictures. So those count only where they outnumber the
    pictures, and then not if a picture has the same name.
    """
    names = list(_walk(folder))
    kinds = [[name for name in names if name.lower().endswith(suffixes)] for suffixes in _KINDS]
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
