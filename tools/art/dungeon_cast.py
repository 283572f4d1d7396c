"""The dungeon's heroes, foes and king, who all face right."""

import numpy as np
from paint import blank, coordinates, drawing, drawings, moved, outlined, paste, rgba, swapped, symmetric, toned

import flipcel as fc

KNIGHT_HEAD, RANGER_HEAD = drawings("""
..rRRRr..... ............
.rRRrrRr.... ....gGGG....
rRrq..yo.... ..ggGLLGG...
rq..34ww4... .gGGGLGGGG..
q..34www444. gfgGGGGGGGG.
..2344w4444w f.gGGoyyYoG.
..23oyyyyYYy ..gGoySSySyo
..2343kkkkkk ..gGoSSkSSk.
..2334kkckkc ..fgoSSkSSk.
..223344k44. ..fgosSSSSS.
...22333k3.. ...foosSSs..
""")
KNIGHT_CHEST, RANGER_CHEST = drawings("""
4w4uUUU4. bobgGGGb.
343uUyU3. nbngGLGn.
.23duUu.. .sSfgGg..
.nnbbyb.. .nnbbyb..
.duudUu.. .fggfGg..
""")
CAPES = drawings("""
.....rR .....rR ....rRR ..RRrRR
....rRr ....rRr ..rRRrr RRrrRrr
....rRq ...rRrq rRRrrrq .rrrrqq
...rRrq ..rRrrq .rrrqq. ..qq...
...rrqq .rRrrq. ..qq... .......
...rrq. .rrqq.. ....... .......
...qq.. ....... ....... .......
""")
LEGS = drawings("""
..23.34... .23...34.. ...2334... ...342.... ..34..23.. ...3423... ...234....
..23.34... 23.....34. .b23.34... ...3423... .34....23. .o34.23... ...2334...
..nb.bo... nb.....boo .n...bo... ...bo.nb.. bo.....nbb .b...nb... ...nb.bo..
..nbbboo.. .......... .....boo.. ...boo.... .......... .....nbb.. ...nbb....
""")
SKELETON = drawing("""
..HIIII.... .HIwwwII... .HIwwwwII.. .HIkkIkkI.. .HIkRIkRI.. .FHIIkIII.. ..FIkIkI...
...FHH..... .HFIIIIF..4 .I.kHHk.H.4 .H.IIII.Hb3 ...FHHF..n.
""")
SHINS = drawings("""
..H..I.. ...HI... ..I..H.. ...IH...
.H....I. ..H.I... .I....H. ..I.H...
.HH...II ....II.. .II...HH ....HH..
""")
BRUTE = drawing("""
.I..........I... .IH..23332.HI... ..IH23444332I... ...123w44333.... ...1233333332... ...12kkkkkkk2...
...12kkRkkRk2... .232123kkkk32... 23432123k332yoy. 2333211122yqrrqy 1221qrrrq1orRRro .11qrRrrq1orIIro
.HI1qrrrq1orIIro .HH1nbbyb1oqrrqo ...1qrqrq1.oqqo. ...1q1.1q1..oo..
""")
BATS = drawings("""
v......... .......... .......... ..........
Vv........ .......... .......... ..........
vVv....v.. .......v.. .......v.. ..vv...v..
pvVv...vvv ..vVVv.vvv .......vvv .vVVVv.vvv
.pvvVvpvYv vVVvvVpvYv ....vVpvYv vvpvvVpvYv
..p.pvppvv vpvpvpppvv ..vVVvppvv v..p.pppvv
.......pwp p..p...pwp .vVvpp.pwp .......pwp
........pp ........pp .Vvp....pp ........pp
.......... .......... .vp....... ..........
""")
WRAITH = drawing("""
..vv.......... ...pvvVV....Vc ...pvvvVV..VwV ..pvvkkkkV..V. ..pvkkkkkk..b. ..pvkkckck..b. ..ppvkkkkv..b.
.Pppvvkkvv..b. .PppvoyovvvIb. PPppvvyvvppHb. PPppvpovpp..b. .Pppvpovvp..b. .PPpvpovpp..b.
""")
RAGS = drawings("""
Pppvpovvp. Pppvpovpp.
Pp.vp.vp.. .Ppv.pv.p.
P..p..p... ..p...p...
""")
KING_HEAD = symmetric(
    drawing("""
.........Y .Y...Y...y .y...y..yY .yo.oyo.yy .oyoyYyoyr .oyyyyyyrR .booooooor ..FHHHHHHH .FHIIwwwww .FIIwwwwww
.FIkkkIwww .FIkkkkkIw .FIkkcCkIw .FHkkCUkII .FHIkkkIIk ..FHIIIIkk ...FFHIIII ....FIkIkI ....Fkkkkk ....FHkIkI
.....FHIII
""")
)
PAULDRON = drawing("..I...I.... ..HI..HI... I.oHyyyHy.. HIoyYYYyyo. .oyYyyyyyoo .oyyoooooob oobbbbbbbb.")
CLAW = drawing(".HIIH. HIwwIH HIIIIH I.I.IH I.I.I. H.H.H.")


