"""The browser host. The page (web/page/) calls in with time and input, and reads draw lists from the heap."""

import io
import re
import sys
import traceback
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, Protocol

from flipcel.audio.sound_files import check_sound_file
from flipcel.errors import FlipcelError
from flipcel.hosts.globs import forgive_globs
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.script import opened
from flipcel.hosts.viewport import Viewport
from flipcel.input.devices import InputEvent
from flipcel.input.names import KEYBOARD_KEYS, PAD_KEYS
from flipcel.render.page import PageRenderer
from flipcel.saves import flush_for_good

_PLACES = {
    **dict(zip(["minus", "equal", "bracketleft", "bracketright", "backslash", "semicolon"], "-=[]\\;", strict=True)),
    **dict(zip(["quote", "comma", "period", "slash", "backquote"], "',./`", strict=True)),
    **{"subtract": "-", "decimal": ".", "divide": "/"},
    **{f"{key}{side}": key for key in ("shift", "alt") for side in ("left", "right")},
    **{"controlleft": "ctrl", "controlright": "ctrl"},
    **{name: name for name in KEYBOARD_KEYS},
}
"""KeyboardEvent.code, in lower case and less its prefix."""
_BROWSERS_KEYS = ("f5", "f11", "f12")
_LONGEST_PRELOADED, _LONGEST_WHOLE = 10, 60
"""Seconds of sound that the page decodes before the game starts, and that it decodes whole at all."""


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

    @classmethod
    def about(cls, module: str) -> "DesktopOnlyError":
        return cls(
            f"this needs {module}, and does not work in the browser; run it with Python on your own computer. "
            "In the page, fc.run draws the stage"
        )


class Page(Protocol):
    """The JavaScript side: the object `page` in web/page/main.js."""

    renderer: Any
    touchScreen: bool

    def report(self, state: str, message: str) -> None: ...
    def setTitle(self, title: str) -> None: ...
    def setFullscreen(self, wanted: bool) -> None: ...
    def setTyping(self, typing: bool) -> None: ...
    def startSound(self, id: int, path: str, loop: bool, streams: bool, seconds: float) -> None: ...
    def changeSound(self, id: int, level: float, left: float, right: float, speed: float, stopped: bool) -> None: ...
    def silence(self) -> None: ...
    def fetchPackage(self, name: str) -> Any: ...


