"""The dungeon's floors, walls and furniture. A texture is 64 pixels across, and repeats."""

import numpy as np
from dungeon_things import flames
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
    scatter,
    swapped,
    symmetric,
    toned,
)

FLAGSTONES = drawing("aabbbcdd aabbbcee ffgghhee ffggiijj kllmiijj kllnnopp qqrnnopp qqrssttt")
CRACKS = drawings("""
B.... ...B. .....
.B... ..B.. BB...
.BB.. ..BF. ..BB.
..FB. .B... ...FB
""")
SKULL = drawing(".HIIH. HIwIIH IkIIkI HIkkIH .HIIH.")
LITTER = [
    framed(SKULL, "B"),
    framed(drawing("I....... HII..... ..HII.I. ....HIH. .....H.."), "B"),
    framed(drawing(".I.I.I.. H.I.I.H. HIIIIIHI H.H.H.H."), "B"),
    framed(drawing(".HF..... HFFE..F. FEED.FED .DD...D."), "B"),
    drawing("...qq.... .qqnqqq.. qqnnnnqq. .qqqnq..q ...qq...."),
    drawing("..G...g. g.G.G.g. .gGgG.gG .fggfgf."),
    framed(drawing("F... ..HF ..ED"), "B"),
]
MUSHROOMS = framed(drawing("..UCC..... .UCccC.... uUUCCUu... ...4...UC. ...4..uUCU .U.3....4. .3.3....3."), "1")
BANNER = symmetric(
    drawing(
        "nbbbbbb .qrrrrr .qyrrrr .qyrrrr .qyrrry .qyrrry .qyrryY .qyryYw .qyryYw .qyrryY .qyrrro .qyrrrr "
        ".qyrrrr .qyrrrr .qyrrrr .qyrrrq .qyrrq. .qyrq.. .qoq... .qq.... "
    )
)
NICHE = symmetric(drawing("...FHH .FHHkk .Hkkkk FHkkkk Fkkkkk Fkkkkk Fkkkkk Fkkkkk FkAAAA HHHHHH BBBBBB"))
CHAIN = drawing(".3. 3k2 .2. .3. 3k2 .2. .3. 3k2 .2. .3. 3k2 .2. 343 3k2 222")
SCONCE = drawing("3444432 .23321. ..bon.. ..bbn.. .23321. ..bn... ..bn... ..n....")


def slabs(labels, ramp, seed):
    """A stone for each label, worn and bevelled. `ramp` is the mortar and then four tones, from dark to light."""
    height, width = labels.shape
    mortar = (labels != moved(labels, -1, 0)) | (labels != moved(labels, 0, -1))
    mortar |= (moved(mortar, 1, 0) | moved(mortar, -1, 0)) & (moved(mortar, 0, 1) | moved(mortar, 0, -1))
    own = np.random.default_rng(seed).random(labels.max() + 1)[labels]
    tone = 1.6 + 0.9 * own + 0.9 * noise(width, height, (5, 4), seed) + 0.9 * moved(mortar, 0, 1)
    tone -= 0.7 * moved(mortar, 0, -1)
    return np.where(mortar, ramp[0], np.array(list(ramp))[np.clip(tone, 1, 4).astype(int)])


def courses(width, height, rows=64):
    """Labels for bricks in a running bond."""
    y, x = np.indices((rows, 64))
    return y // height * 16 + (x + y // height % 2 * width // 2) % 64 // width


