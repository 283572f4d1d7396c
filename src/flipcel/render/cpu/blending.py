"""Arithmetic on vectors of premultiplied pixels. Alpha is the top byte; the order of the others does not matter."""

from typing import Any

from flipcel.render.compiling import inline
from flipcel.render.cpu.vectors import (
    add_bytes,
    bits,
    clamp,
    halves,
    joined,
    load,
    over_255,
    store,
    to_floats,
    to_words,
    words,
)

OPAQUE = 0xFF000000
WHITE = 0xFFFFFFFF
_EVEN = 0x00FF00FF


@inline
def multiplied(pixels: Any, even: Any, odd: Any) -> Any:
    """The even bytes times `even` and the odd ones times `odd`, each a pair of 16-bit factors out of 255."""
    return joined(over_255(halves(pixels & _EVEN) * halves(even)) | over_255((halves(pixels) >> 8) * halves(odd)) << 8)


@inline
def tinted(pixels: Any, color: int, overlay: int) -> Any:
    """Pixels times `color`, plus their alpha times `overlay`."""
    result = multiplied(pixels, words(color & _EVEN), words(color >> 8 & _EVEN))
    if overlay:
        alpha = halves(pixels >> 24 | (pixels >> 24) << 16)
        even, odd = halves(words(overlay & _EVEN)), halves(words(overlay >> 8 & _EVEN))
        result = add_bytes(result, joined(over_255(alpha * even) | over_255(alpha * odd) << 8))
    return result


@inline
def mixed(first: Any, second: Any, share: Any) -> Any:
    """`share` is the second's, out of 256."""
    theirs = halves(share | share << 16)
    ours = (theirs ^ 0xFFFF) + 257
    even = halves(first & _EVEN) * ours + halves(second & _EVEN) * theirs + 128
    odd = (halves(first) >> 8) * ours + (halves(second) >> 8) * theirs + 128
    return joined(even >> 8 | odd & 0xFF00)


@inline
def blended(under: Any, pixels: Any, additive: bool) -> Any:
    """Pixels laid over others, or added to them."""
    if not additive:
        clear = (pixels >> 24) ^ 255
        clear = clear | clear << 16
        under = multiplied(under, clear, clear)
    return add_bytes(under, pixels)


@inline
def lay(target: Any, at: int, pixels: Any, additive: bool) -> None:
    store(target, at, blended(load(target, at), pixels, additive))


@inline
def straightened(pixels: Any) -> Any:
    alpha = pixels >> 24
    if not bits((alpha - 1) < 254):
        return pixels
    divisor, straight = to_floats(alpha), pixels & OPAQUE
    for shift in (0, 8, 16):
        straight = straight | to_words(clamp(to_floats((pixels >> shift & 255) * 255) / divisor + 0.5, 255)) << shift
    return straight


@inline
def premultiplied(color: int, swapped: bool) -> int:
    """One straight RGBA pixel, with red and blue exchanged if `swapped`."""
    alpha = color >> 24
    red, green = ((color & 255) * alpha + 127) // 255, ((color >> 8 & 255) * alpha + 127) // 255
    blue = ((color >> 16 & 255) * alpha + 127) // 255
    return alpha << 24 | green << 8 | (red << 16 | blue if swapped else blue << 16 | red)


@inline
def overlaid(color: int, overlay: int, swapped: bool) -> tuple[int, int]:
    """The two numbers for `tinted`, from a premultiplied colour and a straight overlay."""
    strength, opacity = overlay >> 24, color & OPAQUE
    kept = premultiplied(color & ~OPAQUE | (255 - strength) << 24, False)
    added = premultiplied(overlay & ~OPAQUE | (strength * (color >> 24) + 127) // 255 << 24, swapped)
    return kept & ~OPAQUE | opacity, added & ~OPAQUE
