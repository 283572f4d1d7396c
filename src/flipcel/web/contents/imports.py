"""Following a script's imports: to its local modules, or to what the page can supply."""

import ast
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes

_CATCHES_IMPORTS = re.compile(r"\b(ImportError|ModuleNotFoundError|Exception|BaseException)\b")
_MAY_NOT_RUN = re.compile(r"\b(TYPE_CHECKING|platform|os\.name)\b")


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_bytes(path))
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise FlipcelError(f"{path}, line {line}: not valid Python ({reason}); mend it and build again") from error


def local_modules(script: Path, more: Iterable[Path], supplied: Mapping[str, bool] | None) -> set[Path]:
    """The script, `more`, and every module under the script's folder that they import.

    `supplied` says, for each module of the runtime, whether the page has it. With None, any import will do.
    """
    folder, found, waiting = script.parent, set(), [script, *more]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        found.add(path)
        for node, optional in _imports(parse(path), path == script, optional=supplied is None):
            for name, members in _wanted(node, path.relative_to(folder).parts[:-1]):
                files, lacking = _find(folder, name, members, supplied or {})
                waiting += files
                if lacking and not optional:
                    raise FlipcelError(
                        f"{path}, line {node.lineno}: the page cannot supply {lacking!r}; it has NumPy, flipcel, most "
                        f"of the standard library and the .py files under {folder}. Copy it there, or do without it"
                    )
    return found


def _find(folder: Path, name: str, members: list[str], supplied: Mapping[str, bool]) -> tuple[list[Path], str]:
    """The local files that an import runs, and the name of a module that it would not find."""
    if not _is_local(folder, name.partition(".")[0], supplied):
        left_out = [each for each in members if not supplied.get(each, True)]
        return [], next(iter(left_out), "") if supplied.get(name) else name
    files = [file for each in [name, *members] for file in _files_of(folder, each)]
    within = all(file.resolve().is_relative_to(folder) for file in files)
    return (files, "") if within and _exists(folder, name) else ([], name)


def _imports(node: ast.AST, is_script: bool, optional: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Each import, and whether the code does without it or may never reach it."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, optional
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        optional |= bool(_MAY_NOT_RUN.search(test)) or ("__main__" in test and not is_script)
    guarded: list[ast.stmt] = []
    if isinstance(node, ast.Try):
        catches = (not each.type or _CATCHES_IMPORTS.search(ast.unparse(each.type)) for each in node.handlers)
        guarded = node.body if any(catches) else []
    elif isinstance(node, ast.With) and any(_CATCHES_IMPORTS.search(ast.unparse(item)) for item in node.items):
        guarded = node.body
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _imports(child, is_script, optional or child in guarded)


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
