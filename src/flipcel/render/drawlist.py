"""The draw list: the only thing that a renderer sees.

A list is a sequence of passes, each with a material, a target and a clip rectangle. The last pass is the list's own
rows, over the whole picture, and most lists have no other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.pixels.color import Rgba
from flipcel.render.atlas import Atlas

Rectangle = tuple[int, int, int, int]
"""Left, top, width and height."""


class DrawColumn(NamedTuple):
    """Declares one of the draw list's arrays, for `joined` and for every renderer."""

    name: str
    dtype: type[np.generic]
    width: int
    """The numbers in a row. A column of width 1 has one dimension."""
    plain: int | None
    """The value that has no effect, or None if every list must have the column."""

    def blank(self, rows: int) -> NDArray[Any]:
        """The column for so many plain rows."""
        return np.full((rows, self.width) if self.width > 1 else rows, self.plain or 0, self.dtype)


COLUMNS = (
    DrawColumn("frame", np.int32, 1, None),
    DrawColumn("x", np.int32, 1, None),
    DrawColumn("y", np.int32, 1, None),
    DrawColumn("warp", np.float32, 6, 0),
    DrawColumn("color", np.uint8, 4, 255),
    DrawColumn("blend", np.uint8, 1, 0),
    DrawColumn("overlay", np.uint8, 4, 0),
)
ALWAYS = sum(1 << index for index, column in enumerate(COLUMNS) if column.plain is None)
"""A bit for each of the `COLUMNS` that every list has."""
columns_of = attrgetter(*(column.name for column in COLUMNS))
"""A draw list's arrays, in the order of `COLUMNS`."""


class Offscreen:
    """Frames that a list's passes draw, for later passes and rows to use. They last for one picture.

    They have negative numbers: frame `~n` is row n of `frames`. They are premultiplied, and never mirrored.
    """

    def __init__(self) -> None:
        self.frames: NDArray[np.int32] = np.zeros((0, 4), np.int32)
        """The WIDTH, HEIGHT, DX and DY of each, which mean what they do in an atlas."""

    def add(self, width: int, height: int, dx: int = 0, dy: int = 0) -> int:
        """Make room for a frame, and return its number."""
        return int(self.add_many([[width, height, dx, dy]])[0])

    def add_many(self, frames: ArrayLike) -> NDArray[np.int32]:
        """`add` for each row of an array of shape (n, 4)."""
        first = len(self.frames)
        self.frames = np.concatenate([self.frames, np.asarray(frames, np.int32)])
        return ~np.arange(first, len(self.frames), dtype=np.int32)


class Program(Protocol):
    """An effect, in the two forms that renderers run. Each must set every pixel of a row's target."""

    @property
    def glsl(self) -> str:
        """It defines `vec4 shade(ivec2 pixel)`, which gives a premultiplied colour. See shaders/shading.glsl."""

    def run(self, sources: NDArray[np.int64], targets: NDArray[np.int64], values: NDArray[np.float32]) -> None:
        """Do the same on the CPU.

        `sources` has shape (n, 2, 6) and `targets` (n, 6). The six are a frame's address, pitch, width, height,
        `straight` and `swapped`. Pixels are four bytes, and a pitch counts pixels. They are premultiplied unless
        `straight`, and RGBA unless `swapped`, when they are BGRA. Targets are never straight.
        """


class Shading(NamedTuple):
    """A material: a program that fills many offscreen frames in one batch, each from two other frames."""

    program: Program
    sources: NDArray[np.int32]
    """Shape (n, 2): frames of the list's atlas, whose FLIP is 0, or offscreen ones that earlier passes drew."""
    targets: NDArray[np.int32]
    values: NDArray[np.float32]
    """Shape (n, k): each row's parameters, which mean something only to the program."""


class Lights(NamedTuple):
    """A material: the sum of the ambient and all lights, up to white. See lighting.py for the rule."""

    ambient: tuple[int, int, int]
    values: NDArray[np.float32]
    """A row for each light."""
    rays: NDArray[np.float32]
    """Shape (blocked lights, rays, 2): where a light begins to fade in each direction, and where it ends."""