def atlas(clips, pivot=(0.5, 0.5), once=()):
    """A sheet from {name: (ms, pictures)}."""
    sheet = fc.Sheet([rgba(picture) for _, pictures in clips.values() for picture in pictures], pivot=pivot)
    numbers = iter(range(len(sheet)))
    for name, (ms, pictures) in clips.items():
        sheet.add_clip(name, [next(numbers) for _ in pictures], ms=ms, repeat=1 if name in once else None)
    return sheet


def grounded(picture, radius):
    """Outlined, over a shadow that lies four pixels above the picture's foot."""
    x, y = coordinates(*picture.shape[::-1])
    shadow = np.where(np.hypot(x, (y - len(picture) / 2 + 4) * 2.4) < radius, "_", ".")
    return paste(shadow, outlined(picture), 0, 0)


def sword(canvas, x, y, degrees):
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    across = np.array([-along[1], along[0]])
    strokes = [(step, side, letter) for side, letter in ((0.8, "3"), (0, "w")) for step in np.arange(2, 11 - side, 0.5)]
    for step, side, letter in [*strokes, *((1.5, side, "y") for side in (-1.6, -0.8, 0, 0.8, 1.6)), (0, 0, "S")]:
        column, row = np.rint((x, y) + step * along + side * across).astype(int)
        canvas[row, column] = letter


