"""What a Sprite and a Sprites have in common: the same attributes and methods, on one row or many."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.playback.events import Callback, Listeners, check_listener, with_callback, without
from flipcel.playback.track import Then
from flipcel.sheet import Clip, Sheet
from flipcel.stage.collision.hitting import hit_options, pairs
from flipcel.stage.motion.easing import Ease
from flipcel.stage.motion.scripts import ClipWait
from flipcel.stage.motion.targets import Plan, plan_of
from flipcel.stage.motion.tasks import whole_flicks
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.moving.hitting import Areas
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.contact import Contact
from flipcel.stage.store.attributes import Attributes, Number, Switch
from flipcel.stage.store.parsing import packed_color
from flipcel.stage.store.rows import Indices

PLACES = "x", "y", "offset_x", "offset_y"


class Handle(Attributes[Number, Switch]):
    """The attributes and methods of both `Sprite` and `Sprites`. On `Sprites`, each attribute is an array."""

    __slots__ = ()
    _scene: Scene

    @property
    def clip(self) -> Any:
        """The name of the clip that shows, such as "walk_left", or None."""
        return self._read("clip")

    @property
    def action(self) -> Any:
        """The clip's name without its direction, such as "walk", or None."""
        return self._read("action")

    @property
    def facing(self) -> Any:
        """The `(dx, dy)` of the nearest of eight directions, each -1, 0 or 1. With no `face`, as it is drawn."""
        return self._read("facing")

    @property
    def finished(self) -> Switch:
        """Whether a finite clip has reached its end."""
        return self._read("finished")

    @property
    @abstractmethod
    def bounds(self) -> Any:
        """The upright (x, y, w, h) round the current frame's opaque pixels as drawn; NaN if there are none."""

    @abstractmethod
    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """Start a clip. The current one goes on as it is, even when it is finished, unless `restart`.

        `loop` overrides the clip's `repeat`. `then` is the clip to go on to, or `fc.REMOVE`; it ends an endless
        clip after one cycle. Both also take effect on the current clip.
        """

    @abstractmethod
    def play_once(self, clip: str | Clip) -> None:
        """Play a clip through once, as an attack. Meanwhile `play` only chooses what follows, unless it has `restart`.

        With no such call, the earlier clip follows. Calling this while that clip plays changes nothing.
        """

    @abstractmethod
    def face(self, dx: Any, dy: Any = 0) -> None:
        """Turn towards a vector. From now on `play("walk")` picks `walk_left` and the like, or mirrors a side.

        The stride is kept, and a zero vector changes nothing.
        """

    def pause(self) -> None:
        """Stop the playhead, until `resume` or until another clip is played."""
        self._playback().pace(self._at(), "paused", True)

    def resume(self) -> None:
        """Go on from where `pause` stopped."""
        self._playback().pace(self._at(), "paused", False)

    @abstractmethod
    def remove(self) -> None:
        """Leave the stage, with anything attached. Removing twice does nothing."""

    def on(self, event: str, callback: Callback) -> None:
        """Call `callback(event)` within `advance` on each "frame", "loop", "finish" or mark of that name."""
        check_listener(self._sheets(), event, callback)
        self._listen(lambda listeners: with_callback(listeners, event, callback))

    def off(self, event: str) -> None:
        """Drop the callbacks for an event."""
        self._listen(lambda old: without(old, lambda name, each: name == event and not isinstance(each, ClipWait)))

    @abstractmethod
    def attach(
        self,
        parent: "Handle[Any, Any]",
        at: str | None = None,
        *,
        offset: Any = (0, 0),
        upright: bool = False,
        own_z: bool = False,
    ) -> None:
        """Follow a sprite's pivot, or the centre of its box `at`. `Sprites` may follow as many parents, one each.

        The child takes on its parent's flips, scale and angle, and is hidden, faded and removed with it. `offset` is
        in the parent's own pixels, so it flips, scales and turns too. With `upright`, the child keeps its own flips,
        scale and angle, and the offset only scales.

        It draws next to its parent (behind, if its `z` is negative). With `own_z` it sorts as a loose sprite does,
        so that a name tag with a high `z` shows over everything.
        """

    @abstractmethod
    def detach(self) -> None:
        """Stop following, and leave the picture as it is."""

    @abstractmethod
    def point(self, name: str) -> tuple[Number, Number]:
        """Where the centre of the current frame's box of that name is on the stage."""

    @abstractmethod
    def move(
        self, dx: Any, dy: Any, *, against: Any, box: str | None = None, one_way: Any = None, drop: Any = False
    ) -> Contact:
        """Go as far as it can, sliding along solids and never passing through one.

        `against` is Tiles, a sprite, a swarm, a map's objects, or a list of those. `one_way` holds more of them,
        which are floors only. With `drop`, it falls through all such floors. Its shape is the named box, or else
        the opaque bounds of the default clip's first frame, widened to be symmetric about the pivot.
        """

    def flash(self, seconds: float = 0.1, color: Any = "white") -> None:
        """Show a colour over the art's own shape for a moment, in place of `overlay`."""
        playback, at, flicks, packed = (
            self._playback(),
            self._at(),
            whole_flicks(seconds, "seconds"),
            packed_color(color),
        )
        playback.columns.put("flash", at, packed)
        playback.columns.put("flash_end", at, playback.now(at) + flicks)

    def tween(
        self,
        seconds: float,
        *,
        ease: str | Ease = "linear",
        delay: Any = 0,
        yoyo: bool = False,
        repeat: int | None = 1,
        then: Any = None,
        realtime: bool = False,
        **targets: Any,
    ) -> Tween:
        """Take attributes, colours included, from their values after `delay` to the targets.

        With `yoyo` they come back again, in as many seconds. `repeat` counts whole trips, and None is forever. `then`
        is a function of no arguments, or `fc.REMOVE`. On a swarm, the targets and `delay` may be arrays.
        """
        return self._tween(plan_of(seconds, ease, yoyo, repeat, then), delay, bool(realtime), targets)

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise FlipcelError(f"{self!r} belongs to its stage, and cannot be copied or pickled; add a new sprite instead")

    @abstractmethod
    def _tween(self, plan: Plan, delay: Any, realtime: bool, targets: dict[str, Any]) -> Tween: ...

    @abstractmethod
    def _playback(self) -> Any:
        """The playback for `_at`."""

    @abstractmethod
    def _at(self) -> Any:
        """The row, or the rows of the living members, for a change. A removed Sprite refuses."""

    @abstractmethod
    def _members(self) -> tuple[Indices, Indices | slice]:
        """The rows of the living members, and their positions among all members."""

    @abstractmethod
    def _count(self) -> int | None:
        """How many members there are, living or not. None for a single Sprite."""

    @abstractmethod
    def _sheets(self) -> list[Sheet]: ...

    @abstractmethod
    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None: ...


