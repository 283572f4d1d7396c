"""What a Sprite and a Sprites have in common: the same attributes and methods, on one row or many."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.sheet import Clip, Sheet
from flipcel.stage import attributes, events, links
from flipcel.stage.events import Callback, Listeners
from flipcel.stage.facing import heading
from flipcel.stage.shapes import Shapes
from flipcel.stage.table import Indices, Rows, listed
from flipcel.stage.track import Then, check_listener

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

Number = TypeVar("Number")
Switch = TypeVar("Switch")
Value = TypeVar("Value")


class Attribute(Generic[Value]):
    """An attribute that its handle reads and writes by name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, handle: "Handle[Any, Any] | None", owner: type | None = None) -> Value:
        return self if handle is None else handle._read(self.name)  # type: ignore[return-value]

    def __set__(self, handle: "Handle[Any, Any]", value: Any) -> None:
        handle._write(self.name, value)


class Handle(ABC, Generic[Number, Switch]):
    """The attributes and methods of both `Sprite` and `Sprites`. On `Sprites`, each attribute is an array."""

    __slots__ = ()
    _scene: "Scene"

    x = Attribute[Number]()
    """Where the pivot lands, in pixels to the right."""
    y = Attribute[Number]()
    """Where the pivot lands, in pixels down."""
    z = Attribute[Number]()
    """Higher draws in front. Equal `z` draws in order of adding."""
    angle = Attribute[Number]()
    """Degrees clockwise about the pivot."""
    scale = Attribute[Number]()
    """Writing it sets both scales; reading gives `scale_x`."""
    scale_x = Attribute[Number]()
    """Width as a multiple of the frame's. Negative mirrors."""
    scale_y = Attribute[Number]()
    """Height as a multiple of the frame's. Negative mirrors."""
    flip_x = Attribute[Switch]()
    """Mirror left and right about the pivot."""
    flip_y = Attribute[Switch]()
    """Mirror top and bottom about the pivot."""
    tint = Attribute[Any]()
    """A colour that the pixels are multiplied by. It reads as RGBA."""
    alpha = Attribute[Number]()
    """Opacity, from 0 to 1."""
    visible = Attribute[Switch]()
    """A hidden sprite still plays, but is not drawn and never hits."""
    additive = Attribute[Switch]()
    """Add light to the picture instead of covering it."""
    parallax = Attribute[Number]()
    """How much of the camera's scrolling applies: 1 for the world, less for a distant layer."""
    fixed = Attribute[Switch]()
    """`x, y` are on the screen, whatever the camera does."""
    speed = Attribute[Number]()
    """How fast the clip plays: 1 is its own timing, and negative is backwards."""
    realtime = Attribute[Switch]()
    """Play on whatever `stage.speed` is, as a pause menu must."""
    time = Attribute[Number]()
    """Seconds into the clip, or into its current cycle if it is endless. Writing it fires no events."""
    frame = Attribute[Any]()
    """The sheet's frame number. Writing it holds that still until the next `play`."""
    sheet = Attribute[Any]()
    """Writing it swaps the art and keeps the clip, by name, and the playhead."""

    @property
    def clip(self) -> Any:
        """The clip's name, or None."""
        return self._read("clip")

    @property
    def finished(self) -> Switch:
        """Whether a finite clip has reached its end."""
        return self._read("finished")  # type: ignore[no-any-return]

    @property
    def bounds(self) -> Any:
        """The upright (x, y, w, h) round the current frame's opaque pixels as drawn; NaN if there are none."""
        rows, positions = self._members()
        found = np.full((self._count() or 1, 4), np.nan)
        with np.errstate(all="ignore"):
            shapes = Shapes.of(self._scene, rows, None, pixels=False)
            corners = shapes.bounds()
        found[np.arange(len(found))[positions][shapes.positions]] = np.concatenate(
            [corners[:2], corners[2:] - corners[:2]]
        ).T
        return tuple(found[0].tolist()) if self._count() is None else found[: self._count()]

    @abstractmethod
    def _read(self, name: str) -> Any: ...

    @abstractmethod
    def _write(self, name: str, value: Any) -> None: ...

    @abstractmethod
    def _members(self) -> tuple[Indices, Indices | slice]:
        """The rows of the living members, and their positions among all members."""

    @abstractmethod
    def _count(self) -> int | None:
        """How many members there are, living or not. None for a single Sprite."""

    def _targets(self) -> tuple[Rows, Indices | slice]:
        """Like `_members`, for a change that is harmless to empty rows. A removed Sprite refuses it."""
        return self._members()

    def _living(self) -> Indices:
        self._targets()
        return self._members()[0]

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """Start a clip. Playing the current one changes nothing, even when it is finished, unless `restart`.

        `loop` overrides the clip's `repeat`. `then` is the clip to go on to, or `fc.REMOVE`; it ends an endless
        clip after one cycle.
        """
        rows, playback = self._targets()[0], self._scene.playback
        numbers = self._scene.table.read("track", rows)
        playback.apply(rows, numbers, playback.playing(numbers, clip, loop, then, restart))

    def pause(self) -> None:
        """Stop the playhead, until `resume` or until another clip is played."""
        self._scene.playback.pace(self._living(), "paused", True)

    def resume(self) -> None:
        """Go on from where `pause` stopped."""
        self._scene.playback.pace(self._living(), "paused", False)

    def remove(self) -> None:
        """Leave the stage, with anything attached. Removing twice does nothing."""
        self._scene.remove(self._members()[0])

    def face(self, dx: Any, dy: Any = 0) -> None:
        """Turn towards a vector. From now on `play("walk")` picks `walk_left` and the like, or mirrors a side.

        The stride is kept, and a zero vector changes nothing.
        """
        (rows, chosen), playback = self._targets(), self._scene.playback
        dx, dy = (
            attributes.part(name, attributes.parse(name, value, self._count()), chosen)
            for name, value in (("dx", dx), ("dy", dy))
        )
        numbers = self._scene.table.read("track", rows)
        playback.apply(rows, numbers, playback.facing(numbers, heading(dx, dy, np.uint8(1))))

    def on(self, event: str, callback: Callback) -> None:
        """Call `callback(event)` within `advance` on each "frame", "loop", "finish" or mark of that name."""
        check_listener(self._sheets(), event, callback)
        self._listen(lambda listeners: events.with_listener(listeners, event, callback))

    def off(self, event: str) -> None:
        """Drop the callbacks for an event."""
        self._listen(lambda listeners: {name: kept for name, kept in (listeners or {}).items() if name != event})

    def _sheets(self) -> list[Sheet]:
        return self._scene.playback.sheets(self._living())

    def _listen(self, change: Callable[[Listeners | None], Listeners | None]) -> None:
        events.listen(self._scene, self._living(), change)

    def attach(self, parent: "Handle[Any, Any]", at: str | None = None, *, upright: bool = False) -> None:
        """Follow a sprite's pivot, or the centre of its box `at`. `Sprites` may follow as many parents, one each.

        The child takes on its parent's flips, scale and angle, unless `upright`. It draws next to its parent
        (behind, if its `z` is negative), and is hidden, faded and removed with it. Writing `x` or `y` afterwards
        keeps it that far from the point.
        """
        check_same_stage(self, parent, "attach")
        rows, positions = self._living(), self._members()[1]
        parents = parent._living()
        if parent._count() is not None:
            if parent._count() != (self._count() or 1):
                raise FlipcelError(f"attach got {parent._count()} parents for {self._count() or 1} sprites")
            by_position = np.full(parent._count() or 0, -1, np.intp)
            by_position[parent._members()[1]] = parents
            parents = by_position[positions]
            rows, parents = rows[parents >= 0], parents[parents >= 0]
        links.attach(self._scene, rows, np.broadcast_to(parents, listed(rows).shape), at, upright)

    def detach(self) -> None:
        """Stop following, and stay in place."""
        links.detach(self._scene, self._living())


def check_same_stage(first: object, second: object, action: str) -> None:
    for each in (first, second):
        if not isinstance(each, Handle):
            raise FlipcelError(f"{action} takes a Sprite or Sprites, not {each!r}; group a list with fc.Sprites(...)")
    assert isinstance(first, Handle) and isinstance(second, Handle)
    if first._scene is not second._scene and first._count() != 0 and second._count() != 0:
        raise FlipcelError(f"{action} got {first!r} and {second!r} from two stages; use sprites of one stage")
