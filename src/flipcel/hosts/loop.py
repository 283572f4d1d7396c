"""The one loop. A host supplies the time and the input, and draws afterwards."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import cast

from flipcel.arguments import positive
from flipcel.errors import FlipcelError, naming, unknown
from flipcel.saves import flush
from flipcel.stage import Stage
from flipcel.stage.screen import Update as Update
from flipcel.stage.screen import check_update

MAX_DT = 0.1
"""Seconds. After a longer stall the game carries on from where it was, and does not leap."""
MAX_TICK_RATE = 10_000
RENDERERS = ("auto", "cpu", "gpu")
_FPS_PERIOD = 0.5
_BYTES_A_STAGE, _MOST_BYTES_LEFT = 2 << 20, 64 << 20


class NoWindowError(FlipcelError):
    """There is no display, or the `window` extra is not installed."""


def check_renderer(name: str | None) -> str | None:
    """One of RENDERERS, or None for no wish."""
    if name is not None and name not in RENDERERS:
        raise unknown("renderer", name, RENDERERS)
    return name


@dataclass(frozen=True)
class Game:
    """What a script gives to `fc.run`."""

    stage: Stage
    update: Update | None = None
    tick_rate: float | None = None
    renderer: str | None = None

    def __post_init__(self) -> None:
        check_renderer(self.renderer)
        if not isinstance(self.stage, Stage):
            raise FlipcelError(f"run takes a Stage, not {self.stage!r}; make one with fc.Stage(width, height)")
        check_update(self.update)
        if self.tick_rate is not None and positive(self.tick_rate, "tick_rate") > MAX_TICK_RATE:
            raise FlipcelError(f"tick_rate must be at most {MAX_TICK_RATE:,} steps a second, not {self.tick_rate!r}")


Receiver = Callable[[Game], object]
receiver: ContextVar[Receiver | None] = ContextVar("receiver", default=None)


@contextmanager
def hosted_by(host: Receiver) -> Iterator[None]:
    """Within the block, and in this thread alone, `run` gives its game to `host`."""
    token = receiver.set(host)
    try:
        yield
    finally:
        receiver.reset(token)


@dataclass(slots=True)
class Fade:
    """A change of screens that is under way. The `leaving` stages darken, and then the new ones brighten."""

    leaving: tuple[Stage, ...]
    seconds: float
    progress: float
    """From 0 to 1."""


class Loop:
    """Steps a game. A recording passes `realtime=False`: its clock never stalls or jitters, so it is taken as it is.

    It holds only the stages that show, so that one that is left can be freed.
    """

    def __init__(self, game: Game, *, realtime: bool = True) -> None:
        self.session = session = game.stage._session
        self.stack: tuple[Stage, ...] = ()
        """The stages of the last step, back to front."""
        self._realtime, self._tick_rate = realtime, game.tick_rate
        # A step may come a little early. Else, at a tick rate equal to the screen's, jitter would give 0, 2, 0, 2.
        self._ticks_due = 0.25 if realtime else 1e-6
        self._frames, self._seconds, self._fps_period = 0, 0.0, 0.0
        self._fade: Fade | None = None
        self._bytes_left = 0
        if session.started:
            session.stack, session.fade = (game.stage,), 0.0
        session.started = session.running = True
        game.stage._update = game.update or game.stage._update
        self.change_screens()
        if self.stage is game.stage:
            self._update = game.update

    @property
    def stage(self) -> Stage:
        """The stage in front, which is the one that runs."""
        return self.stack[-1]

    @property
    def shown(self) -> tuple[Stage, ...]:
        """The stages to draw, back to front."""
        return self._fade.leaving if self._fade and self._fade.progress < 0.5 else self.stack

    @property
    def darkness(self) -> float:
        """How much of the picture a fade hides, from 0 to 1."""
        return 1 - abs(2 * self._fade.progress - 1) if self._fade else 0.0

    def change_screens(self) -> None:
        """Carry out any `go`, `push` or `pop`. Each step starts with this, so no update sees another's presses."""
        session = self.session
        if session.stack is self.stack:
            return
        if session.fade:
            self._fade, session.fade = Fade(self.shown, session.fade, self.darkness / 2 if self.stack else 0.5), 0.0
        self._bytes_left += sum(
            each._scene.art.total_bytes + _BYTES_A_STAGE for each in self.stack if each not in session.stack
        )
        self.stack = cast("tuple[Stage, ...]", session.stack)
        self._update = self.stage._update
        if self._bytes_left > _MOST_BYTES_LEFT:  # Python counts objects, and would let hundreds of stages pile up.
            self._bytes_left = 0
            gc.collect()
        with naming("add_touch_controls"):
            for key in {*self.stage._touch_keys} - {"arrows"}:
                session.devices.keys.checked(key)

    def step(self, elapsed: float) -> None:
        """Do all of one frame but the drawing. `elapsed` is the seconds since the frame before."""
        self._count_frame(elapsed)
        dt = min(max(elapsed, 0.0), MAX_DT) if self._realtime else elapsed
        if self._tick_rate is None:
            self._tick(dt)
        else:
            self._ticks_due += dt * self._tick_rate
            while self._ticks_due >= 1 and self.session.running:
                self._ticks_due -= 1
                self._tick(1 / self._tick_rate)
        if fade := self._fade:
            fade.progress += dt / fade.seconds
            if fade.progress > 1 - 1e-9:
                self._fade = None
        flush()

    def _tick(self, dt: float) -> None:
        self.change_screens()
        stage = self.stack[-1]
        self.session.hand_over(stage._real_time)
        stage._step = dt
        stage._work_menus()
        if self._update is not None:
            self._update(dt)
        stage.advance(dt)
        self.session.devices.end_step()

    def _count_frame(self, elapsed: float) -> None:
        self._frames += 1
        self._seconds += elapsed
        if self._seconds > self._fps_period:
            self.session.fps = self._frames / self._seconds
            self._frames, self._seconds, self._fps_period = 0, 0.0, _FPS_PERIOD
