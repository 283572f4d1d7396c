"""How a tweened value follows from the time, for one number or an array."""

from typing import Any, NamedTuple

import numpy as np

from flipcel.stage.motion.easing import Ease
from flipcel.stage.store.attributes import COLORS

LAID_OVER = ("overlay", "background", "outline", "shadow")
"""The colours for which a clear one means none."""


class Curve(NamedTuple):
    """What many tweens may share of their timing."""

    ease: Ease
    yoyo: bool
    repeats: bool
    realtime: bool

    def progress(self, m: Any, elapsed: Any, length: Any) -> Any:
        """How far from the start to the target a value is, some flicks into a tween of legs of that length.

        An array of `elapsed` is overwritten, here and in `blended`: new arrays would cost a large swarm a third more.
        """
        legs = elapsed
        legs /= length
        if self.repeats:
            legs -= m.floor(legs / 2) * 2 if self.yoyo else m.floor(legs)
        return self.ease(1 - abs(legs - 1) if self.yoyo else legs)


def color_path(name: str, start: Any, target: Any) -> tuple[Any, Any]:
    """The start and the distance to blend by, for RGBA colours or rows of them.

    In `LAID_OVER`, a clear colour takes the other's hue, so that white fades in as white and not as grey.
    """
    start, target = np.array(start, np.float64), np.array(target, np.float64)
    if name in LAID_OVER:
        for ours, theirs in (start, target), (target, start):
            np.copyto(ours[..., :3], theirs[..., :3], where=ours[..., 3:] == 0)
    return start, target - start


def blended(start: Any, distance: Any, progress: Any) -> Any:
    """Numbers, or rows of RGBA, part of the way."""
    values = progress
    if type(progress) is np.ndarray and distance.ndim > 1:
        values = distance * progress[:, None]
    else:
        values *= distance
    values += start
    return values


def as_stored(name: str, values: Any) -> Any:
    """Values as their column holds them. An ease may overshoot, so colours are clipped."""
    if name not in COLORS:
        return values
    return np.clip(values + 0.5, 0, 255).astype(np.uint8).view(np.uint32)[..., 0]
