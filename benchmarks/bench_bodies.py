"""One step of many bodies, without drawing, on harder ground against the same bodies on plain ground.

The walkers are 10x14 px, fall, and turn round at walls. They are on floors of 16 px tiles, which for the slopes are
hills from end to end. The crowd has no gravity, and each member has about nine times its own area to move in.
"""

import json
import math
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Row, race

import flipcel as fc
from flipcel import kernels

TILE, DT = 16, 1 / 60


def block(width, height, frames=1):
    return fc.Sheet([np.full((height, width, 4), 255, np.uint8)] * frames, pivot=(0.5, 1))


def settled(stage, before=None):
    """A function that takes one step, after a second of them."""

    def step():
        if before:
            before()
        stage.advance(DT)

    for _ in range(60):
        step()
    return step


def floors(hills=False):
    grid = np.full((100, 100), -1)
    if hills:
        grid[5::6] = np.resize([1, 2], 100)
    grid[::6], grid[-1], grid[:, [0, -1]] = 0, 0, 0
    stage = fc.Stage(8, 8)
    tiles = stage.add_tiles(block(TILE, TILE, 3), grid)
    if hills:
        tiles.set_solid(1, [(0, TILE), (TILE, 0), (TILE, TILE)])
        tiles.set_solid(2, [(0, 0), (TILE, TILE), (0, TILE)])
    return stage, tiles


def starts(count):
    rng = np.random.default_rng(1)
    return rng.uniform(32, 98 * TILE, count), rng.integers(0, 16, count) * 96.0 + 70, rng.choice([-60.0, 60], count)


def walkers(count, hills=False, moving=False, sprites=0):
    (stage, tiles), (x, y, vx) = floors(hills), starts(count)
    crate = block(12, 12)
    crates = [stage.add(crate, x=50 + at * 15.0, y=96 * (at % 16 + 1)) for at in range(sprites)]
    stage.add_many(block(10, 14), x=x, y=y, vx=vx, gravity=600, bounce_x=1).collide([tiles, *crates])
    if moving:
        tiles.tween(2, x=40, y=30, yoyo=True, repeat=None)
    return settled(stage)


def walkers_by_hand(count, sprites):
    (stage, tiles), sheet, crate = floors(), block(10, 14), block(12, 12)
    crates = [stage.add(crate, x=50 + at * 15.0, y=96 * (at % 16 + 1)) for at in range(sprites)]
    against = [tiles, *crates] if sprites else tiles
    all_of_them = [[stage.add(sheet, x=x, y=y), vx * DT] for x, y, vx in np.transpose(starts(count)).tolist()]

    def update():
        for each in all_of_them:
            contact = each[0].move(each[1], 2.0, against=against)
            if contact.left or contact.right:
                each[1] = -each[1]

    return settled(stage, update)


def crowd(count, separate=False, own_kind=False):
    side, rng = math.ceil(math.sqrt(count)), np.random.default_rng(1)
    grid = np.zeros((side * 2 + 2,) * 2, int)
    grid[1:-1, 1:-1] = -1
    stage = fc.Stage(8, 8)
    tiles, (y, x) = stage.add_tiles(block(TILE, TILE), grid), np.divmod(np.arange(count), side)
    vx, vy = rng.normal(0, 40, (2, count))
    members = stage.add_many(block(10, 10), x=x * 32 + 30, y=y * 32 + 30, vx=vx, vy=vy, bounce=1, kind="foe")
    members.collide([tiles, "foe"] if own_kind else tiles)
    return settled(stage, (lambda: members.separate(14)) if separate else None)


def first_move(points):
    """In ms, against a jagged ring."""
    angles, radii = np.linspace(0, math.tau, points, endpoint=False), np.resize([2000, 1900], points)
    polygon = [{"x": x, "y": y} for x, y in zip(radii * np.cos(angles), radii * np.sin(angles), strict=True)]
    layer = {"type": "objectgroup", "name": "rock", "objects": [{"id": 1, "x": 0, "y": 0, "polygon": polygon}]}
    sizes = {"width": 4, "height": 4, "tilewidth": TILE, "tileheight": TILE}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rock.tmj"
        path.write_text(
            json.dumps({"type": "map", "orientation": "orthogonal", "tilesets": [], "layers": [layer]} | sizes)
        )
        stage = fc.Stage(8, 8)
        rock, hero = stage.add_map(fc.load_map(path))["rock"], stage.add(block(10, 14), y=-2010)
    start = time.perf_counter()
    hero.move(0, 20, against=rock)
    return (time.perf_counter() - start) * 1000


def step_rows(note):
    flat, slopes, moving = race(walkers(2000), walkers(2000, hills=True), walkers(2000, moving=True))
    yield Row(f"2,000 bodies on slopes{note}", slopes, flat, "on flat ground", 1 / 5)
    yield Row(f"2,000 bodies on moving tiles{note}", moving, flat, "on flat ground", 1 / 5)
    listed, alone = race(walkers(100, sprites=100), walkers(100))
    yield Row(f"100 bodies against tiles and 100 sprites{note}", listed, alone, "tiles alone", 1 / 5)
    for work, option in ("that separate", {"separate": True}), ("against their own kind", {"own_kind": True}):
        ours, plain, larger = race(crowd(2000, **option), crowd(2000), crowd(8000, **option))
        growth = f"8,000 take {larger / ours:.1f} times as long"
        yield Row(f"2,000 bodies {work}{note}", ours, plain, "their plain step", 1 / 5, note=growth)


def rows():
    yield from step_rows("")
    with kernels.mode("off"):
        yield from step_rows(", with no Numba")
    listed, alone = race(walkers_by_hand(100, 100), walkers_by_hand(100, 0))
    yield Row("100 single moves against tiles and 100 sprites", listed, alone, "tiles alone", 1 / 5)
    large, small = (min(first_move(points) for _ in range(3)) for points in (5000, 500))
    yield Row("The first move against a polygon of 5,000 points", large, small * 10, "ten of 500 points", 1 / 2)
