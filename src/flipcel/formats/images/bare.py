"""Choosing how to cut a bare image, from its pixels, its name and its neighbours."""

import re
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.formats.common.source import Options
from flipcel.formats.layouts import recognise
from flipcel.pixels import Pixels
from flipcel.pixels.detection.detect import Reading, readings
from flipcel.pixels.ground import ink_of

Size = tuple[int, int]

_NUMBER = r"0?([1-9]\d{0,4})"
_IN_NAME = re.compile(rf"(?i)[(\[]?(?<!\d)(?:{_NUMBER} ?[x\xd7] ?{_NUMBER}|strip{_NUMBER})(?:px)?[)\]]?")
_NAME_SCORE, _NEIGHBOUR_SCORE = 15, 4
_TIE = 0.3
"""Readings whose scores are this close are about equally likely."""


def without_size(name: str) -> str:
    """`Run` for `Run (32x32)` or `Run_strip6`."""
    return _IN_NAME.sub("", name).strip("-_ ") or name


def detect(page: Pixels, options: Options, path: Path | None, neighbour: Size | None) -> tuple[Options, str]:
    """The options with the cuts filled in, and how they were found. `neighbour` is the cell of the files beside it."""
    if not (options.margin or options.spacing or options.order != "rows") and (layout := recognise(page, path)):
        return replace(options, layout=layout), "layout"
    size, name = (page.shape[1], page.shape[0]), path.stem if path else ""
    found = readings(page, ink_of(page))
    named = size_in(name)
    # `coin_160x16` gives the size of the whole strip, not of a cell.
    if named and (named != size or max(size) < 2 * min(size)):
        found = _favouring(found, size, named, _NAME_SCORE)
    elif neighbour:
        found = _favouring(found, size, neighbour, _NEIGHBOUR_SCORE)
    if options.margin or options.spacing:
        found = [each for each in found if (each.margin, each.spacing) == (options.margin, options.spacing)]
    if not found:
        raise FlipcelError(
            f"found no grid with margin {options.margin} and spacing {options.spacing}; give its cell or grid too"
        )
    best, *others = sorted(found, key=attrgetter("score"), reverse=True)
    for other in others:
        if other.grid != best.grid and best.score - other.score < _TIE:
            raise FlipcelError(f"it could be {_described(best)} or {_described(other)}; give one of these options")
    if best.islands:
        rects = best.islands.rects()
        return (Options(rects=rects), "islands") if len(rects) > 1 else (Options(grid=(1, 1)), "pixels")
    cuts = replace(options, cell=best.cell, grid=None if best.cell else best.grid)
    clue = "name" if named and named in (best.cell, best.grid) else "pixels"
    return replace(cuts, margin=best.margin, spacing=best.spacing), clue


def size_in(name: str) -> Size | None:
    """The last size in a file's name: of a cell, or in cells."""
    sizes = [(int(strip or width), int(height or 1)) for width, height, strip in _IN_NAME.findall(name)]
    return sizes[-1] if sizes else None


def _favouring(found: list[Reading], size: Size, hint: Size, score: float) -> list[Reading]:
    """Raise the readings that have this cell or grid. If it divides the image, it needs no support from the pixels."""
    if not (size[0] % hint[0] or size[1] % hint[1]):
        quotient = size[0] // hint[0], size[1] // hint[1]
        grid, cell = (quotient, hint) if min(hint) >= 8 else (hint, quotient)
        found = [*found, Reading(found[0].score, grid, cell)]
    return [each._replace(score=each.score + score) if hint in (each.cell, each.grid) else each for each in found]


def _described(reading: Reading) -> str:
    if reading.grid == (1, 1):
        return "one picture (grid=(1, 1))"
    if reading.grid is None:
        return "sprites with no grid (rects=[(x, y, w, h), ...])"
    option = f"cell={reading.cell}" if reading.cell else f"grid={reading.grid}"
    gaps = "".join(f", {name}={value}" for name in ("margin", "spacing") if (value := getattr(reading, name)))
    return f"{reading.grid[0]}x{reading.grid[1]} frames ({option}{gaps})"
