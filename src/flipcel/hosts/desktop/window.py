"""The window host."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flipcel import kernels
from flipcel.errors import naming
from flipcel.hosts.desktop.events import translated
from flipcel.hosts.desktop.gamepads import Gamepads
from flipcel.hosts.desktop.screens import CpuScreen, GpuScreen, Size, open_screen
from flipcel.hosts.desktop.sdl import display, pygame
from flipcel.hosts.desktop.speaker import Speaker
from flipcel.hosts.loop import Game, Loop, NoWindowError, check_renderer
from flipcel.hosts.viewport import DEFAULT_TITLE, Viewport
from flipcel.input.key_state import KeyState
from flipcel.stage import Stage

_MAX_FIRST_SCALE = 8


class FramePacer:
    """Holds a loop to `rate` frames a second. Frames are due on a fixed beat, so that late wake-ups do not add up."""

    def __init__(self, rate: float) -> None:
        self.period = 1 / rate
        """Seconds a frame."""
        self._beat: float | None = None

    def wait(self) -> float:
        """Sleep until the next frame is due, and return the seconds since the last one was."""
        now = time.perf_counter()
        # The first frame is due at once, and counts as one period.
        last = now - self.period if self._beat is None else self._beat
        self._beat = max(last + self.period, now)
        if self._beat > now:
            time.sleep(self._beat - now)
        return self._beat - last


def run(game: Game) -> None:
    """Play a game in a window of its own, until it quits or the window is closed."""
    with open_window(game.stage, game.renderer) as window:
        for _ in window.frames(game):
            pass


@contextmanager
def open_window(stage: Stage, renderer: str | None = None) -> Iterator["Window"]:
    """A window of a size that suits the stage. If a renderer is named, even "auto", it reports its choice."""
    with naming("FLIPCEL_RENDERER"):
        renderer = renderer or check_renderer(os.environ.get("FLIPCEL_RENDERER") or None)
    with display(), kernels.mode("background"):
        size = first_size(stage, pygame.display.get_desktop_sizes()[0])
        try:
            screen, choice = open_screen(_title(stage.title), size, renderer or "auto")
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


def _title(title: object) -> str:
    """SDL takes only valid UTF-8 with no NUL, which the name of a file need not be."""
    return str(title or DEFAULT_TITLE).encode(errors="replace").decode().replace("\0", "")


class Window:
    """An open window, which can play one game after another."""

    def __init__(self, screen: CpuScreen | GpuScreen) -> None:
        self._screen = screen
        # With vsync the swap sets the pace, and the pacer, a little faster, only stands in while it does not block.
        self._rate = (max(pygame.display.get_desktop_refresh_rates()) or 60) + (2 if screen.synced else 0)
        self._title, self._fullscreen, self._typing = "", False, False

    def frames(self, game: Game) -> Iterator[None]:
        """Play a game until it quits or the window is closed, yielding after each frame is shown."""
        loop, pacer = Loop(game), FramePacer(self._rate)
        viewport, session = Viewport(loop), loop.session
        session.fullscreen |= self._fullscreen
        with Speaker() as speaker, Gamepads() as gamepads:
            while session.running:
                elapsed, events = pacer.wait(), pygame.event.get()
                buffer = self._screen.buffer_size
                pixel_ratio = buffer[0] / max(self._screen.window.size[0], 1)
                viewport.fit(*buffer, pixel_ratio)
                for event in events:
                    if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                        return
                    if _asks_for_fullscreen(event, session.devices.keys):
                        session.fullscreen = not session.fullscreen
                        continue
                    for each in (*translated(event, buffer, pixel_ratio), *gamepads.translated(event)):
                        viewport.handle(each)
                loop.step(elapsed)
                speaker.play(session.sounds)
                self._screen.show(viewport.layers())
                self._follow(viewport.title, session.fullscreen, session.devices.wants_text)
                yield
                for each in gamepads.start():
                    viewport.handle(each)

    def _follow(self, title: str, fullscreen: bool, typing: bool) -> None:
        """Make the window as the game wants it."""
        window = self._screen.window
        if title != self._title:
            window.title = _title(title)
        if fullscreen and not self._fullscreen:
            window.set_fullscreen(desktop=True)
        elif self._fullscreen and not fullscreen:
            window.set_windowed()
        if typing and not self._typing:
            pygame.key.start_text_input()
        elif self._typing and not typing:
            pygame.key.stop_text_input()
        self._title, self._fullscreen, self._typing = title, fullscreen, typing


def _asks_for_fullscreen(event: pygame.event.Event, keys: KeyState) -> bool:
    """F11 or Alt+Enter, unless the game has a use for them."""
    if event.type != pygame.KEYDOWN:
        return False
    if event.key == pygame.K_RETURN and keys["alt"].held:
        return not (keys.is_read("alt") and keys.is_read("enter"))
    return event.key == pygame.K_F11 and not keys.is_read("f11")
