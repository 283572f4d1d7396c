"""A formula's operations inside a Numba loop, on one sprite's numbers. See `flipcel.numeric`."""

import inspect
import math
from collections.abc import Container
from types import ModuleType

import numpy as np
from numba import typeof
from numba.core.typing.templates import infer_global

from flipcel.numeric import Values
from flipcel.render.compiling import inline, subroutine

_shared: dict[object, object] = {}
"""Numba holds them only weakly."""

floor, sqrt, arctan2 = np.floor, math.sqrt, math.atan2
any = all = bool
index = word = int
unsigned: Values = np.uint64
"""Numba need not test such an index for counting from the end."""
long: Values = np.int64
NO: Values = np.False_
YES: Values = np.True_
"""Given a bare constant, Numba would compile a function once more, for that value."""


def share(*modules: ModuleType, apart: Container[str]) -> None:
    """Let compiled code call the formulas that these modules define. Those named `apart` are not inlined."""
    for module in modules:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function not in _shared:
                # `register_jitable` would compile each again for callers with other options.
                _shared[function] = (subroutine if name in apart else inline)(function)
                infer_global(function, typeof(_shared[function]))


@inline
def where(condition: bool, yes: Values, no: Values) -> Values:
    return yes if condition else no


@inline
def minimum(a: float, b: float) -> float:
    return a if a < b else b


@inline
def maximum(a: float, b: float) -> float:
    return a if a > b else b


@inline
def look_up(table: Values, at: int) -> Values:
    return table[at]


@inline
def wrapped(value: float, period: float) -> float:
    rest: float = abs(value - np.floor(value / period) * period)
    return rest if rest < period else period


@inline
def cos_sin(turns: float) -> tuple[float, float]:
    """Taylor's series from the nearest right angle: exact there, good to 2e-9, and faster than the C library."""
    quarters = np.floor(turns * 4 + 0.5)
    rest = (turns - quarters / 4) * math.tau
    square = rest * rest
    sin = rest * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * (1 / 362880)))))
    cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320 - square * (1 / 3628800)))))
    across, down = 1 - abs(quarters), quarters * (2 - abs(quarters))
    return cos * across - sin * down, sin * across + cos * down
