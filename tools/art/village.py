"""Four-way walkers in layers. Each drawing is seen from the front, the left and behind."""

import numpy as np
from paint import blank, drawings, outlined, paste

HEAD = drawings("""
...bbbbbb... ...bbbbbb... ...bbbbbb...
.bboooobbbb. .bbooobbbbb. .bboooobbbb.
bboobbbbbbbn bboobbbbbbbn bboobbbbbbbn
bbbbbSbbbbnn bbbbbbbbbbnn bbbbbbbbbbbn
bbSbSSSSbSbn .SbSSbbbbbnn bbbbbbbbbbnn
bSSSSSSSSSSn .SSSSSbbbnnn nbbbbbbbbnnn
sSSkSSSSkSSs .SkSSSbSsnnn snbbnbbnbnns
sSSkSSSSkSSs SSkSSSSSsnn. snnnnnnnnnns
.SRSSSSSSRs. .SSSRSSsnnn. .snnnnnnnns.
..ssSSSSss.. ..sSSSss.... ...ssssss...
""")
STANDING = drawings("""
..gGGssGGg.. ....GLGGg... ..gGGGGGGg..
.LGGLGGGGgG. ...GGLLGg... .LGGLLGGGgG.
.GgGGGGGGgg. ...GgGGgg... .GgGGGGGGgg.
.SgGGGGGggS. ...GgSSgg... .SgGGGGGggS.
.snnnyynnns. ...ynssnn... .snnnnnnnns.
..gGGGGGgg.. ...gGGGgg... ..gGGGGGgg..
...21..21... .....21..... ...21..21...
...21..21... .....21..... ...21..21...
..bbn..bbn.. ....bbn..... ...nn..nn...
""")
STEPPING = drawings("""
..gGGssGGg.. ....GLGGg... ..gGGGGGGg..
.LGGLGGGGgG. ...GGGLLGg.. .LGGLLGGGgG.
.GGgGGGGGgs. .sgGGGgGGS.. .GgGGGGGGgs.
..SSGGGGgg.. .ssGGGGgSS.. .SgGGGGGgg..
..ssnyynnn.. ...ynnnnn... .snnnnnnnn..
..gGGGGGgg.. ...gGGGggg.. ..gGGGGGgg..
...nn..21... .b.21..11n.. ...bb..21...
.......bbn.. ..bbn...nn.. .......nn...
""")
OTHER_STEP_FROM_THE_SIDE = drawings("""
....GLGGg...
...GLLGGg...
.SSGGgGGgs..
.SsggGGGgs..
...ynnnnn...
...gGGGggg..
.n.11..22b..
..nnn...bn..
""")[0]
HAIR = drawings("""
...oyyyyo... ...oyyyyo... ...oyyyyo...
.oyYYYYyyyo. .oyYYYyyyyo. .oyYYYYyyyo.
oyYYyyyyyyyo oyYYyyyyyyyo oyYYyyyyyyyo
yyyyyo.oyyyo yyyyyyyyyyoo yyyyyyyyyyyo
yyoo.....oyo oo.oyyyyyyoo yyyyyyyyyyoo
yo........oo .....oyyyyoo oyyyyyyyyyoo
y..........o ......oyyyoo oyyoyyyoyyoo
o..........o ......oyyooo oyyoyyyoyooo
o..........o .......yyoob ooyoyyooyoob
yo........oo .......oyoob boooRrrRooob
ob........bo ........oob. .bboorroobb.
............ .........b.. ....oyyo....
............ ............ .....ob.....
""")
HAT = drawings("""
....yYYYyo.... ....yYYYyo.... ....yYYYyo....
...yYYyyyyo... ...yYYyyyyo... ...yYYyyyyo...
...rRRRrrrq... ...rRRRrrrqR.. ...rRRqRrrq...
yYYYYYyyyyyyyo yYYYYYyyyyyryo yYYYYrYryyyyyo
.oyyyyyyyyoob. .ooooooooooob. .oyyyyyyyyoob.
""")
ARMOUR = drawings("""
.4w3....34w. ....4ww43... .4w344443w4.
4w434ww43443 ...44ww43... 4w434ww43443
.234ww44332. ...w43332... .234w444332.
...344433... ...43..32... ...344433...
""")


def walkers(paint):
    """Rows face down, left, right and up. Columns stand, step, stand and step on the other foot."""
    down, left, up = ([paint(view, column) for column in range(4)] for view in range(3))
    return np.block([down, left, [cell[:, ::-1] for cell in left], up])


def body(view, column):
    other_step = OTHER_STEP_FROM_THE_SIDE if view == 1 else STEPPING[view][:, ::-1]
    trunk = [STANDING[view], STEPPING[view], STANDING[view], other_step][column]
    return outlined(paste(blank(16, 24), np.vstack([HEAD[view], trunk]), 2, 4 + column % 2))


def worn(views, top, line=outlined):
    """A layer that bobs with the body."""
    left = 8 - views[0].shape[1] // 2
    return walkers(lambda view, column: line(paste(blank(16, 24), views[view], left, top + column % 2)))


def sheets():
    return {
        "villager": walkers(body),
        "villager_hair": worn(HAIR, 4, lambda cell: cell),
        "villager_hat": worn(HAT, 2),
        "villager_armour": worn(ARMOUR, 14, lambda cell: cell),
    }
