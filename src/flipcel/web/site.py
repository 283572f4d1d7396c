"""A site's files, and writing them."""

import hashlib
import html
import importlib.metadata
import json
import re
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from flipcel.files import read_bytes, replacing_folder
from flipcel.web.contents.folder import SITE_FOLDER
from flipcel.web.contents.references import SOUNDS
from flipcel.web.contents.selection import Selection, Wishes
from flipcel.web.library import Files, Library, zipped
from flipcel.web.packages import ON_DEMAND, with_requirements
from flipcel.web.runtime import Runtime
from flipcel.web.trial.job import Poster
from flipcel.web.trial.run import tried

_HERE = Path(__file__).parent
_PRELOADED = re.compile(r"flipcel\..*|numpy\.(random|fft|ma)")
_COMMON_FILES = ("pyodide.asm.wasm", "stdlib.zip.gz", "numpy.zip.gz", "flipcel.zip.gz")


@dataclass(frozen=True)
class Build:
    """One game's own files, by their paths in a site or a desktop build."""

    files: Files
    packed: dict[str, int]
    """The size of each file that was taken from the game's folder."""
    media_left_out: int
    """How many pictures and sounds there were not taken."""
    program: str = ""
    """The file that starts a desktop build."""
    packages: dict[str, int] = field(default_factory=dict)
    """The size of each installed package that a page carries for the game."""


class Builder:
    """Makes pages for one runtime. `common` holds the files that are the same for every game."""

    def __init__(self, runtime: Runtime) -> None:
        library = Library(runtime)
        self.modules = library.modules
        files = {
            # Some hosts send .mjs with a type that browsers refuse to run.
            "pyodide.js": read_bytes(runtime.folder / "pyodide.mjs"),
            "pyodide.asm.js": read_bytes(runtime.folder / "pyodide.asm.mjs"),
            "pyodide.asm.wasm": read_bytes(runtime.folder / "pyodide.asm.wasm"),
            **library.archives(),
            **{path.name: read_bytes(path) for path in sorted(_HERE.glob("page/*.js"))},
            **{f"licenses/{path.name}": read_bytes(path) for path in sorted(_HERE.glob("licenses/*.txt"))},
            "licenses/NumPy-LICENSE.txt": library.numpy_licenses,
            "licenses/flipcel-LICENSE.txt": _own_license(),
        }
        self._on_demand: dict[str, str] = {}
        for name, package in with_requirements(*ON_DEMAND).items():
            files |= {f"packages/{name}.zip": zipped(package.files), f"licenses/{name}-LICENSE.txt": package.licence}
            address, _ = _download(f"packages/{name}.zip", files[f"packages/{name}.zip"])
            self._on_demand |= dict.fromkeys(sorted(package.modules), address)
        self.common = {f"{SITE_FOLDER}/{name}": data for name, data in files.items()}
        self._downloads = {name: _download(name, files[name]) for name in _COMMON_FILES}

    def page(self, script: Path, wishes: Wishes | None = None, *, root: str = ".", live: bool = False) -> Build:
        """`root` is the way from the page to where `common` lies. A `live` page follows a server's changes."""
        selection = Selection(script, wishes or Wishes(), self.modules)
        script, trial = selection.script, tried(selection, live=live)
        own, packages = selection.files(), dict(sorted(selection.imports.packages.items()))
        game = zipped(
            {f"game/{name}": data for name, data in own.items()}
            | {f"decoded/{name}": data for name, data in sorted(trial.decoded.items())}
            | {f"packages/{name}": data for package in packages.values() for name, data in package.files.items()}
        )
        downloads = {name: [f"{root}/{url}", size] for name, (url, size) in self._downloads.items()}
        downloads["game.zip"] = list(_download("game.zip", game))
        settings = {"script": script.name, "downloads": downloads, "sounds": sorted(SOUNDS), "live": live}
        settings["windows"] = sys.platform == "win32"
        settings["packages"] = {module: f"{root}/{address}" for module, address in self._on_demand.items()}
        settings["python"] = self._start_of_python(trial.modules)
        if live:  # A published site must not tell where its author keeps it.
            settings["folder"] = str(script.parent)
        files = {f"{SITE_FOLDER}/game.zip": game, "index.html": _index(script.stem, root, settings, trial.poster)}
        if trial.poster:
            files[f"{SITE_FOLDER}/poster.png"] = trial.poster.png
        files |= {f"{SITE_FOLDER}/licenses/{name}-LICENSE.txt": package.licence for name, package in packages.items()}
        sizes = {name: sum(map(len, package.files.values())) for name, package in packages.items()}
        packed = {name: len(data) for name, data in own.items()}
        return Build(files, packed, selection.media_left_out(), packages=sizes)

    def _start_of_python(self, imported: list[str]) -> dict[str, object]:
        """For python.js: the modules to import before the game runs, and a name for Python's state after that."""
        modules = ["flipcel.hosts.browser"]
        modules += [name for name in imported if _PRELOADED.fullmatch(name) and self.modules.get(name)]
        state = json.dumps([self._downloads, modules]).encode()
        state += b"".join(self.common[f"{SITE_FOLDER}/{name}.js"] for name in ("python", "snapshots"))
        return {"name": hashlib.sha256(state).hexdigest()[:16], "modules": modules}


def _download(name: str, data: bytes) -> tuple[str, int]:
    """The address, which changes with the content so that no cache can mix two builds, and the size."""
    return f"{SITE_FOLDER}/{name}?{hashlib.sha256(data).hexdigest()[:12]}", len(data)


def _own_license() -> bytes:
    return (importlib.metadata.distribution("flipcel").read_text("licenses/LICENSE") or "").encode()


def _index(name: str, root: str, settings: object, poster: Poster | None) -> bytes:
    picture = ""
    if poster:
        step = poster.width if poster.fit in ("integer", "auto") else 1
        style = f"--width: {poster.width}; --height: {poster.height}; --step: {step}px"
        if poster.fit == "auto":
            style += "; --least: 0.8"
        address, _ = _download("poster.png", poster.png)
        picture = f'<img id="poster" alt="" src="{address}" style="{style}">'
    text = Template((_HERE / "page" / "index.html").read_text("utf-8")).substitute(
        title=html.escape((poster and poster.title) or name),
        poster=picture,
        common=f"{root}/{SITE_FOLDER}",
        settings=json.dumps(settings).replace("<", "\\u003c"),
    )
    return text.encode(errors="replace")


def write_site(
    files: Files, folder: Path | None, archive: Path | None = None, *, force: bool = False, program: str = ""
) -> None:
    """Write the files into a folder, a zip file or both, wholly or not at all. A `program` is made executable."""
    with ExitStack() as writing:
        if archive:
            batch = writing.enter_context(replacing_folder(archive.parent, archive.name, force=force))
            batch.write(archive, zipped(files, program=program))
        if folder:
            batch = writing.enter_context(replacing_folder(folder, "build", force=force))
            for name, data in files.items():
                batch.write(folder / name, data)
            if program:
                batch.scratch(folder / program).chmod(0o755)
