"""The browser host. The page (web/page/) calls in with time and input, and reads draw lists from the heap."""

import importlib
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from flipcel.audio.sound import MAX_VOICES
from flipcel.errors import FlipcelError
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.script import opened
from flipcel.hosts.view import View, fit_view
from flipcel.input.devices import KEY_NAMES
from flipcel.render.textures import AtlasCopy

_PLACES = {
    **dict(zip(["minus", "equal", "bracketleft", "bracketright", "backslash", "semicolon"], "-=[]\\;", strict=True)),
    **dict(zip(["quote", "comma", "period", "slash", "backquote"], "',./`", strict=True)),
    **{"subtract": "-", "decimal": ".", "divide": "/"},
    **{f"{key}{side}": key for key in ("shift", "alt") for side in ("left", "right")},
    **{"controlleft": "ctrl", "controlright": "ctrl"},
    **{name: name for name in KEY_NAMES},
}
"""KeyboardEvent.code, in lower case and less its prefix."""


def run(game: Game) -> None:
    """Play a game in the page, in place of the one that it has."""
    importlib.import_module("flipcel_page").host.play(game)


def key_name(code: str, typed: str) -> str | None:
    """Our name for the key of a KeyboardEvent with this `code` and `key`."""
    if len(typed) == 1 and typed.isascii() and typed.isalpha():
        return typed.lower()
    place = code.lower()
    for prefix in "key", "digit", "numpad", "arrow":
        place = place.removeprefix(prefix)
    return _PLACES.get(place)


class DesktopOnlyError(FlipcelError, ModuleNotFoundError):
    """Something needed a module that a page goes without."""


class _DesktopOnly:
    """The last import hook, which explains the modules that a page goes without."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name.partition(".")[0] in ("flipcel", "numba", "moderngl", "PIL", "pygame", "av"):
            raise DesktopOnlyError(
                f"this needs {name}, and does not work in the browser; run it with Python on your own computer. "
                "In the page, fc.run draws the stage"
            )


class Host:
    """Plays a script. `page` is the JavaScript side. A `live` host can take saved files."""

    def __init__(self, page: Any, script: str, live: bool) -> None:
        self._page, self._script, self._live = page, Path(script), live
        self._opened = ExitStack()
        self._loop: Loop | None = None
        self._down: dict[str, str] = {}
        self._buffer: tuple[int, int, float] = 1, 1, 1
        self._title = ""
        self.forget_textures()
        sys.meta_path.append(_DesktopOnly)
        sys.dont_write_bytecode = True

    def start(self) -> None:
        """Run the script from its top."""
        self._opened.close()
        self._loop = None
        with self._reporting():
            if self._live:
                from flipcel.hosts.reload import recording_art

                self._art = self._opened.enter_context(recording_art())
            self.play(self._opened.enter_context(opened(self._script)))

    def play(self, game: Game) -> None:
        self._loop, self.stage = Loop(game), game.stage
        self._page.report("running", "")

    def saved(self, names: Iterable[str]) -> None:
        """These files have changed. Swap the art in place, or else start again."""
        paths = [Path(name) for name in names]
        is_art = self._loop and all(path.suffix != ".py" for path in paths)
        try:
            if is_art and self._art.swap(paths):
                return
        except FlipcelError as error:
            print(f"flipcel: keeping the old art: {error}", file=sys.stderr)
            return
        self._page.silence()
        self.start()

    def frame(self, elapsed: float, width: int, height: int, pixel_ratio: float) -> None:
        """Step and draw, for a canvas of that many real pixels. A game that has ended is still drawn."""
        if self._loop is None:
            return
        self._buffer = width, height, pixel_ratio
        with self._reporting():
            self._view()  # An update must see the size that it will be drawn at.
            if self.stage.running:
                self._loop.step(elapsed)
                self._sound()
            self._draw()

    def _view(self) -> View:
        return fit_view(self.stage, *self._buffer)

    def _sound(self) -> None:
        new, changed = self.stage.sounds.take()
        for sound in changed:
            self._page.changeSound(id(sound), sound.volume, sound.stopped)
        for sound in new:
            self._page.startSound(id(sound), str(sound.path.resolve()), sound.volume, sound.loop, MAX_VOICES)
        if not self.stage.running:
            self._page.report("ended", "")

    def _draw(self) -> None:
        view, rows = self._view(), self.stage.draw_list()
        self._atlas.update(rows.atlas)
        columns = map(_address, (rows.frame, rows.x, rows.y, rows.warp, rows.color, rows.additive))
        self._page.paint(rows.width, rows.height, rows.smooth, *rows.background, len(rows.frame), *columns)
        self._page.show(*view)
        if self.stage.title and self.stage.title != self._title:
            self._title = self.stage.title
            self._page.setTitle(str(self._title))

    def forget_textures(self) -> None:
        """The page has a new context, with nothing in it."""
        self._atlas = AtlasCopy(self)

    def allocate(self, unit: int, height: int, layers: int) -> None:
        self._page.allocate(unit, height, layers)

    def write(self, unit: int, layer: int, top: int, width: int, height: int, data: NDArray[Any]) -> None:
        self._page.write(unit, layer, top, width, height, _address(data))

    def key(self, code: str, typed: str, down: bool) -> str | None:
        """Take a KeyboardEvent, and return the key's name if it has one."""
        name = key_name(code, typed) if down else self._down.pop(code, None)
        if name and self._loop:
            if down:
                self.stage.keys.press(self._down.setdefault(code, name))
            elif name not in self._down.values():  # Two keys can share a name, as the shift keys do.
                self.stage.keys.release(name)
        return name

    def pointer(self, x: float, y: float, down: bool) -> None:
        """Take the pointer's place, in the canvas's real pixels, and its button."""
        if self._loop:
            self.stage.pointer.move(*self._view().to_screen(self.stage, x, y))
            if down:
                self.stage.pointer.press()
            else:
                self.stage.pointer.release()

    def blur(self) -> None:
        self._down.clear()
        if self._loop:
            self.stage.keys.release_all()
            self.stage.pointer.release()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._loop = None
            if isinstance(error, SystemExit) and not error.code:
                self._page.report("ended", "")
                return
            # The frames above the game's own code are only ours.
            frames, folder = error.__traceback__, str(self._script.parent)
            while frames and not frames.tb_frame.f_code.co_filename.startswith(folder):
                frames = frames.tb_next
            lines = traceback.format_exception(type(error), error, frames or error.__traceback__)
            self._page.report("failed", "".join(lines))


def _address(array: NDArray[Any] | None) -> int:
    return 0 if array is None else int(array.__array_interface__["data"][0])
