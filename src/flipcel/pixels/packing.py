"""Packing rectangles onto pages.

A skyline is filled from its lowest gap, each time with the largest rectangle that fits. One such pass is quick,
but its result depends on luck, so each page is tried in many ways and the smallest result is kept.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from flipcel.pixels import Size

Spot = tuple[int, int, int, bool]
"""A rectangle's number, its x and y, and whether its width and height are swapped."""
_Stacks = dict[int, list[tuple[int, int]]]
"""For each width, the (height, number) of the rectangles that have it, the tallest last."""

_EFFORT = 36_000
"""Rectangles placed over all trials. Many rectangles pack well without luck, so they get fewer trials."""
_FEWEST_TRIALS, _MOST_TRIALS = 6, 96
_WIDTH_WEIGHTS = (1, 0.4, 2.5)
"""How much a rectangle's width counts beside its height, when the largest is chosen."""
_WALL = 1 << 62


class Page(NamedTuple):
    size: Size
    spots: list[Spot]
    filled: int
    """The area of its rectangles."""


def pack(sizes: Sequence[Size], limit: int, *, rotate: bool = False, power_of_two: bool = False) -> Iterator[Page]:
    """Pages of at most `limit` a side, which each rectangle must fit. With `power_of_two`, `limit` is one too."""
    count = min(max(_EFFORT // len(sizes), _FEWEST_TRIALS), _MOST_TRIALS)
    waiting, pool, area = deque(enumerate(sizes)), dict[int, Size](), 0
    while waiting or pool:
        # Choosing from only the next two pages' worth keeps the time linear, and neighbours together.
        while waiting and area < 2 * limit * limit:
            number, size = waiting.popleft()
            pool[number], area = size, area + math.prod(size)
        trials = _trials(pool, area, limit, count, rotate, power_of_two)
        page = min(trials, key=lambda trial: (-trial.filled, math.prod(trial.size), max(trial.size)))
        for number, *_ in page.spots:
            del pool[number]
        area -= page.filled
        yield page


def _trials(
    pool: dict[int, Size], area: int, limit: int, count: int, rotate: bool, power_of_two: bool
) -> Iterator[Page]:
    """The page at many widths, filled in rows or (`sideways`) in columns, with rectangles as given or all lying."""
    turnings = [frozenset[int](), frozenset(pool)]
    if rotate:
        turnings += [frozenset(number for number, (width, height) in pool.items() if height > width)] * 2
    ways = [(bool(place % 2), swapped, _stacked(pool, swapped)) for place, swapped in enumerate(turnings)]
    # The waste is mostly at the ragged top, so narrow pages do best. These run from 1:3 to square.
    narrowest = max(0.58 * math.sqrt(area), area / limit)
    stretches = [limit, *np.geomspace(1, 1.75, count).tolist()]
    tried = set()
    for stretch, (weight, way) in zip(stretches, cycle(product(_WIDTH_WEIGHTS, range(len(ways)))), strict=False):
        sideways, swapped, stacks = ways[way]
        width = min(int(max(narrowest, *stacks) * stretch), limit)
        width = _power_of_two(width) if power_of_two else width
        if (width, weight, way) not in tried:
            tried.add((width, weight, way))
            (across, down), placed, filled = _fill(_Supply(stacks, width, weight), width, limit)
            size = (_power_of_two(across), _power_of_two(down)) if power_of_two else (across, down)
            if sideways:
                yield Page(size[::-1], [(number, y, x, number not in swapped) for number, x, y in placed], filled)
            else:
                yield Page(size, [(number, x, y, number in swapped) for number, x, y in placed], filled)


def _stacked(pool: dict[int, Size], swapped: frozenset[int]) -> _Stacks:
    stacks: _Stacks = {}
    for number, size in pool.items():
        width, height = size[::-1] if number in swapped else size
        stacks.setdefault(width, []).append((height, number))
    return {width: sorted(stack, key=lambda each: (each[0], -each[1])) for width, stack in stacks.items()}


class _Supply:
    """The rectangles that are yet to be placed."""

    def __init__(self, stacks: _Stacks, widest: int, weight: float) -> None:
        self._stacks = {width: stack.copy() for width, stack in stacks.items()}
        self._weight = weight
        self._scores = np.zeros(widest + 1)
        for width, stack in stacks.items():
            self._scores[width] = stack[-1][0] + width * weight

    def take(self, gap: int, level: int) -> tuple[int, int, int] | None:
        """The (width, height, number) of the largest that fits a gap, if any does.

        One of at least half that size wins if it fills the gap exactly, or if its height is `level`.
        """
        scores = self._scores
        width = int(scores[: gap + 1].argmax())
        if not width:
            return None
        if 2 * scores[gap] >= scores[width]:
            width = gap
        stack = self._stacks[width]
        place = bisect_left(stack, (level,)) if level < stack[-1][0] <= 2 * level else -1
        height, number = stack.pop(place if stack[place][0] == level else -1)
        scores[width] = stack[-1][0] + width * self._weight if stack else 0
        return width, height, number


def _fill(supply: _Supply, page_width: int, ceiling: int) -> tuple[Size, list[tuple[int, int, int]], int]:
    """The extent used, each (number, x, y), and their area. Those that would pass the ceiling are left out."""
    # Step `i` of the skyline starts at xs[i] and is ys[i] high. A wall stands at each end.
    xs, ys = [0, 0, page_width], [_WALL, 0, _WALL]
    placed, filled, across, down = [], 0, 0, 0
    while (y := min(ys)) < ceiling:
        i = ys.index(y)
        x, gap, left, right = xs[i], xs[i + 1] - xs[i], ys[i - 1], ys[i + 1]
        chosen = supply.take(gap, max(left, right) - y)
        if chosen is None:
            ys[i] = min(left, right)
        elif y + chosen[1] <= ceiling:
            width, height, number = chosen
            if width < gap:  # It goes against the higher neighbour.
                xs.insert(i + 1, x + width if left >= right else x + gap - width)
                ys.insert(i, y)
                i += left < right
            ys[i] = y + height
            placed.append((number, xs[i], y))
            filled, across, down = filled + width * height, max(across, xs[i + 1]), max(down, ys[i])
        if ys[i + 1] == ys[i]:
            del xs[i + 1], ys[i + 1]
        if ys[i - 1] == ys[i]:
            del xs[i], ys[i]
    return (across, down), placed, filled


def _power_of_two(side: int) -> int:
    return 1 << (side - 1).bit_length()
