"""Getting Pyodide and NumPy, checked against pinned hashes and kept in the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

import platformdirs

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes, replacing

Progress = Callable[[int, int], None]

VERSION = "314.0.8"
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
PYODIDE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
_PLATFORM = "pyemscripten_2026_0_wasm32"
_PIP_VERSION = "2.6.0"
PIP_WHEEL = f"numpy-{_PIP_VERSION}-cp314-cp314-{_PLATFORM}.whl"
DISTRIBUTION_WHEEL = f"numpy-2.4.6-cp314-cp314-{_PLATFORM}.whl"
WHEELS = {
    PIP_WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    DISTRIBUTION_WHEEL: "a292c1f5d7d8a2208cd5e94fc467604c131cabcd2fc14fed6eefde121e7fabdf",
}
"""Either will do. NumPy publishes the first, and Pyodide the second."""
_TOTAL_BYTES = 19_000_000
_MAX_BYTES = 50_000_000
_WAY_OUT = f"get Pyodide {VERSION} and a NumPy wheel for it some other way, and pass --runtime DIR"


@dataclass(frozen=True)
class Runtime:
    """Checked files: a folder that holds those of PYODIDE, and one of WHEELS."""

    folder: Path
    wheel: Path


def cache_folder() -> Path:
    return platformdirs.user_cache_path("flipcel") / f"pyodide-{VERSION}"


def get_runtime(copy: Path | None = None, progress: Progress | None = None) -> Runtime:
    """The runtime in the folder `copy`, or else in the cache, fetching what is lacking. `progress` counts bytes."""
    fetcher = _Fetcher(cache_folder(), progress)
    if copy is None:
        return Runtime(fetcher.pyodide(), fetcher.wheel())
    wheels = [name for name in WHEELS if (copy / name).exists()][:1]
    for name in [*PYODIDE, *wheels]:
        _check(name, read_bytes(copy / name), str(copy))
    return Runtime(copy.absolute(), copy.absolute() / wheels[0] if wheels else fetcher.wheel())


def _is_pinned(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == (PYODIDE | WHEELS)[name]


def _check(name: str, data: bytes, origin: str) -> None:
    if not _is_pinned(name, data):
        raise FlipcelError(f"{name} from {origin} does not have the pinned SHA-256 hash; {_WAY_OUT}")


class _Fetcher:
    def __init__(self, folder: Path, progress: Progress | None) -> None:
        self._folder, self._progress, self._done = folder, progress, 0

    def pyodide(self) -> Path:
        if lacking := [name for name in PYODIDE if not self._has(name)]:
            self._count(0)
            self._keep(_from_npm(lacking), "npm")
            for name in lacking:
                if not self._has(name):
                    self._download(name)
        return self._folder

    def wheel(self) -> Path:
        if not any(map(self._has, WHEELS)):
            self._count(0)
            self._keep(_from_pip(), "pip")
            if not self._has(PIP_WHEEL):
                self._download(DISTRIBUTION_WHEEL)
        return self._folder / next(filter(self._has, WHEELS))

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file() and _is_pinned(name, read_bytes(self._folder / name))

    def _keep(self, files: Mapping[str, bytes], origin: str) -> None:
        for name, data in files.items():
            self._store(name, data, origin)
            self._count(len(data))

    def _store(self, name: str, data: bytes, origin: str) -> None:
        _check(name, data, origin)
        with replacing(self._folder / name) as scratch:
            scratch.write_bytes(data)

    def _download(self, name: str) -> None:
        folder, data = os.environ.get("FLIPCEL_PYODIDE_URL", DISTRIBUTION).rstrip("/"), bytearray()
        try:
            with urllib.request.urlopen(f"{folder}/{name}", timeout=30) as response:
                while len(data) < _MAX_BYTES and (chunk := response.read(1 << 16)):
                    data += chunk
                    self._count(len(chunk))
        except (OSError, HTTPException, ValueError) as error:
            raise FlipcelError(f"cannot fetch {folder}/{name} ({error}); go online, or {_WAY_OUT}") from error
        self._store(name, bytes(data), folder)

    def _count(self, size: int) -> None:
        self._done += size
        if self._progress:
            self._progress(min(self._done, _TOTAL_BYTES), _TOTAL_BYTES)


def _from_npm(names: list[str]) -> dict[str, bytes]:
    """These files, or none if npm is absent or fails."""
    with tempfile.TemporaryDirectory() as folder:
        if not _succeeds([shutil.which("npm") or "npm", "pack", f"pyodide@{VERSION}"], folder):
            return {}
        with tarfile.open(Path(folder, f"pyodide-{VERSION}.tgz")) as package:
            members = {name: package.extractfile(f"package/{name}") for name in names}
            return {name: member.read() for name, member in members.items() if member}


def _from_pip() -> dict[str, bytes]:
    """NumPy's wheel, or nothing if pip is absent or fails."""
    arguments = ["download", f"numpy=={_PIP_VERSION}", "--no-deps", "--only-binary=:all:"]
    arguments += ["--python-version", "3.14", "--platform", _PLATFORM]
    with tempfile.TemporaryDirectory() as folder:
        fetched = any(_succeeds([*pip, *arguments], folder) for pip in ([sys.executable, "-m", "pip"], ["pip"]))
        return {PIP_WHEEL: read_bytes(Path(folder, PIP_WHEEL))} if fetched else {}


def _succeeds(command: list[str], folder: str) -> bool:
    env = os.environ | {"PIP_CONSTRAINT": os.devnull}  # Pins for this machine's NumPy do not bind the page's.
    try:
        return not subprocess.run(command, cwd=folder, env=env, input=b"", capture_output=True, timeout=600).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
