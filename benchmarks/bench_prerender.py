"""Prerendering against pygame-ce and Pillow.

The art is made here: blobs of pixel art in 24 colours on transparency. Recolouring swaps eight of them on a
1024 px sheet. Both sides make a new picture and leave the old one, so pygame-ce copies its surface and then
calls `PixelArray.replace` for each colour. Baking turns a 64 px ship; Pillow enlarges it 8 times once, then
rotates and shrinks it for each angle, all with nearest sampling. Drawing compares a whole `render` of sprites
on baked angles with one of unturned sprites; their art is a disc, which covers as many pixels at any angle.
"""

import numpy as np
import pygame
from harness import Row, race
from PIL import Image

import flipcel as fc

RANDOM = np.random.default_rng(4)
PALETTE = [(*RANDOM.integers(0, 256, 3).tolist(), 255) for _ in range(24)]
SWAPS = dict(zip(PALETTE[:8], PALETTE[8:16], strict=True))


def discs(side, cell):
    """A square of cells, each holding a disc of 2 px patches of colour."""
    patches = np.array(PALETTE, np.uint8)[RANDOM.integers(0, len(PALETTE), (side // 2, side // 2))]
    from_centre = np.arange(side) % cell + 0.5 - cell / 2
    inside = np.hypot.outer(from_centre, from_centre) < cell / 2
    return patches.repeat(2, 0).repeat(2, 1) * inside[:, :, None]


def recolouring(cell):
    pixels = discs(1024, min(cell, 64))
    sheet = fc.load(fc.Sheet([pixels])[0].data_url(), cell=(cell, cell))
    surface = pygame.image.frombytes(pixels.tobytes(), (1024, 1024), "RGBA")

    def with_pygame():
        with pygame.PixelArray(surface.copy()) as array:
            for old, new in SWAPS.items():
                array.replace(old, new)

    times = race(lambda: sheet.recolored(SWAPS), with_pygame)
    return Row(f"Recolour 8 colours, 1024 px sheet of {cell} px frames", *times, "PixelArray.replace", 2)


def baking():
    pixels = discs(64, 64)
    ship, image = fc.Sheet([pixels]), Image.fromarray(pixels)

    def with_pillow():
        large = image.resize((512, 512), Image.Resampling.NEAREST)
        turned = (large.rotate(-5 * step, expand=True) for step in range(72))
        return [each.resize((each.width // 8, each.height // 8), Image.Resampling.NEAREST) for each in turned]

    return Row("Bake 72 angles of a 64 px ship", *race(lambda: ship.rotations(72), with_pillow), "Pillow", 1)


def drawing(count):
    disc, out = fc.Sheet([discs(32, 32)]), np.empty((720, 1280, 4), np.uint8)
    baked, plain = fc.Stage(1280, 720, background="black"), fc.Stage(1280, 720, background="black")
    x, y, angle = RANDOM.random((3, count)) * [[1280], [720], [360]]
    baked.add_many(disc.rotations(72), x=x, y=y, angle=angle)
    plain.add_many(disc, x=x, y=y)
    times = race(lambda: baked.render(out=out), lambda: plain.render(out=out), seconds=1)
    return Row(f"Draw {count:,} sprites on baked angles", *times, "unturned", 1 / 1.2)


def rows():
    yield from map(recolouring, (1024, 64, 32, 16))
    yield baking()
    yield from map(drawing, (2_000, 20_000))
