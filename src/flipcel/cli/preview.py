"""A picture of a sheet's cuts and their numbers."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from flipcel.errors import FlipcelError, check_size
from flipcel.files import read_bytes, replacing
from flipcel.pixels import Rect
from flipcel.pixels.codec import decode, image_format
from flipcel.sheet import Sheet

_ROOMY_CELL, _LONGEST_SIDE = 96, 4096


def write_preview(sheet: Sheet, path: Path) -> None:
    """Write a PNG of the image with its cuts or, where the file has frames of its own, of those side by side."""
    if path.suffix.lower() != ".png":
        raise FlipcelError(f"{path}: the preview is a PNG; give a name that ends in .png")
    if sheet.slicing and sheet.sources and image_format(data := read_bytes(sheet.sources[0])):
        page, rects = Image.fromarray(decode(data)), sheet.slicing.rects
    else:
        page, rects = _side_by_side(sheet)
    scale = max(1, min(_ROOMY_CELL // min(rects[0][2:]), _LONGEST_SIDE // max(page.size)))
    picture = Image.new("RGBA", page.size, "#808890")
    picture.alpha_composite(page)
    picture = picture.resize((page.width * scale, page.height * scale), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(picture)
    for number, rect in enumerate(rects):
        x, y, width, height = (scale * each for each in rect)
        pen.rectangle((x, y, x + width - 1, y + height - 1), outline="yellow")
        if width >= 8 * len(str(number)) and height >= 16:
            pen.text((x + 3, y + 2), str(number), fill="white", stroke_width=1, stroke_fill="black")
    with replacing(path, sheet.sources) as scratch:
        picture.save(scratch, "PNG")


def _side_by_side(sheet: Sheet) -> tuple[Image.Image, Sequence[Rect]]:
    sizes = [frame.size for frame in sheet]
    limit = max(math.isqrt(2 * sum(width * height for width, height in sizes)), max(sizes)[0])
    rects, x, y, bottom = [], 0, 0, 0
    for width, height in sizes:
        if x + width > limit:
            x, y = 0, bottom
        rects.append((x, y, width, height))
        x, bottom = x + width, max(bottom, y + height)
    size = max(x + width for x, _, width, _ in rects), bottom
    check_size(*size, "the preview")
    page = Image.new("RGBA", size)
    for frame, rect in zip(sheet, rects, strict=True):
        page.paste(Image.fromarray(frame.pixels), rect[:2])
    return page, rects
