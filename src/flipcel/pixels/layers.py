"""Laying one picture over another, and an outline under one."""

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba
from flipcel.pixels.trim import padded
from flipcel.pixels.words import FAINTEST, OPAQUE, Words, words_of


def lay_over(canvas: Pixels, picture: Pixels, x: int, y: int) -> None:
    """Composite `picture`, which must fit, onto `canvas` with its top left at (x, y)."""
    below = words_of(canvas[y : y + len(picture), x : x + picture.shape[1]])
    above = words_of(picture)
    shows = above >= FAINTEST
    mixes = shows & (above < OPAQUE) & (below >= FAINTEST)
    np.copyto(below, above, where=shows ^ mixes)
    if mixes.any():
        below[mixes] = _mix(below[mixes], above[mixes])


def _mix(below: Words, above: Words) -> Words:
    under, over = (words.view(np.uint8).reshape(-1, 4).T.astype(np.float32, "C") for words in (below, above))
    alpha = over[3] + under[3] * (1 - over[3] / 255)
    under += (over - under) * (over[3] / alpha)
    under[3] = alpha
    return np.stack(list((under + 0.5).astype(np.uint8)), axis=1).view("<u4")[:, 0]


def outlined(pixels: Pixels, color: Rgba, width: int, corners: bool) -> Pixels:
    """The picture with a line of `width` pixels around it, and larger by that much on each side."""
    own = padded(pixels, (width, width), (pixels.shape[1] + 2 * width, len(pixels) + 2 * width))[:, :, 3]
    grown = own
    for _ in range(width):
        wider = _spread(grown.T).T
        grown = _spread(wider) if corners else np.maximum(wider, _spread(grown))
    # Only as much as brings each pixel up to its neighbours' alpha, so that translucent art is not filled in.
    alpha = (grown - own).astype(np.uint16) * color[3] // np.maximum(255 - own, 1)
    canvas = np.where(alpha[:, :, None] > 0, np.array(color, np.uint8).view(np.uint32), 0).view(np.uint8)
    canvas[:, :, 3] = alpha
    lay_over(canvas, pixels, width, width)
    return canvas


def _spread(alpha: Pixels) -> Pixels:
    """Each value raised to the highest of itself and those above and below it."""
    spread = alpha.copy(order="K")
    np.maximum(spread[1:], alpha[:-1], out=spread[1:])
    np.maximum(spread[:-1], alpha[1:], out=spread[:-1])
    return spread
