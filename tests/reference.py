"""A plain compositor, written from the documented rules alone, and random scenes to hold renderers to it."""

import hashlib
from dataclasses import dataclass

import numpy as np

import flipcel as fc


@dataclass
class Scene:
    stage: fc.Stage
    expected: np.ndarray
    """Premultiplied, from 0 to 255."""
    certain: np.ndarray
    """False where a turned sprite's sample lies too near a texel's edge to call."""

    def error(self, picture):
        premultiplied = picture * np.where(np.arange(4) < 3, picture[:, :, 3:] / 255, 1)
        return np.abs(premultiplied - self.expected).max(axis=2)[self.certain].max(initial=0)


def random_scene(seed, *, soft=False, warped=False, turned=False, smooth=False, count=None):
    rng = np.random.default_rng(seed)
    width, height = rng.choice([1, 15, 16, 17, 33, 70, 131]), rng.choice([1, 20, 49, 110])
    background = [(0, 0, 0, 0), (20, 40, 90, 255)][rng.integers(2)]
    stage = fc.Stage(width, height, background=background, smooth=smooth)
    scene = Scene(stage, np.full((height, width, 4), background, float), np.ones((height, width), bool))
    sheets = [_random_sheet(rng, soft) for _ in range(3)]
    for _ in range(count or rng.integers(12 if soft else 60)):
        given = {"x": rng.integers(-40, 4 * width + 40) / 4, "y": rng.integers(-40, 4 * height + 40) / 4}
        given |= {"z": rng.integers(3), "flip_x": rng.random() < 0.3, "flip_y": rng.random() < 0.3}
        if warped:
            given |= {f"scale_{axis}": rng.choice([1, 1, -1, 0.5, 2, 2.5, 3, -1.5, 0.3]) for axis in "xy"}
        if turned:
            given["angle"] = rng.choice([0, 90, 180, -90, 360, rng.uniform(-400, 400), rng.uniform(0, 90)])
        if soft and rng.random() < 0.5:
            given |= {"alpha": rng.random(), "tint": rng.integers(0, 256, 3), "additive": rng.random() < 0.2}
        stage.add(sheets[rng.integers(3)], **given)
    for sprite in sorted(stage.sprites, key=lambda sprite: sprite.z):
        _composite(scene, sprite, smooth)
    return scene


def crowd(count=3000, size=(500, 300), seed=0):
    rng, stage = np.random.default_rng(seed), fc.Stage(*size, background="navy")
    art = rng.integers(0, 256, (4, 24, 24, 4), np.uint8)
    art[:, 4:20, 4:20, 3] = 255
    x, y = rng.random((2, count)) * np.array(size)[:, None]
    stage.add_many(fc.Sheet(art), x=x, y=y, time=rng.random(count), angle=rng.choice([0, 0, 0, 30], count))
    return stage


def digest(seed=0):
    return hashlib.sha256(crowd(seed=seed).render()).hexdigest()


def _random_sheet(rng, soft):
    width, height = rng.choice([1, 5, 16, 21, 40, 70], 2)
    pixels = rng.integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = rng.choice([0, 255, 255, 90, 200] if soft else [0, 255, 255], (height, width))
    pixels[: rng.integers(3), :, 3] = pixels[:, : rng.integers(3), 3] = 0
    return fc.Sheet([pixels], pivot=tuple(rng.choice([0, 0.5, 0.5, 1, 0.25], 2)))


def _composite(scene, sprite, smooth):
    frame = sprite.sheet[sprite.frame]
    size, pivot = np.array(frame.size), np.array(frame.pivot)
    scale = np.array([sprite.scale_x * (-1) ** sprite.flip_x, sprite.scale_y * (-1) ** sprite.flip_y])
    place = np.array([sprite.x, sprite.y])
    if not smooth:
        place = np.floor(place + 0.5)
        if sprite.angle % 360 == 0:
            corner = np.minimum(-pivot * scale, (size - pivot) * scale)
            place += np.floor(corner + 0.5 + 1e-9) - corner
    rows, columns = np.indices(scene.certain.shape)
    x, y = columns + 0.5 - place[0], rows + 0.5 - place[1]
    cos, sin = np.round([np.cos(np.radians(sprite.angle)), np.sin(np.radians(sprite.angle))], 12)
    uv = np.dstack([cos * x + sin * y, cos * y - sin * x]) / scale + pivot + 1e-9
    share = ((uv >= 0) & (uv < size)).all(axis=2) * 1.0
    if sprite.angle % 90:
        near = ((uv > -0.01) & (uv < size + 0.01)).all(axis=2)
        scene.certain &= smooth | ~near | (np.abs(uv - np.rint(uv)) > 2e-3).all(axis=2)

    texels = frame.pixels.astype(float)
    texels[:, :, :3] *= texels[:, :, 3:] / 255

    def at(uv):
        u, v = np.clip(np.floor(uv), 0, size - 1).astype(int).transpose(2, 0, 1)
        return texels[v, u]

    color = at(uv)
    if smooth:
        weights = [1 - (uv - 0.5) % 1, (uv - 0.5) % 1]
        color = sum(
            at(uv - 0.5 + (i, j)) * (weights[i][:, :, :1] * weights[j][:, :, 1:]) for i in (0, 1) for j in (0, 1)
        )
        if sin:
            # A turned sprite fades at the edge of what is stored: its bounds, and a pixel round them.
            corner, extent = np.reshape(frame.bounds, (2, 2))
            first, end = np.maximum(corner - 1, 0), np.minimum(corner + extent + 1, size)
            share = np.clip(np.minimum(uv - first, end - uv) * np.abs(scale) + 0.5, 0, 1).prod(axis=2)
    color = color * share[:, :, None] * np.array(sprite.tint) / 255 * sprite.alpha
    scene.expected = np.minimum(color + scene.expected * (1 if sprite.additive else 1 - color[:, :, 3:] / 255), 255)
