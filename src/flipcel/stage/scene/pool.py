"""A swarm's own run of rows, and what its sprites are born with."""

from collections.abc import Callable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import whole
from flipcel.errors import FlipcelError
from flipcel.playback.events import Listeners
from flipcel.stage.scene import attributes
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, COLORS
from flipcel.stage.store.parsing import in_order, part
from flipcel.stage.store.rows import Indices, Rows, listed, subset
from flipcel.stage.store.table import ALIVE, RESERVED


def count_of(given: dict[str, Any], count: int | None) -> int:
    """How many sprites `add_many` is asked for: `count`, or the length of the first array."""
    if count is not None:
        return whole(count, "count", 0)
    for name, value in given.items():
        is_array = isinstance(value, Sized) and np.iterable(value) and not isinstance(value, str)
        is_array &= name != "effect" or isinstance(value, np.ndarray)
        if is_array and (name not in COLORS or all(np.iterable(each) for each in value)):
            return len(value)
    raise FlipcelError("add_many cannot tell how many sprites to add; give count=, or an array such as x=")


class Pool:
    """`play` holds the sheet, clip, loop and then that `add_many` was given, and `values` its parsed attributes."""

    def __init__(self, scene: Scene, count: int, play: dict[str, Any], values: dict[str, Any]) -> None:
        self.scene, self.play = scene, play
        self.values = {name: value.copy() for name, value in values.items()}
        self.listeners: Listeners | None = None
        self.attach_places: Callable[[Indices], None] | None = None
        """Once the whole swarm has been attached, this attaches the sprites in some of its places again."""
        self.children: dict[Pool, None] = {}
        """The swarms that have been attached to this one, place for place."""
        self.on_spawn: dict[str, Callable[[Indices], object]] = {}
        """What `collide` and `auto_play` on the whole swarm do to the rows of later members."""
        self.rows = scene.make_room(count)
        self._lease = scene.table.reserve(self.rows)
        self.lent: dict[str, NDArray[Any]] = {}
        self.births: Indices | None = None
        """For each place, how many sprites had been spawned before its own. It is made at the first `spawn`."""
        self._spawned = 0
        scene.arrays.order[self.rows] = np.arange(scene.clock.created + 1.0, scene.clock.created + 1 + count)
        scene.clock.created += count
        scene.pools.add(self)

    def lend(self, name: str) -> NDArray[Any]:
        if name not in self.lent:
            self.lent[name] = self.scene.table.lend(name, self._lease)
        elif name in self.scene.table.updaters:
            self.scene.table.refresh(name, None)
        return self.lent[name]

    def oldest(self, rows: Indices, count: int) -> Indices:
        """Those of these rows whose sprites were spawned first."""
        if self.births is None:
            return rows[:count]
        return rows[np.argsort(self.births[rows - self.rows.start], kind="stable")[:count]]

    def spawn(self, places: Indices, play: dict[str, Any], values: dict[str, Any]) -> None:
        self.fill(places, play, values)
        if self.births is None:
            self.births = np.zeros(self.rows.stop - self.rows.start, np.intp)
        self.births[places] = np.arange(self._spawned + 1, self._spawned + 1 + len(places))
        self._spawned += len(places)
        for call in self.on_spawn.values():
            call(subset(self.rows, places))
        for pool in self, *self.children:
            if pool.attach_places:
                pool.attach_places(places)
        if self.attach_places:  # The place that `spawn` was given counts for more than the offset.
            for name in values.keys() & {"x", "y"}:
                attributes.write(self.scene, name, subset(self.rows, places), values[name])

    def fill(self, places: Indices | None, play: dict[str, Any], values: dict[str, Any]) -> None:
        """Start sprites in these empty places, or in all. What `play` and `values` leave out is as at first."""
        scene, table = self.scene, self.scene.table
        rows: Rows = self.rows if places is None else subset(self.rows, places)
        overruled = {axis for name in values for axis in BOTH.get(name, ())} | ({"frame"} if "clip" in play else set())
        first = {n: v if places is None else part(v, places) for n, v in self.values.items() if n not in overruled}
        merged = {**first, **values}
        track = scene.opening(**{**self.play, **play})
        table.reset(rows)
        for name in {"x", "y"} - merged.keys():
            scene.arrays.put(name, rows, 0.0)
        table.states()[rows] = ALIVE | RESERVED
        try:
            attributes.write_at_birth(scene, rows, track, {name: merged[name] for name in in_order(merged)})
        except FlipcelError:
            scene.remove(listed(rows))
            raise
        if self.listeners:
            scene.swarm_playback.listen(rows, self.listeners, True)
