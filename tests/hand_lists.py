"""Draw lists made by hand, and the pictures that they should give."""

import math
import random
from dataclasses import replace

import numpy as np

from flipcel.render.atlas import Atlas
from flipcel.render.drawlist import DrawList

BLACK = (0, 0, 0, 255)


def noise(width, height, seed=0):
    """An opaque picture in which no two places look alike."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def add_frame(atlas, picture, flip=0):
    height, width = picture.shape[:2]
    return atlas.frames.add([[*atlas.place(picture), width, height, 0, 0, flip]])


def listed(atlas, rows, size=(16, 16), background=BLACK, **columns):
    """`rows` are (frame, x, y)."""
    frame, x, y = np.array(rows, np.int32).reshape(-1, 3).T.copy()
    return DrawList(*size, background, False, atlas, frame, x, y, **columns)


def picture(renderer, drawn):
    out = np.full((drawn.height, drawn.width, 4), 77, np.uint8)
    renderer.render(drawn, out)
    return out


def _bytes(rng, *shape):
    """Python's generator gives the same numbers in a page, whose NumPy is of another version."""
    return np.frombuffer(rng.randbytes(math.prod(shape)), np.uint8).reshape(shape).copy()


def tinted_list(seed, scale=0, background=(20, 40, 90, 255), size=(64, 48)):
    """Soft art with every column in use. A `scale` makes its rows warped ones."""
    rng, atlas = random.Random(seed), Atlas()
    frames = [add_frame(atlas, _bytes(rng, 9, width, 4)) for width in (5, 14, 21, 40)]
    rows = [(frame, rng.randrange(-9, size[0]), rng.randrange(-5, size[1])) for frame in frames * 3]
    color, overlay = _bytes(rng, 2, 12, 4)
    color[::2], overlay[::5, 3] = 255, 0
    warp = np.tile(np.float32([scale, 0, 0, scale, 0, 0]), (12, 1)) if scale else None
    return listed(atlas, rows, size, background, warp=warp, color=color, additive=np.arange(12) == 7, overlay=overlay)


def crowd_list(kind):
    """Deep enough to be drawn front first. In a "mixed" one, some stretches need blending or another shader."""
    rng, atlas, count = random.Random(kind), Atlas(), 9000
    arts = _bytes(rng, 5, 7, 7, 4)
    arts[:4, :, :, 3] = (arts[:4, :, :, 3] > 160) * 255
    frames = [add_frame(atlas, art, flip % 4) for flip, art in enumerate(arts)]
    rows = [(rng.choice(frames[:4]), rng.randrange(-6, 128), rng.randrange(-6, 96)) for _ in range(count)]
    drawn = listed(atlas, rows, (128, 96))
    if kind == "mixed":
        drawn.color, drawn.overlay = np.full((count, 4), 255, np.uint8), np.zeros((count, 4), np.uint8)
        drawn.color[2100:2200, 3], drawn.color[4100:8100, 0], drawn.overlay[4100:8100:9] = 128, 0, 200
        drawn.frame[-30:] = frames[4]
    return drawn


def composited(drawn, under=0):
    """An unturned list laid over a picture by the rules in drawlist.py, in floats. Scales are whole."""
    out = np.full((drawn.height, drawn.width, 4), 255.0)
    alpha = drawn.background[3] / 255
    out[:, :, :3] = np.multiply(drawn.background[:3], alpha) + np.multiply(under, 1 - alpha)
    for row, (frame, x, y) in enumerate(zip(drawn.frame, drawn.x.tolist(), drawn.y.tolist(), strict=True)):
        page, left, top, width, height, _, _, flip = drawn.atlas.frames.values[frame].tolist()
        art = drawn.atlas.pages[page][top : top + height, left : left + width] / 255
        art = art[:: -1 if flip & 2 else 1, :: -1 if flip & 1 else 1]
        if drawn.warp is not None:
            art = art.repeat(int(drawn.warp[row, 3]), 0).repeat(int(drawn.warp[row, 0]), 1)
        art = art[max(-y, 0) : drawn.height - y, max(-x, 0) : drawn.width - x]
        if drawn.color is not None:
            art = art * drawn.color[row] / 255
        rgb, cover = art[:, :, :3] * 255, art[:, :, 3:]
        if drawn.overlay is not None:
            rgb += (drawn.overlay[row, :3] - rgb) * drawn.overlay[row, 3] / 255
        part = out[max(y, 0) :, max(x, 0) :, :3][: art.shape[0], : art.shape[1]]
        hides = drawn.additive is None or not drawn.additive[row]
        part[:] = np.minimum(rgb * cover + part * (1 - cover * hides), 255)
    return out


def stretched(pixels, width, height):
    """Each new pixel as the mean of the area that it covers, which is what a sharp enlargement is."""

    def shares(old, new):
        edges = np.arange(new + 1) * old / new
        covered = np.clip(edges[:, None] - np.arange(old), 0, 1)
        return np.diff(covered, axis=0) * new / old

    down, across = shares(pixels.shape[0], height), shares(pixels.shape[1], width)
    return np.einsum("yr,rxc->yxc", down, np.einsum("xk,rkc->rxc", across, pixels))


def layered(width, height):
    """Three lists of their own atlases and sizes, and what they show when each is stretched over one picture."""
    layers = [tinted_list(1), tinted_list(2, 0, (0, 0, 0, 0), (32, 24)), listed(Atlas(), [], (1, 1), (255, 0, 0, 60))]
    shown = np.zeros((height, width, 3))
    for drawn in layers:
        shadow = replace(drawn, color=_black(drawn), overlay=None, background=(0, 0, 0, drawn.background[3]))
        on_black, lets_through = composited(drawn)[:, :, :3], composited(shadow, 255)
        shown = stretched(on_black, width, height) + shown * stretched(lets_through[:, :, :3], width, height) / 255
    return layers, np.minimum(shown, 255)


def _black(drawn):
    return None if drawn.color is None else drawn.color * np.uint8([0, 0, 0, 1])
