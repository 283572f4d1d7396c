"""Colour changes that treat each pixel alone. None of them touches a transparent pixel."""

import colorsys
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba

Paint = Callable[[Pixels], None]
"""Changes a contiguous run of pixels, shaped (count, 4), in place."""

_RUN = 1 << 16
"""Pixels painted at a time, so that the working arrays stay in the processor's cache."""
_RG, _RGB, _ALPHA = 0x0000FFFF, 0x00FFFFFF, 0xFF000000


def painted(pictures: Sequence[Pixels], paint: Paint) -> Callable[[int], Pixels]:
    """Paint copies of all the pictures in one pass. The result gives each by its number."""
    if (page := _shared_page(pictures)) is not None:
        copy = painted_copy([page], paint)
        return lambda number: same_view(pictures[number], page, copy)
    flat, starts = painted_copy(pictures, paint), [0, *accumulate(picture.size for picture in pictures)]
    return lambda number: flat[starts[number] : starts[number + 1]].reshape(pictures[number].shape)


def painted_copy(pictures: Sequence[Pixels], paint: Paint) -> Pixels:
    """The pictures' bytes, one after another, painted."""
    flat = np.concatenate(pictures, axis=None)
    pixels = flat.reshape(-1, 4)
    for start in range(0, len(pixels), _RUN):
        paint(pixels[start : start + _RUN])
    return flat


def _shared_page(pictures: Sequence[Pixels]) -> Pixels | None:
    """The page that they are all views into, which is quicker to copy whole than cell by cell."""
    page = pictures[0].base
    if not (isinstance(page, np.ndarray) and page.shape[2:] == (4,) and page.flags.c_contiguous):
        return None
    sizes = [picture.size for picture in pictures if picture.base is page]
    return page if len(sizes) == len(pictures) and page.size <= 2 * sum(sizes) else None


def same_view(picture: Pixels, page: Pixels, copy: Pixels) -> Pixels:
    """The part of `copy` that lies where `picture` does in `page`."""
    start = picture.ctypes.data - page.ctypes.data if picture.size else 0
    return np.ndarray(picture.shape, np.uint8, copy, start, picture.strides)


def swapping(swaps: Mapping[Rgba, Rgba]) -> Paint:
    """Swap colours all at once. An opaque one also matches where it is translucent, as on a soft edge."""
    # One look-up by red and green serves any number of colours. An entry is the blue that it is for, above the
    # bits to change. Translucent colours, and those whose entry is taken, are sought one by one.
    table, others = np.zeros(1 << 16, np.uint32), []
    for old, new in sorted(swaps.items(), key=lambda swap: -swap[0][3]):  # An exact alpha has the last word.
        if old[3] == new[3] == 255 and not table[_word(old) & _RG]:
            table[_word(old) & _RG] = old[2] << 24 | _word(old) ^ _word(new)
        else:
            others.append((old, new))

    def paint(pixels: Pixels) -> None:
        words = pixels.view("<u4")[:, 0]
        alpha = words & _ALPHA
        sought = [(old, new, _matches(words, alpha, old)) for old, new in others]
        bits = table.take(pixels.view("<u2")[:, 0], mode="wrap")
        bits ^= words << 8 & _ALPHA
        bits *= bits <= _RGB
        words ^= np.minimum(bits, alpha, out=bits)  # Any alpha but 0 is greater than the bits.
        for old, new, found in sought:
            words[found] = _word(new) & _RGB | (alpha[found] >> 24) * new[3] // old[3] << 24

    return paint


def _matches(words: np.ndarray, alpha: np.ndarray, color: Rgba) -> np.ndarray:
    if color[3] < 255:
        return np.flatnonzero(words == _word(color))
    return np.flatnonzero((words | _ALPHA == _word(color)) & (alpha > 0))


def shifting(steps: Sequence[int]) -> Paint:
    """Add a step from -255 to 255 to each channel, stopping at 0 and 255."""
    repeated = np.tile(np.array(steps, np.int16), (_RUN, 1))
    return _where_visible(lambda pixels: (pixels + repeated[: len(pixels)]).clip(0, 255))


def flooding(color: Rgba) -> Paint:
    """Lay a colour over the pixels, as strongly as its alpha says. They keep their own alpha."""
    strength = np.tile(np.array([color[3]] * 3 + [0], np.uint16), (_RUN, 1))
    laid, kept = strength * np.array(color, np.uint16) + 127, 255 - strength
    return _where_visible(lambda pixels: (pixels * kept[: len(pixels)] + laid[: len(pixels)]) // 255)


def hue_of(color: Rgba) -> float | None:
    """Degrees: red is 0, green 120 and blue 240. A grey has none."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*color[:3])
    return hue * 360 if saturation else None


def turning_hue(old: float, new: float, within: float) -> Paint:
    """Turn the hues near `old` by the way from there to `new`, in degrees. Lightness and saturation stay."""

    def paint(pixels: Pixels) -> None:
        red, green, blue, alpha = np.ascontiguousarray(pixels.T, np.float32)
        high = np.maximum(np.maximum(red, green), blue)
        chroma = high - np.minimum(np.minimum(red, green), blue)
        lean = np.where(high == red, green - blue, np.where(high == green, blue - red, red - green))
        sixths = lean / np.maximum(chroma, 1) + np.where(high == red, 0, np.where(high == green, 2, 4))
        near = _apart(sixths, old / 60) <= within / 60 + 1e-5
        chosen = np.flatnonzero(near & (chroma > 0) & (alpha > 0))
        sixths, high, chroma = sixths[chosen] + (new - old) / 60, high[chosen], chroma[chosen]
        for channel in range(3):
            pixels[chosen, channel] = np.rint(high - chroma * (_apart(sixths, 2 * channel) - 1).clip(0, 1))

    return paint


def _apart(sixths: np.ndarray, other: float) -> np.ndarray:
    """The shorter way round the colour wheel, in sixths of it."""
    gap = sixths - other
    return np.asarray(abs(gap - 6 * np.rint(gap / 6)))


def _where_visible(change: Callable[[Pixels], np.ndarray]) -> Paint:
    def paint(pixels: Pixels) -> None:
        words = pixels.view("<u4")
        words ^= (words ^ change(pixels).astype(np.uint8).view("<u4")) * (words > _RGB)

    return paint


def _word(color: Rgba) -> int:
    return int.from_bytes(color, "little")
