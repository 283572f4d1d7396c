"""The real PixiJS and Phaser draw a packed atlas as flipcel does."""

import functools
import json
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from atlases import loose_frames
from support import ROOT, lacking

import flipcel as fc

SIZE = (360, 240)
SCRIPTS = {
    "pixi": "pixi.js/dist/pixi.min.js",
    "phaser": "phaser/dist/phaser.min.js",
    "phaser3": "phaser3/dist/phaser.min.js",
}

PIXI = """async ({size: [width, height], sprites}) => {
    const app = new PIXI.Application();
    await app.init({width, height, background: "black", preference: "webgl", preserveDrawingBuffer: true});
    await PIXI.Assets.load("atlas.json");
    for (const [name, x, y, scale] of sprites) {
        app.stage.addChild(new PIXI.Sprite({texture: PIXI.Texture.from(name), x, y, scale}));
    }
    app.render();
    return app.canvas.toDataURL();
}"""

PHASER = """({size: [width, height], sprites, files, renderer = "WEBGL"}) => new Promise((resolve) => {
    const scene = {
        preload() {
            this.load[files[0]]("atlas", ...files.slice(1));
        },
        create() {
            const tagged = files[0] === "aseprite" && this.anims.createFromAseprite("atlas")[0].frames;
            sprites.forEach(([name, x, y], at) => this.add.image(x, y, "atlas", tagged[at]?.textureFrame ?? name));
            this.renderer.snapshot((image) => resolve(image.src));
        },
    };
    new Phaser.Game({type: Phaser[renderer], width, height, scene, banner: false, audio: {noAudio: true}});
})"""


@pytest.fixture
def draw(browser, tmp_path):
    """Run one of the scripts above on a page beside the atlas, and give its picture."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    page = browser.new_page()

    def run(engine, **arguments):
        library = ROOT / "node_modules" / SCRIPTS[engine]
        if not library.exists():
            lacking("the npm packages (npm install)")
        shutil.copy(library, tmp_path / "engine.js")
        (tmp_path / "index.html").write_text('<!doctype html><body><script src="engine.js"></script>')
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        url = page.evaluate(PIXI if engine == "pixi" else PHASER, {"size": SIZE, **arguments})
        return fc.load(url, grid=(1, 1))[0].pixels

    yield run
    page.close()
    server.shutdown()
    server.server_close()


def scene(sheet):
    """Each frame's (name, x, y, scale), and flipcel's picture of them."""
    sprites = [(frame.name, 30 + 60 * (number % 6), 40 + 60 * (number // 6), 1) for number, frame in enumerate(sheet)]
    stage = fc.Stage(*SIZE, background="black")
    for number, (_, x, y, _) in enumerate(sprites):
        stage.add(sheet, x=x, y=y, frame=number)
    return sprites, stage.render()


@pytest.mark.parametrize("max_size", [4096, 72])
def test_pixijs_draws_trimmed_and_turned_frames(draw, tmp_path, max_size):
    sheet = loose_frames(24)
    written = fc.save(sheet, tmp_path / "atlas.json", rotate=True, max_size=max_size)
    text = "".join(path.read_text() for path in written if path.suffix == ".json")
    assert '"rotated": true, "trimmed": true' in text
    assert '"rotated": false, "trimmed": true' in text
    sprites, picture = scene(sheet)
    np.testing.assert_array_equal(draw("pixi", sprites=sprites), picture)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize(
    ("files", "options"),
    [
        (["atlas", "atlas.png", "atlas.json"], {}),
        (["multiatlas", "atlas.json"], {"format": "phaser", "max_size": 72, "rotate": True}),
        (["aseprite", "atlas.png", "atlas.json"], {"format": "aseprite"}),
        (["atlasXML", "atlas.png", "atlas.xml"], {"format": "sparrow"}),
    ],
)
def test_phaser_draws_trimmed_frames(draw, tmp_path, files, options):
    sheet = loose_frames(24)
    if options.get("format") in ("aseprite", "sparrow"):  # Phaser reads no pivots from these.
        sheet = sheet.with_frames([frame.pivoted((0.5, 0.5), None) for frame in sheet])
    sheet.add_clip("all")
    fc.save(sheet, tmp_path / files[-1], **options)
    sprites, picture = scene(sheet)
    np.testing.assert_array_equal(draw("phaser", sprites=sprites, files=files), picture)


@pytest.mark.parametrize("renderer", ["WEBGL", "CANVAS"])
@pytest.mark.parametrize("engine", ["phaser", "phaser3"])
def test_phaser_draws_every_frame_but_the_turned_ones(draw, tmp_path, engine, renderer):
    """The docs say so of these versions, and the `phaser` format turns nothing because of it."""
    sheet = fc.Sheet.from_frames([frame.pivoted((0, 0), None) for frame in loose_frames(24)])
    fc.save(sheet, tmp_path / "atlas.json", rotate=True)
    entries = json.loads((tmp_path / "atlas.json").read_text())["frames"]
    sprites, picture = scene(sheet)
    drawn = draw(engine, sprites=sprites, files=["atlas", "atlas.png", "atlas.json"], renderer=renderer)
    differs = drawn != picture
    wrong = {name for name, x, y, _ in sprites if differs[y : y + 60, x : x + 60].any()}
    assert wrong == {name for name, entry in entries.items() if entry["rotated"]} != set()


@pytest.mark.parametrize(("options", "bleeds"), [({}, False), ({"padding": 0}, True)])
def test_the_defaults_do_not_bleed_when_filtered(draw, tmp_path, options, bleeds):
    cells = [np.full((8, 8, 4), color, np.uint8) for color in ((255, 0, 0, 255), (0, 0, 255, 255))]
    fc.save(fc.Sheet(cells), tmp_path / "atlas.json", **options)
    picture = draw("pixi", sprites=[("0", 100.3, 100.3, 7.5)])
    assert picture[100, 100].tolist() == [255, 0, 0, 255]
    assert picture[:, :, 2].any() == bleeds
