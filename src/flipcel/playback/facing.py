"""Which way a sprite faces, and which of its clips shows that."""

import math
import re
from functools import lru_cache

from flipcel.errors import unknown
from flipcel.numeric import Values
from flipcel.sheet import Sheet

Direction = tuple[int, int]

HEADINGS = 36
"""How many values `heading` has: four slopes, times three signs of dx, times three of dy."""
_TAN_22_5 = math.tan(math.pi / 8)
_WORDS = {
    word: direction
    for words, direction in {
        "left west w l": (-1, 0),
        "right east side e r": (1, 0),
        "up north back n": (0, -1),
        "down south front s": (0, 1),
        "nw": (-1, -1),
        "ne": (1, -1),
        "sw": (-1, 1),
        "se": (1, 1),
    }.items()
    for word in words.split()
}
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])|(?=(?:left|right|east|west)$|(?:up|down)(?:left|right)?$)")


def heading(dx: Values, dy: Values, one: Values = 1) -> Values:
    """All that matters about a vector, as a small number. For arrays, `one` gives the result's type."""
    across, down = abs(dx), abs(dy)
    slope = one * (down > across * _TAN_22_5) + (down > across) + (down * _TAN_22_5 > across)
    return slope + 4 * one * (dx > 0) + 8 * one * (dx < 0) + 12 * one * (dy > 0) + 24 * one * (dy < 0)


def turned(facing: float | None, code: int) -> float | None:
    """The angle to face after a heading. It keeps its side, so straight up after left is a little to the left.

    Angles are the middles of sixteenths of a circle, so that one of eight directions is always the nearest.
    """
    sign_y, (sign_x, slope) = code // 12, divmod(code % 12, 4)
    if not sign_x and not sign_y:
        return facing
    left = sign_x == 2 if sign_x else facing is not None and abs(facing) > 90
    up = sign_y == 2 if sign_y else facing is not None and facing < 0
    angle = (slope + 0.5) * 22.5
    return (180 - angle if left else angle) * (-1 if up else 1)


def sector(facing: float) -> tuple[float, float, float, float]:
    """(a, b, c, d), such that no vector with `a dx >= b dy` and `c dx >= d dy` turns a sprite from this facing."""
    across, down = 1 if abs(facing) < 90 else -1, 1 if facing > 0 else -1
    slope = int(min(abs(facing), 180 - abs(facing)) / 22.5)
    # Edges that `heading` gives to a neighbour, or that rounding might, are moved in a hair.
    a, b, c, d = (
        (0, -1, _TAN_22_5 - 1e-9, 1),
        (-_TAN_22_5 - 1e-9, -1, 1, 1),
        (-1 - 1e-9, -1, 1, _TAN_22_5 + 1e-9),
        (-1, -_TAN_22_5 + 1e-9, 1, 0),
    )[slope]
    return float(a * across), float(b * down), float(c * across), float(d * down)


def nearest_direction(facing: float) -> Direction:
    """The nearest of the eight directions to an angle."""
    eighth = math.radians(round(facing / 45) * 45)
    return round(math.cos(eighth)), round(math.sin(eighth))


@lru_cache(maxsize=4096)
def split_name(name: str) -> tuple[str, Direction | None]:
    """`WalkUpLeft` is ("walk", (-1, -1)). The direction may also come first."""
    words = [word.casefold() for word in _WORD_BREAK.split(name) if word]
    for end in (-1, 0):
        x = y = 0
        while words and (step := _WORDS.get(words[end])) and not (x and step[0]) and not (y and step[1]):
            x, y = x + step[0], y + step[1]
            words.pop(end)
        if x or y:
            return "".join(words), (x, y)
    return "".join(words), None


def _sides(sheet: Sheet, action: str) -> dict[Direction, str]:
    names = [each for name, clip in sheet.clips.items() for each in (name, *clip.aliases)]
    splits = ((name, *split_name(name)) for name in reversed(names))
    return {direction: name for name, found, direction in splits if direction and found == action}


def _aim(sheet: Sheet, name: str) -> tuple[dict[Direction, str], bool]:
    """The clips that can stand for `name`, by direction, and whether `name` is itself one side of several."""
    action, direction = split_name(name)
    sides = _sides(sheet, action)
    is_side = direction is not None and any(x for x, _ in sides)
    if direction and not is_side:
        sides = {}  # "jump_up" and "get_up" are actions of their own.
    if name in sheet.clips and not is_side and not ({(1, 0), (-1, 0)} & set(sides)):
        sides[1, 0] = name
    return sides, is_side


def action_and_side(sheet: Sheet, name: str) -> tuple[str, Direction | None]:
    """`walk_left` is ("walk", (-1, 0)). A name that is no side of an action, such as `jump_up`, stays whole."""
    if not _aim(sheet, name)[1]:
        return name, None
    action, direction = split_name(name)
    spelt = re.search(r"[\W_]*".join(map(re.escape, action)), name, re.IGNORECASE)
    return spelt[0] if spelt else action, direction


def choose(sheet: Sheet, name: str | None, facing: float | None, *, turning: bool) -> tuple[str | None, bool | None]:
    """The clip to show for `name`, and whether to mirror it (None: leave `flip_x` alone).

    A clip with no side in its name is taken to face right. A name with a side is obeyed, except when `turning`.
    """
    if name is None or (facing is None and name in sheet.clips):
        return name, None if facing is None else abs(facing) > 90
    sides, is_side = _aim(sheet, name)
    if not sides or (is_side and not turning and name not in sheet.clips):
        raise unknown("clip", name, sheet.clips)
    if is_side and not turning:
        return name, False
    mirrored = {(-x, y): clip for (x, y), clip in sides.items() if (-x, y) not in sides}
    aim = math.radians(78.75 if facing is None else facing)
    nearest = max({**sides, **mirrored}, key=lambda way: math.cos(math.atan2(way[1], way[0]) - aim))
    return (sides[nearest], False) if nearest in sides else (mirrored[nearest], True)
