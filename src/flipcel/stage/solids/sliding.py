"""One box against solids. Games do this for every walker in every frame, so the usual case is written for speed."""

import math
from collections.abc import Sequence

from flipcel.stage.solids import slopes
from flipcel.stage.solids.pieces import CEILING, FLOOR, LEFT, LIP, RIGHT, TOUCH, Edges, Piece, Solid

STRIDE = 4
"""A move goes across and then down. To keep to its line, one that is longer both ways than this and than the box is
made in steps."""
MOST_STEPS = 4096
_REACH = 2 * TOUCH


def move(
    x: float, y: float, body: Edges, dx: float, dy: float, solids: Sequence[Solid], drop: bool
) -> tuple[float, float, int]:
    """The place after a move of any length, and the sides that touch there."""
    sides = 0
    for solid in solids:
        if drop or (found := solid.glide(x, y, body, dx, dy)) is None:
            return sweep(x, y, body, dx, dy, solids, drop)
        sides |= found
    return x + dx, y if sides else y + dy, sides


def sweep(
    x: float, y: float, body: Edges, dx: float, dy: float, solids: Sequence[Solid], drop: bool
) -> tuple[float, float, int]:
    """As `move`, for one that is known to be no glide."""
    if -STRIDE <= dx <= STRIDE or -STRIDE <= dy <= STRIDE:
        return step(x, y, body, dx, dy, solids, drop)
    strides = abs(dx) / max(body[2] - body[0], STRIDE), abs(dy) / max(body[3] - body[1], STRIDE)
    steps = max(math.ceil(min(*strides, MOST_STEPS)), 1)
    free_x, free_y = x + dx, y + dy
    for _ in range(steps):
        before = x, y
        x, y, sides = step(x, y, body, dx / steps, dy / steps, solids, drop)
        if (x, y) == before:
            break
    # The sum of the steps is a hair off the whole.
    return free_x if abs(x - free_x) < 1e-9 else x, free_y if abs(y - free_y) < 1e-9 else y, sides


def step(
    x: float, y: float, body: Edges, dx: float, dy: float, solids: Sequence[Solid], drop: bool
) -> tuple[float, float, int]:
    """As `slopes.step`, which it leaves slopes, lips, ledges and overlaps to."""
    to_left, to_top, to_right, to_bottom = body
    # These edges are drawn in by TOUCH, so that a plain comparison tells an overlap.
    left, top, right, bottom = x + to_left + TOUCH, y + to_top + TOUCH, x + to_right - TOUCH, y + to_bottom - TOUCH
    new_x, new_y, reach = x + dx, y + dy, _REACH
    pieces: list[Piece] = []
    for solid in solids:
        solid.near(
            left - reach + dx if dx < 0 else left - reach,
            top - reach + dy if dy < 0 else top - reach,
            right + reach + dx if dx > 0 else right + reach,
            bottom + reach + dy if dy > 0 else bottom + reach,
            pieces,
        )
    if drop:
        pieces = [piece for piece in pieces if not piece[4]]
    if not pieces:
        return new_x, new_y, 0

    standing = False
    for start, upper, end, lower, one_way, faces, _, _ in pieces:
        if faces:
            return slopes.step(x, y, body, dx, dy, solids, drop)
        if upper >= bottom:
            if upper <= bottom + reach and start < right and end > left:
                standing = True
        elif lower > top and not one_way:
            if upper >= y + to_bottom - LIP or (start < right and end > left):
                return slopes.step(x, y, body, dx, dy, solids, drop)
            if start >= right:
                if dx > 0 and start - to_right < new_x:
                    new_x = start - to_right
            elif dx < 0 and end - to_left > new_x:
                new_x = end - to_left

    left, right, sides, walls = new_x + to_left + TOUCH, new_x + to_right - TOUCH, 0, False
    floor, ceiling = 1e300, -1e300
    for start, upper, end, lower, one_way, _, _, _ in pieces:
        if start >= right or end <= left:
            walls = True
        elif upper >= bottom:
            if upper < floor:
                floor = upper
        elif lower > ceiling and not one_way:
            ceiling = lower
    floor, ceiling = floor - to_bottom, ceiling - to_top
    if new_y >= floor - TOUCH:
        new_y, sides = floor if dy > 0 and new_y > floor else new_y, FLOOR
    if new_y <= ceiling + TOUCH:
        new_y, sides = ceiling if dy < 0 and new_y < ceiling else new_y, sides | CEILING
    if standing and dy > 0 and new_y > y + TOUCH:
        return slopes.step(x, y, body, dx, dy, solids, drop)

    if walls or dy < 0:
        top, bottom = new_y + to_top + TOUCH, new_y + to_bottom - TOUCH
        for start, upper, end, lower, one_way, _, _, _ in pieces:
            if upper >= bottom:
                if upper <= bottom + reach and start < right and end > left:
                    sides |= FLOOR
            elif lower > top and not one_way:
                sides |= RIGHT if right <= start <= right + reach else LEFT if left >= end >= left - reach else 0
    return new_x, new_y, sides
