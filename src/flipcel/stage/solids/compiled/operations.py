"""The operations of the rule for moving, in compiled code."""

from typing import Any

from flipcel.render.compiling import inline
from flipcel.stage.geometry.compiled import all, any, floor, maximum, minimum, where
from flipcel.stage.solids.compiled.search import look

__all__ = ["all", "any", "floor", "look", "maximum", "minimum", "where"]


@inline
def spread(slab: Any, value: Any) -> Any:
    return value


spread_box = spread


@inline
def filled(like: float, value: Any) -> Any:
    return value


@inline
def mark(slab: Any, chosen: bool, bit: int, bits: int) -> int:
    return bits | bit * chosen


@inline
def least(slab: Any, found: Any, best: Any) -> Any:
    return found if found[0] < best[0] else best
