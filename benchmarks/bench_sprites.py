"""Single sprites, adding and removing, facing, hit tests and memory. A frame is 1280x720, of 16 px sprites.

Peers that draw with OpenGL (arcade, pyglet) are timed on their loop alone, with no drawing, and Pyxel draws on an
8-bit image that is never shown. Both favour the peer.
"""

import itertools
import tracemalloc
from functools import cache
from types import SimpleNamespace

import numpy as np
from harness import Row, headless_arcade, race
from PIL import Image
from scenes import (
    BACKGROUND,
    DT,
    HEIGHT,
    WIDTH,
    Crowd,
    blobs,
    new_stage,
    pygame,
    screen,
    stage_frame,
    surface_forms,
    swarm_frame,
)

import flipcel as fc

ART = blobs(16)


class Blob(pygame.sprite.Sprite):
    def __init__(self, image, x, y):
        super().__init__()
        self.image = image
        self.rect = image.get_rect(x=x, y=y)


def best_surfaces():
    return surface_forms(ART)[-1][1].tolist()


def group_frame(group, update):
    def frame():
        update()
        screen().fill(BACKGROUND)
        group.draw(screen())

    return frame


def python_loop(count):
    """The peers show a still picture, while flipcel's sprites also animate."""
    crowd, stage, sheet, image = Crowd(count), new_stage(), fc.Sheet(ART), best_surfaces()[0]
    # Two sets of places in turn, since some peers skip a write that changes nothing.
    places = itertools.cycle([((crowd.x + step).tolist(), (crowd.y + step).tolist()) for step in (0, 1)])
    sprites = [stage.add(sheet) for _ in range(count)]
    blobs = [Blob(image, 0, 0) for _ in range(count)]

    def ours():
        for sprite, x, y in zip(sprites, *next(places), strict=True):
            sprite.x = x
            sprite.y = y

    def theirs():
        for blob, x, y in zip(blobs, *next(places), strict=True):
            blob.rect.x = x
            blob.rect.y = y

    peers = {"pygame-ce Group": group_frame(pygame.sprite.Group(blobs), theirs), **other_loops(count, places)}
    mine, *others = race(stage_frame(stage, ours), *peers.values())
    times = dict(zip(peers, others, strict=True))
    fastest = min(times, key=times.get)
    note = ", ".join(f"{name} {time:.3g}" for name, time in times.items() if name != fastest)
    return Row(f"A Python loop over {count:,} sprites", mine, times[fastest], fastest, 2, note=note)


@cache
def gl_window():
    arcade = headless_arcade()
    return arcade, arcade.Window(WIDTH, HEIGHT, antialiasing=False)


def other_loops(count, places):
    arcade, _ = gl_window()
    import pyglet
    import pyxel

    texture, listed = arcade.Texture(Image.fromarray(ART[0])), arcade.SpriteList()
    listed.extend(in_list := [arcade.BasicSprite(texture) for _ in range(count)])
    image, batch = pyglet.image.ImageData(16, 16, "RGBA", ART[0].tobytes()), pyglet.graphics.Batch()
    in_batch = [pyglet.sprite.Sprite(image, batch=batch) for _ in range(count)]
    canvas, picture, plain = pyxel.Image(WIDTH, HEIGHT), pyxel.Image(16, 16), [SimpleNamespace() for _ in range(count)]
    picture.circ(8, 8, 7, 9)

    def with_arcade():
        for sprite, place in zip(in_list, zip(*next(places), strict=True), strict=True):
            sprite.position = place

    def with_pyglet():
        for sprite, x, y in zip(in_batch, *next(places), strict=True):
            sprite.position = x, y, 0

    def with_pyxel():
        canvas.cls(1)
        for sprite, x, y in zip(plain, *next(places), strict=True):
            sprite.x = x
            sprite.y = y
            canvas.blt(sprite.x, sprite.y, picture, 0, 0, 16, 16, 0)

    return {"arcade": with_arcade, "pyglet": with_pyglet, "Pyxel": with_pyxel}


def churn():
    crowd, stage, sheet, image, group = (
        Crowd(1000),
        new_stage(),
        fc.Sheet(ART),
        best_surfaces()[0],
        pygame.sprite.Group(),
    )
    places = list(zip(crowd.x.tolist(), crowd.y.tolist(), strict=True))

    ours, peer = stage_frame(stage), group_frame(group, lambda: None)

    def singly():
        added = [stage.add(sheet, x=x, y=y) for x, y in places]
        ours()
        for sprite in added:
            sprite.remove()

    def as_arrays(frame=ours):
        added = stage.add_many(sheet, x=crowd.x, y=crowd.y)
        frame()
        added.remove()

    def theirs(frame=peer):
        added = [Blob(image, x, y) for x, y in places]
        group.add(added)
        frame()
        for blob in added:
            blob.kill()

    one, many, grouped = race(singly, as_arrays, theirs)
    yield Row("Add, draw and remove 1,000, singly", one, grouped, "pygame-ce Group", 1)
    yield Row("Add, draw and remove 1,000, as arrays", many, grouped, "pygame-ce Group", 10)
    undrawn = race(lambda: as_arrays(tuple), lambda: theirs(tuple))
    yield Row("Add and remove 1,000 as arrays, not drawn", *undrawn, "pygame-ce Group", 10)


