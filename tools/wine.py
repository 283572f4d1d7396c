"""Run Windows' Python under Wine, with flipcel and its test tools installed: `python tools/wine.py -m pytest`.

It needs Wine, micromamba and binutils, and Xvfb if there is no DISPLAY. The first run sets up Python in the user's
cache.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from flipcel.web.runtime import get_runtime

ROOT = Path(__file__).resolve().parents[1]
HOME = platformdirs.user_cache_path("flipcel") / "wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
VERSION = "3.12"
ONLY_ON_WINDOWS = ["cffi", "colorama", "pefile", "pywin32-ctypes"]
"""pip judges a dependency's markers by the system that it runs on, and so would leave these out."""
NOT_PASSED_ON = ["PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "FLIPCEL_TEST_EVERYTHING"]
COPY_RUNTIME = """
import shutil, sys
from flipcel.web.runtime import cache_folder
shutil.copytree(sys.argv[1], cache_folder(), dirs_exist_ok=True)
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def install():
    """Make a Windows Python whose flipcel is this checkout."""
    shutil.rmtree(PYTHON, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--channel=conda-forge", "--platform=win-64"]
    subprocess.run([*create, f"--prefix={PYTHON}", f"python={VERSION}"], check=True)
    shutil.rmtree(PYTHON / "lib")  # pip, laid out for Linux. To Windows, this folder and Lib are one.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts"]
    pip += ["--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:", f"--target={PACKAGES}"]
    wanted = [".[window,video,desktop]", "--group=test", *ONLY_ON_WINDOWS, "--constraint=constraints.txt"]
    subprocess.run(pip + wanted, cwd=ROOT, check=True)
    shutil.rmtree(PACKAGES / "flipcel")
    (PACKAGES / "flipcel.pth").write_text(windows_path(ROOT / "src"), "utf-8")
    work_around_wine()
    # The tests of web builds need Pyodide, and there is no npm under Wine to fetch it.
    if run(["-c", COPY_RUNTIME, windows_path(get_runtime().folder)]):
        sys.exit("Windows' Python does not run under this Wine")
    # Frozen games count on Windows' own C runtime.
    shutil.copy(PYTHON / "ucrtbase.dll", HOME / "prefix" / "drive_c" / "windows" / "system32")


def work_around_wine():
    """Make up for what Windows has and Wine 8 lacks."""
    # The platform module can do without WMI, and shutil without CopyFile2.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()
    (PACKAGES / "wine.pth").write_text("import _winapi; del _winapi.CopyFile2", "ascii")
    # Rust's libraries, such as watchfiles, get random bytes from this DLL. An older function does the same.
    (PYTHON / "random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", "ascii")
    link = ["ld", "-m", "i386pep", "--shared", "--entry=0", "random.def", "-o", "bcryptprimitives.dll"]
    subprocess.run(link, cwd=PYTHON, check=True)


def install_if_stale():
    stamp = PYTHON / "installed-from"
    recipe = [ROOT / "pyproject.toml", ROOT / "constraints.txt", Path(__file__)]
    digest = hashlib.sha256(bytes(ROOT) + b"".join(path.read_bytes() for path in recipe)).hexdigest()
    if not (stamp.exists() and stamp.read_text("ascii") == digest):
        install()
        stamp.write_text(digest, "ascii")


@contextmanager
def display():
    """See that there is an X display, which Wine needs for windows and for OpenGL."""
    if "DISPLAY" in os.environ:
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            yield
        finally:
            server.terminate()


def run(arguments):
    """Run Windows' Python, and give its exit code."""
    env = {name: value for name, value in os.environ.items() if name not in NOT_PASSED_ON}
    env |= {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEDEBUG": "-all",
        # Wine's own C runtime lacks functions that NumPy calls. The rest would open dialogs, or add to the menus.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
        "WINEPATH": f"{windows_path(PYTHON)};{windows_path(PYTHON / 'Library' / 'bin')}",
    }
    # Python cannot start under Wine on streams that are plain files.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", PYTHON / "python.exe", *arguments], env=env, **pipes) as python:
        python.stdin.close()
        try:
            while chunk := python.stdout.read1():
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
            return python.wait()
        finally:
            python.kill()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that Xvfb is stopped too.
    with display():
        install_if_stale()
        sys.exit(run(sys.argv[1:]))
