"""One picture of all of a sheet's frames, for people to look at."""

import math
from collections.abc import Sequence

import numpy as np

from flipcel.errors import check_size
from flipcel.pixels import Pixels, Rect
from flipcel.sheet.sheet import Sheet

_GAP = 2
_MOST_ROWS_OF_CLIPS = 16


def side_by_side(sheet: Sheet) -> tuple[Pixels, Sequence[Rect]]:
    """One picture of all the frames, untrimmed and in order, and where each lies. A few clips get a row each."""
    sizes = [frame.size for frame in sheet]
    limit = max(math.isqrt(2 * sum((width + _GAP) * (height + _GAP) for width, height in sizes)), max(sizes)[0])
    starts = {min(clip.frames) for clip in sheet.clips.values()}
    if 1 < len(starts) <= _MOST_ROWS_OF_CLIPS:
        limit = limit * 3 // 2
    else:
        starts = set()
    rects, x, y, bottom = [], 0, 0, 0
    for number, (width, height) in enumerate(sizes):
        if number and (number in starts or x + width > limit):
            x, y = 0, bottom + _GAP
        rects.append((x, y, width, height))
        x, bottom = x + width + _GAP, max(bottom, y + height)
    right = max(x + width for x, _, width, _ in rects)
    check_size(right, bottom, "a picture of all its frames")
    page = np.zeros((bottom, right, 4), np.uint8)
    for frame, (x, y, width, height) in zip(sheet, rects, strict=True):
        page[y : y + height, x : x + width] = frame.pixels
    return page, rects
