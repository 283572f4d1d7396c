"""Choosing the files of a game that go into its site."""

import ast
import glob
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from flipcel.errors import MAX_FILE_BYTES, FlipcelError
from flipcel.files import read_bytes
from flipcel.formats import load
from flipcel.web.imports import local_modules, parse

SITE_FOLDER = "flipcel-web"
"""All of a site but its index.html."""
SOUNDS = {".wav", ".ogg", ".oga", ".mp3"}
_PICTURES = {".png", ".apng", ".gif", ".jpg", ".jpeg", ".webp", ".bmp", ".qoi", ".tif", ".tiff", ".pcx", ".tga"}
_ART = _PICTURES | {".ase", ".aseprite"}
_MAYBE_ATLASES = {".json", ".xml", ".plist", ".atlas", ".txt", ".tsx", ".tsj", ".tres", ".tscn"}
_FOREIGN_FOLDERS = {SITE_FOLDER, "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def game_files(script: Path, include: Iterable[str], supplied: Mapping[str, bool]) -> dict[str, bytes]:
    """The content of each file to pack, by its path from the script's folder. `script` is resolved."""
    folder = script.parent
    visible = list(_walk(folder, folder, ()))
    extra = {path for pattern in include for path in _included(pattern, folder, visible)}
    code = local_modules(script, [path for path in extra if path.suffix == ".py"], supplied)
    named = {folder / name for path in code for name in _loaded_names(parse(path))}
    assets = {path for path in visible if path in named or _is_asset(path)}
    paths = sorted(code | extra | assets)
    if (size := sum(path.stat().st_size for path in paths)) > MAX_FILE_BYTES:
        raise FlipcelError(
            f"{folder}: {size:,} bytes of art and sound is over the limit of {MAX_FILE_BYTES:,}; "
            "give the game a folder of its own"
        )
    return {path.relative_to(folder).as_posix(): read_bytes(path) for path in paths}


def _walk(folder: Path, root: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """The files that may be published. `above` holds the real folders on the way here, so that links cannot loop."""
    above = (*above, folder.resolve())
    for path in map(Path, sorted(glob.glob(f"{glob.escape(str(folder))}/*"))):  # noqa: PTH207 - it skips dotfiles.
        if not path.exists() or not _is_public(path.resolve(), root):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in above:
            yield from _walk(path, root, above)


def _is_public(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not any(
        each.name.startswith(".")
        or each.name in _FOREIGN_FOLDERS
        or any((each / mark).exists() for mark in _ENVIRONMENT_MARKS)
        for each in (root / part for part in [path.relative_to(root), *path.relative_to(root).parents[:-1]])
    )


def _included(pattern: str, folder: Path, visible: list[Path]) -> set[Path]:
    """A file that is named outright, or the visible files in or under what the pattern matches."""
    for start in folder, Path.cwd():
        if (start / pattern).is_file():
            path = (start / pattern).parent.resolve() / Path(pattern).name
            if not (path.is_relative_to(folder) and path.resolve().is_relative_to(folder)):
                raise FlipcelError(f"--include {pattern}: it lies outside {folder}; copy it there")
            return {path}
        names = [pattern, *glob.glob(pattern, root_dir=start, recursive=True)]  # noqa: PTH207 - it may be absolute.
        matches = {(start / name).resolve() for name in names}
        if files := {path for path in visible if not matches.isdisjoint([path, *path.parents])}:
            return files
    raise FlipcelError(f"--include {pattern}: it matches no file under {folder}; check the spelling")


def _loaded_names(tree: ast.Module) -> Iterator[str]:
    """What the code passes to `fc.load` as plain text. That goes in even if it is broken, so the page can say why."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(node.func) in ("fc.load", "flipcel.load"):
                    yield name


def _is_asset(path: Path) -> bool:
    if path.suffix.lower() not in _MAYBE_ATLASES:
        return path.suffix.lower() in _ART | SOUNDS
    try:
        load(path)
    except FlipcelError:
        return False
    return True
