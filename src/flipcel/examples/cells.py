"""Numbered 8x8 cells: two characters with their own frame tables and intervals, on an 80x32 stage shown crisp."""

import flipcel as fc

sheet = fc.load("art/cells.png", cell=(8, 8))
sheet.add_clip("ghost", [0, 1, 2, 1, 0, 1, 3, 1], ms=200)
sheet.add_clip("slime", [8, 9, 10, 11, 11, 9, 12], ms=110, offset=[(0, -lift) for lift in (0, 0, 1, 4, 3, 0, 0)])

stage = fc.Stage(80, 32, background="#302c50", title="cells")
stage.add_rect(80, 8, "#1f1a3a", x=40, y=28)
stage.add(sheet, "ghost", x=28, y=16)
stage.add(sheet, "slime", x=52, y=20, flip_x=True)

fc.run(stage)
