"""The draw list: the only thing that a renderer sees."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels.color import Rgba
from flipcel.render.atlas import Atlas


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

    Texels are premultiplied, multiplied by the premultiplied `color`, and laid over the picture.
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


def joined(parts: list[DrawList]) -> DrawList:
    """The rows of several lists for one picture, one after another."""
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, Any] = {}
    for name, plain in {"frame": 0, "x": 0, "y": 0, "warp": 0, "color": 255, "additive": False}.items():
        pieces = [getattr(part, name) for part in parts]
        if (some := next((piece for piece in pieces if piece is not None), None)) is not None:
            blanks = (np.broadcast_to(some.dtype.type(plain), (len(part.frame), *some.shape[1:])) for part in parts)
            columns[name] = np.concatenate([a if a is not None else b for a, b in zip(pieces, blanks, strict=True)])
    return replace(parts[0], **columns)
