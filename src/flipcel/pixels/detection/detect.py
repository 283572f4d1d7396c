"""Reading a bare sheet: as a grid, as islands or as one picture."""

from typing import Any, NamedTuple

import numpy as np

from flipcel.pixels import Mask, Pixels
from flipcel.pixels.detection.grid_candidates import EXACT, UNEVEN
from flipcel.pixels.detection.grids import Grids
from flipcel.pixels.detection.islands import Islands
from flipcel.pixels.detection.profile import Profile, Values, profiles
from flipcel.pixels.detection.weights import score
from flipcel.pixels.grid import Gap, gap_of

_FINALISTS = 16
"""How many pairs of candidates are held against the pieces."""
_HOPELESS = 25
"""How far behind the best a grid is dropped."""
_LARGE_PAGE, _CERTAIN = 1 << 17, 12
"""On a page of more pixels than this, a clean grid of a higher score than this is not worth finding the pieces for."""


class Reading(NamedTuple):
    """One way to cut a sheet: by `cell` if there is one, else by `grid`, else into `islands`."""

    score: float
    """Roughly its log odds."""
    grid: tuple[int, int] | None = None
    cell: tuple[int, int] | None = None
    margin: Gap = 0
    spacing: Gap = 0
    islands: Islands | None = None


def readings(page: Pixels, ink: Mask) -> list[Reading]:
    """The one-picture reading, followed by all that are likely."""
    if not ink.any():
        return [Reading(0, (1, 1), (ink.shape[1], ink.shape[0]))]
    grids, chosen, clues, islands = _finalists(page, ink)
    table = (
        np.vstack([grids.count, grids.cell, grids.margin, grids.spacing, grids.fit])[:, chosen].astype(int).T.tolist()
    )
    found = [
        Reading(own, (columns, rows), None if fit == UNEVEN else (width, height), gap_of(*gaps[:2]), gap_of(*gaps[2:]))
        for own, (columns, rows, width, height, *gaps, fit) in zip(score(clues).tolist(), table, strict=True)
    ]
    if islands and islands.several:
        found.append(Reading(score(islands.clues()), islands=islands))
    return found


def _finalists(page: Pixels, ink: Mask) -> tuple[Grids, Values, dict[str, Any], Islands | None]:
    """All grids, the numbers of the best by the profiles, every clue about those, and the page's pieces."""
    across, down = profiles(page, ink)
    grids = Grids(across, down)
    clues = grids.clues()
    scores = np.where(grids.possible, score(clues), -np.inf)
    best = scores.argmax()
    rows = grids.count[1, best]
    is_certain = scores[best] > _CERTAIN and clues["worst"][best] < 0.5 and down.bands <= rows
    # A row of shadows looks like a row of frames, so only a plain strip goes unchecked if checking is cheap.
    is_certain = is_certain and (ink.size > _LARGE_PAGE or (rows == 1 and grids.fit[best] == EXACT))
    scores[scores < scores[best] - _HOPELESS] = -np.inf
    scores[0] = np.inf
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
    pairs, firsts, pair_of = np.unique(grids.pair[ranked], return_index=True, return_inverse=True)
    leaders = np.argsort(firsts)[:_FINALISTS]
    standing = np.full(len(pairs), -1)
    standing[leaders] = range(len(leaders))
    chosen, standing = ranked[standing[pair_of] >= 0], standing[pair_of][standing[pair_of] >= 0]

    clues = {name: clue[chosen] for name, clue in clues.items()}
    clues |= {name: clue * (chosen == 0) for name, clue in _picture_clues(page, ink, across, down).items()}
    if is_certain:
        return grids, chosen, clues, None
    islands, leading = Islands(page, ink), ranked[firsts[leaders]]
    by_pair = islands.clues_for(grids.origin.T[leading], grids.pitch.T[leading])
    clues |= {name: clue[standing] for name, clue in by_pair.items()}
    if islands.usual_side < 4:
        clues["dust"] = np.log2(grids.count[:, chosen].prod(axis=0))
    return grids, chosen, clues, islands


def _picture_clues(page: Pixels, ink: Mask, across: Profile, down: Profile) -> dict[str, float]:
    """The evidence that the image is one picture. In an opaque scene, one colour may only look like a ground."""
    clues = {
        "mirror": max(across.symmetry(), down.symmetry()) ** 8,
        "aside": abs(across.first + across.end - across.length) / across.length,
    }
    if page[*np.unravel_index(ink.argmin(), ink.shape), 3] < 255:
        return clues
    at_edges = sum(map(np.count_nonzero, (ink[0], ink[-1], ink[:, 0], ink[:, -1]))) / (2 * sum(ink.shape))
    return clues | {"scene": at_edges**0.5, "wallpaper": at_edges > 0.2 and (across.repeats or down.repeats)}
