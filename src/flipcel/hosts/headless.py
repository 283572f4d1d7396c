"""The host with no screen: a fixed clock and scripted input, for tests and recordings."""

from collections.abc import Iterable

from flipcel.arguments import number, positive
from flipcel.hosts.loop import Game, Loop


class Headless:
    """Plays a game at exactly `fps` frames a second, as fast as it can. Look with `stage.render()`."""

    def __init__(self, game: Game, fps: float = 60) -> None:
        self.stage = game.stage
        self._fps = positive(fps, "fps")
        self._loop = Loop(game, realtime=False)

    def step(self, frames: int = 1) -> None:
        """Play that many frames, or until the stage quits."""
        for _ in range(frames):
            if not self.stage.running:
                break
            self._loop.step(1 / self._fps)

    def run(self, seconds: float, *, hold: str | Iterable[str] = ()) -> None:
        """Play for that long, to the nearest frame, with these keys held down."""
        names = [hold] if isinstance(hold, str) else list(hold)
        for name in names:
            self.stage.keys.press(name)
        self.step(round(number(seconds, "seconds") * self._fps))
        for name in names:
            self.stage.keys.release(name)

    def tap(self, name: str) -> None:
        """Hold a key down for one frame."""
        self.run(1 / self._fps, hold=name)

    def click(self, screen_x: float, screen_y: float) -> None:
        """Hold the pointer down for one frame, in stage pixels from the picture's top left."""
        self.stage.pointer.move(screen_x, screen_y)
        self.stage.pointer.press()
        self.step()
        self.stage.pointer.release()
