"""Seeded stages with views, blends, lights and effects, which come out the same here and in a page."""

import random

import numpy as np
from page_scenes import art
from random_effects import BUILT_IN, awkward, composed

import flipcel as fc

SIZE = 128, 96
LEVELS = 5
"""How far any channel may be from the CPU renderer's. Each pass rounds to bytes."""
WITHOUT_SHADERS = ["views 1", "views 2"]
KINDS = [*WITHOUT_SHADERS, "lights 1", "lights 2", "lights 3", "effects 1", "effects 2", "all 1", "all 2"]


def pass_scene(kind):
    rng = random.Random(kind)
    stage = _crowd(rng, SIZE)
    if kind.startswith(("lights", "all")):
        _add_lights(rng, stage)
    if kind.startswith(("effects", "all")):
        _add_effects(rng, stage)
    if kind.startswith(("views", "all")):
        _add_views(rng, stage)
    stage.advance(0.3)
    return stage


def _place(rng):
    return {"x": rng.randrange(SIZE[0]), "y": rng.randrange(SIZE[1])}


def _color(rng):
    return tuple(rng.randbytes(3))


def _crowd(rng, size, background=None):
    stage = fc.Stage(*size, background=background or _color(rng))
    sheets = [fc.Sheet([art(rng, *each)]) for each in ((9, 14, True), (16, 16, False), (21, 5, True))]
    stage.add_tiles(sheets[1], [[0] * 9] * 7)
    for _ in range(24):
        blend = rng.choice(["normal", "normal", "add", "multiply", "screen"])
        looks = {"alpha": rng.choice([1, 0.6]), "scale": rng.choice([1, 1, 2]), "angle": rng.choice([0, 0, 90])}
        stage.add(rng.choice(sheets), **_place(rng), **looks, blend=blend, fixed=rng.random() < 0.1)
    return stage


def _add_lights(rng, stage):
    block = fc.Sheet([np.full((8, 8, 4), 255, np.uint8)])
    walls = stage.add_tiles(block, [[-(rng.random() > 0.1) for _ in range(16)] for _ in range(12)], tint="tan")
    solids = [walls, stage.add(block, **_place(rng), scale=1.5)]
    stage.ambient, stage.camera.angle = "#223", rng.choice([0, 90])
    for _ in range(4):
        shape = {"cone": rng.choice([360, 360, 50, 200]), "angle": rng.uniform(0, 360), "alpha": rng.uniform(0.5, 1)}
        stage.add_light(rng.uniform(20, 90), _color(rng), **_place(rng), **shape, blocked_by=rng.choice([None, solids]))


def _add_effects(rng, stage):
    sheet = fc.Sheet([art(rng, 15, 12, False)])
    for effect in [*(make() for make in BUILT_IN.values()), awkward(), composed(rng.randrange(1, 3))]:
        stage.add(sheet, **_place(rng), effect=effect, flip_x=rng.random() < 0.3, scale=rng.choice([1, 2]))
    stage.add_text("Hello", **_place(rng), effect=[BUILT_IN["wave"](), BUILT_IN["outline"]()])
    stage.effect = [BUILT_IN[name]() for name in rng.sample(["grey", "wave", "pixelate", "blur", "vignette"], 2)]


def _add_views(rng, stage):
    own = stage.add_view(50, 40, x=rng.randrange(-10, 20), y=rng.randrange(-10, 60))
    own.camera.zoom, own.camera.angle = 2, rng.choice([0, 90])
    stage.add_view(30, 13, of=_crowd(rng, (30, 13), "#20406080"), **_place(rng))
    stage.add_view(40, 30, of=_crowd(rng, (40, 30)), **_place(rng), angle=90, alpha=0.8, blend="screen")
