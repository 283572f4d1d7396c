"""The side of a stage that its host deals with: its size, its input, its sound, and which stage runs next."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from flipcel.arguments import number, switch, text, whole
from flipcel.audio.sound import Volumes
from flipcel.audio.sounds import Sounds
from flipcel.errors import MAX_STAGE_SIDE, FlipcelError, unknown
from flipcel.input.devices import Devices
from flipcel.input.keys import Keys
from flipcel.input.pads import Pad
from flipcel.input.pointer import Pointer, Touch
from flipcel.strict import Strict

Update = Callable[[float], object]

FITS = ("auto", "integer", "contain", "fill")
MAX_TOUCH_BUTTONS = 8
S = TypeVar("S")


class Session(Generic[S]):
    """Each stage starts with one of its own, and joins another stage's by `go` or `push`."""

    __slots__ = ("_clock", "_offset", "devices", "fade", "fps", "fullscreen", "running", "sounds", "stack", "started")

    def __init__(self, first: S, clock: Callable[[], float]) -> None:
        self._clock, self._offset = clock, 0.0
        self.devices, self.sounds = Devices(self.now), Sounds(self.now)
        self.stack: tuple[S, ...] = (first,)
        """The stages that show from the next step on, back to front. The last one runs."""
        self.fade = 0.0
        """The seconds that the change to `stack` is to take."""
        self.started = False
        """Whether a loop has played it."""
        self.running, self.fullscreen, self.fps = True, False, 0.0

    def now(self) -> float:
        """The game's real time in flicks: the sum of the times for which each stage has run."""
        return self._offset + self._clock()

    def hand_over(self, clock: Callable[[], float]) -> None:
        """Go on by the clock of the stage that is about to run."""
        if clock != self._clock:
            self._clock, self._offset = clock, self.now() - clock()
            self.devices.keys.change_screens()


def check_update(update: Update | None) -> None:
    if update is not None and not callable(update):
        raise FlipcelError(f"update must be a function of dt, not {update!r}; pass it without calling it")