class _LastResort:
    """The last import hook. It fetches the packages that a site keeps apart, and explains those that it lacks."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if archive := self._page.fetchPackage(name):
            with zipfile.ZipFile(io.BytesIO(archive.to_bytes())) as files:
                files.extractall(folder := f"/on-demand/{name}")
            return PathFinder.find_spec(name, [folder])
        if name.partition(".")[0] in ("flipcel", "numba", "moderngl", "PIL", "pygame", "av"):
            raise DesktopOnlyError.about(name)
        return None


class Host:
    """Plays a script. A `live` host can take saved files.

    Errors name the script's files as if they lay in `folder`.
    """

    def __init__(self, page: Page, script: str, live: bool, folder: str = "", built_on_windows: bool = False) -> None:
        self._page, self._script, self._live, self._folder = page, Path(script), live, folder
        self._opened = ExitStack()
        self._loop: Loop | None = None
        self._title, self._fullscreen, self._typing = "", False, False
        self.forget_textures()
        sys.meta_path.append(_LastResort(page))
        sys.path.append("/packages")
        sys.dont_write_bytecode = True
        forgive_globs(built_on_windows)

    def start(self) -> None:
        """Run the script from its top."""
        self._opened.close()
        self._loop = None
        try:
            if self._live:
                from flipcel.hosts.reload import recording_art

                self._art = self._opened.enter_context(recording_art(self._script.parent))
            self.play(self._opened.enter_context(opened(self._script, real_saves=True)))
        except BaseException as error:
            self._report(error)

    def play(self, game: Game) -> None:
        self._loop = Loop(game)
        self._loop.session.fullscreen |= self._fullscreen
        self._viewport = Viewport(self._loop, touch_screen=self._page.touchScreen)
        self._page.report("running", "")

    def saved(self, names: Iterable[str]) -> str:
        """These files have changed. Swap the art in place, or else start again. Return any news for the user."""
        paths = [Path(name) for name in names]
        is_art = self._loop and all(self._art.files.keys() & {path, path.parent} for path in paths)
        try:
            if is_art and self._art.swap(paths):
                return ""
        except FlipcelError as error:
            return self._with_users_paths(f"keeping the old art: {error}")
        except KeyboardInterrupt:  # From live.js, for a newer save.
            pass
        self._page.silence()
        self.start()
        return ""

    def frame(self, elapsed: float, width: int, height: int, pixel_ratio: float, waits: bool = False) -> None:
        """Step and draw, for a canvas of that many real pixels. A game that `waits` or has ended is still drawn."""
        try:
            if self._loop:
                self._viewport.fit(width, height, pixel_ratio)
                if self._loop.session.running and not waits:
                    self._step(self._loop, elapsed)
                self._draw()
        except BaseException as error:
            self._report(error)

    def _step(self, loop: Loop, elapsed: float) -> None:
        loop.step(elapsed)
        page, session = self._page, loop.session
        new, changed = session.sounds.take()
        for sound in new:
            streams = sound._is_music or sound.duration > _LONGEST_WHOLE
            page.startSound(id(sound), str(sound.path.resolve()), sound.loop, streams, sound.duration)
        for sound in *new, *changed:
            speed = 0 if sound.paused else sound.pitch
            page.changeSound(id(sound), sound.level, *sound._balance(), speed, sound.stopped)
        if self._viewport.title != self._title:
            self._title = self._viewport.title
            page.setTitle(self._title)
        if session.fullscreen != self._fullscreen:
            self._fullscreen = session.fullscreen
            page.setFullscreen(self._fullscreen)
        if session.devices.wants_text != self._typing:
            self._typing = session.devices.wants_text
            page.setTyping(self._typing)
        if not session.running:
            page.report("ended", "")

    def _draw(self) -> None:
        self._renderer.show([(stage.draw_list(), view) for stage, view in self._viewport.layers()])

    def hidden(self) -> None:
        """The page has gone out of sight, and may be closed with no further word."""
        flush_for_good()

    def is_short_sound(self, path: str) -> bool:
        try:
            return check_sound_file(Path(path)) <= _LONGEST_PRELOADED
        except FlipcelError:
            return False

    def forget_textures(self) -> None:
        """The page has a new context, with nothing in it."""
        self._renderer = PageRenderer(self._page.renderer)

    def input(self, *fields: Any) -> None:
        """Take the fields of an InputEvent, with places in the canvas's real pixels."""
        if self._loop:
            self._viewport.handle(InputEvent(*fields))

    def key_down(self, code: str, typed: str, ctrl: bool, alt: bool) -> bool:
        """Take a KeyboardEvent. True means that it is the game's, and the browser is not to act on it."""
        if not (self._loop and (name := key_name(code, typed))):
            return False
        keys = self._loop.session.devices.keys
        is_awaited = keys.catcher is not None
        if ("keyboard", code) not in keys.sources:  # A repeat can type another letter than the press did.
            self.input("key", name, code, 1)
        is_shortcut = (ctrl and (len(name) == 1 or not keys.is_read("ctrl"))) or (alt and not keys.is_read("alt"))
        return (is_awaited or keys.is_read(name)) and not is_shortcut and name not in _BROWSERS_KEYS

    def wheel(self, steps: float) -> bool:
        """Take a turn of the wheel. True means that it is the game's."""
        self.input("wheel", "", 0, steps)
        return bool(self._loop and self._loop.session.devices.mouse.wheel_is_read)

    def reads_keys(self) -> bool:
        return bool(self._loop and self._loop.session.devices.keys.read)

    def pad_button(self, pad: int, number: int, depth: float) -> None:
        if number < len(PAD_KEYS):
            self.input("pad_button", PAD_KEYS[number], pad, depth)

    def fullscreen_changed(self, fullscreen: bool) -> None:
        self._fullscreen = fullscreen
        if self._loop:
            self._loop.session.fullscreen = fullscreen

    def _report(self, error: BaseException) -> None:
        self._loop = None
        if isinstance(error, SystemExit) and not error.code:
            self._page.report("ended", "")
            return
        # The frames above the game's own code are only ours, and so are those under a call that was refused.
        fault = traceback.TracebackException.from_exception(error)
        own = [at for at, frame in enumerate(fault.stack) if Path(frame.filename).is_relative_to(self._script.parent)]
        if isinstance(error, FlipcelError | SyntaxError):
            fault.stack[:] = fault.stack[own[0] : own[-1] + 1] if own else []
        elif own:
            del fault.stack[: own[0]]
        text = "".join(fault.format())
        if isinstance(error, KeyboardInterrupt):  # From live.js.
            text += "The game kept the page waiting; end any endless loop there, since fc.run does the looping"
        self._page.report("failed", self._with_users_paths(text))

    def _with_users_paths(self, message: str) -> str:
        def replaced(found: re.Match[str]) -> str:
            if self._folder:
                return self._folder + found[1]
            return "" if found[1] else "."

        inside = rf"(?<![\w./]){re.escape(str(self._script.parent))}(/|(?![\w.]))"
        return re.sub(inside, replaced, message)
