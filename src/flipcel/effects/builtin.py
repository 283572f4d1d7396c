"""The built-in effects. All but `blur` and `bloom`, which take several passes, are written as a game's own are."""

import math
from collections.abc import Callable, Sequence
from typing import Concatenate, cast

import numpy as np

from flipcel.effects.effect import Arguments, Calls, Definition, Effect, effect
from flipcel.effects.pixel import Channels, PassPixel, Pixel, Shade, Values
from flipcel.pixels.color import Color


def _rgba(color: Color | None) -> Channels:
    """A colour argument reaches an effect as (r, g, b, a), however the game spelt it."""
    return cast("Channels", color)


def _over(front: Channels, color: Channels, alpha: Values) -> Shade:
    """The pixel in front of a colour, of which so much shows past it."""
    *rgb, own = front
    share = own / np.maximum(own + alpha, 1e-6)
    return *(back + (each - back) * share for each, back in zip(rgb, color[:3], strict=True)), own + alpha


@effect(margin=lambda outline: outline.width)
def outline(p: Pixel, color: Color = "white", width: int = 1) -> Shade:
    """A line of `width` pixels around the art."""
    own = grown = p.color[3]
    x, y = p.x, p.y
    for down in range(-width, width + 1):
        for across in range(abs(down) - width, width - abs(down) + 1):
            if across or down:
                grown = np.maximum(grown, p.at(x + across, y + down)[3])
    return _over(p.color, _rgba(color), (grown - own) * _rgba(color)[3])


@effect(margin=lambda shadow: max(map(abs, shadow.offset)))
def shadow(p: Pixel, color: Color = "#0008", offset: Sequence[float] = (2, 2)) -> Shade:
    """The art's shape in one colour, behind it and moved by `offset` pixels."""
    cast_here = p.at(p.x - offset[0], p.y - offset[1])[3] * _rgba(color)[3]
    return _over(p.color, _rgba(color), cast_here * (1 - p.color[3]))


@effect
def dissolve(p: Pixel, amount: float = 0.5, edge: Color | None = None) -> Shade:
    """Pixels vanish at random, from none at 0 to all at 1. Those that will go next take the colour `edge`."""
    (*rgb, alpha), (*edge_rgb, strength) = p.color, _rgba(edge)
    turn = p.noise(p.x, p.y)
    share = np.where(turn < amount + np.minimum(amount, 0.15), strength, 0)
    colors = (own + (other - own) * share for own, other in zip(rgb, edge_rgb, strict=True))
    return *colors, np.where(turn < amount, 0, alpha)


@effect
def grey(p: Pixel, amount: float = 1.0) -> Shade:
    """Colours fade towards the grey of the same brightness."""
    r, g, b, a = p.color
    light = 0.299 * r + 0.587 * g + 0.114 * b
    return r + (light - r) * amount, g + (light - g) * amount, b + (light - b) * amount, a


@effect(margin=lambda wave: abs(wave.height))
def wave(p: Pixel, height: float = 2.0, length: float = 16.0, speed: float = 1.0) -> Shade:
    """Rows sway by `height` pixels, in waves `length` pixels long, `speed` times a second."""
    turns = p.y / np.where(length == 0, np.inf, length) + speed * p.time % 1
    return p.at(p.x + height * np.sin(2 * np.pi * turns), p.y)


@effect
def pixelate(p: Pixel, size: float = 4.0) -> Shade:
    """Each square of `size` pixels takes the colour at its middle."""
    side = np.maximum(size, 1)
    x, y = (np.floor(p.x / side) + 0.5) * side, (np.floor(p.y / side) + 0.5) * side
    # The middle of the last square may lie outside the frame.
    return p.at(np.minimum(x, np.maximum(p.x, p.width - 0.5)), np.minimum(y, np.maximum(p.y, p.height - 0.5)))


@effect
def vignette(p: Pixel, strength: float = 0.5) -> Shade:
    """The picture darkens towards its edges, by `strength` in the corners."""
    r, g, b, a = p.color
    outwards = 2 * ((p.x / p.width - 0.5) ** 2 + (p.y / p.height - 0.5) ** 2)
    light = 1 - strength * outwards * outwards * (3 - 2 * outwards)
    return r * light, g * light, b * light, a


def _after(
    passes: Callable[[Effect], Calls],
) -> Callable[[Callable[Concatenate[PassPixel, Arguments], Shade]], Callable[Arguments, Effect]]:
    """Mark the last pass of an effect that draws as far as its `radius`."""
    return lambda function: Definition(function, lambda made: made.radius, passes).maker()


def _spread(p: PassPixel, across: float, down: float, spacing: float, *, radius: float, **_: object) -> Shade:
    """Mix each pixel with two others. Spacings of 1, 2, 4, ... add up to a blur that fades evenly to its radius."""
    left = np.clip(radius - (spacing - 1), 0, spacing)
    step = np.maximum(np.ceil(left), 1)
    weight = (left / step) ** 2 / 4
    before, after = p.at(p.x - across * step, p.y - down * step), p.at(p.x + across * step, p.y + down * step)
    return [own * (1 - 2 * weight) + (a + b) * weight for own, a, b in zip(p.color, before, after, strict=True)]


def _spreads(made: Effect) -> Calls:
    spacings = [2.0**level for level in range(max(math.ceil(math.log2(max(made.radius, 0) + 1)), 1))]
    return tuple((_spread, (*way, spacing)) for way in ((1, 0), (0, 1)) for spacing in reversed(spacings))


@_after(lambda made: _spreads(made)[:-1])
def blur(p: PassPixel, radius: float = 2.0) -> Shade:
    """Each pixel mixes with those within `radius` pixels of it."""
    return _spread(p, 0, 1, 1, radius=radius)


def _bright(p: PassPixel, **_: object) -> Shade:
    r, g, b, a = p.color
    share = np.clip(np.maximum(np.maximum(r, g), b) * 2.5 - 1.5, 0, 1)
    return r * share, g * share, b * share, a * share


@_after(lambda made: ((_bright, ()), *_spreads(made)))
def bloom(p: PassPixel, strength: float = 1.0, radius: float = 7.0) -> Shade:
    """Bright pixels glow, as far as `radius` pixels."""
    return [own + glow * strength for own, glow in zip(p.original, p.color, strict=True)]
