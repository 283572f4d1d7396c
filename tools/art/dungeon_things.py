"""The dungeon's fire, blades, loot, icons and lettering."""

import numpy as np
from dungeon_cast import atlas, grounded, sword
from paint import (
    blank,
    coordinates,
    drawing,
    drawings,
    framed,
    moved,
    noise,
    outlined,
    paste,
    symmetric,
    toned,
)

BRAZIER = symmetric(
    drawing("""
....22333333 ..2344kkkkkk .234kkAnAAnA .34kkAnAnnAn .2344kAAnAAA .12334444444 ..1223333333 ..o12oyo2oyY
...b11b221ob .....1112222 ........1123 .........oyY .........123 ........1233 .....DEF1233 ...DFHHH1122
..DFHHHHHHHH ..DEFFFFFFFF ..BDDEEEEEEE ..ABBDDDDDDD
""")
)
POT = drawing(
    "..nbbbbn.. ..bkkkkb.. ..nbooon.. ...nbbn... .nbooobbn. nboSoobbbn nbooobbbnn nyoyoyobon nbbbbbbnnn "
    ".nbbbbnnn. ..nnnnnn.. "
)
HEART, NO_HEART = drawings("""
.RR.rr. .AA.AA.
RwRRrrr ABBBBBA
RRRrrrq ABBBBBA
.Rrrrq. .ABBBA.
..rrq.. ..ABA..
...q... ...A...
""")
EMBERS = drawings("""
..o.. ..o.. ..y.. ..o..
.oyo. ..yo. ..y.. .oy..
oyYor .oYo. ..Y.. .oYo.
.ror. ..or. ..o.. .ro..
..r.. ..r.. ..r.. ..r..
""")
BONES = drawings("""
I...I ..... .III. .....
HIIIH .HI.. .kIk. ..H..
I...I ..IH. .HIH. .....
""")
BOOT = drawing("""
......nbbbb... cw....booob... .cww..boobb... wccww.boobn... .wwccwyyyyo... ..Cwwcboobn... ....CCboobn...
......booobb.. ......boooobbb ......bbbbbbbn ......nnn.nnnn
""")
LETTERS = dict(
    zip(
        "EMBRKP",
        drawings("""
#########. ####.....#### ########.. ########... #####.####. ########..
.###...##. .####...####. .###..###. .###..###.. .###...##.. .###..###.
.###....#. .####...####. .###...### .###...###. .###..##... .###...###
.###...... .#####.#####. .###...### .###...###. .###.##.... .###...###
.###..#... .##.###.####. .###..###. .###...###. .#####..... .###...###
.######... .##.###..###. .#######.. .###..###.. .#####..... .###..###.
.###..#... .##..#...###. .###..###. .#######... .######.... .#######..
.###...... .##......###. .###...### .###.###... .###.###... .###......
.###...... .##......###. .###...### .###..###.. .###..###.. .###......
.###.....# .##......###. .###...### .###..###.. .###..###.. .###......
.###....## .##......###. .###..###. .###...###. .###...###. .###......
#########. ####....##### ########.. #####..#### #####..#### #####.....
"""),
        strict=True,
    )
)


