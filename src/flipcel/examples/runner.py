"""A six-frame run at 100 ms a frame, centred in a window that resizes; also half size, mirrored and up the wall."""

import flipcel as fc

sheet = fc.load("art/runner.png", cell=(32, 32)).scaled(4)
sheet.add_clip("run", ms=100)

stage = fc.Stage(640, 360, background="#86d0f5", fit="fill", title="runner: resize the window")
runner = stage.add(sheet)
small = stage.add(sheet, scale=0.5)
mirrored = stage.add(sheet, flip_x=True)
climber = stage.add(sheet, y=300, angle=-90)


def update(dt: float) -> None:
    x, y = stage.width / 2, stage.height / 2
    runner.x, runner.y = x, y
    small.x, small.y = x + 120, y + 32
    mirrored.x, mirrored.y = x - 160, y
    climber.x, climber.y = stage.width - 64, (climber.y - 200 * dt + 64) % (stage.height + 128) - 64


fc.run(stage, update)
