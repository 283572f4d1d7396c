"""Checks for the numbers that users pass in. Each returns the plain value or names the fault."""

import math
from numbers import Real
from typing import Any, Protocol

from flipcel.errors import FlipcelError


class Action(Protocol):
    """A function of no arguments. As a `Callable`, it would have mypy refuse `lambda name=name: ...`."""

    def __call__(self) -> object: ...


def number(value: object, name: str) -> float:
    """A finite number."""
    too_large = isinstance(value, int) and value.bit_length() > 990
    if too_large or not isinstance(value, float | int | Real) or not abs(float(value)) < 1e300:
        raise FlipcelError(f"{name} must be a finite number, not {value!r}")
    return float(value)


def positive(value: Any, name: str) -> float:
    """A finite number above zero."""
    if number(value, name) <= 0:
        raise FlipcelError(f"{name} must be more than 0, not {value!r}")
    return float(value)


def whole(value: Any, name: str, least: float = -math.inf) -> int:
    """A whole number that is at least `least`."""
    if not number(value, name).is_integer():
        raise FlipcelError(f"{name} must be a whole number, not {value!r}")
    if value < least:
        raise FlipcelError(f"{name} must be at least {least}, not {value!r}")
    return int(value)


def numbers(value: Any, name: str, count: int) -> tuple[float, ...]:
    """Exactly `count` finite numbers."""
    try:
        parts = tuple(number(part, name) for part in value)
    except (TypeError, FlipcelError):
        parts = ()
    if len(parts) != count:
        raise FlipcelError(f"{name} must be {count} finite numbers, not {value!r}")
    return parts


def pair(value: object, name: str) -> tuple[float, float]:
    """Two finite numbers."""
    first, second = numbers(value, name, 2)
    return first, second


def switch(value: object, name: str) -> bool:
    """True or False, or anything that Python takes for one of them."""
    try:
        return bool(value)
    except ValueError:
        raise FlipcelError(f"{name} must be True or False, not {value!r:.60}") from None


def text(value: object, name: str) -> str:
    """A string."""
    if not isinstance(value, str):
        raise FlipcelError(f"{name} must be text, not {value!r}")
    return value
