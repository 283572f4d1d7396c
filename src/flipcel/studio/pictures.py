"""The pictures that the page draws a sheet from."""

import hashlib
import io

from PIL import Image

from flipcel.pixels import Pixels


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
        return cls(_png(Image.fromarray(pixels.view("<u4")[:, :, 0] >= 1 << 24), transparency=0))


def _png(image: Image.Image, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, **options)
    return file.getvalue()
