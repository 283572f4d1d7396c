"""Draw lists made by hand, for the renderers that keep a copy of the atlas."""

import numpy as np

from flipcel.render.drawlist import DrawList

BLACK = (0, 0, 0, 255)


def noise(width, height, seed=0):
    """An opaque picture in which no two places look alike."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def add_frame(atlas, picture, flip=0):
    height, width = picture.shape[:2]
    return atlas.frames.add([[*atlas.place(picture), width, height, 0, 0, flip]])


def listed(atlas, rows, size=(16, 16), background=BLACK, **columns):
    """`rows` are (frame, x, y)."""
    frame, x, y = np.array(rows, np.int32).reshape(-1, 3).T.copy()
    return DrawList(*size, background, False, atlas, frame, x, y, **columns)
