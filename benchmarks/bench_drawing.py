"""Whole frames (move, advance, draw) at 1280x720 through the array interface, against pygame-ce.

The peer uses `fblits` with NumPy bookkeeping. Each scene races every form of its surfaces (converted, premultiplied,
RLE alpha, RLE colour key) and keeps the fastest. Overdraw is the sprites' area over the picture's. The square sizes are
16, 32 and 64 px, with 200 to 100,000 sprites; the odd ones are 14, 21 and 40x52 px, with 300 to 12,000. Each has hard
and soft edges. The AVX2 rows run on the same processor, with flipcel compiled as if it had nothing newer.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
from dataclasses import astuple, replace
from functools import partial

import numpy as np
from harness import CORPUS, Row, race
from llvmlite.binding import get_host_cpu_features
from scenes import (
    BACKGROUND,
    DT,
    HEIGHT,
    WIDTH,
    Crowd,
    blobs,
    fblit,
    new_stage,
    pygame,
    screen,
    stage_frame,
    surface_forms,
    swarm_frame,
)

import flipcel as fc
from flipcel.render.atlas import Atlas
from flipcel.render.drawlist import DrawList
from flipcel.render.loading import load_cpu_renderer

ODD_SIZES = (14, 14), (21, 21), (40, 52)
REAL_ART = [
    "sheets/pixel-frog/Ninja Frog/Run.png",
    "sheets/kenney-simplified-platformer/Tilesheet/platformerPack_character.png",
    "sheets/ebiten/runner.png",
]


def against_best_form(work, ours, frames, peer_frame, target, note=""):
    forms = surface_forms(frames)
    peers = [peer_frame(surfaces, flags) for _, surfaces, flags in forms]
    trial = race(*peers, seconds=0.05, rounds=1)
    best = trial.index(min(trial))
    ours, theirs = race(ours, peers[best])
    return Row(
        work, ours, theirs, f"pygame-ce ({forms[best][0]})", target(theirs) if callable(target) else target, note=note
    )


def crowd_row(work, frames, count, target, *, area=(WIDTH, HEIGHT), by_y=False):
    height, width = frames[0].shape[:2]
    stage, culls = new_stage(), area != (WIDTH, HEIGHT)
    stage.sort_by_y = by_y

    def peer_frame(surfaces, flags):
        crowd = Crowd(count, area)
        x, y = crowd.x - width / 2, crowd.y - height / 2

        def frame():
            crowd.move(x, y)
            chosen = slice(None)
            if culls:
                chosen = np.flatnonzero((x > -width) & (x < WIDTH) & (y > -height) & (y < HEIGHT))
            if by_y:
                chosen = np.argsort(y)
            fblit(surfaces[crowd.frames(len(frames), chosen)], x[chosen], y[chosen], flags)

        return frame

    ours = swarm_frame(fc.Sheet(frames), Crowd(count, area), stage)
    overdraw = count * width * height / (area[0] * area[1])
    return against_best_form(work, ours, frames, peer_frame, target, f"overdraw {overdraw:.3g}")


def at_least_twice(peer_ms):
    return 2 if peer_ms >= 0.5 else 1


def geometric_mean(name, rows):
    ours, theirs = (statistics.geometric_mean(getattr(row, side) for row in rows) for side in ("ours", "theirs"))
    return Row(f"Geometric mean of the {name}", ours, theirs, "pygame-ce", 5)


def arrays():
    rows = []
    for count, size, edges in itertools.product((200, 2000, 20_000, 100_000), (16, 32, 64), ("hard", "soft")):
        frames = blobs(size, edges == "soft")
        rows.append(crowd_row(f"{count:,} x {size} px, {edges}", frames, count, at_least_twice))
        yield rows[-1]
    yield geometric_mean("square sizes", rows)


def odd_sizes():
    """Widths that do not fill a vector, at the overdraws where skipping hidden rows begins to pay."""
    rows = []
    for count, (width, height), edges in itertools.product((300, 3000, 12_000), ODD_SIZES, ("hard", "soft")):
        frames = [frame[:, np.arange(width) * height // width] for frame in blobs(height, edges == "soft")]
        rows.append(crowd_row(f"{count:,} x {width}x{height} px, {edges}", frames, count, at_least_twice))
        yield rows[-1]
    yield geometric_mean("odd sizes", rows)


def over_tiles():
    """Drawing alone, at 640x360. The peer blits a level that it drew once, and then its sprites."""
    rng, atlas, renderer = np.random.default_rng(0), Atlas(), load_cpu_renderer()()
    art = blobs(16) + [frame | np.uint8([0, 0, 0, 255]) for frame in blobs(16, count=40)]
    atlas.frames.add([[*atlas.place(picture), 16, 16, 0, 0, 0] for picture in art])
    keyed = surface_forms(art[:8])[-1][1]
    surface, level = pygame.Surface((640, 360)).convert(), pygame.Surface((1440, 960)).convert()
    tile_y, tile_x = np.indices((23, 41)).reshape(2, -1) * 16 - 5
    for layers, count in itertools.product((1, 3), (20, 200, 2000)):
        sprites = [rng.integers(0, most, count) for most in (8, 630, 350)]
        tiles = np.tile([rng.integers(8, len(art), len(tile_x)), tile_x, tile_y], layers)
        drawn = DrawList(640, 360, (*BACKGROUND, 255), False, atlas, *np.hstack([tiles, sprites]).astype(np.int32))
        blits = [(level, (-105, -55)), *zip(keyed[sprites[0]], np.transpose(sprites[1:]).tolist(), strict=True)]
        times = race(partial(renderer.draw, drawn, surface, 1), partial(surface.fblits, blits))
        yield Row(f"Drawing {count:,} sprites over {layers} x 943 tiles", *times, "pygame-ce (RLE key)")


def real_art():
    for name in REAL_ART if CORPUS.is_dir() else ():
        frames = [frame.pixels for frame in fc.load(CORPUS / name)]
        for count in (1000, 3000, 30_000):
            yield crowd_row(f"{count:,} x {frames[0].shape[1]} px, {name.split('/')[1]}", frames, count, at_least_twice)
    mist = [frame // np.uint8([1, 1, 1, 2]) for frame in blobs(32, soft=True)]
    yield crowd_row("20,000 x 32 px, translucent", mist, 20_000, 2)


def large_world():
    for count, size in ((20_000, 32), (100_000, 16), (100_000, 32), (1_000_000, 16)):
        yield crowd_row(f"{count:,} x {size} px, a tenth in view", blobs(size), count, 5, area=(4048, 2277))


def sorted_by_y():
    for count in (2000, 20_000):
        yield crowd_row(f"{count:,} x 32 px, sorted by y", blobs(32), count, 3, by_y=True)


def many_sheets():
    art = [blobs(32, seed=seed) for seed in range(50)]
    for count in (2000, 20_000):
        which, crowd, stage = np.arange(count) % 50, Crowd(count), new_stage()
        sheets = [fc.Sheet(frames) for frames in art]
        swarm = stage.add_many(sheets[0], x=crowd.x, y=crowd.y, time=crowd.phase)
        swarm.sheet = [sheets[each] for each in which]

        def peer_frame(surfaces, flags, count=count, first=which * 8):
            crowd = Crowd(count)

            def frame():
                crowd.move(crowd.x, crowd.y)
                fblit(surfaces[first + crowd.frames(8)], crowd.x - 16, crowd.y - 16, flags)

            return frame

        ours = stage_frame(stage, lambda crowd=crowd, swarm=swarm: crowd.move(swarm.x, swarm.y))
        yield against_best_form(f"{count:,} x 32 px, 50 sheets", ours, sum(art, []), peer_frame, 3)  # noqa: RUF017


def transformed(count, smooth):
    """Every sprite has its own angle, scale and tint, and turns each frame. The peer tints before enlarging."""
    rng, frames, crowd, stage = np.random.default_rng(2), blobs(32), Crowd(count), new_stage(smooth=smooth)
    angle, scale, tint = rng.uniform(0, 360, count), rng.uniform(0.5, 2, count), rng.integers(128, 256, (count, 3))
    swarm = stage.add_many(
        fc.Sheet(frames), x=crowd.x, y=crowd.y, time=crowd.phase, angle=angle, scale=scale, tint=tint
    )
    surfaces, theirs, transform = surface_forms(frames)[0][1], Crowd(count), pygame.transform
    change = (
        transform.rotozoom
        if smooth
        else lambda image, angle, scale: transform.rotate(transform.scale_by(image, scale), angle)
    )

    def update():
        crowd.move(swarm.x, swarm.y)
        swarm.angle += 60 * DT

    def peer():
        theirs.move(theirs.x, theirs.y)
        blits, columns = [], (surfaces[theirs.frames(8)], theirs.x, theirs.y, -angle - theirs.steps, scale, tint)
        for image, x, y, degrees, size, color in zip(*(column.tolist() for column in columns), strict=True):
            tinted = image.copy()
            tinted.fill(color, special_flags=pygame.BLEND_RGB_MULT)
            turned = change(tinted, degrees, size)
            blits.append((turned, turned.get_rect(center=(x, y))))
        screen().fill(BACKGROUND)
        screen().fblits(blits)

    work = f"{count:,} x 32 px, turned, scaled and tinted, {'smooth' if smooth else 'nearest'}"
    return Row(work, *race(stage_frame(stage, update), peer), "pygame-ce transform", 5)


def as_avx2():
    """Where the processor has AVX-512, the odd sizes again in a process that is compiled without it."""
    if get_host_cpu_features().get("avx512f"):
        environment = os.environ | {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
        measured = subprocess.run([sys.executable, __file__], env=environment, stdout=subprocess.PIPE, check=True)
        for row in itertools.starmap(Row, json.loads(measured.stdout)):
            yield replace(row, work=f"{row.work}, AVX2")


def rows():
    for group in (arrays, odd_sizes, as_avx2, over_tiles, real_art, large_world, sorted_by_y, many_sheets):
        yield from group()
    yield from itertools.starmap(transformed, itertools.product((200, 2000, 20_000), (False, True)))


if __name__ == "__main__":
    print(json.dumps([astuple(row) for row in odd_sizes()]))
