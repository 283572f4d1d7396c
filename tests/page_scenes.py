"""Stages that come out the same here and in a page, whose NumPy is of another version."""

import random

import numpy as np

import flipcel as fc

TOLERANCES = {"hard": 0, "scaled": 0, "pages": 0, "empty": 0, "blended": 3, "turned": 3, "smooth": 4}
"""The most that any channel may differ from the CPU renderer's."""


def art(rng, width, height, soft):
    pixels = np.frombuffer(rng.randbytes(width * height * 4), np.uint8).reshape(height, width, 4).copy()
    if not soft:
        pixels[:, :, 3] = np.where(pixels[:, :, 3] > 80, 255, 0)
    return pixels


def scene(kind):
    rng = random.Random(kind)
    stage = fc.Stage(160, 120, background="#1d2b53", smooth=kind == "smooth")
    sizes = [(2300, 5), (7, 2100), (1200, 1100), (1300, 1000)] if kind == "pages" else [(9, 14), (16, 16), (21, 5)]
    sheets = [fc.Sheet([art(rng, *size, kind in ("blended", "smooth"))]) for size in sizes]
    for _ in range({"empty": 0, "pages": 8}.get(kind, 60)):
        sprite = stage.add(rng.choice(sheets), x=rng.uniform(-5, 165), y=rng.uniform(-5, 125))
        sprite.flip_x, sprite.flip_y = rng.random() < 0.5, rng.random() < 0.5
        if kind in ("scaled", "turned", "smooth"):
            sprite.scale_x, sprite.scale_y = rng.choice([0.5, 1, 2, 2.5, -3]), rng.choice([0.75, 1, 1.5, 2])
        if kind in ("turned", "smooth"):
            sprite.angle = rng.choice([0, 90, 180, 45, rng.uniform(0, 360)])
        if kind in ("blended", "smooth"):
            sprite.tint, sprite.alpha, sprite.additive = tuple(rng.randbytes(3)), rng.random(), rng.random() < 0.3
    return stage
