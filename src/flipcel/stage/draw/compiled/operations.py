"""A formula's operations in compiled code; see `flipcel.numeric`. Those written for LLVM take no time to compile."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from flipcel.render.compiling import inline

floor = np.floor
any = all = bool
index = word = np.int64


@intrinsic  # type: ignore[untyped-decorator]
def where(typing_context: Any, condition: Any, yes: Any, no: Any) -> Any:
    common = typing_context.unify_types(types.unliteral(yes), types.unliteral(no))
    return common(types.boolean, common, common), lambda context, builder, signature, values: builder.select(*values)


def _choosing(comparison: str) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, *values), *values)

    return intrinsic(lambda typing_context, a, b: (types.float64(types.float64, types.float64), lower))


minimum, maximum = _choosing("<"), _choosing(">")


@inline
def cos_sin(turns: float) -> tuple[float, float]:
    """Taylor's series for half the angle, which is good to 1e-9 and has no branch or call to slow a loop."""
    half = turns * np.pi
    square = half * half
    sin = cos = 1.0
    for term in range(14, 0, -2):
        sin, cos = 1 - sin * square * (1 / (term * (term + 1))), 1 - cos * square * (1 / (term * (term - 1)))
    sin *= half
    return cos * cos - sin * sin, 2 * sin * cos
