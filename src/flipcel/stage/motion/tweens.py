"""Tweens. Their beginnings and ends are on the clock's queue, and in between their values follow from the time."""

from collections.abc import Collection, Hashable, Mapping
from itertools import count
from math import inf
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from flipcel.effects.effect import Effect
from flipcel.errors import FlipcelError
from flipcel.numeric import Values, arrays
from flipcel.playback.clock import REAL, Entry
from flipcel.playback.track import REMOVE
from flipcel.sheet.time import FLICKS
from flipcel.stage.motion.channels import ALWAYS, ON_BEATS, WHEN_USED, Curve, ObjectChannel, SpriteChannel
from flipcel.stage.motion.targets import Plan, delays_of, expanded, object_target, sprite_target
from flipcel.stage.motion.tasks import Task, whole_flicks
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import GRADUAL, STORED
from flipcel.stage.store.rows import Indices

Side = Literal["left", "right"]
_RATES = {"speed", "rate", "life", "velocity", "direction", "gravity", "area"}
"""Attributes of sprites and emitters whose effect adds up over time. They are written at a fixed beat."""
_BEAT, _STAGE_BEAT = FLICKS // 240, FLICKS // 1200
_MOST_BEATS_A_LEG, _MOST_BEATS_A_STEP = 4096, 16384
_MOST_STOPS = 128
"""A swarm's tween stops the clock for so many of its delays. Members with the others begin at the next stop."""


class Tween(Task):
    """From `sprite.tween` or `stage.tween`. One that loses all its attributes to newer tweens stops."""

    __slots__ = ("_plan", "_runs")

    def __init__(self, scene: Scene, plan: Plan) -> None:
        super().__init__(scene.clock, plan.realtime)
        self._plan = plan
        self._runs: list[_Run] = []

    def stop(self) -> None:
        """End it where it is, without calling `then`. Stopping one that has finished does nothing."""
        super().stop()
        while self._runs:
            self._runs.pop().close()

    def _complete(self, _: None = None) -> None:
        self.stop()
        if callable(self._plan.then):
            self._plan.then()


class _Change(NamedTuple):
    """What a run does to one attribute. For a swarm, `slots` and `target` are arrays."""

    channel: SpriteChannel | ObjectChannel
    slots: Values
    target: Values
    curve: Curve


