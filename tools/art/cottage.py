"""The adventure's 16x16 tiles, of a cottage inside and out, and its nine-slice panel."""

import numpy as np
from paint import blank, coordinates, drawing, noise, outlined, paste, puffs, scatter, symmetric

TUFTS = [drawing("g.g .g."), drawing("L.L.L .L.L."), drawing(".L L.")]
FLOWERS = [drawing(".w. wyw .w. .g."), drawing(".V. VYV .V. .g.")]
WINDOW = drawing("""
nnnnnnnnnn nccCnCCUUn ncCCnCUUUn nnnnnnnnnn nCCUnUUUun nCUUnUUuun nnnnnnnnnn
""")
FLOWER_BOX = drawing(".RgwgVgRgwg. gGgRgGwgGgVg nbooooooobbn .nnnnnnnnnn.")
DOOR = symmetric(
    drawing("""
...nnnn ..nbobo .nbobob nbobnob nbobnob n222222 nbobnob nbobnob nbobnob nbobnob n222222 nbobnob nbbbnbb 3444444
""")
)
BARREL = drawing("""
...nbbbbbn... .nboooooobbn. nboYoooooobbn nbboooooobbnn n3nbbbbbbnn2n nb43333222bnn nbobobobnbbnn
nbobobobnbbnn n3obobobnbb2n nb43333222bnn .nbbobobnbnn. ...nnnnnnn...
""")
TABLE = drawing("""
.......ww..... .oooooow4oooo. oooRRoo44oooob oo4rr4ooooooob ooo44oooooooob oooooooooooobb bbbbbbbbbbbbbn
nnnnnnnnnnnnnn .bn........bn. .bn........bn. .nn........nn.
""")
FIRE = drawing("....R... ..R.oR.. .RooyoR. .RoyYyoR RoyYYYoR nbbnnbbn")


def grass(seed, parts=TUFTS, count=2):
    canvas = blank(16, 16, "G")
    canvas[1:-1, 1:-1] = scatter(blank(14, 14, "G"), parts, count, seed)
    return canvas


def flowers():
    return paste(paste(grass(5, count=1), FLOWERS[0], 2, 2), FLOWERS[1], 10, 9)


def path():
    x, _ = coordinates(16, 16)
    edge = 8.2 - abs(x) - 2.2 * noise(16, 16, (5, 5), 1)
    sand = scatter(blank(16, 16, "S"), [drawing("s"), drawing("w"), drawing("ss")], 4, 2)
    return np.select([edge > 1, edge > 0, edge > -0.8], [sand, "s", "g"], "G")


def bush():
    return outlined(puffs(16, 16, [(-3, 2, 4.4), (3, 2, 4.4), (0, -2, 5.4), (0, 3, 4.2)], "fgGL", 0.4), "f")


def fence():
    canvas = blank(16, 16)
    canvas[[5, 10]], canvas[[6, 11]], canvas[[7, 12]], canvas[14] = "o", "b", "n", "g"
    post = drawing(".nn. nYon" + " nobn" * 10 + " .nn.")
    return paste(paste(canvas, post, 2, 2), post, 10, 2)


def house():
    """Three tiles by three. The middle column repeats."""
    canvas, (rows, columns) = blank(48, 48), np.indices((48, 48))
    across, down = (columns + rows // 5 % 2 * 4) % 8, rows % 5
    shingles = np.select([(down == 4) | (across == 0), (down == 0) & (across < 5)], ["q", "R"], "r")
    canvas[30:47, 4:44] = "Y"
    canvas[32:34, 4:44], canvas[43:47, 4:44] = "s", np.where((columns + rows // 2 * 2) % 4, "3", "2")[43:47, 4:44]
    canvas[32:47, [4, 42]], canvas[32:47, [5, 43]] = "b", "n"
    roof = (rows >= 3) & (rows < 32) & (abs(columns - 23.5) < 17 + rows / 4.6)
    canvas = np.where(roof, np.select([rows < 5, rows == 5, rows > 29], ["R", "q", "n"], shingles), canvas)
    return outlined(canvas)


def planks():
    rows, columns = np.indices((16, 16))
    seams = (rows % 4 == 3) | ((columns + rows // 4 * 5) % 16 == 0)
    return np.where(seams, "n", scatter(blank(16, 16, "b"), [drawing("sss"), drawing("ss")], 3, 3))


def wall():
    canvas = np.where(np.indices((16, 16))[1] % 4 == 1, "s", "S")
    canvas[[0, 11, 15]], canvas[1], canvas[12], canvas[13:15] = "n", "s", "o", "b"
    return canvas


def shelves():
    canvas = blank(16, 16, "n")
    canvas[[0, 7, 14], 1:15], canvas[1:15, [1, 14]] = "o", "b"
    for top, books in (2, "rRdU.yggvVw4"), (9, "UuyorrwG.gVv"):
        for x, color in enumerate(books):
            paste(canvas, blank(1, 5 - x // 2 % 2, color), x + 2, top + x // 2 % 2)
    return canvas


def hearth():
    rows, columns = np.indices((16, 16))
    canvas = np.where((rows % 3 == 2) | ((columns + rows // 3 * 2) % 4 == 0), "2", "3")
    canvas[3], canvas[4], canvas[7:, 3:13], canvas[6, 4:12], canvas[15] = "o", "n", "k", "k", "4"
    return paste(canvas, FIRE, 4, 9)


def bed():
    canvas = blank(16, 32)
    canvas[1:30, 1:15], canvas[[1, 27], 1:15], canvas[4:13, 2:14], canvas[5:9, 4:12] = "b", "o", "4", "w"
    canvas[11:13, 2:14] = "w"
    canvas[13:27, 2:14] = np.where((np.indices((14, 12)) // 3).sum(axis=0) % 2, "u", "U")
    return outlined(canvas)


def rug():
    x, y = coordinates(32, 32)
    rings = (np.hypot(x, y * 1.35) / 2.6).astype(int)
    return np.array(list("yRrYrq."))[rings.clip(max=6)]


def panel():
    """A gilt frame, 5 pixels deep."""
    corner = drawing("""
    ..kkkkkk .kYyyyyy kYyooooo kyok0000 kyo01111 kyo01111 kyo01111 kyo01111
    """)
    top = np.hstack([corner, corner[:, ::-1]])
    return np.vstack([top, top[::-1]])


def cut(picture):
    return [cell for row in np.vsplit(picture, len(picture) // 16) for cell in np.hsplit(row, row.shape[1] // 16)]


def sheets():
    """The ground comes first, and then what is solid, in the order of the example's legend."""
    home = cut(house())
    door = paste(home[7].copy(), DOOR, 1, 2)
    window = paste(paste(home[7].copy(), WINDOW, 3, 2), FLOWER_BOX, 2, 8)
    mat = paste(planks(), np.pad(blank(10, 6, "y"), 1, constant_values="o"), 2, 4)
    carpet = [paste(planks(), part, 0, 0) for part in cut(rug())]
    ground = [blank(16, 16, "G"), grass(1), flowers(), path(), door, planks(), mat, *carpet]
    outside = [bush(), fence(), *home, window]
    furniture = [outlined(paste(blank(16, 16), each, 1, 2)) for each in (BARREL, TABLE)]
    inside = [blank(16, 16, "k"), wall(), paste(wall(), WINDOW, 3, 3), shelves(), hearth(), *furniture, *cut(bed())]
    tiles = [*ground, *outside, *inside]
    return {"cottage": np.block([tiles[start : start + 8] for start in range(0, len(tiles), 8)]), "panel": panel()}
