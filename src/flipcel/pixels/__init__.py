"""Plain arrays of straight RGBA, shaped (height, width, 4)."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Rect = tuple[int, int, int, int]
