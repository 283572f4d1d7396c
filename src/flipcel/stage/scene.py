"""A stage's sprites: adding and removing them, and the handles that stand for them."""

from typing import Any

import numpy as np

from flipcel.stage import attributes, links
from flipcel.stage.events import Events
from flipcel.stage.playback import Playback
from flipcel.stage.sprite import Sprite
from flipcel.stage.table import ALIVE, DEFAULTS, HANDLED, RESERVED, Indices, Table, listed


class _Indirect:
    """Stands in for a Sprite's `x` or `y` memoryview when the column alone is not the answer."""

    def __init__(self, scene: "Scene", name: str) -> None:
        self.scene, self.name = scene, name

    def __getitem__(self, row: int) -> Any:
        if self.scene.table.get("parent", row) < 0:
            return self.scene.table.get(self.name, row)
        return attributes.read(self.scene, self.name, np.array([row])).item()

    def __setitem__(self, row: int, value: float) -> None:
        if self.scene.table.get("parent", row) < 0:
            self.scene.table.put(self.name, row, value)
        else:
            attributes.write(self.scene, self.name, np.array([row]), attributes.parse(self.name, value, None))


class Scene:
    """`add` and `remove_one` are written out flat, since a game may call them thousands of times a frame."""

    def __init__(self, smooth: bool) -> None:
        self.table = Table()
        self.playback = Playback(self.table, smooth)
        self.events = Events()
        self.handles: list[Sprite | None] = [None] * len(self.table.state)
        self.sockets: dict[str | None, int] = {None: 0}
        """A number for each box that a sprite has been attached at."""
        self.added = 0
        self.removals = 0
        self.shuffled = False
        """Whether rows may be out of the order of adding."""
        self._cache_cells()

    def _cache_cells(self) -> None:
        cells = self.table.cells
        self._xs, self._ys, self._tracks = cells["x"], cells["y"], cells["track"]
        self._starts, self._orders, self._lives = cells["start"], cells["order"], cells["life"]

    def make_room(self, count: int) -> slice:
        first = self.table.find_room(count)
        if first + count > len(self.table.state):
            for pool in self.playback.pools:
                pool.lent.clear()
            self.table.grow(first + count)
            self.handles += [None] * (len(self.table.state) - len(self.handles))
            self._cache_cells()
            self.rebind(self.table.used())
        if first < self.table.end:
            self.shuffled = True
        return slice(first, first + count)

    def add(self, sprite: Sprite, track: int, x: float, y: float) -> None:
        """Give a new handle a row."""
        table = self.table
        row = table.state.find(0, table.first_free)
        if row < 0:
            row = self.make_room(1).start
        try:
            self._xs[row] = x
            self._ys[row] = y
        except (TypeError, ValueError):
            self._xs[row] = attributes.parse("x", x, None)
            self._ys[row] = attributes.parse("y", y, None)
        table.state[row] = ALIVE | HANDLED
        table.first_free = row + 1
        if row < table.end:
            self.shuffled = True
        else:
            table.end = row + 1
        self._tracks[row] = track
        self._starts[row] = self.playback.clock
        self._orders[row] = self.added = self.added + 1
        self.handles[row] = sprite
        sprite._scene = self
        sprite._row = row
        sprite._xs = self._xs
        sprite._ys = self._ys

    def sprite(self, row: int) -> Sprite:
        """The one handle of a living sprite."""
        sprite = self.handles[row]
        if sprite is None:
            sprite = self.handles[row] = Sprite()
            sprite._scene, sprite._row = self, row
            self.table.state[row] |= HANDLED
            self._bind(sprite)
        return sprite

    def rebind(self, rows: Indices | slice) -> None:
        for sprite in self._handles_of(listed(rows)):
            self._bind(sprite)

    def _handles_of(self, rows: Indices) -> list[Sprite]:
        return [self.handles[row] for row in rows[self.table.states()[rows] >= HANDLED].tolist()]

    def _bind(self, sprite: Sprite) -> None:
        table, row = self.table, sprite._row
        sprite._xs, sprite._ys = self._xs, self._ys
        if table.strays or "parent" in table.columns:
            strays = table.strays.get("x", []) + table.strays.get("y", [])
            if table.get("parent", row) >= 0 or any(rows.start <= row < rows.stop for rows, _ in strays):
                sprite._xs, sprite._ys = _Indirect(self, "x"), _Indirect(self, "y")

    def remove_one(self, sprite: Sprite) -> None:
        table, row = self.table, sprite._row
        if table.optional:
            if table.get("parent", row) >= 0 or table.get("carries", row):
                self.remove(np.array([row]))
                return
            self._retire(sprite)
            for name in table.optional:
                table.put(name, row, DEFAULTS[name])
        else:
            self._retire(sprite)
        self._tracks[row] = 0
        self._lives[row] += 1
        self.removals += 1
        table.state[row] &= RESERVED
        if row < table.first_free:
            table.first_free = row

    def remove(self, rows: Indices) -> None:
        """Remove these living sprites, and all that are attached to them."""
        table = self.table
        if not len(rows):
            return
        if "parent" in table.columns:
            rows = np.concatenate([rows, links.descendants(table, rows)])
            links.detach(self, rows)
        for sprite in self._handles_of(rows):
            if sprite._row >= 0:
                self._retire(sprite)
        for name in table.optional:
            table.write(name, rows, DEFAULTS[name])
        table.columns["track"][rows] = 0
        table.columns["life"][rows] += 1
        table.states()[rows] &= RESERVED
        table.first_free = min(table.first_free, int(rows.min()))
        self.removals += 1

    def _retire(self, sprite: Sprite) -> None:
        """Cut a handle loose from its row, with its last values: games often read them after removing it."""
        table, playback, row = self.table, self.playback, sprite._row
        track = playback.tracks.all[self._tracks[row]]
        if table.optional:
            values = {name: table.get(name, row) for name in table.optional}
            if "tint" in values:
                values["tint"] = values["tint"].copy()
            sprite._last = track, playback.playhead(row), values
        else:
            sprite._last = track, playback.clock - self._starts[row], DEFAULTS
        sprite._xs = (sprite._xs[row],)
        sprite._ys = (sprite._ys[row],)
        sprite._row = -1
        self.handles[row] = None

    def living(self) -> Indices:
        """All living sprites, in order of adding."""
        rows: Indices = self.table.read("track", self.table.used()).nonzero()[0]
        return rows[np.argsort(self.table.read("order", rows), kind="stable")] if self.shuffled else rows
