"""A handle on one sprite. Nothing here calls NumPy for single sprites, and the commonest calls are written flat."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from flipcel.arguments import pair
from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.playback.events import Listeners
from flipcel.playback.playback import Playback
from flipcel.playback.track import Then
from flipcel.sheet import Clip, Sheet
from flipcel.stage.collision.hitting import HitOptions, hit, hit_by_one, hit_options, mask
from flipcel.stage.collision.single import box_number, shape_of
from flipcel.stage.geometry.pose import point
from flipcel.stage.handles.handle import PLACES, Handle, check_same_stage, hits
from flipcel.stage.handles.properties import stored_property
from flipcel.stage.motion.targets import Plan
from flipcel.stage.motion.tweens import SingleTween, Tween
from flipcel.stage.moving.against import sprite_solids
from flipcel.stage.moving.hitting import Areas
from flipcel.stage.moving.move import move_one
from flipcel.stage.scene import attachments
from flipcel.stage.scene.attributes import check_attached
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, STORED
from flipcel.stage.store.parsing import in_order, parse_one
from flipcel.stage.store.rows import Indices

_PLAIN_HITS = HitOptions(None, None, False)


class Sprite(RowHandle, Handle[float, bool]):
    """One sprite, from `stage.add`. Once it is removed its attributes can be read, but not written."""

    __slots__ = ("_data",)
    _data: SimpleNamespace
    _scene: Scene

    @property
    def x(self) -> float:
        """Where the pivot lands, in pixels to the right."""
        return self._place.x[self._row]

    @x.setter
    def x(self, value: float) -> None:
        try:
            self._place.x[self._row] = value
        except (TypeError, ValueError):
            self._write("x", value)

    @property
    def y(self) -> float:
        """Where the pivot lands, in pixels down."""
        return self._place.y[self._row]

    @y.setter
    def y(self, value: float) -> None:
        try:
            self._place.y[self._row] = value
        except (TypeError, ValueError):
            self._write("y", value)

    @property
    def frame(self) -> int:
        """The sheet's frame number. Writing it holds that still until the next `play`."""
        if self._row < 0:
            _, timing, time = self._cells.played
            return timing.frames[timing.step_in_cycle(time + 0.5)]
        return self._scene.playback.frame(self._row)

    @frame.setter
    def frame(self, value: int | str) -> None:
        self._scene.playback.show(self._at(), value)

    @property
    def clip(self) -> str | None:
        """The name of the clip that shows, such as "walk_left", or None."""
        track = self._scene.tracks.all[self._cells.track[self._row]] or self._cells.played[0]
        return track.name

    @property
    def action(self) -> str | None:
        """The clip's name without its direction, such as "walk", or None."""
        return (
            self._scene.tracks.action[self._cells.track[self._row]] if self._row >= 0 else self._cells.played[0].action
        )

    @property
    def alive(self) -> bool:
        """False once it is removed."""
        return self._row >= 0

    @property
    def data(self) -> SimpleNamespace:
        """A place for the game's own values, as in `sprite.data.health = 3`."""
        try:
            return self._data
        except AttributeError:
            self._data = SimpleNamespace()
            return self._data

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        if self._row < 0:
            return np.nan, np.nan, np.nan, np.nan
        x, y, (left, top, right, bottom, _, _) = shape_of(self._scene, self._row, None)
        return x + left, y + top, right - left, bottom - top

    # Options that are keyword-only on `Handle` are not so here, since Python calls such methods more slowly.

    def play(
        self, clip: str | Clip | None = None, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        repeats = self._scene.tracks.repeats[self._cells.track[self._row]]
        if repeats != clip or loop is not None or then is not None or restart:
            self._scene.playback.play(self._at(), clip, loop, then, restart)

    def play_once(self, clip: str | Clip) -> None:
        self._scene.playback.play_once(self._at(), clip)

    def face(self, dx: Any, dy: Any = 0.0) -> None:
        a, b, c, d = self._scene.tracks.sector[self._cells.track[self._row]]
        try:
            if type(dx) is not float:
                dx = dx.__float__()
            if type(dy) is not float:
                dy = dy.__float__()
        except (AttributeError, TypeError, OverflowError):
            dx, dy = parse_one("dx", dx), parse_one("dy", dy)
        if not (a * dx >= b * dy and c * dx >= d * dy):
            self._scene.playback.face(self._at(), dx, dy)

    def remove(self) -> None:
        if self._row >= 0:
            self._scene.remove_one(self)

    def point(self, name: str) -> tuple[float, float]:
        scene, row = self._scene, self._at()
        box = box_number(scene, row, "" if name is None else name)
        if name not in scene.tracks.timing[self._cells.track[row]].art[frame := scene.playback.frame(row)].boxes:
            raise FlipcelError(f"frame {frame} has no box {name!r}; add it there, or check `frame` first")
        return point(scalars, scene.one, row, self._place is not self._cells, box)

    def hits(self, other: Any, box: str | None = None, other_box: str | None = None, pixels: bool = False) -> Any:
        """Whether it overlaps a Sprite; for Sprites, a mask of them that is true if any is hit. See `fc.hits`."""
        c = self._cells
        try:
            if other._place is c and self._place is c and box is None and other_box is None:
                row = self._row
                theirs = other._row
                reaches = self._scene.tracks.hit_reach
                reach = reaches[c.track[row]] + reaches[c.track[theirs]]
                if (abs(c.x[row] - c.x[theirs]) > reach or abs(c.y[row] - c.y[theirs]) > reach) and (
                    not c.scaled or c.scale_x[row] == c.scale_y[row] == c.scale_x[theirs] == c.scale_y[theirs] == 1.0
                ):
                    return False
        except AttributeError:
            pass  # It is no sprite.
        return self._hits(other, box, other_box, pixels)

    def _hits(self, other: Any, box: str | None, other_box: str | None, pixels: bool) -> Any:
        scene, row = self._scene, self._row
        if isinstance(other, list):
            other = Areas(other)
        if hasattr(other, "_hit_by"):
            return other._hit_by(self, box, pixels)
        if getattr(other, "_scene", None) is not scene:
            check_same_stage(self, other, "hits")
        if hasattr(self, "_hit_by"):
            return self._hit_by(other, other_box, pixels)
        options = _PLAIN_HITS if box is other_box is None and not pixels else hit_options(box, other_box, pixels)
        if isinstance(other, Sprite):
            return row >= 0 and other._row >= 0 and hit(scene, row, other._row, options)
        rows, positions = other._targets()
        if row < 0 or other_box is not None or not isinstance(positions, slice) or other._scene is not scene:
            return mask(hits(self, other, box=box, other_box=other_box, pixels=pixels)[1], len(other))
        return mask(hit_by_one(scene, row, rows, options), len(other))

    move, _solids = move_one, sprite_solids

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
        scene, row = self._scene, self._at()
        if not isinstance(parent, Sprite):
            if parent._count() != 1:
                raise FlipcelError(f"attach got {parent._count()} parents for 1 sprite")
            parent = parent[0]  # type: ignore[index]
        above = parent._at()
        how = attachments.Attachment(box_number(scene, above, at), *pair(offset, "offset"), bool(upright), bool(own_z))
        if scene.tweener:
            scene.tweener.release(np.array([row]), PLACES)
        attachments.attach(scene, scalars, scene.one, row, above, how)
        scene.rebind(self)

    def detach(self) -> None:
        scene, row = self._scene, self._at()
        if self._place is not self._cells:
            if scene.tweener:
                scene.tweener.release(np.array([row]), PLACES[2:])
            flip_x = self.flip_x
            attachments.detach(scalars, scene.one, row)
            scene.rebind(self)
            if self.flip_x != flip_x:
                scene.playback.flipped_by_hand(row)

    def _read(self, name: str) -> Any:
        scene, cells, row = self._scene, self._cells, self._row
        if name in BOTH:
            return getattr(self, BOTH[name][0])
        if name in ("speed", "realtime"):
            return getattr(cells, name)[row]
        if name in ("offset_x", "offset_y"):
            return 0.0 if self._place is cells else getattr(cells, name[-1])[row]
        if row < 0:
            track, timing, time = cells.played
        else:
            track, timing = scene.tracks.all[cells.track[row]], scene.tracks.timing[cells.track[row]]
        if name in ("sheet", "facing"):
            return track.sheet if name == "sheet" else track.direction(cells.flip_x[row])
        if name == "time":
            return timing.seconds(((time if row < 0 else scene.playback.exact(row)) + 0.5) // 1)
        if row >= 0:
            return scene.playback.finished(row)
        return time <= timing.first + 0.5 if cells.rate[row] < 0 else time >= timing.end - 0.5

    def _write(self, name: str, value: Any) -> None:
        scene, cells, row = self._scene, self._cells, self._at()
        if name == "sheet":
            scene.take_on(value)
            scene.playback.swap(row, value)
            return
        value = parse_one(name, value)
        if name in ("speed", "realtime"):
            if getattr(cells, name)[row] != value:
                scene.playback.pace(row, name, value)
        elif name in BOTH:
            for each in BOTH[name]:
                setattr(self, each, value)
        elif name == "time":
            scene.playback.seek(row, value)
        elif name in ("offset_x", "offset_y"):
            check_attached(name, self._place is not cells)
            getattr(cells, name[-1])[row] = value
        elif name in ("x", "y") and self._place is not cells:
            attachments.place(scalars, scene.one, row, name, value)
        else:
            cells.put(name, row, value)
            if name == "flip_x":
                scene.playback.flipped_by_hand(row)

    def _start_with(self, given: dict[str, Any]) -> None:
        """Give a new sprite its attributes, or take it off the stage again if one is wrong."""
        try:
            for name in in_order(given):
                setattr(self, name, given[name])
                if name in ("speed", "realtime") and (self.speed < 0 or self._scene.playback.reversed):
                    flip_x = self.flip_x
                    self._scene.playback.begin(self._row, self._cells.track[self._row])
                    self._cells.put("flip_x", self._row, flip_x)
        except BaseException:
            self.remove()
            raise

    def _tween(self, plan: Plan, delay: Any, realtime: bool, targets: dict[str, Any]) -> Tween:
        self._at()
        return SingleTween(self._scene, self, plan, delay, realtime, targets)

    def _playback(self) -> Playback:
        return self._scene.playback

    def _at(self) -> int:
        if self._row < 0:
            raise FlipcelError(f"{self!r} cannot be changed; check `alive` first, or add a new sprite")
        return self._row

    def _members(self) -> tuple[Indices, Indices | slice]:
        return np.array([self._row][: self._row >= 0], np.intp), slice(0, int(self._row >= 0))

    def _count(self) -> None:
        return None

    def _sheets(self) -> list[Sheet]:
        return [self.sheet]

    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None:
        listeners = change(self._cells.listeners[self._at()])
        self._scene.playback.listen(self._row, listeners, listeners is not None)

    def __repr__(self) -> str:
        state = f"frame {self.frame}" if self.alive else "removed"
        clip = f" {self.clip!r}" if self.clip else ""
        return f"<{type(self).__name__}{clip} at ({self.x:g}, {self.y:g}), {state}>"


for _name in STORED.keys() - vars(Sprite).keys():
    setattr(Sprite, _name, stored_property(_name))
