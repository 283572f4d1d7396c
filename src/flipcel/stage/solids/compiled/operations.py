"""The operations of the rule for moving, in compiled code."""

from flipcel.numeric import Values
from flipcel.render.compiling import inline
from flipcel.stage.geometry.compiled import all, any, floor, maximum, minimum, where
from flipcel.stage.solids.compiled.search import look

__all__ = ["all", "any", "floor", "look", "maximum", "minimum", "where"]


@inline
def spread(slab: Values, value: Values) -> Values:
    return value


spread_box = spread


@inline
def filled(like: float, value: Values) -> Values:
    return value


@inline
def mark(slab: Values, chosen: bool, bit: int, bits: int) -> int:
    return bits | bit * chosen


@inline
def least(slab: Values, found: Values, best: Values) -> Values:
    return found if found[0] < best[0] else best
