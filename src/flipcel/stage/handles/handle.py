"""What a Sprite and a Sprites have in common: the same attributes and methods, on one row or many."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Unpack

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels.color import Color
from flipcel.playback.events import Callback, Listeners, check_listener, with_callback, without
from flipcel.playback.track import Then
from flipcel.sheet import Clip, Sheet
from flipcel.stage.bodies.methods import BodyMethods
from flipcel.stage.collision.hitting import hit_options, pairs
from flipcel.stage.collision.single import BoxNames
from flipcel.stage.motion.scripts import ClipWait
from flipcel.stage.motion.targets import Plan, TweenTiming
from flipcel.stage.motion.tasks import whole_flicks
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.moving.hitting import area_of
from flipcel.stage.scene.row_handle import Obstacle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import Attributes
from flipcel.stage.store.options import Number, SpriteTargets
from flipcel.stage.store.parsing import packed_color
from flipcel.stage.store.rows import Indices
from flipcel.strict import Setters

PLACES = "x", "y", "offset_x", "offset_y"


class SpriteTween(TweenTiming, SpriteTargets):
    pass


class Handle(Attributes, BodyMethods, Obstacle):
    """The base of `Sprite` and `Sprites`. A method whose types differ between the two is written in each of them."""

    __slots__ = ()
    _scene: Scene
    _setters: ClassVar[Setters]

    if TYPE_CHECKING:  # To mypy, `[hero, foes]` is a list of this class.

        def play(
            self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
        ) -> None: ...
        def play_once(self, clip: str | Clip, *, priority: float = 0) -> None: ...
        def face(self, dx: Number, dy: Number = 0) -> None: ...
        def tween(self, seconds: float, **options: Unpack[SpriteTween]) -> Tween: ...
        def detach(self) -> None: ...
        def remove(self) -> None: ...

    def pause(self) -> None:
        """Stop the playhead, until `resume` or until another clip is played."""
        self._playback().pace(self._at(), "paused", True)

    def resume(self) -> None:
        """Go on from where `pause` stopped."""
        self._playback().pace(self._at(), "paused", False)

    def off(self, event: str) -> None:
        """Drop the callbacks for an event."""
        self._listen(lambda old: without(old, lambda name, each: name == event and not isinstance(each, ClipWait)))

    def flash(self, seconds: float = 0.1, color: Color = "white") -> None:
        """Show a colour over the art's own shape for a moment, in place of `overlay`."""
        playback, at, flicks, packed = (
            self._playback(),
            self._at(),
            whole_flicks(seconds, "seconds"),
            packed_color(color),
        )
        playback.columns.put("flash", at, packed)
        playback.columns.put("flash_end", at, playback.now(at) + flicks)

    def _on(self, event: str, callback: Callback) -> None:
        check_listener(self._sheets(), event, callback)
        self._listen(lambda listeners: with_callback(listeners, event, callback))

    def __init_subclass__(cls) -> None:
        cls._setters = Setters(cls, "sprite.data")

    if not TYPE_CHECKING:  # Type checkers accept any name on a class that has this method.

        def __setattr__(self, name: str, value: object) -> None:
            self._setters[name](self, value)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise FlipcelError(f"{self!r} belongs to its stage, and cannot be copied or pickled; add a new sprite instead")

    @abstractmethod
    def _tween(self, plan: Plan, delay: object, targets: Mapping[str, object]) -> Tween: ...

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
    a: Obstacle | Sequence[Obstacle],
    b: Obstacle | str | Sequence[Obstacle],
    *,
    box: BoxNames = None,
    other_box: BoxNames = None,
    pixels: bool = False,
) -> tuple[Indices, Indices]:
    """All overlapping pairs, as positions in `a` and in `b`, sorted. No sprite hits itself.

    A sprite's shape is its current frame's opaque bounds, or with `pixels` those pixels themselves. `box` names a
    box to use instead for `a`, and `other_box` for `b`; of a list of names, any counts. Touching is not a hit; hidden
    and removed sprites never hit. `b` may be a kind, which stands for `stage.find(b)`.
    """
    for given, sprites, its_box in (b, a, box), (a, b, other_box):
        if (area := area_of(given)) is not None:
            found = np.flatnonzero(area._hit_by(sprites, its_box, pixels))
            return (found, found * 0) if given is b else (found * 0, found)
    check_same_stage(a, a if isinstance(b, str) else b, "hits")
    assert isinstance(a, Handle) and isinstance(b, Handle | str)
    scene, (first, ours) = a._scene, a._members()
    theirs: Indices | slice = slice(None)
    if isinstance(b, str):
        second = scene.in_order(scene.of_kind(scene.kinds.number(b))) if len(first) else first
    else:
        scene, (second, theirs) = scene if len(first) else b._scene, b._members()
    i, j = pairs(scene, first, second, hit_options(box, other_box, pixels))
    if len(i):
        i, j = np.divmod(np.sort(i.astype(np.int64) * len(second) + j), len(second))
        i, j = i.astype(np.intp, copy=False), j.astype(np.intp, copy=False)
    return i if isinstance(ours, slice) else ours[i], j if isinstance(theirs, slice) else theirs[j]
