"""Telling art from the ground that it is drawn on."""

import numpy as np

from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba


def cleared(page: Pixels, key: Rgba) -> Pixels:
    """A copy in which pixels of the key colour are transparent."""
    words = np.ascontiguousarray(page).view("<u4")
    kept = words & 0xFFFFFF != int.from_bytes(bytes(key[:3]), "little")
    return (words * kept).view(np.uint8)  # type: ignore[no-any-return]
