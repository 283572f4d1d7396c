"""The shooter's ships, which point right, and its sky."""

from string import ascii_uppercase

import numpy as np
from paint import (
    ball_light,
    blank,
    coordinates,
    drawing,
    drawings,
    framed,
    moved,
    noise,
    outlined,
    scatter,
    symmetric,
    toned,
)

from flipcel.text.font import builtin_font

# Left halves, nose up. The player's stripes are the only reds on it, so that a game can recolour them.
PLAYER = drawing("""
..........w
..........w
.........4w
.........4w
.........ww
........34u
........4uc
....4...4uC
....3..34uU
....3..34du
...242.24wd
...34w324ww
...4Rww24wR
..4RRww24wR
.4wRRw4234r
4wwRrw4234r
ww4rr432344
443rr3.2233
43.....1221
3......1oy1
""")
HORNET = drawing("""
...Y.....
..Yy.....
..yo.....
.Yyo...3.
.yob...34
Yyob..34w
yyob..4rR
yoob334RY
221oo23rR
oyyob2344
.oyob2233
..bb.1222
.....oy1y
......b.o
""")
SAUCER = drawing("""
.....4...4
.....3..GL
....232GLL
...gGLGGLL
..gGLLGgff
.gGLGGgfrR
.GLyGgfrRY
gGLGGgfqrR
gGGGggfqqr
gGyGgGgfff
fgGg.gGGgG
fgg...fggg
.fg...1221
..f....oy.
""")
SHOT = drawing(".....uuUUCCc. uuUUCCccwwwww .....uuUUCCc.")
FLAMES = drawings("""
....roy ...rRoy .....ro
.rRoyYw rRoyYww ..rRoYw
....roy ...rRoy .....ro
""")
ORBS = drawings("""
..rrr.. ...r...
.rRRRr. ..RyR..
rRYwYRr .RYwYR.
rRwwwRr rywwwyr
rRYwYRr .RYwYR.
.rRRRr. ..RyR..
..rrr.. ...r...
""")
FIREBALL = [(12, -9, "wwYyo"), (14, -9, "wYyyoR"), (15, 4, "YyoRr"), (16, 9, "oRrq"), (17, 13, "rq1"), (17, 16, "21")]


def ship(half):
    return np.rot90(framed(symmetric(half)), -1)


def explosion():
    """A flash, then a fireball that swells, hollows out and cools to smoke."""
    x, y = coordinates(40, 40)
    distance = np.hypot(x, y)
    billows = noise(40, 40, (11, 11), seed=3) - 0.5
    star = np.where(np.sqrt(abs(x)) + np.sqrt(abs(y)) < 4.6, "w", ".")
    frames = [star, np.where(distance < 11, toned(distance / 11, "wwwYy"), ".")]
    outward = distance + 11 * billows
    for radius, hollow, ramp in FIREBALL:
        fire = (outward < radius) & (distance - 12 * billows > hollow) & (distance < 19.5)
        core = max(hollow - 5, 0)
        frames.append(np.where(fire, toned((outward - core) / (radius - core), ramp), "."))
    return np.hstack(frames)


def glow():
    """A pale light that dies away outwards, to be tinted and added to a picture."""
    return toned(np.clip(1 - np.hypot(*coordinates(96, 96)) / 52, 0, 1) ** 1.7, ".k01234w", dither=0.8)


def nebula():
    wisps = 1 - abs(2 * noise(384, 256, (70, 50), seed=6) - 1)
    clouds = noise(384, 256, (170, 120), seed=4) * wisps + 0.14 * noise(384, 256, (14, 12), seed=7)
    return scatter(toned(clouds * 1.05, "kk00PPpp", dither=0.6), drawings("1 2 2 d"), 420, seed=1)


def stars():
    sky = scatter(blank(300, 260), drawings("3 4 U 3 V"), 70, seed=2)
    return scatter(sky, [drawing(".u. ucu .u."), drawing("..2.. ..4.. 24w42 ..4.. ..2..")], 10, seed=3)


def planet():
    x, y = coordinates(112, 64)
    tilted = y + 0.28 * x
    bands = 0.07 * np.sin((tilted + x**2 / 160) * 0.75) + 0.16 * noise(112, 64, (40, 8), seed=5) - 0.1
    globe = np.where(np.hypot(x, y) < 26, toned(ball_light(x, y, 26) + bands, "0011ddduuU", dither=0.6), ".")
    distance = np.hypot(x, tilted * 4.2)
    ring = np.where((distance > 35) & (distance < 52), toned((distance - 35) / 17, "12321.21"), ".")
    return np.where((ring != ".") & ((tilted > 0) | (globe == ".")), ring, globe)


def capitals():
    """A to Z for headlines, in 18x19 cells: the built-in font made bold, slanted and gilded."""
    cells = []
    for letter in ascii_uppercase:
        ink = builtin_font().render(letter)[3:10, :, 3] > 0
        ink = ink[:, {3: [0, 0, 1, 2, 2], 4: [0, 1, 2, 2, 3]}.get(ink.shape[1], range(5))]
        ink = np.pad(ink.repeat(2, 0).repeat(2, 1), ((1, 4), (1, 7)))
        ink |= moved(ink, 1, 0) | moved(ink, 0, 1)
        ink = np.array([np.roll(row, max(15 - y, 0) // 4) for y, row in enumerate(ink)])
        face = np.where(ink, np.array(list(".wwYYYYyyyyooooR..."))[:, None], np.where(moved(ink, 0, 2), "q", "."))
        cells.append(outlined(face))
    return np.hstack(cells)


def sheets():
    return {
        "ship": ship(PLAYER),
        "hornet": ship(HORNET),
        "saucer": ship(SAUCER),
        "shot": SHOT,
        "flame": np.hstack(FLAMES),
        "orb": np.hstack(ORBS),
        "explosion": explosion(),
        "glow": glow(),
        "nebula": nebula(),
        "stars": stars(),
        "capitals": capitals(),
        "planet": planet(),
    }
