"""Channels: each is one attribute that tweens move, and knows which tween has it.

A tween is known here by its `order`. It holds an attribute until a newer one begins on it. A value is written once for
each moment, so what a game writes over it stays until time moves on.
"""

import weakref
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from types import SimpleNamespace

import numpy as np

from flipcel.effects.effect import Effect
from flipcel.errors import FlipcelError
from flipcel.numeric import Ops, Values, arrays, scalars
from flipcel.stage.motion.easing import Ease
from flipcel.stage.motion.targets import LAID_OVER, Plan, start_of
from flipcel.stage.scene import attributes
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLORS
from flipcel.stage.store.records import Records
from flipcel.stage.store.rows import Indices, Rows, listed
from flipcel.stage.store.table import Columns

WHEN_USED, ALWAYS, ON_BEATS = range(3)
"""When a value is written: at the end of a step or when its column is used; whenever time moves; at a fixed beat."""
_FEW = 32
"""So many sprites are served sooner one by one."""
_CHUNK = 16_000
"""So many sprites at once keep NumPy's temporary arrays small enough to be reused."""
Fail = Callable[[Values, Exception], None]
"""Told the orders of the tweens whose ease, or whose attribute, raised an error."""


@dataclass(eq=False)
class Curve:
    """What many tweens share of their timing. Those with one curve are worked out together."""

    number: int
    ease: Ease
    yoyo: bool
    repeats: bool
    realtime: bool
    written: int

    def progress(self, ops: Ops, legs: Values) -> Values:
        """How far from the start to the target a value is, after that many legs."""
        if self.repeats:
            legs -= ops.floor(legs / 2) * 2 if self.yoyo else ops.floor(legs)
        return self.ease(1 - abs(legs - 1) if self.yoyo else legs)


_Group = tuple[Curve, int | Rows, Rows | None]
"""A curve, and one slot; or several slots, and their rows."""


def blended_color(ops: Ops, name: str, start: Values, target: Values, progress: Values) -> Values:
    """Stored colours, part of the way. An ease may overshoot, so each byte is clipped."""
    if name in LAID_OVER:  # A clear colour takes the other's hue, so that white fades in as white and not as grey.
        start = ops.where(start >> 24 == 0, target & 0xFFFFFF, start)
        target = ops.where(target >> 24 == 0, start & 0xFFFFFF, target)
    color = 0
    for shift in 0, 8, 16, 24:
        first, last = (start >> shift & 255) * 1.0, target >> shift & 255
        color += ops.index(ops.minimum(ops.maximum(first + (last - first) * progress + 0.5, 0), 255)) << shift
    return color


