"""The platformer's art: ground that is painted whole and then cut into tiles, backdrops, props and the hero."""

import numpy as np
from figures import FIGHTER, RUNNER, SCARVES, STRIDE, Pose, figure
from paint import (
    blank,
    coordinates,
    drawing,
    drawings,
    grown,
    moved,
    noise,
    outlined,
    paste,
    puffs,
    scatter,
    swapped,
    toned,
)
from scenery import mountain

TILE = 16
SURFACES = {"#": (0, 0), "/": (16, 0), "\\": (0, 16), "a": (16, 8), "b": (8, 0), "c": (0, 8), "d": (8, 16)}
"""How far down its tile the ground lies, on the left and on the right."""
PLANTS = drawings("""
................ ................ ................ ................ ................
................ ................ ................ ................ ..nnnnnnnnnnn...
................ ....w........... ................ ................ .nooooooooYoon..
................ ...wyw.....V.... .....qrrrq...... ................ .nobnnnnnnnYoon.
......L......... ....w.....VYV... ....qRwRRrq..... ......2333...... .nbbbbbbbbnbbn..
..L...G...L..... ....g......V.... ...qRRRRwrrq.... ....23444432.... ..nnnnnnnnnnn...
..G.L.G..G...L.. ..L.g.L....g.... ...qqqqqqqqq.qq. ...2344433332... ......nbn.......
...GG.gG.G..G... ...Gg.G..L.g.L.. ......SSs...qRrq ...2343333322.2. ......non.......
...gGggGgg.gG... ....gG....Ggg... ......SSs....Ss. ..12333332221232 .....gnbng......
""")
GEM = drawing("..VVVV.. .VwwVVv. VwVVVvvp vVVVvvpp .vVVvvp. ..vVvp.. ...vp...")


def ground(plan):
    """Turf, soil and, deeper down, dark earth. Each texture repeats by the tile, so that few tiles differ."""
    y, x = np.indices((TILE, TILE)) + 0.5
    shapes = {mark: y > left + (right - left) * x / TILE for mark, (left, right) in SURFACES.items()}
    mask = np.pad(np.block([[shapes.get(mark, y < 0) for mark in row] for row in plan]), 2 * TILE, "edge")
    y, x = np.indices(mask.shape)
    for _ in range(2):
        mask &= (moved(mask, 0, 2) | moved(mask, 0, -2)) & ~(~moved(mask, 0, 1) & _cliff(mask))
    inside, reached = np.zeros(mask.shape), ~mask
    for _ in range(24):
        inside += ~reached
        reached = grown(reached)
    depth = y - np.maximum.accumulate(np.where(mask, 0, y)) + np.array([0, 0, 1, 2, 1, 0, 1, 1])[x % 8] * (inside > 2)
    stones = [drawing(stone) for stone in ("oo. bnn", "nn", "n", ".ss. sobn .nn.", "o")]
    soil = scatter(blank(TILE, TILE, "b"), stones, 6, seed=11)[y % TILE, x % TILE]
    earth = scatter(blank(TILE, TILE, "n"), [drawing("bb. .qq"), drawing("q"), drawing("b")], 4, seed=3)
    fringe = 17 + 3 * np.sin(x * np.pi / 8) + 2 * np.sin(y * np.pi / 4)
    picture = np.where(inside > fringe, earth[y % TILE, x % TILE], np.where(inside == 1, "n", soil))
    turf = np.array(list("LLGGGGgfn"))[np.clip(depth, 0, 8)]
    picture = np.where(mask, np.where(depth < 9, np.where((inside == 1) & (depth > 1), "f", turf), picture), ".")
    return picture[2 * TILE : -2 * TILE, 2 * TILE : -2 * TILE]


def _cliff(mask):
    """The edge of a drop of several pixels, whose corner is rounded off."""
    return ~moved(mask, 1, -5) | ~moved(mask, -1, -5)


def plank(left_end, right_end):
    board = drawing("nnnnnnnnnnnnnnnn yYyyyyynyyYyyyyn ooooooonooooooon obbobbbnobbbobbn nnnnnnnnnnnnnnnn")
    canvas = paste(blank(TILE, TILE), board, 0, 0)
    if left_end or right_end:
        paste(canvas, drawing("nbbn nbon .nn."), 2 if left_end else 10, 5)
    if left_end:
        canvas[:5, 0] = list(".nnn.")
    return canvas


