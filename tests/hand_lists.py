"""Draw lists made by hand, and the pictures that they should give."""

import math
import random
from dataclasses import replace

import numpy as np

from flipcel.render.atlas import Atlas
from flipcel.render.blends import BLENDS
from flipcel.render.drawlist import DrawList, Offscreen, Pass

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
    blend = np.uint8(np.arange(12) == 7)
    return listed(atlas, rows, size, background, warp=warp, color=color, blend=blend, overlay=overlay)


def nested_list(seed, size=(64, 48), depth=2, lit=True):
    """A list with every blend, and others inside it: clipped, partly outside, offscreen, and as its light."""
    rng = random.Random(seed)
    background = (*rng.randbytes(3), 255 if size == (64, 48) else rng.choice([0, 120, 255]))
    drawn = tinted_list(seed, rng.choice([0, 2]), background, size)
    drawn.blend = np.uint8([rng.choice([0, rng.randrange(len(BLENDS) - (not lit))]) for _ in drawn.frame])
    drawn.offscreen, drawn.passes = Offscreen(), []
    if lit:
        drawn.light = drawn.offscreen.add(*size)
        drawn.passes.append(Pass(tinted_list(seed + 1, size=size), drawn.light))
    for row in range(3 if depth else 0):
        inner = nested_list(rng.randrange(1000), (rng.choice([3, 16, 37]), rng.choice([1, 20])), depth - 1, lit)
        if rng.random() < 0.5:
            place = rng.randrange(-9, size[0]), rng.randrange(-9, size[1])
            drawn.passes.append(Pass(inner, clip=(*place, inner.width, inner.height)))
        else:
            drawn.frame[4 * row + 3] = frame = drawn.offscreen.add(inner.width, inner.height, -2, 3)
            drawn.passes.append(Pass(inner, frame))
    return drawn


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
    out = np.ones((drawn.height, drawn.width, 4))
    out[:, :, :3] = np.divide(under, 255)
    return np.round(_laid(drawn, out) * 255, 6)


def _laid(drawn, out):
    """Premultiplied, from 0 to 1."""
    out = _blended(out, np.array([*drawn.background[:3], 255]) * drawn.background[3] / 255**2, "normal")
    offscreen = {}
    for inner, target, clip in drawn.passes:
        under = np.zeros((inner.height, inner.width, 4))
        if target is None:
            on_picture, on_inner = _shared(out, under, *clip[:2])
            under[on_inner] = out[on_picture]
            out[on_picture] = _laid(inner, under)[on_inner]
        else:
            offscreen[target] = _laid(inner, under)
    for row, (frame, x, y) in enumerate(zip(drawn.frame, drawn.x.tolist(), drawn.y.tolist(), strict=True)):
        art = offscreen[frame] if frame < 0 else _premultiplied(drawn.atlas, frame)
        if drawn.warp is not None:
            art = art.repeat(int(drawn.warp[row, 3]), 0).repeat(int(drawn.warp[row, 0]), 1)
        elif frame < 0:
            x, y = (x, y) + drawn.offscreen.frames[~frame, 2:]
        on_picture, on_art = _shared(out, art, x, y)
        art, blend = art[on_art].copy(), "normal" if drawn.blend is None else BLENDS[drawn.blend[row]].name
        if blend == "lit":
            art *= offscreen[drawn.light][on_picture]
        if drawn.color is not None:
            art *= np.array([*drawn.color[row, :3], 255]) / 255 * drawn.color[row, 3] / 255
        if drawn.overlay is not None:
            art[:, :, :3] += (
                (drawn.overlay[row, :3] / 255 * art[:, :, 3:] - art[:, :, :3]) * drawn.overlay[row, 3] / 255
            )
        out[on_picture] = _blended(out[on_picture], art, blend)
    return out


def _premultiplied(atlas, frame):
    page, left, top, width, height, _, _, flip = atlas.frames.values[frame].tolist()
    art = atlas.pages[page][top : top + height, left : left + width] / 255
    art[:, :, :3] *= art[:, :, 3:]
    return art[:: -1 if flip & 2 else 1, :: -1 if flip & 1 else 1]


def _shared(picture, art, x, y):
    """The slices of a picture, and of art at that place on it, that lie on each other."""
    left, top = max(x, 0), max(y, 0)
    right, bottom = max(min(x + art.shape[1], picture.shape[1]), left), max(min(y + len(art), len(picture)), top)
    return np.s_[top:bottom, left:right], np.s_[top - y : bottom - y, left - x : right - x]


def _blended(under, art, blend):
    if blend == "add":
        return np.minimum(under + art * (1, 1, 1, 0), 1)
    if blend == "screen":
        return under + art - under * art
    return np.minimum(under * (1 - art[..., 3:]) + art * (under if blend == "multiply" else 1), 1)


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
