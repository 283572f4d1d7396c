"""How much each clue counts towards a reading's score, which is roughly its log odds.

The weights are a logistic regression over the readings of real sheets, real single pictures and the kinds in
tests/composed.py, with the real ones counting most. tests/formats/test_detection.py holds the rates that a change must
keep.
"""

from collections.abc import Mapping
from typing import Any

_WEIGHTS = {
    # For the cuts along each axis.
    "split": -0.3,  # There are any.
    "cells": 4.9,  # Of two grids that fit, the finer is right.
    "crossing": -5.0,  # They run through art.
    "worst": -0.9,  # Any one of them does.
    "seams": 1.4,  # Colours change sharply at them.
    "likeness": 1.6,  # Neighbouring cells look alike.
    "off peak": -3.5,  # They would look more alike if they were a pixel or two larger or smaller.
    "wander": -16.9,  # The art lies at another place in each cell.
    "square wander": 3.1,  # It does so in clean square cells, as effects do.
    "holes": -2.6,  # Whole rows or columns between the first and the last art are empty.
    "blind": -4.6,  # Nothing marks them: no gap, no seam and no likeness.
    "lopsided": -10.2,  # Of a very few cells, one has most of the art.
    # For a grid's shape.
    "many": -0.9,  # It has more than one cell.
    "column": -2.0,
    "table": -2.8,  # It has several rows and several columns.
    "square": 1.6,
    "oblong": -1.3,
    "flat": -0.4,  # Cells are wider than they are tall.
    "round": 0.6,  # A side is a multiple of 8.
    "centred": -2.3,  # The cells fill the image only with a margin or spacing.
    "rest": -6.1,  # They leave part of the image over.
    "binary page": 1.9,  # They do so on a page whose sides are powers of two.
    "uneven": -5.0,
    "titled": -4.2,  # They start under a title.
    "gaps": -0.9,  # Margin or spacing, by its width.
    "odd gaps": -1.2,  # The margin is not nothing, the spacing or half of it.
    "gaps by axis": -2.5,
    "no spacing": -2.4,
    "padding": -4.1,  # The gaps could as well be the cells' own padding.
    "tight": 2.0,  # The art fills the cells up to the gaps.
    "solid": 1.8,  # It does so on all sides, and there must be gaps anyway.
    # For the way that the connected pieces fall into cells.
    "crowded": -2.9,  # Cells hold several pieces of like size.
    "shadows": -1.4,  # Cuts part figures from their shadows.
    "kin": 2.8,  # The cells' largest pieces share their colours.
    "dust": -4.5,  # The art is all specks, like a starry sky.
    "burst": 5.1,  # The specks keep to the cells' middles, like sparks.
    # For one picture.
    "square picture": 2.8,
    "oblong picture": -1.0,
    "loose": 4.4,  # Its other pieces are far smaller than its main one.
    "scene": 1.4,  # It is opaque, and its art runs off the edges.
    "wallpaper": 26.7,  # It also repeats exactly.
    # For islands.
    "islands": -4.8,
    "square page": 1.0,
    "pieces": 1.7,  # They are several.
    "crowd": 2.0,  # They are many.
    "unequal": -2.7,  # One is far larger than most.
    "two sizes": 5.9,  # Many are about half the size of the largest, as on a sheet with two cell sizes.
    "overlap": -10.8,  # Their boxes overlap.
    "crumbs": -7.6,  # They are under 12 px.
}


def score(clues: Mapping[str, Any]) -> Any:
    """The weighted sum of clues that are numbers, or arrays with an entry for each reading."""
    return sum(_WEIGHTS[name] * clue for name, clue in clues.items())
