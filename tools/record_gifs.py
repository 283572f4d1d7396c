"""Record the README's moving pictures: `python tools/record_gifs.py`."""

import math
import sys
from pathlib import Path

import numpy as np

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


def record_dungeon():
    """The last seconds of holding a brazier's ring, by a hero who has two gifts."""
    with opened(scripts()["dungeon"]) as game:
        host = Headless(game, fps=20)
        host.tap("enter")
        stage, quest = host.stage, host.stage.data.quest
        (hero,), (brazier, *others) = quest.heroes, quest.braziers
        hero.sprite.x, hero.sprite.y, hero.safe_until, quest.score = brazier.x + 20, brazier.y + 18, math.inf, 8250
        others[0].heat = others[1].heat = 1
        for gift in sys.modules["heroes"].GIFTS:
            if gift.icon in ("orbs", "wave"):
                hero.receive(gift)
        host.run(7.2, hold="slash")
        stage.camera.follow(None)  # A GIF stores only what changes, so the camera stands still.
        quest.keep.cameras.clear()
        frames = [host.render()]
        for _ in range(60):
            host.tap("slash")
            picture = host.render()
            changed = abs(picture.astype(int) - frames[-1]).max(2, keepdims=True) > 8  # More than a light's flicker.
            frames.append(np.where(changed, picture, frames[-1]))
    sheet = fc.Sheet(frames)
    sheet.add_clip("siege", fps=20)
    fc.export(sheet, IMAGES / "dungeon.gif", force=True)


def record_runner():
    sheet = fc.load(scripts()["runner"].parent / "art" / "runner.png", cell=(32, 32))
    fc.export(sheet, IMAGES / "runner.gif", scale=4, force=True)


record_dungeon()
record_shooter()
record_runner()