class Pass(NamedTuple):
    """Something that is drawn before a list's own rows."""

    material: "DrawList | Shading | Lights"
    """A list brings its own size, background, atlas, passes and offscreen frames, or shares the last."""
    target: int | None = None
    """An offscreen frame, which starts clear; or None for the picture so far. A `Shading` names its own."""
    clip: Rectangle | None = None
    """Where a list lies on the picture, at its own size. Nothing is drawn outside it. None is the whole target."""


@dataclass(slots=True)
class DrawList:
    """One row a sprite, back to front, as contiguous columns. An optional column is None when no row needs it.

    A plain row puts its frame's top-left corner at (x + DX, y + DY), mirrored as FLIP says, texel for pixel.
    A frame may be 0 wide, and a row may lie off the picture.

    A row whose `warp` (a, b, c, d, e, f) has a, b, c or d other than 0 ignores DX and DY, and its FLIP is 0.
    The point (u, v) of its rectangle, in texels, lands at (x + a u + c v + e, y + b u + d v + f). A pixel
    whose centre maps back to 0 <= u < WIDTH and 0 <= v < HEIGHT shows texel (floor u, floor v). The warp is
    finite, can be inverted, and is already nudged so that float32 error cannot move a sample off a boundary.

    With `smooth`, warped rows blend the four texels around (u - 0.5, v - 0.5), premultiplied and clamped to
    the rectangle. A turned row (b or c is not 0) also fades over the pixel that straddles its edge: by
    clamp(min(u, WIDTH - u) * hypot(a, b) + 0.5, 0, 1), times the same in v with HEIGHT and hypot(c, d).
    Unturned rows keep hard edges, so that tiles meet without a seam.

    A texel's colour is multiplied by the tint, then moved towards the overlay's colour by the overlay's alpha.
    Its alpha is multiplied by the opacity, and it is blended with the picture.
    """

    width: int
    height: int
    background: Rgba
    smooth: bool
    atlas: Atlas
    frame: NDArray[np.int32]
    """Rows of `atlas.frames`, or if negative, of `offscreen`."""
    x: NDArray[np.int32]
    y: NDArray[np.int32]
    warp: NDArray[np.float32] | None = None
    """Shape (n, 6)."""
    color: NDArray[np.uint8] | None = None
    """Shape (n, 4): tint and opacity, as straight RGBA."""
    blend: NDArray[np.uint8] | None = None
    """Places in `blends.BLENDS`."""
    overlay: NDArray[np.uint8] | None = None
    """Shape (n, 4), straight RGBA: a colour laid over the art's own shape, as strongly as its alpha."""
    passes: Sequence[Pass] = ()
    """They are drawn in order, after the background and before the rows."""
    offscreen: Offscreen | None = None
    light: int | None = None
    """An offscreen frame of the list's size. It multiplies, pixel by pixel, the tint of rows whose blend is LIT."""


def empty_list(width: int, height: int, background: Rgba, atlas: Atlas) -> DrawList:
    """A list with no rows."""
    none = np.zeros(0, np.int32)
    return DrawList(width, height, background, False, atlas, none, none, none)


def sliced(drawn: DrawList, rows: slice, background: Rgba = (0, 0, 0, 0)) -> DrawList:
    """A run of a list's rows, without its passes, to be the material of one."""
    columns: list[Any] = [None if values is None else values[rows] for values in columns_of(drawn)]
    whole = drawn.width, drawn.height, background, drawn.smooth, drawn.atlas
    run = DrawList(*whole, *columns)
    run.offscreen, run.light = drawn.offscreen, drawn.light
    return run


def joined(parts: list[DrawList]) -> DrawList:
    """The rows of several lists for one picture, one after another, with the first one's passes."""
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, Any] = {}
    for column, pieces in zip(COLUMNS, zip(*map(columns_of, parts), strict=True), strict=True):
        if any(piece is not None for piece in pieces):
            pairs = zip(pieces, parts, strict=True)
            whole = [column.blank(len(part.frame)) if piece is None else piece for piece, part in pairs]
            columns[column.name] = np.concatenate(whole)
    return replace(parts[0], **columns)
