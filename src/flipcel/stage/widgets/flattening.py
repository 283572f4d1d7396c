"""A text's shadow, outline and letters as one picture, in which translucent silhouettes are even."""

from collections.abc import Callable
from typing import Any

import numpy as np

from flipcel.pixels.layers import lay_over
from flipcel.sheet import Frame

MOST_PIXELS = 1 << 22


def flattened(layers: Any, frame_of: Callable[[int], Frame]) -> Frame:
    """`layers` has a row of pieces, all of one colour, for each layer. The last is the letters."""
    frames = {cel: frame_of(cel) for cel in set(layers["cel"].ravel().tolist())}
    placed = [
        [(round(x - frames[cel].pivot[0]), round(y - frames[cel].pivot[1]), frames[cel].pixels) for x, y, cel in row]
        for row in layers[["x", "y", "cel"]].tolist()
    ]
    edges = np.array([(x, y, x + part.shape[1], y + len(part)) for row in placed for x, y, part in row])
    (left, top), (right, bottom) = edges[:, :2].min(0).tolist(), edges[:, 2:].max(0).tolist()
    picture = np.zeros((bottom - top, right - left, 4), np.uint8)
    for row, color in zip(placed, layers["color"][:, 0].tolist(), strict=True):
        layer = np.zeros_like(picture)
        for x, y, part in row:
            if row is placed[-1]:
                lay_over(layer, part, x - left, y - top)
            else:  # Silhouettes are white, and where two overlap the stronger counts.
                under = layer[y - top : y - top + len(part), x - left : x - left + part.shape[1]]
                np.maximum(under, part, out=under)
        channels = np.array(list(color.to_bytes(4, "little")), np.uint16)
        lay_over(picture, ((layer * channels + 127) // 255).astype(np.uint8), 0, 0)
    return Frame.whole(picture).pivoted(None, (-left, -top))
