"""Putting the pictures of views into a draw list.

A view that is only placed is drawn straight into its rectangle, between the rows behind it and those in front. Any
other is drawn offscreen, and its row shows that frame.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from flipcel.numeric import scalars
from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList, Offscreen, Pass, Rectangle, columns_of, empty_list, sliced
from flipcel.render.steps import overlap, uncovered
from flipcel.stage.draw.array_rows import State
from flipcel.stage.draw.effects import effects_of
from flipcel.stage.draw.formulas import WHITE
from flipcel.stage.draw.joining import replaced, showing
from flipcel.stage.geometry.projection import Projection, to_stage
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices

_CLEAR: Rgba = 0, 0, 0, 0
_WORTH_CUTTING = 0.75
"""Rows are drawn round an opaque view, and not also under it, if that leaves at most this share of the picture."""


class Viewing(Protocol):
    """What drawing asks of a `View`."""

    _row: int
    _size: tuple[int, int]
    _shows_own_stage: bool

    @property
    def _is_opaque(self) -> bool: ...

    @property
    def _depth(self) -> tuple[float, ...]:
        """Its sort keys, with `z` first."""

    def _draw_list(self) -> DrawList: ...


class _Inset(NamedTuple):
    """A view that is only placed."""

    view: Viewing
    area: Rectangle
    fixed: bool

    @property
    def hides(self) -> bool:
        """Even with no background, a stage's own view replaces what its camera would have shown there."""
        return self.view._shows_own_stage or self.view._is_opaque


class Views:
    """A stage's views, for one picture. With `shaded`, ambient or lights fall on those that are not fixed."""

    def __init__(self, scene: Scene, projection: Projection, views: Sequence[Viewing], shaded: bool) -> None:
        self._insets: dict[int, _Inset] = {}
        self._others: list[Viewing] = []
        self._whole = 0, 0, int(projection.width), int(projection.height)
        for view in views:
            state = State.of_one(scene.one, projection, view._row)
            x, y = state.x - state.scroll_x, state.y - state.scroll_y
            moved = state.linear == (1, 1, 0, 0) and (state.zoom, state.turn, x % 1, y % 1) == (1, 0, 0, 0)
            colored = not state.alpha >= 1 or state.tint != WHITE or state.overlay or state.blend
            has_effect = scene.cells.effected and effects_of(scene, np.array([view._row]))
            if moved and not (colored or has_effect or (shaded and not state.fixed)):
                self._insets[view._row] = _Inset(view, (int(x), int(y), *view._size), state.fixed)
            else:
                self._others.append(view)
        covers = [each.area for each in self._insets.values() if each.fixed and each.view._shows_own_stage]
        if not (rest := uncovered(self._whole, covers)):
            projection = projection._replace(left=math.inf, top=math.inf, right=-math.inf, bottom=-math.inf)
        elif (z := front_z(views)) < math.inf:
            projection = _narrowed(projection._replace(front_z=z), rest)
        self.projection = projection
        """For what is left of the stage's own picture."""

    def framed(self, drawn: DrawList, owners: Indices) -> DrawList:
        """The list with the rows of the other views showing their pictures."""
        if not self._others:
            return drawn
        offscreen, passes = drawn.offscreen or Offscreen(), list(drawn.passes)
        for view in self._others:
            if len(at := np.flatnonzero(owners == view._row)):
                frame, markers = offscreen.add(*view._size), list(columns_of(sliced(drawn, slice(at[0], at[0] + 1))))
                passes.append(Pass(view._draw_list(), frame))
                row = showing(markers, np.array([frame], np.int32), np.array([view._size], np.int32))
                drawn, _ = replaced(drawn, owners, np.array([view._row]), row)
        return replace(drawn, passes=passes, offscreen=offscreen)

    def inset(self, drawn: DrawList, owners: Indices) -> DrawList:
        """The list with a pass for each view that is only placed, and for the rows behind each."""
        found = [(at, inset) for row, inset in self._insets.items() for at in (owners == row).nonzero()[0].tolist()]
        found.sort(key=lambda each: each[0])
        passes, first = list(drawn.passes), 0
        for nth, (at, inset) in enumerate(found):
            hiding = [each for _, each in found[nth:] if each.hides]
            if first < at:
                passes += _showing_round(sliced(drawn, slice(first, at)), self._whole, hiding)
            hiding, first = [each for each in hiding if each is not inset], at + 1
            if (shown := overlap(inset.area, self._whole)) and uncovered(shown, [each.area for each in hiding]):
                inner = inset.view._draw_list()
                if inset.view._shows_own_stage and not inset.view._is_opaque:
                    inner = replace(inner, background=_CLEAR)  # The same one is there already.
                passes += _showing_round(inner, inset.area, hiding)
        return replace(sliced(drawn, slice(first, None), drawn.background), passes=passes)


def front_z(views: Sequence[Viewing]) -> float:
    """The `z` from which fixed sprites are in front of the whole world, as the stage's own views must be."""
    return min((view._depth[0] for view in views if view._shows_own_stage), default=math.inf)


def _showing_round(drawn: DrawList, area: Rectangle, hiding: list[_Inset]) -> list[Pass]:
    """Passes that draw a list in an area, but not where these views lie in front of it."""
    if (parts := uncovered(area, [each.area for each in hiding])) == [area]:
        return [Pass(drawn, clip=area)]
    share = sum(width * height for _, _, width, height in parts) / (area[2] * area[3])
    if share > _WORTH_CUTTING and all(each.view._is_opaque for each in hiding):
        return [Pass(drawn, clip=area)]
    passes = []
    for part in parts:
        whole = Pass(drawn, clip=(area[0] - part[0], area[1] - part[1], *area[2:]))
        passes.append(Pass(replace(empty_list(*part[2:], _CLEAR, drawn.atlas), passes=[whole]), clip=part))
    return passes


def _narrowed(projection: Projection, areas: list[Rectangle]) -> Projection:
    """So that sprites are found only round these parts of the picture."""
    lens = 0.0, 0.0, projection.zoom, projection.angle
    corners = [(x + across, y + down) for x, y, width, height in areas for across in (0, width) for down in (0, height)]
    places = [to_stage(scalars, projection, lens, *corner) for corner in corners]
    xs, ys = [x for x, _ in places], [y for _, y in places]
    return projection._replace(left=min(xs), top=min(ys), right=max(xs), bottom=max(ys))
