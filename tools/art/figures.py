"""Side-view people: a drawn head on a posed skeleton, facing right."""

from typing import NamedTuple

import numpy as np
from paint import blank, drawing, drawings, grown, moved, outlined, paste

RUNNER_HEAD, KNIGHT_HEAD, BRAWLER_HEAD = drawings("""
.............. ...rRRR....... ..............
....o..oo..... .rrRRrrR...... ...p..p.p.....
..o.oyooyyo... rrRrq.yo...... ...ppvpvpv.p..
..ooyyyyyyyoo. rrq.34ww44.... .pppvvvvvvvvpp
.oooyyoyyyyyoo rq.34www4444.. ..pppppvppppvp
oboooooooooyo. q.2344w44444w. .Ypppppppppppp
.booooobSooSoo ..23344444444. Y.yyyyYYYYYYy.
bbbooobSSSoSS. ..2oyyyyyyyyY. .yopppsSSSSSS.
.bbSsbSSkSSkS. ..23343sksskS. y.ppSspSkkSkk.
..bSssSSkSSkS. ..23343SkSSkS. ...pSssSSkSSk.
..nbbsSRSSSSS. ..22334SSSSSS. ...ppsSSSSSSS.
....nssSSSqS.. ...22334SSsS.. ....pssSSqqS..
......sssSS... .....2233sS... ......sssSS...
""")
SCARVES = drawings("""
Rr....... ......... ...RR....
.rRR..RRr ..RRr..Rr .RRrrRRRr
..rrRRrrq RRrrRRRrq Rrq..rrrq
....rq... rq...rq.. .........
""")


class Costume(NamedTuple):
    """Each part's ramp is three letters: in shadow, plain and lit."""

    head: np.ndarray
    chest: str
    belt: str
    sleeve: str
    forearm: str
    hand: str
    thigh: str
    shin: str
    shoe: str
    fist: float = 1.3


class Pose(NamedTuple):
    """Degrees forward from straight down, for each limb's upper and lower bone."""

    near_leg: tuple[int, int]
    far_leg: tuple[int, int]
    near_arm: tuple[int, int]
    far_arm: tuple[int, int]
    lean: int = 0
    lift: int = 0
    lunge: int = 0

    def other_side(self):
        return Pose(self.far_leg, self.near_leg, self.far_arm, self.near_arm, *self[4:])


RUNNER = Costume(RUNNER_HEAD, "duU", "ddd", "uUC", "sSS", "sSS", "123", "123", "qrR")
KNIGHT = Costume(KNIGHT_HEAD, "duU", "nby", "34w", "234", "nbo", "123", "234", "nbo", 1.5)
BRAWLER = Costume(BRAWLER_HEAD, "gGL", "nby", "sSS", "sSS", "qrR", "duU", "duU", "34w", 2.3)

STRIDE = [
    Pose((55, 25), (-35, -85), (-80, -25), (55, 135), lean=18, lift=2),
    Pose((30, -20), (-5, -100), (-35, 45), (10, 95), lean=20),
    Pose((-30, -50), (85, -5), (25, 115), (-70, -5), lean=16, lift=1),
]
STEP = [
    Pose((32, 22), (-22, -38), (-25, 35), (30, 60), lean=4),
    Pose((22, -8), (-12, -62), (-12, 45), (15, 40), lean=6),
    Pose((-6, -8), (38, -28), (10, 65), (-12, 10), lean=4),
]
FIGHTER = {
    "idle": [
        (320, Pose((-20, -22), (30, 10), (5, 70), (20, 45))),
        (160, Pose((-8, -42), (48, -4), (5, 75), (22, 50))),
        (320, Pose((-8, -42), (48, -4), (2, 62), (18, 40), lean=6)),
        (160, Pose((-20, -22), (30, 10), (2, 60), (18, 40), lean=6)),
    ],
    "walk": [(100, pose) for pose in STEP + [pose.other_side() for pose in STEP]],
    "jump": [
        (150, Pose((-12, -22), (70, -5), (-45, 20), (110, 150), lean=-4)),
        (170, Pose((55, -50), (85, -15), (-20, 60), (80, 110), lean=8, lift=3)),
        (200, Pose((5, -35), (35, 12), (-85, -110), (85, 120), lean=4)),
    ],
    "attack": [
        (140, Pose((-5, -35), (35, 15), (-95, -150), (50, 80), lean=-12, lunge=-1)),
        (50, Pose((-25, -35), (45, 5), (85, 120), (10, 40), lean=10, lunge=1)),
        (130, Pose((-40, -60), (65, 0), (80, 88), (-60, -30), lean=26, lunge=3)),
        (110, Pose((-25, -50), (55, -5), (35, 55), (-30, 0), lean=16, lunge=2)),
    ],
}
BRAWL = [
    Pose((-15, -25), (30, 8), (5, 115), (65, 135), lean=4),
    Pose((-5, -45), (48, -8), (10, 110), (62, 125), lean=10),
    Pose((-15, -40), (40, 0), (-65, 50), (70, 120), lean=-6),
    Pose((-40, -55), (55, 0), (90, 90), (-25, 70), lean=24, lunge=3),
    Pose((95, -5), (0, -10), (-35, 60), (60, 140), lean=-10),
    Pose((105, 105), (-8, -12), (-60, -10), (120, 165), lean=-26, lunge=2),
]