def check_same_stage(first: object, second: object, action: str) -> None:
    for each in (first, second):
        if not isinstance(each, Handle):
            raise FlipcelError(f"{action} takes a Sprite or Sprites, not {each!r}; group a list with fc.Sprites(...)")
    assert isinstance(first, Handle) and isinstance(second, Handle)
    if first._scene is not second._scene and first._count() != 0 and second._count() != 0:
        raise FlipcelError(f"{action} got {first!r} and {second!r} from two stages; use sprites of one stage")


def hits(
    a: Handle[Any, Any],
    b: Handle[Any, Any],
    *,
    box: str | None = None,
    other_box: str | None = None,
    pixels: bool = False,
) -> tuple[Indices, Indices]:
    """All overlapping pairs, as positions in `a` and in `b`, sorted. No sprite hits itself.

    A sprite's shape is its current frame's opaque bounds, or with `pixels` those pixels themselves. `box` names a
    box to use instead for `a`, and `other_box` for `b`. Touching is not a hit; hidden and removed sprites never hit.
    """
    for given, sprites, its_box in (b, a, box), (a, b, other_box):
        area: Any = Areas(given) if isinstance(given, list) else given
        if hasattr(area, "_hit_by"):  # Tiles or a map's objects, which count as one.
            found = np.flatnonzero(area._hit_by(sprites, its_box, pixels))
            return (found, found * 0) if given is b else (found * 0, found)
    check_same_stage(a, b, "hits")
    (first, ours), (second, theirs) = a._members(), b._members()
    i, j = pairs(a._scene if len(first) else b._scene, first, second, hit_options(box, other_box, pixels))
    if not len(i):
        return i, j
    i, j, count = (
        i if isinstance(ours, slice) else ours[i],
        j if isinstance(theirs, slice) else theirs[j],
        b._count() or 1,
    )
    i, j = np.divmod(np.sort(i.astype(np.int64) * count + j), count)
    return i.astype(np.intp, copy=False), j.astype(np.intp, copy=False)
