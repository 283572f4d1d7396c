"""A formula's operations on NumPy arrays. Any argument may also be one number that holds for all sprites."""

from typing import TypeGuard

import numpy as np

from flipcel.numeric import Values

floor, minimum, maximum, sqrt, arctan2 = np.floor, np.fmin, np.fmax, np.sqrt, np.arctan2


def varies(values: object) -> TypeGuard[Values]:
    """Whether these are an array with a value a sprite, rather than one value for all."""
    return type(values) is np.ndarray


def any(mask: Values) -> bool:
    return bool(np.count_nonzero(mask) if type(mask) is np.ndarray else mask)


def all(mask: Values) -> bool:
    return np.count_nonzero(mask) == len(mask) if type(mask) is np.ndarray else bool(mask)


def where(condition: Values, yes: Values, no: Values) -> Values:
    if type(condition) is np.ndarray:
        return np.where(condition, yes, no)
    return yes if condition else no


def index(values: Values) -> Values:
    return values.astype(np.intp) if varies(values) else int(values)


def look_up(table: Values, at: Values) -> Values:
    return table.take(at, mode="clip")  # Checking each index would be slower.


def wrapped(values: Values, period: Values) -> Values:
    """Several times faster than `%`. For a huge value it is wrong, but still within the period."""
    if not varies(rest := values / period):
        return values % period
    np.floor(rest, rest)
    rest *= period
    np.subtract(values, rest, rest)
    # As bits, NaN and negative numbers are the greatest, so one pass finds all that are out of range.
    if varies(period) or rest.view(np.uint64).max(initial=0) > np.float64(period).view(np.uint64):
        np.fmin(np.abs(rest, rest), period, rest)
    return rest


def cos_sin(turns: Values) -> tuple[Values, Values]:
    """Single precision is several times faster, and good to a thousandth of a pixel."""
    radians = np.float32(turns * (2 * np.pi))
    return np.float64(np.cos(radians)), np.float64(np.sin(radians))


def each(mask: Values, *values: Values) -> list[tuple[Values, ...]]:
    mask, *columns = np.broadcast_arrays(mask, *values)
    return list(zip(*(column[mask].tolist() for column in columns), strict=True))


def word(values: Values) -> Values:
    """As a whole number of 32 bits, to be part of a colour."""
    return values.astype(np.uint32) if varies(values) else int(values)