def bullet_storm():
    """10,000 alive, each for 100 frames. The peer's bullets are stills."""
    rng, stage, image, group = np.random.default_rng(0), new_stage(), best_surfaces()[0], pygame.sprite.Group()
    bullets = stage.add_many(fc.Sheet(ART), count=10_100, alive=False)
    speed, age = np.zeros((2, 10_100)), np.zeros(10_100, int)

    class Bullet(pygame.sprite.Sprite):
        def __init__(self, x, y, dx, dy):
            super().__init__(group)
            self.image, self.rect, self.dx, self.dy, self.age = image, image.get_frect(x=x, y=y), dx, dy, 0

        def update(self):
            self.rect.move_ip(self.dx, self.dy)
            self.age += 1
            if self.age == 100:
                self.kill()

    def births():
        return rng.random((4, 100)) * [[WIDTH], [HEIGHT], [2], [2]] - [[0], [0], [1], [1]]

    def ours():
        x, y, *velocity = births()
        born = bullets.spawn(100, x=x, y=y)
        speed[:, born], age[born] = velocity, 0
        bullets.x += speed[0]
        bullets.y += speed[1]
        age[:] += 1
        bullets[age == 100].remove()

    def theirs():
        for birth in births().T.tolist():
            Bullet(*birth)
        group.update()

    for _ in range(100):
        ours(), theirs()
    return Row(
        "Bullet storm, 10,000 alive", *race(stage_frame(stage, ours), group_frame(group, theirs)), "pygame-ce Group", 5
    )


def facing(size, count=20_000):
    """Headings turn slowly, so about one sprite in twenty changes direction or action in a frame."""
    sheet, stage, crowd = fc.Sheet(blobs(size)), new_stage(), Crowd(count)
    for action, way in itertools.product(("walk", "idle"), ("down", "left", "up")):
        sheet.add_clip(f"{action}_{way}", range(8))
    swarm = stage.add_many(sheet, x=crowd.x, y=crowd.y, time=crowd.phase)
    angles = crowd.phase * 20 + np.arange(120)[:, None] * np.pi / 60
    inputs = itertools.cycle(zip(np.cos(angles), np.sin(angles), np.sin(angles + crowd.dx) > -0.5, strict=True))

    def update():
        dx, dy, walking = next(inputs)
        crowd.move(swarm.x, swarm.y)
        swarm.face(dx, dy)
        swarm[walking].play("walk")
        swarm[~walking].play("idle")

    times = race(stage_frame(stage, update), swarm_frame(sheet, Crowd(count)))
    return Row(f"{count:,} x {size} px that face and choose a clip", *times, "plain flipcel", 1 / 1.5)


def player_step():
    images, sheet = best_surfaces(), fc.Sheet(ART)

    class Counter(pygame.sprite.Sprite):
        def __init__(self):
            super().__init__()
            self.clock, self.index, self.image = 0.0, 0, images[0]

        def advance(self, dt):
            self.clock += dt
            if self.clock >= 0.1:
                self.clock -= 0.1
                self.index = (self.index + 1) % len(images)
                self.image = images[self.index]

    def stepping(sprites):
        def steps():
            for _ in range(6):
                for sprite in sprites:
                    sprite.advance(DT)
                    _ = sprite.image

        return steps

    times = race(stepping([fc.Player(sheet) for _ in range(200)]), stepping([Counter() for _ in range(200)]))
    return Row("A Player's step and image", *(time / 1.2 for time in times), "hand-written counter", 0.5, "us")


def pairs():
    def sides(count, huge=False):
        stage, area = new_stage(), np.sqrt(count / 2000) * np.array([WIDTH, HEIGHT])
        crowds = [Crowd(count, area, seed) for seed in (1, 2)]
        swarms = [stage.add_many(fc.Sheet(ART), x=crowd.x, y=crowd.y) for crowd in crowds]
        if huge:
            swarms[1][0].scale = 1000
        return crowds, lambda: fc.hits(*swarms)

    crowds, ours = sides(2000)
    image = best_surfaces()[0]
    groups = [pygame.sprite.Group([Blob(image, x, y) for x, y in zip(c.x, c.y, strict=True)]) for c in crowds]
    first, second = ([blob.rect for blob in group] for group in groups)
    mine, grouped, listed, larger, huge = race(
        ours,
        lambda: pygame.sprite.groupcollide(*groups, False, False),
        lambda: [rect.collidelistall(second) for rect in first],
        sides(20_000)[1],
        sides(20_000, huge=True)[1],
    )
    yield Row("Hits, 2,000 x 2,000", mine, grouped, "groupcollide", 10)
    yield Row("Hits, 2,000 x 2,000", mine, listed, "collidelistall", 1)
    yield Row("Hits, 20,000 x 20,000", larger, mine * 15, "15 times the above", 1)
    yield Row("The same with one huge sprite", huge, larger, "without it")


def memory():
    def bytes_each(count, fill):
        stage = new_stage()
        stage.render()
        tracemalloc.start()
        kept = fill(stage, fc.Sheet(ART), Crowd(count))
        stage.advance(DT)
        stage.render()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        del kept
        return size / count

    swarm = bytes_each(100_000, lambda stage, sheet, crowd: stage.add_many(sheet, x=crowd.x, y=crowd.y))
    single = bytes_each(100_000, lambda stage, sheet, crowd: all(stage.add(sheet, x=x) for x in crowd.x))
    yield Row("Memory of a sprite in a swarm", swarm, 200, "limit", 1, "B")
    yield Row("Memory of a single Sprite", single, 200, "limit", 1, "B")


def rows():
    yield from map(python_loop, (100, 2000, 20_000))
    yield from churn()
    yield bullet_storm()
    yield from map(facing, (16, 32))
    yield player_step()
    yield from pairs()
    yield from memory()
