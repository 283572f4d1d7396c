"""Laying one picture over another, and an outline under one."""

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba
from flipcel.pixels.trim import padded


def lay_over(canvas: Pixels, picture: Pixels, x: int, y: int) -> None:
    """Composite `picture`, which must fit, onto `canvas` with its top left at (x, y)."""
    below = canvas[y : y + len(picture), x : x + picture.shape[1]]
    alpha = picture[:, :, 3]
    mixes = (alpha > 0) & (alpha < 255) & (below[:, :, 3] > 0)
    mixed = _mix(below[mixes], picture[mixes]) if mixes.any() else None
    np.copyto(below.view(np.uint32), np.ascontiguousarray(picture).view(np.uint32), where=alpha[:, :, None] > 0)
    if mixed is not None:
        below[mixes] = mixed


def _mix(below: Pixels, above: Pixels) -> Pixels:
    top = above[:, 3:] / 255
    bottom = below[:, 3:] / 255 * (1 - top)
    mixed = (above * top + below * bottom) / (top + bottom)
    mixed[:, 3:] = (top + bottom) * 255
    return np.asarray(np.rint(mixed), np.uint8)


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
