"""Whole frames (move, advance, draw) at 640x360 on the CPU renderer, with 600 sprites and 24 moving lights.

The lights have radii from 50 to 90 px. pygame-ce adds ready-made pictures of them to a dark surface, and multiplies the
picture by that. The level is a cave of 16 px tiles, a third of them solid.
"""

import numpy as np
from harness import Row, race
from scenes import BACKGROUND, DT, Crowd, blobs, pygame, surface_forms

import flipcel as fc

SIZE, SPRITES, LIGHTS, AMBIENT, CELL = (640, 360), 600, 24, (34, 34, 51), 16
FRAMES = blobs(16)
_rng = np.random.default_rng(0)
RADII, COLORS = _rng.integers(50, 91, LIGHTS).tolist(), _rng.integers(100, 256, (LIGHTS, 3)).tolist()


def cave():
    rock = np.random.default_rng(1).random((SIZE[1] // CELL + 1, SIZE[0] // CELL))
    for axis in (0, 1) * 2:
        rock = rock + np.roll(rock, 1, axis) + np.roll(rock, -1, axis)
    return np.where(rock > np.quantile(rock, 2 / 3), 0, -1)


def our_frame(surface, *, level=False, shadows=False, still=False):
    stage, crowd, lamps = fc.Stage(*SIZE, background=BACKGROUND), Crowd(SPRITES, SIZE), Crowd(LIGHTS, SIZE, 2)
    stage.ambient = AMBIENT
    walls = stage.add_tiles(fc.Sheet([np.full((CELL, CELL, 4), 255, np.uint8)]), cave()) if level else None
    swarm = stage.add_many(fc.Sheet(FRAMES), x=crowd.x, y=crowd.y, time=crowd.phase)
    lights = [stage.add_light(*each, blocked_by=walls if shadows else None) for each in zip(RADII, COLORS, strict=True)]

    def frame():
        crowd.move(swarm.x, swarm.y)
        if not still:
            lamps.move(lamps.x, lamps.y)
        for light, x, y in zip(lights, lamps.x.tolist(), lamps.y.tolist(), strict=True):
            light.x, light.y = x, y
        stage.advance(DT)
        stage.draw(surface)

    return frame


def glow(radius, color):
    across, down = (np.indices((2 * radius, 2 * radius)) + 0.5) / radius - 1
    falloff = np.maximum(1 - across**2 - down**2, 0) ** 2
    return pygame.surfarray.make_surface(falloff[:, :, None] * color).convert()


def peer_frame(surface, surfaces, flags):
    crowd, lamps, dark = Crowd(SPRITES, SIZE), Crowd(LIGHTS, SIZE, 2), surface.copy()
    glows = list(map(glow, RADII, COLORS))

    def frame():
        crowd.move(crowd.x, crowd.y)
        lamps.move(lamps.x, lamps.y)
        surface.fill(BACKGROUND)
        shown = map(surfaces.__getitem__, crowd.frames(len(FRAMES)).tolist())
        surface.fblits(zip(shown, zip(crowd.x.tolist(), crowd.y.tolist(), strict=True), strict=True), flags)
        dark.fill(AMBIENT)
        corners = zip((lamps.x - RADII).tolist(), (lamps.y - RADII).tolist(), strict=True)
        dark.fblits(zip(glows, corners, strict=True), pygame.BLEND_RGB_ADD)
        surface.blit(dark, (0, 0), special_flags=pygame.BLEND_RGB_MULT)

    return frame


def rows():
    forms = surface_forms(FRAMES)
    surface = pygame.Surface(SIZE).convert()
    ours, *peers = race(our_frame(surface), *(peer_frame(surface, *form[1:]) for form in forms), seconds=0.6)
    yield Row("24 lights", ours, min(peers), f"pygame-ce ({forms[peers.index(min(peers))][0]})", 2)
    for still in False, True:
        frames = (our_frame(surface, level=True, shadows=shadows, still=still) for shadows in (True, False))
        work = f"24 {'still' if still else 'moving'} lights with shadows from a level"
        yield Row(work, *race(*frames, seconds=0.6), "the same frame with no shadows", 1 / 3)