def reach(start, degrees, length):
    turn = np.radians(degrees)
    return start + length * np.array([np.sin(turn), np.cos(turn)])


def limb(root, angles, length):
    joint = reach(root, angles[0], length)
    return [np.rint(point) for point in (root, joint, reach(joint, angles[1], length))]


def bone(canvas, start, end, radius, ramp):
    """Paint a rounded bar, lit from above."""
    spots, along = np.dstack(np.indices(canvas.shape)[::-1]) - start, end - start
    share = np.clip(spots @ along / max(along @ along, 1), 0, 1)
    mask = np.linalg.norm(spots - share[:, :, None] * along, axis=2) <= radius
    canvas[mask] = ramp[1]
    canvas[mask & ~moved(mask, -1, 1)] = ramp[2]
    canvas[mask & ~moved(mask, 1, -1)] = ramp[0]


def leg_bones(costume, joints, shin_angle):
    hip, knee, ankle = joints
    toe = np.rint(reach(ankle, 90 + (shin_angle if abs(shin_angle) > 42 else 0), 2))
    return [(hip, knee, 1.9, costume.thigh), (knee, ankle, 1.3, costume.shin), (ankle, toe, 1.3, costume.shoe)]


def arm_bones(costume, joints):
    shoulder, elbow, hand = joints
    sleeve = (shoulder, elbow, 1.4, costume.sleeve)
    return [(elbow, hand, 1.1, costume.forearm), sleeve, (hand, hand, costume.fist, costume.hand)]


def overlay(canvas, bones, far=False):
    """Paint bones as one part: in shadow if on the far side, else with a line where it covers the rest."""
    part = blank(*canvas.shape[::-1])
    for start, end, radius, ramp in bones:
        bone(part, start, end, radius, ramp[0] * 2 + ramp[1] if far else ramp)
    ink = part != "."
    if not far:
        canvas[(moved(ink, 0, 1) | moved(ink, 1, 0)) & grown(ink) & (canvas != ".")] = "k"
    canvas[ink] = part[ink]


def figure(costume, pose, width, height, scarf=None):
    """The picture, with its feet on the bottom edge, and where its near hand is."""
    hip = np.array([width // 2 - 1 + pose.lunge, 24])
    chest, neck = (np.rint(reach(hip, 180 - pose.lean, length)) for length in (5, 7))
    near_arm, far_arm = limb(chest - (1 - pose.lunge, 0), pose.near_arm, 4), limb(chest - (-1, 0), pose.far_arm, 4)
    canvas = blank(width, 48)
    overlay(canvas, arm_bones(costume, far_arm), far=True)
    overlay(canvas, leg_bones(costume, limb(hip, pose.far_leg, 4.5), pose.far_leg[1]), far=True)
    overlay(canvas, leg_bones(costume, limb(hip, pose.near_leg, 4.5), pose.near_leg[1]))
    bone(canvas, hip - (0, 2), chest, 3.1, costume.chest)
    paste(canvas, drawing("{0}{0}{1}{1}{1}{2}{1}".format(*costume.belt)), *(hip - (3, 0)))
    paste(canvas, costume.head, *(neck - (7, 12)))
    if scarf is not None:
        paste(canvas, scarf, *(neck - (12, 1)))
        paste(canvas, drawing("rRRr... qrrRRRr"), *(neck - (3, 0)))
    overlay(canvas, arm_bones(costume, near_arm))
    top = np.nonzero(canvas != ".")[0].max() + 2 + pose.lift - height
    return moved(outlined(canvas), 0, -top)[:height], near_arm[2] - (0, top)


def runner():
    poses = STRIDE + [pose.other_side() for pose in STRIDE]
    return np.hstack([figure(RUNNER, pose, 32, 32, SCARVES[n % 3])[0] for n, pose in enumerate(poses)])


def brawler():
    """Each pose cut as closely as keeps the stance in the middle, with a pixel between them."""
    strip = []
    for pose in BRAWL:
        picture, _ = figure(BRAWLER, pose, 48, 32)
        _, columns = np.nonzero(picture != ".")
        side = min(columns.min(), 47 - columns.max())
        strip += [picture[:, side : 48 - side], blank(1, 32)]
    return np.hstack(strip[:-1])


def sheets():
    return {"runner": runner(), "brawler": brawler()}
