"""What each of a layer's tiles is to a moving box: nothing, its whole cell, or shapes of its own."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from flipcel.maps.model import LOOSE, TileLayer
from flipcel.sheet.frame import Frame, Point
from flipcel.stage.solids.pieces import BOX, ONE_WAY, Faces, cut

SHAPED = 3
_SPARE = 1 << 15
"""Kinds for -1, and for the wrong numbers that NumPy's own functions can write past the grid's checks."""
_WHOLE = [(0, 0), (1, 0), (1, 1), (0, 1)]
Outline = tuple[Sequence[Point], bool, bool]
"""Points, whether they close, and whether the shape is only a floor."""
CellPiece = tuple[float, float, float, float, Faces | None, bool]


def says(properties: Mapping[str, Any], word: str, kind: str = "") -> bool | None:
    """Whether a property or the class says a word, however it is spelt, as with `one_way` and `OneWay`."""
    for name, value in (*properties.items(), (kind, True)):
        if re.sub("[-_ ]", "", name).lower() == word:
            return value not in (False, "false", "0", "", None)
    return None


def outlines_in(frame: Frame, one_way: bool) -> list[Outline]:
    """A tile's box named "solid", or else the collision shapes that its tileset gives it."""
    if "solid" in frame.boxes:
        (x, y, w, h), (width, height) = frame.boxes["solid"], frame.size
        return [([((x + u * w) / width, (y + v * h) / height) for u, v in _WHOLE], True, one_way)]
    return [
        (each["points"], each["kind"] != "polyline", one_way or bool(says(each["properties"], "oneway", each["class"])))
        for each in frame.data.get("shapes", ())
        if each["kind"] != "point"
    ]


class TileShapes:
    """What each of a layer's numbers is to a moving box."""

    def __init__(self, layer: TileLayer) -> None:
        self._layer = layer
        self._count = len(layer.tileset.sheet)
        self.kinds = bytearray([BOX]) * self._count + bytes(_SPARE)
        """By number: 0 if it is not solid, BOX or ONE_WAY if it fills its cell, or else SHAPED."""
        self.margin = 0, 0
        """How many columns and rows away a tile's shape may reach."""
        self.overhangs = False
        self._outlines: dict[int, list[Outline]] = {}
        self._pieces: dict[tuple[int, int], list[CellPiece]] = {}
        for number in layer.tileset.samples:
            if (frame := layer.tileset.sheet.frames[number]).data or frame.boxes:
                self.set(number, None, None)

    def set(self, number: int, shape: bool | Sequence[Point] | None, one_way: bool | None) -> None:
        """Make a tile solid or not, or give it a polygon in its own pixels. None is as its tileset says."""
        frame, grid = self._layer.tileset.sheet.frames[number], self._layer.grid
        (width, height), properties = frame.size, frame.data.get("properties", {})
        if one_way is None:
            one_way = bool(says(properties, "oneway", frame.data.get("class", "")))
        outlines = outlines_in(frame, one_way)
        if not isinstance(shape, bool | None):
            outlines = [([(x / width, y / height) for x, y in shape], len(shape) > 2, one_way)]
        self._outlines[number] = outlines
        for flips in range(LOOSE):
            self._pieces.pop((number, flips), None)
        pieces = self.pieces(number, 0)
        if shape is False or (shape is None and says(properties, "solid") is False):
            self.kinds[number] = 0
        elif not outlines:
            self.kinds[number] = ONE_WAY if one_way else BOX
        elif [each[:5] for each in pieces] == [(0, 0, *frame.size, None)] == [
            (0, 0, grid.width, grid.height, None)
        ] and width == height:
            self.kinds[number] = ONE_WAY if pieces[0][5] else BOX
        else:
            self.kinds[number] = SHAPED
            for flips in range(0, LOOSE, 2) if self._layer.flags is not None else (0,):
                for left, top, right, bottom, _, _ in self.pieces(number, flips):
                    across, down = (
                        max(-left, right - grid.width) / grid.width,
                        max(-top, bottom - grid.height) / grid.height,
                    )
                    self.margin = max(self.margin[0], math.ceil(across)), max(self.margin[1], math.ceil(down))
            self.overhangs = any(self.margin)

    def pieces(self, number: int, flips: int) -> list[CellPiece]:
        """The pieces of a tile's own shapes, from the top left of its cell."""
        key = number, flips % LOOSE
        if key not in self._pieces:
            tileset, grid = self._layer.tileset, self._layer.grid
            self._pieces[key] = [
                (*piece, one_way)
                for points, closed, one_way in self._outlines.get(number, ())
                for piece in cut(tileset.in_cell(*key, grid, points), closed)
            ]
        return self._pieces[key]

    def tangible(self) -> bytearray:
        """`kinds`, as `hits` sees them: a tile that is not solid can still be hit."""
        return self.kinds[: self._count].replace(bytes(1), bytes([BOX])) + bytes(_SPARE)
