"""The pictures that the page draws a sheet from, and their colours."""

import hashlib
import io

import numpy as np
from PIL import Image

from flipcel.pixels import Pixels
from flipcel.pixels.words import FAINTEST, words_of


class Picture:
    """A PNG file, named by its content so that the page never asks for the same one twice."""

    def __init__(self, png: bytes) -> None:
        self.png = png
        self.name = hashlib.sha256(png).hexdigest()

    @classmethod
    def of(cls, pixels: Pixels) -> "Picture":
        return cls(_png(Image.fromarray(pixels)))

    @classmethod
    def mask_of(cls, pixels: Pixels) -> "Picture":
        """One bit a pixel: opaque wherever these have some alpha."""
        return cls(_png(Image.fromarray(words_of(pixels) >= FAINTEST), transparency=0))


def commonest_colors(pixels: Pixels) -> list[str]:
    """The opaque colours in a row of pixels, as `#rrggbb`, the commonest first."""
    colors, counts = np.unique(pixels[pixels[:, 3] == 255].view(">u4"), return_counts=True)
    return [f"#{color >> 8:06x}" for color in colors[np.argsort(-counts, kind="stable")].tolist()]


def _png(image: Image.Image, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, **options)
    return file.getvalue()
