"""Packing atlases against npm's free-tex-packer-core.

Each side is a whole process that reads a folder of PNGs and writes a JSON atlas and its image: `flipcel pack
--padding 0` with all else at its defaults, and the peer at its best fill, which is `OptimalPacker` with rotation.
Waste is the share of the pages that no trimmed sprite covers. The made-up sprites are shaded ellipses of 8 to 128
px with transparent borders; the real ones are the distinct frames of the corpus's atlases and grids.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import CORPUS, Row
from PIL import Image

import flipcel as fc

PEER = "free-tex-packer-core"


def made_up(count):
    random = np.random.default_rng(7)
    for width, height in random.integers(8, 129, (count, 2)):
        reach = np.hypot.outer(np.linspace(-1.1, 1.1, height), np.linspace(-1.1, 1.1, width))[:, :, None]
        shades = random.integers(64, 256, 3) * (1 - (reach * 4).astype(int) / 8)
        yield (np.dstack([shades, np.full_like(reach, 255)]) * (reach < 1)).astype(np.uint8)


def real(count):
    frames = []
    for entry in json.loads((CORPUS / "expected.json").read_bytes()):
        if entry["kind"] == "atlas" or "cell" in entry:
            cuts = {name: entry[name] for name in ("cell", "margin", "spacing") if name in entry}
            frames += fc.load(CORPUS / entry["file"], **({} if entry["kind"] == "atlas" else cuts)).frames[:20]
    fitting = {frame.trimmed.tobytes(): frame.pixels for frame in frames if not frame.empty and max(frame.size) <= 256}
    pictures = list(fitting.values())
    return [pictures[number] for number in np.random.default_rng(7).permutation(len(pictures))[:count]]


def written(pictures, folder):
    """Save the pictures, and give their trimmed area."""
    folder.mkdir()
    sheet = fc.Sheet(pictures)
    for number, frame in enumerate(sheet):
        Image.fromarray(frame.pixels).save(folder / f"sprite{number}.png")
    return sum(frame.trimmed.size // 4 for frame in sheet)


def measured(command, out, area, runs):
    """The best time in ms, and the waste in per cent."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    pages = sum(np.prod(Image.open(page).size) for page in out.glob("*.png"))
    return min(times) * 1000, 100 * (1 - area / int(pages))


def with_flipcel(folder, area):
    out = folder.with_suffix(".ours")
    program = [sys.executable, "-c", "from flipcel.cli import main; main()"]
    return measured([*program, "pack", folder, "-o", out / "atlas.json", "--padding", "0"], out, area, runs=2)


def with_peer(folder, area):
    out = folder.with_suffix(".theirs")
    return measured(["node", Path(__file__).with_name("free_tex_packer.js"), folder, out], out, area, runs=1)


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        times = {}
        for kind, pictures in {"made-up": made_up, **({"real": real} if CORPUS.is_dir() else {})}.items():
            folder = Path(scratch, kind)
            area = written(pictures(400), folder)
            (times[kind], waste), (their_time, their_waste) = with_flipcel(folder, area), with_peer(folder, area)
            yield Row(f"Pack 400 {kind} sprites", times[kind], their_time, PEER, 2)
            yield Row(f"Waste, 400 {kind} sprites", waste, their_waste, PEER, 1, "%")
        folder = Path(scratch, "many")
        many, waste = with_flipcel(folder, written(made_up(4000), folder))
        yield Row("Pack 4,000 made-up sprites", many, 15 * times["made-up"], "15 x 400:", 1, note=f"{waste:.1f}% waste")