class Screen(Strict, ABC):
    """The base of `Stage`. It knows nothing of sprites."""

    title: str
    """The window's or the page's title."""
    _step = 0.0
    """The `dt` of the update that is running."""

    def __init__(self, width: int, height: int, fit: str | None, title: str) -> None:
        self.resize(width, height)
        self.fit, self.title = fit, title
        self._session: Session[Screen] = Session(self, self._real_time)
        self._update: Update | None = None
        self._touch_keys: tuple[str, ...] = ()
        devices = self._session.devices
        self._keys, self._pointer = Keys(devices.keys), Pointer(devices.mouse, self._to_stage)
        self._volumes = Volumes(self._session.sounds.mix)

    @abstractmethod
    def _real_time(self) -> float:
        """The flicks that this stage has been advanced by."""

    @abstractmethod
    def _to_stage(self, screen_x: float, screen_y: float) -> tuple[float, float]:
        """The place on the stage that shows at a place in the picture."""

    # The picture

    @property
    def width(self) -> int:
        """In pixels."""
        return self._size[0]

    @property
    def height(self) -> int:
        """In pixels."""
        return self._size[1]

    def resize(self, width: int, height: int) -> None:
        """Change the picture's size in pixels."""
        size = whole(width, "a stage's width", 1), whole(height, "a stage's height", 1)
        if max(size) > MAX_STAGE_SIDE:
            raise FlipcelError(f"a stage of {width}x{height} px is over the limit of {MAX_STAGE_SIDE:,} a side")
        self._size = size

    @property
    def fit(self) -> str:
        """How it fills a window: "auto", "integer", "contain" or "fill"."""
        return self._fit

    @fit.setter
    def fit(self, value: str | None) -> None:
        if value is not None and value not in FITS:
            raise unknown("fit", value, FITS)
        self._fit = value or "auto"

    @property
    def fullscreen(self) -> bool:
        """Whether the game fills the screen. A browser grants it only at a click, a tap or a key."""
        return self._session.fullscreen

    @fullscreen.setter
    def fullscreen(self, value: bool) -> None:
        if switch(value, "fullscreen") != value:
            raise FlipcelError(f"fullscreen must be True or False, not {value!r}")
        self._session.fullscreen = bool(value)

    @property
    def fps(self) -> float:
        """Frames a second, as `fc.run` measures them."""
        return self._session.fps

    @fps.setter
    def fps(self, value: float) -> None:
        self._session.fps = number(value, "fps")

    # Input

    @property
    def keys(self) -> Keys:
        """The keyboard, and the buttons of all gamepads."""
        return self._keys

    @property
    def pointer(self) -> Pointer:
        """The mouse, or the first finger."""
        return self._pointer

    @property
    def pads(self) -> list[Pad]:
        """Each player's gamepad. An unplugged one keeps its place while a later player's is connected."""
        pads = self._session.devices.pads[:]
        while pads and not pads[-1].connected:
            pads.pop()
        return pads

    @property
    def touches(self) -> list[Touch]:
        """The fingers on the screen, oldest first, but not those on the touch controls."""
        return [Touch(id, spot, self._to_stage) for id, spot in self._session.devices.fingers.items()]

    @property
    def typed(self) -> str:
        """The text typed since the last update. Read it in every update for as long as the player may type."""
        devices = self._session.devices
        devices.typed_was_read = True
        return devices.typed

    def add_touch_controls(self, *keys: str) -> None:
        """On a touch screen, show a d-pad for "arrows", and for each other key a button that presses it."""
        # The names are looked up when the stage runs, since another stage may be the one that binds them.
        added = tuple(dict.fromkeys((*self._touch_keys, *(text(key, "a touch control's key") for key in keys))))
        if not keys:
            raise FlipcelError('add_touch_controls takes keys, as in add_touch_controls("arrows", "space")')
        if len({*added} - {"arrows"}) > MAX_TOUCH_BUTTONS:
            raise FlipcelError(f"a phone has room for {MAX_TOUCH_BUTTONS} touch buttons, and not for all of {added}")
        self._touch_keys = added

    # Sound

    @property
    def volumes(self) -> Volumes:
        """How loud the game's `music` and its `sounds` are, on all screens."""
        return self._volumes

    @property
    def sounds(self) -> Sounds:
        """What the host is to play."""
        return self._session.sounds

    # Screens

    def go(self, other: "Screen", update: Update | None = None, *, fade: float = 0) -> None:
        """From the next frame, run `other` in place of this stage and of any pushed over it.

        This stage stays as it is. The picture fades to black and back in `fade` seconds. With no `update`, `other`
        keeps the one that it last ran with.
        """
        if number(fade, "fade") < 0:
            raise FlipcelError(f"fade must be 0 or more seconds, not {fade!r}")
        incoming, stack = self._adopt(other, update), self._session.stack
        # A stage that was left speaks for the one in front. Going to one that already shows goes back down to it.
        depth = min(stack.index(self if self in stack else stack[-1]), (*stack, other).index(other))
        self._session.stack, self._session.fade = (*stack[:depth], *incoming), float(fade)

    def push(self, other: "Screen", update: Update | None = None) -> None:
        """From the next frame, run `other` over this stage, which shows but stands still until `other` pops."""
        stack = self._session.stack
        if other in stack[:-1] or (other is self and self in stack):
            raise FlipcelError(f"cannot push {other!r}, which already shows; pop back to it, or push a new stage")
        incoming = self._adopt(other, update)
        if other not in stack:
            self._session.stack = (*stack, *incoming)

    def pop(self) -> None:
        """From the next frame, run the stage that this one was pushed over."""
        stack = self._session.stack
        if self is stack[0]:
            raise FlipcelError(f"cannot pop {self!r}: no stage is under it; use go for another stage, or quit")
        if self in stack:
            self._session.stack = stack[: stack.index(self)]

    def _adopt(self, other: "Screen", update: Update | None) -> tuple["Screen", ...]:
        """Bring a stage into this game. Return it, with any that it pushed while it was being set up."""
        if not isinstance(other, Screen):
            raise FlipcelError(f"the next screen must be a Stage, not {other!r}; make one with fc.Stage(width, height)")
        check_update(update)
        other._update = update or other._update
        ours, theirs = self._session, other._session
        if ours is theirs:
            return (other,)
        if theirs.started and not ours.started:
            raise FlipcelError(f"{self!r} has not run yet; call go or push on the stage that is running")
        incoming = theirs.stack if other is theirs.stack[0] and not theirs.started else (other,)
        ours.devices.keys.take_bindings(theirs.devices.keys)
        ours.sounds.take_over(theirs.sounds)
        ours.fullscreen |= theirs.fullscreen
        for stage in incoming:
            stage._session, stage.pointer._spot = ours, ours.devices.mouse
            stage.keys._state, stage._volumes._mix = ours.devices.keys, ours.sounds.mix
        return incoming

    @property
    def running(self) -> bool:
        """False once any stage of the game has quit."""
        return self._session.running

    @running.setter
    def running(self, value: bool) -> None:
        self._session.running = bool(value)

    def quit(self) -> None:
        """End `fc.run` after this frame."""
        self._session.running = False
