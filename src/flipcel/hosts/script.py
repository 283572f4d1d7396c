"""Running a game's script as `python game.py` would, but only as far as its `fc.run`."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, nullcontext, suppress
from pathlib import Path
from types import ModuleType, TracebackType
from typing import NoReturn

from flipcel.errors import FlipcelError
from flipcel.files import PathLike, read_bytes
from flipcel.hosts.loop import Game, hosted_by
from flipcel.saves import Sandbox

_MARK = "__flipcel_script__"


class _ReachedRun(BaseException):
    """Ends the script. It is no Exception, so that the script's own handlers let it pass."""


def is_script(source: object) -> bool:
    """Whether the source is the path of a Python script."""
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in (".py", ".pyw")


def within_script(trace: TracebackType | None) -> TracebackType | None:
    """The part of a traceback that starts in a script that `opened` ran, or None if it passes through none."""
    while trace and not trace.tb_frame.f_globals.get(_MARK):
        trace = trace.tb_next
    return trace


def print_fault(error: Exception) -> None:
    """Print a traceback, less the frames that only run the script."""
    whole = None if isinstance(error, SyntaxError) else error.__traceback__
    traceback.print_exception(type(error), error, within_script(error.__traceback__) or whole)


@contextmanager
def opened(path: PathLike, *, real_saves: bool = False) -> Iterator[Game]:
    """Run a script up to its `fc.run`, and give the game.

    Within the block, the current folder is the script's. Without `real_saves`, `fc.storage` starts empty and
    writes nothing.
    """
    source = read_bytes(Path(path))
    script = Path(path).resolve()
    with nullcontext() if real_saves else Sandbox(), chdir(script.parent), _as_main(script) as main:
        yield _run_until_game(source, main, path)


def _run_until_game(source: bytes, main: ModuleType, path: PathLike) -> Game:
    if b"\0" in source:
        raise FlipcelError(f"{path}: not a Python script; give the game's .py file, saved as UTF-8")
    games: list[Game] = []

    def hand_over(game: Game) -> NoReturn:
        games.append(game)
        raise _ReachedRun

    try:
        with hosted_by(hand_over), suppress(_ReachedRun):
            exec(compile(source, str(main.__file__), "exec"), vars(main))
    except SystemExit as stop:
        if stop.code:
            raise
    if not games:
        raise FlipcelError(f"{path}: the script ended without calling fc.run; make fc.run(stage, update) its last line")
    return games[0]


@contextmanager
def _as_main(script: Path) -> Iterator[ModuleType]:
    main = ModuleType("__main__")
    vars(main).update({"__file__": str(script), _MARK: True})
    modules, search_path, argv = dict(sys.modules), sys.path, sys.argv
    sys.modules["__main__"], sys.path, sys.argv = main, [str(script.parent), *search_path], [str(script)]
    # The game may have gained modules. Invalidating every cache would have a page read its standard library again.
    for entry in [entry for entry in sys.path_importer_cache if Path(entry).is_relative_to(script.parent)]:
        del sys.path_importer_cache[entry]
    try:
        yield main
    finally:
        _forget_local_modules(sys.modules.keys() - modules.keys(), script.parent, search_path)
        sys.modules["__main__"], sys.path, sys.argv = modules["__main__"], search_path, argv


def _forget_local_modules(names: Iterable[str], folder: Path, search_path: Iterable[str]) -> None:
    # Installed packages stay, even from a virtual environment inside the folder: NumPy cannot be loaded twice.
    installed = [entry for entry in map(Path, search_path) if folder in entry.resolve().parents]
    places = {name: _place_of(sys.modules[name]) for name in names}
    for name, place in places.items():
        if place.is_relative_to(folder) and not any(map(place.is_relative_to, installed)):
            del sys.modules[name]


def _place_of(module: ModuleType) -> Path:
    """A module's file, or the folder of a package that has no `__init__.py`."""
    spec = getattr(module, "__spec__", None)
    return Path(spec.origin or next(iter(spec.submodule_search_locations or ()), "") if spec else "")
