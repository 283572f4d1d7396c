"""Exports, as files for the browser to save."""

import io
import re
import tempfile
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

from flipcel.errors import FlipcelError, unknown
from flipcel.export import export
from flipcel.export.writers import gif
from flipcel.formats.saving import FORMATS, lost_in, save
from flipcel.pixels.color import Color
from flipcel.sheet import Sheet

_ANIMATIONS = {name: f".{name}" for name in ("gif", "png", "webp", "mp4", "webm", "html", "css")} | {"frames": ""}


class Download(NamedTuple):
    name: str
    data: bytes
    notes: list[str]
    """What the format could not hold."""


def download(
    sheet: Sheet,
    format: str,
    stem: str,
    root: Path,
    clip: str | None,
    scale: float | None = None,
    background: Color | None = None,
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


def warnings_for(sheet: Sheet, format: str, clip: str | None, angles: int) -> list[str]:
    """What a download would lack, found without making it. `angles` are those that it would have baked."""
    if format in FORMATS:
        lost = lost_in(sheet, format)
        if angles != 1 and format != "flipcel":
            lost.append("baked angles")
        return [f"This format cannot hold {', '.join(lost)}."] if lost else []
    if format == "gif" and min(sheet.clip(clip).flicks) < gif.SHORTEST:
        return [f"{gif.TOO_FAST}, so some may be left out. An animated PNG or a WebP keeps them all."]
    return []


def _zipped(files: list[Path], folder: Path) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for path in files:
            archive.write(path, path.relative_to(folder))
    return result.getvalue()
