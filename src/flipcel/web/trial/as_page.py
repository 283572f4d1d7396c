"""Having a trial run meet the limits of a page, so that it takes the page's branches and fails where a page would."""

import builtins
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import FrameType, ModuleType

from flipcel.hosts.browser import DesktopOnlyError
from flipcel.web.trial.job import PageModules

Names = Mapping[str, object]

_DRAWS_ON_THE_DESKTOP = re.compile(r"(numba|moderngl|pygame|flipcel\.render\.(cpu|gl))$|flipcel\.export\.")
_IN_A_PAGE: dict[str, Names] = {
    "sys": {"platform": "emscripten"},
    "platform": {"system": lambda: "Emscripten"},
}
_NO_THREADS = "a page cannot start a thread or a process"
JAVASCRIPT = {"js", "pyodide", "pyodide_js"}
"""The modules by which a game calls JavaScript. Here they are stand-ins that take any call."""


def is_limit_of_page(error: BaseException) -> bool:
    return isinstance(error, DesktopOnlyError) or str(error) == _NO_THREADS


class AsPage:
    """Within a `with` block, the limits hold for the code in the folder `game` and in the packed packages.

    flipcel itself goes on reading images and fonts with the desktop's libraries. It is for a trial's own process.
    """

    def __init__(self, game: Path, modules: PageModules) -> None:
        self._game, self._supplied, self._packed = game, modules.supplied, modules.packed
        self._present = {*self._packed, *sys.stdlib_module_names, *(path.stem for path in game.rglob("*"))}
        self._present |= self._supplied.keys()
        self._import, self._undo = builtins.__import__, ExitStack()

    def __enter__(self) -> None:
        for owner, name, stand_in in [
            (builtins, "__import__", self._import_as_page),
            (threading.Thread, "start", self._refusing(threading.Thread.start)),
            (subprocess.Popen, "__init__", self._refusing(subprocess.Popen.__init__)),
        ]:
            self._undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        self._undo.close()
        sys.meta_path.remove(self)

    def find_spec(self, name: str, *_: object) -> None:
        """As an import hook, it refuses flipcel the modules with which it draws on the desktop."""
        if _DRAWS_ON_THE_DESKTOP.match(name):
            raise DesktopOnlyError.about(name)

    def _is_the_games(self, names: Names) -> bool:
        """Whether these are the globals of such code."""
        is_packed = str(names.get("__name__")).partition(".")[0] in self._packed
        return is_packed or str(names.get("__file__")).startswith(str(self._game))

    def _import_as_page(
        self,
        name: str,
        globals: Names | None = None,
        locals: Names | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        if level or not self._is_the_games(globals or {}):
            return self._import(name, globals, locals, fromlist, level)
        if name.partition(".")[0] in JAVASCRIPT:
            from unittest.mock import MagicMock

            return MagicMock()
        for each in name, *(f"{name}.{member}" for member in fromlist or ()):
            if not self._supplied.get(each, each.partition(".")[0] in self._present):
                raise DesktopOnlyError.about(each)
        module = self._import(name, globals, locals, fromlist, level)
        return _altered(module, _IN_A_PAGE[name]) if name in _IN_A_PAGE else module

    def _refusing(self, start: Callable[..., None]) -> Callable[..., None]:
        def refusing(*arguments: object, **options: object) -> None:
            frame: FrameType | None = sys._getframe(1)
            while frame and str(frame.f_globals.get("__name__")).partition(".")[0] in sys.stdlib_module_names:
                frame = frame.f_back
            if frame and self._is_the_games(frame.f_globals):
                raise RuntimeError(_NO_THREADS)
            start(*arguments, **options)

        return refusing


def _altered(module: ModuleType, changes: Names) -> object:
    """A stand-in for a module, in which some names have other values."""

    class Altered:
        def __getattribute__(self, name: str) -> object:
            return changes[name] if name in changes else getattr(module, name)

        def __setattr__(self, name: str, value: object) -> None:
            setattr(module, name, value)

    return Altered()
