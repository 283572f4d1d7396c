"""The draw list: the only thing that a renderer sees."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels.color import Rgba
from flipcel.render.atlas import Atlas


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
    DrawColumn("additive", np.bool_, 1, 0),
    DrawColumn("overlay", np.uint8, 4, 0),
)
ALWAYS = sum(1 << index for index, column in enumerate(COLUMNS) if column.plain is None)
"""A bit for each of the `COLUMNS` that every list has."""
columns_of = attrgetter(*(column.name for column in COLUMNS))
"""A draw list's arrays, in the order of `COLUMNS`."""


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
    Its alpha is multiplied by the opacity, and it is laid over the picture.
    """

    width: int
    height: int
    background: Rgba
    smooth: bool
    atlas: Atlas
    frame: NDArray[np.int32]
    """Rows of `atlas.frames`."""
    x: NDArray[np.int32]
    y: NDArray[np.int32]
    warp: NDArray[np.float32] | None = None
    """Shape (n, 6)."""
    color: NDArray[np.uint8] | None = None
    """Shape (n, 4): tint and opacity, as straight RGBA."""
    additive: NDArray[np.bool_] | None = None
    """These rows are added to the picture instead, in all four channels."""
    overlay: NDArray[np.uint8] | None = None
    """Shape (n, 4), straight RGBA: a colour laid over the art's own shape, as strongly as its alpha."""


def joined(parts: list[DrawList]) -> DrawList:
    """The rows of several lists for one picture, one after another."""
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, Any] = {}
    for column, pieces in zip(COLUMNS, zip(*map(columns_of, parts), strict=True), strict=True):
        if any(piece is not None for piece in pieces):
            pairs = zip(pieces, parts, strict=True)
            whole = [column.blank(len(part.frame)) if piece is None else piece for piece, part in pairs]
            columns[column.name] = np.concatenate(whole)
    return replace(parts[0], **columns)
