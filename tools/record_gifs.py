"""Record the README's moving pictures: `python tools/record_gifs.py`."""

import math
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
        host, names = Headless(game, fps=25), game.update.__globals__
        host.run(1, hold="space")
        stage, ship = host.stage, names["ship"]

        def play(dt):
            prey = min(names["enemies"], key=lambda each: math.dist((each.x, each.y), (ship.x, ship.y)), default=ship)
            stage.pointer.move(*stage.camera.to_screen(prey.x, prey.y))
            names["battle"](dt)

        stage.data.score, names["hint"].visible = 7000, False  # There are more enemies by then.
        stage.pointer.press()
        Headless(Game(stage, play), fps=25).run(2)
        fc.export(stage, IMAGES / "shooter.gif", seconds=3, fps=25, scale=2, update=play, force=True)


def record_runner():
    sheet = fc.load(scripts()["runner"].parent / "art" / "runner.png", cell=(32, 32))
    fc.export(sheet, IMAGES / "runner.gif", scale=4, force=True)


record_shooter()
record_runner()