class SpriteChannel:
    """One attribute of all of a scene's sprites. Each row that is ever tweened has a slot in `_trips`.

    `slots` is one number or an array of them. `ago` is how many flicks before now something happened.
    """

    def __init__(self, scene: Scene, name: str, curves: Mapping[Hashable, Curve], fail: Fail) -> None:
        self._scene, self.name, self._curves, self._fail = scene, name, curves, fail
        values = dict.fromkeys(("start", "target", "last"), np.uint32 if name in COLORS else np.float64)
        times = dict.fromkeys(("began", "length", "end", "written"), np.float64)
        # A tween of an attached sprite's `x` or `y` has added `shift_x` and `shift_y` to its offset.
        shifts = dict.fromkeys(("shift_x", "shift_y") if name in ("x", "y") else (), np.float64)
        self._trips = Records(row=np.intp, life=np.int32, holder=np.float64, curve=np.intp, **values, **times, **shifts)
        self._rows = Records(slot=np.int32)
        self._count = 1
        """How many slots are taken. Slot 0 stands for none."""
        self.moving = [False, False, False]
        """Whether there may be anything to write, for each of `WHEN_USED`, `ALWAYS` and `ON_BEATS`."""
        self._groups: tuple[list[_Group], ...] | None = None
        self._removals = 0
        self._moment: list[float] = []
        self._in_column = False
        """While it uses its own column, that must not ask it for an update."""

    def slots_for(self, rows: Values) -> Values:
        """The slots of living sprites, for a tween that is about to be made."""
        scene, one = self._scene, type(rows) is int
        self._rows.cover(len(scene.table.state))
        slot_of = self._rows.cells.slot if one else self._rows.arrays.slot
        if not (slot_of[rows] if one else slot_of[rows].all()):
            new = [rows] if one else np.unique(rows[slot_of[rows] == 0])
            first, self._count = self._count, self._count + len(new)
            self._trips.cover(self._count)
            self._rows.arrays.slot[new] = np.arange(first, self._count)
            self._trips.arrays.row[first : self._count] = new
        slots = slot_of[rows] if one else slot_of[rows].astype(np.intp)
        ops, trips, columns = self._forms(slots)
        if ops.any(reused := trips.life[slots] != columns.life[rows]):  # No earlier tween holds the row's new sprite.
            gone = slots if one else slots[reused]
            trips.life[slots], trips.holder[gone], trips.curve[gone] = columns.life[rows], scene.clock.created + 0.5, 0
        return slots

    def held_by(self, slots: Values, order: float) -> Values:
        """Whether a tween has these, or still may when its delay has passed."""
        _, trips, columns = self._forms(slots)
        return (trips.holder[slots] <= order) & (trips.life[slots] == columns.life[trips.row[slots]])

    def take(self, slots: Values, order: float, ago: Values = 0.0) -> None:
        """Leave these as they were then, and keep them from older tweens."""
        self.write(slots, ago)
        trips = self._forms(slots)[1]
        trips.holder[slots], trips.curve[slots], self._groups = order, 0, None

    def begin(self, slots: Values, order: float, curve: Curve, plan: Plan, began: Values, target: Values) -> None:
        """Start a tween from the values that its sprites have."""
        self.take(slots, order, self._scene.clock.now[curve.realtime] - began)
        trips = self._forms(slots)[1]
        start = self._get(trips.row[slots], curve)
        trips.start[slots], trips.target[slots], trips.last[slots] = start, target, start if curve.yoyo else target
        trips.began[slots], trips.length[slots], trips.end[slots] = began, plan.length, began + plan.duration
        trips.curve[slots], trips.written[slots] = curve.number, began if plan.length else -inf
        if curve.written == ALWAYS and self.name in ("x", "y"):
            trips.shift_x[slots] = trips.shift_y[slots] = 0.0
        self.moving[curve.written], self._moment = True, []
        if not plan.length:
            self.write(slots)

    def end(self, slots: Values, order: float) -> None:
        """Leave those that a tween has as they are now."""
        if type(slots) is not int:
            self.take(slots[self._trips.arrays.holder[slots] == order], order)
        elif self._trips.cells.holder[slots] == order and self._trips.cells.curve[slots]:
            self.take(slots, order)

    def write(self, slots: Values, ago: Values = 0.0) -> None:
        now = self._scene.clock.now
        if type(slots) is not int:
            for curve, some in self._by_curve(slots):
                self._write_many(curve, slots[some], now[curve.realtime] - (ago[some] if arrays.varies(ago) else ago))
        elif own := self._curve_of(slots):
            self._write_one(own, slots, now[own.realtime] - ago)

    def write_all(self, written: int) -> None:
        for curve, slots, rows in self._moving(written):
            time = self._scene.clock.now[curve.realtime]
            if type(slots) is int:
                self._write_one(curve, slots, time)
            else:
                self._write_many(curve, slots, time, rows)

    def update(self, name: str, at: Values) -> None:
        """Bring one row of the column, or else all of it, up to now. The table calls this."""
        if self._in_column:
            return
        if type(at) is not int:
            if self._moment != self._scene.clock.now:
                self._moment = self._scene.clock.now.copy()
                self.write_all(WHEN_USED)
        elif at < len(slot_of := self._rows.cells.slot):
            curve = self._curve_of(slot_of[at])
            if curve and curve.written == WHEN_USED:
                self._write_one(curve, slot_of[at], self._scene.clock.now[curve.realtime])

    def unshift(self) -> None:
        """Give attached sprites the offsets that they would have with no tween of their place.

        Placing them from there, and not from the last step's place, gives one path at any frame rate.
        """
        trips, columns = self._trips.arrays, self._scene.arrays
        for curve, slots, _ in self._moving(ALWAYS) if self.name in ("x", "y") else ():
            slots = np.array([slots]) if isinstance(slots, int) else listed(slots)
            slots = slots[trips.written[slots] < self._scene.clock.now[curve.realtime]]
            rows = trips.row[slots]
            for column, shift in (columns.x, trips.shift_x), (columns.y, trips.shift_y):
                column[rows] -= shift[slots] * (columns.parent[rows] >= 0)

    def _forms(self, slots: Values) -> tuple[Ops, SimpleNamespace, Columns]:
        if type(slots) is int:
            return scalars, self._trips.cells, self._scene.cells
        return arrays, self._trips.arrays, self._scene.arrays

    def _curve_of(self, slot: int) -> Curve | None:
        trips = self._trips.cells
        if trips.curve[slot] and trips.life[slot] == self._scene.cells.life[trips.row[slot]]:
            return self._curves[trips.curve[slot]]
        return None

    def _by_curve(self, slots: Indices) -> Iterator[tuple[Curve, Indices]]:
        """Each curve that moves any of these, with their positions."""
        numbers = self._trips.arrays.curve[slots]
        moving = numbers.nonzero()[0]
        if len(moving) and len(moving := moving[self.held_by(slots[moving], inf)]):
            moving = moving[numbers[moving].argsort(kind="stable")]
            numbers = numbers[moving]
            changes = (numbers[1:] != numbers[:-1]).nonzero()[0] + 1
            for first, past in pairwise([0, *changes.tolist(), len(moving)]):
                yield self._curves[numbers.item(first)], moving[first:past]

    def _moving(self, written: int) -> list[_Group]:
        """The curves, slots and rows to write, sorted into groups anew after each change."""
        if self._groups is None or self._removals != self._scene.removals:
            self._groups, self._removals = ([], [], []), self._scene.removals
            for group in self._grouped():
                self._groups[group[0].written].append(group)
            self.moving = [bool(groups) for groups in self._groups]
        return self._groups[written]

    def _grouped(self) -> Iterator[_Group]:
        trips = self._trips.arrays
        moving = trips.curve.nonzero()[0]
        if len(moving) <= _FEW:
            yield from ((curve, slot, None) for slot in moving.tolist() if (curve := self._curve_of(slot)))
            return
        for curve, some in self._by_curve(moving):
            for first in range(0, len(some), _CHUNK):
                slots = moving[some[first : first + _CHUNK]]
                if len(slots) <= _FEW:
                    yield from ((curve, slot, None) for slot in slots.tolist())
                else:
                    yield curve, _as_run(slots), _as_run(trips.row[slots])

    def _write_one(self, curve: Curve, slot: int, time: float) -> None:
        trips = self._trips.cells
        if trips.written[slot] < time:
            trips.written[slot] = time
            if time < trips.end[slot]:
                self._move(scalars, trips, curve, slot, trips.row[slot], time)
            else:
                self._put(curve, slot, trips.row[slot], trips.last[slot])

    @np.errstate(all="ignore")  # A start may be infinite.
    def _write_many(self, curve: Curve, slots: Values, time: Values, rows: Values = None) -> None:
        trips = self._trips.arrays
        due, ended = trips.written[slots] < time, trips.end[slots] <= time
        if rows is not None and arrays.all(due) and not arrays.any(ended):
            trips.written[slots] = time
            self._move(arrays, trips, curve, slots, rows, time)
            return
        trips.written[slots] = np.maximum(trips.written[slots], time)
        slots, moving = listed(slots), due & ~ended
        if len(done := slots[due & ended]):
            self._put(curve, done, trips.row[done], trips.last[done])
        if len(slots := slots[moving]):
            self._move(arrays, trips, curve, slots, trips.row[slots], time[moving] if arrays.varies(time) else time)

    def _move(self, ops: Ops, trips: SimpleNamespace, curve: Curve, slots: Values, rows: Values, time: Values) -> None:
        try:
            progress = curve.progress(ops, (time - trips.began[slots]) / trips.length[slots])
            start, target = trips.start[slots], trips.target[slots]
            if self.name in COLORS:
                self._put(curve, slots, rows, blended_color(ops, self.name, start, target, progress))
            else:
                self._put(curve, slots, rows, start + (target - start) * progress)
        except Exception as error:
            self._fail(trips.holder[slots], error)

    def _get(self, rows: Values, curve: Curve) -> Values:
        scene, one = self._scene, type(rows) is int
        if curve.written != WHEN_USED:
            return getattr(scene.sprite(rows), self.name) if one else attributes.read(scene, self.name, rows)
        self._in_column = True
        values = getattr(scene.cells if one else scene.arrays, self.name)[rows]
        self._in_column = False
        return values

    def _put(self, curve: Curve, slots: Values, rows: Values, values: Values) -> None:
        scene, one = self._scene, type(rows) is int
        if curve.written == WHEN_USED:
            self._in_column = True
            try:
                getattr(scene.cells if one else scene.arrays, self.name)[rows] = values
            finally:
                self._in_column = False
            return
        _, trips, columns = self._forms(slots)
        x, y = columns.x[rows] + 0, columns.y[rows] + 0
        if one:
            setattr(scene.sprite(rows), self.name, values)
        else:
            attributes.write(scene, self.name, rows, values)
        if self.name in ("x", "y"):
            trips.shift_x[slots], trips.shift_y[slots] = columns.x[rows] - x, columns.y[rows] - y


