"""Frames of different sizes from a list of rectangles, with the feet lined up, mirrored when going left."""

import flipcel as fc

RECTS = [(0, 2, 20, 30), (21, 1, 24, 31), (46, 2, 20, 30), (67, 3, 36, 29), (104, 1, 20, 31), (125, 2, 26, 30)]

sheet = fc.load("art/brawler.png", rects=RECTS, pivot=(0.5, 1))
sheet.add_clip("guard", [0, 1], ms=260)
sheet.add_clip("shuffle", [0, 1, 2, 1], ms=110)
sheet.add_clip("combo", [2, 3, 0, 4, 5, 4], ms=[90, 170, 70, 80, 220, 80])

stage = fc.Stage(160, 90, title="brawler")
stage.add_background(fc.load("art/bricks.png", grid=(1, 1)), tint="#ffd0a8")
stage.add_rect(160, 16, "#57303a", x=80, y=82)
brawler = stage.add(sheet, "guard", x=60, y=77)
stage.add_text("← → step   Space kicks", x=4, y=2, outline="black")
stage.keys.bind("kick", "space", "pad_a")
stage.add_touch_controls("left", "right", "kick")


def update(dt: float) -> None:
    if stage.keys.pressed("kick"):
        brawler.play_once("combo")
    dx = 0 if brawler.clip == "combo" else stage.keys.axis("left", "right")
    brawler.x = min(max(brawler.x + 45 * dx * dt, 12), stage.width - 12)
    brawler.face(dx, 0)
    brawler.play("shuffle" if dx else "guard")


fc.run(stage, update)
