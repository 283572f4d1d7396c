"""A stage's sprites: adding and removing them, and the handles that stand for them."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, Protocol

import numpy as np

from flipcel.effects.effect import Definition, chain_of
from flipcel.numeric import scalars
from flipcel.playback.clock import Clock
from flipcel.playback.playback import Playback
from flipcel.playback.track import Then, Track, check_sheet
from flipcel.sheet import Clip, Sheet
from flipcel.stage.animation.art import Art
from flipcel.stage.animation.cel_tables import StageTracks
from flipcel.stage.animation.swarm_playback import SwarmPlayback
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import World, of_rows
from flipcel.stage.scene.pieces import DrawsPieces
from flipcel.stage.scene.row_handle import LastValues, RowHandle
from flipcel.stage.store.options import Number
from flipcel.stage.store.parsing import check_kind, parse_one
from flipcel.stage.store.rows import Indices
from flipcel.stage.store.table import ALIVE, HANDLED, RESERVED, Table

_SPARE_BYTES = 2 << 20
_STEPS_BETWEEN_TIDYING = 60
_FEW = 8
# These go round a handle's `__setattr__`, which takes three times as long.
_set_scene, _set_row, _set_cells, _set_place = (
    vars(RowHandle)[name].__set__ for name in ("_scene", "_row", "_cells", "_place")
)


class Kinds:
    """Number 0 is for sprites with no kind."""

    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self._numbers: dict[str | None, int] = {None: 0}

    def number(self, kind: str | None) -> int:
        check_kind(kind)
        if kind not in self._numbers:
            self._numbers[kind] = len(self.names)
            self.names.append(str(kind))
        return self._numbers[kind]


class Spawner(Protocol):
    """A swarm's pool, as its scene knows it."""

    play: dict[str, Any]
    lent: dict[str, Any]


class _AttachedAxis:
    """Stands in for the `x` or `y` cells of attached sprites. It cannot be written, so writes take the long way."""

    def __init__(self, world: World, axis: int) -> None:
        self._world, self._axis = world, axis

    def __getitem__(self, row: int) -> float:
        return pose(scalars, self._world, row, True, False)[self._axis]


class _AttachedPlaces:
    def __init__(self, world: World) -> None:
        self.x, self.y = _AttachedAxis(world, 0), _AttachedAxis(world, 1)


