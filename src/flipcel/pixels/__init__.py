"""Plain arrays of straight RGBA, shaped (height, width, 4)."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
"""A truth for each pixel, shaped (height, width)."""
Rect = tuple[int, int, int, int]
Size = tuple[int, int]
