"""Opening files with `fc.load`.

Grids and atlases are compared with the least that any loader must do: Pillow's decoding of the same pages to RGBA
arrays, plus parsing the text with the standard library (splitting it into fields, where there is no parser). The target
allows 1.3 times the decoding and 0.3 ms more. flipcel checks every region in that time, and makes each Frame on first
use. Aseprite files are opened and every frame is drawn whole, on both sides, on the files where the PyPI `aseprite`
package gives the same pixels; it needs Python 3.12. Growth compares one file with another ten times as large.
"""

import importlib.util
import json
import plistlib
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import CORPUS, Row, race
from PIL import Image

import flipcel as fc

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from sprite_files import ase

PARSERS = {
    ".json": json.loads,
    ".xml": ElementTree.fromstring,
    ".tsx": ElementTree.fromstring,
    ".plist": plistlib.loads,
}


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for across, down, side in (4, 2, 32), (64, 64, 32), (100, 100, 8):
            page, *atlases = write_atlases(folder, across, down, side)
            yield against_decoding(f"Open a grid of {across * down:,} cells, {side} px", page, cell=(side, side))
            for path in atlases:
                yield against_decoding(f"Open a {path.suffix} atlas of {across * down:,} frames, {side} px", path)
            own = fc.save(fc.load(atlases[0]), folder / "own.json")[0]
            yield against_decoding(f"Open flipcel's atlas of {across * down:,} frames, {side} px", own)
        yield from growth("an atlas", *(write_atlases(folder, 40, down, 32)[1] for down in (10, 100)))
        yield from growth("an Aseprite file", *(write_aseprite(folder, frames) for frames in (100, 1000)))
        entries = json.loads((CORPUS / "expected.json").read_bytes()) if CORPUS.is_dir() else []
        real = {
            kind: [CORPUS / each["file"] for each in entries if each["kind"] == kind] for kind in ("atlas", "aseprite")
        }
        if real["atlas"]:
            found = [against_decoding(path.name, path, seconds=0.1) for path in real["atlas"]]
            yield from spread(found, "Open real atlases")
        if importlib.util.find_spec("aseprite"):
            yield against_aseprite("Open and draw 20 frames of 4 layers, 128 px", write_aseprite(folder, 20))
            found = [row for path in real["aseprite"] if (row := against_aseprite(path.name, path, seconds=0.05))]
            yield from spread(found, "Open and draw real Aseprite files") if found else ()


def spread(found, work):
    """The median and the worst of many files."""
    found.sort(key=lambda row: row.ratio / row.target)
    met = sum(row.ratio >= row.target for row in found)
    for label, row in ("median", found[len(found) // 2]), ("worst", found[0]):
        row.work, row.note = f"{work}, {label} of {len(found)}", f"{row.work}; {met} of {len(found)} meet the target"
        yield row


def against_decoding(work, path, seconds=0.25, **options):
    sources = fc.load(path, **options).sources
    pages = [each for each in sources if each.suffix == ".png"]
    texts = [each for each in sources if each not in pages]
    ours, decoding, parsing = race(
        partial(fc.load, path, **options),
        lambda: [pillow_pixels(page) for page in pages],
        lambda: [PARSERS.get(text.suffix, fields)(text.read_bytes()) for text in texts],
        seconds=seconds,
    )
    allowed = 1.3 * decoding + parsing + 0.3
    return Row(work, ours, decoding + parsing, "Pillow and parsing alone", round((decoding + parsing) / allowed, 2))


def pillow_pixels(path):
    with Image.open(path) as image:
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def fields(data):
    return [[part.strip() for part in line.replace(":", ",").split(",")] for line in data.decode().splitlines()]


def against_aseprite(work, path, seconds=0.25):
    import aseprite

    def theirs():
        sprite = aseprite.Sprite.open(path)
        return [sprite.flatten(number) for number in range(len(sprite.frames))]

    for ours, flat in zip(drawn(path), theirs(), strict=True):
        other = np.frombuffer(flat, np.uint8).reshape(ours.shape)
        if ((ours != other) & (ours | other)[:, :, 3:].astype(bool)).any():
            return None
    return Row(work, *race(partial(drawn, path), theirs, seconds=seconds), "aseprite", 2)


def drawn(path):
    return [frame.pixels for frame in fc.load(path)]


def growth(what, small, large):
    ours, tenth = race(partial(drawn, large), partial(drawn, small))
    yield Row(f"Open {what} ten times as large: time", ours, 10 * tenth, "ten of the small one", 0.83)
    ours, tenth = map(peak_megabytes, (large, small))
    yield Row(f"Open {what} ten times as large: memory", ours, 10 * tenth, "ten of the small one", 0.83, "MB")


def peak_megabytes(path):
    tracemalloc.start()
    drawn(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def figures(count, side, seed=0):
    """Discs of blocky colour on transparency, which compress about as pixel art does."""
    rng = np.random.default_rng(seed)
    colors = rng.integers(0, 256, (16, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    blocks = colors[rng.integers(0, 16, (count, side // 2, side // 2))].repeat(2, 1).repeat(2, 2)
    y, x = np.ogrid[:side, :side]
    return blocks * (np.hypot(x - side / 2, y - side / 2) < side * 0.4)[:, :, None]


def write_atlases(folder, across, down, side):
    """A page, and a JSON, an XML and a libGDX atlas of it."""
    page = folder / f"{across}x{down}.png"
    cells = figures(across * down, side).reshape(down, across, side, side, 4)
    Image.fromarray(cells.swapaxes(1, 2).reshape(down * side, across * side, 4)).save(page)
    places = {f"run{y}_{x}": (x * side, y * side) for y in range(down) for x in range(across)}
    trim = {
        "trimmed": True,
        "spriteSourceSize": {"x": 4, "y": 4, "w": side, "h": side},
        "sourceSize": {"w": 40, "h": 40},
    }
    frames = {name: {"frame": {"x": x, "y": y, "w": side, "h": side}, **trim} for name, (x, y) in places.items()}
    rest = f'width="{side}" height="{side}" frameX="-4" frameY="-4" frameWidth="40" frameHeight="40"'
    elements = "".join(f'<SubTexture name="{name}" x="{x}" y="{y}" {rest}/>\n' for name, (x, y) in places.items())
    regions = "".join(f"{name}\nbounds:{x},{y},{side},{side}\noffsets:4,4,40,40\n" for name, (x, y) in places.items())
    texts = {
        ".json": json.dumps({"frames": frames, "meta": {"image": page.name}}),
        ".xml": f'<TextureAtlas imagePath="{page.name}">{elements}</TextureAtlas>',
        ".atlas": f"{page.name}\n{regions}",
    }
    for suffix, text in texts.items():
        page.with_suffix(suffix).write_text(text)
    return [page, *map(page.with_suffix, texts)]


def write_aseprite(folder, count):
    layers = [ase.layer(str(number)) for number in range(4)]
    frames = [
        [ase.cel(pixels, layer, 10 * layer, 10 * layer) for layer, pixels in enumerate(figures(4, 96, seed))]
        for seed in range(count)
    ]
    path = folder / f"{count}.aseprite"
    path.write_bytes(ase.file((128, 128), layers + frames[0], *frames[1:]))
    return path
