"""Four-way walkers, each a different stack of body, armour, hair and hat, sorted by how near they are."""

import numpy as np

import flipcel as fc

COUNT = 12
WAYS = np.array([(0, 1), (-1, 0), (1, 0), (0, -1)])
random = np.random.default_rng(4)

body, *extras = (
    fc.load(f"art/villager{layer}.png", cell=(16, 24), pivot=(0.5, 1)) for layer in ("", "_armour", "_hair", "_hat")
)
body.add_directions("walk", fps=7)

stage = fc.Stage(192, 108, title="villagers")
stage.sort_by_y = True
stage.add_background(fc.load("art/green.png", grid=(1, 1)))
stage.add_many(fc.load("art/tree.png", pivot=(0.5, 1)), x=[22, 58, 164], y=[50, 40, 48])


def dressed(number: int) -> fc.Sheet:
    tunic = body.rehued("#5cb653", 210 + 50 * number, within=50)
    return fc.Sheet.stack([tunic, *(layer for layer in extras if random.random() < 0.4)])


crowd = fc.Sprites(stage.add(dressed(number), speed=random.uniform(0.8, 1.2)) for number in range(COUNT))
crowd.x, crowd.y = random.uniform(0, 192, COUNT), random.uniform(30, 108, COUNT)
ways = random.choice(WAYS, COUNT)


def update(dt: float) -> None:
    turning = random.random(COUNT) < dt / 2
    ways[turning] = random.choice(WAYS, turning.sum())
    dx, dy = ways.T
    crowd.x = (crowd.x + 18 * dx * dt + 8) % 208 - 8
    crowd.y = (crowd.y + 18 * dy * dt) % 132
    crowd.face(dx, dy)
    crowd.play("walk")


fc.run(stage, update)
