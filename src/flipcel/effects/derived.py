"""NumPy's functions in terms of the few that renderers have, for tracing.

The sine and the arctangent are series. A graphics card's own are rough, and a processor's take one number at a time.
"""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

_PI_IN_PARTS = 3.140625, 9.67502593994140625e-4, 1.509957990978376432e-7
"""The first two are short enough to be multiplied without rounding."""
_SINE = [(-1) ** term / math.factorial(2 * term + 1) for term in range(7)]
_ARCTANGENT = [(-1) ** term / (2 * term + 1) for term in range(8)]


def _odd_series(value: Any, factors: Sequence[float]) -> Any:
    square, total = value * value, factors[-1]
    for factor in reversed(factors[:-1]):
        total = total * square + factor
    return total * value


def _sine(angle: Any, ahead: float = 0) -> Any:
    """Of an angle plus so many half turns."""
    half_turns = np.floor(angle * (1 / math.pi) + (ahead + 0.5))
    for part in _PI_IN_PARTS:
        angle = angle - (half_turns - ahead if ahead else half_turns) * part
    sign = 1 - 2 * half_turns + 4 * np.floor(half_turns * 0.5)
    return np.clip(sign * _odd_series(angle, _SINE), -1, 1)


def _arctan2(y: Any, x: Any) -> Any:
    less, more = np.minimum(abs(x), abs(y)), np.maximum(abs(x), abs(y))
    steep = less > more * (math.sqrt(2) - 1)
    slope = np.where(steep, less - more, less) / np.where(steep, less + more, np.maximum(more, 1e-37))
    angle = _odd_series(slope, _ARCTANGENT) + np.where(steep, math.pi / 4, 0)
    angle = np.where(abs(y) > abs(x), math.pi / 2 - angle, angle)
    angle = np.where(x < 0, math.pi - angle, angle)
    return np.where(y < 0, -angle, angle)


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Real) and exponent in range(1, 9):
        return base if exponent == 1 else _power(base, float(exponent) - 1) * base
    if isinstance(exponent, Real) and exponent == 0.5:
        return np.sqrt(base)
    size = np.exp(exponent * np.log(abs(base)))
    sign = np.where(exponent % 2 == 0, 1, np.where(exponent % 2 == 1, -1, np.nan))
    return np.where(exponent == 0, 1, np.where(base < 0, sign, 1) * size)


def _rounded(value: Any) -> Any:
    """Halves go to the even side, as NumPy's do."""
    above = np.floor(value + 0.5)
    return above - ((above - value == 0.5) & (above % 2 == 1))


def _clipped(value: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    value = value if low is None else np.maximum(value, low)
    return value if high is None else np.minimum(value, high)


DERIVED: dict[str, Callable[..., Any]] = {
    "greater": lambda a, b: np.less(b, a),
    "greater_equal": lambda a, b: np.less_equal(b, a),
    "not_equal": lambda a, b: ~np.equal(a, b),
    "logical_xor": lambda a, b: (a != 0) != (b != 0),
    "bitwise_xor": lambda a, b: (a | b) & ~(a & b),
    "isnan": lambda a: a != a,
    "positive": lambda a: a * 1.0,
    "fabs": abs,
    "sign": lambda a: np.where(a > 0, 1, np.where(a < 0, -1, a * 1.0)),
    "ceil": lambda a: -np.floor(-1.0 * a),
    "trunc": lambda a: np.where(a < 0, np.ceil(a), np.floor(a)),
    "rint": _rounded,
    "round": _rounded,
    "floor_divide": lambda a, b: np.floor(a / b),
    "remainder": lambda a, b: a - np.floor(a / b) * b,
    "square": lambda a: a * a,
    "power": _power,
    "hypot": lambda a, b: np.sqrt(1.0 * a * a + 1.0 * b * b),
    "sin": _sine,
    "cos": lambda a: _sine(a, 0.5),
    "tan": lambda a: np.sin(a) / np.cos(a),
    "tanh": lambda a: 1 - 2 / (np.exp(2 * a) + 1),
    "arctan2": _arctan2,
    "arctan": lambda a: _arctan2(a, 1),
    "radians": lambda a: a * (math.pi / 180),
    "degrees": lambda a: a * (180 / math.pi),
    "clip": _clipped,
    "zeros_like": lambda a: np.where(a == a, 0, 0),
    "ones_like": lambda a: np.where(a == a, 1, 1),
    "full_like": lambda a, fill_value: np.where(a == a, fill_value, fill_value),
}
