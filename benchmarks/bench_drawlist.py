"""`stage.draw_list()` alone, for sprites of 16 px that are all in view at 1920x1080.

The compiled passes are timed against those on NumPy, which the browser and frozen games use. Version 0.1 had only the
NumPy form, and took as long or a little longer, so the targets are set against that.
"""

import numpy as np
from games import singles
from games.world import figure
from harness import Row, race

import flipcel as fc
from flipcel import kernels

TARGETS = {"plain": 3, "sorted by y": 5, "turning": 8}


def crowd(count, kind):
    rng, stage = np.random.default_rng(0), fc.Stage(1920, 1080)
    x, y, time = rng.random((3, count)) * [[1920], [1080], [1]]
    swarm = stage.add_many(fc.Sheet(figure(16, 16, 0, 8)), x=x, y=y, time=time)
    stage.sort_by_y = kind == "sorted by y"
    if kind == "turning":
        swarm.angle = rng.uniform(0, 360, count)
    return stage


def compared(work, make, target=None, seconds=0.25):
    """Each kind of passes has a stage to itself, since they keep memory between frames."""
    sides = make().draw_list, kernels.mode("off")(make().draw_list)
    return Row(work, *race(*sides, seconds=seconds), "NumPy", target)


def rows():
    for count in (20, 2000):
        yield compared(f"The top-down game, {count:,} actors", lambda count=count: singles.top_down(count)[0])
    for kind, target in TARGETS.items():
        yield compared(f"20,000 sprites, {kind}", lambda kind=kind: crowd(20_000, kind))
        yield compared(f"1,000,000 sprites, {kind}", lambda kind=kind: crowd(1_000_000, kind), target, 0.6)
