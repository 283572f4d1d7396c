"""What goes into a site, and how it is written."""

import gzip
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pages import opened_tab, static_host
from support import ROOT, solid

import flipcel as fc
from flipcel import FlipcelError
from flipcel.pixels.codec import encode_png
from flipcel.web import library
from flipcel.web.contents import game_files
from flipcel.web.site import SIGNATURE, write_site

PNG = encode_png(solid(4, 4))
GAME = "import flipcel as fc\nstage = fc.Stage(8, 8, background='red')\n{}\nfc.run(stage)\n"


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder.resolve() / "game.py"


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def packed(builder, tmp_path):
    return lambda files, *include: sorted(game_files(make(tmp_path / "game", files), include, builder.modules))


def test_art_sounds_and_imports_go_in_and_nothing_else(packed, tmp_path):
    wanted = {
        "game.py": "import random, numpy.random, os.path\nimport level\nfrom foes import bat\nfc.load('broken.json')",
        "level.py": "def load():\n    from tools.grid import *\n    import game",
        "foes/__init__.py": "from .base import Foe",
        "foes/base.py": "from . import names",
        "foes/names.py": "",
        "foes/bat.py": "",
        "tools/grid.py": "",
        "art/Hero.PNG": PNG,
        "art/hero.aseprite": "",
        "sound/jump.ogg": "",
        "broken.json": "{",
    }
    others = [".env", ".git/a.png", "art/.b.png", "env/pyvenv.cfg", "env/c.png", "node_modules/d.png"]
    others += ["deploy.py", "foes/unused.py", "site/flipcel-web/poster.png", "random/e.md", "../outside/f.png"]
    fc.save(fc.Sheet([solid(4, 4)]), tmp_path / "game/art/atlas.json")
    found = packed(wanted | dict.fromkeys(others, PNG) | {"secrets.json": '{"token": "x"}', "notes.txt": "a"})
    assert found == sorted([*wanted, "art/atlas.json", "art/atlas.png"])


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_links_are_followed_only_within_the_folder(packed, tmp_path):
    game = make(tmp_path / "game", {"art/a.png": PNG, ".b.png": PNG, "../out/c.png": PNG, "../out/lib.py": ""}).parent
    links = {"same": "art", "art/loop": "..", "b.png": ".b.png", "c.png": "../out/c.png", "out": "../out"}
    for name, target in (links | {"lib.py": "../out/lib.py", "none.png": "nothing", "self.png": "self.png"}).items():
        (game / name).symlink_to(target)
    assert packed({"game.py": ""}) == ["art/a.png", "game.py", "same/a.png"]
    with pytest.raises(FlipcelError, match="cannot supply 'lib'"):
        packed({"game.py": "import lib"})
    with pytest.raises(FlipcelError, match="lies outside"):
        packed({"game.py": ""}, "c.png")


def test_include_takes_files_folders_and_patterns(packed):
    files = dict.fromkeys(
        ["game.py", "a.csv", "maps/1.txt", "maps/.key", "x/y/b.ini", ".rc", "helper.py", "no.csv"], ""
    )
    found = packed(files | {"plugin.py": "import helper"}, "a.csv", "maps", "**/*.ini", ".rc", "plugin.py")
    assert found == [".rc", "a.csv", "game.py", "helper.py", "maps/1.txt", "plugin.py", "x/y/b.ini"]
    with pytest.raises(FlipcelError, match=r"--include mpas: it matches no file"):
        packed({}, "mpas")


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("import requests", "requests"),
        ("from PIL import Image", "PIL"),
        ("def later():\n    import pygame.mixer", "pygame.mixer"),
        ("import tkinter", "tkinter"),
        ("from urllib import request", "urllib.request"),
        ("import level.gone", "level.gone"),
        ("try:\n    pass\nexcept ImportError:\n    import scipy", "scipy"),
    ],
)
def test_an_import_that_the_page_cannot_supply_fails_by_name(packed, code, name):
    with pytest.raises(FlipcelError, match=rf"level\.py, line \d: the page cannot supply '{name}'"):
        packed({"game.py": "import level", "level.py": code})


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    import numba\nexcept ImportError:\n    pass",
        "with suppress(ImportError):\n    import numba",
        "if TYPE_CHECKING:\n    import pygame",
        "if sys.platform != 'emscripten':\n    import pygame",
        "if __name__ == '__main__':\n    import pytest",
    ],
)
def test_an_import_that_the_game_does_without_is_allowed(packed, code):
    assert packed({"game.py": "import level", "level.py": code}) == ["game.py", "level.py"]


