"""A 74x49 sheet cut 3x2, though it does not divide evenly. The arrow keys choose the row."""

import flipcel as fc

sheet = fc.load("art/walker.png", grid=(3, 2), pivot_px=(12, 24))
sheet.add_clip("right", row=0, fps=9, direction="pingpong")
sheet.add_clip("left", row=1, fps=9, direction="pingpong")

stage = fc.Stage(160, 90, title="walker")
stage.add_background(fc.load("art/meadow.png", grid=(1, 1)))
duck = stage.add(sheet, "right", x=60, y=75)
stage.add_text("← → walk", x=4, y=2, outline="#1d2b53")
stage.add_touch_controls("left", "right")


def update(dt: float) -> None:
    dx = stage.keys.axis("left", "right")
    duck.x = min(max(duck.x + 36 * dx * dt, 12), stage.width - 12)
    duck.speed = abs(dx)
    if dx:
        duck.play("left" if dx < 0 else "right")


fc.run(stage, update)
