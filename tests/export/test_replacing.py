"""No writer replaces a file that the user did not name, unless flipcel wrote it and it is unchanged."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from atlases import noise
from support import ROOT
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app

PAGES = {
    "pack -o a.json": "a.png",
    "pack -o a.json --max-size 12": "a-1.png",
    "pack -o a.json --max-size 13": "a-1.json",
    "pack -o a.json --format phaser --max-size 12": "a-1.png",
    "pack -o a.json --format aseprite": "a.png",
    "pack -o é&'.xml": "é&'.png",
    "pack -o é.tres --max-size 12": "é-1.png",
    "export -o é.css": "é.png",
}
OUTPUTS = PAGES | {"export -o out": "out/0001.png", "export -o out/{clip}.png": "out/run.png"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work" / "out").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")


def run(command, seed=0):
    """Run a command on art that differs with the seed."""
    sheet = fc.Sheet([noise(8, 8, seed + number) for number in range(3)])
    sheet.add_clip("idle", [0])
    sheet.add_clip("run", [1, 2])
    fc.save(sheet, "../art.json")
    CliRunner().invoke(app, [*command.split(), "../art.json"], catch_exceptions=False)
    return contents()


def contents():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("written_before", [False, True])
@pytest.mark.parametrize(("command", "victim"), OUTPUTS.items())
def test_somebodys_file_is_replaced_only_by_force(command, victim, written_before):
    if written_before:
        run(command, seed=5)
    Path(victim).write_bytes(b"drawn by hand")
    before = contents()
    with pytest.raises(fc.FlipcelError, match=f"{re.escape(Path(victim).name)}: would be replaced.*--force"):
        run(command)
    assert contents() == before
    assert run(f"{command} --force")[victim] != before[victim]


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_repeats_over_its_own_output(command):
    first = run(command)
    assert run(command, seed=5) != first
    assert run(command) == first


def test_the_page_of_an_atlas_from_release_0_2_is_known_by_the_hash_in_that_atlas():
    shutil.copytree(ROOT / "tests/formats/version2", ".", dirs_exist_ok=True)
    before = contents()
    assert run("pack -o sample.json")["sample.png"] != before["sample.png"]


@pytest.mark.parametrize("command", ["export -o run.css", "export -o {clip}.png", "pack -o run.xml --padding 4"])
def test_a_page_stays_while_its_atlas_is_there(command):
    run("pack -o run.json")
    with pytest.raises(fc.FlipcelError, match=r"run\.png: would be replaced"):
        run(command)
    Path("run.json").unlink()
    assert contents()["run.png"] != run(command)["run.png"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot lock a folder")
def test_atlases_that_are_saved_into_one_folder_at_once_can_all_be_saved_again():
    for seed in range(2):
        sheet = fc.Sheet([noise(4, 4, seed)])
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(fc.save, [sheet] * 24, [f"{number}.json" for number in range(24)]))
    assert len({data for name, data in contents().items() if name.endswith(".png")}) == 1


def test_another_tools_atlas_does_not_vouch_for_its_picture():
    Path("a.json").write_text('{"frames": {}, "meta": {"app": "https://www.aseprite.org/", "image": "a.png"}}')
    Path("a.png").write_bytes(b"exported by hand")
    with pytest.raises(fc.FlipcelError, match="would be replaced"):
        run("pack -o a.json")


def test_one_sheet_in_two_formats_shares_its_page():
    for seed in range(2):
        assert run("pack -o a.json", seed)["a.png"] == run("pack -o a.xml", seed)["a.png"]


def test_line_ends_that_version_control_changed_do_not_count():
    first = run("pack -o a.json --max-size 12")
    for path in Path().glob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert run("pack -o a.json --max-size 12") == first


def test_a_surplus_page_goes_unless_it_was_edited():
    run("pack -o a.tres --max-size 12")
    Path("a-1.png").write_bytes(b"drawn by hand")
    assert set(run("pack -o a.tres")) == {"a.tres", "a.png", "a-1.png", ".flipcel-written"}
