"""A strip or a grid of pictures in one PNG, with the CSS animation that plays it."""

import math
import re
import zlib
from itertools import accumulate, islice
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import numpy as np

from flipcel.arguments import whole
from flipcel.errors import check_size
from flipcel.export.film import Film, enlarged
from flipcel.files import Batch
from flipcel.pixels import png
from flipcel.sheet.time import FLICKS

_WIDEST = 16_384
"""Pixels. A longer strip wraps, because browsers may not show it."""
_BAND = 16
"""Lines that are enlarged and compressed at a time."""


def write(film: Film, batch: Batch, path: Path, columns: int | None) -> None:
    """Add the style sheet `path`, and a PNG of the same name, to the batch."""
    image_path = path.with_suffix(".png")
    scratch = batch.scratch(image_path)
    batch.scratch(path)  # A name that is refused is refused before the work.
    width, height = film.size
    columns = min(max(_WIDEST // width, 1) if columns is None else whole(columns, "columns", 1), film.count)
    check_size(columns * width, math.ceil(film.count / columns) * height, "the strip")
    with scratch.open("wb") as file:
        durations = _write_grid(film, columns, file)
    corners = [(number % columns * width, number // columns * height) for number in range(len(durations))]
    batch.write(path, _style(film, image_path, corners, durations).encode())


def _write_grid(film: Film, columns: int, file: BinaryIO) -> list[int]:
    """Write the pictures as one PNG, with one row of them in memory at a time, and return their durations."""
    (width, height), shots = film.shot_size, iter(film.shots)
    durations: list[int] = []
    compressor = zlib.compressobj()
    file.write(png.header(0, 0))
    while row := list(islice(shots, columns)):
        if not durations:
            columns = len(row)  # A game may quit before it has filled a row.
        durations += [flicks for _, flicks in row]
        for top in range(0, height, _BAND):
            band = np.zeros((min(_BAND, height - top), columns * width, 4), np.uint8)
            band[:, : len(row) * width] = np.hstack([pixels[top : top + _BAND] for pixels, _ in row])
            if data := compressor.compress(png.scanlines(enlarged(band, film.scale))):
                file.write(png.chunk(b"IDAT", data))
        row.clear()
    file.write(png.chunk(b"IDAT", compressor.flush()) + png.chunk(b"IEND"))
    file.seek(0)
    file.write(png.header(columns * film.size[0], math.ceil(len(durations) / columns) * film.size[1]))
    return durations


def _style(film: Film, image: Path, corners: list[tuple[int, int]], durations: list[int]) -> str:
    name, total = _identifier(image.stem), sum(durations)
    if film.loop and corners[-1][1] == 0 and max(durations) - min(durations) <= 1:
        steps, keys = len(corners), [(0.0, corners[0]), (100.0, (len(corners) * film.size[0], 0))]
    else:
        starts = [100 * start / total for start in accumulate(durations, initial=0)]
        steps, keys = 1, list(zip(starts, [*corners, corners[-1]], strict=True))
    keyframes = "".join(f"  {percent:.6g}% {{ background-position: {-x}px {-y}px; }}\n" for percent, (x, y) in keys)
    return f"""\
/* <div class="{name}"></div> */
.{name} {{
  width: {film.size[0]}px;
  height: {film.size[1]}px;
  background: url("{quote(image.name, errors="surrogateescape")}") no-repeat;
  image-rendering: pixelated;
  animation: {name}-steps {total / FLICKS:.9g}s steps({steps}) {"infinite" if film.loop else "forwards"};
}}

@keyframes {name}-steps {{
{keyframes}}}
"""


def _identifier(text: str) -> str:
    name = re.sub(r"[^\w-]+", "-", text).strip("-")
    return name if name[:1].isalpha() else f"sprite-{name}"
