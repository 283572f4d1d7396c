"""A game's folder: the files that a pattern may find there, and those that git ignores."""

import glob
import os
import posixpath
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from flipcel.errors import FlipcelError
from flipcel.web.contents.patterns import folded

SITE_FOLDER = "flipcel-web"
"""All of a site but its index.html."""
PROGRAM_FOLDER = "flipcel-desktop"
"""All of a desktop build but the program."""
MAX_FILES = 100_000

_FOREIGN_FOLDERS = {SITE_FOLDER, PROGRAM_FOLDER, "__pycache__", "__MACOSX", "node_modules", "site-packages"}
_SYSTEM_FILES = {"Thumbs.db", "desktop.ini"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Folder:
    """A name is a path from `root`, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: dict[str, None] = {}
        """The visible files, in order: none that is hidden, installed, built by flipcel or linked from outside."""
        for name in self._walk(root, "", (root,)):
            self.files[name] = None
            if len(self.files) > MAX_FILES:
                raise FlipcelError(f"{root}: it holds over {MAX_FILES:,} files; give the game a folder of its own")
        self.subfolders = dict.fromkeys(folder for name in self.files for folder in _folders_above(name))
        self._by_folded = {folded(name): name for name in [*self.subfolders, *self.files]}
        self._rules = cache(_ignore_rules)

    def spelt(self, name: str) -> str:
        """The name as the disk has it."""
        return name if name in self.files or name in self.subfolders else self._by_folded.get(folded(name), name)

    def holds(self, name: str) -> bool:
        """Whether the path stays inside the folder, also by way of links."""
        inside = not (os.path.isabs(name) or name.partition("/")[0] == "..")  # noqa: PTH117
        return inside and (self.root / name).resolve().is_relative_to(self.root)

    def selected_by(self, option: str, pattern: str) -> set[str]:
        """For an option's value: a file that it names outright, or the visible files in or under what it matches."""
        for start in self.root, Path.cwd():
            if (start / pattern).is_file():
                path = (start / pattern).parent.resolve() / Path(pattern).name
                return {Path(os.path.relpath(path, self.root)).as_posix()}
            found = [pattern, *glob.glob(pattern, root_dir=start, recursive=True)]  # noqa: PTH207 - it may be absolute.
            paths = [path for name in found if (path := (start / name).resolve()).is_relative_to(self.root)]
            names = {path.relative_to(self.root).as_posix() for path in paths}
            if files := {name for name in self.files if names & {name, ".", *_folders_above(name)}}:
                return files
        raise FlipcelError(f"{option} {pattern}: it matches no file under {self.root}; check the spelling")

    def ignored(self, name: str, script: str) -> bool:
        """Whether git ignores a file. Rules from above the folder count only if they leave the game's script alone."""
        outer = [] if _ignores(self._outer_rules, self.root / script) else self._outer_rules
        return any(
            _ignores(outer + self._inner_rules(path), path) for path in {self.root / name, (self.root / name).resolve()}
        )

    def _inner_rules(self, path: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        folders = [folder for folder in reversed(path.parents) if folder.is_relative_to(self.root)]
        return [(folder, self._rules(folder / ".gitignore")) for folder in folders]

    @cached_property
    def _outer_rules(self) -> list[tuple[Path, GitIgnoreSpec]]:
        top = next((folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), self.root)
        rules = [(top, self._rules(file)) for file in (_global_ignore_file(self.root), top / ".git/info/exclude")]
        above = [folder for folder in reversed(self.root.parents) if folder.is_relative_to(top)]
        return rules + [(folder, self._rules(folder / ".gitignore")) for folder in above]

    def _walk(self, folder: Path, start: str, above: tuple[Path, ...]) -> Iterator[str]:
        """`above` holds the real folders on the way here, so that links cannot loop."""
        entries = []
        with suppress(PermissionError), os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            path = Path(entry.path)
            if entry.is_symlink() or (entry.is_dir() and path.resolve() != path):  # Or one of Windows' junctions.
                if not path.exists() or not (path := path.resolve()).is_relative_to(self.root):
                    continue
                inner = path.relative_to(self.root)
                if not all(_is_visible(self.root / part) for part in [inner, *inner.parents[:-1]]):
                    continue
            if not _is_visible(Path(entry.path)):
                continue
            if entry.is_file():
                yield start + entry.name
            elif entry.is_dir() and path not in above:
                yield from self._walk(path, f"{start}{entry.name}/", (*above, path))


def _folders_above(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name):
        yield name


def _is_visible(path: Path) -> bool:
    if path.name.startswith(".") or path.name in _FOREIGN_FOLDERS or path.name in _SYSTEM_FILES:
        return False
    if os.path.isdir(path):  # noqa: PTH112 - it raises nothing.
        return not any(os.path.exists(path / mark) for mark in _ENVIRONMENT_MARKS)  # noqa: PTH110
    return not getattr(path.lstat(), "st_file_attributes", 0) & 2  # Windows' "hidden".


def _ignore_rules(file: Path) -> GitIgnoreSpec:
    patterns: list[Any] = []
    for line in file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []:
        with suppress(ValueError):  # Git passes over a line that it cannot read.
            patterns += GitIgnoreSpec.from_lines([line.lower()]).patterns
    return GitIgnoreSpec(patterns)


def _ignores(rules: list[tuple[Path, GitIgnoreSpec]], path: Path) -> bool:
    """The deepest rule that fits decides. Case does not count, as it does not for git on Windows and macOS."""
    verdicts = [spec.check_file(path.relative_to(folder).as_posix().lower()).include for folder, spec in rules]
    return next((verdict for verdict in reversed(verdicts) if verdict is not None), False)


def _global_ignore_file(folder: Path) -> Path:
    with suppress(OSError):
        command = ["git", "config", "--path", "core.excludesFile"]
        if named := subprocess.run(command, cwd=folder, input=b"", capture_output=True).stdout.strip():
            return Path(os.fsdecode(named))
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
