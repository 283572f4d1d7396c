"""A handle on many sprites."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.arguments import whole
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import arrays
from flipcel.playback.events import Listeners
from flipcel.playback.timing import Timing
from flipcel.playback.track import Then, Track
from flipcel.sheet import Clip, Sheet
from flipcel.stage.animation.swarm_playback import SwarmPlayback
from flipcel.stage.collision.hitting import mask
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.geometry.pose import point
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.handles.handle import PLACES, Handle, check_same_stage, hits
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.motion.swarm_tweens import SwarmTween
from flipcel.stage.motion.targets import Plan, expanded
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.moving.against import swarm_solids
from flipcel.stage.moving.hitting import Areas
from flipcel.stage.moving.move import move_many
from flipcel.stage.scene import attachments, attributes
from flipcel.stage.scene.pool import Pool
from flipcel.stage.scene.row_handle import LastValues
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, STORED, WRITABLE
from flipcel.stage.store.parsing import parse, parse_all, part
from flipcel.stage.store.rows import Floats, Indices, Mask, Rows, count, listed, subset
from flipcel.stage.store.table import DEFAULTS
from flipcel.stage.store.write_back import WriteBackArray

_ALL = slice(None)
_WHEN_REMOVED = {**DEFAULTS, "clip": None, "action": None, "sheet": None, "frame": -1, "tint": 255}
_WHEN_FULL = ("raise", "skip", "recycle")


class _OutOfRange(FlipcelError, IndexError):
    pass


@cache
def _no_scene() -> Scene:
    """For groups with no members, which can change nothing in it."""
    return Scene(False, Sprite)


class Sprites(Handle[Floats, Mask]):
    """Many sprites of one stage: a swarm from `add_many`, a part of one, or any that are grouped here.

    It keeps its length and order for life. Removed members are skipped, also when iterating.
    """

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
    def _of(cls, scene: Scene, rows: Rows, pool: Pool | None = None) -> "Sprites":
        sprites = cls.__new__(cls)
        sprites._choose(scene, rows, pool)
        return sprites

    def _choose(self, scene: Scene, rows: Rows, pool: Pool | None) -> None:
        self._scene, self._rows, self._pool, self._removals = scene, rows, pool, scene.removals
        if not isinstance(rows, slice):
            self._lives = scene.arrays.life[rows]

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
            return listed(self._rows), _ALL
        positions = alive.nonzero()[0]
        return subset(self._rows, positions), positions

    def _targets(self) -> tuple[Rows, Indices | slice]:
        """Like `_members`, for a change that is harmless to empty rows."""
        return (self._rows, _ALL) if self._current() is None else self._members()

    def _is_column(self, name: str) -> bool:
        """Whether the attribute is exactly a piece of a column."""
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

    def _gather(self, name: str) -> NDArray[Any]:
        name = BOTH.get(name, [name])[0]
        rows, positions = self._members()
        living = attributes.read(self._scene, name, rows)
        if positions is _ALL:
            return living
        values = np.full((len(self), *living.shape[1:]), _WHEN_REMOVED.get(name, 0), living.dtype)
        if self._pool and name in ("x", "y"):
            values[:] = getattr(self._scene.arrays, name)[self._rows]  # An empty place remembers where it was.
        values[positions] = living
        return values

    def _write(self, name: str, value: Any) -> None:
        whole_swarm = self._pool if isinstance(self._rows, slice) else None
        if whole_swarm and value is whole_swarm.lent.get(name, _ALL) and name != "flip_x":
            return  # The second half of `swarm.x += v`.
        if name == "sheet" and isinstance(value, np.ndarray) and value.shape == (len(self),):
            alive = self.alive
            self[alive]._write(name, list(value[alive]))
            return
        values = parse(name, value, len(self))
        rows, positions = (self._rows, _ALL) if self._is_column(name) else self._members()
        attributes.write(self._scene, name, rows, part(values, positions))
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

    def spawn(
        self,
        n: int = 1,
        clip: str | Clip | None = None,
        *,
        loop: bool | None = None,
        then: Then = None,
        when_full: str = "raise",
        **given: Any,
    ) -> Indices:
        """Fill `n` removed places anew, and return their positions. What is left out is as `add_many` gave it.

        With too few free places, `when_full="skip"` spawns only the first that fit, and "recycle" removes the oldest
        members to make room.
        """
        pool, scene = self._pool, self._scene
        if pool is None:
            raise FlipcelError("only a swarm from add_many can spawn, and this is a group of other sprites")
        if when_full not in _WHEN_FULL:
            raise unknown("when_full", when_full, _WHEN_FULL)
        n = whole(n, "the number to spawn", 0)
        play = {"clip": clip, "loop": loop, "then": then}
        if isinstance(given.get("sheet"), Sheet):
            play["sheet"] = given.pop("sheet")
        values = parse_all(given, n)
        free = (scene.arrays.track[self._rows] == 0).nonzero()[0]
        if len(free) < n and when_full == "raise":
            raise FlipcelError(
                f"cannot spawn {n}: only {len(free)} of {len(self)} places are free; "
                "raise `count`, or give when_full='skip' or 'recycle'"
            )
        if len(free) < n and when_full == "recycle":
            scene.remove(pool.oldest(self._at(), n - len(free)))
            free = (scene.arrays.track[self._rows] == 0).nonzero()[0]
        positions: Indices = free[:n].copy()
        rows, values = (
            subset(self._rows, positions),
            {name: part(each, slice(len(free))) for name, each in values.items()},
        )
        if len(rows):
            pool.spawn(rows - pool.rows.start, {name: each for name, each in play.items() if each is not None}, values)
        if not isinstance(self._rows, slice):
            self._lives[positions] = scene.arrays.life[rows]
        return positions

    @property
    def bounds(self) -> Floats:
        rows, positions = self._members()
        found = np.full((len(self), 4), np.nan)
        with np.errstate(all="ignore"):
            shapes = Shapes.of(self._scene, rows, None, pixels=False)
            corners = shapes.bounds()
        corners[2:] -= corners[:2]
        found[np.arange(len(found))[positions][shapes.positions]] = corners.T
        return found

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        self._scene.swarm_playback.change(self._targets()[0], (Track.played, clip, loop, then, restart))

    def play_once(self, clip: str | Clip) -> None:
        rows = self._at()
        self._scene.swarm_playback.play_once(rows, clip, attributes.read(self._scene, "frame", rows))

    def face(self, dx: Any, dy: Any = 0) -> None:
        rows, chosen = self._targets()
        dx, dy = part(parse("dx", dx, len(self)), chosen), part(parse("dy", dy, len(self)), chosen)
        self._scene.swarm_playback.face(rows, dx, dy)

    def remove(self) -> None:
        self._scene.remove(self._at())

    def attach(
        self,
        parent: Handle[Any, Any],
        at: str | None = None,
        *,
        offset: Any = (0, 0),
        upright: bool = False,
        own_z: bool = False,
    ) -> None:
        check_same_stage(self, parent, "attach")
        if parent._count() not in (None, len(self)):
            raise FlipcelError(f"attach got {parent._count()} parents for {len(self)} sprites")
        if not np.iterable(offset) or len(offset := list(offset)) != 2:
            raise FlipcelError(f"offset must be (x, y), each a number or one for each sprite, not {offset!r}")
        scene, parents = self._scene, np.full(len(self), -1, np.intp)
        parents[_ALL if parent._count() is None else parent._members()[1]] = parent._at()
        chosen = (self.alive & (parents >= 0)).nonzero()[0]
        offsets = [part(parse("offset", each, len(self)), chosen) for each in offset]
        rows, parents = subset(self._rows, chosen), parents[chosen]
        if at is not None:
            attachments.check_box(scene.swarm_playback.sheets(parents), at)
        if scene.tweener:
            scene.tweener.release(rows, PLACES)
        how = attachments.Attachment(scene.art.box(at), offsets[0], offsets[1], bool(upright), bool(own_z))
        attachments.attach(scene, arrays, scene.many, rows, parents, how)
        for sprite in scene.handles_of(rows):
            scene.rebind(sprite)

    def detach(self) -> None:
        scene, rows = self._scene, self._at()
        if scene.arrays.attached and len(rows := rows[scene.arrays.parent[rows] >= 0]):
            if scene.tweener:
                scene.tweener.release(rows, PLACES[2:])
            flip_x = attributes.read(scene, "flip_x", rows)
            with np.errstate(all="ignore"):
                attachments.detach(arrays, scene.many, rows)
            scene.swarm_playback.flipped_by_hand(rows[flip_x != scene.arrays.flip_x[rows]])
            for sprite in scene.handles_of(rows):
                scene.rebind(sprite)

    def point(self, name: str) -> tuple[Floats, Floats]:
        """The x and y of each member's box centre on the stage; NaN if it is removed or its frame has no such box."""
        attachments.check_box(self._sheets(), name)
        (rows, positions), points = self._members(), np.full((2, len(self)), np.nan)
        with np.errstate(all="ignore"):
            points[:, positions] = of_rows(point, self._scene.many, rows, self._scene.art.box(name))
        return points[0], points[1]

    def hits(self, other: Any, *, box: str | None = None, other_box: str | None = None, pixels: bool = False) -> Mask:
        """A mask of the members that overlap `other`, or any of it, which is true if any does. See `fc.hits`."""
        if isinstance(other, list):
            other = Areas(other)
        if hasattr(other, "_hit_by"):
            return other._hit_by(self, box, pixels)
        if isinstance(other, Sprite):
            return other.hits(self, other_box, box, pixels)
        return mask(hits(self, other, box=box, other_box=other_box, pixels=pixels)[0], len(self))

    move, _solids = move_many, swarm_solids

    def _tween(self, plan: Plan, delay: Any, realtime: bool, targets: dict[str, Any]) -> Tween:
        return SwarmTween(self._scene, (*self._members(), len(self)), plan, delay, realtime, expanded(targets, self))

    def _playback(self) -> SwarmPlayback:
        return self._scene.swarm_playback

    def _at(self) -> Indices:
        return self._members()[0]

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

    def __repr__(self) -> str:
        return f"<Sprites: {np.count_nonzero(self.alive):,} alive of {len(self):,}>"
