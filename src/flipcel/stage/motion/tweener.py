"""Keeping a scene's tweened values up to date, and settling which tween has each attribute."""

from collections.abc import Collection, Iterator
from math import inf
from typing import Any, Protocol

import numpy as np

from flipcel.stage.motion.curves import Curve
from flipcel.stage.motion.single_channels import ColumnChannel, ObjectChannel, Trip
from flipcel.stage.motion.swarm_channel import SwarmChannel
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import STORED
from flipcel.stage.store.rows import Indices, Mask


class OfOne(Protocol):
    key: int
    """Its sprite's row, or else a negative number that stands for its object."""
    _order: int
    _realtime: bool

    def give_up(self, names: Collection[str], time: float | None = None) -> None: ...


class OfSwarm(Protocol):
    channels: list[SwarmChannel]
    removes: bool
    _order: int

    def stop_if_empty(self) -> None: ...


class Tweener:
    """Columns are written at the end of each step. A callback within one finds them written when it uses them.

    The members of a swarm begin with no place in the queue: each update works out who began when since the last.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene, self._clock = scene, scene.clock
        self._singles: dict[int, list[OfOne]] = {}
        self._swarms: list[OfSwarm] = []
        self._columns: dict[str, ColumnChannel] = {}
        self.followed: dict[ObjectChannel, None] = {}
        """These are written whenever time moves."""
        self._to_remove: list[tuple[Indices, Any]] = []
        self._swarms_written: object = None
        self._busy = False
        """While it writes columns itself, their use must not call it again."""
        self._clock.followers[self._follow] = None

    @classmethod
    def of(cls, scene: Scene) -> "Tweener":
        scene.tweener = scene.tweener or cls(scene)
        return scene.tweener

    # Tweens of one thing

    def enter(self, tween: OfOne) -> None:
        self._singles.setdefault(tween.key, []).append(tween)

    def leave(self, tween: OfOne) -> None:
        tweens = self._singles[tween.key]
        tweens.remove(tween)
        if not tweens:
            del self._singles[tween.key]

    def add_to_column(self, name: str, row: int, curve: Curve, trip: Trip) -> None:
        if name not in self._columns:
            self._columns[name] = ColumnChannel(self._scene, name)
        self._columns[name].add(row, curve, trip)

    def drop_from_column(self, name: str, row: int, time: float | None) -> None:
        busy, self._busy = self._busy, True
        try:
            self._columns[name].drop(row, time)
        finally:
            self._busy = busy

    def catch_up(self, row: int) -> bool:
        """Bring swarms up to now if a sprite may be in one, and say whether it may."""
        for tween in self._swarms:
            for channel in tween.channels:
                if row in channel.span:
                    self.update_swarms()
                    return True
        return False

    def claim(self, key: int, names: Collection[str], order: float) -> None:
        """Take attributes of one thing from the tweens that were made before `order`."""
        if self.catch_up(key):
            self._take_from_swarms(np.array([key]), names, order)
            self.settle()
        for other in list(self._singles.get(key, ())):
            if other._order < order:
                other.give_up(names)

    def release(self, rows: Indices, names: Collection[str]) -> None:
        """End all tweening of these attributes of these sprites."""
        if len(rows) == 1:
            self.claim(rows.item(0), names, inf)
        else:
            self.update_swarms()
            self._take_from_swarms(rows, names, inf)
            self._take_from_singles(rows, names, inf)
            self.settle()

    # Tweens of swarms

    def contested(self, channel: SwarmChannel) -> Mask:
        """Which members of a new channel may have to take its attribute from another tween."""
        rivals = [older.rows for older in self._older_channels([channel.name], inf)]
        return np.isin(channel.rows, np.concatenate([np.array(list(self._singles), np.int64), *rivals]))

    def enter_swarm(self, tween: OfSwarm) -> None:
        self.update_swarms()
        self._swarms.append(tween)
        self.settle()

    def leave_swarm(self, tween: OfSwarm) -> None:
        self.update_swarms()
        self._swarms.remove(tween)

    def settle(self, _: None = None) -> None:
        """Stop the tweens that have lost all their members. It is called only at moments that no step size changes."""
        self._swarms_written = None
        self.update_swarms()
        for tween in list(self._swarms):
            tween.stop_if_empty()

    def remove_ended(self) -> None:
        """Carry out `then=REMOVE`."""
        while self._to_remove:
            rows, lives = self._to_remove.pop()
            self._scene.remove(rows[self._scene.arrays.life[rows] == lives])

    def update_swarms(self) -> None:
        scene, now = self._scene, self._clock.now
        if self._busy or not self._swarms or self._swarms_written == (moment := (*now, scene.removals)):
            return
        self._busy, self._swarms_written = True, moment
        try:
            for column in self._columns.values() if scene.cells.attached else ():
                column.write()  # A child's place depends on its parent's.
            with np.errstate(all="ignore"):  # A start may be infinite.
                self._begin_members()
                for tween in self._swarms:
                    for channel in tween.channels:
                        if len(ended := channel.write(now[channel.curve.realtime])) and tween.removes:
                            self._to_remove.append((ended, scene.arrays.life[ended]))
        finally:
            self._busy = False

    def _begin_members(self) -> None:
        now, channels = self._clock.now, [(each, tween._order) for tween in self._swarms for each in tween.channels]
        # With those that are overtaken as they wait left out, each row's channels begin in order of age.
        for channel, order in reversed(channels):
            channel.forget_removed()
            if new := channel.beginning(now[channel.curve.realtime]):
                for older in self._older_channels([channel.name], order):
                    if older.curve.realtime == channel.curve.realtime and older.beginning(now[older.curve.realtime]):
                        older.cancel(channel.rows[new], channel.begins[new])
        for channel, order in channels:
            if new := channel.beginning(now[channel.curve.realtime]):
                if channel.name:
                    moments = channel.curve.realtime, channel.begins[new]
                    self._take_from_swarms(channel.rows[new], [channel.name], order, moments)
                    self._take_from_singles(channel.rows[new], [channel.name], order, moments)
                channel.begin(new)

    def _older_channels(self, names: Collection[str], order: float) -> Iterator[SwarmChannel]:
        older = (tween for tween in self._swarms if tween._order < order)
        return (channel for tween in older for channel in tween.channels if channel.name and channel.name in names)

    def _take_from_swarms(self, rows: Indices, names: Collection[str], order: float, moments: Any = None) -> None:
        """`moments` are a clock and a time on it for each row. Without them, or on the other clock, it happens now."""
        for older in self._older_channels(names, order):
            if len(rows) and rows.min() < older.span.stop and rows.max() >= older.span.start:
                realtime = older.curve.realtime
                older.hand_over(rows, moments[1] if moments and moments[0] == realtime else self._clock.now[realtime])

    def _take_from_singles(self, rows: Indices, names: Collection[str], order: float, moments: Any = None) -> None:
        for position in np.flatnonzero(np.isin(rows, list(self._singles))).tolist() if self._singles else ():
            for older in list(self._singles.get(rows.item(position), ())):
                if older._order < order:
                    same_clock = moments and moments[0] == older._realtime
                    older.give_up(names, moments[1].item(position) if same_clock else None)

    # Following the clock

    def update(self, name: str, at: Any) -> None:
        """Bring one row of a column, or else all of it, up to now."""
        if self._busy:
            return
        if type(at) is not int:
            self.update_swarms()
        elif self._swarms:
            self.catch_up(at)
        if (column := self._columns.get(name)) and (type(at) is not int or at in column.rows):
            self._busy = True
            try:
                column.write_one(at) if type(at) is int else column.write()
            finally:
                self._busy = False

    def _follow(self) -> None:
        table, now = self._scene.table, self._clock.now
        if now == self._clock.goal:
            for name in list(table.updaters):
                table.defer(name, None)
            self.update_swarms()
            for column in self._columns.values():
                column.write()
        else:
            for name, column in self._columns.items():
                if column.rows and name not in table.updaters:
                    table.defer(name, self)
            for tween in self._swarms:
                for channel in tween.channels:
                    if channel.name in STORED and channel.name not in table.updaters:
                        table.allocate(channel.name)
                        table.defer(channel.name, self)
                    if not channel.can_wait or (tween.removes and channel.next_end <= now[channel.curve.realtime]):
                        self.update_swarms()
        if self._to_remove:
            self.remove_ended()
        for each in list(self.followed) if self.followed else ():
            if each in self.followed:
                each.write(now[each.curve.realtime])
