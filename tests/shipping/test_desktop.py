"""`flipcel build --desktop`, and the PyInstaller hook. Freezing is slow, so one program serves all the tests."""

import ast
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from desktop import launched
from game_folders import GAME, PNG, make
from support import lacking, until

from flipcel.desktop import freezing, hook_folders
from flipcel.web.contents.program import Program
from flipcel.web.site import write_site

SCRIPT = """
import csv, sys
from importlib.util import find_spec
import flipcel as fc
from levels import first
stage = fc.Stage(8, 4, background="blue", title=f"{next(csv.reader(open(first)))} {find_spec('numba')}")
stage.add(fc.load("art/hero.png"), x=2, y=2, effect=fc.effects.grey(amount=0))
stage.add_text("a\\u0301 b-c \\u05d0", x=99, width=20)
stage.add(fc.load("art/hero.png").with_effect(fc.effects.grey()), x=99)
fc.storage("flipcel-test")["best"] = 3
fc.run(stage)
"""

on_x11 = pytest.mark.skipif(sys.platform != "linux", reason="it drives the program on an X display")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not freezing.find_spec("PyInstaller"):
        lacking("PyInstaller")
    folder = tmp_path_factory.mktemp("desktop")
    files = {"my game.py": SCRIPT, "levels.py": "first = '1.csv'", "1.csv": "a,b", "art/hero.png": PNG, "me.png": PNG}
    make(folder, files)
    command = [
        sys.executable,
        "-c",
        "from flipcel.cli import main; main()",
        "build",
        "my game.py",
        "--desktop",
        "--zip",
    ]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return folder


def test_it_holds_only_what_the_game_uses_in_at_most_50_mb(folder):
    with zipfile.ZipFile(folder / "dist.zip") as archive:
        names = [name.removeprefix("flipcel-desktop/") for name in archive.namelist()]
    own = [name.removeprefix("game/") for name in names if name.startswith("game/")]
    assert own == ["1.csv", "art/hero.png", "levels.py", "my game.py"]
    assert (folder / "dist.zip").stat().st_size < 50_000_000


def test_each_library_that_it_ships_has_a_notice(folder):
    inside = folder / "dist/flipcel-desktop"
    notices = {path.name: path.read_text("utf-8", "replace").lower() for path in (inside / "licenses").iterdir()}
    assert "gnu lesser" in notices["pygame-ce-LICENSE.txt"]
    assert {"Python-LICENSE.txt", "platformdirs-LICENSE.txt"} <= notices.keys()
    assert "numba-LICENSE.txt" not in notices
    known_as = {"crypto": "openssl", "ssl": "openssl", "bz": "bzip2", "sharpyuv": "webp", "openjp": "openjpeg"}
    text = " ".join(notices.values())
    for path in inside.glob("lib*.so*"):
        name = re.match(r"lib(?:scipy_)?(brotli|vorbis|webp|[a-z]+)", path.name.lower())[1]
        assert known_as.get(name, name) in text, path.name


@pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make links")
def test_a_macos_bundle_keeps_its_links_in_a_folder_and_in_a_zip(tmp_path):
    contents = make(tmp_path / "built/game.app/Contents", {"MacOS/game": "", "Resources/game/a.txt": "a"}).parent
    (contents / "Frameworks").mkdir()
    for name in "game", "old":
        (contents / "Frameworks" / name).symlink_to("../Resources/game")
    for _ in range(2):
        files = freezing._read_bundle(contents.parent)
        write_site(files, tmp_path / "dist", tmp_path / "dist.zip", program="game.app/Contents/MacOS/game")
        (contents / "Frameworks/old").unlink(missing_ok=True)
    (link,) = (tmp_path / "dist/game.app/Contents/Frameworks").iterdir()
    assert (link.readlink(), (link / "a.txt").read_text()) == (Path("../Resources/game"), "a")
    with zipfile.ZipFile(tmp_path / "dist.zip") as archive:
        modes = {Path(each.filename).parent.name: each.external_attr >> 16 for each in archive.infolist()}
        assert archive.read("game.app/Contents/Frameworks/game") == b"../Resources/game"
    assert modes == {"Frameworks": 0o120755, "MacOS": 0o100755, "game": 0o100644}


