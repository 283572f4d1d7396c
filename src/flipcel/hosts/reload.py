"""Swapping art in a running game, by repeating the calls that made each sheet."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import flipcel
from flipcel.sheet import Frame, Sheet


class _Unrepeatable(Exception):
    pass


class _Call:
    """A call that made a sheet or added to one. The sheets among its arguments stand as the calls that made them."""

    def __init__(self, function: Callable[..., Any], args: Any, options: Any) -> None:
        self.function, self.args, self.options = function, args, options

    def repeat(self) -> Sheet:
        additions, call = [], self
        while call.function.__name__.startswith("add_"):  # A loop, since thousands may follow one another.
            additions.append(call)
            call = call.args[0]
        sheet: Sheet = call.function(*_mapped(call.args, _remade), **_mapped(call.options, _remade))
        for addition in reversed(additions):
            addition.function(sheet, *addition.args[1:], **addition.options)
        return sheet


def _remade(value: Any) -> Any:
    # A user's function may give something else the second time, and frames that were passed in are the old art.
    if callable(value) or isinstance(value, Frame) or (isinstance(value, Sheet) and value.sources):
        raise _Unrepeatable
    return value.repeat() if isinstance(value, _Call) else value


def _mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    """A copy of nested arguments with each leaf converted. An iterator becomes a list, which can be read again."""
    if isinstance(value, Mapping):
        return {key: _mapped(each, convert) for key, each in value.items()}
    if isinstance(value, list | tuple | Iterator | ValuesView):
        items = [_mapped(each, convert) for each in value]
        return tuple(items) if isinstance(value, tuple) else items
    return convert(value)


class Art:
    """The files that a game has loaded, and how its sheets were made from them. Get one from `recording_art`."""

    def __init__(self) -> None:
        self.files: dict[Path, int | None] = {}
        """Each file or folder that was read, resolved, with the time at which it had been saved."""
        self._calls: WeakKeyDictionary[Sheet, _Call] = WeakKeyDictionary()
        self._within_call = ContextVar("within_call", default=False)

    def changed(self, paths: Iterable[Path]) -> set[Path]:
        """Those of these files, and of their folders, that were loaded and have been saved since."""
        touched = {each for path in map(Path.resolve, paths) for each in (path, path.parent)}
        return {path for path in touched & self.files.keys() if _saved_at(path) != self.files[path]}

    def swap(self, paths: Iterable[Path]) -> bool:
        """Load saved files anew into the sheets made from them. False means that only a restart can show them.

        Sprites keep their places and playheads. If a file is broken, FlipcelError is raised and nothing changes.
        """
        if not (changed := self.changed(paths)):
            return True
        stale = {sheet: call for sheet, call in self._calls.items() if changed & _sources(sheet)}
        if changed.difference(*map(_sources, stale)):
            return False  # The game took the pixels and let the sheet go.
        try:
            fresh = {sheet: self._unrecorded(call.repeat) for sheet, call in stale.items()}
        except _Unrepeatable:
            return False
        if any(len(new) < len(old) or old.clips.keys() - new.clips.keys() for old, new in fresh.items()):
            return False  # A sprite may be showing a frame or a clip that is gone.
        for sheet, new in fresh.items():
            self._note_files(new)
            _become(sheet, new)
        return True

    def recording(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """`load` or a method of Sheet, which now also notes its calls."""

        @functools.wraps(function)
        def recorded(*args: Any, **options: Any) -> Any:
            if self._within_call.get():
                return function(*args, **options)
            args, options = _mapped((args, options), lambda leaf: leaf)
            result = self._unrecorded(lambda: function(*args, **options))
            adds = function.__name__.startswith("add_")
            sheet = args[0] if adds else result
            if isinstance(sheet, Sheet) and (sheet in self._calls if adds else sheet.sources):
                self._calls[sheet] = _Call(function, *_mapped((args, options), self._as_call))
                if function.__name__ == "load":
                    self._note_files(sheet)
            return result

        return recorded

    def _as_call(self, value: Any) -> Any:
        return self._calls.get(value, value) if isinstance(value, Sheet) else value

    def _note_files(self, sheet: Sheet) -> None:
        self.files.update({path: _saved_at(path) for path in _sources(sheet)})

    def _unrecorded(self, call: Callable[[], Any]) -> Any:
        token = self._within_call.set(True)
        try:
            return call()
        finally:
            self._within_call.reset(token)


@contextmanager
def recording_art() -> Iterator[Art]:
    """Within the block, `fc.load` and the methods that make or add to sheets are wrapped, to note their calls."""
    art = Art()
    with ExitStack() as undo:
        for owner, name in [(flipcel, "load"), *_sheet_makers()]:
            original = vars(owner)[name]
            wrapped = art.recording(getattr(owner, name))
            setattr(owner, name, staticmethod(wrapped) if isinstance(original, staticmethod) else wrapped)
            undo.callback(setattr, owner, name, original)
        yield art


def _sheet_makers() -> Iterator[tuple[Any, str]]:
    for owner in Sheet.__mro__:
        for name, member in vars(owner).items():
            if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, staticmethod)):
                yield owner, name


def _become(sheet: Sheet, new: Sheet) -> None:
    """The game holds on to its sheets, so each must change in place."""
    watchers = sheet.watchers
    sheet.__dict__ = {**vars(new), "watchers": watchers}
    for watcher in list(watchers):
        watcher.sheet_changed(sheet)


def _sources(sheet: Sheet) -> set[Path]:
    return {path.resolve() for path in sheet.sources}


def _saved_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
