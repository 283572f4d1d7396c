"""A formula's operations on Python numbers."""

import math
import operator

from flipcel.numeric import Values

any = all = bool
index = int
sqrt, arctan2 = math.sqrt, math.atan2
look_up = operator.getitem
wrapped = operator.mod
"""A value less whole periods. It lies from 0 to the period, which rounding may reach."""


def floor(value: float) -> float:
    return value // 1


def where(condition: bool, yes: Values, no: Values) -> Values:
    return yes if condition else no


def minimum(a: float, b: float) -> float:
    return a if a < b else b


def maximum(a: float, b: float) -> float:
    """`b` if `a` is NaN."""
    return a if a > b else b


def cos_sin(turns: float) -> tuple[float, float]:
    """Of an angle from -0.5 to 0.5 turns."""
    return math.cos(turns * math.tau), math.sin(turns * math.tau)


def each(mask: bool, *values: Values) -> list[tuple[Values, ...]]:
    """The values of each sprite that the mask chooses."""
    return [values] if mask else []
