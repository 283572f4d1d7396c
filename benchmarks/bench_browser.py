"""A built game against JavaScript peers, and its start against bare Pyodide's, in one Chromium run.

Script time is the median over frames of moving, animated 16 px sprites, from input to the last WebGL call. WebGL's
draw calls are replaced by ones that do nothing, for flipcel and PixiJS alike: with no graphics card, their pixels
would compete for the same processors. `drawImage` is left as it is. The peers are in browser_peers.js.

The everyday games are those of the games benchmark, with 200 bodies, against pygame-ce on the desktop. The platformer
is also raced against the same game in Phaser's arcade physics, stepped once a frame, with its draw calls left out too.

A start is the time from navigation to the first frame, or for bare Pyodide to the end of `import numpy`, from a local
server with an empty cache; the best of two. "As source" is a site built with neither Node nor Python 3.14 at hand.
"""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from bench_games import GAMES, WARM_UP, peer_frame_of, play
from games import peers, world
from harness import Row
from playwright.sync_api import sync_playwright

import flipcel.examples
from flipcel.web import library
from flipcel.web.runtime import PYODIDE, get_runtime
from flipcel.web.site import Builder

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
from pages import opened_tab, static_host  # noqa: E402

COIN = Path(flipcel.examples.__file__).parent / "art" / "coin.png"
GAME = """
import numpy as np
import flipcel as fc
from games import bodies

def crowd(count):
    random = np.random.default_rng(1)
    x, y, dx, dy, time = random.random((5, count), np.float32)
    stage = fc.Stage(1280, 720, background="black")
    swarm = stage.add_many(fc.load("coin.png", cell=(16, 16)), x=x * 1280, y=y * 720, time=time)

    def update(dt):
        dx[:], dy[:] = -dx, -dy
        swarm.x += dx
        swarm.y += dy

    fc.run(stage, update)

crowd(100)
"""
NO_PIXELS = """
for (const call of "drawArrays drawArraysInstanced drawElements drawElementsInstanced blitFramebuffer clear".split(" "))
  WebGL2RenderingContext.prototype[call] = WebGLRenderingContext.prototype[call] = () => {};
const getExtension = WebGLRenderingContext.prototype.getExtension;
WebGLRenderingContext.prototype.getExtension = function (name) {
  const found = getExtension.call(this, name);
  if (found && name === "ANGLE_instanced_arrays")
    found.drawArraysInstancedANGLE = found.drawElementsInstancedANGLE = () => {};
  return found;
};
"""
NOTE_START = """
new MutationObserver(() => queueMicrotask(() => (window.started ??= performance.now())))
  .observe(document, { subtree: true, attributeFilter: ["data-state"] });
"""
BARE = """<body data-state="loading"><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
pyodide.runPython("import numpy");
document.body.dataset.state = "running";
</script>"""
MEDIAN_FRAME = """async (batch) => {
  const times = [], play = window.playFrame ?? (() => step(1, 1000 / 60));
  for (const end = performance.now() + 1500; times.length < 5 || performance.now() < end; ) {
    const start = performance.now();
    for (let frame = 0; frame < batch; frame++) play();
    times.push((performance.now() - start) / batch);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}"""
PEERS = "PixiJS AnimatedSprite", "PixiJS ParticleContainer", "Canvas drawImage"


def site_files(runtime, folder):
    (folder / "game.py").write_text(GAME)
    shutil.copy(COIN, folder)
    shutil.copytree(ROOT / "benchmarks/games", folder / "games", ignore=shutil.ignore_patterns("peers.py", "__pyc*"))
    builder = Builder(runtime)
    site = builder.common | builder.page(folder / "game.py").files
    with (
        patch.object(library, "_compile", lambda archives, _: archives),
        patch.object(library, "cache_folder", lambda: folder),
    ):
        as_source = site | Builder(runtime).common
    lock = {"info": {"abi_version": "2026_0"}, "packages": {}}
    others = {name: (runtime.folder / name).read_bytes() for name in PYODIDE} | {
        runtime.wheel.name: runtime.wheel.read_bytes(),
        "pyodide-lock.json": json.dumps(lock).encode(),
        "bare.html": (BARE % runtime.wheel.name).encode(),
        "peers.html": b'<body data-state="running"><script src="pixi.js"></script><script src="peers.js"></script>',
        "phaser.html": b'<body data-state="running"><script src="phaser.js"></script><script src="peers.js"></script>',
        "phaser.js": (ROOT / "node_modules/phaser/dist/phaser-arcade-physics.min.js").read_bytes(),
        "pixi.js": (ROOT / "node_modules/pixi.js/dist/pixi.min.js").read_bytes(),
        "peers.js": (ROOT / "benchmarks/browser_peers.js").read_bytes(),
        "coin.png": COIN.read_bytes(),
    }
    return site, site | others | {f"source/{name}": data for name, data in as_source.items()}


