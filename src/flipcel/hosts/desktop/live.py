"""Playing a script in one window while its code and art are edited."""

import contextlib
import importlib.util
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.hosts.desktop.watching import FolderWatcher
from flipcel.hosts.desktop.window import Window, open_window
from flipcel.hosts.loop import Game, NoWindowError, check_renderer
from flipcel.hosts.reload import LoadedArt, recording_art
from flipcel.hosts.script import is_script, opened, print_fault
from flipcel.stage import Stage


def run_live(script: Path, renderer: str | None = None) -> None:
    """Play until the game quits or the window is closed. After an error, the window shows it and waits for a save."""
    read_bytes(script)
    with (
        FolderWatcher(script.resolve().parent) as watcher,
        _Session(script, check_renderer(renderer), watcher) as session,
    ):
        while session.play():
            _say(f"restarting {script}")


class _Session(contextlib.ExitStack):
    def __init__(self, script: Path, renderer: str | None, watcher: FolderWatcher) -> None:
        super().__init__()
        self._script, self._renderer, self._watcher = script, renderer, watcher
        self._window: Window | None = None

    def play(self) -> bool:
        """Run the script once. True means that it is to start again."""
        with recording_art(self._script.resolve().parent) as art:
            try:
                with opened(self._script, real_saves=True) as game:
                    return self._show(game, art, partial(_cannot_swap, art))
            except NoWindowError:
                raise
            except Exception as error:
                if self._window is None:
                    raise
                print_fault(error)
                message = "".join(traceback.format_exception_only(error))
        return self._show(_error_screen(message), art, partial(_may_mend, message, art))

    def _show(self, game: Game, art: LoadedArt, needs_restart: Callable[[set[Path]], bool]) -> bool:
        if self._window is None:
            self._window = self.enter_context(open_window(game.stage, self._renderer or game.renderer))
        watched = 0
        for _ in self._window.frames(game):
            if watched != len(art.files):
                watched = len(art.files)
                for path in list(art.files):
                    self._watcher.include(path)
            if (saved := self._watcher.take()) and (_forget_code(saved) or needs_restart(saved)):
                return True
        return False


def _forget_code(saved: Iterable[Path]) -> bool:
    """Whether code was saved. Python would trust its bytecode after an edit of the same length in the same second."""
    code = [path for path in saved if is_script(path) and not path.name.startswith(".")]
    for path in code:
        Path(importlib.util.cache_from_source(path)).unlink(missing_ok=True)
    return bool(code)


def _cannot_swap(art: LoadedArt, saved: set[Path]) -> bool:
    try:
        return not art.swap(saved)
    except FlipcelError as error:
        _say(f"keeping the old art: {error}")
        return False


def _may_mend(message: str, art: LoadedArt, saved: set[Path]) -> bool:
    # Not any file will do: a game that writes a log and then fails would restart forever.
    return bool(art.changed(saved)) or any(path.name in message and path.is_file() for path in saved)


def _error_screen(message: str) -> Game:
    lines = [part for line in message.splitlines() for part in textwrap.wrap(line, 50)][:11]
    stage = Stage(320, 180, background="#3b1020", title="flipcel: error")
    text = "\n".join([*lines, "", "The terminal has the details. Save to try again."])
    stage.add_text(text, x=8, y=8)
    return Game(stage)


def _say(message: str) -> None:
    print(f"flipcel: {message}", file=sys.stderr)
