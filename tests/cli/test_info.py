"""`flipcel info`, and the options and progress bar that commands share."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from sprite_files import ase
from support import solid
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app
from flipcel.cli.progress import progress_bar


@pytest.fixture
def strip(tmp_path):
    page = solid(67, 16, (255, 0, 255, 255))
    for number in range(4):
        page[2 + number : 16, 17 * number : 17 * number + 16] = 50 * number, 90, 20, 255
    Image.fromarray(page).save(path := tmp_path / """it's [red] a strip.png""")
    return path


def info(*arguments):
    return CliRunner().invoke(app, ["info", *map(str, arguments)], catch_exceptions=False).stdout


def test_json(strip):
    found = json.loads(info(strip, "--json"))
    assert [found[key] for key in ("frames", "cell", "margin", "spacing", "key")] == [4, [16, 16], 0, 1, "#ff00ff"]
    assert found["clips"]["row0"]["frames"] == [0, 1, 2, 3]


def test_the_table_ends_with_a_call_that_pins_the_slicing(strip):
    lines = info(strip, "--pivot", "0.5,1").splitlines()
    assert lines[:2] == [
        "4 frames of 16x16 px",
        "Slicing: a 4x1 grid, spacing 1, key #ff00ff (detected from the pixels)",
    ]
    assert ["row0", "0-3", "100", "0.4"] in [line.split()[:4] for line in lines]
    pinned = eval(lines[-1])
    assert (pinned.slicing.found_by, len(pinned), pinned[0].pivot) == (None, 4, (8, 16))


def test_an_aseprite_files_layers_are_listed(tmp_path):
    layers = [ase.layer("body"), ase.layer("gear", flags=0, kind=1), ase.layer("hat", level=1)]
    (path := tmp_path / "hero.ase").write_bytes(ase.file((2, 2), [*layers, ase.cel(solid(2, 2))]))
    assert "Layers: body, gear (hidden), gear/hat (hidden)" in info(path).splitlines()
    assert json.loads(info(path, "--json"))["layers"] == {"body": True, "gear": False, "gear/hat": False}


def test_options_reach_load(strip):
    found = json.loads(info(strip, "--json", "--rect", "0,0,5,6", "--rect", "9,1,3,3", "--key", "transparent"))
    assert (found["rects"], found["cell"]) == ([[0, 0, 5, 6], [9, 1, 3, 3]], None)
    assert eval(found["load"])[0].pixels[0, 0, 3] == 255
    assert json.loads(info(strip, "--json", "--grid", "2X2", "--order", "columns"))["rects"][1] == [0, 8, 33, 8]


def test_clip_names_stay_text(tmp_path):
    sheet = fc.Sheet([solid(4, 4), solid(2, 6)])
    sheet.add_clip("[/b]:smile:", [1, 0], ms=[50, 70], repeat=2)
    sheet.add_clip("\x1b[2J", [0])
    fc.save(sheet, tmp_path / "atlas.json")
    text = info(tmp_path / "atlas.json", "--preview", tmp_path / "cuts.png")
    assert "[/b]:smile:" in text and "50 70" in text and "repeat 2" in text and "\x1b" not in text
    assert (tmp_path / "cuts.png").exists()


def test_the_preview_outlines_each_cell(strip, tmp_path):
    info(strip, "--preview", tmp_path / "cuts.png")
    picture = np.asarray(Image.open(tmp_path / "cuts.png"))
    outlined = np.flatnonzero((picture[48] == (255, 255, 0, 255)).all(axis=1))
    assert outlined.tolist() == [6 * 17 * number + edge for number in range(4) for edge in (0, 95)]


def test_the_preview_never_replaces_its_input(strip):
    before = strip.read_bytes()
    with pytest.raises(fc.FlipcelError, match="is an input"):
        info(strip, "--preview", strip)
    assert strip.read_bytes() == before


@pytest.mark.parametrize("option", [["--cell", "16"], ["--grid", "axb"], ["--cell", "nanx2"], ["--cell", "99x99"]])
def test_a_bad_option_is_one_line(strip, option):
    command = [sys.executable, "-c", "from flipcel.cli import main; main()", "info", strip, *option]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar("Packing [/x]") as progress:
        if progress:
            progress(1, 2)
    out, err = capsys.readouterr()
    assert (out, "Packing [/x]" in err, "50%" in err) == ("", terminal, terminal)


def test_the_package_runs_as_the_command(strip):
    done = subprocess.run([sys.executable, "-m", "flipcel", "info", strip], capture_output=True, text=True, check=True)
    assert done.stdout.split() == CliRunner().invoke(app, ["info", str(strip)]).stdout.split()
