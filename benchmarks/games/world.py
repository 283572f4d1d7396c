"""The art, levels and starting places that every version of the games shares. It runs in the browser too."""

import random

import numpy as np

SIZE = WIDTH, HEIGHT = 640, 360
TILE, DT, FPS = 16, 1 / 60, 10
SKY = (29, 43, 83)
SIDES = "down", "up", "left", "right"
FIELD = 90 * TILE, 60 * TILE
GRAVITY, JUMP = 600, -260
RELOAD = 0.1


def figure(width, height, seed, count=4):
    """Frames of a hard-edged, wobbling oval that touches each side of its cell."""
    y, x = (np.indices((height, width)) + 0.5) / np.array([height, width])[:, None, None] * 2 - 1
    frames = np.zeros((count, height, width, 4), np.uint8)
    for step, frame in enumerate(frames):
        frame[..., :3] = (np.array([70, 130, 190]) * (seed + 1) % 160 + 40) + (x * 30 + y * step * 8)[..., None]
        frame[..., 3] = (np.hypot(x, y) < 1 + 0.15 * np.sin(2 * np.arctan2(y, x)) ** 2 * np.cos(step)) * 255
    return list(frames)


def tileset():
    """Eight opaque tiles."""
    tiles = np.full((8, TILE, TILE, 4), 255, np.uint8)
    for number, tile in enumerate(tiles):
        tile[..., :3] = (np.indices((TILE, TILE)).sum(0) * (number + 1) % 24)[..., None] + (50, 90 + 4 * number, 60)
    return list(tiles)


def walker_clips(seed):
    return {
        f"{action}_{side}": figure(16, 24, seed + number, count)
        for number, side in enumerate(SIDES)
        for action, count in (("idle", 2), ("walk", 4))
    }


def jumper_clips(seed):
    return {"run": figure(14, 20, seed), "jump": figure(14, 20, seed + 1, 2)}


def shooter_clips():
    return {"ship": figure(24, 16, 0), "foe": figure(16, 16, 1), "shot": figure(8, 4, 2, 1), "boom": figure(24, 24, 3)}


def starfield():
    picture, rng = np.full((HEIGHT, WIDTH, 4), (*SKY, 255), np.uint8), random.Random(0)
    for _ in range(300):
        picture[rng.randrange(HEIGHT), rng.randrange(WIDTH)] = 255
    return picture


def meadow():
    rows, columns = np.indices((FIELD[1] // TILE, FIELD[0] // TILE))
    return (rows * 7 + columns * columns) % 8


def cave():
    """A floor, two end walls, and ledges and posts all along. -1 is empty."""
    grid, rng = np.full((30, 180), -1), random.Random(0)
    grid[-3:] = grid[:, 0] = grid[:, -1] = 0
    for column in range(4, 172, 6):
        grid[rng.randrange(12, 24), column : column + 4] = 1
        grid[-4, column] = 2 if rng.random() < 0.3 else -1
    return grid


def wanderers(count):
    """Each foe's (x, y, dx, dy, seconds until it rests or walks on)."""
    rng = random.Random(1)
    ranges = (20, FIELD[0] - 20), (30, FIELD[1] - 20), (-40, 40), (-40, 40), (0, 2)
    return [[rng.uniform(*each) for each in ranges] for _ in range(count)]


def jumpers(count):
    """Each foe's (x, y, dx, seconds until it jumps)."""
    rng = random.Random(1)
    ranges = (40, 178 * TILE), (30, 11 * TILE), (-60, 60), (0, 3)
    return [[rng.uniform(*each) for each in ranges] for _ in range(count)]


def raiders(count):
    """Each foe's (x, the middle of its weave, speed). About half are in view."""
    rng = random.Random(1)
    return [[rng.uniform(0, 2 * WIDTH), rng.uniform(30, HEIGHT - 30), rng.uniform(40, 100)] for _ in range(count)]


def stick(time):
    """The player's input: each of four ways in turn."""
    return ((1, 0), (0, 1), (-1, 0), (0, -1))[int(time / 1.5) % 4]