class _Run:
    """The members of a tween that are on one clock.

    `rows` is one sprite's row, a negative number that stands for another object, or a swarm's rows in order of
    beginning. `begins` is the matching time or times. Methods take `some`: a slice of a swarm, and else None.
    """

    def __init__(
        self, tweener: "Tweener", tween: Tween, realtime: bool, rows: Values, begins: Values, changes: list[_Change]
    ):
        self._tweener, self._scene, self.tween, self._realtime = tweener, tweener.scene, tween, realtime
        self._rows, self._begins, self._changes = rows, begins, changes
        self._begun = self._ended = 0
        self._entries: dict[str | None, Entry] = {}
        self._witness: int | None = None
        """A member that it still has. The run need only be looked at when that one is removed or taken over."""
        self._position: slice | None = None
        self._single, self._count, times = type(rows) is int, 1, [begins]
        if self._single:
            self._lives: Values = self._scene.cells.life[rows] if rows >= 0 else None
        else:
            self._count, self._lives = len(rows), self._scene.arrays.life[rows]
            distinct = begins[np.diff(begins, append=inf) > 0]
            times = distinct[:: -1 - len(distinct) // _MOST_STOPS].tolist()
            if len(times) < len(distinct):
                tweener.staggered[self] = None
        self._end = times[0] + tween._plan.duration
        self._stops = sorted({*times, *(time + tween._plan.duration for time in times)} - {inf}, reverse=True)
        tween._runs.append(self)

    def start(self) -> None:
        now = self._scene.clock.now[self._realtime]
        self._watch(None if self._single else self._count // 2)
        self._begin_members(now, "right")
        if self._stops[-1] == now and self.tween._plan.duration:
            self._stops.pop()
        self._await_stop()
        for change in self._changes:
            if change.curve.written == ON_BEATS:
                self._await_beat(change)

    def catch_up(self) -> None:
        """Begin and end the members for which the clock did not stop."""
        now = self._scene.clock.now[self._realtime]
        self._begin_members(now, "left")
        self._end_members(now, "left")

    def close(self) -> None:
        self._unwatch()
        self._tweener.staggered.pop(self, None)
        for entry in self._entries.values():
            self._scene.clock.cancel(entry)
        for channel, slots, _, _ in self._changes:
            channel.end(slots, self.tween._order)
        self._changes, self._stops = [], []

    # Beginning and ending

    def _await_stop(self) -> None:
        if self._stops:
            clock = self._scene.clock
            wait = max(self._stops[-1] - clock.now[self._realtime], 0)
            self._entries[None] = clock.call_after(wait, self._realtime, self.tween._order, self._reach_stop)

    def _reach_stop(self, _: None) -> None:
        stop = self._stops.pop()
        del self._entries[None]
        self._begin_members(stop, "right")
        self._end_members(stop if stop < self._end else inf, "right")  # After months of running, sums are inexact.
        if self._ended < self._count:
            self._await_stop()
        else:
            self._changes = []
            self._leave(completed=True)

    def _passed(self, time: float, side: Side) -> int:
        """How many members begin before a time, or with "right" also at it."""
        return int(self._begins <= time if self._single else self._begins.searchsorted(time, side))

    def _begin_members(self, now: float, side: Side) -> None:
        first, self._begun = self._begun, max(self._passed(now, side), self._begun)
        if first == self._begun:
            return
        order, plan, some = self.tween._order, self.tween._plan, slice(first, self._begun)
        for channel, slots, target, curve in self._changes:
            if self._single:
                if channel.held_by(slots, order):
                    channel.begin(slots, order, curve, plan, self._begins, target)
            elif len(held := channel.held_by(slots[some], order).nonzero()[0] + first):  # type: ignore[union-attr]
                channel.begin(slots[held], order, curve, plan, self._begins[held], target[held])
        self._tweener.check_runs(self._rows if self._single else self._rows[some], but=self)

    def _end_members(self, now: float, side: Side) -> None:
        first, self._ended = self._ended, max(self._passed(now - self.tween._plan.duration, side), self._ended)
        if first == self._ended:
            return
        some = None if self._single else slice(first, self._ended)
        for channel, slots, _, _ in self._changes:
            channel.end(slots if some is None else slots[some], self.tween._order)
        if self.tween._plan.then is REMOVE:
            if some is None:
                self._scene.sprite(self._rows).remove()
            else:
                self._scene.remove(self._rows[some][self._kept(some)])

    def _leave(self, completed: bool) -> None:
        tween = self.tween
        if self in tween._runs:
            tween._runs.remove(self)
            self.close()
            if not tween._runs:
                tween._complete() if completed else tween.stop()

    def _await_beat(self, change: _Change) -> None:
        """A huge step skips to its last beats."""
        clock, plan = self._scene.clock, self.tween._plan
        now = clock.now[self._realtime]
        wait = max(_STAGE_BEAT if self._single and self._rows < 0 else _BEAT, plan.length // _MOST_BEATS_A_LEG)
        wait = max(wait, min(clock.goal[self._realtime] - now, plan.duration) - wait * _MOST_BEATS_A_STEP, now * 1e-15)
        time = max(now, self._begins if self._single else self._begins.item(0)) + wait
        self._entries[change.channel.name] = clock.push(time, self._realtime, self.tween._order, self._beat, change)

    def _beat(self, change: _Change) -> None:
        self._await_beat(change)
        change.channel.write(change.slots)

    # Losing members

    def check(self) -> None:
        """Stop if every member has been removed or taken over. At its end, one that was taken over still completes."""
        if self._witness is None or arrays.any(self._kept(self._position)):
            return
        if not self._single and len(kept := self._kept(slice(None)).nonzero()[0]):
            self._watch(kept.item(len(kept) // 2))  # Whichever way they are removed, half go before it.
        elif self._scene.clock.now[self._realtime] < self._end or not arrays.any(self._alive(slice(None))):
            self._leave(completed=False)

    def _alive(self, some: slice | None) -> Values:
        if self._single:
            return self._rows < 0 or self._scene.cells.life[self._rows] == self._lives
        return self._scene.arrays.life[self._rows[some]] == self._lives[some]

    def _kept(self, some: slice | None) -> Values:
        """Which members live, and have not lost all their attributes."""
        held = not self._changes
        for channel, slots, _, _ in self._changes:
            held |= channel.held_by(slots if some is None else slots[some], self.tween._order)
        return held & self._alive(some)

    def _watch(self, position: int | None) -> None:
        self._unwatch()
        self._position = None if position is None else slice(position, position + 1)
        self._witness = witness = self._rows if position is None else self._rows.item(position)
        self._tweener.watching.setdefault(witness, {})[self] = None
        if witness >= 0:
            self._scene.call_on_remove(witness, self.check)

    def _unwatch(self) -> None:
        if (witness := self._witness) is not None:
            self._witness, watching = None, self._tweener.watching
            del watching[witness][self]
            if not watching[witness]:
                del watching[witness]
            if witness >= 0:
                self._scene.forget_on_remove(witness, self.check)


class Tweener:
    """Makes a scene's tweens, and keeps their values up to date.

    Columns are written at the end of each step. A callback within one finds them written when it uses them.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.watching: dict[int, dict[_Run, None]] = {}
        """All runs, by their witnesses."""
        self.staggered: dict[_Run, None] = {}
        self._channels: dict[str, SpriteChannel] = {}
        self._objects: WeakValueDictionary[tuple[int, str], ObjectChannel] = WeakValueDictionary()
        self._followed: list[dict[ObjectChannel, None]] = [{}, {}, {}]
        self._curves: WeakValueDictionary[Hashable, Curve] = WeakValueDictionary()
        """Those that tweens use, both by their fields and by their numbers."""
        self._numbers = count(1)
        scene.clock.followers[self._follow] = None

    @classmethod
    def of(cls, scene: Scene) -> "Tweener":
        scene.tweener = scene.tweener or cls(scene)
        return scene.tweener

    def tween_one(
        self, thing: Any, plan: Plan, delay: Any, targets: Mapping[str, object], is_stage: bool = False
    ) -> Tween:
        """Tween a sprite, or any other object. `is_stage` says that it is the one whose time this is."""
        scene, row = self.scene, thing._row if isinstance(thing, RowHandle) else -id(thing)
        if row < 0 and plan.then is REMOVE:
            raise FlipcelError(f"then=fc.REMOVE is for sprites, not {thing!r}; give a function instead")
        wait = 0 if type(delay) is int and not delay else whole_flicks(delay, "delay")
        realtime = plan.realtime or (scene.cells.realtime[row] if row >= 0 else is_stage and "speed" in targets)
        changes = []
        for name, target in (expanded(targets, thing) if row >= 0 else targets).items():
            if row >= 0 and name in GRADUAL and not scene.overrides(thing, name):
                changes.append(self._sprite_change(name, row, sprite_target(scene, name, target, row), plan, realtime))
                continue
            target, key = object_target(thing, name, target), (id(thing), name)
            if (channel := self._objects.get(key)) is None:
                channel = self._objects[key] = ObjectChannel(scene, thing, name, self._followed, self._fail)
            written = ON_BEATS if name in _RATES and (row >= 0 or is_stage) else ALWAYS
            written = WHEN_USED if isinstance(thing, Effect) else written
            changes.append(_Change(channel, 0, target, self._curve(plan, realtime, written)))
        tween = Tween(scene, plan)
        _Run(self, tween, realtime, row, scene.clock.now[realtime] + wait, changes).start()
        return tween

    def tween_many(self, sprites: Any, plan: Plan, delay: object, targets: Mapping[str, object]) -> Tween:
        """Tween the living members of a swarm."""
        scene, (rows, positions), size = self.scene, sprites._members(), len(sprites)
        values = {
            name: np.broadcast_to(sprite_target(scene, name, target, rows, size), size)[positions]
            for name, target in expanded(targets, sprites).items()
        }
        waits = delays_of(delay, size)[positions]
        order, runs = np.argsort(waits, kind="stable"), []
        in_real_time = np.full(len(rows), plan.realtime | scene.arrays.realtime[rows])[order]
        for realtime in (False, True):
            if len(some := order[in_real_time == realtime]):
                changes = [self._sprite_change(name, rows[some], values[name][some], plan, realtime) for name in values]
                runs.append((realtime, rows[some], scene.clock.now[realtime] + waits[some], changes))
        tween = Tween(scene, plan)
        for run in [_Run(self, tween, *each) for each in runs]:
            run.start()
        if not runs:
            tween._after(0, tween._complete)
        return tween

    def release(self, rows: int | Indices, names: Collection[str]) -> None:
        """End all tweening of these attributes of these sprites."""
        for name in self._channels.keys() & names:
            channel = self._channels[name]
            channel.take(channel.slots_for(rows), self.scene.clock.created + 0.5)
        self.check_runs(rows)

    def write_effects(self) -> None:
        """Bring all tweened arguments of effects up to now."""
        for channel in self._followed[WHEN_USED]:
            channel.write()

    def check_runs(self, rows: int | Indices, but: _Run | None = None) -> None:
        """Stop the tweens that had nothing left but attributes which these have now lost."""
        if isinstance(rows, int):
            witnesses = [rows]
        else:
            all_witnesses = np.fromiter(self.watching, np.int64, len(self.watching))
            witnesses = all_witnesses[np.isin(all_witnesses, rows)].tolist()
        for witness in witnesses:
            for run in list(self.watching.get(witness, ())):
                if run is not but:
                    run.check()

    def _sprite_change(self, name: str, rows: Values, target: Values, plan: Plan, realtime: bool) -> _Change:
        scene = self.scene
        if (channel := self._channels.get(name)) is None:
            channel = self._channels[name] = SpriteChannel(scene, name, self._curves, self._fail)
        parents = (scene.cells if type(rows) is int else scene.arrays).parent
        if name in STORED and not (name in ("x", "y") and scene.cells.attached and arrays.any(parents[rows] >= 0)):
            scene.table.allocate(name)
            written = WHEN_USED
        else:
            written = ON_BEATS if name in _RATES else ALWAYS
        return _Change(channel, channel.slots_for(rows), target, self._curve(plan, realtime, written))

    def _curve(self, plan: Plan, realtime: bool, written: int) -> Curve:
        fields = plan.yoyo, plan.duration > plan.length * (1 + plan.yoyo), realtime, written
        key: tuple[object, ...] = getattr(plan.ease, "identity", plan.ease), *fields
        if (curve := self._curves.get(key)) is None:
            curve = Curve(next(self._numbers), plan.ease, *fields)
            self._curves[key] = self._curves[curve.number] = curve
        return curve

    def _fail(self, orders: Values, error: Exception) -> None:
        """Have the clock stop these tweens and raise the error. Raised here, it would leave a change half made."""

        def stop(failed: set[float]) -> None:
            tweens = {run.tween: None for runs in self.watching.values() for run in runs if run.tween._order in failed}
            for tween in tweens:
                tween.stop()
            if tweens:
                raise error

        clock = self.scene.clock
        clock.push(clock.now[REAL], REAL, -inf, stop, set(np.atleast_1d(orders).tolist()))

    def _follow(self) -> None:
        """Called whenever time has moved."""
        table, clock = self.scene.table, self.scene.clock
        for name, channel in self._channels.items():
            if name not in table.updaters and channel.moving[WHEN_USED] and (self.staggered or clock.now != clock.goal):
                table.defer(name, channel)
        for run in list(self.staggered):
            if run in self.staggered:
                run.catch_up()
        if clock.now == clock.goal:
            for name in list(table.updaters):
                table.defer(name, None)
            for name, channel in self._channels.items():
                if channel.moving[WHEN_USED]:
                    channel.update(name, None)
            self.write_effects()
        if always := [channel for channel in self._channels.values() if channel.moving[ALWAYS]]:
            for channel in always:
                channel.unshift()
            for channel in sorted(always, key=lambda each: each.name in ("x", "y")):  # An offset moves the place.
                channel.write_all(ALWAYS)
        for each in list(self._followed[ALWAYS]):
            each.write()
