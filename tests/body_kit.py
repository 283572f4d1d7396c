"""Small levels and plain sprites for the tests of bodies."""

from support import solid

import flipcel as fc

_SLOPES = {"/": [(0, 16), (16, 0), (16, 16)], ">": [(0, 0), (16, 16), (0, 16)]}
_MARKS = ".#=" + "".join(_SLOPES)


def block(width=8, height=8, pivot=(0.5, 1)):
    return fc.Sheet([solid(width, height)], pivot=pivot)


def level(*rows):
    """A stage with 16 px tiles: `#` is solid, `=` one-way, and `/` and `>` are slopes."""
    stage = fc.Stage(64, 64)
    tiles = stage.add_tiles(fc.Sheet([solid(16, 16)] * 4), [[_MARKS.index(mark) - 1 for mark in row] for row in rows])
    tiles.set_solid(1, one_way=True)
    for mark, points in _SLOPES.items():
        if any(mark in row for row in rows):
            tiles.set_solid(_MARKS.index(mark) - 1, points)
    return stage, tiles


def run(stage, seconds, fps=60):
    for _ in range(round(seconds * fps)):
        stage.advance(1 / fps)


def actor(*clips):
    sheet = fc.Sheet([solid(8, 8)] * 2 * len(clips), pivot=(0.5, 1))
    for at, name in enumerate(clips):
        sheet.add_clip(name, [2 * at, 2 * at + 1], fps=10)
    return sheet
