"""`flipcel info`, `play` and `export` on maps."""

import json

import pytest
from map_files import layer, ldtk, ldtk_layer, ldtk_level, tag, tileset, tmx, write_art
from PIL import Image
from support import ROOT
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import hosted_by

FOREST = ROOT / "src/flipcel/examples/art/forest.tmx"


def flipcel(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


@pytest.fixture
def project(tmp_path):
    levels = ldtk_level("Start"), ldtk_level("Cave", ldtk_layer("walls", "IntGrid", intGridCsv=[1, 0, 0, 3, 0, 0]))
    (tmp_path / "a.ldtk").write_text(ldtk(*levels))
    write_art(tmp_path)
    return tmp_path / "a.ldtk"


def test_info_lists_layers_and_levels(project):
    text = flipcel("info", FOREST)
    assert "1152x224 px" in text and "1 flag, 1 lift, 14 gem, 1 start" in text and "objects (hidden)" in text
    facts = json.loads(flipcel("info", project, "--level", "1", "--json"))
    assert (facts["levels"], facts["layers"][0]["tiles"]) == (["Start", "Cave"], 2)
    assert eval(facts["load"]).name == "Cave"
    with pytest.raises(fc.FlipcelError, match="--cell cannot apply"):
        flipcel("info", project, "--cell", "8x8")


def test_play_scrolls_and_zooms():
    def play(game):
        host, camera = Headless(game), game.stage.camera
        host.tap("z")
        before = camera.x
        host.run(0.1, hold="right")
        seen.extend([camera.zoom, round(camera.x - before)])

    seen = []
    with hosted_by(play):
        flipcel("play", FOREST)
    assert seen == [1, 60]


def test_export_gives_one_picture_or_one_loop(project, tmp_path):
    flipcel("export", project, "--level", "Cave", "-o", tmp_path / "still.png")
    with Image.open(tmp_path / "still.png") as still:
        assert (still.size, still.n_frames, still.convert("RGB").getpixel((0, 8))) == ((24, 16), 1, (0, 255, 0))
    steps = tag("animation", tag("frame", tileid=1, duration=100) + tag("frame", tileid=2, duration=300))
    (tmp_path / "a.tmx").write_text(tmx(tileset(tag("tile", steps, id=0)), layer([[1]])))
    with Image.open(fc.export(tmp_path / "a.tmx", tmp_path / "loop.png")) as loop:
        assert [loop.seek(at) or round(loop.info["duration"]) for at in range(loop.n_frames)] == [100, 300]
    with pytest.raises(fc.FlipcelError, match=r"tiles\.png"):
        fc.export(tmp_path / "a.tmx", tmp_path / "tiles.png", force=True)
