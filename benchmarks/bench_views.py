"""Views and the camera, as whole frames on the CPU renderer at 640x360.

The scene is a scrolling level of two tile layers with 600 animated sprites in view. The far maps have 16 px tiles, and
the camera moves by a pixel of the screen on each frame.
"""

from itertools import cycle

import numpy as np
from games.world import figure
from harness import Row, race

import flipcel as fc

WIDTH, HEIGHT = 640, 360


def level(side):
    rng, stage = np.random.default_rng(0), fc.Stage(WIDTH, HEIGHT, background="black")
    art = rng.integers(0, 256, (8, 16, 16, 4), np.uint8)
    art[..., 3] = 255
    for share in 1, 0.2:
        numbers = np.where(rng.random((side, side)) < share, rng.integers(0, 8, (side, side)), -1)
        stage.add_tiles(fc.Sheet(list(art)), numbers)
    return stage


def frame_of(stage, cameras, step=1, start=0):
    out, places = np.empty((HEIGHT, WIDTH, 4), np.uint8), cycle([*range(40), *range(40, 0, -1)])

    def frame():
        place = start + step * next(places)
        for nth, camera in enumerate(cameras):
            camera.x, camera.y = place + nth * WIDTH // 2, place
        stage.advance(1 / 60)
        stage.render(out=out)

    return frame


def scene(views=(), angle=0):
    stage, (x, y, time) = level(100), np.random.default_rng(1).random((3, 600))
    stage.add_many(fc.Sheet(figure(16, 16, 0, 8)), x=x * WIDTH + 420, y=y * HEIGHT + 420, time=time)
    stage.add_text("Score 100", x=4, y=4, fixed=True)
    stage.camera.angle = angle
    return frame_of(stage, [stage.add_view(w, HEIGHT, x=x).camera for x, w in views] or [stage.camera], start=400)


def far(side):
    stage = level(side)
    stage.camera.zoom = zoom = 0.01 * 2048 / side
    return frame_of(stage, [stage.camera], 1 / zoom, side * 8 - 20 / zoom)


def rows():
    halves, parted = [(0, 320), (320, 320)], [(0, 319), (321, 319)]
    plain, whole, split, gap, turned = race(scene(), scene([(0, WIDTH)]), scene(halves), scene(parted), scene(angle=30))
    yield Row("Two half-screen views", split, whole, "one whole view", 1 / 1.4)
    yield Row("Two half-screen views, against none", split, plain, "the stage's own camera")
    yield Row("Two views with a gap between them", gap, whole, "one whole view")
    yield Row("A turned camera", turned, plain, "an upright one")
    yield Row("A 2048x2048 map at zoom 0.01", *race(far(2048), far(512)), "a 512x512 map over the same pixels", 1 / 1.4)