def test_bad_code_is_named_with_its_line(packed):
    with pytest.raises(FlipcelError, match=r"game\.py, line 2: not valid Python"):
        packed({"game.py": "\ndef"})


def test_the_runtime_is_at_most_9_mb_gzipped_and_has_its_licences(builder):
    assert sum(len(gzip.compress(data, 6)) for data in builder.common.values()) < 8_990_000
    licences = b"".join(data for name, data in builder.common.items() if "/licenses/" in name)
    for words in b"Mozilla Public License", b"Python Software Foundation", b"NumPy Developers", b"Emscripten authors":
        assert words in licences
    assert builder.common["flipcel-web/licenses/flipcel-LICENSE.txt"] == (ROOT / "LICENSE").read_bytes()


def test_a_rebuild_removes_only_its_own_files(tmp_path):
    write_site({"index.html": SIGNATURE, "flipcel-web/old.js": b"1"}, tmp_path)
    make(tmp_path, {"CNAME": "mine", "flipcel-web/mine.txt": "mine"})
    write_site({"index.html": SIGNATURE + b"2"}, tmp_path)
    assert set(tree(tmp_path)) == {"index.html", "CNAME", "flipcel-web/mine.txt", ".flipcel-written"}


@pytest.mark.parametrize("name", ["site/index.html", "site.zip"])
def test_somebody_elses_page_or_zip_is_not_overwritten(tmp_path, name):
    make(tmp_path, {name: "mine"})
    with pytest.raises(FlipcelError, match="flipcel did not write this"):
        write_site({"index.html": SIGNATURE}, tmp_path / "site", tmp_path / "site.zip")
    assert tree(tmp_path) == {name: b"mine"}


def test_a_failed_write_leaves_the_earlier_site_whole(tmp_path):
    write_site({"index.html": SIGNATURE, "a/b": b"1"}, tmp_path / "site", tmp_path / "site.zip")
    before = tree(tmp_path)
    with pytest.raises(FlipcelError, match="folder"):
        write_site({"index.html": SIGNATURE + b"2", "a": b"2"}, tmp_path / "site", tmp_path / "site.zip")
    assert tree(tmp_path) == before


def test_a_game_that_fails_is_still_built_and_its_own_folder_is_untouched(builder, tmp_path):
    script = make(tmp_path, {"game.py": GAME.format("open('score', 'w'); open('level.txt')"), "level.txt": ""})
    page = builder.page(script)
    assert "level.txt" in page.fault
    assert set(page.files) == {"index.html", "flipcel-web/game.zip"}
    assert set(tree(tmp_path)) == {"game.py", "level.txt"}


def test_without_node_the_page_compiles_the_library(runtime, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(library, "MAGIC_NUMBER", b"some other Python")
    archives = {"stdlib": library.zipped({"json/a.py": b"1"})}
    assert library._compile(archives, runtime) == archives


def test_the_command_works_from_a_wheel(browser, runtime, tmp_path):
    python = [sys.executable, "-m"]
    subprocess.run([*python, "build", "--wheel", "-o", tmp_path, ROOT], check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    make(tmp_path / "game", {"game.py": GAME.format("stage.add(fc.load('a.png'))"), "a.png": PNG})
    code = "import flipcel.cli as cli; assert 'installed' in cli.__file__; cli.main()"
    command = [sys.executable, "-c", code, "build", "game/game.py", "--zip", "--runtime", runtime.folder]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "installed")}
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert [Path(line.split()[-1]).name for line in ran.stdout.splitlines()] == ["a.png", "game.py", "site.zip"]

    with zipfile.ZipFile(io.BytesIO((tmp_path / "site.zip").read_bytes())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files.items() <= tree(tmp_path / "site").items()
    # As from a host that declares .gz as an encoding, which the browser then undoes.
    files |= {name: gzip.decompress(data) for name, data in files.items() if name.endswith(".gz")}
    with static_host(files) as address, opened_tab(browser, f"{address}index.html", size=(8, 8)) as tab:
        assert (tab.canvas() == (255, 0, 0, 255)).all()
