"""Aseprite's blend modes, with its rounding, so that a file gives the very pixels that the artist saw."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.words import FAINTEST, OPAQUE, Words, words_of

# Planes of int32 or float64, shaped (channels, pixels). `b` is the backdrop and `s` the source, as in the W3C's rules.
Planes = Any
_BATCH = 1 << 13


def blend(below: Pixels, above: Pixels, mode: str = "normal", opacity: int = 255) -> None:
    """Lay `above` on `below`, which is as large, in place. `opacity` runs from 0 to 255."""
    if opacity < 255:
        above = above.copy()
        above[:, :, 3] = times(np.arange(256), opacity).astype(np.uint8)[above[:, :, 3]]
    under, over = words_of(below), words_of(above)
    shows = over >= FAINTEST
    mixes = shows & (under >= FAINTEST)
    if mode == "normal":
        mixes &= over < OPAQUE
    backdrop = under[mixes]
    np.copyto(under, over, where=shows)
    if len(backdrop):
        source = over[mixes]
        for start in range(0, len(backdrop), _BATCH):  # Small batches stay in the processor's cache.
            b, s = (_planes(words[start : start + _BATCH]) for words in (backdrop, source))
            red, green, blue, alpha = _mix(b, s, mode)
            backdrop[start : start + _BATCH] = red | green << 8 | blue << 16 | alpha << 24
        under[mixes] = backdrop


def times(a: Any, b: Any) -> Any:
    """The product of two values that run from 0 to 255."""
    product = a * b + 128
    return ((product >> 8) + product) >> 8


def _planes(words: Words) -> Planes:
    return np.ascontiguousarray(words.view(np.uint8).reshape(-1, 4).T).astype(np.int32)


def _mix(b: Planes, s: Planes, mode: str) -> Planes:
    both = times(b[3], s[3])
    alpha = b[3] + s[3] - both

    def laid(color: Planes) -> Planes:
        return b[:3] + (((color - b[:3]) * s[3]).astype(np.float32) / alpha.astype(np.float32)).astype(np.int32)

    color = laid(s[:3])
    if mode != "normal":
        blended = laid(_table(mode).take(b[:3] << 8 | s[:3]) if mode in _BY_CHANNEL else _by_color(mode, b, s))
        # The mode counts only as far as there is a backdrop.
        color += times(blended - color, b[3])
        color += times(blended - color, both)
    return *color, alpha


@cache
def _table(mode: str) -> Planes:
    b, s = np.mgrid[:256, :256]
    return _BY_CHANNEL[mode](b, s).astype(np.uint8).ravel()


def _screen(b: Planes, s: Planes) -> Planes:
    return b + s - times(b, s)


def _hard_light(b: Planes, s: Planes) -> Planes:
    return np.where(s < 128, times(b, 2 * s), _screen(b, 2 * s - 255))


def _soft_light(b: Planes, s: Planes) -> Planes:
    b, s = b / 255, s / 255
    lighter = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (lighter - b)) * 255 + 0.5


def _divide(b: Planes, s: Planes) -> Planes:
    return np.minimum((b * 255 + s // 2) // np.maximum(s, 1), 255)


def _by_color(mode: str, backdrop: Planes, source: Planes) -> Planes:
    return (COLOR_MODES[mode](backdrop[:3] / 255, source[:3] / 255) * 255).astype(np.int32)


def _luminosity(color: Planes) -> Planes:
    return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]


def _with_luminosity(color: Planes, of: Planes) -> Planes:
    color = color + (_luminosity(of) - _luminosity(color))
    middle, low, high = _luminosity(color), color.min(axis=0), color.max(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        color = np.where(low < 0, middle + (color - middle) * middle / (middle - low), color)
        color = np.where(high > 1, middle + (color - middle) * (1 - middle) / (high - middle), color)
    return np.nan_to_num(color, copy=False)


def _with_saturation(color: Planes, of: Planes) -> Planes:
    low, high, saturation = color.min(axis=0), color.max(axis=0), np.ptp(of, axis=0)
    spread = (color - low) * saturation / np.where(high > low, high - low, 1)
    spread[2 - color[::-1].argmax(axis=0), np.arange(len(low))] = saturation * (high > low)
    # Where the two lowest channels are equal neighbours, Aseprite leaves the first of them as it was.
    red, green, blue = color
    np.copyto(spread[:2], color[:2], where=[(red == green) & (green <= blue), (green == blue) & (blue < red)])
    return spread


_BY_CHANNEL: dict[str, Callable[[Planes, Planes], Planes]] = {
    "multiply": times,
    "screen": _screen,
    "overlay": lambda b, s: _hard_light(s, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color_dodge": lambda b, s: _divide(b, 255 - s),
    "color_burn": lambda b, s: 255 - _divide(255 - b, s),
    "hard_light": _hard_light,
    "soft_light": _soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * times(b, s),
    "addition": lambda b, s: np.minimum(b + s, 255),
    "subtract": lambda b, s: np.maximum(b - s, 0),
    "divide": _divide,
}
COLOR_MODES: dict[str, Callable[[Planes, Planes], Planes]] = {
    "hue": lambda b, s: _with_luminosity(_with_saturation(s, b), b),
    "saturation": lambda b, s: _with_luminosity(_with_saturation(b, s), b),
    "color": lambda b, s: _with_luminosity(s, b),
    "luminosity": _with_luminosity,
}
