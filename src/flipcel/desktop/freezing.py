"""A game's program and its folder, as files."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from flipcel.desktop import GAME_FOLDER, hook_folders
from flipcel.errors import FlipcelError
from flipcel.files import Link, read_bytes
from flipcel.web.contents.program import Program
from flipcel.web.contents.selection import Selection, Wishes
from flipcel.web.library import Files
from flipcel.web.site import Build
from flipcel.web.trial.run import tried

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
_UNNEEDED = """tkinter readline setuptools pkg_resources yaml watchfiles defusedxml charset_normalizer psutil
    threadpoolctl IPython pytest pygame.__pyinstaller numpy.f2py numpy.testing
    PIL.AvifImagePlugin PIL._avif PIL.ImageTk PIL.ImageQt PIL.ImageCms"""
# The player's graphics driver needs the player's own copies of these, which may be newer.
_SYSTEM_LIBRARY = re.compile(r"lib(stdc\+\+|gcc_s|X[\w]+|xcb|GL\w*|EGL|drm|gbm|bsd|md|mvec)\.so")


def frozen(script: Path, wishes: Wishes) -> Build:
    """The program has the script's name. All else lies in one folder beside it, or on macOS in its `.app`."""
    if not all(map(find_spec, ("PyInstaller", "pygame", "moderngl"))):
        raise FlipcelError('a desktop build needs PyInstaller and a window; run: pip install "flipcel[desktop]"')
    selection = Selection(script, wishes, None)
    trial, imported = tried(selection), selection.program.libraries
    unneeded = _UNNEEDED.split()
    if "numba" not in trial.modules and not needs_numba(selection.program):
        unneeded += ["numba", "llvmlite"]
    script, excluded = selection.script, [name for name in unneeded if name not in imported]
    job = {"name": script.stem, "hiddenimports": sorted(imported), "excludes": excluded, "hookspath": hook_folders()}
    own = selection.files()
    inputs = {f"{GAME_FOLDER}/{name}": data for name, data in own.items()}
    inputs["flipcel_entry.py"], inputs["job.json"] = _ENTRY.format(name=script.name).encode(), json.dumps(job).encode()
    inputs["program.spec"] = read_bytes(Path(__file__).with_name("program.spec"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        built = _run_pyinstaller(Path(scratch).resolve(), inputs, script)
        if sys.platform == "darwin":
            files = _read_bundle(built / f"{script.stem}.app")
            program = f"{script.stem}.app/Contents/MacOS/{script.stem}"
        else:
            files = _read_folder(built / "program")
            program = next(name for name in files if "/" not in name)
    return Build(files, {name: len(data) for name, data in own.items()}, selection.media_left_out(), program)


def needs_numba(program: Program) -> bool:
    """Whether the code asks for pixels of its own, which takes the CPU renderer, or imports Numba itself."""
    methods = {f".{name}" for name in ("render", "draw", "image") if name not in program.functions}
    return "numba" in program.libraries or not program.called().isdisjoint({"flipcel.export", *methods})


def _run_pyinstaller(scratch: Path, inputs: Files, script: Path) -> Path:
    """The folder of what it has built."""
    for name, data in inputs.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(data)
    command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level=WARN", "program.spec"]
    ran = subprocess.run(command, cwd=scratch, input=b"", capture_output=True)
    if ran.returncode:
        reason = "\n".join(ran.stderr.decode(errors="replace").strip().splitlines()[-6:])
        raise FlipcelError(f"PyInstaller could not freeze {script.name}:\n{reason}")
    return scratch / "dist"


def _read_bundle(bundle: Path) -> Files:
    """Exactly as it is. Its signature covers its links, so macOS calls it damaged if they become copies."""
    paths = sorted(Path(place, name) for place, folders, names in os.walk(bundle) for name in folders + names)
    return {
        path.relative_to(bundle.parent).as_posix(): Link.at(path) if path.is_symlink() else read_bytes(path)
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def _read_folder(folder: Path) -> Files:
    """With no links, which most ways of sharing a folder would turn into second copies."""
    if sys.platform == "linux" and shutil.which("strip"):
        # A Python that was compiled here holds debugging data. Stripping NumPy's libraries too would break them.
        own = [*folder.glob("*/libpython*"), *folder.glob("*/python*/lib-dynload/*")]
        subprocess.run(["strip", "--strip-debug", *own], capture_output=True)
    paths = [Path(place, name) for place, _, names in os.walk(folder, followlinks=True) for name in names]
    moved = {path.resolve() for path in paths if path.is_symlink() and path.resolve().parent.name.endswith("libs")}
    return {
        path.relative_to(folder).as_posix(): read_bytes(path)
        for path in sorted(paths)
        if path not in moved and not _SYSTEM_LIBRARY.match(path.name)
    }
