"""A game's program and its folder, as files."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from flipcel.desktop import GAME_FOLDER, hook_folders
from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.web.contents.folder import PROGRAM_FOLDER
from flipcel.web.contents.program import Program
from flipcel.web.contents.selection import Selection, Wishes
from flipcel.web.contents.trial_run import tried
from flipcel.web.library import Files
from flipcel.web.site import Build

_ENTRY = """
import gc, os
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Else NumPy starts a thread for each core, and they spin.
gc.disable()  # Imports leave no garbage, and searching for it would slow the start.
import flipcel.hosts.desktop.window
from flipcel.desktop.launcher import launch
gc.freeze()
gc.enable()
launch({name!r})
"""
_NUMBA = ["numba", "llvmlite", "flipcel.render.cpu", "flipcel.render.compiling", "flipcel.stage.draw.compiled"]
_UNNEEDED = """tkinter setuptools pkg_resources yaml watchfiles defusedxml charset_normalizer psutil threadpoolctl
    pygame.__pyinstaller numpy.f2py numpy.testing PIL.AvifImagePlugin PIL._avif PIL.ImageTk PIL.ImageQt PIL.ImageCms"""
_LICENSED = ("flipcel", "numpy", "pillow", "pygame-ce", "moderngl", "glcontext", "platformdirs")
# The player's graphics driver needs the player's own copies of these, which may be newer.
_SYSTEM_LIBRARY = re.compile(r"lib(stdc\+\+|gcc_s|X[\w]+|xcb|GL\w*|EGL|drm|gbm|bsd|md)\.so")


def frozen(script: Path, wishes: Wishes) -> Build:
    """The program has the script's name. All else lies in one folder beside it."""
    if not all(map(find_spec, ("PyInstaller", "pygame", "moderngl"))):
        raise FlipcelError('a desktop build needs PyInstaller and a window; run: pip install "flipcel[desktop]"')
    selection = Selection(script, wishes, None)
    trial, imported = tried(selection), selection.program.libraries
    unneeded = _UNNEEDED.split()
    if "numba" not in trial.modules and not needs_numba(selection.program):
        unneeded += _NUMBA
    options = [f"--hidden-import={name}" for name in sorted(imported)]
    options += [f"--exclude-module={name}" for name in unneeded if name not in imported]
    files = _run_pyinstaller(selection.script, options)
    program = next(name for name in files if "/" not in name)
    files |= {f"{PROGRAM_FOLDER}/{GAME_FOLDER}/{name}": data for name, data in trial.files.items()}
    files |= {f"{PROGRAM_FOLDER}/licenses/{name}": data for name, data in _licenses()}
    return Build(files, {name: len(data) for name, data in trial.files.items()}, selection.media_left_out(), program)


def needs_numba(program: Program) -> bool:
    """Whether the code asks for pixels of its own, which takes the CPU renderer, or imports Numba itself."""
    methods = {f".{name}" for name in ("render", "draw", "image") if name not in program.functions}
    return "numba" in program.libraries or not program.called().isdisjoint({"flipcel.export", *methods})


def _run_pyinstaller(script: Path, options: list[str]) -> Files:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "flipcel_entry.py").write_text(_ENTRY.format(name=script.name), "utf-8")
        command = [sys.executable, "-P", "-m", "PyInstaller", "flipcel_entry.py", "--name=program", "--noupx"]
        command += [f"--additional-hooks-dir={hook_folders()[0]}", "--log-level=WARN"]
        command += [f"--contents-directory={PROGRAM_FOLDER}", *options] + ["--noconsole"] * (sys.platform == "win32")
        ran = subprocess.run(command, cwd=scratch, input=b"", capture_output=True)
        if ran.returncode:
            reason = "\n".join(ran.stderr.decode(errors="replace").strip().splitlines()[-6:])
            raise FlipcelError(f"PyInstaller could not freeze {script.name}:\n{reason}")
        folder = Path(scratch, "dist", "program").resolve()
        if sys.platform == "linux" and shutil.which("strip"):
            # A Python that was compiled here holds debugging data. Stripping NumPy's libraries too would break them.
            own = [*folder.glob("*/libpython*"), *folder.glob("*/python*/lib-dynload/*")]
            subprocess.run(["strip", "--strip-debug", *own], capture_output=True)
        files = _read_folder(folder)
    return {name if "/" in name else script.stem + Path(name).suffix: data for name, data in files.items()}


def _read_folder(folder: Path) -> Files:
    """With no links, which most ways of sharing a folder would turn into second copies."""
    paths = [Path(place, name) for place, _, names in os.walk(folder, followlinks=True) for name in names]
    moved = {path.resolve() for path in paths if path.is_symlink() and path.resolve().parent.name.endswith("libs")}
    return {
        path.relative_to(folder).as_posix(): read_bytes(path)
        for path in sorted(paths)
        if path not in moved and not _SYSTEM_LIBRARY.match(path.name)
    }


def _licenses() -> Iterator[tuple[str, bytes]]:
    yield "Python-LICENSE.txt", read_bytes(Path(__file__).parents[1] / "web" / "licenses" / "Python-LICENSE.txt")
    for name in _LICENSED:
        notices = [file for file in importlib.metadata.files(name) or () if re.search("LICENSE|LGPL", file.name)]
        yield f"{name}-LICENSE.txt", b"\n\n".join(file.read_binary() for file in notices)
