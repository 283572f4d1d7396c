"""Building a site, and writing it."""

import gzip
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from game_folders import GAME, PNG, make
from map_files import gids, layer, tileset, tmx, write_art
from pages import opened_tab, static_host
from support import ROOT

from flipcel import FlipcelError, cli
from flipcel.web import library, site
from flipcel.web.contents.selection import Wishes
from flipcel.web.site import write_site
from flipcel.web.trial import run as trial_run


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_runtime_is_at_most_9_mb_gzipped_and_has_its_licences(builder):
    assert sum(len(gzip.compress(data, 6)) for data in builder.common.values()) < 8_990_000
    licences = b"".join(data for name, data in builder.common.items() if "/licenses/" in name)
    for words in b"Mozilla Public License", b"Python Software Foundation", b"NumPy Developers", b"Emscripten authors":
        assert words in licences
    assert builder.common["flipcel-web/licenses/flipcel-LICENSE.txt"] == (ROOT / "LICENSE").read_bytes()


def test_a_rebuild_removes_only_its_own_files(tmp_path):
    write_site({"index.html": b"1", "flipcel-web/old.js": b"1"}, tmp_path)
    make(tmp_path, {"CNAME": "mine", "flipcel-web/mine.txt": "mine"})
    write_site({"index.html": b"2"}, tmp_path)
    assert set(tree(tmp_path)) == {"index.html", "CNAME", "flipcel-web/mine.txt", ".flipcel-written"}


@pytest.mark.parametrize("name", ["site/index.html", "site.zip"])
def test_somebody_elses_page_or_zip_is_not_overwritten(tmp_path, name):
    make(tmp_path, {name: "mine"})
    with pytest.raises(FlipcelError, match="would be replaced"):
        write_site({"index.html": b"1"}, tmp_path / "site", tmp_path / "site.zip")
    assert tree(tmp_path) == {name: b"mine"}


def test_a_zip_that_was_changed_since_is_replaced_only_by_force(tmp_path):
    outputs = tmp_path / "site", tmp_path / "site.zip"
    for page in b"1", b"2":
        write_site({"index.html": page}, *outputs)
    with zipfile.ZipFile(outputs[1], "a") as archive:
        archive.writestr("CREDITS.txt", "mine")
    before = tree(tmp_path)
    with pytest.raises(FlipcelError, match=r"site\.zip: would be replaced.*--force"):
        write_site({"index.html": b"3"}, *outputs)
    assert tree(tmp_path) == before
    write_site({"index.html": b"3"}, *outputs, force=True)
    assert zipfile.Path(outputs[1], "index.html").read_bytes() == b"3"


def test_a_failed_write_leaves_the_earlier_site_whole(tmp_path):
    write_site({"index.html": b"1", "a/b": b"1"}, tmp_path / "site", tmp_path / "site.zip")
    before = tree(tmp_path)
    with pytest.raises(FlipcelError, match="folder"):
        write_site({"index.html": b"2", "a": b"2"}, tmp_path / "site", tmp_path / "site.zip")
    assert tree(tmp_path) == before


def test_the_trial_adds_what_the_game_opens_and_leaves_its_folder_alone(builder, tmp_path):
    code = """
name = bytes.fromhex("6c6576656c").decode()
assert getattr(__import__("pathlib").Path(name), "read" + "_text")() == "one"
__import__(name[::-1])
open(name[1:] + ".log", "w"); open("score", "w")
"""
    files = {"game.py": GAME.format(code), "level": "one", "level.py": "import more", "more.py": "", "evel.log": "a"}
    page = builder.page(make(tmp_path, files | {"private.png": PNG}))
    assert (list(page.packed), page.media_left_out) == (["game.py", "level", "level.py", "more.py"], 1)
    assert tree(tmp_path) == {name: text.encode() for name, text in files.items()} | {"private.png": PNG}
    assert str(tmp_path).encode() not in page.files["index.html"]


