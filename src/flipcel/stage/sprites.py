"""A handle on many sprites."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.arguments import whole
from flipcel.errors import FlipcelError
from flipcel.sheet import Clip, Sheet
from flipcel.stage import attributes, hitting, links
from flipcel.stage.events import Listeners
from flipcel.stage.gathered import Gathered
from flipcel.stage.handle import Handle, check_same_stage
from flipcel.stage.pool import Pool
from flipcel.stage.pose import Pose
from flipcel.stage.scene import Scene
from flipcel.stage.sprite import Sprite
from flipcel.stage.table import DEFAULTS, Floats, Indices, Mask, Rows, listed, subset
from flipcel.stage.track import Then, Track

_ALL = slice(None)
_WHEN_REMOVED = {"clip": None, "sheet": None, "frame": -1, "time": 0.0, "finished": False}


class _OutOfRange(FlipcelError, IndexError):
    pass


class Sprites(Handle[Floats, Mask]):
    """Many sprites of one stage: a swarm from `add_many`, a part of one, or any that are grouped here.

    It keeps its length and order for life. Removed members are skipped, also when iterating.
    """

    __slots__ = ("_lives", "_pool", "_removals", "_rows", "_scene")
    _rows: Rows
    """A slice for a whole swarm, whose members are whoever fills its places."""
    _lives: NDArray[np.uint32]
    """Otherwise each row's `life` when it was chosen: a later sprite in the same row is no member."""
    _removals: int
    _pool: Pool | None

    def __init__(self, sprites: Iterable[Sprite] = ()) -> None:
        members = list(sprites) if np.iterable(sprites) else [sprites]
        for member in members:
            if not isinstance(member, Sprite):
                raise FlipcelError(f"Sprites groups Sprite objects, not {member!r}")
            check_same_stage(members[0], member, "Sprites")
        rows = np.array([member._row for member in members], np.intp)
        self._choose(members[0]._scene if members else Scene(smooth=False), np.maximum(rows, 0), None)
        self._lives[rows < 0] -= 1
        self._removals = -1

    @classmethod
    def _of(cls, scene: Scene, rows: Rows, pool: Pool | None = None) -> "Sprites":
        sprites = cls.__new__(cls)
        sprites._choose(scene, rows, pool)
        return sprites

    def _choose(self, scene: Scene, rows: Rows, pool: Pool | None) -> None:
        self._scene, self._rows, self._pool, self._removals = scene, rows, pool, scene.removals
        if not isinstance(rows, slice):
            self._lives = scene.table.read("life", rows)

    def __len__(self) -> int:
        return self._rows.stop - self._rows.start if isinstance(self._rows, slice) else len(self._rows)

    def _count(self) -> int:
        return len(self)

    def _current(self) -> Mask | None:
        """Which rows have had no removal since they were chosen; None if all."""
        if isinstance(self._rows, slice) or self._removals == self._scene.removals:
            return None
        current: Mask = self._scene.table.read("life", self._rows) == self._lives
        return current

    @property
    def alive(self) -> Mask:
        """Which members have not been removed."""
        alive: Mask = self._scene.table.read("track", self._rows) != 0
        if (current := self._current()) is not None:
            alive &= current
        alive.flags.writeable = False
        return alive

    def _members(self) -> tuple[Indices, Indices | slice]:
        alive = self.alive
        if alive.all():
            return listed(self._rows), _ALL
        positions = alive.nonzero()[0]
        return subset(self._rows, positions), positions

    def _targets(self) -> tuple[Rows, Indices | slice]:
        return (self._rows, _ALL) if self._current() is None else self._members()

    def _is_column(self, name: str) -> bool:
        """Whether the attribute is exactly a piece of a column."""
        if name not in attributes.STORED or not isinstance(self._rows, slice):
            return False
        table = self._scene.table
        return name not in ("x", "y") or "parent" not in table.columns or (table.read("parent", self._rows) < 0).all()

    def _read(self, name: str) -> Any:
        if self._pool and self._is_column(name):
            return self._pool.lend(name)
        if name in attributes.WRITABLE:
            return Gathered.of(lambda: self._gather(name), lambda values, at: self[at]._write(name, values[at]))
        values = self._gather(name)
        values.flags.writeable = False
        return values

    def _gather(self, name: str) -> NDArray[Any]:
        name = "scale_x" if name == "scale" else name
        rows, positions = self._members()
        living = attributes.read(self._scene, name, rows)
        if positions is _ALL:
            return living
        values = np.full((len(self), *living.shape[1:]), _WHEN_REMOVED.get(name, DEFAULTS.get(name)), living.dtype)
        if self._pool and name in ("x", "y"):
            values[:] = self._scene.table.read(name, self._rows)  # An empty place remembers where it was.
        values[positions] = living
        return values

    def _write(self, name: str, value: Any) -> None:
        whole_swarm = self._pool if isinstance(self._rows, slice) else None
        if whole_swarm and value is whole_swarm.lent.get(name, _ALL):
            return  # The second half of `swarm.x += v`.
        if name == "sheet" and isinstance(value, np.ndarray) and value.shape == (len(self),):
            alive = self.alive
            self[alive]._write(name, list(value[alive]))
            return
        values = attributes.parse(name, value, len(self))
        rows, positions = (self._rows, _ALL) if self._is_column(name) else self._members()
        attributes.write(self._scene, name, rows, attributes.part(name, values, positions))
        if whole_swarm and name == "sheet" and isinstance(value, Sheet):
            whole_swarm.play["sheet"] = value

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Sprite: ...
    @overload
    def __getitem__(self, key: slice | ArrayLike) -> "Sprites": ...
    def __getitem__(self, key: Any) -> "Sprite | Sprites":
        """A member by position; or some, by a slice, a mask or an array of positions."""
        if isinstance(key, int | np.integer):
            return self._member(int(key))
        positions = self._positions(key)
        chosen = Sprites._of(self._scene, subset(self._rows, positions), self._pool)
        if self._current() is not None:
            chosen._lives, chosen._removals = self._lives[positions], self._removals
        return chosen

    def _positions(self, key: Any) -> Indices:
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
        cells = scene.table.cells
        if cells["track"][row] and (isinstance(rows, slice) or cells["life"][row] == self._lives[position]):
            return scene.sprite(row)
        sheet = self._pool.play["sheet"] if self._pool else Sheet([np.zeros((1, 1, 4), np.uint8)])
        place = (scene.table.get(axis, row) if self._pool else 0.0 for axis in "xy")
        return Sprite._removed(scene, Track(sheet), *place)

    def __iter__(self) -> Iterator[Sprite]:
        # Handles are made first, so that a member removed during the loop is skipped even if its row is reused.
        members = [self._scene.sprite(row) for row in self._members()[0].tolist()]
        return (member for member in members if member._row >= 0)

    def spawn(
        self, n: int = 1, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, **given: Any
    ) -> Indices:
        """Fill `n` removed places anew, and return their positions. What is left out is as `add_many` gave it."""
        if self._pool is None:
            raise FlipcelError("only a swarm from add_many can spawn, and this is a group of other sprites")
        n = whole(n, "the number to spawn", 0)
        free = (self._scene.table.read("track", self._rows) == 0).nonzero()[0]
        if len(free) < n:
            raise FlipcelError(f"cannot spawn {n}: only {len(free)} of {len(self)} places are free; raise `count`")
        positions: Indices = free[:n].copy()
        play = {"clip": clip, "loop": loop, "then": then}
        if isinstance(given.get("sheet"), Sheet):
            play["sheet"] = given.pop("sheet")
        values, rows = attributes.parse_all(given, n), subset(self._rows, positions)
        if n:
            self._pool.fill(rows - self._pool.rows.start, {k: v for k, v in play.items() if v is not None}, values)
        if not isinstance(self._rows, slice):
            self._lives[positions] = self._scene.table.read("life", rows)
        return positions

    def _sheets(self) -> list[Sheet]:
        return super()._sheets() + ([self._pool.play["sheet"]] if self._pool else [])

    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None:
        super()._listen(change)
        if self._pool and isinstance(self._rows, slice):
            self._pool.listeners = change(self._pool.listeners)

    def point(self, name: str) -> tuple[Floats, Floats]:
        """The x and y of each member's box centre on the stage; NaN if it is removed or its frame has no such box."""
        links.check_box(self._sheets(), name)
        (rows, positions), points = self._members(), np.full((2, len(self)), np.nan)
        with np.errstate(all="ignore"):
            pose = Pose(self._scene, rows)
            points[:, positions] = np.add(pose.point(name), (pose["x"], pose["y"]))
        return points[0], points[1]

    def hits(
        self, other: Handle[Any, Any], *, box: str | None = None, other_box: str | None = None, pixels: bool = False
    ) -> Mask:
        """A mask of the members that overlap `other`, or any of it, which is true if any does. See `fc.hits`."""
        return hitting.mask(hitting.hits(self, other, box=box, other_box=other_box, pixels=pixels)[0], len(self))

    def __repr__(self) -> str:
        return f"<Sprites: {np.count_nonzero(self.alive):,} alive of {len(self):,}>"
