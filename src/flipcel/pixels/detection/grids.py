"""The grids that a candidate across and a candidate down make, with each margin and spacing that suits them."""

import numpy as np

from flipcel.pixels.detection.grid_candidates import CENTRED, CORNER, EXACT, MOST_SLACK, TITLED, UNEVEN, Candidates
from flipcel.pixels.detection.profile import Profile, Values
from flipcel.pixels.detection.weights import score

_SHORTLIST, _FAR_BEHIND = 16, 24
_STRAY_INK = 0.002
"""The share of the ink that may lie between tiles. Beside a looser figure it would be the tip of a sword."""
_NO_INK = 1e-10


class Grids:
    """Many grids, as arrays with one entry a grid, and a row for each axis. Grid 0 is the uncut picture."""

    def __init__(self, across: Profile, down: Profile) -> None:
        (x, x_clues), (y, y_clues) = _shortlist(Candidates.of(across)), _shortlist(Candidates.of(down, down.title()))
        i, j, self.margin, self.spacing = _pairings(x, y)
        self.pair = i * _SHORTLIST + j
        """The same for grids that differ only in how much of the room between cuts they call spacing."""
        self.fit = np.maximum(x.fit[i], y.fit[j])
        self.count, self.pitch = np.array([x.count[i], y.count[j]]), np.array([x.pitch[i], y.pitch[j]])
        self.origin = np.array([x.slack[i], y.slack[j]]) // 2
        self.cell, lost, self._edges = np.stack([self._cells(x, i, 0), self._cells(y, j, 1)], axis=1)
        self._axes = {name: x_clues[name][i] * 1.0 + y_clues[name][j] for name in x_clues}
        self._axes["lopsided"] *= (2 / (x.used[i] * y.used[j])) ** 2

        self._is_binary = (across.length * down.length).bit_count() == 1

        lost, full = lost.sum(axis=0), self._edges.mean(axis=0) > 0.6
        # Tools put a 1 px border round each cell against bleeding: blank, or a copy of the cell's edge.
        usual = ((self.margin == 1) & (self.spacing == 2) & (self.cell % 8 == 0)).all(axis=0)
        extruded = usual & x.doubled()[i] & y.doubled()[j] & (lost > _NO_INK)
        self._bordered = extruded | usual & full
        holds_art = extruded | (lost < np.where(full, _STRAY_INK, _NO_INK))
        self.possible = holds_art & (self.cell >= 3).all(axis=0) | (i + j == 0)

    def _cells(self, candidates: Candidates, number: Values, axis: int) -> tuple[Values, Values, Values]:
        """Along one axis: the cell's side, the share of ink left between cells, and how full their edges are."""
        head = self.margin[axis] - self.origin[axis]
        tail = np.where(number > 0, self.spacing[axis] - head, self.margin[axis])
        side = np.maximum(candidates.pitch[number] - head - tail, 1)
        heads, tails = candidates.ink_near_cuts()
        lost = heads[number, head], tails[number, tail]
        edges = np.array([heads[number, head + 1], tails[number, tail + 1]]) - lost
        return side, np.add(*lost), np.sqrt((edges * side).clip(0, 1)).mean(axis=0)

    def clues(self) -> dict[str, Values]:
        """The evidence along both axes, and how usual each grid's shape is."""
        (width, height), titled = self.cell, self.fit == TITLED
        margin, spacing = self.margin.max(axis=0) * ~titled, self.spacing.max(axis=0)
        cut, gaps = self.count.prod(axis=0) > 1, margin + spacing > 0
        square, oblong = width == height, abs(np.log2(width / height))
        return self._axes | {
            "column": cut & (self.count[0] == 1),
            "table": (self.count > 1).all(axis=0),
            "round gaps": gaps * (self.cell % 8 == 0).all(axis=0),
            "square": cut & square,
            "square picture": ~cut & square,
            "oblong": cut * oblong,
            "oblong picture": ~cut * oblong,
            "round": cut * (self.cell % 8 == 0).sum(axis=0),
            "centred": self.fit == CENTRED,
            "rest": self.fit == CORNER,
            "binary page": (self.fit == CORNER) & self._is_binary,
            "uneven": self.fit == UNEVEN,
            "titled": titled,
            "gaps": np.log2(1 + np.maximum(margin, spacing)),
            "odd gaps": (margin > 0) & (margin != spacing) & (2 * margin != spacing),
            "gaps by axis": ~titled & ((self.margin[0] != self.margin[1]) | (self.spacing[0] != self.spacing[1])),
            "padding": gaps & (2 * margin == spacing) & ~self._bordered,
            "no spacing": gaps & (spacing == 0),
            "tight": gaps * self._edges.mean(axis=0),
        }


def _shortlist(candidates: Candidates) -> tuple[Candidates, dict[str, Values]]:
    clues = candidates.clues()
    # The other fits are many, and will lose points for their shape, so they must not crowd these out.
    rank = score(clues) + (4 + 8 * (clues["worst"] < 0.1)) * (candidates.fit == EXACT) + 2 * (candidates.fit >= UNEVEN)
    least, rank[0] = rank.max() - _FAR_BEHIND, np.inf
    best = np.argsort(-rank, kind="stable")[: min(np.count_nonzero(rank > least), _SHORTLIST)]
    return candidates.only(best), {name: clue[best] for name, clue in clues.items()}


def _pairings(x: Candidates, y: Candidates) -> tuple[Values, ...]:
    """The candidates across and down, the margins and the spacings of each grid that `load` can be given."""
    i, j, spacing = np.ix_(range(len(x.fit)), range(len(y.fit)), range(MOST_SLACK // 2 + 1))
    uncut, fit = i + j == 0, np.maximum(x.fit[i], y.fit[j])
    # Both axes are given by `cell` or both by `grid`.
    mixed = (fit == UNEVEN) & ((x.fit[i] == CORNER) | (y.fit[j] == CORNER)) | (fit == TITLED) & (x.fit[i] != EXACT)
    useful = ~mixed & (x.used[i] * y.used[j] > 1) | uncut
    agree = ((i == 0) | (j == 0) | (x.slack[i] == y.slack[j])) & (fit != TITLED)
    twice_margin = np.where(i > 0, x.slack[i], y.slack[j]) + spacing
    spaced = (twice_margin >= 0) & (twice_margin % 2 == 0) & ((spacing == 0) | (fit <= CENTRED) & ~uncut)
    i, j, spacing = np.nonzero(useful & agree & spaced)
    shared = np.array([twice_margin[i, j, spacing] // 2, spacing])[:, None].repeat(2, axis=1)

    # Where the axes cannot share their gaps, each takes the least that give its slack.
    own_i, own_j, _ = np.nonzero(useful & ((fit == CENTRED) | (fit == TITLED)) & ~agree)
    slack = np.array([x.slack[own_i], y.slack[own_j]])
    own_spacing = np.where(slack < 0, -slack, slack % 2)
    margin, spacing = np.concatenate([shared, [(slack + own_spacing) // 2, own_spacing]], axis=2)
    return np.append(i, own_i), np.append(j, own_j), margin, spacing
