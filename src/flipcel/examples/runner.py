"""A six-frame run at 100 ms a frame, centred in a window that resizes; also half size, mirrored and up the wall."""

import flipcel as fc

sheet = fc.load("art/runner.png", cell=(32, 32)).scaled(4)
sheet.add_clip("run", ms=100)
bricks = fc.load("art/bricks.png", grid=(1, 1), pivot=(0, 0)).scaled(4)

stage = fc.Stage(640, 360, background="#86d0f5", fit="fill", title="runner: resize the window")
floor = stage.add_background(bricks, repeat="x", z=2)
earth = stage.add_rect(1, 1, "#302c50", pivot=(0, 0), scale=16384, z=1)
wall = stage.add_background(bricks, repeat="y")
runner = stage.add(sheet)
small = stage.add(sheet, scale=0.5)
mirrored = stage.add(sheet, flip_x=True)
climber = stage.add(sheet, y=300, angle=-90)


def update(dt: float) -> None:
    x, y = stage.width / 2, stage.height / 2
    floor.y, earth.y, wall.x = y + 64, y + 64, stage.width - 32
    runner.x, runner.y = x, y
    small.x, small.y = x + 104, y + 32
    mirrored.x, mirrored.y = x - 160, y
    climber.x, climber.y = wall.x - 64, (climber.y - 200 * dt + 64) % (stage.height + 128) - 64


fc.run(stage, update)
