"""How a row's pixels meet the picture. Every renderer follows this table, so a new one is added here alone."""

from typing import Literal, NamedTuple, get_args

COLOR, ALPHA, UNDER, INVERTED = 1, 2, 4, 8
"""A factor is the row's own colour, its alpha, the colour under it, or 0; and if INVERTED, 1 minus that."""
ONE = INVERTED


class BlendRule(NamedTuple):
    """The result is the row's pixel times one factor, plus the pixel under it times another, both premultiplied."""

    name: str
    own: int
    under: int


BLENDS = (
    BlendRule("normal", ONE, INVERTED | ALPHA),
    BlendRule("add", ONE, ONE),
    BlendRule("multiply", UNDER, INVERTED | ALPHA),
    BlendRule("screen", ONE, INVERTED | COLOR),
    BlendRule("lit", ONE, INVERTED | ALPHA),
)
NORMAL, ADD, LIT = 0, 1, len(BLENDS) - 1
"""LIT is what a stage with lights makes of NORMAL, for the rows that they light. It stays last."""
Blend = Literal["normal", "add", "multiply", "screen"]
"""What `sprite.blend` may be, in the table's order."""
NAMES: tuple[Blend, ...] = get_args(Blend)
