"""Tweens. Their beginnings and ends are on the clock's queue, and in between their values follow from the time."""

from abc import abstractmethod
from math import inf
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.pixels.color import parse_color
from flipcel.playback.clock import LONGEST_STEP, Entry
from flipcel.playback.track import REMOVE
from flipcel.sheet.time import FLICKS
from flipcel.stage.motion.channels import Curve, ObjectChannel, SingleChannels, SwarmChannel
from flipcel.stage.motion.easing import EASES
from flipcel.stage.motion.targets import Plan, expanded, is_color, target_of, targets_of
from flipcel.stage.motion.tasks import Task, whole_flicks
from flipcel.stage.motion.tweener import Tweener
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLORS, STORED, SWITCHES
from flipcel.stage.store.parsing import parse
from flipcel.stage.store.rows import Indices

_NUMBER_COLUMNS = STORED.keys() - COLORS - SWITCHES
_BUILT_IN = set(EASES.values())
_SPEED_STEP = FLICKS // 1200
_MOST_SPEED_STEPS = 4096


class Tween(Task):
    """From `sprite.tween` or `stage.tween`. One that loses all its attributes to newer tweens stops."""

    __slots__ = ("_plan", "_scene", "_tweener")

    def __init__(self, scene: Scene, plan: Plan, realtime: bool) -> None:
        super().__init__(scene.clock, realtime)
        self._scene, self._plan, self._tweener = scene, plan, Tweener.of(scene)

    @abstractmethod
    def _release(self, completed: bool) -> None:
        """Leave the attributes as they are now, or with `completed` as they are at the end."""

    def stop(self) -> None:
        """End it where it is, without calling `then`. Stopping one that has finished does nothing."""
        if self._waiting is not None:
            self._release(completed=False)
            super().stop()

    def _complete(self, _: None) -> None:
        self._entry = None
        self._release(completed=True)
        super().stop()
        if callable(self._plan.then):
            self._plan.then()


