"""100,000 animated sprites, moved as arrays, with the frame rate in the title."""

import numpy as np

import flipcel as fc

COUNT = 100_000
random = np.random.default_rng(1)

# A spiral of five arms, each in its own colour. A place is x + yj, so one multiplication turns them all.
arm = random.integers(5, size=COUNT)
radius = 350 * random.random(COUNT) ** 0.6
places = radius * np.exp(1j * (arm * 2 * np.pi / 5 + radius / 80 + random.laplace(0, 0.09, COUNT)))
colors = np.array([(244, 106, 92), (255, 201, 63), (176, 226, 108), (74, 169, 240), (226, 114, 201)])

sheet = fc.load("art/butterfly.png", cell=(8, 8))
stage = fc.Stage(1280, 720, background="#161226")
stage.camera.x, stage.camera.y = -640, -360
swarm = stage.add_many(
    sheet, x=places.real * 1.8, y=places.imag, tint=colors[arm], speed=random.uniform(0.8, 1.6, COUNT)
)


def update(dt: float) -> None:
    places[:] *= np.exp(-0.2j * dt)
    swarm.x, swarm.y = places.real * 1.8, places.imag
    stage.title = f"swarm: {COUNT:,} sprites at {stage.fps:.0f} fps"


fc.run(stage, update)
