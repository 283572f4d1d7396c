"""A picture of a sheet's cuts and their numbers."""

from pathlib import Path

from PIL import Image, ImageDraw

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes, replacing
from flipcel.pixels.codec import decode, image_format
from flipcel.sheet import Sheet
from flipcel.sheet.overview import side_by_side

_ROOMY_CELL, _LONGEST_SIDE = 96, 4096


def write_preview(sheet: Sheet, path: Path) -> None:
    """Write a PNG of the image with its cuts or, where the file has frames of its own, of those side by side."""
    if path.suffix.lower() != ".png":
        raise FlipcelError(f"{path}: the preview is a PNG; give a name that ends in .png")
    if sheet.slicing and sheet.sources and image_format(data := read_bytes(sheet.sources[0])):
        pixels, rects = decode(data), sheet.slicing.rects
    else:
        pixels, rects = side_by_side(sheet)
    page = Image.fromarray(pixels)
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