class SingleTween(Tween):
    """Of one sprite, or of any other object. With `stepped` it writes at fixed times, whatever the size of a step."""

    __slots__ = ("_began", "_channels", "_curve", "_limit", "_step", "_stepped", "_targets", "row", "thing")

    def __init__(
        self,
        scene: Scene,
        thing: Any,
        plan: Plan,
        delay: float,
        realtime: bool,
        targets: dict[str, Any],
        stepped: bool = False,
    ) -> None:
        self.thing, self.row = thing, thing._row if isinstance(thing, RowHandle) else -1
        if self.row >= 0:
            targets, realtime = expanded(targets, thing), realtime or scene.cells.realtime[self.row]
        elif plan.then is REMOVE:
            raise FlipcelError(f"then=fc.REMOVE is for sprites, not {thing!r}; give a function instead")
        self._targets = {name: target_of(thing, name, target) for name, target in targets.items()}
        wait = whole_flicks(delay, "delay")
        super().__init__(scene, plan, realtime)
        self._curve, self._stepped = Curve(plan.ease, plan.yoyo, self._realtime), stepped
        self._channels: dict[str, tuple[Any, SingleChannels | ObjectChannel]] = {}
        """For each attribute, its starting value and what moves it."""
        self._step: Entry | None = None
        self._limit = plan.duration * (1 - 1e-13)  # At its very end, a tween must not wrap round to its start.
        self._tweener.enter(self)
        if self.row >= 0:
            scene.call_on_remove(self.row, self.stop)
        if wait:
            self._after(wait, self._begin)
        else:
            self._begin(None)

    def _begin(self, _: None) -> None:
        plan, tweener, cells = self._plan, self._tweener, self._scene.cells
        self._began, self._entry = self._clock.now[self._realtime], None
        tweener.claim(self, self._targets.keys())
        in_columns = self.row >= 0 and plan.length and plan.ease in _BUILT_IN
        for name, target in self._targets.items():
            start, channel = getattr(self.thing, name), None
            if in_columns and name in _NUMBER_COLUMNS and not (name in "xy" and cells.parent[self.row] >= 0):
                channel = tweener.singles(name, self._curve)
                channel.add(self.row, start, target, self._began, plan.length, self._limit)
            elif colored := isinstance(target, tuple) and is_color(name, start):
                start = parse_color(start)
                if name == "overlay" and not start[3]:
                    start = (*target[:3], 0)  # Nothing fades in as the colour, not as grey.
            self._channels[name] = start, channel or ObjectChannel(self.thing, name, start, target, colored)
            if channel is None and plan.length and not self._stepped:
                tweener.follow(self)
        if plan.duration < inf:
            self._after(plan.duration, self._complete)
        if self._stepped and plan.length:
            self._take_step(None)

    def write(self) -> None:
        """Bring the attributes that are not worked out as arrays up to now."""
        elapsed = min(self._clock.now[self._realtime] - self._began, self._limit)
        progress = float(self._curve.progress(scalars, elapsed, self._plan.length))
        for _, channel in list(self._channels.values()):
            if isinstance(channel, ObjectChannel):
                channel.write(progress)

    def _take_step(self, _: None) -> None:
        self.write()
        wait = max(_SPEED_STEP, self._plan.length // _MOST_SPEED_STEPS)
        self._step = self._clock.push(self._clock.now[True] + wait, True, self._order, self._take_step, None)

    def give_up(self, names: Any, time: float | None = None) -> None:
        """Leave these attributes as they are now, or were at a time in this step."""
        if taken := self._targets.keys() & names:
            for name in taken:
                self._drop(name, self._clock.now[self._realtime] if time is None else time)
                del self._targets[name]
            if not self._targets:
                self.stop()

    def _drop(self, name: str, time: float | None) -> None:
        _, channel = self._channels.pop(name, (None, None))
        writes = time is not None and self._clock.stepping and getattr(self.thing, "_row", 0) >= 0 and self._plan.length
        if isinstance(channel, SingleChannels):
            self._tweener.drop(channel, self.row, time if writes else None)
        elif channel and writes and time is not None:
            elapsed = min(max(time - self._began, 0), self._limit)
            channel.write(float(self._curve.progress(scalars, elapsed, self._plan.length)))

    def _release(self, completed: bool) -> None:
        for name, (start, _) in list(self._channels.items()):
            self._drop(name, None if completed else self._clock.now[self._realtime])
            if completed:
                setattr(self.thing, name, start if self._plan.yoyo else self._targets[name])
        if self._step:
            self._clock.cancel(self._step)
        self._tweener.leave(self)
        if self.row >= 0 and self.thing._row >= 0:
            self._scene.forget_on_remove(self.row, self.stop)
            if completed and self._plan.then is REMOVE:
                self._scene.remove_one(self.thing)


class SwarmTween(Tween):
    """Of the living members of a swarm, which are at `positions` among `count`."""

    __slots__ = ("_ends", "channels")

    def __init__(
        self,
        scene: Scene,
        members: tuple[Indices, Any, int],
        plan: Plan,
        delay: Any,
        realtime: bool,
        targets: dict[str, Any],
    ) -> None:
        rows, positions, count = members
        parsed = {name: targets_of(name, target, count)[positions] for name, target in targets.items()} or {
            "": np.zeros(len(rows))
        }
        delays = np.broadcast_to(parse("delay", delay, count), count)[positions]
        if not ((delays >= 0) & (delays <= LONGEST_STEP)).all():
            raise FlipcelError(f"delay must be from 0 to {LONGEST_STEP:g} seconds, not {delay!r}")
        super().__init__(scene, plan, realtime)
        waits, in_real_time = (
            np.floor(delays * FLICKS + 1e-3),
            np.full(len(rows), realtime | scene.arrays.realtime[rows]),
        )
        self.channels: list[SwarmChannel] = []
        self._ends: list[Entry] = []
        for which in sorted(set(in_real_time[: len(rows) if in_real_time.any() else 1].tolist())):
            some, curve = in_real_time == which, Curve(plan.ease, plan.yoyo, which)
            begins = self._clock.now[which] + waits[some]
            self.channels += [
                SwarmChannel(scene, name, curve, plan.length, plan.duration, rows[some], begins, values[some])
                for name, values in parsed.items()
            ]
            if plan.duration < inf:
                self._ends.append(
                    self._clock.call_after(waits[some].max() + plan.duration, which, self._order, self._end)
                )
        if not len(rows):
            self._after(0, self._complete)
        else:
            self._tweener.enter_swarm(self)

    @property
    def removes(self) -> bool:
        return self._plan.then is REMOVE

    def _end(self, _: None) -> None:
        self._tweener.update_swarms(settle=True)
        if not self.finished and all(channel.done for channel in self.channels):
            self._complete(None)

    def _release(self, completed: bool) -> None:
        self._tweener.leave_swarm(self)
        for entry in self._ends:
            self._clock.cancel(entry)