def hero(head, chest, cloth):
    def pose(legs, cape, bob=0, lean=0, blade=-60):
        canvas = paste(blank(40, 32), swapped(CAPES[cape], "qrR", cloth), 10 + lean, 19 + bob)
        paste(canvas, LEGS[legs], 15, 24)
        paste(canvas, chest, 16 + lean // 2, 19 + bob)
        paste(canvas, head, 13 + lean, 8 + bob)
        sword(canvas, 24 + lean, 22 + bob, blade)
        return grounded(canvas, 7)

    strides = zip(range(1, 7), (2, 3, 2, 1, 2, 3), (-1, 1, 0, -1, 1, 0), strict=True)
    fallen = paste(blank(40, 32), np.rot90(paste(paste(blank(12, 20), chest, 3, 11), head, 0, 0)), 11, 17)
    clips = {
        "idle": (180, [pose(0, 0), pose(0, 0, 1), pose(0, 1, 1, blade=-55), pose(0, 1, blade=-55)]),
        "run": (75, [pose(legs, cape, bob, 1, -45 + 8 * bob) for legs, cape, bob in strides]),
        "slash": ([40, 50, 120], [pose(0, 1, 0, -1, -100), pose(1, 3, 1, 2, 0), pose(1, 2, 1, 2, 35)]),
        "dash": (200, [pose(4, 3, 1, 3, 10)]),
        "fallen": (1000, [grounded(paste(fallen, LEGS[0].T[:7], 27, 20), 11)]),
    }
    sheet = atlas(clips, (0.5, 28 / 32), once=("slash", "dash"))
    sheet.add_box("feet", (16, 23, 8, 6))
    sheet.add_box("body", (17, 17, 6, 10))
    return sheet


def skeleton(step):
    canvas = paste(blank(24, 28), SHINS[step], 7, 21)
    return grounded(paste(canvas, SKELETON, 7, 9 + (step + 1) % 2), 6)


def brute(step):
    canvas = paste(blank(24, 28), swapped(LEGS[(1, 2, 4, 5)[step]], "nbo34", "12312"), 6, 20)
    return grounded(paste(canvas, BRUTE, 4, 4 + (step + 1) % 2), 8)


def bat(step):
    return grounded(paste(blank(24, 28), symmetric(BATS[step]), 2, (8, 7, 5, 6)[step]), 4)


def wraith(step):
    canvas = paste(blank(24, 28), RAGS[step % 2][:, :: 1 if step < 2 else -1], 7, 17 + (0, 1, 1, 0)[step])
    return grounded(paste(canvas, WRAITH, 5, 4 + (0, 1, 1, 0)[step]), 5)


def slime(step):
    (x, y), (wide, high, hop) = coordinates(24, 28), [(7.5, 7, 0), (6, 10, 0), (5.5, 10, 3), (6.5, 9, 1)][step]
    across, up = x / wide, (10.5 - y - hop) / high
    inside = (across**2 + np.where(up > 0.3, (up - 0.3) / 0.7, (0.3 - up) / 0.5) ** 2 < 1) & (up > 0)
    canvas = np.where(inside, toned(0.3 + 0.55 * up - 0.15 * across, "fgGGL", 0.4), ".")
    top = 24 - hop - high
    paste(canvas, drawing(".ww w.."), 8, top + 2)
    return grounded(paste(canvas, drawing("kk.kk kY.kY"), 11, top + high // 2), 7)


def king(step, raised=0):
    (x, y), sway = coordinates(64, 68), step * np.pi / 3
    bob = round(1.4 * np.sin(sway))
    fold = x + np.sin(y / 5 - sway) * np.clip(y + 6, 0, None) / 16
    robe = (abs(fold) < 11 + (y + 8) * 0.22) & (y > -9) & (y < 21 + 3 * np.sin(fold * 1.1 + sway))
    canvas = np.where(robe, toned(0.5 + 0.25 * np.cos(fold * 0.9) - x / 70 - y / 110, "PPppv", 0.5), ".")
    canvas[robe & (abs(fold) < 5.5)] = "o"
    canvas[robe & (abs(fold) < 4.5)] = "q"
    paste(canvas, symmetric(drawing("kkkH IIHI kkkH HIII kkkC kHCc kkkC kkHI kkkH")), 28, 29)
    for side, left in (1, 15), (-1, 37):
        paste(canvas, PAULDRON[:, ::side], left, 22)
        paste(canvas, CLAW[:: -1 if raised else 1, ::side], 28 - side * (17 + raised // 4), 37 - raised - bob)
    return grounded(moved(paste(canvas, KING_HEAD, 22, 6 - raised // 9), 0, bob), 15)


def atlases():
    breeds = {"skeleton": (130, skeleton), "slime": (140, slime), "bat": (70, bat), "brute": (170, brute)}
    breeds["wraith"] = 170, wraith
    walks = {name: (ms, [draw(step) for step in range(4)]) for name, (ms, draw) in breeds.items()}
    foes = atlas(walks, (0.5, 24 / 28))
    foes.add_box("feet", (8, 19, 8, 6))
    foes.add_box("body", (7, 12, 10, 12))
    spell = [king(step, raised) for step, raised in enumerate((6, 14, 20, 22, 22, 8))]
    boss = atlas({"idle": (120, [*map(king, range(6))]), "cast": (130, spell)}, (0.5, 64 / 68), once=["cast"])
    boss.add_clip("cast", marks={"fire": [5]})
    boss.add_box("body", (20, 24, 24, 38))
    ranger_parts = [swapped(part, "fgGLoyY", "duUC4ww") for part in (RANGER_HEAD, RANGER_CHEST)]
    knight, ranger = hero(KNIGHT_HEAD, KNIGHT_CHEST, "qrR"), hero(*ranger_parts, "duU")
    return {"knight": knight, "ranger": ranger, "foes": foes, "king": boss}
