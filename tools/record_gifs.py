"""Record the README's moving pictures: `python tools/record_gifs.py`."""

from pathlib import Path

import flipcel as fc
from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game
from flipcel.hosts.script import opened

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def record_shooter():
    """From the middle of a game, played by holding the pointer on the nearest enemy."""
    with opened(scripts()["shooter"]) as game:
        stage, names = game.stage, game.update.__globals__

        def play(dt):
            prey = min(names["enemies"], key=names["distance"], default=names["ship"])
            stage.pointer.move(prey.x - stage.camera.x, prey.y - stage.camera.y)
            game.update(dt)

        names["start"]()
        names["game"].score = 7000  # There are more enemies by then.
        stage.pointer.press()
        Headless(Game(stage, play), fps=25).run(2)
        fc.export(stage, IMAGES / "shooter.gif", seconds=4.4, fps=25, scale=2, update=play)


def record_runner():
    sheet = fc.load(scripts()["runner"].parent / "art" / "runner.png", cell=(32, 32))
    fc.export(sheet, IMAGES / "runner.gif", scale=4)


record_shooter()
record_runner()
