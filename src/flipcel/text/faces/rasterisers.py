"""Turning a font's outlines into pixels: by FreeType and HarfBuzz, or in the page by the browser's canvas."""

import io
import math
import sys
from collections.abc import Callable
from importlib import import_module

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels.browser_codec import decoded_name
from flipcel.text.faces.face import MAX_SIZE, Glyph, white

Rasteriser = Callable[[str], Glyph]
"""Draws some text as one glyph, in white."""


def rasteriser(data: bytes, size: float) -> Rasteriser:
    """The rasteriser of single characters, for a font file at `size` pixels to the em."""
    return _canvas(data, size) if sys.platform == "emscripten" else _freetype(data, size)


def shaper(data: bytes, size: float) -> Rasteriser:
    """The same for a cluster or a word, which it shapes by the font's own rules."""
    return _canvas(data, size) if sys.platform == "emscripten" else _harfbuzz(data, size)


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


def _harfbuzz(data: bytes, size: float) -> Rasteriser:
    import uharfbuzz

    font = uharfbuzz.Font(uharfbuzz.Face(data))
    scale = size / font.face.upem

    def draw(text: str) -> Glyph:
        buffer, raster, pen = uharfbuzz.Buffer(), uharfbuzz.RasterDraw(), 0
        buffer.add_str(text)
        buffer.guess_segment_properties()
        buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        uharfbuzz.shape(font, buffer)
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            raster.transform = scale, 0, 0, -scale, (pen + place.x_offset) * scale, -place.y_offset * scale
            raster.draw_glyph(font, glyph.codepoint)
            pen += place.x_advance
        if (image := raster.render()) is None:
            raise FlipcelError(f"its {text!r:.60} is too large to draw; use a smaller size")
        left, top, width, height, stride = image.extents
        coverage = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)[:, :width]
        return Glyph(white(coverage), left, top, round(pen * scale))

    return draw


def _canvas(data: bytes, size: float) -> Rasteriser:
    js, family = import_module("js"), f"flipcel-{decoded_name(data)}"
    if not any(face.family == family for face in js.document.fonts):
        # A face made from bytes is ready at once.
        js.document.fonts.add(js.FontFace.new(family, import_module("pyodide.ffi").to_js(data)))
    canvas = js.document.createElement("canvas")
    context = canvas.getContext("2d", willReadFrequently=True)
    font = f"{size}px {family}, sans-serif"

    def draw(text: str) -> Glyph:
        context.font = font
        box = context.measureText(text)
        left, top = -math.ceil(box.actualBoundingBoxLeft) - 1, -math.ceil(box.actualBoundingBoxAscent) - 1
        canvas.width = width = max(math.ceil(box.actualBoundingBoxRight) + 1 - left, 1)
        canvas.height = height = max(math.ceil(box.actualBoundingBoxDescent) + 1 - top, 1)
        context.font = font  # A new size resets the context.
        context.fillText(text, -left, -top)
        pixels = np.frombuffer(context.getImageData(0, 0, width, height).data.to_bytes(), np.uint8)
        return Glyph(white(pixels[3::4].reshape(height, width)), left, top, round(box.width))

    return draw
