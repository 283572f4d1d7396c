"""The rule for moving on many boxes: compiled where that is at hand, and else on NumPy's arrays."""

import sys
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel import kernels
from flipcel.numeric import Values, arrays
from flipcel.numeric.arrays import varies
from flipcel.stage.collision.overlaps import overlapping
from flipcel.stage.solids import one, riding, rule
from flipcel.stage.solids.faces import box_at
from flipcel.stage.solids.loose import LooseSolid
from flipcel.stage.solids.slabs import STUCK, Mover, Slab, Solids, joined
from flipcel.stage.store.rows import Floats, Indices

KERNELS = "flipcel.stage.solids.compiled.kernels"
FEW = 4
"""Up to this many boxes are quicker in plain Python than on arrays."""
WORTH_COMPILING = 16
_BATCH = 1 << 13
_FAR = 64
"""Longer moves take many steps, so the rest are not made to wait for them."""


class Moves(NamedTuple):
    """A move for each of many boxes. It is made in place."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats
    sides: NDArray[np.int64]
    """Before: the sides from which each is pressed. After: as `rule.move` gives them."""
    slant: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats, dx: Floats, dy: Floats) -> "Moves":
        return cls(x, y, dx, dy, np.zeros(len(x), np.int64), np.zeros(len(x)))

    def take(self, chosen: Indices | slice) -> "Moves":
        """Some of them. With a slice, making those makes these."""
        return Moves._make(each[chosen] for each in self)

    def unhindered(self) -> None:
        """Make them with nothing in the way."""
        np.add(self.x, self.dx, self.x)
        np.add(self.y, self.dy, self.y)


def kernels_for(module: str, count: int) -> Any:
    """A module of kernels for so many boxes, or None. A game with a few does not wait for Numba."""
    return kernels.load(module) if count >= WORTH_COMPILING or module in sys.modules else None


def _look(solids: Solids, mover: Mover, *areas: Floats) -> tuple[list[Slab], bool]:
    parts = []
    for solid in solids.all:
        slabs = solid.near_each(areas)
        parts.append(slabs.take(slabs.part != _spread(slabs, mover.row)) if solid.of_sprites else slabs)
    slabs = joined(parts)
    if arrays.any(slabs.one_way) and arrays.any(mover.drop):
        slabs = slabs.take(np.broadcast_to(slabs.one_way & _spread(slabs, mover.drop), slabs.area.shape) ^ True)
    return ([slabs], True) if len(slabs.area) else ([], False)


def _spread(slabs: Slab, values: Values) -> Any:
    return values.take(slabs.area) if varies(values) else values


def _mark(slabs: Slab, chosen: Values, bit: int, bits: Values) -> Any:
    if len(boxes := slabs.area[chosen]):
        bits[boxes] |= bit
    return bits


def _least(slabs: Slab, found: tuple[Values, ...], best: tuple[Values, ...]) -> tuple[Values, ...]:
    lowest = best[0]
    np.minimum.at(lowest, slabs.area, found[0])
    if not any(varies(each) or each for each in found[1:]):
        return best
    # Backwards, so that the first of equals is written last.
    pairs = ((found[0] == lowest.take(slabs.area)) & (found[0] < np.inf)).nonzero()[0][::-1]
    boxes, kept = slabs.area.take(pairs), np.zeros((len(found) - 1, len(lowest)))
    for column, values in zip(kept, found[1:], strict=True):
        column[boxes] = values.take(pairs) if varies(values) else values
    return lowest, *kept


def _filled(like: Floats, value: float) -> Any:
    filled = np.empty(len(like), type(value))
    filled.fill(value)  # Sooner than `np.full`.
    return filled


OPS: Any = SimpleNamespace(
    **{name: getattr(arrays, name) for name in ("any", "all", "where", "floor", "minimum", "maximum")},
    look=_look,
    spread=_spread,
    spread_box=lambda slabs, box: [edge.take(slabs.area) for edge in box],
    filled=_filled,
    mark=_mark,
    least=_least,
)


@np.errstate(all="ignore")
def move(solids: Solids, then: Solids | None, mover: Mover, moves: Moves) -> None:
    """As `one.move` for each box. If they are slabs of `solids.own`, they take turns, so that no two enter one gap."""
    count, turns = len(moves.x), _Turns(solids.own, mover, moves) if isinstance(solids.own, LooseSolid) else None
    if compiled := kernels_for(KERNELS, count):
        # It stops at a box that is stuck, or that has more slabs near it than it has room for.
        at = -1
        while (at := compiled.move(solids, then, mover, moves, turns, at + 1)) < count:
            _move_one(solids, then, mover, moves, at)
            if turns:
                turns.follow(np.array([at]))
        return
    for some in turns.waves(then) if turns else _batches(moves):
        if len(some) > FEW:
            some = _move_together(solids, then, mover, moves, some, turns)
        for at in some.tolist():
            _move_one(solids, then, mover, moves, at)
        if turns:
            turns.follow(some)


def _batches(moves: Moves) -> list[Indices]:
    far = abs(moves.dx) + abs(moves.dy) > _FAR
    parts = [far.nonzero()[0], (~far).nonzero()[0]] if np.count_nonzero(far) else [np.arange(len(far))]
    return [part[first : first + _BATCH] for part in parts for first in range(0, len(part), _BATCH)]


def _move_one(solids: Solids, then: Solids | None, mover: Mover, moves: Moves, at: int) -> None:
    its_mover = Mover(*(each.item(at) if varies(each) else each for each in mover))
    x, y, dx, dy = (each.item(at) for each in moves[:4])
    moved = one.move(solids, then, its_mover, (x, y), (dx, dy), moves.sides.item(at))
    moves.x[at], moves.y[at], moves.sides[at], moves.slant[at] = moved


def _move_together(
    solids: Solids, then: Solids | None, mover: Mover, moves: Moves, some: Indices, turns: "_Turns | None"
) -> Indices:
    """Move some on arrays, and give those that are stuck."""
    at = slice(None) if len(some) == len(moves.x) else some
    mover, (x, y, dx, dy, pressed, _) = mover.take(at), moves.take(at)
    if then and then.travel:
        x, y, pushed = riding.carry(OPS, then, solids, mover, x, y)
        pressed = np.where(pressed > 0, pressed, pushed)
    moved = rule.move(OPS, solids, mover, x, y, dx, dy, pressed)
    stuck = np.flatnonzero(moved[2] >= STUCK)
    for column, values in zip((moves.x, moves.y, moves.sides, moves.slant), moved, strict=True):
        column[at] = np.where(moved[2] >= STUCK, column[at], values) if len(stuck) else values
    if turns:
        turns.follow(some)
    return some[stuck]


class _Turns:
    """Boxes that are slabs of a solid themselves. Each slab follows its box as soon as that has moved."""

    def __init__(self, solid: LooseSolid, mover: Mover, moves: Moves) -> None:
        self.solid, self._mover, self._moves = solid, mover, moves
        solid.compiled = None  # Earlier turns may have moved its slabs.
        slab_of_row = np.full(max(solid.slabs.part.max(initial=0), mover.row.max()) + 1, -1, np.int64)
        slab_of_row[solid.slabs.part] = np.arange(len(solid.slabs.part))
        self.slab = slab_of_row[mover.row]
        """Each box's, or -1."""
        self.x, self.y = moves.x.copy(), moves.y.copy()
        """Where each box was when its slab last followed it."""

    def follow(self, some: Indices) -> None:
        some = some[self.slab[some] >= 0]
        x, y = self._moves.x[some], self._moves.y[some]
        self.solid.shift(self.slab[some], x - self.x[some], y - self.y[some])
        self.x[some], self.y[some] = x, y

    def waves(self, then: Solids | None) -> list[Indices]:
        """Sets of boxes that can move at once, since none comes near one whose turn is earlier and still to come."""
        moves, waves = self._moves, []
        reach = (abs(moves.dx) + abs(moves.dy)) * rule.STEEPEST + rule.LIP + (then.travel if then else 0)
        areas = np.array(box_at(self._mover, moves.x, moves.y))
        solid = self.slab >= 0
        edges = np.array(self.solid.slabs[:4])[:, self.slab[solid]]
        areas[:2, solid], areas[2:, solid] = np.fmin(areas[:2, solid], edges[:2]), np.fmax(areas[2:, solid], edges[2:])
        areas += np.array([-reach, -reach, reach, reach])
        earlier, later = overlapping(areas, areas)
        earlier, later, waiting = earlier[earlier < later], later[earlier < later], np.ones(len(reach), np.bool_)
        while waiting.any():
            ready = waiting.copy()
            ready[later] = False
            waves.append(ready.nonzero()[0])
            waiting ^= ready
            earlier, later = earlier[waiting[earlier]], later[waiting[earlier]]
        return waves
