"""A sprite with no stage, for a pygame program that keeps its own groups."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from flipcel.arguments import number, numbers
from flipcel.errors import FlipcelError, unknown
from flipcel.playback.clock import Clock
from flipcel.playback.events import Callback, check_listener, with_callback, without
from flipcel.playback.playback import Playback
from flipcel.playback.playheads import MAX_SPEED, OneRowCells
from flipcel.playback.track import Then, Track, check_sheet
from flipcel.playback.tracks import Tracks
from flipcel.player.surfaces import Cue, load_pygame, nearest_turn, ring_of
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.strict import Writable

if TYPE_CHECKING:
    import pygame
    from pygame.sprite import Sprite as GroupMember  # So that editors let a `Group` hold a Player.
else:
    GroupMember = object

_MOST_RINGS = 16


class PlayerOptions(TypedDict, total=False):
    x: float
    y: float
    flip_x: bool
    flip_y: bool
    angle: float
    speed: float
    time: float
    frame: int | str


def _played(doc: str, read: Callable[["Player"], object], write: Callable[["Player", Any], None]) -> Any:
    def up_to_date(player: "Player") -> object:
        player._catch_up()
        return read(player)

    def change(player: "Player", value: object) -> None:
        player._change(write, player, value)

    return property(up_to_date, change, doc=doc)


def _setting(doc: str, read: Callable[["Player"], object], write: Callable[["Player", Any], None]) -> Any:
    """An attribute that time does not change. Games often write the same value in every frame."""

    def change(player: "Player", value: object) -> None:
        same = not isinstance(value, np.ndarray) and value == read(player)
        if not same or player._tracks.mirrored[player._cells.track[0]] >= 0 or not player.alive:
            player._change(write, player, value)

    return property(read, change, doc=doc)


def _placed(axis: int, doc: str) -> Any:
    def write(player: "Player", value: float) -> None:
        player._follow_rect()
        player._place[axis], player._box = number(value, "xy"[axis]), None

    return property(lambda player: player._follow_rect()[axis], write, doc=doc)


class Player(GroupMember):
    """A sprite's playback, with a pygame `image` and `rect`. A pygame `Group` can hold, update and draw it.

    It has a Sprite's `x, y, flip_x, flip_y, speed, time, frame, sheet, clip, action, facing, finished, alive`, and
    `angle` on a `rotations` sheet. Moving `rect` moves it too.
    """

    # While nothing happens but a change of picture, `advance` only counts down and follows the ring of cues. The
    # clock is then behind by `_spent - _left` seconds, and that may go on until `_spent` reaches `_quiet`.
    __slots__ = (
        "__weakref__", "_angle", "_box", "_cells", "_corner", "_cue", "_flip_y", "_groups", "_layer", "_left",
        "_place", "_playback", "_quiet", "_rect", "_rings", "_spent", "_tracks",
    )  # fmt: skip
    _cells: Any
    _cue: Cue
    _layer: int
    _box: tuple[int, ...] | None
    _corner: tuple[int, int]

    def __init__(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        loop: bool | None = None,
        then: Then = None,
        **attributes: Unpack[PlayerOptions],
    ) -> None:
        check_sheet(sheet)
        self._cells = OneRowCells()
        self._tracks = Tracks(self._cells.use)
        self._playback = Playback(self._cells, self._tracks, Clock(), lambda _: self, lambda _: self.remove())
        self._playback.clock.pollers.append(self._poll)
        self._cells.speed[0] = _within(attributes.pop("speed", 1), "speed", MAX_SPEED)
        self._left = self._spent = self._quiet = self._angle = 0.0
        self._flip_y = False
        self._place = [0.0, 0.0]
        self._rect: pygame.Rect | None = None
        self._rings: dict[object, list[Cue]] = {}
        self._groups: list[Any] = []
        sheet.watchers.add(self)
        self._change(self._playback.begin, 0, self._tracks.number(Track(sheet).played(clip, loop, then, True)[0]))
        for name, value in attributes.items():
            if getattr(getattr(Player, name, None), "fset", None) is None:
                raise FlipcelError(f"a Player has no attribute {name!r}; for scales and tints, prerender the sheet")
            setattr(self, name, value)

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way."""
        if type(dt) is not float:
            dt = number(dt, "dt")
        left = self._left - dt
        if left > 0.0 and dt >= 0.0:
            self._left = left
            return
        cue = self._cue.next
        if dt >= 0.0 and (left := left + cue.seconds) > 0.0 and (spent := self._spent + cue.seconds) < self._quiet:
            self._cue, self._left, self._spent = cue, left, spent
        elif self.alive:
            self._catch_up()
            try:
                self._playback.clock.advance(dt)
            except BaseException:
                self._show()
                self._left = self._spent = self._quiet = 0.0
                raise
            self._show()

    update = advance
    """The name that `Group.update(dt)` calls."""

    @property
    def image(self) -> "pygame.Surface":
        """The current frame as a surface. It is shared, so copy it before drawing on it."""
        return self._cue.shot.surface or self._cue.shot.load()

    @property
    def rect(self) -> "pygame.Rect":
        """Where `image` belongs."""
        box = self._cue.shot.box
        if self._rect is None or box != self._box:
            x, y = self._follow_rect()
            self._corner, self._box = (math.floor(x + 0.5) + box[0], math.floor(y + 0.5) + box[1]), box
            if self._rect is None:
                self._rect = load_pygame().Rect(box)
            self._rect.update(self._corner, box[2:])
        return self._rect

    @rect.setter
    def rect(self, value: "pygame.Rect | pygame.FRect | Sequence[float]") -> None:
        self.rect.topleft = numbers(value, "rect", 4)[:2]

    def _follow_rect(self) -> list[float]:
        if self._rect is not None and (corner := self._rect.topleft) != self._corner:
            self._place = [place + new - old for place, new, old in zip(self._place, corner, self._corner, strict=True)]
            self._corner = corner
        return self._place

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """Start a clip. The current one goes on as it is, unless `restart`. The options are a `Sprite`'s."""
        if self._tracks.repeats[self._cells.track[0]] != clip or loop is not None or then is not None or restart:
            self._change(self._playback.play, 0, clip, loop, then, restart)

    def play_once(self, clip: str | Clip, *, priority: float = 0) -> None:
        """Play a clip through once, as an attack, unless a one-shot of higher `priority` plays. As on a `Sprite`."""
        self._change(self._playback.play_once, 0, clip, priority)

    def at_mark(self, name: str) -> bool:
        """Whether the step of the clip that shows has that mark."""
        self._catch_up()
        return self._playback.at_mark(0, name)

    def face(self, dx: float, dy: float = 0) -> None:
        """Turn towards a vector. From now on `play("walk")` picks `walk_left` and the like, or mirrors a side."""
        dx, dy = number(dx, "dx"), number(dy, "dy")
        low_x, low_y, high_x, high_y = self._tracks.sector[self._cells.track[0]]
        if not (low_x * dx >= low_y * dy and high_x * dx >= high_y * dy):
            self._change(self._playback.face, 0, dx, dy)

    def pause(self) -> None:
        """Stop the playhead."""
        self._change(self._playback.pace, 0, "paused", True)

    def resume(self) -> None:
        """Go on from where `pause` stopped."""
        self._change(self._playback.pace, 0, "paused", False)

    def on(self, event: str, callback: Callback) -> None:
        """Call `callback(event)` within `advance` on each "frame", "loop", "finish" or mark of that name."""
        check_listener([self.sheet], event, callback)
        self._change(self._playback.listen, 0, with_callback(self._cells.listeners[0], event, callback), True)

    def off(self, event: str) -> None:
        """Drop the callbacks for an event."""
        listeners = without(self._cells.listeners[0], lambda name, _: name == event)
        self._change(self._playback.listen, 0, listeners, listeners is not None)

    def point(self, name: str) -> tuple[float, float]:
        """Where the centre of the current frame's box of that name is."""
        frame = self.sheet[self.frame]
        if not isinstance(name, str) or name not in frame.boxes:
            raise unknown(f"box on frame {self.frame} named", name, frame.boxes)
        x, y, width, height = frame.boxes[name]
        offset = self._tracks.timing[self._cells.track[0]].offset(self._playback.step(0))
        across = (x + width / 2 - frame.pivot[0] + offset[0]) * (-1) ** self.flip_x
        down = (y + height / 2 - frame.pivot[1] + offset[1]) * (-1) ** self.flip_y
        turn, angles = nearest_turn(frame, self.angle)
        turned = complex(across, down) * 1j ** (4 * turn / angles)
        return self.x + turned.real, self.y + turned.imag

    def remove(self) -> None:
        """Stop for good, and leave all groups."""
        if self.alive:
            self.pause()
            self._cells.life[0], self._cells.due[0] = 1, math.inf
            self._tracks.repeats[self._cells.track[0]] = self
            for group in list(self._groups):
                group.remove(self)

    kill = remove

    @property
    def layer(self) -> int:
        """Its place in a pygame `LayeredUpdates`, which sets it."""
        return self._layer

    def add_internal(self, group: Any) -> None:
        self._groups.append(group)

    def remove_internal(self, group: Any) -> None:
        self._groups.remove(group)

    def sheet_changed(self, sheet: Sheet) -> None:
        if self.alive:
            self._change(self._renew, sheet)

    def _renew(self, sheet: Sheet) -> None:
        moved, old = self._tracks.renew(sheet), self._cells.track[0]
        if old in moved:
            self._playback.switch(0, old, moved[old])
        self._tracks.release(list(moved))
        self._rings.clear()

    def _swap(self, sheet: Sheet) -> None:
        check_sheet(sheet)
        self._playback.swap(0, sheet)
        sheet.watchers.add(self)
        self._tracks.release(
            [each for other, kept in self._tracks.of_sheet.items() if other is not sheet for each in kept]
        )
        self._rings.clear()

    def _flip_x(self, value: bool) -> None:
        self._cells.flip_x[0] = _switch(value, "flip_x")
        self._playback.flipped_by_hand(0)

    def _turn(self, value: float) -> None:
        if number(value, "angle") and not self.sheet[self.frame].turns:
            raise FlipcelError("a Player turns only on a sheet with baked angles; make one with sheet.rotations(32)")
        self._angle = float(value)

    x: Writable[float] = _placed(0, "Where the pivot lands, in pixels to the right.")
    y: Writable[float] = _placed(1, "Where the pivot lands, in pixels down.")
    flip_x: Writable[bool] = _setting(
        "Mirror left and right about the pivot.", lambda self: self._cells.flip_x[0], _flip_x
    )
    flip_y: Writable[bool] = _setting(
        "Mirror top and bottom about the pivot.",
        lambda self: self._flip_y,
        lambda self, value: setattr(self, "_flip_y", _switch(value, "flip_y")),
    )
    angle: Writable[float] = _setting(
        "Degrees clockwise. The nearest baked angle shows.", lambda self: self._angle, _turn
    )
    sheet: Writable[Sheet] = _played(
        "Writing it swaps the art and keeps the clip and the playhead.", lambda self: self._track.sheet, _swap
    )
    time: Writable[float] = _played(
        "Seconds into the clip, or into its current cycle if it is endless.",
        lambda self: self._tracks.timing[self._cells.track[0]].seconds(self._playback.playhead(0)),
        lambda self, value: self._playback.seek(0, _within(value, "time", 1e9)),
    )
    frame: Writable[int] = _played(
        "The sheet's frame number. Writing it holds that still.",
        lambda self: self._playback.frame(0),
        lambda self, value: self._playback.show(0, value),
    )
    speed: Writable[float] = _setting(
        "How fast the clip plays: 1 is its own timing, and negative is backwards.",
        lambda self: self._cells.speed[0],
        lambda self, value: self._playback.pace(0, "speed", _within(value, "speed", MAX_SPEED)),
    )

    @property
    def clip(self) -> str | None:
        """The name of the clip that shows, or None."""
        self._catch_up()
        return self._track.name

    @property
    def action(self) -> str | None:
        """The clip's name without its direction, or None."""
        self._catch_up()
        return self._track.action

    @property
    def facing(self) -> tuple[int, int]:
        """The `(dx, dy)` of the nearest of eight directions."""
        self._catch_up()
        return self._track.direction(self._cells.flip_x[0])

    @property
    def finished(self) -> bool:
        """Whether a finite clip has reached its end."""
        self._catch_up()
        return self._playback.finished(0)

    @property
    def alive(self) -> bool:
        """False once it is removed."""
        return not self._cells.life[0]

    @property
    def _track(self) -> Track:
        return self._tracks.all[self._cells.track[0]]

    def _poll(self) -> None:
        self._playback.resume_delivery()
        if self._cells.due[0] < math.inf:
            self._playback.poll(0)

    def _catch_up(self) -> None:
        if behind := self._spent - self._left:
            self._quiet, self._spent = self._quiet - behind, self._left
            self._playback.clock.advance(max(behind, 0.0))

    def _change(self, change: Callable[..., object], *arguments: object) -> None:
        if not self.alive:
            raise FlipcelError(f"{self!r} has been removed and cannot be changed; make a new Player")
        self._catch_up()
        change(*arguments)
        self._show()

    def _show(self) -> None:
        """Find the cue for this moment, how long it has left, and how long it is until anything else happens."""
        cells, playback, clock = self._cells, self._playback, self._playback.clock
        timing, rate, step = self._tracks.timing[cells.track[0]], cells.rate[0], playback.step(0)
        self._cue = self._ring(rate, step)
        if cells.due[0] == -math.inf and not clock.stepping:
            playback.poll(0)
        time = playback.exact(0) + 0.5 + clock.remainder * rate
        to_end = ((timing.end if rate > 0 else timing.first) - time) / rate if rate else math.inf
        left = math.inf
        if rate and to_end > 0:
            left = (timing.timeline.start_of(timing.step_at(time) + (rate > 0)) - time) / rate
        to_event = cells.due[0] - 1 - clock.now[0]
        self._quiet = min(to_event, to_end - 1) / FLICKS
        self._spent = self._left = max(min(left, to_event, FLICKS), 0.0) / FLICKS
        if left > FLICKS:
            self._quiet = 0.0  # The count stops short of the cue's end, so that it keeps its precision.

    def _ring(self, rate: float, step: int) -> Cue:
        number, flips = self._cells.track[0], (self._cells.flip_x[0], self._flip_y)
        timing, angle = self._tracks.timing[number], self._angle % 360
        steps = range(len(timing.frames)) if rate else range(step, step + 1)
        key = number, flips, nearest_turn(timing.art[timing.frames[step]], angle), rate, steps
        if (ring := self._rings.get(key)) is None:
            if len(self._rings) > _MOST_RINGS:
                self._rings.clear()
            ring = self._rings[key] = ring_of(timing, steps, rate, flips, angle)
        return ring[step - steps.start]

    def __repr__(self) -> str:
        return f"<Player {self.clip!r} at ({self.x:g}, {self.y:g}), frame {self.frame}>"


def _within(value: float, name: str, largest: float) -> float:
    if abs(number(value, name)) > largest:
        raise FlipcelError(f"{name} cannot be {value}; keep it within {largest:,.0f} of zero")
    return float(value)


def _switch(value: object, name: str) -> bool:
    if isinstance(value, np.ndarray) or value not in (True, False):
        raise FlipcelError(f"{name} takes True or False, not {value!r}")
    return bool(value)
