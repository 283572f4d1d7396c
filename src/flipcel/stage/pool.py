"""A swarm's own run of rows, and what its sprites are born with."""

from collections.abc import Sized
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import whole
from flipcel.errors import FlipcelError
from flipcel.stage import attributes, events
from flipcel.stage.events import Listeners
from flipcel.stage.table import ALIVE, RESERVED, Indices, Rows, listed, subset

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene


def count_of(given: dict[str, Any], count: int | None) -> int:
    """How many sprites `add_many` is asked for: `count`, or the length of the first array."""
    if count is not None:
        return whole(count, "count", 0)
    for name, value in given.items():
        is_array = isinstance(value, Sized) and np.iterable(value) and not isinstance(value, str)
        if is_array and (name != "tint" or all(np.iterable(each) for each in value)):
            return len(value)
    raise FlipcelError("add_many cannot tell how many sprites to add; give count=, or an array such as x=")


class Pool:
    """`play` holds the sheet, clip, loop and then that `add_many` was given, and `values` its parsed attributes."""

    def __init__(self, scene: "Scene", count: int, play: dict[str, Any], values: dict[str, Any]) -> None:
        self.scene, self.play = scene, play
        self.values = {name: value.copy() for name, value in values.items()}
        self.listeners: Listeners | None = None
        self.rows = scene.make_room(count)
        self._lease = scene.table.reserve(self.rows)
        self.lent: dict[str, NDArray[Any]] = {}
        scene.table.write("order", self.rows, np.arange(scene.added + 1, scene.added + 1 + count))
        scene.added += count
        scene.playback.pools.add(self)

    def lend(self, name: str) -> NDArray[Any]:
        if name not in self.lent:
            empty = self.rows.start == self.rows.stop
            table = self.scene.table
            self.lent[name] = table.column(name)[self.rows] if empty else table.lend(name, self._lease)
        return self.lent[name]

    def fill(self, places: Indices | None, play: dict[str, Any], values: dict[str, Any]) -> None:
        """Start sprites in these empty places, or in all. What `play` and `values` leave out is as at first."""
        scene, table = self.scene, self.scene.table
        rows: Rows = self.rows if places is None else subset(self.rows, places)
        first = self.values if places is None else {n: attributes.part(n, v, places) for n, v in self.values.items()}
        if "scale" in values:
            first = {name: value for name, value in first.items() if not name.startswith("scale")}
        if "clip" in play:
            first = {name: value for name, value in first.items() if name != "frame"}
        merged = {**first, **values}
        track = scene.playback.opening(**{**self.play, **play})
        table.reset(rows)
        table.write("track", rows, track)
        table.states()[rows] = ALIVE | RESERVED
        try:
            attributes.write_at_birth(
                scene, rows, {name: merged[name] for name in attributes.WRITABLE if name in merged}
            )
        except FlipcelError:
            scene.remove(listed(rows))
            raise
        if self.listeners:
            events.listen(scene, listed(rows), lambda _: self.listeners)