def water(phase):
    y, x = np.indices((TILE, TILE))
    depth = y - np.rint(4 + 1.2 * np.sin((x / 8 + phase / 2) * np.pi)).astype(int)
    glint = (depth == 6) & ((x + phase * 4) % TILE < 4)
    return np.select([depth < 0, depth == 0, (depth == 1) | glint, depth < 5], [".", "w", "C", "U"], "u")


def gem(phase):
    y, x = np.indices(GEM.shape)
    shining = np.where((GEM != ".") & (abs(x + y - phase * 4 + 4) < 1), "w", GEM)
    return outlined(paste(blank(TILE, TILE), shining, 4, 4 + (0, -1, -1, 0)[phase]), "P")


def plant(number):
    return paste(blank(TILE, TILE), PLANTS[number], 0, TILE - len(PLANTS[number]))


def flag(phase):
    canvas = blank(48, 64)
    for x in range(18):
        wave = round(np.sin(x / 3 - phase * np.pi / 2) * min(x / 4, 1.6))
        lit = np.cos(x / 3 - phase * np.pi / 2) > 0.2
        canvas[21 + x // 3 + wave : 33 - x // 3 + wave, 25 + x] = "R" if lit else "r"
    canvas[20:63, 23:25] = ["w", "3"]
    return outlined(paste(paste(canvas, drawing(".Yy. Yyyo yyoo .oo."), 22, 16), drawing(".444433. 44333332"), 20, 61))


def tree():
    trunk = drawing("...nbobbn... " * 14 + "...nbbobn... " * 6 + "..nbbobbnn.. .nbobnbbbnn. nbbnn.nnbbnn")
    balls = [(0, 11, 10), (-13, 9, 9), (13, 9, 9), (11, -2, 10), (-11, -2, 10), (0, -11, 11), (-2, 3, 9)]
    return outlined(paste(paste(blank(48, 64), trunk, 18, 40), puffs(48, 48, balls, "fggGL", dither=0.7), 0, 0), "f")


def bush():
    leaves = puffs(48, 20, [(-9, 7, 7), (10, 7, 6), (0, 4, 9)], "fggGL", dither=0.7)
    return outlined(paste(blank(48, 64), leaves[:19], 0, 44), "f")


def lift():
    slab = drawing("".join(left + middle * 28 + right + " " for left, middle, right in ["w4w", "433", "322", "211"]))
    slab[1:3, 4::7] = "y"
    return outlined(paste(blank(48, 64), slab, 9, 59))


def sky():
    y, _ = np.indices((224, 320))
    canvas = toned((y + 10) / 175, "UCCc", dither=0.55)
    for left, top, size in [(20, 52, 1), (150, 34, 1.3), (250, 66, 0.8)]:
        balls = [(x * size, y * size + 6, r * size) for x, y, r in [(-16, 6, 6), (17, 6, 6), (8, 2, 8), (-4, 0, 11)]]
        paste(canvas, puffs(70, 40, balls, "cww")[: int(26 + 8 * size)], left, top)
    return canvas


def peaks():
    canvas = blank(320, 140)
    for left, top in [(95, 26), (215, 22), (300, 30), (40, 10), (260, 8), (150, 0)]:
        paste(canvas, swapped(mountain(56, seed=left), "43", "c4"), left - 60, top)
    below = np.maximum.accumulate(canvas != ".")
    return np.where(below & (canvas == "."), "4", canvas)


def pines():
    canvas, (x, y) = blank(320, 110), coordinates(24, 50)
    for shade, level, seed in ("3", 0, 1), ("2", 16, 3), ("f", 32, 2):
        rise = noise(320, 1, (60, 1), seed)[0]
        for left in np.random.default_rng(seed).permutation(np.arange(0, 320, 8 + seed * 2)):
            tiers = abs(x) < (y + 25) * 0.16 + (y + 25) % 7 * 0.55
            paste(canvas, np.where(tiers, shade, "."), left, level + rise[left] * 12 + left % 7)
        canvas[level + 48 :] = shade
    return canvas


def hero():
    """Each clip's milliseconds a frame, and its pictures."""
    idle = [Pose((-8, -10), (12, 6), (5, 25), (15, 30)), Pose((5, -25), (28, -8), (2, 35), (15, 38), lean=5)]
    clips = {
        "idle": (400, idle),
        "run": (85, STRIDE + [pose.other_side() for pose in STRIDE]),
        "jump": (150, [FIGHTER["jump"][0][1]] * 3),
    }
    return {
        name: (
            ms,
            [
                figure(RUNNER, pose, 32, 32, None if name == "idle" else SCARVES[n % 3])[0]
                for n, pose in enumerate(poses)
            ],
        )
        for name, (ms, poses) in clips.items()
    }
