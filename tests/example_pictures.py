"""A moment of each example. The pictures in docs/images are both the manual's and the tests' references.

After changing an example or its art, run this file to write them anew, and look at them.
"""

from PIL import Image
from support import ROOT

from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened

MOVES = {
    "adventure": [(0.4, ["left", "up"]), (3, ["space"])],
    "brawler": [(0.4, ["right"]), (0.1, ["left"]), (0.5, ["space"])],
    "cells": [(0.4, [])],
    "coin": [(0.8, [])],
    "eases": [(1.6, [])],
    "fighter": [(0.7, ["right"]), (0.2, ["right", "space"])],
    "platformer": [(2.75, ["right"]), (0.25, ["right", "space"])],
    "shooter": [(0.85, [])],
    "walker": [(0.5, ["right"]), (0.2, ["left"])],
}
"""Seconds, and the keys that are held for them."""


def reference_path(name):
    return ROOT / "docs" / "images" / f"{name}.png"


def moment(name, renderer="cpu"):
    """The picture, enlarged to about 320 pixels across. Of the swarm, whose whole picture is a large file, a part."""
    with opened(scripts()[name]) as game:
        host = Headless(game)
        for seconds, keys in MOVES.get(name, [(0.55, [])]):
            host.run(seconds, hold=keys)
        picture = game.stage.render(renderer=renderer) if host.stage is game.stage else host.render()
    if name == "swarm":
        picture = picture[270:450, 480:800]
    scale = max(round(320 / picture.shape[1]), 1)
    return picture.repeat(scale, 0).repeat(scale, 1)


if __name__ == "__main__":
    for example in scripts():
        Image.fromarray(moment(example)[:, :, :3]).save(reference_path(example), optimize=True)
