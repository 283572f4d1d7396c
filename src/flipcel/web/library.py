"""The Python that every page carries: the standard library, NumPy and flipcel's core, trimmed and precompiled."""

import gzip
import hashlib
import io
import re
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.files import Link, replacing
from flipcel.web import bytecode
from flipcel.web.runtime import Runtime, cache_folder

Files = dict[str, bytes]

_PACKAGE = Path(__file__).parents[1]
_SHADERS = _PACKAGE / "render" / "shaders"
_PYODIDE_MAGIC = b"+\x0e\r\n"
_BUILT_IN = "array atexit binascii builtins cmath errno faulthandler gc itertools marshal math mmap os.path pyexpat"
_BUILT_IN += " select sys time unicodedata zlib collections.abc js pyodide_js"

# What needs a network, processes or a terminal; tools for developers; rare code pages; copies of what is built in.
_NO_STDLIB = re.compile(
    r"""( _pyrepl | _pydatetime | _pyio | antigravity | bdb | cProfile | compileall | doctest | email/(?!__init__)\w+
        | ftplib | getpass | http | imaplib | mailbox | modulefinder | multiprocessing | netrc | pdb | pickletools
        | poplib | profile | pstats | pty | pyclbr | pydoc | smtplib | socketserver | tabnanny | trace | unittest
        | urllib/(request|robotparser) | wsgiref | xmlrpc | zipapp | ctypes/macholib
        | concurrent/(interpreters|futures/(process|interpreter)) | asyncio/(windows_\w+|__main__|tools)
        | logging/config | xml/sax/(expatreader|saxutils)
        | importlib/(_bootstrap\w*|metadata/_adapters)
        | encodings/(cp(?!125|437|850|866|9[345])\d+|mac_(?!roman)\w+) )[./]""",
    re.VERBOSE,
)
_NO_NUMPY = re.compile(
    r""".*( /(tests|testing|f2py|distutils|doc|_examples|_pyinstaller)/
          | _tests\. | /(conftest|cversions|lapack_lite|matlib|testutils)\. )""",
    re.VERBOSE,
)
_NO_FLIPCEL = re.compile(
    r"""flipcel/( __main__ | cli | studio | desktop | web | examples | text/baking | export/(?!__init__)
                | hosts/desktop/ | render/(cpu/|gl/|compiling)
                | stage/(\w+/compiled|draw/(loops|swarm_loop)) )""",
    re.VERBOSE,
)


class Library:
    """Three archives, by the names that the page asks for."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.modules = dict.fromkeys(_BUILT_IN.split(), True)
        """By its dotted name, whether each module is kept."""
        with zipfile.ZipFile(runtime.folder / "python_stdlib.zip") as archive:
            stdlib = {name: archive.read(name) for name in self._choose(archive.namelist(), _NO_STDLIB)}
        with zipfile.ZipFile(runtime.wheel) as archive:
            numpy = {name: archive.read(name) for name in self._choose(archive.namelist(), _NO_NUMPY)}
            notices = [name for name in archive.namelist() if re.search(r"LICENSE|COPYING", name)]
            self.numpy_licenses = b"\n\n".join(name.encode() + b"\n\n" + archive.read(name) for name in notices)
        core = sorted(path.relative_to(_PACKAGE.parent).as_posix() for path in _PACKAGE.rglob("*.py"))
        flipcel = {name: (_PACKAGE.parent / name).read_bytes() for name in self._choose(core, _NO_FLIPCEL)}
        flipcel |= {
            f"flipcel/render/shaders/{path.name}": path.read_bytes() for path in sorted(_SHADERS.glob("*.glsl"))
        }
        self._parts = {"stdlib": stdlib, "numpy": numpy, "flipcel": flipcel}

    def _choose(self, files: list[str], left_out: re.Pattern[str]) -> list[str]:
        kept = {name: not left_out.match(name) for name in files if name.endswith((".py", ".so"))}
        for name in kept:
            self.modules[name.partition(".")[0].removesuffix("/__init__").replace("/", ".")] = kept[name]
        return [name for name in kept if kept[name]]

    def archives(self) -> Files:
        """Gzipped zip files. They are cached, since compiling and compressing take seconds."""
        can_compile = MAGIC_NUMBER == _PYODIDE_MAGIC or bool(shutil.which("node"))
        recipe = Path(bytecode.__file__).read_bytes() if can_compile else b""
        sources = {name: zipped(files, zipfile.ZIP_STORED) for name, files in self._parts.items()}
        cached = {
            name: cache_folder() / f"{name}-{hashlib.sha256(recipe + source).hexdigest()[:16]}.zip.gz"
            for name, source in sources.items()
        }
        ready = {name: data for name, path in cached.items() if (data := _read_cached(path))}
        if lacking := {name: source for name, source in sources.items() if name not in ready}:
            for name, archive in _compile(lacking, self._runtime).items():
                ready[name] = gzip.compress(archive, mtime=0)
                _write_cached(cached[name], ready[name])
        return {f"{name}.zip.gz": ready[name] for name in sources}


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED, program: str = "") -> bytes:
    """A zip archive with no dates in it, so that equal files give equal bytes."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            mode = 0o120755 if isinstance(data, Link) else 0o100755 if name == program else 0o100644
            entry.external_attr = mode << 16
            archive.writestr(entry, data, method)
    return result.getvalue()


def _compile(archives: Files, runtime: Runtime) -> Files:
    """Where there is neither Python 3.14 nor a Node that runs Pyodide, they stay as source and the page compiles."""
    if MAGIC_NUMBER == _PYODIDE_MAGIC:
        return {name: bytecode.compiled(archive) for name, archive in archives.items()}
    with tempfile.TemporaryDirectory() as folder:
        for name, archive in archives.items():
            Path(folder, name).write_bytes(archive)
        command = ["node", str(Path(bytecode.__file__).with_suffix(".mjs")), str(runtime.folder), *archives]
        try:
            subprocess.run(command, cwd=folder, input=b"", capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return archives
        return {name: Path(folder, name).read_bytes() for name in archives}


def _read_cached(path: Path) -> bytes | None:
    with suppress(Exception):  # Absent or damaged, in any of gzip's ways.
        gzip.decompress(data := path.read_bytes())
        return data
    return None


def _write_cached(path: Path, data: bytes) -> None:
    with suppress(FlipcelError, OSError):  # A build from `--runtime` needs no cache.
        versions = sorted(path.parent.glob(f"{path.name.partition('-')[0]}-*.zip.gz"), key=lambda p: p.stat().st_mtime)
        for old in versions[:-3]:
            old.unlink()
        with replacing(path) as scratch:
            scratch.write_bytes(data)