class Scene:
    """`add` and `remove_one` are written out flat, since a game may call them thousands of times a frame."""

    def __init__(self, smooth: bool, new_handle: type[RowHandle]) -> None:
        self.table, self.clock, self.art = Table(), Clock(), Art(smooth)
        self.cells, self.arrays = self.table.cells, self.table.arrays
        self.tracks = tracks = StageTracks(self.art, self.cells.use)
        self.playback = Playback(self.cells, tracks, self.clock, self.sprite, self._remove_row)
        self.swarm_playback = SwarmPlayback(self.table, tracks, self.playback, self.remove)
        self.one = World(self.cells, tracks, tracks.slots.cells, self.art.cels.cells, self.clock.now)
        self.many = World(self.arrays, tracks.arrays, tracks.slots.arrays, self.art.cels.arrays, self.clock.now)
        self.many.one = self.one
        self.handles: list[Any] = [None] * len(self.table.state)
        self.composites: dict[int, DrawsPieces] = {}
        self.pools: weakref.WeakSet[Spawner] = weakref.WeakSet()
        self.removals = 0
        self.shuffled = False
        """Whether rows may be out of the order of adding."""
        self.tweener: Any = None
        """Made by `motion` at the first tween."""
        self.bodies: Any = None
        """Made by `bodies` when the first sprite needs it."""
        self.kinds = Kinds()
        self.effect_definitions: set[tuple[Definition, ...]] = set()
        """Those of each chain of effects that a sprite has been given. They bound how far any draws."""
        self.obstacles: dict[object, Any] = {}
        """For `moving` to keep what it has made of the things that sprites move against."""
        self.last_solids: dict[int, Any] = {}
        """What the `solids` column stands for. See `moving/rows.py`."""
        self.last_solids_in_use = 0
        self.after_advance: dict[Hashable, Callable[[], None]] = {}
        """Calls to make once, when time has next passed."""
        self._new_handle, self._attached_places = new_handle, _AttachedPlaces(self.one)
        self._tidy_bytes = self._tidy_wait = 0

    # Adding

    def opening(self, sheet: Sheet, clip: str | Clip | None, loop: bool | None, then: Then) -> int:
        """The number of the track that a new sprite starts on."""
        self.take_on(sheet)
        number = self.tracks.number(Track(sheet).played(clip, loop, then, restart=True)[0])
        if not isinstance(clip, Clip) and not isinstance(then, Clip):
            self.tracks.openings[sheet, clip, loop, then] = number
        return number

    def blank_track(self) -> int:
        """The track of a sprite with no picture of its own."""
        return self.tracks.openings.get((self.tracks.blank, None, None, None)) or self.opening(
            self.tracks.blank, None, None, None
        )

    def take_on_effects(self, effects: object) -> int:
        """Check what a sprite's `effect` is given, and return its `effect_id`."""
        self.effect_definitions.add(tuple([each._definition for each in chain_of(effects)]))
        return 0 if effects is None else id(effects)

    def take_on(self, sheet: Sheet) -> None:
        """Get ready to show a sheet."""
        check_sheet(sheet)
        if sheet not in self.tracks.of_sheet:
            self.tidy(steps=0)
            sheet.watchers.add(self.swarm_playback)

    def make_room(self, count: int) -> slice:
        first = self.table.find_room(count)
        if first + count > len(self.table.state):
            for pool in self.pools:
                pool.lent.clear()
            self.table.grow(first + count)
            self.handles += [None] * (len(self.table.state) - len(self.handles))
        if first < self.table.end:
            self.shuffled = True
        return slice(first, first + count)

    def add(self, sprite: RowHandle, track: int, x: Number, y: Number) -> None:
        """Give a new handle a row."""
        table, cells, clock = self.table, self.cells, self.clock
        row = table.state.find(0, table.first_free)
        if row < 0:
            row = self.make_room(1).start
        try:
            cells.x[row] = x
            cells.y[row] = y
        except (TypeError, ValueError):
            cells.x[row], cells.y[row] = parse_one("x", x), parse_one("y", y)
        table.state[row] = ALIVE | HANDLED
        table.first_free = row + 1
        if row < table.end:
            self.shuffled = True
        else:
            table.end = row + 1
        cells.order[row] = clock.created = clock.created + 1
        self.handles[row] = sprite
        _set_scene(sprite, self)
        _set_row(sprite, row)
        _set_cells(sprite, cells)
        _set_place(sprite, cells)
        tracks = self.tracks
        if tracks.follows[track] or tracks.mirrored[track] > 0 or self.playback.reversed:
            self.playback.begin(row, track)
        else:
            cells.track[row] = track
            cells.start[row] = clock.now[0]

    # Handles

    def sprite(self, row: int) -> Any:
        """The one handle of a living sprite."""
        sprite = self.handles[row]
        if sprite is None:
            sprite = self.handles[row] = self._new_handle()
            sprite._scene, sprite._row, sprite._cells = self, row, self.cells
            self.table.state[row] |= HANDLED
            self.rebind(sprite)
        return sprite

    def overrides(self, sprite: RowHandle, name: str) -> bool:
        """Whether a kind of sprite has an attribute of that name of its own, as a text has its `sheet`."""
        return getattr(type(sprite), name) is not getattr(self._new_handle, name)

    def handles_of(self, rows: Indices) -> list[RowHandle]:
        return [self.handles[row] for row in rows[self.table.states()[rows] >= HANDLED].tolist()]

    def rebind(self, sprite: RowHandle) -> None:
        """Follow a change of a sprite's parent."""
        sprite._place = self._attached_places if self.cells.parent[sprite._row] >= 0 else self.cells

    def living(self) -> Indices:
        """All living sprites, in order of adding."""
        return self.in_order(self.swarm_playback.living())

    def of_kind(self, number: int) -> Indices:
        """The living sprites of a kind, in order of rows."""
        rows: Indices = (self.table.column("kind_number")[: self.table.end] == number).nonzero()[0]
        return rows

    def in_order(self, rows: Indices) -> Indices:
        """Some rows, by when their sprites were added."""
        return rows[np.argsort(self.arrays.order[rows], kind="stable")] if self.shuffled else rows

    def descendants(self, rows: Indices) -> Indices:
        """The rows attached to these, directly or not, other than themselves."""
        if not np.any(self.arrays.carries[rows]):
            return rows[:0]
        parent = self.arrays.parent[self.table.used()]
        seen = np.zeros(len(parent) + 1, np.bool_)  # The extra place is for parent -1.
        seen[rows] = True
        children = (parent >= 0).nonzero()[0]
        found = [rows[:0]]
        while len(new := children[seen[parent[children]] & ~seen[children]]):
            seen[new] = True
            found.append(new)
        return np.concatenate(found)

    # Removing

    def remove_one(self, sprite: RowHandle) -> None:
        """Remove a living sprite, and all that is attached to it."""
        table, cells, row = self.table, self.cells, sprite._row
        if cells.attached and cells.carries[row]:
            children = (self.arrays.parent[table.used()] == row).nonzero()[0]
            if len(children) > _FEW:
                self.remove(children)
            else:
                for child in children.tolist():
                    self._remove_row(child)
        last = self._retire(sprite)
        for name, column, default in table.optional:
            if (value := column[row]) != default:
                setattr(last, name, (value,))
                column[row] = default
        cells.track[row] = 0
        cells.life[row] += 1
        self.removals += 1
        table.state[row] &= RESERVED
        if row < table.first_free:
            table.first_free = row
        if cells.awaited:
            for call in list(last.on_remove[0] or ()):  # type: ignore[attr-defined]
                call()

    def call_on_remove(self, row: int, call: Callable[[], object]) -> None:
        """Have a function called just after a living sprite is removed."""
        if (calls := self.cells.on_remove[row]) is None:
            self.cells.put("on_remove", row, calls := {})
        calls[call] = None

    def forget_on_remove(self, row: int, call: Callable[[], object]) -> None:
        if calls := self.cells.on_remove[row]:
            calls.pop(call, None)

    def _remove_row(self, row: int) -> None:
        self.remove_one(self.sprite(row))

    def remove(self, rows: Indices) -> None:
        """Remove these living sprites, and all that are attached to them."""
        table, arrays = self.table, self.arrays
        if not len(rows):
            return
        for name in list(table.updaters):
            table.refresh(name, None)  # A swarm's empty slots remember their places.
        if arrays.attached:
            rows = np.concatenate([rows, self.descendants(rows)])
            with np.errstate(all="ignore"):
                x, y = of_rows(pose, self.many, rows, False)[:2]
            arrays.x[rows], arrays.y[rows], arrays.parent[rows] = x, y, -1
        calls = [call for each in arrays.on_remove[rows].tolist() if each for call in each] if arrays.awaited else []
        for sprite in self.handles_of(rows):
            if (row := sprite._row) >= 0:
                sprite._place = self.cells
                vars(self._retire(sprite)).update((name, (column[row],)) for name, column, _ in table.optional)
        table.reset(rows)
        arrays.track[rows] = 0
        arrays.life[rows] += 1
        table.states()[rows] &= RESERVED
        table.first_free = min(table.first_free, int(rows.min()))
        self.removals += 1
        for call in calls:
            call()

    def _retire(self, sprite: RowHandle) -> LastValues:
        """Cut a handle loose from its row, with its last values: games often read them after removing it."""
        cells, tracks, row, place, last = self.cells, self.tracks, sprite._row, sprite._place, LastValues()
        number = cells.track[row]
        time = self.playback.exact(row) if cells.paced else self.clock.now[0] - cells.start[row]
        last.played = tracks.all[number], tracks.timing[number], time
        last.x = (place.x[row],)
        last.y = (place.y[row],)
        if place is not cells:
            cells.x[row], cells.y[row] = last.x + last.y
        if cells.composed:
            self.composites.pop(row, None)
        _set_cells(sprite, last)
        _set_place(sprite, last)
        _set_row(sprite, -1)
        self.handles[row] = None
        return last

    # Freeing art

    def wanted_art(self) -> list[Hashable]:
        """The sheets that sprites show or that swarms would spawn with, and whatever composites draw from."""
        sheets = self.swarm_playback.sheets(self.table.used()) + [pool.play["sheet"] for pool in self.pools]
        return list(dict.fromkeys([*sheets, *(owner for each in self.composites.values() for owner in each._owners())]))

    def tidy(self, steps: int = 1) -> None:
        """Now and then, free the art that nothing shows, once it outweighs what is in use."""
        art = self.art
        self._tidy_wait -= steps
        if art.total_bytes > _SPARE_BYTES and (
            self._tidy_wait < 0 or art.total_bytes > self._tidy_bytes + _SPARE_BYTES
        ):
            wanted = self.wanted_art()
            if art.total_bytes > 2 * sum(art.bytes[owner] for owner in wanted) + _SPARE_BYTES:
                self.free_art(wanted)
            self._tidy_bytes, self._tidy_wait = art.total_bytes, _STEPS_BETWEEN_TIDYING

    def free_art(self, wanted: list[Hashable]) -> None:
        for owner in self.art.bytes.keys() - wanted:
            if isinstance(owner, Sheet):
                self.tracks.release_sheet(owner)
            else:
                self.art.release(owner)
