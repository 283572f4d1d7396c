"""The CPU's time for one frame of moving, animated sprites on OpenGL: update, advance, draw list and upload.

Each engine's final draw call is replaced by one that does nothing. A software driver would do the card's work inside
it, and such times say nothing about real cards. So the card's own time is not measured here.

The peers get NumPy for positions and timing, and are given a new picture only for the sprites whose frame changed.
They take minutes to make a million sprites, so that figure is ten times their time for 100,000. It all runs in a
child process, since arcade must be told that it is headless before pyglet is imported.
"""

import json
import subprocess
import sys
from unittest.mock import patch

import numpy as np
from harness import Row, headless_arcade, race

SIZE = 1280, 720
ART = np.random.default_rng(0).integers(0, 256, (8, 16, 16, 4), np.uint8)


class Crowd:
    """Places that bounce about the stage, and playheads in a 10 fps clip."""

    def __init__(self, count):
        random = np.random.default_rng(1)
        self.places = random.random((2, count), np.float32) * np.float32(SIZE)[:, None]
        self.steps = random.uniform(-1, 1, (2, count)).astype(np.float32)
        self.time = random.random(count) * 0.8
        self.frame = np.zeros(count, int)

    def move(self):
        self.steps *= -1
        self.places += self.steps
        return zip(*self.places.tolist(), strict=True)

    def animate(self):
        """Each sprite whose frame changes in this step, with the new one."""
        self.time += 1 / 60
        before, self.frame = self.frame, (self.time * 10).astype(int) % len(ART)
        changed = np.flatnonzero(before != self.frame)
        return zip(changed.tolist(), self.frame[changed].tolist(), strict=True)


def with_flipcel(count):
    import flipcel as fc
    from flipcel.render.gl.renderer import GpuRenderer

    crowd, stage, renderer = Crowd(count), fc.Stage(*SIZE, background="black"), GpuRenderer.for_current_context()
    swarm = stage.add_many(fc.Sheet(ART), x=crowd.places[0], y=crowd.places[1], time=crowd.time)

    def frame():
        crowd.steps *= -1
        swarm.x += crowd.steps[0]
        swarm.y += crowd.steps[1]
        stage.advance(1 / 60)
        renderer.draw(stage.draw_list())

    return frame, renderer


def with_arcade(count):
    import arcade
    from PIL import Image

    textures = [arcade.Texture(Image.fromarray(picture)) for picture in ART]
    crowd, batch = Crowd(count), arcade.SpriteList(capacity=count)
    sprites = [arcade.BasicSprite(textures[0]) for _ in range(count)]
    batch.extend(sprites)

    def frame():
        for sprite, place in zip(sprites, crowd.move(), strict=True):
            sprite.position = place
        for index, number in crowd.animate():
            sprites[index].texture = textures[number]
        batch.draw()

    return frame


def with_pyglet(count):
    import pyglet

    atlas = pyglet.image.atlas.TextureAtlas(256, 256)
    images = [atlas.add(pyglet.image.ImageData(16, 16, "RGBA", picture.tobytes())) for picture in ART]
    crowd, batch = Crowd(count), pyglet.graphics.Batch()
    sprites = [pyglet.sprite.Sprite(images[0], batch=batch) for _ in range(count)]

    def frame():
        for sprite, (x, y) in zip(sprites, crowd.move(), strict=True):
            sprite.position = x, y, 0
        for index, number in crowd.animate():
            sprites[index].image = images[number]
        batch.draw()

    return frame


def measure():
    headless_arcade().Window(*SIZE, antialiasing=False)
    for draw in (
        "moderngl.VertexArray.render",
        "arcade.gl.Geometry.render",
        "pyglet.graphics.vertexdomain.glDrawElements",
    ):
        patch(draw, lambda *_, **__: None).start()
    for count in 20_000, 100_000, 1_000_000:
        frame, renderer = with_flipcel(count)
        if count <= 100_000:
            ours, *peers = race(frame, with_arcade(count), with_pyglet(count))
        else:
            [ours], peers = race(frame), [10 * each for each in peers]
        note = f"{renderer.uploaded:,} bytes uploaded; {ours * 6:.0f}% of a 60 fps frame"
        for peer, theirs in zip(["arcade SpriteList", "pyglet Batch"], peers, strict=True):
            scaled = "; peer scaled from 100,000" * (count > 100_000)
            yield [f"CPU time of the GPU path, {count:,} sprites", ours, theirs, peer, 10, "ms", note + scaled]


def rows():
    measured = subprocess.run([sys.executable, __file__], stdout=subprocess.PIPE, check=True)
    return [Row(*each) for each in json.loads(measured.stdout)]


if __name__ == "__main__":
    print(json.dumps(list(measure())))
