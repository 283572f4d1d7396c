"""Choosing the files of a game that a build publishes."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flipcel.errors import MAX_FILE_BYTES, FlipcelError
from flipcel.files import read_bytes
from flipcel.formats.folder import pictures_in
from flipcel.formats.recipe import SUFFIX
from flipcel.web.contents.folder import Folder
from flipcel.web.contents.imports import local_modules, parse
from flipcel.web.contents.patterns import STAR, UNKNOWN, folded, has_suffix, is_exact, matching
from flipcel.web.contents.program import Program
from flipcel.web.contents.references import MEDIA, needed_by, suits, words_in, words_in_file
from flipcel.web.contents.uses import Kind, Use, Uses

_LISTED_IN_ERROR = 8


class Wishes(NamedTuple):
    """The files, folders and patterns that `--include` and `--exclude` name."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


class Selection:
    """The files that a script names, by their paths from its folder. `supplied` is as for `local_modules`."""

    def __init__(self, script: Path, wishes: Wishes, supplied: Mapping[str, bool] | None) -> None:
        read_bytes(script)
        self.script, self._supplied = script.resolve(), supplied
        self._folder = folder = Folder(self.script.parent)
        self._chosen: dict[str, str] = {}
        """For each file that only a pattern or the like brought in, what did. For the others, nothing."""
        self._excluded = {name for pattern in wishes.exclude for name in folder.selected_by("--exclude", pattern)}
        for pattern in wishes.include:
            names = folder.selected_by("--include", pattern)
            if not any(map(folder.holds, names)):
                raise FlipcelError(f"--include {pattern}: it lies outside {folder.root}; copy it there")
            if len(names) == 1 and Path(pattern).name == Path(min(names)).name:
                self._excluded -= names  # A file's own name outweighs a folder's.
            self._chosen |= dict.fromkeys(names - self._excluded, "")
        self._followed: set[str] = set()
        self._data_words: dict[str, set[str]] = {}
        self._complete()

    def add_opened(self, names: Sequence[str]) -> None:
        """Add what the game was seen to open."""
        for name in names:
            self._add(name, "the trial run")
        self._complete()

    def files(self) -> dict[str, bytes]:
        """The content of each chosen file."""
        paths = {name: self._folder.root / name for name in sorted(self._chosen)}
        if (size := sum(path.stat().st_size for path in paths.values())) > MAX_FILE_BYTES:
            raise FlipcelError(
                f"{self._folder.root}: the game's {size:,} bytes are over the limit of {MAX_FILE_BYTES:,}; "
                "leave some out with --exclude"
            )
        return {name: read_bytes(path) for name, path in paths.items()}

    def others(self) -> list[str]:
        """The visible files that are neither chosen nor excluded."""
        return [name for name in self._folder.files if name not in self._chosen and name not in self._excluded]

    def media_left_out(self) -> int:
        return sum(Path(name).suffix.lower() in MEDIA for name in self._folder.files.keys() - self._chosen.keys())

    def _complete(self) -> None:
        """Follow names from file to file until no more turn up."""
        root, count = self._folder.root, -1
        while count < len(self._chosen):
            count = len(self._chosen)
            scripts = [root / name for name in self._chosen if name.endswith(".py")]
            code = {self._name(path): path for path in local_modules(self.script, scripts, self._supplied)}
            code = {name: path for name, path in code.items() if name not in self._excluded or path == self.script}
            self._chosen |= dict.fromkeys(code, "")
            self.program = Program({name: parse(code[name]) for name in sorted(code)})
            """All of the game's code."""
            self._add_used(Uses(self.program))
            for name in sorted(self._chosen.keys() - self._followed - code.keys()):
                self._followed.add(name)
                for path in filter(Path.is_file, needed_by(root / name)):
                    if (needed := self._folder.spelt(self._name(path))) != name:
                        self._add_outright(needed, name)
        self._refuse_ignored()

    def _add_used(self, uses: Uses) -> None:
        words = {word for text in uses.texts for word in words_in(text)}
        if not all(is_exact(use.pattern) for use in uses.read):
            for name in self._chosen.keys() - self._data_words.keys():
                self._data_words[name] = set() if name.endswith(".py") else set(words_in_file(self._folder.root, name))
            words = words.union(*self._data_words.values())
        words -= {part for path in uses.written for part in (path, posixpath.dirname(path))}
        any_case = set(map(folded, words))
        for use in uses.read:
            if is_exact(use.pattern):
                self._add_named(use, uses)
                continue
            for name in matching(use.pattern, self._folder.files, any_case):
                if name not in self._chosen and (has_suffix(use.pattern) or suits(self._folder.root / name, use.kind)):
                    self._add(name, use.place)
            if use.kind is Kind.SHEET:
                for name in self._folders_matching(use.pattern, words - uses.joined):
                    self._add_pictures(name, use.place)

    def _folders_matching(self, pattern: str, words: set[str]) -> Iterator[str]:
        """A folder brings in much, so one whose whole name is unknown must be a word of the game's."""
        last = posixpath.basename(pattern)
        is_spelt = STAR in last or any(map(str.isalnum, last))
        for name in matching(pattern, self._folder.subfolders, set(map(folded, words))):
            base = posixpath.basename(name)
            if is_spelt or name in words or (pattern != UNKNOWN and (base in words or base.isdigit())):
                yield name

    def _add_named(self, use: Use, uses: Uses) -> None:
        folder = self._folder
        name, is_data = folder.spelt(use.pattern), use.kind in (Kind.DATA, Kind.MENTION)
        if name in folder.files:
            # A file that the game also writes may be the developer's own save.
            self._add(name, use.place if use.kind is Kind.MENTION or use.pattern in uses.written else "")
        elif use.kind is Kind.MENTION or not os.path.exists(path := folder.root / name):  # noqa: PTH110
            return
        elif path.is_dir():
            # After `path = "art/"` and `path += name`, the folder is only the path's start.
            grows = any(each.place == use.place and each.pattern.startswith(f"{use.pattern}/") for each in uses.read)
            if use.kind is Kind.SHEET and not grows:
                self._add_pictures(name, use.place)
        elif not is_data:
            self._add_outright(name, use.place)
        elif name not in self._chosen and name not in self._excluded:
            if folder.holds(name):
                raise FlipcelError(
                    f"{use.place}: it reads {name}, which is hidden and may be private; "
                    f"publish it with --include {name}, or leave it out with --exclude {name}"
                )
            if not Path(name).is_absolute() or path.is_relative_to(folder.root):
                self._add_outright(name, use.place)

    def _add_pictures(self, folder: str, place: str) -> None:
        self._refuse_outside(folder, place)
        try:
            pictures, _ = pictures_in(self._folder.root / folder)
        except FlipcelError:
            return  # If the game loads it, it says what is wrong.
        for name in (posixpath.normpath(f"{folder}/{picture}") for picture in pictures):
            if name in self._folder.files or folder not in (".", *self._folder.subfolders):
                self._add(name, place)
                if name + SUFFIX in self._folder.files:  # How the studio cut it.
                    self._add(name + SUFFIX, place)

    def _add_outright(self, name: str, place: str) -> None:
        self._refuse_outside(name, place)
        self._add(name, "")

    def _refuse_outside(self, name: str, place: str) -> None:
        if not self._folder.holds(name) and self._name(self._folder.root / name) not in self._excluded:
            raise FlipcelError(
                f"{place}: it needs {name}, which a player's copy of the game would not have; "
                f"keep the file under {self._folder.root}, and give its path from there"
            )

    def _add(self, name: str, doubt: str) -> None:
        if name not in self._excluded and self._folder.holds(name):
            self._chosen[name] = doubt and self._chosen.get(name, doubt)

    def _refuse_ignored(self) -> None:
        doubtful = {name: place for name, place in self._chosen.items() if place}
        if ignored := [name for name in sorted(doubtful) if self._folder.ignored(name, self.script.name)]:
            lines = [f"\n  {name} ({doubtful[name]})" for name in ignored[:_LISTED_IN_ERROR]]
            more = f"\n  and {len(ignored) - len(lines):,} more" * (len(ignored) > len(lines))
            raise FlipcelError(
                "the game may use files that git ignores, which may be private; "
                f"publish them with --include, or leave them out with --exclude:{''.join(lines)}{more}"
            )

    def _name(self, path: Path) -> str:
        inside = path.drive == self._folder.root.drive
        return Path(os.path.relpath(path, self._folder.root) if inside else path).as_posix()
