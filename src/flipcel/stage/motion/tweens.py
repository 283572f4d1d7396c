"""Tweens. Their beginnings and ends are on the clock's queue, and in between their values follow from the time."""

from abc import abstractmethod
from collections.abc import Collection
from math import inf
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.playback.clock import Entry
from flipcel.playback.track import REMOVE
from flipcel.sheet.time import FLICKS
from flipcel.stage.motion.single_channels import ObjectChannel
from flipcel.stage.motion.swarm_channel import SwarmChannel
from flipcel.stage.motion.targets import COLUMN_NAMES, Plan, expanded, path_of, target_of
from flipcel.stage.motion.tasks import Task, whole_flicks
from flipcel.stage.motion.tweener import Tweener
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene

RATES = {"speed", "rate", "life", "velocity", "direction", "gravity", "area"}
"""Attributes of sprites and emitters whose effect adds up over time. They are written at a fixed beat."""
BEAT, _STAGE_BEAT = FLICKS // 240, FLICKS // 1200
_MOST_BEATS_A_LEG, _MOST_BEATS_A_STEP = 4096, 16384


class Tween(Task):
    """From `sprite.tween` or `stage.tween`. One that loses all its attributes to newer tweens stops."""

    __slots__ = ("_entries", "_plan", "_scene", "_tweener")

    def __init__(self, scene: Scene, plan: Plan, realtime: bool) -> None:
        super().__init__(scene.clock, realtime)
        self._scene, self._plan, self._tweener = scene, plan, Tweener.of(scene)
        self._entries: dict[object, Entry] = {}

    @abstractmethod
    def _release(self, completed: bool) -> None:
        """Leave the attributes as they are now."""

    @abstractmethod
    def _write_beat(self, channel: Any) -> None: ...

    def stop(self) -> None:
        """End it where it is, without calling `then`. Stopping one that has finished does nothing."""
        self._end(completed=False)

    def _end(self, completed: bool) -> None:
        if self._waiting is not None:
            super().stop()
            for entry in self._entries.values():
                self._clock.cancel(entry)
            self._release(completed)
            if completed and callable(self._plan.then):
                self._plan.then()

    def _beat(self, beat: tuple[ObjectChannel | SwarmChannel, float]) -> None:
        """Let a channel write now, and not again until the next beat. A huge step skips to its last beats."""
        (channel, period), clock = beat, self._clock
        realtime = channel.curve.realtime
        now = channel.until = clock.now[realtime]
        wait = max(period, self._plan.length // _MOST_BEATS_A_LEG)
        wait = max(wait, min(clock.goal[realtime] - now, self._plan.duration) - wait * _MOST_BEATS_A_STEP)
        self._entries[channel] = clock.push(now + max(wait, now * 1e-15), realtime, self._order, self._beat, beat)
        self._write_beat(channel)


class SingleTween(Tween):
    """Of one sprite, or of any other object. `is_stage` says that the object is the one whose time this is."""

    __slots__ = ("_began", "_channels", "_is_stage", "_targets", "_thing", "key")

    def __init__(
        self,
        scene: Scene,
        thing: Any,
        plan: Plan,
        delay: Any,
        realtime: bool,
        targets: dict[str, Any],
        is_stage: bool = False,
    ) -> None:
        self._thing, self._is_stage = thing, is_stage
        self.key = thing._row if isinstance(thing, RowHandle) else -id(thing)
        if self.key >= 0:
            targets, realtime = expanded(targets, thing), realtime or scene.cells.realtime[self.key]
        elif plan.then is REMOVE:
            raise FlipcelError(f"then=fc.REMOVE is for sprites, not {thing!r}; give a function instead")
        self._targets = {name: target_of(thing, name, target) for name, target in targets.items()}
        wait = 0 if type(delay) is int and not delay else whole_flicks(delay, "delay")
        super().__init__(scene, plan, realtime or (is_stage and "speed" in targets))
        self._channels: dict[str, ObjectChannel | None] = {}
        """The attributes that it moves. Those with None are the tweener's to write, as part of a column."""
        self._began = inf
        self._tweener.enter(self)
        if self.key >= 0:
            scene.call_on_remove(self.key, self.stop)
        if wait:
            self._after(wait, self._begin)
        else:
            self._begin(None)

    def give_up(self, names: Collection[str], time: float | None = None) -> None:
        """Leave these attributes as they are now, or were at a time in this step. At its end, it still completes."""
        if taken := self._targets.keys() & names:
            time = self._clock.now[self._realtime] if time is None else time
            for name in taken:
                self._drop(name, time)
                del self._targets[name]
            if not self._targets and time < self._began + self._plan.duration:
                self.stop()

    def _begin(self, _: None) -> None:
        plan, tweener, row, self._entry = self._plan, self._tweener, self.key, None
        tweener.catch_up(row)  # A newer tween of a swarm may have taken over.
        if self._waiting is None:
            return
        tweener.claim(row, self._targets.keys(), self._order)
        curve, self._began = plan.curve(self._realtime), self._clock.now[self._realtime]
        if plan.duration < inf:
            self._after(plan.duration, self._complete)
        for name, target in self._targets.items():
            start, distance, last, is_color = path_of(self._thing, name, target, plan.yoyo)
            trip = start, distance, last, self._began, plan.length, plan.duration
            in_column = row >= 0 and plan.length and name in COLUMN_NAMES
            if in_column and not (name in "xy" and self._scene.cells.parent[row] >= 0):
                self._channels[name] = None
                tweener.add_to_column(name, row, curve, trip)
                continue
            channel = self._channels[name] = ObjectChannel(self._thing, name, curve, trip, is_color)
            if name in RATES and (row >= 0 or self._is_stage):
                self._beat((channel, _STAGE_BEAT if self._is_stage else BEAT))
            else:
                tweener.followed[channel] = None
                self._write_beat(channel)

    def _write_beat(self, channel: ObjectChannel) -> None:
        channel.write(self._clock.now[self._realtime])

    def _complete(self, _: None) -> None:
        self._entry = None
        self._tweener.catch_up(self.key)
        for channel in self._channels.values():
            if channel:
                channel.until = inf
        self._end(completed=True)

    def _drop(self, name: str, time: float | None) -> None:
        if name not in self._channels:
            return
        if self.key >= 0 and self._thing._row < 0:
            time = None
        if (channel := self._channels.pop(name)) is None:
            self._tweener.drop_from_column(name, self.key, time)
            return
        self._tweener.followed.pop(channel, None)
        if channel in self._entries:
            self._clock.cancel(self._entries.pop(channel))
        if time is not None:
            channel.write(time)

    def _release(self, completed: bool) -> None:
        self._tweener.leave(self)
        for name in list(self._channels):
            self._drop(name, self._clock.now[self._realtime])
        if self.key >= 0 and self._thing._row >= 0:
            self._scene.forget_on_remove(self.key, self.stop)
            if completed and self._plan.then is REMOVE:
                self._thing.remove()
