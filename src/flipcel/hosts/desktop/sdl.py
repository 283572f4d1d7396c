"""Starting pygame-ce and its display, or saying why there can be no window."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout

from flipcel.hosts.loop import NoWindowError

_INSTALL = 'run: pip install "flipcel[window]"'
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_HINTS = {
    "SDL_WINDOWS_DPI_SCALING": "1",  # Else Windows stretches and blurs a window on a scaled display.
    "SDL_GAMECONTROLLER_USE_BUTTON_LABELS": "0",  # Buttons are named by place, not by what Nintendo prints on them.
    "SDL_IME_SHOW_UI": "1",  # Else SDL hides an input method's candidates, for the game to draw.
}

try:
    with redirect_stdout(None):  # It prints a banner.
        import pygame as pygame
except ImportError as error:
    raise NoWindowError(f"a window needs pygame-ce; {_INSTALL}") from error
if not getattr(pygame, "IS_CE", False) or pygame.version.vernum < (2, 5, 2):
    raise NoWindowError(f"a window needs pygame-ce 2.5.2 or later; run: pip uninstall pygame, then {_INSTALL}")

from pygame._sdl2 import controller as controller  # noqa: E402 - only now is it known to be there


@contextmanager
def display() -> Iterator[None]:
    """SDL's video, for the length of the block. If the program had started it, it stays."""
    was_running = pygame.display.get_init()
    with _hints(_HINTS):
        try:
            _start_video()
            # X11 shows a surface directly. SDL would send it through OpenGL, ten times slower on a software driver.
            with _hints({"SDL_FRAMEBUFFER_ACCELERATION": "0"} if pygame.display.get_driver() == "x11" else {}):
                yield
        finally:
            if not was_running:
                pygame.display.quit()


def _start_video() -> None:
    # Outside a desktop session, the attempt to reach Wayland prints an error of its own.
    no_wayland = sys.platform == "linux" and not os.environ.keys() & {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"}
    try:
        with _hints({"SDL_VIDEODRIVER": "x11,kmsdrm"} if no_wayland else {}):
            pygame.display.init()
    except pygame.error as error:
        raise _no_display(str(error)) from error
    # With no display, SDL may settle for a driver that shows nothing.
    if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        raise _no_display("none was found")


def _no_display(reason: str) -> NoWindowError:
    desktop = "run it on a desktop or set DISPLAY" if sys.platform == "linux" else "run it on a desktop"
    return NoWindowError(f"a window needs a display ({reason}); {desktop}, or record it with `flipcel export`")


@contextmanager
def _hints(hints: Mapping[str, str]) -> Iterator[None]:
    """SDL reads its hints from the environment. Those that the user has set stand."""
    added = {name: value for name, value in hints.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)
