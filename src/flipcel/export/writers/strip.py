"""A strip or a grid of pictures in one PNG, with the CSS animation that plays it."""

import re
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

import numpy as np

from flipcel.arguments import whole
from flipcel.errors import check_size
from flipcel.export.film import Film, enlarged
from flipcel.files import Batch
from flipcel.pixels.codec import encode_png
from flipcel.sheet.time import FLICKS

_WIDEST = 16_384
"""Pixels. A longer strip wraps, because browsers may not show it."""


def write(film: Film, batch: Batch, path: Path, columns: int | None) -> None:
    """Add the style sheet `path`, and a PNG of the same name, to the batch."""
    image_path = path.with_suffix(".png")
    batch.scratch(image_path), batch.scratch(path)  # A name that is refused is refused before the work.
    width, height = film.size
    columns = min(max(_WIDEST // width, 1) if columns is None else whole(columns, "columns", 1), film.count)
    rows = -(-film.count // columns)
    check_size(columns * width, rows * height, "the strip")
    image = np.zeros((rows * height, columns * width, 4), np.uint8)
    corners, durations = [], []
    for number, (pixels, flicks) in enumerate(film.shots):
        x, y = number % columns * width, number // columns * height
        image[y : y + height, x : x + width] = enlarged(pixels, film.scale)
        corners.append((x, y))
        durations.append(flicks)
    batch.write(image_path, encode_png(image))
    batch.write(path, _style(film, image_path, corners, durations).encode())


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
