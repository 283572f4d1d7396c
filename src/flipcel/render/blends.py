"""The ways in which a row's pixels meet the picture. Every renderer follows this table, so a new one is a new line."""

from typing import NamedTuple

COLOR, ALPHA, UNDER, INVERTED = 1, 2, 4, 8
"""A factor is the row's own colour, its alpha, the colour under it, or 0; and if INVERTED, 1 minus that."""
ONE = INVERTED


class Blend(NamedTuple):
    """The result is the row's pixel times one factor, plus the pixel under it times another, both premultiplied."""

    name: str
    own: int
    under: int


BLENDS = (
    Blend("normal", ONE, INVERTED | ALPHA),
    Blend("add", ONE, ONE),
    Blend("multiply", UNDER, INVERTED | ALPHA),
    Blend("screen", ONE, INVERTED | COLOR),
    Blend("lit", ONE, INVERTED | ALPHA),
)
NORMAL, ADD, LIT = 0, 1, len(BLENDS) - 1
"""LIT is what a stage with lights makes of NORMAL, for the rows that they light. It stays last."""
NAMES = tuple(blend.name for blend in BLENDS[:LIT])
"""What `sprite.blend` may be."""
