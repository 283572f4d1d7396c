"""Following a script's imports: to its local modules, to what the page supplies, or to installed packages."""

import ast
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.web.packages import Package, providing

Need = Literal["needed", "optional", "unreached"]
"""Whether a page fails without an import, does without it, or may never come to it."""

_CATCHES_IMPORTS = re.compile(r"\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b")
_MAY_NOT_RUN = re.compile(r"\b(TYPE_CHECKING|platform|os\.name)\b")


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_bytes(path))
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise FlipcelError(f"{path}, line {line}: not valid Python ({reason}); mend it and build again") from error


class Imports:
    """All that the script and the modules `more` import, less the `excluded`. Names are paths from the script's folder.

    `supplied` says, for each module of the runtime, whether the page has it. With None, any import will do.
    """

    def __init__(
        self, script: Path, more: Iterable[str], excluded: Container[str], supplied: Mapping[str, bool] | None
    ) -> None:
        self.modules: dict[str, ast.Module] = {}
        self.places: dict[str, str] = {}
        """Where each local module is first imported."""
        self.packages: dict[str, Package] = {}
        """The installed packages that a page must carry."""
        folder, waiting = script.parent, [*more, script.name]
        while waiting:
            if (module := waiting.pop()) in self.modules:
                continue
            self.modules[module] = _parse(folder / module)
            for node, need in _imports(self.modules[module], module == script.name, "needed"):
                place = f"{module}, line {node.lineno}"
                for name, members in _wanted(node, Path(module).parts[:-1]):
                    files, lacking = _find(folder, name, members, supplied or {})
                    for file in (each.relative_to(folder).as_posix() for each in files):
                        if file not in excluded:
                            self.places.setdefault(file, place)
                            waiting.append(file)
                    if lacking and supplied is not None and need != "unreached":
                        with suppress(FlipcelError) if need == "optional" else naming(place):
                            self._add_package(lacking, folder, supplied)

    def _add_package(self, name: str, folder: Path, supplied: Container[str]) -> None:
        top = name.partition(".")[0]
        if top in supplied or _is_local(folder, top, supplied) or not (packages := providing(top)):
            raise FlipcelError(
                f"the page cannot supply {name!r}; it has NumPy, flipcel, most of the standard library, installed "
                f"pure-Python packages and the .py files under {folder}. Install or copy it, or do without it"
            )
        self.packages |= packages


def _find(folder: Path, name: str, members: list[str], supplied: Mapping[str, bool]) -> tuple[list[Path], str]:
    """The local files that an import runs, and the name of a module that it would not find."""
    if not _is_local(folder, name.partition(".")[0], supplied):
        left_out = [each for each in members if not supplied.get(each, True)]
        return [], next(iter(left_out), "") if supplied.get(name) else name
    files = [file for each in [name, *members] for file in _files_of(folder, each)]
    within = all(file.resolve().is_relative_to(folder) for file in files)
    return (files, "") if within and _exists(folder, name) else ([], name)


def _imports(node: ast.AST, is_script: bool, need: Need) -> Iterator[tuple[ast.Import | ast.ImportFrom, Need]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, need
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        if _MAY_NOT_RUN.search(test) or ("__main__" in test and not is_script):
            need = "unreached"
    guarded: list[ast.stmt] = []
    if isinstance(node, ast.Try):
        catches = (not each.type or _CATCHES_IMPORTS.search(ast.unparse(each.type)) for each in node.handlers)
        guarded = node.body if any(catches) else []
    elif isinstance(node, ast.With) and any(_CATCHES_IMPORTS.search(ast.unparse(item)) for item in node.items):
        guarded = node.body
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _imports(child, is_script, "optional" if need == "needed" and child in guarded else need)


def _wanted(node: ast.Import | ast.ImportFrom, package: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Each module's full name, with the names taken from it, which may be modules too."""
    if isinstance(node, ast.Import):
        return [(alias.name, []) for alias in node.names]
    base = package[: len(package) + 1 - node.level] if node.level else ()
    name = ".".join([*base, *filter(None, [node.module])])
    return [(name, [f"{name}.{alias.name}" for alias in node.names])]


def _is_local(folder: Path, top: str, supplied: Container[str]) -> bool:
    # A folder with no __init__.py gives way to any real module of its name.
    return bool(top) and (any(_files_of(folder, top)) or (top not in supplied and any((folder / top).rglob("*.py"))))


def _exists(folder: Path, name: str) -> bool:
    path = folder.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").is_file()


def _files_of(folder: Path, name: str) -> Iterator[Path]:
    """The files that importing `name` runs. `package.*` stands for all of a package's modules."""
    for part in name.split("."):
        yield from [*folder.glob(f"{part}.py"), *folder.glob(f"{part}/__init__.py")]
        folder /= part
