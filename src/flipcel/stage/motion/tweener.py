"""Keeping a scene's tweened values up to date, and settling which tween has each attribute."""

from collections.abc import Collection
from typing import Any, Protocol

import numpy as np

from flipcel.stage.motion.channels import Curve, SingleChannels, SwarmChannel
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import STORED
from flipcel.stage.store.rows import Indices


class OfOne(Protocol):
    thing: Any
    row: int
    _order: int
    _realtime: bool

    def write(self) -> None: ...

    def give_up(self, names: Any, time: float | None = None) -> None: ...


class OfSwarm(Protocol):
    channels: list[SwarmChannel]
    _order: int

    @property
    def removes(self) -> bool: ...

    def stop(self) -> None: ...


class Tweener:
    """Columns are written at the end of each step. A callback within one finds them written when it uses them."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._clock = scene, scene.clock
        self._of_thing: dict[int, list[OfOne]] = {}
        self._of_row: dict[int, list[OfOne]] = {}
        self._followed: dict[OfOne, None] = {}
        self._singles: dict[str, dict[Curve, SingleChannels]] = {}
        self._swarms: list[OfSwarm] = []
        self._to_remove: list[tuple[Indices, Any]] = []
        self._written: dict[str | None, object] = {}
        """When each column's single sprites, and under None all swarms, were last written."""
        self._busy = False
        self._clock.followers[self._follow] = None

    @classmethod
    def of(cls, scene: Scene) -> "Tweener":
        scene.tweener = scene.tweener or cls(scene)
        return scene.tweener

    # Tweens of one thing

    def enter(self, tween: OfOne) -> None:
        tweens = self._of_thing.setdefault(id(tween.thing), [])
        tweens.append(tween)
        if tween.row >= 0:
            self._of_row[tween.row] = tweens

    def leave(self, tween: OfOne) -> None:
        self._followed.pop(tween, None)
        tweens = self._of_thing[id(tween.thing)]
        tweens.remove(tween)
        if not tweens:
            del self._of_thing[id(tween.thing)]
            self._of_row.pop(tween.row, None)

    def follow(self, tween: OfOne) -> None:
        """Have a tween write its attributes whenever time moves."""
        self._followed[tween] = None

    def singles(self, name: str, curve: Curve) -> SingleChannels:
        by_curve = self._singles.setdefault(name, {})
        if curve not in by_curve:
            self._scene.table.allocate(name)
            by_curve[curve] = SingleChannels(self._scene, name, curve)
        return by_curve[curve]

    def drop(self, channels: SingleChannels, row: int, time: float | None) -> None:
        """Take a row out of its channels, with the value that it has at a time, if one is given."""
        if time is not None:
            busy, self._busy = self._busy, True
            channels.write_one(row, time)
            self._busy = busy
        channels.drop(row)

    def claim(self, tween: OfOne, names: Collection[str]) -> None:
        """Take attributes from the older tweens of the same thing."""
        if tween.row >= 0 and self._swarms:
            self.update_swarms()
            self._take_from_swarms(np.array([tween.row]), names, None, tween._order)
        for other in self._of_thing[id(tween.thing)][:-1]:
            if other._order < tween._order:
                other.give_up(names)

    def release(self, rows: Indices, names: Collection[str]) -> None:
        """End all tweening of these attributes of these sprites."""
        self.update_swarms()
        self._take_from_swarms(rows, names, None, np.inf)
        self._take_from_singles(rows, names, None, np.inf)

    # Tweens of swarms

    def enter_swarm(self, tween: OfSwarm) -> None:
        self._swarms.append(tween)
        for channel in tween.channels:
            if channel.name in STORED:
                self._scene.table.allocate(channel.name)
        self._written.pop(None, None)
        self.update_swarms()

    def leave_swarm(self, tween: OfSwarm) -> None:
        if tween in self._swarms:
            self.update_swarms()
            self._swarms.remove(tween)

    def update_swarms(self, settle: bool = False) -> None:
        """Bring swarms up to now. `settle` also removes the members and stops the tweens that are done with."""
        scene, now = self._scene, self._clock.now
        if not self._busy and self._written.get(None) != (moment := (*now, scene.removals)):
            self._busy, self._written[None] = True, moment
            try:
                self._begin_members()
                for tween in self._swarms:
                    for channel in tween.channels:
                        if len(ended := channel.write(now[channel.curve.realtime])) and tween.removes:
                            self._to_remove.append((ended, scene.arrays.life[ended]))
            finally:
                self._busy = False
        while settle and self._to_remove:
            rows, lives = self._to_remove.pop()
            scene.remove(rows[scene.arrays.life[rows] == lives])
        for tween in list(self._swarms) if settle else ():
            if all(channel.empty for channel in tween.channels):
                tween.stop()

    def _begin_members(self) -> None:
        for tween in self._swarms:
            for channel in tween.channels:
                rows, times = channel.beginning(self._clock.now[channel.curve.realtime])
                if len(rows):
                    moments = channel.curve.realtime, times
                    self._take_from_swarms(rows, [channel.name], moments, tween._order)
                    self._take_from_singles(rows, [channel.name], moments, tween._order)
                    channel.begin(rows)

    def _take_from_swarms(self, rows: Indices, names: Collection[str], moments: Any, before: float) -> None:
        """`moments` are a clock and a time on it for each row, or None for now."""
        for older in self._swarms:
            for channel in older.channels if older._order < before else ():
                if channel.name and channel.name in names:
                    realtime = channel.curve.realtime
                    channel.hand_over(
                        rows, moments[1] if moments and moments[0] == realtime else self._clock.now[realtime]
                    )

    def _take_from_singles(self, rows: Indices, names: Collection[str], moments: Any, before: float) -> None:
        for position in np.flatnonzero(np.isin(rows, list(self._of_row))).tolist() if self._of_row else ():
            for older in list(self._of_row.get(rows.item(position), ())):
                if older._order < before:
                    older.give_up(
                        names, moments[1].item(position) if moments and moments[0] == older._realtime else None
                    )

    # Following the clock

    def update(self, name: str, at: Any) -> None:
        """Bring one row of a column, or else all of it, up to now."""
        if self._busy:
            return
        if self._swarms:
            self.update_swarms()
        now = self._clock.now
        if self._written.get(name) != now:
            self._busy = True
            for curve, channels in self._singles.get(name, {}).items():
                if type(at) is not int:
                    channels.write(now[curve.realtime])
                elif at in channels.slots:
                    channels.write_one(at, now[curve.realtime])
            self._busy = False
            if type(at) is not int:
                self._written[name] = now.copy()

    def _follow(self) -> None:
        table = self._scene.table
        for tween in list(self._followed):
            tween.write()
        names = {name for name, by_curve in self._singles.items() if any(each.slots for each in by_curve.values())}
        names.update(channel.name for tween in self._swarms for channel in tween.channels)
        if self._clock.now == self._clock.goal:
            for name in list(table.updaters):
                table.defer(name, None)
            if self._swarms:
                self.update_swarms(settle=True)
            for name in names & self._singles.keys():
                self.update(name, None)
            return
        for name in names & STORED.keys() - table.updaters.keys():
            table.defer(name, self)
        if names - STORED.keys() or any(tween.removes for tween in self._swarms):
            self.update_swarms(settle=True)
