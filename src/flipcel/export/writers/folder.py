"""A folder of PNG files: a film's pictures by number, or all of a sheet's frames by name."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.export.writers.threads import map_ahead
from flipcel.files import Batch
from flipcel.pixels import Pixels
from flipcel.pixels.codec import encode_png

_IMAGE_SUFFIX = re.compile(r"\.(png|gif|jpe?g|webp|bmp|tga|ase|aseprite|psd)$", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff<>:"|?*]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_LONGEST_PART, _DEEPEST = 200, 4


def write(
    pictures: Iterable[Pixels], names: list[str | None], size: tuple[int, int], batch: Batch, folder: Path
) -> None:
    """Add a file for each picture to the batch, numbered if it has no name. `size` is a typical picture's."""
    for data, stem in zip(map_ahead(encode_png, pictures, size), file_stems(names), strict=False):
        path = folder / f"{stem}.png"
        if "/" in stem and not path.parent.resolve().is_relative_to(folder.resolve()):
            raise FlipcelError(f"{path.parent} is a link that leads out of the folder; remove it, or choose another")
        batch.write(path, data)


def file_stems(names: list[str | None]) -> Iterator[str]:
    """A relative path for each name, which is legal on any system, and unlike the others even in its case."""
    digits, taken = max(len(str(len(names) - 1)), 4), set()
    for number, name in enumerate(names):
        stem = _safe_stem(name or "") or f"{number:0{digits}}"
        while stem.casefold() in taken:
            stem += f"-{number}"
        taken.add(stem.casefold())
        yield stem


def _safe_stem(name: str) -> str:
    parts = [part for part in map(_safe_part, re.split(r"[/\\]", name)) if part][-_DEEPEST:]
    # No folder may have the name of a frame's file.
    return re.sub(r"(?i)(\.png)/", r"\1_/", "/".join(parts))


def _safe_part(part: str) -> str:
    part = _IMAGE_SUFFIX.sub("", _FORBIDDEN.sub("_", part))
    part = part.encode()[:_LONGEST_PART].decode(errors="ignore").strip(". ")
    return _WINDOWS_DEVICE.sub(r"\1_", part)
