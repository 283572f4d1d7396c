"""Arithmetic on vectors of premultiplied pixels. Alpha is the top byte; the order of the others does not matter."""

from flipcel.render.blends import ALPHA, BLENDS, COLOR, INVERTED, UNDER
from flipcel.render.compiling import inline
from flipcel.render.cpu.vectors import (
    Lanes,
    add_bytes,
    alphas,
    bits,
    clamp,
    halves,
    high_product,
    joined,
    to_floats,
    to_words,
    words,
)

OPAQUE = 0xFF000000
WHITE = 0xFFFFFFFF
_EVEN = 0x00FF00FF
_FACTORS = sum((blend.own | blend.under << 4) << 8 * index for index, blend in enumerate(BLENDS))
"""The table of blends as one constant, a byte for each. It has room for seven."""


@inline
def multiplied(pixels: Lanes, even: Lanes, odd: Lanes) -> Lanes:
    """The even bytes times `even` and the odd ones times `odd`, which are halves out of 65,535. It rounds."""
    low, high = high_product(halves(pixels) << 8, even), high_product(halves(pixels) & 0xFF00, odd)
    return joined((low + 128) >> 8 | (high + 128) & 0xFF00)


@inline
def product(first: Lanes, second: Lanes) -> Lanes:
    """Byte by byte, where 255 is 1. It gives what `multiplied` would, and is quicker where one side is a constant."""
    low = halves(first & _EVEN) * halves(second & _EVEN)
    high = (halves(first) >> 8) * (halves(second) >> 8)
    return joined((low + (low >> 8) + 128) >> 8 | (high + (high >> 8) + 128) & 0xFF00)


@inline
def tinted(pixels: Lanes, color: int, overlay: int) -> Lanes:
    """Pixels times `color`, plus their alpha times `overlay`."""
    result = product(pixels, words(color))
    return add_bytes(result, product(joined(alphas(pixels)), words(overlay))) if overlay else result


@inline
def mixed(first: Lanes, second: Lanes, share: Lanes) -> Lanes:
    """`share` is the second's, out of 256."""
    theirs = halves(share | share << 16)
    ours = (theirs ^ 0xFFFF) + 257
    even = halves(first & _EVEN) * ours + halves(second & _EVEN) * theirs + 128
    odd = (halves(first) >> 8) * ours + (halves(second) >> 8) * theirs + 128
    return joined(even >> 8 | odd & 0xFF00)


@inline
def over(under: Lanes, pixels: Lanes) -> Lanes:
    """Pixels laid over others."""
    clear = alphas(pixels) ^ 0xFFFF
    return add_bytes(multiplied(under, clear, clear), pixels)


@inline
def blended(under: Lanes, pixels: Lanes, blend: int) -> Lanes:
    """Pixels blended with others, by a place in `BLENDS`."""
    factors = _FACTORS >> 8 * blend
    own, kept = _factor(under, pixels, factors), _factor(under, pixels, factors >> 4)
    return add_bytes(product(pixels, own), product(under, kept))


@inline
def _factor(under: Lanes, pixels: Lanes, factor: int) -> Lanes:
    color, alpha = pixels & -(factor & COLOR != 0), joined(alphas(pixels)) & -(factor & ALPHA != 0)
    return (color | alpha | under & -(factor & UNDER != 0)) ^ -(factor & INVERTED != 0)


@inline
def straightened(pixels: Lanes) -> Lanes:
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
