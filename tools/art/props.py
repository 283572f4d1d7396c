"""Small things and creatures."""

import numpy as np
from paint import blank, drawing, drawings, framed, outlined, paste, puffs, symmetric

SWORD = drawing("""
.....YY...........
.....Yy...........
.....yywwwwwwwwww.
yobobyR4444444wwww
.....yy3333333333.
.....yo...........
.....oo...........
""")
COIN = symmetric(
    drawing("""
    .....YY ...YYyy ..Yyobb .Yyoooo .YooooY YyooooY YyoYYYw
    YyooYYY YyoooYY .yooYYo .yyoYoo ..oyyoo ...ooyy .....oo
    """)
)
DUCK = drawing("""
...........wwww.....
..........wwwwww....
.........4wwwwwww...
.........4wwwwkww...
.........4wwwwkwyyy.
.........44wwRwwoooo
..........44wwww....
w..........4uUU.....
ww....wwww.uUUUU....
4wwwwwwwwwwwwwUw....
4www4wwwwww4wwuww...
.4ww34wwwww4wwwww...
.44ww344443wwwwww...
..444w3333wwwww4....
...34444444ww44.....
.....333444443......
""")
DUCK_LEGS = drawings("""
..b....o.... ....o.b..... ..o....b....
bb......o.oy ....o.bbb... oo......b.bb
.b.......oo. ....ooyy.... .o.......bb.
""")
GHOST = drawings("""
..wwww.. ........ ..wwww.. ..wwww..
.wwwwww. ..wwww.. .wwwwww. .wwwwww.
4wwkwwk. .wwwwww. 4wwkwwk. 4wwwwww.
4wwkwwkw 4wwkwwk. 4wwkwwkw 4wkkwkkw
4wVwwwww 4wwkwwkw 4wVwwwww 4wVwwwww
44wwwww. 4wVwwwww 44wwwww. 44wwwww.
3444ww4. 344wwww. 3444ww4. 3444ww4.
3.34.44. .33.44.4 .3.34.4. 3.34.44.
""")
SLIME = drawings("""
........ ........ ...LL... ..GLLG.. ........
........ ........ ..GYLG.. .GYLLLG. ........
...LL... ........ ..GLLG.. .GLkLkG. ........
.GYLLLG. ..GLLG.. .GLkLkG. .GGkGkG. ........
GGLkLkGG .GYLLLG. .GGkGkG. .gGGGGg. ........
GGGkGkGG GGLkLkGG .GGGGGG. ..gggg.. .GYLLLG.
gGGGGGGg GGGkGkGG .gGGGGg. ........ GGkkGkkG
.gggggg. gggggggg ..gggg.. ........ gggggggg
""")
BUTTERFLY = drawings("""
ww.. .w.. ..w. .w..
w4w3 .ww3 ..w3 w4w3
4ww2 .4w2 ..42 .ww2
.442 ..42 ..42 .442
4w.2 .4w2 ..32 .w.2
.3.. ..3. .... .3..
""")


def coin():
    """Half a turn. The face narrows about the middle while the rim comes into view."""
    frames = []
    for width, rim in [(13, 0), (11, 1), (9, 2), (7, 2), (3, 2), (0, 2), (3, -2), (7, -2), (9, -2), (11, -1)]:
        face = COIN[:, ((np.arange(width) + 0.5) * 13 / max(width, 1)).astype(int)]
        shape = face if width else drawing(".o. " + "ooo " * 12 + ".o.")[:, 1:]
        edge = np.where(shape != ".", np.array(list("oyYYyoooobbbbb" if rim > 0 else "oooobobobbbbbb"))[:, None], ".")
        frame, left = blank(16, 16), (15 - shape.shape[1] - abs(rim)) // 2
        for step in range(abs(rim) + 1):
            paste(frame, edge, left + step, 1)
        frames.append(outlined(paste(frame, face, left + max(-rim, 0), 1), "n"))
    return np.hstack(frames)


def walker():
    """A duck going right above one going left, on a sheet that three columns and two rows do not divide."""
    sheet = blank(74, 49)
    for column, legs in enumerate(DUCK_LEGS):
        duck = paste(blank(24, 24), legs, 5, 20)
        duck = outlined(paste(duck, DUCK, 2, 5 - column % 2))
        paste(paste(sheet, duck, 74 * column // 3, 0), duck[:, ::-1], 74 * column // 3, 25)
    return sheet


def cells():
    return np.vstack([np.hstack([*row, blank(8 * (8 - len(row)), 8)]) for row in (GHOST, SLIME)])


def butterfly():
    return np.hstack([np.pad(symmetric(half), ((1, 1), (0, 1)), constant_values=".") for half in BUTTERFLY])


def dust():
    clouds = [
        [(0, 3, 2)],
        [(-2, 2.5, 2.4), (1.5, 2, 3)],
        [(-3, 1.5, 2.4), (2.5, 2, 2), (0, 0, 2.8)],
        [(-3.5, 0, 1.7), (3.5, 1, 1.3), (0, -2, 2)],
        [(-4.5, -1.5, 0.8), (4.5, 0.5, 0.8), (0, -4, 1.2)],
    ]
    return np.hstack([puffs(12, 12, balls, "4ww") for balls in clouds])


def sheets():
    return {"sword": framed(SWORD), **{draw.__name__: draw() for draw in (coin, walker, cells, butterfly, dust)}}
