import pytest
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened


def new(folder):
    return CliRunner().invoke(app, ["new", str(folder)], catch_exceptions=False)


def test_the_new_game_plays_under_its_folders_name(tmp_path):
    name = "Ada's łąka {1}"
    new(tmp_path / name)
    with opened(tmp_path / name / "game.py") as game:
        hero, player = game.update.__globals__["hero"], Headless(game)
        player.run(1)
        x, y = hero.x, hero.y
        player.run(0.2, hold=["right", "space"])
        assert (game.stage.title, hero.x > x, hero.y < y, hero.clip) == (name, True, True, "jump")


def test_it_replaces_nothing(tmp_path):
    (tmp_path / "game.py").write_text("mine")
    for taken in (tmp_path, tmp_path / "game.py"):
        with pytest.raises(fc.FlipcelError, match="already exists"):
            new(taken)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("game.py", "mine")]
