"""The operations for loops that are to become vector code. No work is skipped, as for an array of mixed sprites."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from flipcel.stage.draw.compiled.operations import cos_sin, floor, index, maximum, minimum, where, word

__all__ = ["all", "any", "cos_sin", "floor", "index", "maximum", "minimum", "where", "word"]


def _always(answer: Any) -> Any:
    return intrinsic(lambda typing_context, mask: (types.boolean(mask), lambda *_: answer))


any, all = _always(cgutils.true_bit), _always(cgutils.false_bit)
