"""Exporting: GIF against ffmpeg, and APNG and WebP against Pillow, in time and in size.

Each scene is 120 frames of a 640x360 game at 25 fps. flipcel exports a running stage, so its time includes stepping
and drawing. The peers get the finished frames: ffmpeg as a raw file in the page cache, for `palettegen` and
`paletteuse` in one graph, and Pillow as images, for its lossless `save_all`. All may use every core.
The small sheet is a six-frame run at 4x, in this process and as a cold command beside the same job as a Pillow script.
"""

import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from harness import Row, race
from PIL import Image

import flipcel as fc

ART = Path(str(files("flipcel.examples"))) / "art"
WIDTH, HEIGHT, FRAMES, FPS = 640, 360, 120, 25
FORMATS = {".gif": "GIF", ".png": "APNG", ".webp": "WebP"}
PALETTE_GRAPH = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
PILLOW_SCRIPT = """
import sys
from PIL import Image
strip = Image.open(sys.argv[1]).convert("RGBA")
first, *rest = (strip.crop((x, 0, x + 32, 32)).resize((128, 128), Image.NEAREST) for x in range(0, strip.width, 32))
first.save(sys.argv[2], save_all=True, append_images=rest, duration=100, loop=0, disposal=2)
"""


def scene(scrolling, blended):
    """A stage and its update: 60 runners on a tiled ground, perhaps panning, perhaps half transparent."""
    rng = np.random.default_rng(0)
    stage = fc.Stage(WIDTH, HEIGHT, background="#1d2b53")
    stage.add_background(fc.load(ART / "meadow.png", grid=(1, 1)))
    x, y, speed = rng.uniform((0, 0, 20), (WIDTH, HEIGHT, 90), (60, 3)).T
    alpha = rng.uniform(0.4, 1, 60) if blended else 1
    runners = stage.add_many(fc.load(ART / "runner.png"), x=x, y=y, time=rng.random(60), alpha=alpha, fixed=True)

    def update(dt):
        runners.x = (runners.x + speed * dt) % WIDTH
        stage.camera.x += 50 * dt * scrolling

    return stage, update


def record(kind, path, frames=FRAMES):
    stage, update = scene(*kind)
    fc.export(stage, path, seconds=frames / FPS, fps=FPS, update=update)


def pictures_of(kind):
    stage, update = scene(*kind)
    for _ in range(FRAMES):
        yield stage.render()
        update(1 / FPS)
        stage.advance(1 / FPS)


def with_ffmpeg(raw, path):
    source = f"-f rawvideo -pix_fmt rgba -s {WIDTH}x{HEIGHT} -r {FPS}".split()
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, "-i", raw, "-vf", PALETTE_GRAPH, path], check=True)


def with_pillow(images, path, **options):
    images[0].save(
        path, save_all=True, append_images=images[1:], duration=1000 // FPS, loop=0, lossless=True, **options
    )


def compared(work, export, peer_export, peer, paths, target, rounds):
    ours, theirs = race(partial(export, paths[0]), partial(peer_export, paths[1]), rounds=rounds)
    yield Row(work, ours, theirs, peer, target)
    yield Row(f"{work}, size", *(path.stat().st_size / 1e6 for path in paths), peer, 1, "MB")


def scene_rows(folder, name, kind):
    pictures, raw = list(pictures_of(kind)), folder / "raw"
    np.array(pictures).tofile(raw)
    pillow = partial(with_pillow, [Image.fromarray(each) for each in pictures]), "Pillow"
    for suffix, format in FORMATS.items():
        paths = folder / f"ours{suffix}", folder / f"theirs{suffix}"
        if suffix != ".gif":
            yield from compared(f"{format}, {name}", partial(record, kind), *pillow, paths, 2, 1)
        elif shutil.which("ffmpeg"):
            yield from compared(f"GIF, {name}", partial(record, kind), partial(with_ffmpeg, raw), "ffmpeg", paths, 1, 1)


def sheet_rows(folder):
    sheet = fc.load(ART / "runner.png")
    images = [Image.fromarray(frame.pixels) for frame in sheet]

    def pillow(path):
        enlarged = [image.resize((128, 128), Image.Resampling.NEAREST) for image in images]
        with_pillow(enlarged, path, **({"disposal": 2} if path.suffix == ".gif" else {}))

    for suffix, format in FORMATS.items():
        paths = folder / f"ours{suffix}", folder / f"theirs{suffix}"
        yield from compared(f"{format}, small sheet", partial(fc.export, sheet, scale=4), pillow, "Pillow", paths, 2, 3)
    start = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    command = "from flipcel.cli import main; main()", "export", ART / "runner.png", "--scale", "4", "-o"
    ours, theirs = race(
        partial(start, [sys.executable, "-c", *command, folder / "a.gif"]),
        partial(start, [sys.executable, "-c", PILLOW_SCRIPT, ART / "runner.png", folder / "b.gif"]),
    )
    yield Row("GIF, small sheet, cold command", ours, theirs, "Pillow script", note="ours imports NumPy and Typer")


def memory_row(folder):
    def peak(frames):
        tracemalloc.start()
        record((True, False), folder / "long.png", frames)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        return megabytes

    return Row("Peak memory, 600 frames", peak(600), peak(60), "60 frames", 0.9, "MB")


def rows():
    scenes = {"still camera": (False, False), "panning": (True, False), "panning, over 256 colours": (True, True)}
    with tempfile.TemporaryDirectory() as name:
        for title, kind in scenes.items():
            yield from scene_rows(Path(name), title, kind)
        yield from sheet_rows(Path(name))
        yield memory_row(Path(name))
