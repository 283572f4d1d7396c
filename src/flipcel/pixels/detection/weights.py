"""How much each clue counts towards a reading's score, which is roughly its log odds.

How they were made: every reading that the detector proposes for a picture was labelled right or wrong, and a logistic
regression was fitted to their clues. The pictures were real sheets, real single pictures and the kinds that
tests/composed.py makes, with the real ones counting most. Clues that added nothing under cross-validation were dropped.
Since the last fit, the "two sizes" clue and the weight of "overlap" have been changed by hand.

The fitting script and its set of real pictures were never part of the project, so that fit cannot be run again. Treat
the numbers as fixed: a program that loads a bare sheet relies on its cuts, and one refit has already changed a sheet
of the manual's. tests/formats/test_detection.py holds the rates that any change must keep.
"""

from collections.abc import Mapping
from typing import Any

_WEIGHTS = {
    # For the cuts along each axis.
    "cells": 5.4,  # Of two grids that fit, the finer is right.
    "many": -0.6,  # Each further doubling counts for less.
    "crossing": -4.1,  # They run through art.
    "tiny": -0.6,  # They do so every few pixels, as between the pixels of enlarged art.
    "worst": -1.7,  # Any one of them does.
    "seams": 1.5,  # Colours change sharply at them.
    "likeness": 1.8,  # Neighbouring cells look alike.
    "repeats": -6.0,  # So do the halves or the thirds of each cell.
    "off peak": -3.4,  # They would look more alike if they were a pixel or two larger or smaller.
    "wander": -15.8,  # The art lies at another place in each cell.
    "holes": -3.1,  # Whole rows or columns between the first and the last art are empty.
    "blind": -2.7,  # Nothing marks them: no gap, no seam and no likeness.
    "lopsided": -8.0,  # Of a very few cells, one has most of the art.
    # For a grid's shape.
    "column": -0.8,
    "table": -3.6,  # It has several rows and several columns.
    "square": 1.8,
    "oblong": -1.4,
    "round": 0.4,  # A side is a multiple of 8.
    "centred": -3.4,  # The cells fill the image only with a margin or spacing.
    "rest": -7.0,  # They leave part of the image over.
    "binary page": 1.5,  # They do so on a page whose sides are powers of two.
    "uneven": -6.9,
    "titled": -4.1,  # They start under a title.
    "gaps": -0.9,  # Margin or spacing, by its width.
    "round gaps": 1.6,  # They lie between cells whose sides are multiples of 8.
    "odd gaps": -1.1,  # The margin is not nothing, the spacing or half of it.
    "gaps by axis": -2.1,
    "no spacing": -2.2,
    "padding": -3.9,  # The gaps could as well be the cells' own padding.
    "tight": 2.9,  # The art fills the cells up to the gaps.
    # For the way that the connected pieces fall into cells.
    "ragged": -3.8,  # The figures are not level, by their feet or by their middles.
    "crowded": -2.7,  # Cells hold several pieces of like size.
    "shadows": -1.8,  # Cuts part figures from their shadows.
    "kin": 3.6,  # The figures share their colours, which matters where they are few.
    "dust": -3.7,  # The art is all specks, like a starry sky.
    "burst": 3.9,  # The specks keep to the cells' middles, like sparks.
    # For one picture.
    "square picture": 0.9,
    "oblong picture": -0.3,
    "loose": 4.8,  # Its other pieces are far smaller than its main one.
    "mirror": 3.2,  # It is symmetrical, as an emblem or a pair of eyes is.
    "aside": -5.9,  # Its art is off to one side.
    "scene": 1.2,  # It is opaque, and its art runs off the edges.
    "wallpaper": 30.0,  # It also repeats exactly.
    # For islands.
    "islands": -3.5,
    "pieces": 2.8,  # They are several.
    "crowd": 1.0,  # They are many.
    "two sizes": 5.5,  # Many are about half the size of the largest, as on a sheet with two cell sizes.
    "sparse": -1.4,  # They lie far apart, which nobody who packs sprites allows.
    "overlap": -14.0,  # Their boxes overlap.
    "large": 2.0,  # They are as large as sprites usually are.
}


def score(clues: Mapping[str, Any]) -> Any:
    """The weighted sum of clues that are numbers, or arrays with an entry for each reading."""
    return sum(_WEIGHTS[name] * clue for name, clue in clues.items())
