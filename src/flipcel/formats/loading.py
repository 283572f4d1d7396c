"""`load`: find the reader for a file by its content."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from flipcel.errors import FlipcelError, naming
from flipcel.files import PathLike, read_bytes
from flipcel.formats import readers
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Rect
from flipcel.pixels.color import Color
from flipcel.pixels.grid import Gap
from flipcel.sheet import Sheet, reshaping
from flipcel.sheet.frame import Frame, LazyFrames, Point
from flipcel.sheet.origin import recorded


@recorded
def load(
    path: PathLike,
    *,
    cell: tuple[int, int] | None = None,
    grid: tuple[int, int] | None = None,
    rects: Sequence[Rect] | None = None,
    layout: str | None = None,
    margin: Gap = 0,
    spacing: Gap = 0,
    order: str = "rows",
    key: Color | None = None,
    pivot: Point | None = None,
    pivot_px: Point | None = None,
    layers: Sequence[str] | None = None,
    unedited: bool = False,
    likely_cell: tuple[int, int] | None = None,
) -> Sheet:
    """Open a sprite file, a folder of pictures or a data URL.

    A bare image is cut by one of `cell` (w, h), `grid` (columns, rows), `rects` (x, y, w, h) or `layout` ("lpc",
    "rpgmaker", "rpgmaker_xp" or "rpgmaker_2000"), or else by detection. `margin` surrounds the grid and `spacing`
    lies between cells, each in pixels, as one number or (x, y). `order` is "rows" or "columns". `key` is a colour to
    clear. `pivot`, in fractions of each frame, or `pivot_px` overrides the file's pivots. `layers` names the layers
    to draw from an Aseprite or Piskel file. `unedited` passes over the studio files of a folder's pictures.
    `likely_cell` (w, h) is a cell that detection takes wherever the pixels do not speak clearly against it.
    """
    if not isinstance(path, str | os.PathLike) or path == "":
        raise FlipcelError(f"load takes a path or a data URL, not {path!r:.60}; for pictures in memory use fc.Sheet")
    options = Options(cell, grid, rects, margin, spacing, order, key, layers, layout, unedited, likely_cell)
    is_url = isinstance(path, str) and path[:5].lower() == "data:"
    with naming("the data URL" if is_url else path):
        sheet = _read(Source.from_url(str(path)), options) if is_url else _read_path(path, options)
        return pivoted(sheet, pivot, pivot_px)


def _read(source: Source, options: Options) -> Sheet:
    if kind_of(source) == "recipe":
        from flipcel.formats import recipe

        return recipe.read(source, options, load)
    return readers.read(source, options)


def pivoted(sheet: Sheet, pivot: Point | None, pivot_px: Point | None) -> Sheet:
    """The sheet with `load`'s pivot options applied, if either is given."""
    if pivot is None and pivot_px is None:
        return sheet
    frames = sheet.frames
    first = frames[0].pivoted(pivot, pivot_px)  # A bad pivot is reported now, not when a frame is first used.

    def make(number: int) -> Frame:
        frame = frames[number]
        if not (sheet.slicing and sheet.slicing.layout):
            return reshaping.pivoted(frame, pivot, pivot_px)
        # A layout's larger frames hold the character in their middle, and its feet must stay where they are.
        x, y = (at + (own - usual) / 2 for at, own, usual in zip(first.pivot, frame.size, first.size, strict=True))
        return reshaping.pivoted(frame, None, (x, y))

    return sheet.with_frames(LazyFrames(len(frames), make))


def _read_path(given: PathLike, options: Options) -> Sheet:
    if re.match("https?://", os.fspath(given)):
        raise FlipcelError("flipcel fetches nothing from a network; download the file and give its path")
    given = given if isinstance(given, Path) else Path(given)
    path = given.absolute()
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on some bad names.
        from flipcel.formats import folder

        sheet = folder.read(path, options, load)
    else:
        sheet = _read(Source(read_bytes(given), path), options)
    sheet.sources = tuple(dict.fromkeys([path, *sheet.sources]))
    return sheet
