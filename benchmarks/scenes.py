"""Art and moving crowds that flipcel and its peers both draw."""

import os
from functools import cache

import numpy as np

import flipcel as fc

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

SIZE = WIDTH, HEIGHT = 1280, 720
BACKGROUND = (29, 43, 83)
DT = 1 / 60
FPS = 10


def blobs(size, soft=False, seed=0, count=8):
    """Frames of a wobbling disc that fills most of its cell. A soft one fades out over its outer third."""
    rng = np.random.default_rng(seed)
    y, x = (np.indices((size, size)) + 0.5) / size * 2 - 1
    frames = rng.integers(1, 255, (count, size, size, 4), np.uint8)
    for step, frame in enumerate(frames):
        depth = 0.92 + 0.08 * np.sin(5 * np.arctan2(y, x) + step) - np.hypot(x, y)
        frame[:, :, 3] = np.clip(depth * 3, 0, 1) * 255 if soft else (depth > 0) * 255
    return list(frames)


class Crowd:
    """Sprites that drift and turn back together, so that the spread stays the same however long it runs."""

    def __init__(self, count, area=SIZE, seed=1):
        rng = np.random.default_rng(seed)
        self.x, self.y = rng.random((2, count)) * np.array(area)[:, None]
        self.dx, self.dy = rng.uniform(-1, 1, (2, count))
        self.phase = rng.random(count) * 0.8
        self.count, self.steps = count, 0

    def move(self, x, y):
        self.steps += 1
        step = np.add if self.steps % 20 < 10 else np.subtract
        step(x, self.dx, out=x)
        step(y, self.dy, out=y)

    def frames(self, length, chosen=slice(None)):
        return ((self.phase[chosen] + self.steps * DT) * FPS).astype(np.intp) % length


def new_stage(**options):
    return fc.Stage(*SIZE, background=BACKGROUND, **options)


def stage_frame(stage, update=None):
    """One whole flipcel frame, drawn on the same surface as the peer's."""
    surface = screen()

    def frame():
        if update:
            update()
        stage.advance(DT)
        stage.draw(surface)

    return frame


def swarm_frame(sheet, crowd, stage=None, **attributes):
    stage = stage or new_stage()
    swarm = stage.add_many(sheet, x=crowd.x, y=crowd.y, time=crowd.phase, **attributes)
    return stage_frame(stage, lambda: crowd.move(swarm.x, swarm.y))


@cache
def screen():
    return pygame.display.set_mode(SIZE)


def surface_forms(frames):
    """Each way to prepare these frames for pygame-ce, as (name, surfaces, blend flags)."""
    screen()
    plain = [pygame.image.frombuffer(f.tobytes(), f.shape[1::-1], "RGBA").convert_alpha() for f in frames]
    forms = [("alpha", plain, 0), ("premultiplied", [s.premul_alpha() for s in plain], pygame.BLEND_PREMULTIPLIED)]
    encoded = [surface.copy() for surface in plain]
    for surface in encoded:
        surface.set_alpha(255, pygame.RLEACCEL)
    forms.append(("RLE alpha", encoded, 0))
    if all(np.isin(frame[:, :, 3], (0, 255)).all() for frame in frames):
        keyed = [pygame.Surface(surface.get_size()).convert() for surface in plain]
        for surface, source in zip(keyed, plain, strict=True):
            surface.fill("magenta")
            surface.blit(source, (0, 0))
            surface.set_colorkey("magenta", pygame.RLEACCEL)
        forms.append(("RLE key", keyed, 0))
    return [(name, np.array(surfaces, object), flags) for name, surfaces, flags in forms]


def fblit(surfaces, x, y, flags):
    screen().fill(BACKGROUND)
    places = zip(x.astype(np.int32).tolist(), y.astype(np.int32).tolist(), strict=True)
    screen().fblits(zip(surfaces.tolist(), places, strict=True), flags)
