"""A handle on one sprite. Nothing here calls NumPy for single sprites, and the commonest calls are written flat."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

import numpy as np

from flipcel.arguments import pair, switch
from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.playback.events import Event, Listeners
from flipcel.playback.playback import Playback
from flipcel.playback.track import Then
from flipcel.render import blends
from flipcel.sheet import Clip, Sheet
from flipcel.stage.bodies.colliders import touched
from flipcel.stage.collision.hitting import HitOptions, hit, hit_by_one, hit_options, mask
from flipcel.stage.collision.single import BoxNames, box_number, shape_of
from flipcel.stage.geometry.pose import point
from flipcel.stage.handles.handle import PLACES, Handle, check_same_stage, hits
from flipcel.stage.handles.properties import PROPERTIES
from flipcel.stage.motion.easing import Ease, EaseName
from flipcel.stage.motion.targets import AfterTween, Plan, plan_of
from flipcel.stage.motion.tweens import Tween, Tweener
from flipcel.stage.moving.hitting import area_of
from flipcel.stage.moving.move import move_one
from flipcel.stage.scene import attachments
from flipcel.stage.scene.attributes import check_attached
from flipcel.stage.scene.row_handle import Obstacle, RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.contact import Contact
from flipcel.stage.store.attributes import BOTH, ManyRows
from flipcel.stage.store.options import Number, SpriteTargets
from flipcel.stage.store.parsing import blend_after, blend_number, in_order, parse_one
from flipcel.stage.store.rows import Floats, Indices, Mask

_PLAIN_HITS = HitOptions(None, None, False)


class Sprite(RowHandle, Handle):
    """One sprite, from `stage.add`. Once it is removed its attributes can be read, but not written."""

    __slots__ = ("_data",)
    _data: SimpleNamespace
    _scene: Scene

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
    def facing(self) -> tuple[int, int]:
        """The `(dx, dy)` of the nearest of eight directions, each -1, 0 or 1. With no `face`, as it is drawn."""
        return self._read("facing")

    @property
    def finished(self) -> bool:
        """Whether a finite clip has reached its end."""
        return self._read("finished")

    @property
    def contact(self) -> Contact[bool]:
        """What it touched at the end of the last step, of the solids that `collide` gave it."""
        return Contact.of_one(self._cells.touching[self._row], partial(touched, self))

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
        """The upright (x, y, w, h) round the current frame's opaque pixels as drawn; NaN if there are none."""
        if self._row < 0:
            return np.nan, np.nan, np.nan, np.nan
        x, y, (left, top, right, bottom, _, _) = shape_of(self._scene, self._row, None)
        return x + left, y + top, right - left, bottom - top

    # Options that are keyword-only on `Sprites` are not so here, since Python calls such methods more slowly.

    def play(
        self, clip: str | Clip | None = None, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """Start a clip. The current one goes on as it is, even when it is finished, unless `restart`.

        `loop` overrides the clip's `repeat`. `then` is the clip to go on to, or `fc.REMOVE`; it ends an endless
        clip after one cycle. Both also take effect on the current clip.
        """
        repeats = self._scene.tracks.repeats[self._cells.track[self._row]]
        if repeats != clip or loop is not None or then is not None or restart:
            self._scene.playback.play(self._at(), clip, loop, then, restart)

    def play_once(self, clip: str | Clip, *, priority: float = 0) -> None:
        """Play a clip through once, as an attack. Meanwhile `play` only chooses what follows, unless it has `restart`.

        With no such call, the earlier clip follows. Calling this while that clip plays changes nothing, and nor does
        calling it while a one-shot of higher `priority` plays.
        """
        self._scene.playback.play_once(self._at(), clip, priority)

    def at_mark(self, name: str) -> bool:
        """Whether the step of the clip that shows has that mark, as for a window in which to cancel an attack."""
        return self._row >= 0 and self._scene.playback.at_mark(self._row, name)

    def face(self, dx: Number, dy: Number = 0.0) -> None:
        """Turn towards a vector. From now on `play("walk")` picks `walk_left` and the like, or mirrors a side.

        The stride is kept, and a zero vector changes nothing.
        """
        low_x, low_y, high_x, high_y = self._scene.tracks.sector[self._cells.track[self._row]]
        try:
            if type(dx) is not float:
                dx = dx.__float__()
            if type(dy) is not float:
                dy = dy.__float__()
        except (AttributeError, TypeError, OverflowError):
            dx, dy = parse_one("dx", dx), parse_one("dy", dy)
        if not (low_x * dx >= low_y * dy and high_x * dx >= high_y * dy):
            self._scene.playback.face(self._at(), dx, dy)

    def remove(self) -> None:
        """Leave the stage, with anything attached. Removing twice does nothing."""
        if self._row >= 0:
            self._scene.remove_one(self)

    def on(self, event: str, callback: Callable[[Event[Self]], object]) -> None:
        """Call `callback(event)` within `advance` on each "frame", "loop", "finish" or mark of that name."""
        self._on(event, callback)

    def tween(
        self,
        seconds: float,
        *,
        ease: EaseName | Ease = "linear",
        delay: Number = 0,
        yoyo: bool = False,
        repeat: int | None = 1,
        then: AfterTween = None,
        realtime: bool = False,
        **targets: Unpack[SpriteTargets],
    ) -> Tween:
        """Take attributes, colours included, from their values after `delay` to the targets.

        With `yoyo` they come back again, in as many seconds. `repeat` counts whole trips, and None is forever. `then`
        is a function of no arguments, or `fc.REMOVE`.
        """
        return self._tween(plan_of(seconds, ease, yoyo, repeat, then, realtime), delay, targets)

    def point(self, name: str) -> tuple[float, float]:
        """Where the centre of the current frame's box of that name is on the stage."""
        scene, row = self._scene, self._at()
        box = box_number(scene, row, "" if name is None else name)
        if name not in scene.tracks.timing[self._cells.track[row]].art[frame := scene.playback.frame(row)].boxes:
            raise FlipcelError(f"frame {frame} has no box {name!r}; add it there, or check `frame` first")
        return point(scalars, scene.one, row, self._place is not self._cells, box)

    @overload
    def hits(self, other: ManyRows, box: BoxNames = None, other_box: BoxNames = None, pixels: bool = False) -> Mask: ...
    @overload
    def hits(
        self,
        other: Obstacle | str | Sequence[Obstacle],
        box: BoxNames = None,
        other_box: BoxNames = None,
        pixels: bool = False,
    ) -> bool: ...
    def hits(self, other: Any, box: BoxNames = None, other_box: BoxNames = None, pixels: bool = False) -> Any:
        """Whether it overlaps a Sprite, or any of a kind; for Sprites, a mask that is true if any is. See `fc.hits`."""
        cells = self._cells
        try:
            if other._place is cells and self._place is cells and box is None and other_box is None:
                row = self._row
                theirs = other._row
                reaches = self._scene.tracks.hit_reach
                reach = reaches[cells.track[row]] + reaches[cells.track[theirs]]
                if (abs(cells.x[row] - cells.x[theirs]) > reach or abs(cells.y[row] - cells.y[theirs]) > reach) and (
                    not cells.scaled
                    or cells.scale_x[row] == cells.scale_y[row] == cells.scale_x[theirs] == cells.scale_y[theirs] == 1.0
                ):
                    return False
        except AttributeError:
            pass  # It is no sprite.
        return self._hits(other, box, other_box, pixels)

    def _hits(self, other: Any, box: BoxNames, other_box: BoxNames, pixels: bool) -> Any:
        scene, row = self._scene, self._row
        if (area := area_of(other)) is not None:
            return area._hit_by(self, box, pixels)
        if getattr(other, "_scene", None) is not scene:
            if isinstance(other, str):
                return bool(len(hits(self, other, box=box, other_box=other_box, pixels=pixels)[0]))
            check_same_stage(self, other, "hits")
        if hasattr(self, "_hit_by"):
            return self._hit_by(other, other_box, pixels)
        options = _PLAIN_HITS if box is other_box is None and pixels is False else hit_options(box, other_box, pixels)
        if isinstance(other, Sprite):
            return row >= 0 and other._row >= 0 and hit(scene, row, other._row, options)
        rows, positions = other._targets()
        if row < 0 or other_box is not None or not isinstance(positions, slice) or other._scene is not scene:
            return mask(hits(self, other, box=box, other_box=other_box, pixels=pixels)[1], len(other))
        return mask(hit_by_one(scene, row, rows, options), len(other))

    move = move_one

    def attach(
        self,
        parent: Handle,
        at: str | None = None,
        *,
        offset: Sequence[Number] | Floats = (0, 0),
        upright: bool = False,
        own_z: bool = False,
    ) -> None:
        """Follow a sprite's pivot, or the centre of its box `at`.

        The child takes on its parent's flips, scale and angle, and is hidden, faded and removed with it. `offset` is
        in the parent's own pixels, so it flips, scales and turns too. With `upright`, the child keeps its own flips,
        scale and angle, and the offset only scales.

        It draws next to its parent (behind, if its `z` is negative). With `own_z` it sorts as a loose sprite does,
        so that a name tag with a high `z` shows over everything.
        """
        check_same_stage(self, parent, "attach")
        scene, row = self._scene, self._at()
        if not isinstance(parent, Sprite):
            if parent._count() != 1:
                raise FlipcelError(f"attach got {parent._count()} parents for 1 sprite")
            parent = parent[0]  # type: ignore[index]
        above = parent._at()
        how = attachments.Attachment(
            box_number(scene, above, at), *pair(offset, "offset"), switch(upright, "upright"), switch(own_z, "own_z")
        )
        if scene.tweener:
            scene.tweener.release(row, PLACES)
        attachments.attach(scene, scalars, scene.one, row, above, how)
        scene.rebind(self)

    def detach(self) -> None:
        """Stop following its parent, and leave the picture as it is."""
        scene, row = self._scene, self._at()
        if self._place is not self._cells:
            if scene.tweener:
                scene.tweener.release(row, PLACES[2:])
            flip_x = self.flip_x
            attachments.detach(scalars, scene.one, row)
            scene.rebind(self)
            if self.flip_x != flip_x:
                scene.playback.flipped_by_hand(row)

    def _read(self, name: str) -> Any:
        scene, cells, row = self._scene, self._cells, self._row
        if name in BOTH:
            return getattr(self, BOTH[name][0])
        if name == "kind":
            return scene.kinds.names[cells.kind_number[row]]
        if name == "blend":
            return blends.NAMES[cells.blend_number[row]]
        if name == "additive":
            return cells.blend_number[row] == blends.ADD
        if name == "effect":
            return cells.effects[row]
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
        if name == "kind":
            cells.put("kind_number", row, scene.kinds.number(value))
            return
        if name == "blend":
            cells.put("blend_number", row, blend_number(value))
            return
        if name == "effect":
            if (effect_id := scene.take_on_effects(value)) or cells.effected:
                cells.put("effects", row, value)
                cells.put("effect_id", row, effect_id)
            return
        value = parse_one(name, value)
        if name in ("speed", "realtime"):
            if getattr(cells, name)[row] != value:
                scene.playback.pace(row, name, value)
        elif name in BOTH:
            for each in BOTH[name]:
                setattr(self, each, value)
        elif name == "additive":
            cells.put("blend_number", row, blend_after(scalars, cells.blend_number[row], value))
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

    def _start_with(self, given: Mapping[str, object]) -> None:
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

    def _tween(self, plan: Plan, delay: object, targets: Mapping[str, object]) -> Tween:
        self._at()
        return Tweener.of(self._scene).tween_one(self, plan, delay, targets)

    def _playback(self) -> Playback:
        return self._scene.playback

    def _members(self) -> tuple[Indices, Indices | slice]:
        return np.array([self._row][: self._row >= 0], np.intp), slice(0, int(self._row >= 0))

    def _count(self) -> None:
        return None

    def _sheets(self) -> list[Sheet]:
        return [self.sheet]

    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None:
        listeners = change(self._cells.listeners[self._at()])
        self._scene.playback.listen(self._row, listeners, listeners is not None)

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            """As `Handle`'s, with the two commonest writes flat."""
            try:
                if name == "x":
                    self._place.x[self._row] = value
                    return
                if name == "y":
                    self._place.y[self._row] = value
                    return
            except (TypeError, ValueError):
                pass
            self._setters[name](self, value)

    def __repr__(self) -> str:
        state = f"frame {self.frame}" if self.alive else "removed"
        clip = f" {self.clip!r}" if self.clip else ""
        return f"<{type(self).__name__}{clip} at ({self.x:g}, {self.y:g}), {state}>"


for _name, _property in PROPERTIES.items():
    setattr(Sprite, _name, _property)
