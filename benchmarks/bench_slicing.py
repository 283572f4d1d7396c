"""Opening a bare sheet, against Pillow's decoding of the same file to an RGBA array.

Grid rows give `cell`; the target is 1.3 times the decode plus 0.3 ms. Detection rows give no option, and time the
whole of `fc.load`, decoding included; the target is 5 times the decode. The sheets are the examples'
runner, repeated with a different tint in each cell, and the corpus's sheets of 512 px or more where it is present.
"""

import json
import shutil
import tempfile
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from harness import CORPUS, Row, race
from PIL import Image

import flipcel as fc


def rows():
    with tempfile.TemporaryDirectory() as scratch:
        for side in (64, 512, 2048):
            for ground in ("transparent", "magenta", "white")[: 3 if side == 512 else 2]:
                path = Path(scratch, "sheet.png")
                _composed(side, ground).save(path)
                yield from _rows_for(f"{side} px on {ground}", path, detect=side >= 512)
        listing = CORPUS / "expected.json"
        entries = json.loads(listing.read_bytes()) if listing.exists() else []
        paths = [CORPUS / entry["file"] for entry in entries if entry["kind"] == "sheets"]
        large = [shutil.copy(path, Path(scratch, str(n))) for n, path in enumerate(paths) if _side(path) >= 512]
        measured = [list(_rows_for("", path, detect=True)) for path in large]
        for kind in zip(*measured, strict=True):
            worst = min(kind, key=lambda row: row.ratio / row.target)
            worst.work += f"the worst of {len(kind)} real sheets"
            yield worst


def _rows_for(name, path, detect):
    runners = partial(fc.load, path, **fc.load(path).slicing.options), partial(fc.load, path), partial(_decode, path)
    given, detected, decoding = race(*runners, seconds=0.15)
    yield Row(f"Cuts given: {name}", given, decoding, "Pillow", decoding / (1.3 * decoding + 0.3))
    if detect:
        yield Row(f"Detection: {name}", detected, decoding, "Pillow", 1 / 5)


def _composed(side, ground):
    frames = np.array([frame.pixels for frame in fc.load(files("flipcel.examples") / "art/runner.png", cell=(32, 32))])
    count, rng = side // 32, np.random.default_rng(0)
    cells = frames[rng.integers(len(frames), size=(count, count))]
    cells[..., :3] = cells[..., :3] * rng.uniform(0.5, 1, (count, count, 1, 1, 3))
    image = Image.fromarray(cells.swapaxes(1, 2).reshape(side, side, 4))
    return image if ground == "transparent" else Image.alpha_composite(Image.new("RGBA", image.size, ground), image)


def _decode(path):
    with Image.open(path) as image:
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def _side(path):
    with Image.open(path) as image:
        return max(image.size)
