"""What texts, panels and lines share: pieces that are made when next needed, for all that changed at once."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from flipcel.sheet.frame import Box
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.handles.composite import Composite
from flipcel.stage.scene.pieces import PIECE, Pieces, as_bytes
from flipcel.stage.scene.scene import Scene

Cels = dict[Hashable, Any]
"""Where each kind of widget keeps the numbers of its cels, under keys of its own."""
Reaches = Sequence[float] | NDArray[np.number[Any]]
"""For each of some widgets, how far its pieces lie from its place."""


class Widgets:
    """One stage's widgets that wait for new pieces, and the numbers of the cels that they draw with."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.changed: dict[Widget, None] = {}
        self._cels: dict[Hashable, Cels] = {}
        self._releases = scene.art.releases

    def cels(self, owner: Hashable) -> Cels:
        """A place for the numbers of an owner's cels. It is a new one after the stage has freed them."""
        art = self.scene.art
        if self._releases != art.releases:
            self._cels = {each: cels for each, cels in self._cels.items() if each in art.bytes}
            self._releases = art.releases
        return self._cels.setdefault(owner, {})

    def make_pieces(self) -> None:
        groups: dict[Hashable, list[Widget]] = {}
        reaches = self.scene.cells.reach
        for style, run in groupby([widget for widget in self.changed if widget._row >= 0], attrgetter("_style")):
            groups.setdefault(style, []).extend(run)
        for group in groups.values():
            for widget, reach in zip(group, group[0]._make(group), strict=True):
                reaches[widget._row] = reach
        self.changed.clear()

    def forget_removed(self) -> None:
        """A stage that is never drawn would otherwise keep every widget that it ever had."""
        if len(self.changed) > 2 * len(self.scene.composites):
            self.changed = {widget: None for widget in self.changed if widget._row >= 0}


class Widget(Composite):
    """A composite whose pieces all have one owner, and stay the same until it is changed."""

    __slots__ = ("_bounds", "_cels", "_made", "_style", "_widgets")
    _style: Hashable
    """Widgets with equal styles are made in one call."""
    _made: bytes | None
    """Its pieces, or None while it waits for new ones."""
    _cels: Cels
    """What `Widgets.cels` gave when they were made."""
    _bounds: tuple[bytes, Box | None] | None

    def _start(self, widgets: Widgets, attributes: Mapping[str, object], track: int | None = None) -> Self:
        self._widgets, self._made, self._bounds = widgets, None, None
        widgets.forget_removed()
        widgets.changed[self] = None
        return self._join(widgets.scene, math.inf, attributes, track)

    def _change(self) -> None:
        """Call before changing what it draws. Until its size is known again, it counts as in view."""
        self._cells.reach[self._row if self._row >= 0 else self._at()] = math.inf
        self._widgets.changed[self] = None
        set_made(self, None)

    def _owner(self) -> Hashable:
        raise NotImplementedError

    def _make(self, group: Sequence[Self]) -> Reaches:
        """Set `_made` and `_cels` of these widgets, which share its style. Return how far the pieces of each reach."""
        raise NotImplementedError

    def _pieces(self, projection: Projection | None = None) -> Pieces:
        if self._made is None:
            self._widgets.make_pieces()
        return self._made or b""

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool:
        """A smooth stage softens the edges of turned pieces, which would show as seams."""
        return has_effect or (projection.smooth and self._is_turned(projection))

    def _owners(self) -> Iterable[Hashable]:
        return [self._owner()]

    def _forget_cels(self) -> None:
        if self._made and self._cels is not self._widgets.cels(self._owner()):
            self._change()

    def _box(self) -> Box | None:
        self._forget_cels()
        made = bytes(self._pieces())
        if self._bounds is None or self._bounds[0] is not made:
            self._bounds = made, self._ink_box(made)
        return self._bounds[1]

    def _ink_box(self, made: bytes) -> Box | None:
        pieces, cels = np.frombuffer(made, PIECE), self._scene.art.cels.arrays
        pieces = pieces[cels.boxes[pieces["cel"], 0, 2] > 0]
        if not len(pieces):
            return None
        cel, scale_x, scale_y = pieces["cel"], pieces["scale_x"], pieces["scale_y"]
        x, y, width, height = cels.boxes[cel, 0].T
        lefts, tops = pieces["x"] + (cels.left[cel] + x) * scale_x, pieces["y"] + (cels.top[cel] + y) * scale_y
        edges = lefts.min(), tops.min(), (lefts + width * scale_x).max(), (tops + height * scale_y).max()
        left, top, right, bottom = (round(float(edge), 3) for edge in edges)  # A stretch has only 24 bits.
        return left, top, right - left, bottom - top


# This goes round a handle's `__setattr__`, which would double the cost of a label that changes in every frame.
set_made = vars(Widget)["_made"].__set__


def split(pieces: NDArray[np.void], starts: NDArray[np.intp]) -> list[bytes]:
    """The pieces from each start to the next. They are copies, so that one widget does not keep the others' alive."""
    data, size = as_bytes(pieces), PIECE.itemsize
    return [data[start * size : end * size] for start, end in pairwise(starts.tolist())]
