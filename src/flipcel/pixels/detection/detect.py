"""Reading a bare sheet: as a grid, as islands or as one picture.

Each reading's score is a weighted sum of clues, and is roughly its log odds. The weights were fitted to real and
composed sheets, then moved towards leaving a picture uncut. tests/formats/test_detection.py holds the rates
that a change must keep.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.detection.grid_candidates import CENTRED, CORNER, EXACT, MOST_SLACK, UNEVEN, Combs
from flipcel.pixels.detection.islands import Islands
from flipcel.pixels.detection.profile import Profile, Values, profiles
from flipcel.pixels.pieces import Mask

_WEIGHTS = {
    # For the cuts along each axis.
    "split": -2.4,  # There are any.
    "cells": 5.3,  # Of two grids that fit, the finer is right.
    "crossing": -5.4,  # They run through art.
    "texture": -1.5,  # They run through art that repeats exactly.
    "seams": 1.4,  # Colours change sharply at them.
    "likeness": 2.8,  # Neighbouring cells look alike.
    "wander": -11.9,  # The art lies at another place in each cell.
    "holes": -1.6,  # Whole rows or columns before the last art are empty.
    "blind": -8.0,  # Nothing marks them: no gap, no seam and no likeness.
    "lopsided": -12.0,  # Of a very few cells, one has most of the art.
    "dust": -4.0,  # The art is all specks, like a starry sky.
    # For a grid's shape.
    "many": -2.4,  # It has more than one cell.
    "square": 2.3,
    "oblong": -1.2,
    "round": 0.7,  # A side is a multiple of 8.
    "small": -0.9,  # Cells are under 16 px.
    "rest": -6.3,  # The cells leave part of the image over.
    "uneven": -4.5,
    "gaps": -1.1,  # Margin or spacing, by its width.
    "odd gaps": -2.3,  # The margin is not nothing, the spacing or half of it.
    "no spacing": -3.0,
    "padding": -4.3,  # The gaps could as well be the cells' own padding.
    "tight": 2.5,  # The art fills the cells up to the gaps.
    "solid": 3.5,  # It does so on all sides, and there must be gaps anyway.
    # For one picture.
    "scene": 2.9,  # It is opaque, and its art runs off the edges.
    "wallpaper": 30.0,  # It also repeats exactly.
    # For islands.
    "islands": -4.4,
    "pieces": 3.1,  # They are many.
    "overlap": -5.8,  # Their boxes overlap.
    "crumbs": -7.0,  # They are under 12 px.
}
_SHORTLIST = 16
_STRAY_INK = 0.002
"""The share of the ink that may lie between tiles. Beside a looser figure it would be the tip of a sword."""
_NO_INK = 1e-10
_CERTAIN = 12
"""The score above which a grid is not weighed against islands."""
_HOPELESS = 15
"""How far behind the best a reading is dropped."""

_Axis = tuple[Combs, dict[str, Values]]


class Reading(NamedTuple):
    """One way to cut a sheet: by `cell` if there is one, else by `grid`, else into `islands`."""

    score: float
    grid: tuple[int, int] | None = None
    cell: tuple[int, int] | None = None
    margin: int = 0
    spacing: int = 0
    islands: Islands | None = None


def readings(page: Pixels, ink: Mask) -> list[Reading]:
    """The one-picture reading, followed by all that are likely."""
    if not ink.any():
        return [Reading(0, (1, 1), (ink.shape[1], ink.shape[0]))]
    across, down = profiles(page, ink)
    grids = _Grids(_shortlist(across), _shortlist(down))
    scores = np.where(grids.possible, _score(grids.clues()), -np.inf)
    scores[0] += _score(_picture_clues(page, ink, across, down))
    islands = Islands(ink) if scores.max() < _CERTAIN or across.columns.sum() < ink.size / 25 else None
    if islands and islands.usual_side < 4:
        scores += _WEIGHTS["dust"] * np.log2(grids.count.prod(axis=0))
    likely = scores > scores.max() - _HOPELESS
    likely[0] = True
    found = grids.readings(likely, scores)
    if islands and islands.several:
        found.append(Reading(_score(islands.clues()), islands=islands))
    return found


def _score(clues: Mapping[str, Any]) -> Any:
    return sum(_WEIGHTS[name] * clue for name, clue in clues.items())


def _picture_clues(page: Pixels, ink: Mask, across: Profile, down: Profile) -> dict[str, float]:
    """The evidence that an opaque image is a scene or a wallpaper, in which one colour only looks like a ground."""
    if page[*np.unravel_index(ink.argmin(), ink.shape), 3] < 255:
        return {}
    at_edges = sum(map(np.count_nonzero, (ink[0], ink[-1], ink[:, 0], ink[:, -1]))) / (2 * sum(ink.shape))
    return {"scene": at_edges**0.5, "wallpaper": at_edges > 0.2 and (across.repeats or down.repeats)}


def _shortlist(profile: Profile) -> _Axis:
    combs = Combs.of(profile)
    clues = combs.clues()
    # The other fits are many, and will lose points for their shape, so they must not crowd these out.
    rank = _score(clues) + 4 * (combs.fit == EXACT) + 2 * (combs.fit == UNEVEN)
    rank[0] = np.inf
    best = np.argsort(-rank, kind="stable")[:_SHORTLIST]
    return combs.only(best), {name: clue[best] for name, clue in clues.items()}


def _pairings(x: Combs, y: Combs) -> tuple[Values, ...]:
    """The comb across, the comb down, the margin and the spacing of each grid that `load`'s options can describe."""
    i, j, spacing = np.ix_(range(len(x.fit)), range(len(y.fit)), range(MOST_SLACK // 2 + 1))
    uncut, fit = i + j == 0, np.maximum(x.fit[i], y.fit[j])
    # Both axes share one margin and one spacing, and are both given by `cell` or both by `grid`.
    mixed = (fit == UNEVEN) & ((x.fit[i] == CORNER) | (y.fit[j] == CORNER))
    agree = (i == 0) | (j == 0) | (x.slack[i] == y.slack[j]) & ~mixed
    agree &= (x.used[i] * y.used[j] > 1) | uncut
    twice_margin = np.where(i > 0, x.slack[i], y.slack[j]) + spacing
    spaced = (twice_margin >= 0) & (twice_margin % 2 == 0) & ((spacing == 0) | (fit <= CENTRED) & ~uncut)
    i, j, spacing = np.nonzero(agree & spaced)
    return i, j, twice_margin[i, j, spacing] // 2, spacing


class _Grids:
    """Every grid that two combs and a spacing make, as arrays with one entry a grid. Grid 0 is the uncut picture."""

    def __init__(self, across: _Axis, down: _Axis) -> None:
        (x, x_clues), (y, y_clues) = across, down
        i, j, self.margin, self.spacing = _pairings(x, y)
        self.fit = np.maximum(x.fit[i], y.fit[j])
        self.count = np.array([x.count[i], y.count[j]])
        self.cell, lost, self._edges = np.stack([self._cells(x, i), self._cells(y, j)], axis=1)
        self._axes = {name: x_clues[name][i] * 1.0 + y_clues[name][j] for name in x_clues}
        self._axes["lopsided"] *= (2 / (x.used[i] * y.used[j])) ** 2

        lost, full = lost.sum(axis=0), self._edges.mean(axis=0) > 0.6
        # Tools put a 1 px border round each cell against bleeding: blank, or a copy of the cell's edge.
        usual = (self.margin == 1) & (self.spacing == 2) & (self.cell % 8 == 0).all(axis=0)
        extruded = usual & x.doubled()[i] & y.doubled()[j] & (lost > _NO_INK)
        self._bordered = extruded | usual & full
        holds_art = extruded | (lost < np.where(full, _STRAY_INK, _NO_INK))
        self.possible = holds_art & (self.cell >= 3).all(axis=0) | (i + j == 0)

    def _cells(self, combs: Combs, number: Values) -> tuple[Values, Values, Values]:
        """Along one axis: the cell's side, the share of ink left between cells, and how full their edges are."""
        head = self.margin - combs.slack[number] // 2
        tail = np.where(number > 0, self.spacing - head, self.margin)
        side = np.maximum(combs.pitch[number] - head - tail, 1)
        heads, tails = combs.ink_near_cuts()
        lost = heads[number, head], tails[number, tail]
        edges = np.array([heads[number, head + 1], tails[number, tail + 1]]) - lost
        return side, np.add(*lost), np.sqrt((edges * side).clip(0, 1)).mean(axis=0)

    def clues(self) -> dict[str, Values]:
        """The evidence along both axes, and how usual each grid's shape is."""
        (width, height), margin, spacing = self.cell, self.margin, self.spacing
        cut, gaps = self.count.prod(axis=0) > 1, margin + spacing > 0
        return self._axes | {
            "many": cut,
            "square": width == height,
            "oblong": abs(np.log2(width / height)),
            "round": cut * (self.cell % 8 == 0).sum(axis=0),
            "small": cut * np.maximum(np.log2(16 / np.sqrt(width * height)), 0),
            "rest": self.fit == CORNER,
            "uneven": self.fit == UNEVEN,
            "gaps": np.log2(1 + np.maximum(margin, spacing)),
            "odd gaps": (margin > 0) & (margin != spacing) & (2 * margin != spacing),
            "padding": gaps & (2 * margin == spacing) & ~self._bordered,
            "no spacing": gaps & (spacing == 0),
            "tight": gaps * self._edges.mean(axis=0),
            "solid": (2 * margin != spacing) * self._edges.min(axis=0) ** 2,
        }

    def readings(self, chosen: Values, scores: Values) -> list[Reading]:
        """The grids that a mask picks."""
        table = np.vstack([self.count, self.cell, self.margin, self.spacing, self.fit])[:, chosen].astype(int)
        return [
            Reading(score, (columns, rows), None if fit == UNEVEN else (width, height), margin, spacing)
            for score, (columns, rows, width, height, margin, spacing, fit) in zip(
                scores[chosen].tolist(), table.T.tolist(), strict=True
            )
        ]
