"""Choosing the files of a game that a build publishes."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flipcel.errors import MAX_FILE_BYTES, FlipcelError
from flipcel.files import read_bytes
from flipcel.formats.folder_files import pictures_in
from flipcel.formats.recipe import SUFFIX
from flipcel.web.contents.folder import Folder
from flipcel.web.contents.imports import Imports
from flipcel.web.contents.patterns import OTHER, STAR, UNKNOWN, folded, is_exact, is_vague, matching
from flipcel.web.contents.program import Program
from flipcel.web.contents.references import MEDIA, Asset, words_in, words_in_file
from flipcel.web.contents.uses import Use, Uses

_LISTED_IN_ERROR = 8


class Wishes(NamedTuple):
    """The files, folders and patterns that `--include` and `--exclude` name."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


class Selection:
    """The files that a script names, by their paths from its folder. `supplied` is as for `Imports`."""

    def __init__(self, script: Path, wishes: Wishes, supplied: Mapping[str, bool] | None) -> None:
        read_bytes(script)
        self.script, self.supplied = script.resolve(), supplied
        self._folder = folder = Folder(self.script.parent)
        self._asset = cache(lambda name: Asset(folder.root / name))
        self._data_words = cache(lambda name: set(words_in_file(folder.root, name)))
        self._chosen = {self.script.name}
        self._unsettled: dict[str, str] = {}
        """The files that only the author can decide about, each with the reason."""
        self._excluded = {name for pattern in wishes.exclude for name in folder.selected_by("--exclude", pattern)}
        for pattern in wishes.include:
            names = folder.selected_by("--include", pattern)
            if not any(map(folder.holds, names)):
                raise FlipcelError(f"--include {pattern}: it lies outside {folder.root}; copy it there")
            if len(names) == 1 and Path(pattern).name == Path(min(names)).name:
                self._excluded -= names  # A file's own name outweighs a folder's.
            self._chosen |= names - self._excluded
        self._complete()

    def add_opened(self, names: Sequence[str]) -> None:
        """Add what the game was seen to open."""
        for name in names:
            self._admit(name, "the trial run")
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
        return sum(Path(name).suffix.lower() in MEDIA for name in self._folder.files.keys() - self._chosen)

    def _admit(self, name: str, place: str, *, exact: bool = False, user: Asset | None = None) -> None:
        """The one way into a build for a file that `--include` does not name.

        A hidden or ignored file must be art, a map, a font or a sound, which the game names by its `exact` path or
        its `user` shows. A `user` may be a stranger's file, so it brings only what could be a part of it.
        """
        folder = self._folder
        if name in self._chosen or self._name(folder.root / name) in self._excluded:
            return
        self._refuse_outside(name, place)
        is_hidden = name not in folder.files
        is_private = is_hidden or folder.ignored(name, self.script.name)
        if user and not self._asset(name).is_part_of_media():
            self._unsettled.setdefault(name, f"not art, a map or a font; {place}")
        elif not is_private or (exact and self._asset(name).is_media()) or (user and user.shows(folder.root / name)):
            self._chosen.add(name)
        else:
            self._unsettled.setdefault(name, f"{'hidden' if is_hidden else 'ignored by git'}; {place}")

    def _complete(self) -> None:
        """Follow names from file to file until no more turn up."""
        root, count = self._folder.root, -1
        while count < len(self._chosen):
            count = len(self._chosen)
            scripts = [name for name in sorted(self._chosen) if name.endswith(".py")]
            self.imports = Imports(self.script, scripts, self._excluded, self.supplied)
            self.program = Program(self.imports.modules)
            for name, place in self.imports.places.items():
                self._admit(name, place)
            self._add_used(Uses(self.program))
            for name in sorted(self._chosen - self.imports.modules.keys()):
                for path in sorted(filter(Path.is_file, self._asset(name).needs)):
                    self._admit(self._folder.spelt(self._name(path)), name, user=self._asset(name))
        if unsettled := sorted(self._unsettled.keys() - self._chosen):
            lines = [f"\n  {name} ({self._unsettled[name]})" for name in unsettled[:_LISTED_IN_ERROR]]
            if more := len(unsettled) - len(lines):
                lines.append(f"\n  and {more:,} more")
            raise FlipcelError(
                f"the game may use files under {root} that could be private; "
                f"publish them with --include, or leave them out with --exclude:{''.join(lines)}"
            )

    def _add_used(self, uses: Uses) -> None:
        words = {word for text in uses.texts for word in words_in(text)}
        if not all(is_exact(use.pattern) for use in uses.read):
            # An atlas names its frames after the pictures that it was made from.
            data = (name for name in self._chosen if not name.endswith(".py"))
            words = words.union(*(self._data_words(name) for name in data if self._asset(name).kind in ("data", "map")))
        words -= {part for path in uses.written for part in (path, posixpath.dirname(path))}
        any_case = set(map(folded, words))
        for use in uses.read:
            if is_exact(use.pattern):
                self._add_named(use, uses)
                continue
            self._add_matching(use, any_case)
            if use.kind == "sheet":
                for name in self._folders_matching(use.pattern, words - uses.parts):
                    self._add_pictures(name, use.place)

    def _add_matching(self, use: Use, words: set[str]) -> None:
        """A loader's pattern brings the files that it opens. Any other must tell more of a file than its suffix."""
        files, is_loaders = self._folder.files, use.kind not in ("data", "mention")
        is_told = is_loaders or (use.kind == "data" and not is_vague(use.pattern))
        named = set(matching(use.pattern if is_told else use.pattern.replace(UNKNOWN, OTHER), files, words))
        for name in matching(use.pattern, files, words):
            is_code = name.endswith(".py") and not use.pattern.endswith(".py")
            if is_code or (is_loaders and self._asset(name).kind != use.kind):
                continue
            if name in named and (is_loaders or use.pattern != STAR):
                self._admit(name, use.place)
            elif use.kind == "data" and name not in self._excluded:
                self._unsettled.setdefault(name, f"not named, but it fits the path; {use.place}")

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
        path = folder.root / (name := folder.spelt(use.pattern))
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on some bad names.
            # After `path = "art/"` and `path += name`, the folder is only the path's start.
            grows = any(each.place == use.place and each.pattern.startswith(f"{use.pattern}/") for each in uses.read)
            if use.kind == "sheet" and not grows:
                self._add_pictures(name, use.place)
        elif name in folder.files or (use.kind != "mention" and os.path.isfile(path)):  # noqa: PTH113
            is_systems = use.kind == "data" and Path(name).is_absolute() and not path.is_relative_to(folder.root)
            if not is_systems:  # A file that the game also writes may be the author's own screenshot.
                self._admit(name, use.place, exact=use.pattern not in uses.written)

    def _add_pictures(self, folder: str, place: str) -> None:
        self._refuse_outside(folder, place)
        try:
            pictures, _ = pictures_in(self._folder.root / folder)
        except FlipcelError:
            return  # If the game loads it, it says what is wrong.
        for name in (posixpath.normpath(f"{folder}/{picture}") for picture in pictures):
            if name in self._folder.files or folder not in (".", *self._folder.subfolders):
                self._admit(name, place)
                if name + SUFFIX in self._folder.files:  # How the studio cut it.
                    self._admit(name + SUFFIX, place)

    def _refuse_outside(self, name: str, place: str) -> None:
        if not self._folder.holds(name):
            raise FlipcelError(
                f"{place}: it needs {name}, which a player's copy of the game would not have; "
                f"keep the file under {self._folder.root}, and give its path from there"
            )

    def _name(self, path: Path) -> str:
        inside = path.drive == self._folder.root.drive
        return Path(os.path.relpath(path, self._folder.root) if inside else path).as_posix()
