"""Backdrops, which repeat, and what stands on them."""

import numpy as np
from paint import blank, drawing, drawings, noise, outlined, paste, puffs, scatter, toned

GROUND = 74


def tree():
    canvas = paste(blank(36, 44), drawing("..nbbn.. " * 2 + "..bobn.. " * 7 + ".bbobnn. bbnbbnnn"), 14, 32)
    balls = [(0, 6, 9), (-9, 4, 7), (9, 4, 7), (7, -4, 7.5), (-7, -4, 7.5), (0, -8, 8), (-1, 1, 7)]
    crown = puffs(36, 36, balls, "fggGL", dither=0.7)
    return outlined(paste(canvas, crown, 0, 0), "f")


def mountain(height, seed):
    y, x = np.indices((height, 120))
    crags = noise(120, height, (9, 9), seed) - 0.5
    lit = x - 60 + crags * y * 0.7 < y * 0.2
    snowy = y + 14 * crags[:1] < height - 36
    rock = np.where(snowy, np.where(lit, "w", "c"), np.where(lit, "4", "3"))
    return np.where(abs(x - 60) + 5 * crags[:1] < y * 1.15 + 1, rock, ".")


def meadow():
    """160x90, seen from the side, with the ground at y = 74."""
    y, x = np.indices((90, 160))
    canvas = toned(y / 62, "UCCc", dither=0.55)
    for left, top in [(12, 7), (92, 2)]:
        cloud = puffs(44, 20, [(-14, 6, 5), (14, 6, 5), (7, 3, 7), (-4, 1, 9)], "cww")
        paste(canvas, cloud[:16], left, top)
    for left, top in [(44, 42), (104, 38), (150, 44), (18, 33), (128, 29), (72, 24)]:
        paste(canvas, mountain(GROUND - top, seed=left), left - 60, top)
    for step in [*range(0, 16, 2), *range(1, 16, 2)]:
        bush = puffs(22, 22, [(0, 0, 10 - step % 3)], "fgg" if step % 2 else "fggG", dither=0.7)
        paste(canvas, bush, step * 10, 57 + 3 * np.sin(step * np.pi / 4) + step % 2 * 6)
    stones = [drawing(stone) for stone in ("oo. bnn", "nn", "n", ".ss. sobn .nn.")]
    soil = scatter(blank(160, 90, "b"), stones, 190, seed=4)
    depth = y - GROUND + np.array([0, 0, 1, 2, 1, 0, 1, 1])[x % 8] * (y > GROUND + 1)
    turf = np.array(list("fLGGGGgfn"))[np.clip(depth + 1, 0, 8)]
    return np.where(y < GROUND - 1, canvas, np.where(depth < 8, turf, soil))


def green():
    """192x108, seen from above: grass, flowers and two paths that cross."""
    y, x = np.indices((108, 192))
    tufts = [drawing("g.g .g."), drawing("L.L.L .L.L."), drawing("g..g g.g.")]
    flowers = [drawing(f".{petal}. {petal}y{petal} .{petal}. .g.") for petal in "wVw"]
    grass = scatter(scatter(blank(192, 108, "G"), tufts, 130, seed=5), flowers, 22, seed=6)
    from_path = np.minimum(abs(y - 66 - 4 * np.sin(x * np.pi / 96)), abs(x - 104)) + 6 * noise(192, 108, (9, 9), seed=8)
    path = scatter(blank(192, 108, "S"), drawings("ss s. sw"), 200, seed=9)
    return np.select([from_path < 11, from_path < 12.3, from_path < 13.3], [path, "s", "g"], grass)


def bricks():
    course = drawing("3333333333333321 3222222222222221 3222222322222221 2222222222222121 2222222222222211 " + "1" * 16)
    return np.vstack([course, np.roll(course, 8, axis=1)])


def sheets():
    return {"meadow": meadow(), "green": green(), "tree": tree(), "bricks": bricks()}
