"""Image bytes to pixels and back. In a browser, browser_codec.py replaces the three functions that need Pillow."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, check_size
from flipcel.pixels import Pixels, png
from flipcel.pixels.grid import strips
from flipcel.pixels.orientation import upright

# How each format starts, by the name of Pillow's plugin. TGA has no signature, only a few legal headers.
_SIGNATURES = {
    "Png": rb"\x89PNG",
    "Gif": rb"GIF8[79]a",
    "Jpeg": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "Bmp": rb"BM.{13}\0\0\0",
    "Qoi": rb"qoif\0",
    "Tiff": rb"II\*\0|MM\0\*",
    "Pcx": rb"\n[\0\2-\5]\x01",
    "Tga": rb".(\0[\2\3\n\x0b]|\x01[\1\2\t\n]).{13}[\x08\x0f\x10\x18\x20]",
}
_ANY_SIGNATURE = b"(?s)" + b"|".join(b"(?P<%b>%b)" % (name.encode(), start) for name, start in _SIGNATURES.items())
_SUBFILE_TYPE, _IS_PREVIEW, _MOST_PREVIEWS = 254, 1, 32


def image_format(data: bytes) -> str | None:
    """The name of the image format that these bytes start like, such as "Png"."""
    found = re.match(_ANY_SIGNATURE, data)
    return found.lastgroup if found else None


def decode(data: bytes) -> Pixels:
    """The picture in an image file, upright."""
    with _opened(_without_notes(data) if data.startswith(png.SIGNATURE) else data) as image:
        if image.format == "TIFF":
            _check_one_page(image)
        if image.format == "PNG" and image.mode == "RGBA":
            pixels = _decode_in_place(image)
        else:
            if image.format == "PNG":
                _scale_key(image, depth=data[24])
            pixels = as_pixels(image)
        return upright(pixels, image.info.get("exif"))


def decode_webp(data: bytes) -> tuple[list[Pixels], list[float], int]:
    """An animated WebP's whole pictures, their milliseconds and its loop count, all as stored."""
    pictures, durations = [], []
    with _opened(data) as image:
        check_size(image.width, image.height, "the animation", image.n_frames)
        for number in range(image.n_frames):
            image.seek(number)
            pictures.append(upright(as_pixels(image), image.info.get("exif")))
            durations.append(image.info["duration"])
        return pictures, durations, image.info["loop"]


def encode_png(pixels: Pixels) -> bytes:
    """A PNG file of these pixels."""
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def as_pixels(image: Any) -> Pixels:
    """An RGBA or RGB array, or a Pillow image, as RGBA pixels that the caller alone holds."""
    if hasattr(image, "getbands"):
        if image.mode.startswith("I;16"):
            return _from_deep_grey(np.asarray(image), image.info.get("transparency", -1))
        return _converted(image)
    wanted = "a picture must be a Pillow image or a uint8 array of shape (height, width, 4)"
    try:
        array = np.asarray(image)
    except ValueError as error:
        raise FlipcelError(f"{wanted}, not a list of uneven rows") from error
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        found = f"{array.dtype} of shape {array.shape}" if array.ndim else f"a {type(image).__name__}"
        raise FlipcelError(f"{wanted}, not {found}")
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[:, :, : array.shape[2]] = array
    return pixels


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    name = image_format(data)
    if name is None:
        raise FlipcelError(f"not an image in a known format ({', '.join(_SIGNATURES).upper()}); save it as a PNG")
    # `Image.open` would apply Pillow's own size limit, which is global and lower than ours.
    opener = getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")
    try:
        image = opener(io.BytesIO(data))
        check_size(image.width, image.height, "the image")
        yield image
    except FlipcelError:
        raise
    except Exception as error:  # Pillow's plugins report damage with errors of a dozen kinds.
        raise FlipcelError(f"the {name.upper()} image is cut off or damaged ({error}); save it again") from error


def _check_one_page(tiff: Any) -> None:
    """Further pages may be frames or layers, and nothing says which. Small previews of the first lose nothing."""
    from PIL import ImageSequence

    for _ in islice(ImageSequence.Iterator(tiff), 1, _MOST_PREVIEWS):
        if not tiff.tag_v2.get(_SUBFILE_TYPE, 0) & _IS_PREVIEW:
            raise FlipcelError("this TIFF has several pages; save them as a folder of pictures, or flatten them")
    tiff.seek(0)


def _without_notes(data: bytes) -> bytes:
    """A PNG less its text and colour profile. Pillow refuses large or damaged ones, and we use neither."""
    kept, start, at = [], 0, len(png.SIGNATURE)
    for name, body in png.chunks(data):
        end = at + len(body) + 12
        if name in (b"tEXt", b"zTXt", b"iTXt", b"iCCP"):
            kept.append(data[start:at])
            start = end
        at = end
    return b"".join([*kept, data[start:]])


def _decode_in_place(image: Any) -> Pixels:
    """Let Pillow write straight into an array. Asking it for one afterwards makes two copies."""
    from PIL import Image

    pixels = np.zeros((image.height, image.width, 4), np.uint8)
    image.im = Image.frombuffer("RGBA", image.size, pixels, "raw", "RGBA", 0, 1).im
    image.load()
    return pixels


def _converted(image: Any) -> Pixels:
    """Pillow makes three copies on the way to an array, so a large picture goes a strip at a time."""
    width, height = image.size
    if width * height <= 1 << 20 or height == 1:
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    pixels = np.empty((height, width, 4), np.uint8)
    for top, bottom in strips(width, height):
        pixels[top:bottom] = _converted(image.crop((0, top, width, bottom)))
    return pixels


def _scale_key(image: Any, depth: int) -> None:
    """Pillow scales a PNG's samples to 8 bits, but leaves its transparent colour at the file's depth."""
    key = image.info.get("transparency")
    if key is not None and image.mode in ("1", "L") and key < 1 << depth:
        image.info["transparency"] = key * 255 // ((1 << depth) - 1)
    elif key is not None and image.mode == "RGB" and depth == 16:
        image.info["transparency"] = tuple(sample >> 8 for sample in key)


def _from_deep_grey(grey: NDArray[np.uint16], key: int) -> Pixels:
    """Pillow's own conversion clips 16-bit grey at 255, which turns nearly all of it white."""
    pixels = np.empty((*grey.shape, 4), np.uint8)
    pixels[:, :, :3] = (grey >> 8)[:, :, None]
    pixels[:, :, 3] = (grey != key) * np.uint8(255)
    return pixels


if sys.platform == "emscripten":
    from flipcel.pixels.browser_codec import decode, decode_webp, encode_png  # noqa: F401
