"""Integer time. One flick divides milliseconds and all the usual frame rates."""

from flipcel.errors import FlipcelError

FLICKS = 705_600_000
"""Flicks in a second."""
DEFAULT_FLICKS = FLICKS // 10
LONGEST = 1 << 52
"""About 74 days. Whole numbers up to here are exact as floats, which is how playheads are stored."""


def to_flicks(seconds: float) -> int:
    """A frame's duration. It rounds down, so that a step of that many seconds always reaches the next frame."""
    if not 1 <= seconds * FLICKS <= LONGEST:
        raise FlipcelError(f"a frame cannot last {seconds:g} s; give a duration above 0 and under 73 days")
    return int(seconds * FLICKS + 1e-3)


def to_ms(flicks: int) -> float:
    """A duration in milliseconds."""
    return flicks * 1000 / FLICKS