def test_a_game_that_fails_its_trial_fails_the_build_and_the_earlier_site_stays(runtime, tmp_path):
    write_site({"index.html": b"1"}, tmp_path / "site")
    make(tmp_path, {"game.py": GAME.format("open('level.txt')"), "level.txt": ""})
    before = tree(tmp_path)
    command = [sys.executable, "-c", "from flipcel.cli import main; main()", "build", "game.py", "--exclude", "*.txt"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "No such file or directory: 'level.txt' (game.py, line 3)" in ran.stderr
    assert tree(tmp_path) == before


def test_patterns_reach_the_command_whole_on_windows():
    arguments = ["build", "*.py", "--include", "maps/*.csv", "--exclude", "*.psd", "--include"]
    assert cli._with_patterns_joined(arguments) == [
        *arguments[:2],
        "--include=maps/*.csv",
        "--exclude=*.psd",
        "--include",
    ]


@pytest.fixture(scope="module")
def shared(browser, runtime, tmp_path_factory):
    """One page for several tests, with its build."""
    code = r"""
import glob, pathlib, markdown_it
def grid(): return fc.Stage(8, 8).add_map(fc.load_map('map.tmx'))['ground'].grid
def named(): return len(fc.load('ART\\hero.png')), open('.\\Maps\\..\\maps\\É.txt').read()
def found(): return glob.glob("art\\*.png"), glob.glob("art/H*.*"), pathlib.Path("art").rglob("*.Png")
def globbed(): return [sorted(pathlib.Path(name).name for name in names) for names in found()]
"""
    files = {"game.py": GAME.format(code), "art/a.png": PNG, "art/hero.PNG": PNG, "maps/é.txt": "one"}
    files["set.tsx"] = tileset()
    files["map.tmx"] = tmx('<tileset firstgid="1" source="set.tsx"/>', layer(gids(), "zstd"))
    write_art(folder := tmp_path_factory.mktemp("shared"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "ON_DEMAND", ("iniconfig",))
        builder = site.Builder(runtime)
    build = builder.page(make(folder, files))
    with static_host(builder.common | build.files) as host, opened_tab(browser, f"{host}index.html") as tab:
        yield tab, build


def test_names_and_globs_as_windows_takes_them_work_in_the_page(shared):
    tab, both = shared[0], ["a.png", "hero.PNG"]
    assert tab.python("named()") == [1, "one"]
    assert tab.python("globbed()") == [["a.png"], ["hero.PNG"], both]
    tab.python("from flipcel.hosts.globs import forgive_globs; forgive_globs(built_on_windows=True)")
    assert tab.python("globbed()") == [both, ["hero.PNG"], both]


def test_a_page_carries_a_maps_files_and_reads_zstd(shared):
    assert shared[0].python("(grid() + 1).tolist()") == gids().tolist()


def test_an_installed_package_goes_in_with_what_it_requires_and_its_licence(shared):
    tab, build = shared
    assert tab.python("markdown_it.MarkdownIt().renderInline('*a*')") == "<em>a</em>"
    assert list(build.packages) == ["markdown-it-py", "mdurl"]
    assert b"Permission is hereby granted" in build.files["flipcel-web/licenses/mdurl-LICENSE.txt"]


def test_a_package_that_flipcel_seldom_needs_is_fetched_at_its_first_import(shared):
    tab, _ = shared
    assert not any("iniconfig" in url for url in tab.requests)
    assert tab.python("import iniconfig; iniconfig.IniConfig('', '[a]\\nb = c')['a']['b']") == "c"


def test_a_later_visit_starts_from_a_snapshot_with_new_random_numbers(browser, builder, tmp_path):
    code = "import random, numpy as np\ndraws = [random.random(), np.random.rand(), np.linalg.det([[2, 0], [0, 4]])]"
    files = builder.common | builder.page(make(tmp_path, {"game.py": GAME.format(code)})).files
    entries = "caches.open('flipcel').then((cache) => cache.keys())"
    cut_off = f"""{entries}.then(async ([key]) => {{
      const cache = await caches.open('flipcel'), kept = await cache.match(key);
      await cache.put(key, new Response((await kept.blob()).slice(0, -9), {{ headers: kept.headers }}));
    }})"""

    def visit():
        assert (tab.canvas() == (255, 0, 0, 255)).all()
        assert tab.python("import js; js.localStorage.length, float(abs(np.fft.fft([1, 2])[0]))") == [0, 3]
        restored = tab.page.evaluate("Boolean(flipcel.pyodide._api.config._loadSnapshot)")
        return restored, *tab.python("list(map(float, draws))")

    with static_host(files) as host, opened_tab(browser, address := f"{host}index.html", size=(8, 8)) as tab:
        visits = [visit()]
        tab.page.evaluate(f"setInterval(async () => (window.kept = (await {entries})[0]), 50)")
        tab.wait("window.kept")
        for before in "0", "0", cut_off:
            tab.page.evaluate(before)
            tab.load(address)
            visits.append(visit())
    restored, python_draws, numpy_draws, determinants = zip(*visits, strict=True)
    assert restored == (False, True, True, False)
    assert len({*python_draws, *numpy_draws}) == 8
    assert determinants == pytest.approx([8] * 4)


def test_without_node_the_page_compiles_the_library(runtime, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(library, "MAGIC_NUMBER", b"some other Python")
    archives = {"stdlib": library.zipped({"json/a.py": b"1"})}
    assert library._compile(archives, runtime) == archives


def test_a_loop_that_never_yields_is_named_by_its_line(builder, tmp_path, monkeypatch):
    monkeypatch.setattr(trial_run, "_SECONDS_FOR_PAGE", 2)
    with pytest.raises(FlipcelError, match=r"no frame within 2 s \(game\.py, line 1\)"):
        builder.page(make(tmp_path, {"game.py": "while True: pass"}))


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("stage.render()", "does not work in the browser"),
        ("fc.export(stage, 'a.gif', seconds=0.1)", "does not work in the browser"),
        ("__import__('unittest', globals())", "needs unittest"),
        ("import threading; threading.Thread(target=print).start()", "cannot start a thread"),
    ],
)
def test_the_trial_fails_where_the_page_would(builder, tmp_path, code, says):
    with pytest.raises(FlipcelError, match=rf"{says}.*\(game\.py, line 3\)"):
        builder.page(make(tmp_path, {"game.py": GAME.format(code)}))


def test_a_game_that_calls_javascript_is_held_to_the_pages_limits_but_not_to_made_up_answers(builder, tmp_path):
    code = "import json, sys\nif sys.platform == 'emscripten':\n    import js\n    {}\nelse:\n    print('desktop')"
    with pytest.raises(FlipcelError, match=r"does not work in the browser.*\(game\.py, line 6\)"):
        builder.page(make(tmp_path, {"game.py": GAME.format(code.format("js.console.log(1); stage.render()"))}))
    assert builder.page(make(tmp_path, {"game.py": GAME.format(code.format("json.loads(js.window.name)"))})).packed


def test_the_trial_takes_the_pages_branches(builder, tmp_path):
    code = "import sys\nif sys.platform != 'emscripten':\n    import dev_keys\n    stage.render()"
    script = make(tmp_path, {"game.py": GAME.format(code), "dev_keys.py": "", ".gitignore": "dev_keys.py"})
    assert list(builder.page(script, Wishes(exclude=["dev_keys.py"])).packed) == ["game.py"]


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
