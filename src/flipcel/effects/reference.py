"""Effects on real arrays: the reference for every renderer, and the way in which sheets are baked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.effects.effect import Effect
from flipcel.effects.pixel import ArrayPixel, Picture, Setting
from flipcel.effects.trace import Program
from flipcel.pixels import Pixels, Rect


def margin_of(effects: Sequence[Effect]) -> int:
    """How far past a frame's edge the effects draw, together."""
    return sum(effect._plan.margin for effect in effects)


def applied(effects: Sequence[Effect], pixels: Pixels, time: float = 0, *, clamped: bool = False) -> Pixels:
    """Straight RGBA after the effects, and larger by their margin on each side.

    A `clamped` picture, such as a stage's, keeps its size, and has its nearest pixel outside it.
    """
    (height, width), margin = pixels.shape[:2], 0
    picture, setting = Picture(channels_of(pixels, straight=True), 0, 0), Setting(width, height, time, clamped)
    for effect in effects:
        for name in effect._writers:
            effect._update(name)
        original, margin = picture, 0 if clamped else margin + effect._plan.margin
        area = -margin, -margin, width + 2 * margin, height + 2 * margin
        for program, constants in effect._plan.passes:
            picture = shaded(program, picture, original, area, setting, [*effect._values, *constants])
    channels = picture.channels
    channels[:3] /= np.maximum(channels[3], 1e-9)
    return pixels_of(channels)


@np.errstate(all="ignore")
def shaded(
    program: Program, source: Picture, original: Picture, area: Rect, setting: Setting, numbers: ArrayLike
) -> Picture:
    """One pass over an area of a frame. Its result is clamped, with NaN as 0, and has the alphas that a byte holds."""
    p = ArrayPixel(source, original, area, setting, program.straight)
    result = program.function(p, list(np.asarray(numbers, np.float32)))
    channels = np.array([np.broadcast_to(each, (area[3], area[2])) for each in result], np.float32)
    channels = np.fmin(np.fmax(channels, 0), 1)
    channels[3] = np.floor(channels[3] * 255 + 0.5) / 255
    channels[:3] = channels[:3] * channels[3] if program.straight else np.minimum(channels[:3], channels[3])
    return Picture(channels, area[0], area[1])


def channels_of(pixels: Pixels, *, straight: bool) -> NDArray[np.float32]:
    """Bytes as a `Picture` holds them."""
    channels = np.moveaxis(pixels, 2, 0).astype(np.float32, "C") / np.float32(255)
    if straight:
        channels[:3] *= channels[3]
    return channels


def pixels_of(channels: NDArray[np.float32]) -> Pixels:
    return (np.moveaxis(channels, 0, 2) * 255 + 0.5).astype(np.uint8, "C")
