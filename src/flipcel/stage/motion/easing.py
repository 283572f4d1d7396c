"""Eases: Robert Penner's curves from 0 to 1, for one number or an array."""

from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Literal, Protocol

import numpy as np

from flipcel.arguments import number
from flipcel.errors import unknown
from flipcel.numeric import Values

EaseName = Literal[
    "linear",
    "sine_in", "sine_out", "sine_in_out", "quad_in", "quad_out", "quad_in_out",
    "cubic_in", "cubic_out", "cubic_in_out", "quart_in", "quart_out", "quart_in_out",
    "expo_in", "expo_out", "expo_in_out", "circ_in", "circ_out", "circ_in_out",
    "back_in", "back_out", "back_in_out", "elastic_in", "elastic_out", "elastic_in_out",
    "bounce_in", "bounce_out", "bounce_in_out",
]  # fmt: skip
_OVERSHOOT = 1.70158


class Ease(Protocol):
    """From a time from 0 to 1, the share of the way that is done by then."""

    def __call__(self, t: Values, /) -> Values: ...


def _back(overshoot: float) -> Ease:
    return lambda t: t * t * ((overshoot + 1) * t - overshoot)


def _elastic(period: float) -> Ease:
    return lambda t: 2.0 ** (10 * t - 10) * np.cos((t - 1) * (2 * np.pi / period)) * (t > 0)


def _bounce(t: Values) -> Values:
    """The highest of four arcs, each a quarter as high as the next."""
    at = (1 - t) * 2.75
    first, second = np.maximum(1 - at * at, 0.25 - (at - 1.5) ** 2), 0.0625 - (at - 2.25) ** 2
    return np.maximum(np.maximum(first, second), 0.015625 - (at - 2.625) ** 2)


def _out(ease_in: Ease) -> Ease:
    return lambda t: 1 - ease_in(1 - t)


def _in_out(ease_in: Ease) -> Ease:
    def ease(t: Values) -> Values:
        from_middle = t - 0.5
        return 0.5 + ((from_middle > 0) - 0.5) * (1 - ease_in(1 - 2 * abs(from_middle)))

    return ease


_IN: dict[str, Ease] = {
    "sine": lambda t: 1 - np.cos(t * (np.pi / 2)),
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "quart": lambda t: (t * t) ** 2,
    "expo": lambda t: 2.0 ** (10 * t - 10) * (t > 0),
    "circ": lambda t: 1 - np.sqrt(1 - t * t),
    "back": _back(_OVERSHOOT),
    "elastic": _elastic(0.3),
    "bounce": _bounce,
}
_HALVES = {**_IN, "back": _back(_OVERSHOOT * 1.525), "elastic": _elastic(0.45)}
EASES: dict[str, Ease] = {"linear": lambda t: t}
for _name, _ease in _IN.items():
    EASES |= {f"{_name}_in": _ease, f"{_name}_out": _out(_ease), f"{_name}_in_out": _in_out(_HALVES[_name])}


@dataclass(frozen=True)
class OwnEase:
    """A game's own function, which may know nothing of arrays. Tweens with one `identity` are worked out together."""

    function: Ease
    identity: object

    def __call__(self, t: Values) -> Values:
        if not isinstance(t, np.ndarray):
            return self.function(t)
        if len(t) > 1:
            with suppress(TypeError, ValueError, AttributeError):
                return np.full(t.shape, self.function(t.copy()), np.float64)  # It may change its argument.
        return np.array([self.function(each) for each in t.tolist()], np.float64)


def find_ease(ease: str | Ease) -> Ease:
    """The ease of that name, or a game's own function."""
    if callable(ease):
        number(ease(0.5), "what an ease returns")
        # A lambda in a loop is a new function each time, but the same ease unless it holds values of its own.
        if type(ease) is FunctionType and not (ease.__closure__ or ease.__defaults__ or ease.__kwdefaults__):
            return OwnEase(ease, (id(ease.__code__), id(ease.__globals__)))
        return OwnEase(ease, id(ease))
    if not isinstance(ease, str) or ease not in EASES:
        raise unknown("ease", ease, EASES)
    return EASES[ease]
