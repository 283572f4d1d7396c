"""Turning a font's outlines into pixels: by FreeType through Pillow, or in the page by the browser's canvas."""

import io
import math
import sys
from collections.abc import Callable
from importlib import import_module

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels.browser_codec import decoded_name
from flipcel.text.face import MAX_SIZE, Glyph, white

Rasteriser = Callable[[str], Glyph]
"""Draws one character, in white."""


def rasteriser(data: bytes, size: float) -> Rasteriser:
    """The rasteriser for a font file at `size` pixels to the em."""
    return _canvas(data, size) if sys.platform == "emscripten" else _freetype(data, size)


def _freetype(data: bytes, size: float) -> Rasteriser:
    from PIL import Image, ImageDraw, ImageFont

    # The basic layout is the one that every installation of Pillow has.
    font = ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)

    def draw(character: str) -> Glyph:
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        if max(right - left, bottom - top) > 8 * MAX_SIZE:
            raise FlipcelError(f"its {character!r} is {right - left}x{bottom - top} px, so it is damaged")
        image = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(image).text((-left, -top), character, 255, font, anchor="ls")
        return Glyph(white(np.asarray(image)), left, top, round(font.getlength(character)))

    return draw


def _canvas(data: bytes, size: float) -> Rasteriser:
    js, family = import_module("js"), f"flipcel-{decoded_name(data)}"
    if not any(face.family == family for face in js.document.fonts):
        # A face made from bytes is ready at once.
        js.document.fonts.add(js.FontFace.new(family, import_module("pyodide.ffi").to_js(data)))
    canvas = js.document.createElement("canvas")
    context = canvas.getContext("2d", willReadFrequently=True)
    font = f"{size}px {family}, sans-serif"

    def draw(character: str) -> Glyph:
        context.font = font
        box = context.measureText(character)
        left, top = -math.ceil(box.actualBoundingBoxLeft) - 1, -math.ceil(box.actualBoundingBoxAscent) - 1
        canvas.width = width = max(math.ceil(box.actualBoundingBoxRight) + 1 - left, 1)
        canvas.height = height = max(math.ceil(box.actualBoundingBoxDescent) + 1 - top, 1)
        context.font = font  # A new size resets the context.
        context.fillText(character, -left, -top)
        pixels = np.frombuffer(context.getImageData(0, 0, width, height).data.to_bytes(), np.uint8)
        return Glyph(white(pixels[3::4].reshape(height, width)), left, top, round(box.width))

    return draw
