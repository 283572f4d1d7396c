"""Choosing how to cut a bare image, from its pixels and its name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from flipcel.arguments import numbers, whole
from flipcel.errors import FlipcelError
from flipcel.formats.common.source import Options
from flipcel.formats.layouts import recognise
from flipcel.pixels import Pixels, Size
from flipcel.pixels.detection.detect import Reading, readings
from flipcel.pixels.grid import by_axis
from flipcel.pixels.ground import ink_of

_NUMBER = r"0?([1-9]\d{0,4})"
_IN_NAME = re.compile(rf"(?i)[(\[]?(?<!\d)(?:{_NUMBER} ?[x\xd7] ?{_NUMBER}|strip{_NUMBER})(?:px)?[)\]]?")
_NAME_SCORE, _LIKELY_SCORE = 25, 4
_DOUBT = 1.0
"""The lead in score that leaves no need to ask."""
_GUESSES = 4


def without_size(name: str) -> str:
    """`Run` for `Run (32x32)` or `Run_strip6`."""
    return _IN_NAME.sub("", name).strip("-_ ") or name


def detect(page: Pixels, options: Options, path: Path | None) -> tuple[Options, str]:
    """The options with the cuts filled in, and how they were found."""
    if not (options.margin or options.spacing or options.order != "rows") and (layout := recognise(page, path)):
        return replace(options, layout=layout), "layout"
    name = path.stem if path else ""
    found = _ranked(page, name, None if options.likely_cell is None else _checked_cell(options.likely_cell))
    if options.margin or options.spacing:
        found = [each for each in found if (each.margin, each.spacing) == (options.margin, options.spacing)]
    if not found:
        raise FlipcelError(
            f"found no grid with margin {options.margin} and spacing {options.spacing}; give its cell or grid too"
        )
    best, *others = islice(_distinct(found, page), _GUESSES)
    if any(best.score - each.score < _lead_needed(best, each, page) for each in others):
        likely = [best, *(each for each in others if best.score - each.score < 4 * _DOUBT)]
        raise FlipcelError(f"it could be {' or '.join(map(_described, likely))}; give one of these options")
    cuts = _arguments(best)
    if "rects" in cuts:
        return Options(**cuts), "islands"
    named = size_in(name)
    return replace(options, **cuts), "name" if named and named in (best.cell, best.grid) else "pixels"


def guesses(page: Pixels, name: str = "") -> list[dict[str, Any]]:
    """`load`'s arguments for the likeliest few ways to cut an image of this name, the best first."""
    return [_arguments(each) for each in islice(_distinct(_ranked(page, name, None), page), _GUESSES)]


def _checked_cell(cell: object) -> Size:
    width, height = (whole(side, "likely_cell", 1) for side in numbers(cell, "likely_cell", 2))
    return width, height


def _ranked(page: Pixels, name: str, likely_cell: Size | None) -> list[Reading]:
    found = readings(page, ink_of(page))
    size, named = (page.shape[1], page.shape[0]), size_in(name)
    # `coin_160x16` gives the size of the whole strip, not of a cell.
    if named and (named != size or max(size) < 2 * min(size)):
        found = _favouring(found, size, named, _NAME_SCORE)
    elif likely_cell:
        found = _favouring(found, size, likely_cell, _LIKELY_SCORE)
    return sorted(found, key=attrgetter("score"), reverse=True)


def _lead_needed(best: Reading, rival: Reading, page: Pixels) -> float:
    """It is most over one picture. Readings with the same grid are rivals only if one fills the image exactly."""
    if rival.grid and rival.grid == best.grid:
        exact = page.shape[1] / rival.grid[0], page.shape[0] / rival.grid[1]
        return _DOUBT * (exact in (best.cell, rival.cell))
    return _DOUBT if rival.grid == (1, 1) else _DOUBT / 2


def _distinct(found: list[Reading], page: Pixels) -> Iterator[Reading]:
    """The first of each set of readings that give the same frames in the same places, to within a pixel."""
    seen: list[tuple[Size, list[float]]] = []
    for each in found:
        grid = each.grid or (0, 0)
        sides = each.cell or [length / max(count, 1) for length, count in zip(page.shape[1::-1], grid, strict=True)]
        steps = [
            (side + gap) * (count > 1) for side, gap, count in zip(sides, by_axis(each.spacing), grid, strict=True)
        ]
        if not any(grid == other and max(abs(x - steps[0]), abs(y - steps[1])) < 1 for other, (x, y) in seen):
            seen.append((grid, steps))
            yield each


def _arguments(reading: Reading) -> dict[str, Any]:
    if reading.islands:
        rects = reading.islands.rects()
        return {"rects": rects} if len(rects) > 1 else {"grid": (1, 1)}
    gaps = {name: value for name in ("margin", "spacing") if (value := getattr(reading, name))}
    return ({"cell": reading.cell} if reading.cell else {"grid": reading.grid}) | gaps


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
    options = ", ".join(f"{name}={value}" for name, value in _arguments(reading).items())
    return f"{reading.grid[0]}x{reading.grid[1]} frames ({options})"
