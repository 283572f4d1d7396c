"""The outlines of solids, for `stage.debug`."""

from collections import Counter
from collections.abc import Iterable

from flipcel.stage.solids.pieces import Edges, Piece


def outlines_of(pieces: Iterable[Piece]) -> list[Edges]:
    """Lines as (x, y, x, y), clockwise round each solid. An edge that two pieces share is left out."""
    lines: Counter[Edges] = Counter()
    for left, top, right, bottom, one_way, faces, _, _ in pieces:
        above, rise, below, fall = faces or (0, 0, bottom - top, 0)
        ys = above, above + rise * (right - left), below + fall * (right - left), below
        corners = [(round(x, 6), round(top + y, 6)) for x, y in zip((left, right, right, left), ys, strict=True)]
        for side in range(1 if one_way else 4):
            lines[*corners[side], *corners[(side + 1) % 4]] += 1
    return [(x, y, u, v) for x, y, u, v in lines if (u, v, x, y) not in lines]
