"""The rule for moving, compiled for all boxes in one call."""

from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from flipcel.numeric import Values
from flipcel.numeric.arrays import varies
from flipcel.render.compiling import kernel, unchecked
from flipcel.stage.geometry import compiled
from flipcel.stage.solids import faces, riding, rule
from flipcel.stage.solids.compiled import operations as ops
from flipcel.stage.solids.compiled.search import SEARCH, search_of, shift
from flipcel.stage.solids.slabs import STUCK, Mover, Solids

compiled.share(faces, riding, rule, apart={"sweep", "walk", "slabs_on_the_way", "_slide"})
_FLOATS, _SWITCHES, _WHOLES = types.float64[::1], types.boolean[::1], types.int64[::1]
_MOVER_TYPES = (np.float64,) * 4 + (np.bool_, np.bool_, np.int64, np.bool_)
_NO_TURNS = np.zeros(0, np.int64)


def move(solids: Solids, then: Solids | None, mover: Mover, moves: Any, turns: Any, first: int) -> int:
    """Make `many.Moves`, from the first. It stops at one that it cannot make, and gives that one's number."""
    count, now = len(moves.x), search_of(solids)
    before = search_of(then) if then and then.travel else now
    fields: list[Values] = [
        np.ascontiguousarray(each, kind) if varies(each) else np.full(count, each, kind)
        for each, kind in zip(mover[:-1], _MOVER_TYPES, strict=True)
    ]
    own = (solids.all.index(turns.solid), turns.slab) if turns else (-1, _NO_TURNS)
    stopped: int = _move_unchecked(now, before, *fields, *moves, *own, first)
    return stopped


@kernel(
    types.int64(
        *(SEARCH, SEARCH, _FLOATS, _FLOATS, _FLOATS, _FLOATS, _SWITCHES, _SWITCHES, _WHOLES, _SWITCHES),
        *(_FLOATS, _FLOATS, _FLOATS, _FLOATS, _WHOLES, _FLOATS, types.int64, _WHOLES, types.int64),
    ),
    [Path(__file__).parent, Path(__file__).parents[1], compiled],
)
def _move(  # type: ignore[no-untyped-def]
    now,
    then,
    left,
    top,
    right,
    bottom,
    top_down,
    drop,
    row,
    still,
    xs,
    ys,
    dxs,
    dys,
    sides,
    slants,
    own,
    own_slab,
    first,
):
    now.found[-1].part = then.found[-1].part = 0
    for at in range(first, len(xs)):
        mover = Mover(left[at], top[at], right[at], bottom[at], top_down[at], drop[at], row[at], still[at], None)
        x, y, pressed = xs[at], ys[at], sides[at]
        if then.travel:
            x, y, pushed = riding.carry(ops, then, now, mover, x, y)
            pressed = pressed or pushed
        x, y, touching, slant = rule.move(ops, now, mover, x, y, dxs[at], dys[at], pressed)
        if touching >= STUCK or now.found[-1].part or then.found[-1].part:
            return at
        if own >= 0 and own_slab[at] >= 0:
            shift(now.solids[own], own_slab[at], x - xs[at], y - ys[at])
        xs[at], ys[at], sides[at], slants[at] = x, y, touching, slant
    return len(xs)


_move_unchecked = unchecked(_move)