def start_rows(browser, host):
    def start(page):
        with opened_tab(browser, host + page, scripts=[NOTE_START]) as tab:
            assert tab.state == "running", tab.message
            return tab.page.evaluate("started")

    rounds = [[start(page) for page in ("index.html", "source/index.html", "bare.html")] for _ in range(2)]
    ours, as_source, bare = map(min, zip(*rounds, strict=True))
    yield Row("First frame in the browser", ours, bare, "bare Pyodide with NumPy", 0.8)
    yield Row("First frame in the browser, as source", as_source, bare, "bare Pyodide with NumPy", 0.8)
    with opened_tab(browser, f"{host}index.html", scripts=[NOTE_START]) as tab:
        tab.page.wait_for_timeout(1000)
        later = min(tab.load(f"{host}index.html") or tab.page.evaluate("started") for _ in range(2))
    yield Row("First frame in the browser, on a later visit", later, bare, "bare Pyodide with NumPy", 2)


def frame_rows(browser, host):
    options = {"size": (1280, 720), "scripts": [NO_PIXELS]}
    with opened_tab(browser, f"{host}index.html", **options) as game:
        for count, batch in (100, 50), (50_000, 1):
            game.python(f"crowd({count})")
            ours = min(game.page.evaluate(MEDIAN_FRAME, batch) for _ in range(2))
            assert game.state == "running", game.message
            for peer in PEERS:
                with opened_tab(browser, f"{host}peers.html", **options) as tab:
                    tab.page.evaluate("([name, count]) => startPeer(name, count)", [peer, count])
                    theirs = min(tab.page.evaluate(MEDIAN_FRAME, batch) for _ in range(2))
                target = 3 if (count, peer) == (50_000, PEERS[0]) else None
                yield Row(f"Script time in the browser, {count:,} sprites", ours, theirs, peer, target)


def game_rows(browser, host):
    with opened_tab(browser, f"{host}index.html", size=(640, 360), scripts=[NO_PIXELS]) as tab:
        for game, title in GAMES.items():
            tab.python(f"fc.run(*bodies.{game}(200))")
            tab.step(WARM_UP)
            ours = min(tab.page.evaluate(MEDIAN_FRAME, 20) for _ in range(2))
            assert tab.state == "running", tab.message
            [(theirs, _)] = play(peer_frame_of(getattr(peers, game)(200)))
            yield Row(
                f"{title} in the browser, 200 actors", ours, float(theirs.mean()), "pygame-ce on the desktop", 1 / 3
            )


def platformer_rows(browser, host):
    options = {"size": world.SIZE, "scripts": [NO_PIXELS]}
    for count, target in (2000, 1), (10_000, 2):
        with opened_tab(browser, f"{host}index.html", **options) as tab:
            tab.python(f"fc.run(*bodies.platformer({count}))")
            tab.step(WARM_UP)
            ours = min(tab.page.evaluate(MEDIAN_FRAME, 5) for _ in range(2))
            assert tab.state == "running", tab.message
        with opened_tab(browser, f"{host}phaser.html", **options) as tab:
            tab.page.evaluate("(given) => startPlatformer(...given)", [world.cave().tolist(), world.jumpers(count)])
            theirs = min(tab.page.evaluate(MEDIAN_FRAME, 5) for _ in range(2))
        yield Row(f"Script time of the platformer, {count:,} bodies", ours, theirs, "Phaser", target)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        site, files = site_files(get_runtime(), Path(folder))
    size = sum(len(gzip.compress(data, 6)) for name, data in site.items() if not name.endswith("game.zip"))
    yield Row("A site's download beyond its assets, gzipped", size / 1e6, 9, "the limit", 1, "MB")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright, static_host(files, mjs="text/javascript", wasm="application/wasm") as host:
        browser = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
        yield from start_rows(browser, host)
        yield from frame_rows(browser, host)
        yield from game_rows(browser, host)
        yield from platformer_rows(browser, host)
