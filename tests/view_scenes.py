"""Seeded stages with views, for holding the renderers to one picture."""

import numpy as np

import flipcel as fc

SIZE = 96, 64


def populated(rng, background):
    stage = fc.Stage(*SIZE, background=background)
    art = rng.integers(0, 256, (4, 8, 8, 4), np.uint8)
    art[:2, ..., 3] = 255
    stage.add_tiles(fc.Sheet(list(art)), rng.integers(-1, 4, (90, 90)))
    x, y = rng.uniform(250, 450, (2, 200))
    stage.add_many(fc.Sheet(list(art)), x=x, y=y, additive=rng.random(200) < 0.2)
    stage.add_text("Hi", x=20, y=20, z=1, fixed=True)
    return stage


def aim(rng, camera):
    camera.x, camera.y = rng.uniform(280, 340, 2)
    camera.zoom, camera.angle = rng.choice([1, 1, 2, 0.5, 0.1]), rng.choice([0, 0, 90, 37])


def with_views(seed):
    rng = np.random.default_rng(seed)
    stage, other = populated(rng, "#203040"), populated(rng, ["navy", None, "#ff000080"][seed % 3])
    aim(rng, stage.camera)
    looks = [{}, {}, {}, {"alpha": 0.6}, {"angle": 90}, {"scale": 2, "tint": "yellow"}]
    for host, shown in (stage, None), (stage, None), (stage, other), (other, None):
        (x, y), (w, h) = rng.integers(-8, 50, 2), rng.integers(10, 60, 2)
        aim(rng, host.add_view(w, h, of=shown, x=x, y=y, fixed=True, **rng.choice(looks)).camera)
    return stage


def differing(picture, wanted):
    """The share of pixels that are more than 4 levels off. A sample on the edge between two texels may take either."""
    return (np.abs(picture[..., :3].astype(int) - wanted[..., :3]).max(2) > 4).mean()
