"""Exports, as files for the browser to save."""

import io
import re
import tempfile
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from flipcel.errors import FlipcelError, unknown
from flipcel.export import export
from flipcel.formats.saving import FORMATS, save
from flipcel.sheet import Sheet

_ANIMATIONS = {name: f".{name}" for name in ("gif", "png", "webp", "mp4", "webm", "html", "css")} | {"frames": ""}


class Download(NamedTuple):
    name: str
    data: bytes
    notes: list[str]
    """What the format could not hold."""


def download(
    sheet: Sheet, format: str, stem: str, root: Path, clip: str | None, scale: Any = None, background: Any = None
) -> Download:
    """An animation, with `fc.export`'s options, or an atlas. Several files come as one zip archive."""
    if format not in (known := [*_ANIMATIONS, *FORMATS]):
        raise unknown("format", format, known)
    stem = "-".join(re.findall(r"\w+", stem))[:50] or "sprite"
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".flipcel-", dir=root)
    except OSError as error:
        raise FlipcelError(f"{root}: cannot be written: {error.strerror}; work on a copy of the art") from error
    with scratch as folder, warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        if format in FORMATS:
            save(sheet, Path(folder, stem + FORMATS[format].suffix), format=format)
        else:
            export(sheet, Path(folder, stem + _ANIMATIONS[format]), clip=clip, scale=scale, background=background)
        notes = [str(each.message).replace(folder, "").lstrip("/\\") for each in caught or ()]
        files = sorted(path for path in Path(folder).rglob("[!.]*") if path.is_file())
        if len(files) == 1:
            return Download(files[0].name, files[0].read_bytes(), notes)
        return Download(f"{stem}.zip", _zipped(files, Path(folder)), notes)


def _zipped(files: list[Path], folder: Path) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for path in files:
            archive.write(path, path.relative_to(folder))
    return result.getvalue()
