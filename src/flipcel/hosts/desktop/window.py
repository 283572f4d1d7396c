"""The window host."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from flipcel.errors import naming
from flipcel.hosts.desktop.clock import Clock
from flipcel.hosts.desktop.events import Events
from flipcel.hosts.desktop.screens import CpuScreen, GpuScreen, Size, open_screen
from flipcel.hosts.desktop.sdl import display, pygame
from flipcel.hosts.desktop.speaker import Speaker
from flipcel.hosts.launch import NoWindowError
from flipcel.hosts.loop import Game, Loop, check_renderer
from flipcel.hosts.view import View, fit_view
from flipcel.stage import Stage

_MAX_FIRST_SCALE = 8


def run(game: Game) -> None:
    """Play a game in a window of its own, until the stage quits or the window is closed."""
    with open_window(game.stage, game.renderer) as window:
        for _ in window.frames(game):
            pass


@contextmanager
def open_window(stage: Stage, renderer: str | None = None) -> Iterator["Window"]:
    """A window of a size that suits the stage. If a renderer is named, even "auto", it reports its choice."""
    with naming("FLIPCEL_RENDERER"):
        renderer = renderer or check_renderer(os.environ.get("FLIPCEL_RENDERER") or None)
    with display():
        size = first_size(stage, pygame.display.get_desktop_sizes()[0])
        try:
            screen, choice = open_screen(_title(stage), size, renderer or "auto")
        except pygame.error as error:
            raise NoWindowError(f"cannot open a window ({error}); record it with `flipcel export`") from error
        try:
            pygame.key.stop_text_input()  # Else an input method takes letters, and macOS offers accents for held ones.
            if renderer or stage.debug:
                print(f"flipcel: {choice}", file=sys.stderr)
            yield Window(screen)
        finally:
            screen.window.destroy()


def first_size(stage: Stage, desktop: Size) -> Size:
    """The stage, enlarged a whole number of times within three quarters of the desktop, or shrunk to fit on it."""
    room = min(desktop[0] / stage.width, desktop[1] / stage.height)
    enlarged = 1 if stage.fit == "fill" else min(max(int(room * 0.75), 1), _MAX_FIRST_SCALE)
    scale = enlarged if room >= 1 else room * 0.9
    return max(round(stage.width * scale), 1), max(round(stage.height * scale), 1)


def _title(stage: Stage) -> str:
    """SDL takes only valid UTF-8 with no NUL, which the name of a file need not be."""
    return str(stage.title or "flipcel").encode(errors="replace").decode().replace("\0", "")


class Window:
    """An open window, which can play one game after another."""

    def __init__(self, screen: CpuScreen | GpuScreen) -> None:
        self._screen = screen
        # With vsync the swap sets the pace, and the clock, a little faster, only stands in while it does not block.
        self._rate = (max(pygame.display.get_desktop_refresh_rates()) or 60) + 2 * screen.synced

    def frames(self, game: Game) -> Iterator[None]:
        """Play a game until its stage quits or the window is closed, yielding after each frame is shown."""
        stage, window = game.stage, self._screen.window
        loop, clock = Loop(game), Clock(self._rate)
        events = Events(stage.keys, stage.pointer, lambda x, y: self._to_screen(stage, x, y))
        with Speaker() as speaker:
            while stage.running:
                elapsed = clock.wait()
                for event in pygame.event.get():
                    if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                        return
                    events.handle(event)
                self._fit(stage)  # An update must see the size that it will be drawn at.
                loop.step(elapsed)
                speaker.play(stage.sounds)
                if window.title != _title(stage):
                    window.title = _title(stage)
                self._screen.show(stage, self._fit(stage))
                yield

    def _fit(self, stage: Stage) -> View:
        width, height = self._screen.buffer_size
        return fit_view(stage, width, height, width / max(self._screen.window.size[0], 1))

    def _to_screen(self, stage: Stage, x: float, y: float) -> tuple[float, float]:
        ratio = self._screen.buffer_size[0] / max(self._screen.window.size[0], 1)
        return self._fit(stage).to_screen(stage, x * ratio, y * ratio)
