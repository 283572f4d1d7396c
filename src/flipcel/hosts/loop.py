"""The one loop. A host supplies the time and the input, and draws afterwards."""

from collections.abc import Callable
from dataclasses import dataclass

from flipcel.arguments import positive
from flipcel.errors import FlipcelError, unknown
from flipcel.stage import Stage

Update = Callable[[float], object]

MAX_DT = 0.1
"""Seconds. After a longer stall the game carries on from where it was, and does not leap."""
MAX_TICK_RATE = 10_000
RENDERERS = ("auto", "cpu", "gpu")
_FPS_PERIOD = 0.5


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
        if self.update is not None and not callable(self.update):
            raise FlipcelError(f"update must be a function of dt, not {self.update!r}; pass it without calling it")
        if self.tick_rate is not None and positive(self.tick_rate, "tick_rate") > MAX_TICK_RATE:
            raise FlipcelError(f"tick_rate must be at most {MAX_TICK_RATE:,} steps a second, not {self.tick_rate!r}")


class Loop:
    """Steps a game. A recording passes `realtime=False`: its clock never stalls or jitters, so it is taken as it is."""

    def __init__(self, game: Game, *, realtime: bool = True) -> None:
        self.game = game
        self._realtime = realtime
        # A step may come a little early. Else, at a tick rate equal to the screen's, jitter would give 0, 2, 0, 2.
        self._ticks_due = 0.25 if realtime else 1e-6
        self._frames, self._seconds = 0, 0.0
        self._fps_period = 0.0
        game.stage.running = True

    def step(self, elapsed: float) -> None:
        """Do all of one frame but the drawing. `elapsed` is the seconds since the frame before."""
        self._count_frame(elapsed)
        dt = min(max(elapsed, 0.0), MAX_DT) if self._realtime else elapsed
        rate = self.game.tick_rate
        if rate is None:
            self._tick(dt)
            return
        self._ticks_due += dt * rate
        while self._ticks_due >= 1 and self.game.stage.running:
            self._ticks_due -= 1
            self._tick(1 / rate)

    def _tick(self, dt: float) -> None:
        stage = self.game.stage
        if self.game.update is not None:
            self.game.update(dt)
        stage.advance(dt)
        stage.keys.end_step()
        stage.pointer.end_step()

    def _count_frame(self, elapsed: float) -> None:
        self._frames += 1
        self._seconds += elapsed
        if self._seconds > self._fps_period:
            self.game.stage.fps = self._frames / self._seconds
            self._frames, self._seconds, self._fps_period = 0, 0.0, _FPS_PERIOD