def floors():
    labels = FLAGSTONES.view(np.uint32).repeat(8, 0).repeat(8, 1)
    stone = scatter(slabs(labels, "BDEFH", 2), CRACKS, 7, 1)
    damp = noise(64, 64, (14, 12), 5) + 0.25 * (stone == "B")
    moss = np.where(damp > 0.68, toned((damp - 0.68) * 2.4, "fgg", 0.9), swapped(stone, "BDEFH", "12233"))
    y, x = np.indices((64, 64))
    squares = y // 16 * 4 + x // 16
    marble = np.where((x // 16 + y // 16) % 2, slabs(squares, "BDEFH", 3), slabs(squares, "BBDEF", 4))
    planks = slabs(courses(32, 8), "nNNbb", 6)
    planks[(planks != "n") & (noise(64, 64, (40, 2), 2) > 0.7)] = "b"
    basalt = slabs(courses(16, 8), "ABDEF", 7)
    basalt[(basalt == "A") & (noise(64, 64, (12, 12), 8) > 0.66)] = "r"
    return {".": stone, "m": moss, "h": scatter(marble, CRACKS, 4, 2), "p": planks, "b": basalt}


def edge_distance(same):
    """For each pixel of a tile, how far it is from a neighbour that is not the same. `same` is 3 by 3."""
    others = np.argwhere(~same.repeat(16, 0).repeat(16, 1)) - 16
    spots = np.dstack(np.indices((16, 16)))[:, :, None]
    return abs(spots - others).max(3).min(2, initial=16)


def carpet(same):
    x, y = coordinates(16, 16)
    weave = np.where(abs(abs(x) + abs(y) - 6) < 1, "r", np.where(abs(x) + abs(y) < 2, "o", "q"))
    far = edge_distance(same)
    return np.where(far < 7, np.array(list(".nroyrq"))[np.minimum(far, 6)], weave)


def pool(same, column, row, step, ramp):
    """Water or lava, inside a kerb."""
    swell = sum(
        np.cos(2 * np.pi * (noise(32, 32, (26, 14), seed) * 1.1 + way * step / 4)) for seed, way in ((1, 1), (2, -1))
    )
    liquid = toned(0.45 + swell / 4.4, ramp, 0.4)[row % 2 * 16 :, column % 2 * 16 :][:16, :16]
    if not same[0, 1]:
        liquid[4:8] = np.array(list("BBA" + ramp[0]))[:, None]
    far = edge_distance(same)
    return np.where(far < 5, np.array(list(".BHFD"))[np.minimum(far, 4)], liquid)


def wall_face():
    face = scatter(slabs(courses(16, 6, 36), "ABDEF", 9)[:32], CRACKS, 3, 3)
    face[:3] = np.array(list("AkA"))[:, None]
    face[26:] = np.array(list("HFEDBA"))[:, None]
    face[27:31, ::16] = "B"
    return face


def wall_top(same):
    """Capstones where the rock ends, and darkness behind them."""
    far, (y, x) = edge_distance(same), np.indices((16, 16))
    top = np.array(list(".kHFFEEBA0k"))[np.minimum(far, 10)]
    joint = np.where(far == moved(far, 1, 0), x % 8 == 4, y % 8 == 4)
    return np.where(joint & (far > 1) & (far < 7), "D", top)


def shaded(floor, same):
    """With the shade that the walls above and beside it cast."""
    same = same.copy()
    same[2] = same[1]
    for depth in 6, 3:
        floor = np.where(edge_distance(same) < depth, swapped(floor, "HFEDBA321bNngrq", "FEDBAk210NnAfqP"), floor)
    return floor


def hangings():
    """What hangs on a wall, as high as its face."""
    shelf, random = blank(16, 32), np.random.default_rng(4)
    shelf[3:], shelf[3:, 1:15] = "n", "k"
    for top in 4, 13, 22:
        shelf[top - 1] = shelf[top + 8] = "b"
        for left in range(1, 15, 2):
            ramp, gap = random.choice(["qr", "du", "fg", "bo", "pv"]), random.integers(1, 4)
            shelf[top + gap : top + 8, left : left + 2] = list(ramp[::-1])
            shelf[top + gap + 1, left] = "y"
    return {
        "banner": paste(blank(16, 32), framed(BANNER, "A"), 0, 3),
        "niche": paste(paste(blank(16, 32), NICHE, 2, 9), SKULL, 5, 13),
        "chains": paste(paste(blank(16, 32), framed(CHAIN, "A"), 1, 3), framed(CHAIN[3:], "A"), 9, 3),
        "shelf": shelf,
    }


def standing(part):
    """In a tile of 16 by 48, outlined and on its shadow."""
    x, y = coordinates(16, 48)
    canvas = outlined(paste(blank(16, 48), part, 8 - part.shape[1] // 2, 45 - len(part)))
    return paste(np.where(np.hypot(x, (y - 19) * 1.7) < 8.5, "_", "."), canvas, 0, 0)


def pillar(height):
    cap = "FHHIIIIIIHHHFE FHIIIIIIIIHHFE EFHHHHHHFFFEED BDDEEEEEDDDBBA .ABBBBBBBBAAA. .DFHIIHHFFEDB."
    foot = ".DFHIIHHFFEDB. .BDEFFFEEDDBA. FHHIIIHHHHFFED EFFHHHFFFFEEDB DEEFFFEEEEDDBB BDDDDDDDDBBBAA"
    top = cap if height > 10 else "....HI........ ..FHIIH..HF... ..EHIIIHHHFD.."
    shaft = scatter(drawing("..DFHEIHEFDB.. " * height)[:, 2:12], CRACKS, height // 8, 1)
    return np.vstack([drawing(top), np.pad(shaft, ((0, 0), (2, 2)), constant_values="."), drawing(foot)])


def furniture():
    """The frames of each thing that stands on a cell, or hangs on a wall."""
    tomb = symmetric(
        drawing(
            "..FHHHH .FHIIII FHIHHHH FHHHHHy FHHHHHy FHHHyyY FHHHooy FHHHHHy FHHHHHy FHHHHHy FHHHHHo FHHHHHH "
            "FHHHHHH EFFFFFF ABBBBBB BDEEDEE BDEEDEE BDDDBDD ABBBBBB "
        )
    )
    barrel = symmetric(
        drawing(
            "..nbbbb .nboooo nbobbbb nboooob .nbbbbb 1233344 nbnbobo nbnbobo nbnbobo 1233344 nbnbobo nnnbnbb .nnnnnn"
        )
    )
    anvil = drawing(
        "344wwww44443. .23344443332. ...2233321... ....12321.... ...1233321... ..nbbooobbn.. ..nbnbobnbn.. "
        "..nbnbobnbn.. ..nnnnnnnnn.. "
    )
    wax = drawing(".....II.... .....IH.... II...IH.... IH...IH..II IH...IH..IH IHI.IIHI.IH HHHHHHHHHHH")
    candles = []
    for step in range(4):
        canvas = standing(wax)
        for number, (x, y) in enumerate([(3, 36), (8, 34), (12, 37)]):
            paste(canvas, drawings("y. .y\nYy yY\nwY Yw\nko ok")[(step + number) // 2 % 2], x, y)
        candles.append(canvas)
    torch = [paste(paste(blank(16, 48), framed(SCONCE), 4, 29), fire, 3, 15) for fire in flames(11, 16, 4)]
    still = {"pillar": pillar(26), "stump": pillar(6), "tomb": tomb, "barrel": barrel, "anvil": anvil}
    return {name: [standing(part)] for name, part in still.items()} | {"candles": candles, "torch": torch}


def throne():
    half = drawing(
        """
...............Y ..............yY ....Y........oyy ....y......ooyrR ...oyo...ooyyyor ...oyo.ooyyqqqqo ...oyooyyqqrrrrr
"""
        + "...oyonqqrrrrRrr ...oybnqrrrrrrrr ...oyonqrrRrrrrR ...oybnqrrrrrrrr " * 3
        + """
.HIIHonqqqqqqqqq HIwIIHqrrRRRRRRR IkIIkIqrRRRRRRRR HIkkIHqrrrrrrrrr .HIIHoqqqqqqqqqq .boyobyyyyyyyyyy .boyobooooboooob
.boyobnnnnnnnnnn FHHHHHHHHHHHHHHH EFFFFFFFFFFFFFFF BDDDDDDDDDDDDDDD
"""
    )
    return np.hsplit(paste(blank(32, 48), np.hstack([half, half[:, ::-1]]), 0, 46 - len(half)), 2)
