"""Tile maps: opening, drawing and moving, against pytmx, pyscroll, arcade and a pygame loop.

The map has three layers of 16 px tiles. The ground is full and opaque, and a twentieth of it is animated unless a row
says otherwise. A fifth and a twentieth of the others are filled. The view scrolls 2 px across and 1 px down on each
frame. As in `bench_gpu`, the OpenGL row leaves out each engine's final draw call, and runs in a child process.
"""

import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
import zlib
from base64 import b64encode
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import Row, headless_arcade, race
from PIL import Image

import flipcel as fc

SIZE, TILE = (1280, 720), 16


def write_map(folder, side, encoding="csv", animated=0.05):
    rng = np.random.default_rng(0)
    art = rng.integers(0, 256, (8, TILE, 8, TILE, 4), np.uint8)
    y, x = np.indices((TILE, TILE)) - 7.5
    art[..., 3] = 255
    art[4:, ..., 3] *= (np.hypot(x, y) < 7)[:, None]
    Image.fromarray(art.reshape(128, 128, 4)).save(folder / "tiles.png")
    shape = 100, 100  # Larger maps repeat this, so that the same tiles are near in all.
    layers = [np.where(rng.random(shape) < animated, 1, rng.integers(5, 33, shape))]
    layers += [rng.integers(33, 65, shape) * (rng.random(shape) < share) for share in (0.2, 0.05)]
    layers = [np.tile(each, (side // 100, side // 100)) for each in layers]
    steps = "".join(f'<frame tileid="{number}" duration="150"/>' for number in range(4))
    text = f"""<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" renderorder="right-down" width="{side}"
        height="{side}" tilewidth="16" tileheight="16" infinite="0" nextlayerid="4" nextobjectid="1">
        <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="64" columns="8">
        <image source="tiles.png" width="128" height="128"/>
        <tile id="0"><animation>{steps}</animation></tile></tileset>"""
    for number, gids in enumerate(layers):
        if encoding == "csv":
            data = '<data encoding="csv">' + ",\n".join(",".join(map(str, row)) for row in gids.tolist())
        else:
            data = (
                '<data encoding="base64" compression="zlib">'
                + b64encode(zlib.compress(gids.astype("<u4").tobytes(), 1)).decode()
            )
        text += f'<layer id="{number + 1}" name="{number}" width="{side}" height="{side}">{data}</data></layer>'
    (path := folder / f"{side}-{encoding}-{animated}.tmx").write_text(text + "</map>")
    return path


def scrolling():
    return cycle([(2 * step, step) for step in [*range(150), *range(150, 0, -1)]])


def staged(path):
    """A stage with the map, and a function that takes it on by a frame."""
    stage, places = fc.Stage(*SIZE, background="black"), scrolling()
    level = stage.add_map(fc.load_map(path))

    def step():
        stage.camera.x, stage.camera.y = next(places)
        stage.advance(1 / 60)

    return stage, level, step


def run_of(frame, frames=18):
    """Enough frames to hold each kind: with new tiles at the edges, and with a step of the animation."""
    return lambda: [frame() for _ in range(frames)]


def drawing(folder, animated, screen):
    import pyscroll
    import pytmx

    stage, _, step = staged(path := write_map(folder, 100, animated=animated))
    data, places, ms = pyscroll.TiledMapData(pytmx.load_pygame(path)), scrolling(), [0]

    def tick():
        data._last_time = ms[0]

    data._update_time = tick  # It reads the wall clock, and must see as many frames a second as we do.
    data.reload_animations()
    view = pyscroll.BufferedRenderer(data, SIZE)

    def theirs():
        x, y = next(places)
        ms[0] += 1000 / 60
        view.center((x + SIZE[0] // 2, y + SIZE[1] // 2))
        view.draw(screen, screen.get_rect())

    copy = screen.copy()
    times = race(run_of(lambda: (step(), stage.draw(screen))), run_of(theirs), lambda: screen.blit(copy), seconds=0.5)
    work = f"A scrolling 1280x720 view of three tile layers, {animated:.0%} of the ground animated"
    return Row(work, times[0] / 18, times[1] / 18, "pyscroll", 2, note=f"one blit of the view takes {times[2]:.2f} ms")


def on_opengl(path):
    from flipcel.render.gl.renderer import GpuRenderer

    arcade = headless_arcade()
    arcade.Window(*SIZE, antialiasing=False)
    for draw in "moderngl.VertexArray.render", "arcade.gl.Geometry.render":
        patch(draw, lambda *_, **__: None).start()
    (stage, _, step), renderer = staged(path), GpuRenderer.for_current_context()
    scene, camera, places = arcade.Scene.from_tilemap(arcade.load_tilemap(path)), arcade.Camera2D(), scrolling()
    animated = [each for each in scene["0"] if isinstance(each, arcade.TextureAnimationSprite)]

    def theirs():
        camera.position = next(places)
        camera.use()
        for each in animated:
            each.update_animation(1 / 60)
        scene.draw(pixelated=True)

    times = race(run_of(lambda: (step(), renderer.draw(stage.draw_list()))), run_of(theirs))
    return ["CPU time of that view on OpenGL, in a 100x100 map", times[0] / 18, times[1] / 18, "arcade", 1]


def sizes(folder, screen):
    runs = []
    for side in 100, 2000:
        path = write_map(folder, side, "zlib")
        tracemalloc.start()
        stage, level, step = staged(path)
        held = tracemalloc.get_traced_memory()[0] / (3 * side * side)
        tracemalloc.stop()
        hero, walls, ways = stage.add_rect(10, 14, x=400, y=400), level["1"], cycle([1.5, -1.5])
        runs.append(
            [
                run_of(lambda step=step, stage=stage: (step(), stage.draw(screen))),
                run_of(lambda hero=hero, walls=walls, ways=ways: hero.move(next(ways), 0.5, against=walls), 200),
                run_of(lambda hero=hero, walls=walls: hero.hits(walls), 200),
            ]
        )
    for work, (small, large), calls in zip(
        ("A frame", "A move", "A hits"), zip(*runs, strict=True), (18, 200, 200), strict=True
    ):
        ours, theirs = (each * 1000 / calls for each in race(large, small))
        yield Row(f"{work} on a 2000x2000 level", ours, theirs, "a 100x100 level", 1 / 1.2, "µs")
    yield Row("Memory for a cell of a layer", held, 4, "the target", 1, "bytes")


def moving(count):
    """Walkers that fall, land, and turn at walls. The peer looks up only the cells that its box covers."""
    import pygame

    rng = np.random.default_rng(1)
    grid = np.where(rng.random((100, 100)) < 0.03, 0, -1)
    grid[::6], grid[-1], grid[:, [0, -1]] = 0, 0, 0
    free = np.argwhere(grid < 0)
    y, x = free[rng.integers(len(free), size=count)].T * TILE + 8.0
    speeds = rng.choice([-1.5, 1.5], count)
    stage, sheet = fc.Stage(*SIZE), fc.Sheet([np.full((14, 10, 4), 255, np.uint8)])
    tiles = stage.add_tiles(fc.Sheet([np.full((TILE, TILE, 4), 255, np.uint8)]), grid)
    rects = {
        (column, row): pygame.FRect(column * TILE, row * TILE, TILE, TILE)
        for row, column in np.argwhere(grid == 0).tolist()
    }
    boxes = [
        [pygame.FRect(a - 5, b - 7, 10, 14), c] for a, b, c in zip(x.tolist(), y.tolist(), speeds.tolist(), strict=True)
    ]

    def around(box):
        columns, rows = (
            range(int(box.left // TILE), int(box.right // TILE) + 1),
            range(int(box.top // TILE), int(box.bottom // TILE) + 1),
        )
        return [rects[column, row] for column in columns for row in rows if (column, row) in rects]

    def move(box, dx, dy):
        touches = {"floor": False, "ceiling": False, "left": False, "right": False}
        box.x += dx
        for rect in around(box):
            if box.colliderect(rect):
                if dx > 0:
                    box.right, touches["right"] = rect.left, True
                else:
                    box.left, touches["left"] = rect.right, True
        box.y += dy
        for rect in around(box):
            if box.colliderect(rect):
                if dy > 0:
                    box.bottom, touches["floor"] = rect.top, True
                else:
                    box.top, touches["ceiling"] = rect.bottom, True
        return touches

    def theirs():
        for each in boxes:
            touches = move(each[0], each[1], 2.0)
            if touches["left"] or touches["right"]:
                each[1] = -each[1]

    if count > 1000:
        swarm = stage.add_many(sheet, x=x, y=y)

        def ours():
            contact = swarm.move(speeds, 2.0, against=tiles)
            speeds[contact.left | contact.right] *= -1

        return Row(f"Moving a swarm of {count:,} against tiles", *race(ours, theirs), "a pygame loop", 10)
    walkers = [[stage.add(sheet, x=a, y=b), c] for a, b, c in zip(x, y, speeds.tolist(), strict=True)]

    def one_by_one():
        for each in walkers:
            contact = each[0].move(each[1], 2.0, against=tiles)
            if contact.left or contact.right:
                each[1] = -each[1]

    times = (each * 1000 / count for each in race(one_by_one, theirs))
    return Row("Moving one sprite against tiles", *times, "a pygame loop", 1, "µs")


def opening(folder, encoding):
    import pytmx

    path = write_map(folder, 500, encoding)
    times = race(lambda: staged(path)[0].draw_list(), lambda: pytmx.load_pygame(path), rounds=2)
    return Row(f"Opening a 500x500 map ({encoding}), ready to draw", *times, "pytmx", 5)


def rows():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    import pygame

    screen = pygame.display.set_mode(SIZE)
    with tempfile.TemporaryDirectory() as scratch:
        path = write_map(folder := Path(scratch), 100)
        yield from (drawing(folder, animated, screen) for animated in (0.05, 0.3))
        yield Row(
            *json.loads(subprocess.run([sys.executable, __file__, path], stdout=subprocess.PIPE, check=True).stdout)
        )
        yield from sizes(folder, screen)
        yield from (moving(count) for count in (100, 5000))
        yield from (opening(folder, encoding) for encoding in ("csv", "zlib"))


if __name__ == "__main__":
    print(json.dumps(on_opengl(sys.argv[1])))