def _as_run(numbers: Indices) -> Indices | slice:
    """A slice where they count up, which is several times faster to index with."""
    return slice(numbers.item(0), numbers.item(-1) + 1) if arrays.all(numbers[1:] - numbers[:-1] == 1) else numbers


class ObjectChannel:
    """One attribute of any other object: a number, a tuple of them or a colour. Its methods are `SpriteChannel`'s.

    While it moves, it is in `followed`, under its curve's `written`. Only an effect tells when it is used.
    """

    def __init__(
        self, scene: Scene, thing: object, name: str, followed: list[dict["ObjectChannel", None]], fail: Fail
    ) -> None:
        self._now, self._thing, self.name, self._followed, self._fail = scene.clock.now, thing, name, followed, fail
        self._holder = 0.0
        self._curve: Curve | None = None

    def held_by(self, slots: int, order: float) -> bool:
        return self._holder <= order

    def begin(self, slots: int, order: float, curve: Curve, plan: Plan, began: float, target: Values) -> None:
        self.end(slots, self._holder)
        self._holder, self._target = order, target
        try:
            self._start, self._is_color = start_of(self._thing, self.name, target)
        except Exception as error:
            self._fail(order, error)
            return
        self._curve, self._plan, self._began, self._written = curve, plan, began, began if plan.length else -inf
        self._followed[curve.written][self] = None
        if isinstance(self._thing, Effect):
            self._thing._writers[self.name] = weakref.ref(self)
        self.write()

    def end(self, slots: int, order: float) -> None:
        if self._holder == order:
            self.write()
            if self._curve:
                del self._followed[self._curve.written][self]
            self._curve = None

    def write(self, slots: int = 0) -> None:
        curve = self._curve
        if not curve or (time := self._now[curve.realtime]) == self._written:
            return
        self._written = time
        if isinstance(self._thing, RowHandle) and self._thing._row < 0:
            return
        try:
            if time - self._began >= self._plan.duration:
                setattr(self._thing, self.name, self._start if curve.yoyo else self._target)
                return
            progress = float(curve.progress(scalars, (time - self._began) / self._plan.length))
            if not 0 <= progress <= 1:
                with suppress(FlipcelError):  # An attribute that refuses an overshoot stays at the nearer end.
                    setattr(self._thing, self.name, self._value(progress))
                    return
                progress = float(progress > 1)
            setattr(self._thing, self.name, self._value(progress))
        except Exception as error:
            self._fail(self._holder, error)

    def _value(self, progress: float) -> object:
        start, target = self._start, self._target
        if type(target) is not tuple:
            value = start + (target - start) * progress
            # Near 0, a zoom would show the whole world for a moment.
            return max(value, min(start, target) / 2) if self.name == "zoom" and start > 0 < target else value
        if not self._is_color:
            return tuple(first + (last - first) * progress for first, last in zip(start, target, strict=True))
        start, target = (int.from_bytes(bytes(each), "little") for each in (start, target))
        return tuple(blended_color(scalars, self.name, start, target, progress).to_bytes(4, "little"))
