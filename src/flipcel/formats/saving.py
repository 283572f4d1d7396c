"""`save`: pack a sheet and write it as an atlas, whole or not at all."""

import os
import warnings
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from flipcel.errors import FlipcelError, naming, unknown
from flipcel.files import PathLike, replacing_folder
from flipcel.pixels.codec import encode_png
from flipcel.sheet import Sheet


class _Format(NamedTuple):
    suffix: str
    module: str
    """Its `write(packed, name, images)` gives the text of each file by name, and its `lost(packed)` what they lack."""
    rotates: bool = True
    one_page: bool = False
    has_clips: bool = False


FORMATS = {
    "flipcel": _Format(".json", "native"),
    "phaser": _Format(".json", "phaser", rotates=False),  # Phaser only mirrors a turned frame.
    "aseprite": _Format(".json", "aseprite", rotates=False, one_page=True, has_clips=True),
    "sparrow": _Format(".xml", "sparrow", one_page=True),
    "godot": _Format(".tres", "godot", rotates=False, has_clips=True),
}


def save(
    sheet: Sheet | PathLike | Iterable[Sheet | PathLike],
    path: PathLike,
    *,
    format: str | None = None,
    padding: int = 2,
    extrude: int | None = None,
    trim: bool = True,
    rotate: bool = False,
    max_size: int = 4096,
    power_of_two: bool = False,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Path]:
    """Pack a sheet, or several sheets and files, into an atlas. Returns the files written, `path` first.

    `format` is "flipcel" (the default for .json), "phaser", "aseprite", "sparrow" (.xml) or "godot" (.tres); a
    warning says what it cannot hold. `padding` is the whole gap between pictures, and `extrude` how much of it
    repeats each one's edge: half, unless given. `max_size` is a page's longest side. All are in pixels.
    `rotate` lets pictures lie turned, which Phaser cannot draw. `progress` is called with (pages done, pages).

    A page replaces a file only if that is an unchanged page of the atlas at `path`, or with `force`.
    """
    from flipcel.formats.gathering import gather
    from flipcel.formats.writers.packed import Packed, PackingOptions, page_name

    if not isinstance(path, str | os.PathLike):
        raise FlipcelError(f"save takes a sheet and then a path such as 'atlas.json', not {path!r:.60}")
    path, whole_sheet = Path(path), sheet if isinstance(sheet, Sheet) else gather(sheet)
    with naming(path):
        format = _chosen(path, format)
        rotates, writer = FORMATS[format].rotates, _writer(format)
        layout = PackingOptions(padding, extrude, trim, rotate and rotates, max_size, power_of_two)
        packed = Packed(_fitted(whole_sheet, format), layout, with_turns=format == "flipcel")
        if FORMATS[format].one_page and len(packed.pages) > 1:
            raise FlipcelError(
                f"the frames need {len(packed.pages)} pages, but the {format} format has one; "
                "raise max_size (--max-size) or choose another format"
            )
        images = [page_name(f"{path.stem}.png", number) for number in range(len(packed.pages))]
        texts = {name: _encoded(text) for name, text in writer.write(packed, path.name, images).items()}
    with replacing_folder(path.parent, path.name, whole_sheet.sources, force=force, named=path) as batch:
        for name, data in texts.items():
            batch.write(path.with_name(name), data)
        for done, (name, page) in enumerate(zip(images, packed.pages, strict=True), 1):
            batch.write(path.with_name(name), encode_png(packed.paint(page)))
            if progress:
                progress(done, len(images))
    lost = writer.lost(packed)
    if rotate and not rotates:
        lost.append("turned pictures")
    if lost:
        warnings.warn(f"{path}: the {format} format cannot hold {', '.join(lost)}; saved without", stacklevel=2)
    return [path.with_name(name) for name in (*texts, *images)]


def lost_in(sheet: Sheet, format: str) -> list[str]:
    """What `save`, with its default options, would warn that the format cannot hold."""
    from flipcel.formats.writers.packed import Packed, PackingOptions

    if format == "flipcel":
        return []
    packed = Packed(_fitted(sheet, format), PackingOptions(), with_turns=False)
    lost: list[str] = _writer(format).lost(packed)
    return lost


def _writer(format: str) -> ModuleType:
    return import_module(f"flipcel.formats.writers.{FORMATS[format].module}")


def _fitted(sheet: Sheet, format: str) -> Sheet:
    from flipcel.formats.writers.offsets import with_offsets_baked

    return sheet if format == "flipcel" else with_offsets_baked(sheet, FORMATS[format].has_clips)


def _chosen(path: Path, format: str | None) -> str:
    fitting = [name for name, each in FORMATS.items() if each.suffix == path.suffix.lower()]
    if format is None and not fitting:
        raise FlipcelError(f"no atlas format has the suffix {path.suffix!r}; name it .json, .xml or .tres")
    if format is not None and format not in fitting:
        if format not in list(FORMATS):
            raise unknown("format", format, FORMATS)
        raise FlipcelError(f"the {format} format needs the suffix {FORMATS[format].suffix}, not {path.suffix!r}")
    return format or fitting[0]


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        near = text[max(error.start - 20, 0) : error.end + 20]
        raise FlipcelError(f"a name is not valid Unicode, near {near!r}; rename it") from error
