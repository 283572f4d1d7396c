"""The runner's art, prerendered: mirrored, shifted to red and doubled in size, it makes a boss."""

import flipcel as fc

hero = fc.load("art/runner.png", cell=(32, 32), pivot=(0.5, 1))
boss = hero.flipped().shifted(r=60, g=-50, b=-70).scaled(2)

stage = fc.Stage(160, 90, title="boss")
stage.add_background(fc.load("art/meadow.png", grid=(1, 1)), tint="#8a78c8")
stage.add(hero, x=40, y=75)
stage.add(boss, x=114, y=75, speed=0.7)

fc.run(stage)
