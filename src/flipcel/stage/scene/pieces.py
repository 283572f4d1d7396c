"""Composite sprites: one row of the table that draws as many pieces, as tiles, text and particles do."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.sheet.frame import Box
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.store.attributes import WHITE

PIECE = np.dtype(
    [("x", "f8"), ("y", "f8"), ("cel", "i4"), ("color", "u4"), ("scale_x", "f4"), ("scale_y", "f4"), ("angle", "f8")]
)
"""A cel whose pivot lands on `x, y` in its sprite's own pixels. Its colour is multiplied by the sprite's tint."""
Pieces = NDArray[Any] | bytes | memoryview
Bands = Sequence[tuple[float, int]]
"""For runs of pieces, in their order: the `y` that each sorts by, in the sprite's own pixels, and its length."""
_BLANK = np.array([(0, 0, 0, WHITE, 1, 1, 0)], PIECE).tobytes()


def as_bytes(*parts: Pieces) -> bytes:
    """The pieces of several composites, one after another. For records, it is faster than `tobytes`."""
    return b"".join(parts)  # type: ignore[arg-type]


def plain_pieces(count: int) -> NDArray[Any]:
    """That many blank pieces, white and unscaled, to fill in."""
    return np.frombuffer(bytearray(_BLANK) * count, PIECE)


class DrawsPieces(Protocol):
    """What the scene asks of a composite. `handles.composite.Composite` explains each."""

    _row: int
    _pickable: bool
    _releases: int

    def _pieces(self, projection: Projection) -> Pieces: ...

    def _bands(self) -> Bands | None: ...

    def _box(self) -> Box | None: ...

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool: ...

    def _view_box(self, projection: Projection) -> tuple[float, float, float, float]: ...

    def _whole_box(self) -> Box | None: ...

    def _debug_lines(self, projection: Projection) -> Any: ...

    def _owners(self) -> Iterable[Hashable]: ...

    def _forget_cels(self) -> None: ...
