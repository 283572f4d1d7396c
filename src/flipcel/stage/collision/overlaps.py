"""All overlapping pairs between two sets of upright rectangles, in time that grows with the answer."""

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.stage.store.rows import Floats, Indices, Mask, expand

_FEW_PAIRS = 1 << 14
MAX_PAIRS = 1 << 25


def overlapping(first: Floats, second: Floats) -> tuple[Indices, Indices]:
    """Each set has four rows: left, top, right and bottom, all finite. Touching is not overlapping."""
    if min(first.shape[1], second.shape[1]) <= 4 or first.shape[1] * second.shape[1] <= _FEW_PAIRS:
        i, j = _overlap(first[:, :, None], second[:, None, :]).nonzero()
        return i, j
    # Rectangles are searched by the largest size in their class, so one huge one must not join the small ones.
    size_class = np.frexp(np.maximum(second[2] - second[0], second[3] - second[1]))[1]
    size_class = np.maximum(size_class - int(np.median(size_class)), 0) // 2
    found = []
    for each in np.flatnonzero(np.bincount(size_class)):
        members = np.flatnonzero(size_class == each)
        search = overlapping if len(members) <= 4 else _by_strips
        i, j = search(first, second[:, members])
        found.append((i, members[j]))
    i, j = np.concatenate(found, axis=1)
    return i, j


def check_pairs(count: int, limit: int) -> None:
    """Refuse a heap of sprites before its pairs use up the memory."""
    if count > limit:
        raise FlipcelError(
            f"{count:,} pairs of sprites lie on each other, which is over the limit of {limit:,}; "
            "spread them out, as `separate` does, or test fewer"
        )


def _overlap(first: Floats, second: Floats) -> Mask:
    meet: Mask = (first[0] < second[2]) & (second[0] < first[2]) & (first[1] < second[3]) & (second[1] < first[3])
    return meet


def _by_strips(first: Floats, second: Floats) -> tuple[Indices, Indices]:
    """Sort `second` into level strips, left to right. Each of `first` then meets one run in each strip near it."""
    width, height = (second[2:] - second[:2]).max(axis=1)
    count = second.shape[1]
    by_left = np.argsort(second[0])
    lefts = second[0][by_left]
    strips, strip_of = np.unique(np.floor(second[1][by_left] / height), return_inverse=True)
    keys = np.sort(strip_of.astype(np.int64) * count + np.arange(count))

    # Searching in order is kinder to the cache and the branch predictor.
    order = np.argsort(first[0])
    left, top, right, bottom = first[:, order]
    lowest, past = strips.searchsorted(np.floor(top / height) - 1), strips.searchsorted(bottom / height, "right")
    query, nth = expand(past - lowest)
    strip = (lowest[query] + nth).astype(np.int64) * count
    begin = keys.searchsorted(strip + lefts.searchsorted(left - width)[query])
    end = keys.searchsorted(strip + lefts.searchsorted(right)[query])

    check_pairs(int((end - begin).sum()), MAX_PAIRS)
    run, nth = expand(end - begin)
    i, j = order[query[run]], by_left[keys[begin[run] + nth] % count]
    real = _overlap(first.take(i, axis=1), second.take(j, axis=1))
    return i[real], j[real]
