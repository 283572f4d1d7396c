"""Where a frame's figure stands, for the pivot's presets."""

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels.ground import ink_of
from flipcel.pixels.words import words_of
from flipcel.sheet import Frame
from flipcel.sheet.frame import Point


def stance(frame: Frame) -> dict[str, Point]:
    """The points under its `feet` and over its `top`. They stay in the middle of the frame if the feet stand there."""
    pixels = frame.pixels
    words = words_of(pixels)
    # A backdrop layer may be of any opacity. It shows as one colour in all four corners.
    backdrop, *others = words[[0, 0, -1, -1], [0, -1, 0, -1]]
    has_backdrop = 0 < pixels[0, 0, 3] < 255 and all(each == backdrop for each in others)
    ink = words != backdrop if has_backdrop else ink_of(pixels)
    rows = np.flatnonzero((ink if ink.any() else pixels[:, :, 3]).any(axis=1)).tolist()
    if not rows:
        raise FlipcelError("This frame is empty. Choose one with art first.")
    top, bottom, middle = rows[0], rows[-1] + 1, frame.size[0] / 2
    feet = np.flatnonzero(ink[top + 3 * (bottom - top) // 4 : bottom].any(axis=0)).tolist()
    x = middle if not feet or feet[0] <= middle <= feet[-1] + 1 else (feet[0] + feet[-1] + 1) // 2
    return {"feet": (x, bottom), "top": (x, top)}
