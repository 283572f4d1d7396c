"""A ten-frame strip at four ticks a frame: one coin loops, and the other plays once on each press of space."""

import flipcel as fc

sheet = fc.load("art/coin.png", cell=(16, 16))
sheet.add_clip("spin", ticks=4)

stage = fc.Stage(96, 54, background="#302c50", title="coin")
stage.add(sheet, "spin", x=28, y=15)
stage.add_text("loop", x=28, y=24, align="center")
once = stage.add(sheet, "spin", x=68, y=15, loop=False)
stage.add_text("once", x=68, y=24, align="center")
stage.add_text("Space or tap", x=48, y=40, align="center", color="#8a84b8")


def update(dt: float) -> None:
    if stage.keys.pressed("space") or stage.pointer.pressed:
        once.play("spin", loop=False, restart=True)


fc.run(stage, update)
