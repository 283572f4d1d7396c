"""Image bytes to pixels and back."""

import io
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError, check_size
from flipcel.pixels import Pixels


def decode(data: bytes) -> Pixels:
    """The first picture in an image file."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data))
        check_size(*image.size, "the image")
        return as_pixels(image)
    except OSError as error:
        raise FlipcelError(f"not a whole image ({error}); save it again as a PNG") from error


def as_pixels(image: Any) -> Pixels:
    """An RGBA or RGB array, or a Pillow image, as RGBA pixels that the caller alone holds."""
    if hasattr(image, "convert"):
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    array = np.asarray(image)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise FlipcelError(
            f"a picture must be a Pillow image or a uint8 array of shape (height, width, 4), "
            f"not {array.dtype} of shape {array.shape}"
        )
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[:, :, : array.shape[2]] = array
    return pixels