def flames(width, height, count=8):
    """A fire that loops: a tongue's shape, eaten by noise that rises through it."""
    (x, y), field = coordinates(width, height), noise(width, 2 * height, (width / 2.5, height / 1.6), seed=width)
    up, frames = 0.5 - y / height, []
    for step in range(count):
        lean = x + np.sin(5 * up - 2 * np.pi * step / count) * up * width / 8
        heat = 1.1 - 1.1 * up - (2.1 * lean / width) ** 2 * (1 + 2 * up) - np.clip(0.2 - up, 0, 1) * 2
        heat += (moved(field, 0, -2 * height * step // count)[:height] - 0.6) * (0.05 + 1.1 * up)
        frames.append(np.where(heat > 0.12, toned(heat, "rroyyYw"), "."))
    return frames


def slash(step, sweep=75, radius=30):
    """A crescent that sweeps clockwise past the right, and then thins away."""
    x, y = coordinates(64, 64)
    along = (np.degrees(np.arctan2(y, x)) + sweep) / (2 * sweep)
    first, last, thick = [(0, 0.6, 9), (0, 1, 15), (0.25, 1.04, 8), (0.6, 1.08, 3)][step]
    share = np.clip((along - first) / (last - first), 0, 1)
    depth = (radius - 1 + step / 2 - np.hypot(x, y)) / (thick * np.sin(np.pi * share**1.7) + 1e-6)
    return np.where((depth > 0) & (depth < 1), toned(0.25 + 0.55 * (1 - depth) + 0.3 * share, "rRoyYww", 0.6), ".")


def orb(step, ramp):
    x, y = coordinates(11, 11)
    heat = 1 - np.hypot(x, y) / (4.8 + 0.3 * np.sin(5 * np.arctan2(y, x) + step * np.pi / 2))
    return np.where(heat > 0, toned(heat * 1.3, ramp), ".")


def runes():
    """The ring round a brazier, in which a hero has to stand."""
    x, y = coordinates(96, 96)
    far, turn = np.hypot(x, y), np.arctan2(y, x) / (2 * np.pi) % 1
    marks = np.random.default_rng(3).random((3, 120)) < 0.6
    written = marks[np.clip((far - 39) // 1.7, 0, 2).astype(int), (turn * 120).astype(int)] & (turn * 24 % 1 < 0.6)
    return np.where(
        (abs(far - 46.5) < 0.6) | (abs(far - 41.5) < 2.5) & written, "w", np.where(abs(far - 36.5) < 0.5, "3", ".")
    )


def shock_wave():
    far = np.hypot(*coordinates(96, 96))
    return np.where(far < 48, toned(np.clip((far - 34) / 14, 0, 1) ** 2, ".1234w"), ".")


def icon(*parts):
    canvas = blank(24, 24)
    for part, x, y in parts:
        paste(canvas, part, x, y)
    return outlined(canvas)


def icons():
    blade = blank(24, 24)
    sword(blade, 7, 16, -45)
    ball, heart = orb(0, "roYw"), HEART.repeat(2, 0).repeat(2, 1)
    return {
        "reach": icon((slash(2)[::3, ::3], 0, 0), (blade, -2, 0)),
        "orbs": icon((ball, 1, 2), (ball, 12, 5), (ball, 4, 12)),
        "haste": icon((BOOT, 4, 6)),
        "wave": icon(*((slash(1)[::3, ::3], left, 1) for left in (-8, 1))),
        "vigour": icon((heart, 5, 6)),
        "might": icon((flames(16, 20)[2], 4, 1), (outlined(blade), 0, 0)),
    }


def logo():
    """Letters that cool from white at the top to red at the foot, with a bevel and a shadow."""
    word = np.hstack([np.pad(LETTERS[letter] == "#", ((1, 2), (1, 0))) for letter in "EMBERKEEP"])
    large = np.pad(word, ((0, 0), (0, 1))).repeat(3, 0).repeat(3, 1)
    large = sum(moved(large, dx, dy).astype(int) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) >= 4
    heat = 1.1 - np.indices(large.shape)[0] / 40 + 0.3 * (noise(*large.shape[::-1], (6, 10), 1) - 0.5)
    face = np.where(large, toned(heat, "rRooyyY", 0.7), ".")
    face[large & ~moved(large, 0, 1)] = "w"
    face[large & ~moved(large, -1, -1)] = "b"
    depth = np.where(moved(large, 0, 1) | moved(large, 0, 2) | moved(large, 0, 3), "q", ".")
    return outlined(outlined(paste(depth, face, 0, 0)), "_")


def atlases():
    swings = {"slash": ([30, 50, 45, 45], [*map(slash, range(4))]), "wave": (60, [slash(1), slash(2)])}
    blades = atlas(swings | {"orb": (60, [orb(step, "rooyY") for step in range(4)])}, once=["slash"])
    blades.add_box("edge", (0, 0, 11, 11), frames=[6, 7, 8, 9])
    blades.add_box("edge", (36, 10, 24, 44), frames=[0, 1, 2, 4, 5])
    standing = {
        "brazier": (100, [grounded(paste(blank(31, 26), BRAZIER, 4, 4), 14)]),
        "pot": (100, [grounded(paste(blank(16, 17), POT, 3, 3), 7)]),
        "fire": (70, [np.pad(each, ((0, 4), (0, 0)), constant_values=".") for each in flames(20, 32)]),
    }
    small = {
        "ember": (90, [*map(framed, EMBERS)]),
        "heart": (100, [framed(HEART)]),
        "no_heart": (100, [framed(NO_HEART)]),
        "curse": (60, [framed(orb(step, "vvVVw"), "P") for step in range(4)]),
        "bone": (70, [*map(framed, BONES)]),
        "spark": (100, [blank(1, 1, "w")]),
        "chip": (100, [blank(2, 2, "w")]),
        "pause": (100, [framed(drawing("II.II II.II II.II II.II HH.HH HH.HH"))]),
        "ring": (100, [shock_wave()]),
        "runes": (100, [runes()]),
    }
    things = atlas(standing, (0.5, 0.85))
    bits = atlas(small)
    bits.add_box("core", (4, 4, 5, 5), frames=bits.clips["curse"].frames)
    things.add_box("body", (3, 3, 10, 11), frames=1)
    return {"blades": blades, "things": things, "bits": bits}


def pictures():
    corner = drawing(".kkkkk kYyooo kyobbb kobkkk kobkkk kobkkk")
    panel = symmetric(symmetric(corner).T).T
    x, y = coordinates(64, 64)
    glow = toned(np.clip(1 - np.hypot(x, y) / 32, 0, 1) ** 1.6, ".kABDEFHI", 1)
    gifts = {f"gift_{name}": picture.repeat(2, 0).repeat(2, 1) for name, picture in icons().items()}
    return gifts | {"logo": logo(), "panel": panel, "glow": glow}
