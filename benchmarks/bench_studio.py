"""How soon the studio shows new cuts on a 4096 px sheet, against Pillow decoding that sheet once.

`flipcel studio` runs as a process of its own, and Chromium changes a field. The time runs from that change until the
page has the answer, has drawn it and has begun its next frame. Each edit differs from the one before, so none is
answered from a cache, and each leaves 4,096 cells. The figure is the median of the edits; Pillow's is the median of
its decodes, one after each edit. The note counts the requests for the image, from the page's opening on.
"""

import hashlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import Row
from PIL import Image
from playwright.sync_api import sync_playwright

import flipcel as fc

SIDE, CELL, EDITS = 4096, 64, 7
ART = Path(fc.__file__).parent / "examples" / "art"

CHANGE = """async ([id, value]) => {
  const start = performance.now();
  Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change"));
  await new Promise((done) => new MutationObserver(done).observe(document.body, { attributeFilter: ["aria-busy"] }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def rows():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, pixels in {"pixel art": pixel_art(), "shaded art": shaded_art()}.items():
            path = Path(folder, "sheet.png")
            Image.fromarray(pixels).save(path, compress_level=1)
            yield from measure(browser.new_page(viewport={"width": 1366, "height": 768}), path, name)


def pixel_art():
    """The examples' runner, doubled, in every cell."""
    frames = np.array([frame.pixels for frame in fc.load(ART / "runner.png", cell=(32, 32)).scaled(2)])
    cells = frames[np.random.default_rng(1).integers(len(frames), size=(SIDE // CELL, SIDE // CELL))]
    return cells.swapaxes(1, 2).reshape(SIDE, SIDE, 4)


def shaded_art():
    """The same with grain, which takes longer to decode."""
    pixels = pixel_art()
    pixels[:, :, :3] ^= np.random.default_rng(2).integers(8, size=(SIDE, SIDE, 3), dtype=np.uint8) * (
        pixels[:, :, 3:] > 0
    )
    return pixels


def measure(page, path, art):
    command = [Path(sys.executable).with_name("flipcel"), "studio", path, "--cell", f"{CELL}x{CELL}", "--no-open"]
    requested, image = [], hashlib.sha256(path.read_bytes()).hexdigest()
    page.on(
        "request", lambda sent: sent.url.endswith("/picture") and requested.append(json.loads(sent.post_data)["name"])
    )
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            page.wait_for_selector("body[aria-busy=false]")
            for work, field, values, target in [
                ("Re-slice", "margin", [1, 0], 0.5),
                ("Retime a clip", "fps", [12, 15], None),
                ("Change the key colour", "key", ["#000000", "#ffffff"], None),
            ]:
                pairs = [(page.evaluate(CHANGE, [field, values[each % 2]]), decoding(path)) for each in range(EDITS)]
                assert "4,096 frames" in page.inner_text("#facts") and page.is_hidden("#problems")
                ours, theirs = map(statistics.median, zip(*pairs, strict=True))
                note = f"image sent {requested.count(image)} time(s)"
                yield Row(f"{work}, 4,096 cells of {art}", ours, theirs, "Pillow's decode", target, note=note)
        finally:
            page.close()
            server.terminate()


def decoding(path):
    start = time.perf_counter()
    with Image.open(path) as image:
        image.load()
    return (time.perf_counter() - start) * 1000
