"""Riders: a box that stood on a solid goes with it."""

from collections.abc import Sequence

from flipcel.stage.solids.pieces import FURTHEST, TOUCH, Edges, Solid, near
from flipcel.stage.solids.slopes import Mover

CATCH = 32
"""A rising floor picks up a box that was at most this far above it."""


def carried(
    x: float, y: float, body: Edges, then: Sequence[Solid], now: Sequence[Solid], still: bool
) -> tuple[float, float]:
    """The place of a box that last moved among `then`, once what was under it has taken it along.

    A rider that is `still` keeps a whole number of pixels from its floor's edge, so that the two round alike.
    """
    feet = x + body[0], y + body[3] - 2 * TOUCH, x + body[2], y + body[3] + CATCH + TOUCH
    if not (abs(x) + abs(y) < 2 * FURTHEST and any(piece[6].shift(piece[7]) != (0, 0) for piece in near(then, *feet))):
        return x, y
    mover = Mover(x, y, body)
    mover.look(then, 0, 0, CATCH)
    rides = []
    for piece in mover.pieces:
        gap, hit = Mover(x, y, body, [piece]).ahead(1, CATCH)
        dx, dy = piece[6].shift(piece[7])
        if hit and abs(dx) + abs(dy) < FURTHEST:
            if still and dx % 1:
                dx += round(x - piece[0]) - (x - piece[0])
            rides.append((gap + dy, -abs(dx), dx, dy) if gap <= TOUCH else (gap + dy, 0, 0, min(gap + dy, 0)))
    if not rides:
        return x, y
    # The floor that is now the highest has the rider.
    _, _, dx, dy = min(rides)
    mover.look(now, abs(dx), max(-dy, 0), max(dy, 0))
    mover.sweep(1, min(dy, 0))
    mover.sweep(0, dx)
    mover.sweep(1, max(dy, 0))
    return mover.x, mover.y
