"""A stable bucket sort by several keys. It is several times faster than NumPy's sorts, and takes one call."""

from typing import Any

import numpy as np
from numba import types

from flipcel.render.compiling import inline, kernel
from flipcel.stage.draw.compiled import operations as m
from flipcel.stage.draw.compiled.operations import direct, long, unsigned

_FEW, _MOST_BUCKETS = 16, 4096
_LARGEST = 1e300


def work_arrays(count: int) -> tuple[Any, ...]:
    """What `sort` needs for up to that many items."""
    ends, pending = np.empty(_MOST_BUCKETS, np.int32), np.empty((count // 2 + 1, 3), np.int32)
    return *np.empty((2, count)), *np.empty((2, count), np.int32), ends, pending


@inline
def _finite(value: float) -> float:
    """NaN goes last."""
    return (value if value > -_LARGEST else -_LARGEST) if value < _LARGEST else _LARGEST


@inline
def _is_after(keys: Any, key: int, one: int, other: int) -> bool:
    """By the keys from this one on."""
    while key < len(keys):
        first, second = _finite(keys[key, unsigned(one)]), _finite(keys[key, unsigned(other)])
        if first != second:
            return first > second
        key += 1
    return False


@inline
def _insertion_sort(keys: Any, key: int, values: Any, order: Any, start: int, end: int) -> None:
    for nth in range(start + 1, end):
        value, item, place = values[unsigned(nth)], order[unsigned(nth)], nth
        while place > start and values[unsigned(place - 1)] >= value:
            if values[unsigned(place - 1)] == value and not _is_after(keys, key + 1, order[unsigned(place - 1)], item):
                break
            values[unsigned(place)], order[unsigned(place)] = values[unsigned(place - 1)], order[unsigned(place - 1)]
            place -= 1
        values[unsigned(place)], order[unsigned(place)] = value, item


_WORK = types.Tuple([types.float64[::1]] * 2 + [types.int32[::1]] * 3 + [types.int32[:, ::1]])


@direct
@kernel(types.boolean(types.float64[:, :], types.int64[::1], _WORK), [m])
def sort(keys: Any, order: Any, work: Any) -> bool:
    """Fill `order` with positions by their keys, the weightiest first, unless they are in order. Returns whether."""
    values, spare_values, spare_order, bucket_of, ends, pending = work
    nth = 1
    while nth < len(order) and not _is_after(keys, long(0), nth - 1, nth):
        nth += 1
    if nth >= len(order):
        return False
    for nth in range(len(order)):
        order[nth], values[nth] = nth, _finite(keys[0, nth])
    pending[0, 0], pending[0, 1], pending[0, 2], waiting = 0, len(order), 0, 1
    while waiting:
        waiting -= 1
        start, end, key = long(pending[waiting, 0]), long(pending[waiting, 1]), long(pending[waiting, 2])
        largest = end - start
        if largest > _FEW:
            least = most = values[start]
            for nth in range(start, end):
                value = values[unsigned(nth)]
                least, most = value if value < least else least, value if value > most else most
            if most - least < 1 / _LARGEST:
                if key + 1 < len(keys):
                    for nth in range(start, end):
                        values[unsigned(nth)] = _finite(keys[key + 1, unsigned(order[unsigned(nth)])])
                    pending[waiting, 2], waiting = key + 1, waiting + 1
                continue
            buckets = min(2 * largest, _MOST_BUCKETS) if largest < 8 * _MOST_BUCKETS else _MOST_BUCKETS // 8
            scale, first, largest = (buckets - 0.5) / (most - least), start, 0
            for bucket in range(buckets):
                ends[bucket] = 0
            for nth in range(end - start):
                spare_values[nth], spare_order[nth] = values[unsigned(start + nth)], order[unsigned(start + nth)]
            for nth in range(end - start):
                bucket_of[nth] = m.index((spare_values[nth] - least) * scale)
            for nth in range(end - start):
                ends[unsigned(bucket_of[nth])] += 1
            for bucket in range(buckets):
                size = ends[bucket]
                ends[bucket], first, largest = first, first + size, max(largest, size)
            for nth in range(end - start):
                bucket = bucket_of[nth]
                place = ends[unsigned(bucket)]
                values[unsigned(place)], order[unsigned(place)], ends[unsigned(bucket)] = (
                    spare_values[nth],
                    spare_order[nth],
                    place + 1,
                )
            for bucket in range(buckets if largest > _FEW else 0):
                if ends[bucket] - start > 1:
                    pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = start, ends[bucket], key
                    waiting += 1
                start = ends[bucket]
        if largest <= _FEW:
            _insertion_sort(keys, key, values, order, start, end)
    return True
