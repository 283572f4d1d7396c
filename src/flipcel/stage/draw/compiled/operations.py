"""A formula's operations in compiled code; see `flipcel.numeric`. Those written for LLVM take no time to compile."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from flipcel.render.compiling import inline

floor = np.floor
any = all = bool
long: Any = np.int64
NO: Any = np.False_
YES: Any = np.True_
"""Given a bare constant, Numba would compile a function once more, for that value."""
unsigned: Any = np.uint64
"""Numba need not test such an index for counting from the end."""
_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@intrinsic  # type: ignore[untyped-decorator]
def index(typing_context: Any, value: Any) -> Any:
    """By way of 32 bits, which is all that AVX2 converts to."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sext(builder.fptosi(values[0], ir.IntType(32)), ir.IntType(64))

    return types.int64(types.float64), lower


word = index


@intrinsic  # type: ignore[untyped-decorator]
def where(typing_context: Any, condition: Any, yes: Any, no: Any) -> Any:
    common = typing_context.unify_types(types.unliteral(yes), types.unliteral(no))
    return common(types.boolean, common, common), lambda context, builder, signature, values: builder.select(*values)


def _choosing(comparison: str) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, *values), *values)

    return intrinsic(lambda typing_context, a, b: (types.float64(types.float64, types.float64), lower))


minimum, maximum = _choosing("<"), _choosing(">")


def direct(kernel: Any) -> Any:
    """Skip Numba's choice among a kernel's signatures, which takes longer than a small stage's whole pass."""
    return kernel.get_overload(kernel.signatures[0])


@inline
def keys(number: int) -> int:
    return number


@inline
def look_up(table: Any, at: int) -> Any:
    return table[at]


@inline
def wrapped(value: float, period: float) -> Any:
    return minimum(abs(value - np.floor(value / period) * period), period)


@inline
def cos_sin(turns: float) -> tuple[float, float]:
    """Taylor's series from the nearest right angle: exact there, good to 1e-9, and with no branch or call."""
    quarters = np.floor(turns * 4 + 0.5)
    rest = (turns - quarters / 4) * math.tau
    sin, cos = _SERIES[0], _SERIES[1]
    for term in range(2, len(_SERIES), 2):
        sin, cos = _SERIES[term] - sin * (rest * rest), _SERIES[term + 1] - cos * (rest * rest)
    sin, across, down = sin * rest, 1 - abs(quarters), quarters * (2 - abs(quarters))
    return cos * across - sin * down, sin * across + cos * down
