"""Lets a page's globs find what they found on Windows, which takes backslashes and ignores letter case."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any


def forgive_globs(built_on_windows: bool) -> None:
    """Case counts in a game that was built elsewhere, unless its glob would then find nothing."""
    iglob, path_glob = glob.iglob, Path.glob

    def found(search: Callable[[Any], Iterator[Any]], pattern: Any) -> Iterator[Any]:
        if isinstance(pattern := os.fspath(pattern), bytes):
            return search(pattern)
        pattern = pattern.replace("\\", "/")
        exact = [] if built_on_windows else list(search(pattern))
        return iter(exact) if exact else search(_in_any_case(pattern))

    def forgiving_iglob(pathname: Any, **options: Any) -> Iterator[Any]:
        return found(lambda pattern: iglob(pattern, **options), pathname)

    def forgiving_path_glob(self: Path, pattern: object, **options: object) -> Iterator[Any]:
        return found(lambda pattern: path_glob(self, pattern, **options), pattern)

    glob.iglob, Path.glob = forgiving_iglob, forgiving_path_glob  # type: ignore[assignment, method-assign]


def _in_any_case(pattern: str) -> str:
    """The page's file system already forgives the case of parts that have no wildcard."""

    def either(found: re.Match[str]) -> str:
        return f"[{found[0].lower()}{found[0].upper()}]" if found[0].isalpha() else found[0]

    return "/".join(
        re.sub(r"\[[^]]+]|.", either, part) if glob.has_magic(part) else part for part in pattern.split("/")
    )
