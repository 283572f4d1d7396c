"""Following a running game's files: swapping its art, by repeating the calls that made each sheet."""

from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from flipcel.hosts.reads import Access, listening
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.origin import Origin, Recorder, recorder

_NOT_THE_GAMES = {"site-packages", "dist-packages", "__pycache__"}


class _Unrepeatable(Exception):
    pass


def _repeat(origin: Origin) -> Sheet:
    """Make a sheet again. The sheets among an origin's arguments stand as their own origins."""
    additions = []
    while origin.adds:  # A loop, since thousands may follow one another.
        additions.append(origin)
        origin = origin.args[0]
    sheet: Sheet = origin.function(*_mapped(origin.args, _remade), **_mapped(origin.options, _remade))
    for addition in reversed(additions):
        addition.function(sheet, *addition.args[1:], **addition.options)
    return sheet


def _remade(value: object) -> Any:
    # A user's function may give something else the second time, and frames that were passed in are the old art.
    if callable(value) or isinstance(value, Frame) or (isinstance(value, Sheet) and value.sources):
        raise _Unrepeatable
    return _repeat(value) if isinstance(value, Origin) else value


def _mapped(value: object, convert: Callable[[Any], Any]) -> Any:
    """A copy of nested arguments with each leaf converted. An iterator becomes a list, which can be read again."""
    if isinstance(value, Mapping):
        return {key: _mapped(each, convert) for key, each in value.items()}
    if isinstance(value, list | tuple | Iterator | ValuesView) and not isinstance(value, Origin):
        items = [_mapped(each, convert) for each in value]
        return tuple(items) if isinstance(value, tuple) else items
    return convert(value)


class LoadedArt:
    """The files that a game has read, and how its sheets were made from them. Get one from `recording_art`."""

    def __init__(self, folder: Path) -> None:
        self.files: dict[Path, int | None] = {}
        """Each file or folder that was read, resolved, with the time at which it had been saved."""
        self._folder = folder.resolve()
        self._origins: WeakKeyDictionary[Sheet, Origin] = WeakKeyDictionary()
        self._copied: set[Path] = set()
        """The files that only a restart can follow, such as maps and fonts."""
        self._written: set[Path] = set()
        self._heard: set[tuple[Path, Access]] = set()

    def changed(self, paths: Iterable[Path]) -> set[Path]:
        """Those of these files, and of their folders, that were read and that someone else has saved since."""
        touched = {each for path in map(Path.resolve, paths) for each in (path, path.parent)}
        return {path for path in (touched & self.files.keys()) - self._written if _saved_at(path) != self.files[path]}

    def swap(self, paths: Iterable[Path]) -> bool:
        """Load saved files anew into the sheets made from them. False means that only a restart can show them.

        Sprites keep their places and playheads. If a file is broken, FlipcelError is raised and nothing changes.
        """
        if not (changed := self.changed(paths)):
            return True
        stale = {sheet: origin for sheet, origin in self._origins.items() if changed & _sources(sheet)}
        if changed & self._copied or changed.difference(*map(_sources, stale)):
            return False  # The game took the content, and perhaps let the sheet go.
        try:
            with _recording(None):
                fresh = {sheet: _repeat(origin) for sheet, origin in stale.items()}
        except _Unrepeatable:
            return False
        if any(len(new) < len(old) or old.clips.keys() - new.clips.keys() for old, new in fresh.items()):
            return False  # A sprite may be showing a frame or a clip that is gone.
        for sheet, new in fresh.items():
            self.files.update({path: _saved_at(path) for path in _sources(new)})
            sheet.become(new)
        return True

    def record(self, origin: Origin) -> Any:
        """Make a call, and note it as the origin of its sheet."""
        args, options = _mapped((origin.args, origin.options), lambda leaf: leaf)
        with _recording(None):
            result = origin.function(*args, **options)
        sheet = args[0] if origin.adds else result
        if sheet in self._origins if origin.adds else sheet.sources:
            args, options = _mapped((args, options), self._as_origin)
            self._origins[sheet] = origin._replace(args=args, options=options)
            if not origin.adds:
                self._note(_sources(sheet))
        return result

    def note_copies(self, files: Iterable[Path]) -> None:
        """Have a save of any of these files ask for a restart."""
        self._note(paths := {path.resolve() for path in files})
        self._copied |= paths

    def note_access(self, path: Path, access: Access) -> None:
        """Follow the data files that the game reads. One that it writes too, as a log or a save, is its own affair."""
        if (path, access) in self._heard or (access != "write" and recorder.get() is not self):
            return
        self._heard.add((path, access))
        with suppress(OSError, ValueError):  # Opening the file will say what is wrong with its name.
            if access == "write":
                self._written.add(path.resolve())
            elif access == "load" or self._is_data(path.resolve()):
                self.note_copies([path])

    def _is_data(self, path: Path) -> bool:
        return path.is_relative_to(self._folder) and _NOT_THE_GAMES.isdisjoint(path.relative_to(self._folder).parts)

    def _as_origin(self, value: object) -> Any:
        return self._origins.get(value, value) if isinstance(value, Sheet) else value

    def _note(self, paths: set[Path]) -> None:
        self.files.update({path: _saved_at(path) for path in paths - self.files.keys()})


@contextmanager
def recording_art(folder: Path = Path()) -> Iterator[LoadedArt]:
    """Within the block, note each sheet's origin, what flipcel reads, and what else is read under the game's folder."""
    art = LoadedArt(folder)
    with _recording(art), listening(art.note_access):
        yield art


@contextmanager
def _recording(current: Recorder | None) -> Iterator[None]:
    token = recorder.set(current)
    try:
        yield
    finally:
        recorder.reset(token)


def _sources(sheet: Sheet) -> set[Path]:
    return {path.resolve() for path in sheet.sources}


def _saved_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
