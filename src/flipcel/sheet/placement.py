"""Where a frame's picture lies about a sprite's place."""

import math

from flipcel.sheet.frame import Frame, Point


def corners(frame: Frame, offset: Point) -> tuple[tuple[int, int], tuple[int, int]]:
    """An unturned frame's left edge and top edge in whole pixels from the sprite's place, each also when flipped."""
    left, top = offset[0] - frame.pivot[0], offset[1] - frame.pivot[1]
    return (
        (math.floor(left + 0.5), math.floor(0.5 - left - frame.size[0])),
        (math.floor(top + 0.5), math.floor(0.5 - top - frame.size[1])),
    )


def baked(frame: Frame, offset: Point, turn: int) -> tuple[Frame, Point]:
    """A frame at one of its baked angles, with a clip's offset turned to match."""
    if not turn:
        return frame, offset
    angle = math.tau * turn / (len(frame.turns) + 1)
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)
    return frame.turns[turn - 1], (offset[0] * cos - offset[1] * sin, offset[0] * sin + offset[1] * cos)