@on_x11
def test_it_plays_and_saves_with_no_python_and_no_numba(display, folder):
    nothing = {"PATH": "", "PYTHONPATH": "", "HOME": str(folder / "home"), "XDG_DATA_HOME": str(folder / "home")}
    with launched(display, python=folder / "dist/my game", **nothing) as game:
        assert game.title == "['a', 'b'] None"
        game.until(lambda: game.picture()[0, [0, -1]].tolist() == [[255, 0, 0], [0, 0, 255]])
        game.until(lambda: list(folder.glob("home/**/*flipcel-test*")))


LOOKING = """
import flipcel as fc
from flipcel.hosts.desktop.screens import open_screen
from flipcel.hosts.desktop.sdl import display
with display(), open("seen.txt", "w") as seen:
    try:
        screen, _ = open_screen("", (200, 100), "auto")
        print(min(screen.buffer_size), file=seen)
    except fc.FlipcelError as error:
        print(error, file=seen)
"""


@pytest.mark.skipif(sys.platform != "win32", reason="only a Windows build holds two copies of SDL")
def test_it_has_pixels_to_draw_on_under_windows(folder, tmp_path):
    game = shutil.copytree(folder / "dist", tmp_path / "dist") / "flipcel-desktop/game"
    (game / "my game.py").write_text(LOOKING, "utf-8")
    subprocess.run([tmp_path / "dist/my game.exe"], input=b"", capture_output=True, check=True, timeout=120)
    if "needs OpenGL" in (seen := (game / "seen.txt").read_text()):
        lacking("OpenGL 3.3")
    assert int(seen) >= 100


@on_x11
def test_a_player_with_no_opengl_gets_a_message_box(display, folder):
    environment = {"DISPLAY": display, "HOME": str(folder / "home"), "SDL_OPENGL_LIBRARY": str(folder / "none")}
    with subprocess.Popen([folder / "dist/my game"], env=environment, stderr=subprocess.PIPE, process_group=0) as game:
        try:
            search = [shutil.which("xdotool"), "search", "--onlyvisible", "--name", "^my game$"]
            until(lambda: game.poll() is not None or subprocess.run(search, env=environment).returncode == 0)
            assert game.poll() is None, game.stderr.read()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(game.pid, signal.SIGKILL)  # SDL shows the box from a second process.
        assert b"this game needs OpenGL 3.3" in game.stderr.read()


@pytest.mark.parametrize(
    ("code", "kept"), [("stage.render()", True), ("class A:\n    def draw(self): ...\nA().draw()", False)]
)
def test_numba_stays_for_a_game_that_asks_for_pixels(code, kept):
    assert freezing.needs_numba(Program({"game.py": ast.parse(code)})) == kept


@pytest.mark.parametrize(
    ("code", "packed"),
    [(GAME.format("fc.load('art/a.png')"), [("a.png", "art"), ("flipcel-start-here", ".")]), ("open('art/a.png')", [])],
)
def test_plain_pyinstaller_gets_a_games_files_but_not_another_programs(tmp_path, monkeypatch, code, packed):
    for collector in "collect_submodules", "collect_data_files":
        monkeypatch.setattr(f"PyInstaller.utils.hooks.{collector}", lambda *_, **__: [])
    script = make(tmp_path, {"game.py": code, "art/a.png": PNG, "art/b.png": PNG})
    monkeypatch.setattr("PyInstaller.config.CONF", {"main_script": str(script)})
    hook = runpy.run_path(f"{hook_folders()[0]}/hook-flipcel.py")
    assert [(Path(source).name, place) for source, place in hook["datas"]] == packed
    assert ("numba" in hook["excludedimports"]) == bool(packed)
