"""What each of a layer's tiles is to a moving box: nothing, its whole cell, or shapes of its own."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from flipcel.maps.model import TileLayer
from flipcel.sheet.frame import Frame, Point
from flipcel.stage.solids.cutting import cut
from flipcel.stage.solids.grid import FLIPS, ONE_WAY, SHAPED, WHOLE, Shapes
from flipcel.stage.solids.slabs import Edges, Slab, Solids

_SPARE = 1 << 15
"""Kinds for -1, and for the wrong numbers that NumPy's own functions can write past the grid's checks."""
_SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
Outline = tuple[Sequence[Point], bool, bool]
"""Points, whether they close, and whether the shape is only a floor."""


def outlines_of(solids: Solids, area: Edges) -> list[Edges]:
    """Lines as (x, y, x, y), clockwise round each solid in an area. An edge that two slabs share is left out."""
    slabs, lines = solids.within(area), dict[Edges, None]()
    floors = np.broadcast_to(slabs.one_way, slabs.area.shape).tolist()
    for corners, one_way in zip(slabs.corners().round(6).tolist(), floors, strict=True):
        for side in range(1 if one_way else 4):
            lines[*corners[side], *corners[(side + 1) % 4]] = None
    return [(x, y, end_x, end_y) for x, y, end_x, end_y in lines if (end_x, end_y, x, y) not in lines]


def says(properties: Mapping[str, object], word: str, kind: str = "") -> bool | None:
    """Whether a property or the class says a word, however it is spelt, as with `one_way` and `OneWay`."""
    for name, value in (*properties.items(), (kind, True)):
        if re.sub("[-_ ]", "", name).lower() == word:
            return value not in (False, "false", "0", "", None)
    return None


def outlines_in(frame: Frame, one_way: bool) -> list[Outline]:
    """A tile's box named "solid", or else the collision shapes that its tileset gives it."""
    if "solid" in frame.boxes:
        (x, y, w, h), (width, height) = frame.boxes["solid"], frame.size
        return [([((x + u * w) / width, (y + v * h) / height) for u, v in _SQUARE], True, one_way)]
    return [
        (each["points"], each["kind"] != "polyline", one_way or bool(says(each["properties"], "oneway", each["class"])))
        for each in frame.data.get("shapes", ())
        if each["kind"] != "point"
    ]


class TileShapes:
    """What each of a layer's numbers is to a moving box."""

    def __init__(self, layer: TileLayer) -> None:
        self._layer = layer
        self._kinds = bytearray([WHOLE]) * len(layer.tileset.sheet)
        self._slabs: dict[int, list[list[Slab]]] = {}
        """For each tile with shapes of its own, its slabs under each of the flips."""
        self._tables: dict[bool, Shapes] = {}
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
        self._tables.clear()
        self._slabs.pop(number, None)
        slabs = self._cut(number, outlines, 0)
        fills_cell = width == height == grid.width == grid.height and [each[:4] for each in slabs] == [
            (0, 0, width, height)
        ]
        if shape is False or (shape is None and says(properties, "solid") is False):
            self._kinds[number] = 0
        elif not outlines or (fills_cell and not slabs[0].sloped):
            self._kinds[number] = ONE_WAY if (slabs[0].one_way if slabs else one_way) else WHOLE
        else:
            flips = range(1, 1 if self._layer.flags is None else FLIPS)
            self._kinds[number] = SHAPED
            self._slabs[number] = [slabs, *(self._cut(number, outlines, each * 2) for each in flips)]

    def _cut(self, number: int, outlines: list[Outline], flags: int) -> list[Slab]:
        tileset, grid = self._layer.tileset, self._layer.grid
        return [
            slab
            for points, closed, one_way in outlines
            for slab in cut(tileset.in_cell(number, flags, grid, points), closed, one_way)
        ]

    def table(self, for_hits: bool) -> Shapes:
        """All of it, for the search. A tile that is not solid can still be hit."""
        if for_hits not in self._tables:
            width, height = float(self._layer.grid.width), float(self._layer.grid.height)
            kinds = bytes(self._kinds.replace(bytes(1), bytes([WHOLE])) if for_hits else self._kinds)
            slabs = [Slab(0.0, 0.0, width, height), Slab(0.0, 0.0, width, height, True)]
            runs = np.ones((len(kinds) if self._slabs else 0, FLIPS, 2), np.int32)
            if self._slabs:
                runs[..., 0] = np.frombuffer(kinds, np.uint8)[:, None] == ONE_WAY
            for number, flipped in self._slabs.items():
                for flips, own in enumerate(flipped):
                    runs[number, flips] = len(slabs), len(own)
                    slabs += own
            across = max(max(-slab.left, slab.right - width) for slab in slabs) / width
            down = max(max(-slab.top, slab.bottom - height) for slab in slabs) / height
            self._tables[for_hits] = Shapes(kinds + bytes(_SPARE), slabs, runs, (math.ceil(across), math.ceil(down)))
        return self._tables[for_hits]
