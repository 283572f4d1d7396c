"""Which sprites a `Sprites` stands for, and their attributes as arrays."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays
from flipcel.playback.events import Listeners
from flipcel.playback.timing import Timing
from flipcel.playback.track import Track
from flipcel.sheet import Sheet
from flipcel.stage.animation.swarm_playback import SwarmPlayback
from flipcel.stage.handles.handle import Handle, check_same_stage
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.scene import attributes
from flipcel.stage.scene.pool import Pool
from flipcel.stage.scene.row_handle import LastValues
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, COLORS, STORED, WRITABLE, ManyRows
from flipcel.stage.store.parsing import parse, part
from flipcel.stage.store.rows import Indices, Mask, Rows, count, listed, subset
from flipcel.stage.store.table import DEFAULTS
from flipcel.stage.store.write_back import WriteBackArray

ALL = slice(None)
_WHEN_REMOVED = DEFAULTS | dict.fromkeys(["clip", "action", "sheet", "kind", "effect"])
_WHEN_REMOVED |= {"frame": -1, "tint": 255, "blend": "normal"}


class _OutOfRange(FlipcelError, IndexError):
    pass


@cache
def _no_scene() -> Scene:
    """For groups with no members, which can change nothing in it."""
    return Scene(False, Sprite)


class Members(ManyRows, Handle):
    """The base of `Sprites`, which adds the methods that act on them."""

    __slots__ = ("_lives", "_pool", "_removals", "_rows", "_scene")
    _place = None
    _rows: Rows
    """A slice for a whole swarm, whose members are whoever fills its places."""
    _lives: NDArray[np.int32]
    """Otherwise each row's `life` when it was chosen: a later sprite in the same row is no member."""
    _removals: int
    _pool: Pool | None

    def __init__(self, sprites: Iterable[Sprite] = ()) -> None:
        members = list(sprites) if np.iterable(sprites) else [sprites]
        try:
            scene = members[0]._scene if members else _no_scene()
            rows = [member._row for member in members if member._scene is scene]
        except AttributeError:
            rows = []
        for member in members if len(rows) < len(members) else ():
            if not isinstance(member, Sprite):
                raise FlipcelError(f"Sprites groups Sprite objects, not {member!r}")
            check_same_stage(members[0], member, "Sprites")
        chosen = np.fromiter(rows, np.intp, len(rows))
        self._choose(scene, np.maximum(chosen, 0), None)
        if np.count_nonzero(removed := chosen < 0):
            self._lives[removed] -= 1
            self._removals = -1

    @classmethod
    def _of(cls, scene: Scene, rows: Rows, pool: Pool | None = None) -> Self:
        sprites = cls.__new__(cls)
        sprites._choose(scene, rows, pool)
        return sprites

    def _choose(self, scene: Scene, rows: Rows, pool: Pool | None) -> None:
        self._scene, self._rows, self._pool, self._removals = scene, rows, pool, scene.removals
        if not isinstance(rows, slice):
            self._lives = scene.arrays.life[rows]

    @property
    def _whole_swarm(self) -> Pool | None:
        """Its pool, if this is all of it."""
        return self._pool if isinstance(self._rows, slice) else None

    def __len__(self) -> int:
        return count(self._rows)

    def _count(self) -> int:
        return len(self)

    def _current(self) -> Mask | None:
        """Which rows have had no removal since they were chosen; None if all."""
        if isinstance(self._rows, slice) or self._removals == self._scene.removals:
            return None
        current: Mask = self._scene.arrays.life[self._rows] == self._lives
        return current

    @property
    def alive(self) -> Mask:
        """Which members have not been removed."""
        alive = self._alive()
        alive.flags.writeable = False
        return alive

    def _alive(self) -> Mask:
        alive: Mask = self._scene.arrays.track[self._rows] != 0
        if (current := self._current()) is not None:
            alive &= current
        return alive

    def _members(self) -> tuple[Indices, Indices | slice]:
        alive = self._alive()
        if np.count_nonzero(alive) == len(alive):
            return listed(self._rows), ALL
        positions = alive.nonzero()[0]
        return subset(self._rows, positions), positions

    def _targets(self) -> tuple[Rows, Indices | slice]:
        """Like `_members`, for a change that is harmless to empty rows."""
        return (self._rows, ALL) if self._current() is None else self._members()

    def _is_column(self, name: str) -> bool:
        """Whether the attribute is exactly a run of a column."""
        if name not in STORED or not isinstance(self._rows, slice):
            return False
        scene = self._scene
        if name == "flip_x":
            return not scene.tracks.mirrors  # Else a write must be noticed, so that `play` does not undo it.
        return name not in ("x", "y") or not scene.arrays.attached or arrays.all(scene.arrays.parent[self._rows] < 0)

    def _read(self, name: str) -> Any:
        if self._pool and self._is_column(name):
            return self._pool.lend(name)
        if name == "facing":
            return tuple(self._gather(name).T)
        if name in WRITABLE:
            return WriteBackArray.of(lambda: self._gather(name), lambda values, at: self[at]._write(name, values[at]))
        values = self._gather(name)
        values.flags.writeable = False
        return values

    def _special(self, name: str, rows: Rows) -> dict[int, Sprite]:
        """By position, those of these rows that must be written one by one, as a text must be for its `sheet`."""
        scene = self._scene
        if self._pool or not scene.composites:
            return {}
        rows = listed(rows)
        found = {at: scene.sprite(rows.item(at)) for at in np.flatnonzero(scene.arrays.composite[rows]).tolist()}
        return {
            at: sprite
            for at, sprite in found.items()
            if scene.overrides(sprite, name) or scene.overrides(sprite, "_write")
        }

    def _gather(self, name: str) -> NDArray[Any]:
        name = BOTH.get(name, [name])[0]
        rows, positions = self._members()
        living = attributes.read(self._scene, name, rows)
        if positions is ALL:
            return living
        values = np.full((len(self), *living.shape[1:]), _WHEN_REMOVED.get(name, 0), living.dtype)
        if self._pool and name in ("x", "y"):
            values[:] = getattr(self._scene.arrays, name)[self._rows]  # An empty place remembers where it was.
        values[positions] = living
        return values

    def _write(self, name: str, value: object) -> None:
        whole_swarm = self._whole_swarm
        if whole_swarm and value is whole_swarm.lent.get(name, ALL) and name != "flip_x":
            return  # The second half of `swarm.x += v`.
        if name == "sheet" and isinstance(value, np.ndarray) and value.shape == (len(self),):
            alive = self.alive
            self[alive]._write(name, list(value[alive]))
            return
        values = parse(name, value, len(self))
        rows, positions = (self._rows, ALL) if self._is_column(name) else self._members()
        values = part(values, positions)
        if special := self._special(name, rows):
            for position, sprite in special.items():
                each = np.asarray(part(values, position)).item()
                setattr(sprite, name, tuple(each.to_bytes(4, "little")) if name in COLORS else each)
            plain = np.delete(np.arange(count(rows)), list(special))
            rows, values = subset(rows, plain), part(values, plain)
        attributes.write(self._scene, name, rows, values)
        if whole_swarm and name == "sheet" and isinstance(value, Sheet):
            whole_swarm.play["sheet"] = value

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Sprite: ...
    @overload
    def __getitem__(self, key: slice | ArrayLike) -> Self: ...
    def __getitem__(self, key: object) -> Sprite | Self:
        """A member by position; or some, by a slice, a mask or an array of positions."""
        if isinstance(key, int | np.integer):
            return self._member(int(key))
        positions = self._positions(key)
        chosen = self._of(self._scene, subset(self._rows, positions), self._pool)
        if self._current() is not None:
            chosen._lives, chosen._removals = self._lives[positions], self._removals
        return chosen

    def _positions(self, key: object) -> Indices:
        if isinstance(key, slice):
            return np.arange(*key.indices(len(self)))
        keys = np.asarray(key[0] if isinstance(key, tuple) and len(key) == 1 else key)
        if keys.dtype == np.bool_ and keys.shape == (len(self),):
            return keys.nonzero()[0]
        if keys.ndim != 1 or (keys.size and keys.dtype.kind not in "iu"):
            raise FlipcelError(
                f"choose among {len(self)} sprites by positions, or by a mask of that length, "
                f"not by {keys.dtype} of shape {keys.shape}"
            )
        keys = keys.astype(np.intp)
        self._check_position(keys.min(initial=0) if keys.size else None)
        self._check_position(keys.max(initial=0) if keys.size else None)
        return np.where(keys < 0, keys + len(self), keys)

    def _check_position(self, position: int | None) -> None:
        if position is not None and not -len(self) <= position < len(self):
            raise _OutOfRange(f"no sprite {position} among {len(self)}; positions count from 0")

    def _member(self, position: int) -> Sprite:
        self._check_position(position)
        scene, rows, position = self._scene, self._rows, position % len(self)
        row = rows.start + position if isinstance(rows, slice) else rows.item(position)
        if scene.cells.track[row] and (isinstance(rows, slice) or scene.cells.life[row] == self._lives[position]):
            return scene.sprite(row)
        sprite, last = Sprite(), LastValues()
        sprite._scene, sprite._row, sprite._cells, sprite._place = scene, -1, last, last
        track = Track(self._pool.play["sheet"] if self._pool else scene.tracks.blank)
        last.played = track, Timing(track), 0.0
        if self._pool:
            last.x, last.y = (scene.cells.x[row],), (scene.cells.y[row],)
        return sprite

    def __iter__(self) -> Iterator[Sprite]:
        # Handles are made first, so that a member removed during the loop is skipped even if its row is reused.
        members = [self._scene.sprite(row) for row in self._members()[0].tolist()]
        return (member for member in members if member._row >= 0)

    def _playback(self) -> SwarmPlayback:
        return self._scene.swarm_playback

    def _at(self) -> Indices:
        return self._members()[0]

    def _on_spawn(self, name: str, call: Callable[[Any], object] | None) -> None:
        if pool := self._whole_swarm:
            pool.on_spawn.pop(name, None)
            if call:
                pool.on_spawn[name] = call

    def _sheets(self) -> list[Sheet]:
        return self._scene.swarm_playback.sheets(self._at()) + ([self._pool.play["sheet"]] if self._pool else [])

    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None:
        rows = self._at()
        old = np.full(len(rows), self._scene.arrays.listeners[rows], object).tolist()
        changed = {each: change(each) for each in set(old)}
        new = np.array([changed[each] for each in old], object)
        self._scene.swarm_playback.listen(rows, new, new.astype(np.bool_))
        if self._pool and isinstance(self._rows, slice):
            self._pool.listeners = change(self._pool.listeners)
