"""Each of the page's exports, downloaded in Chromium and played back by something other than flipcel."""

import base64
import functools
import io
import re
import shutil
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from playback import by_ffmpeg, by_pillow
from studio_user import User, color_of, draw_sheet, run_python, serving
from support import ROOT, lacking

import flipcel as fc

FRAMES, TIMES, SKY = [7, 0, 4], [100, 300, 200], [0x8E, 0xCA, 0xE6]
COLORS = [color_of(number)[:3] for number in FRAMES]
MIDDLES = [50, 250, 500]
"""Milliseconds at which each frame shows."""

PIXI = """async ([file]) => {
    const app = new PIXI.Application();
    await app.init({width: 16, height: 16, preference: "webgl", preserveDrawingBuffer: true, autoStart: false});
    const sprite = new PIXI.AnimatedSprite((await PIXI.Assets.load(file)).animations.walk, false);
    app.stage.addChild(Object.assign(sprite, {x: 8, y: 8}));
    return sprite.textures.map((_, at) => (sprite.gotoAndStop(at), app.render(), app.canvas.toDataURL()));
}"""

PHASER = """([listed, loader, ...files]) => new Promise((resolve, reject) => {
    onerror = reject;
    const scene = {
        preload() {
            this.load[loader]("art", ...files);
        },
        create() {
            const names = this.textures.get("art").getFrameNames().filter((name) => name.startsWith("walk")).sort();
            if (loader === "aseprite") this.anims.createFromAseprite("art");
            const frames = loader === "atlasXML" ? names : listed;
            if (frames) this.anims.create({key: "walk", frames: frames.map((frame) => ({key: "art", frame}))});
            const sprite = this.add.sprite(8, 8).play("walk");
            resolve(sprite.anims.currentAnim.frames.map((frame) => {
                sprite.anims.setCurrentFrame(frame);
                return [this.textures.getBase64("art", sprite.frame.name), frame.duration];
            }));
        },
    };
    new Phaser.Game({type: Phaser.CANVAS, width: 16, height: 16, scene, banner: false, audio: {noAudio: true}});
})"""


@pytest.fixture(scope="module")
def user(page, tmp_path_factory):
    with serving(draw_sheet(tmp_path_factory.mktemp("art") / "hero.png")) as port:
        user = User(page, port)
        user.enter("Add frames", ", ".join(map(str, FRAMES)))
        user.enter("Clip", "walk")
        for place, ms in enumerate(TIMES):
            user.enter(f"Milliseconds at place {place}", ms)
        user.choose("Background", "Sky")
        yield user


@pytest.fixture
def export(user, tmp_path):
    """Download a format into `tmp_path`, and unpack it if it is a zip."""

    def export(format):
        user.export(format).save_as(path := tmp_path / "download")
        if zipfile.is_zipfile(path):
            shutil.unpack_archive(path, tmp_path, "zip")
        return path

    return export


@pytest.fixture(scope="module")
def player(browser):
    with browser.new_page(viewport={"width": 300, "height": 300}) as page:
        yield page


@pytest.fixture
def engine(player, tmp_path):
    """Run a script on a page that has an engine, beside the download."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def run(library, script, *arguments):
        if not (ROOT / "node_modules" / library).exists():
            lacking("the npm packages (npm install)")
        shutil.copy(ROOT / "node_modules" / library, tmp_path / "engine.js")
        (tmp_path / "index.html").write_text('<!doctype html><body><script src="engine.js"></script>')
        player.goto(f"http://127.0.0.1:{server.server_port}/")
        return player.evaluate(script, list(arguments))

    with server:
        yield run
        server.shutdown()


def middle(file):
    """The colour in the middle of a picture."""
    image = (file if isinstance(file, Image.Image) else Image.open(file)).convert("RGB")
    return list(image.getpixel((image.width // 2, image.height // 2)))


def from_url(url):
    return io.BytesIO(base64.b64decode(url.partition(",")[2]))


@pytest.mark.parametrize(
    ("format", "suffix", "decode"),
    [
        ("GIF", ".gif", by_ffmpeg),
        ("Animated PNG", ".png", by_ffmpeg),
        ("WebP", ".webp", by_pillow),
        ("WebM video", ".webm", by_ffmpeg),
        ("MP4 video", ".mp4", by_ffmpeg),
    ],
)
def test_animations_play(export, format, suffix, decode):
    path = export(format)
    pictures, times = decode(path.rename(path.with_suffix(suffix)))
    shown = [pictures[place] for place in np.searchsorted(np.cumsum(times), MIDDLES)]
    assert sum(times) == pytest.approx(sum(TIMES), abs=20)
    assert np.allclose([middle(Image.fromarray(picture)) for picture in shown], COLORS, atol=12)  # Video is lossy.
    if suffix == ".mp4":  # It alone has no transparency, so it takes the preview's background.
        assert np.allclose(shown[0][0, 0], [*SKY, 255], atol=12)
    else:
        assert shown[0][0, 0, 3] == 0


def test_frames_play(export, tmp_path):
    export("PNG frames")
    assert [middle(path) for path in sorted((tmp_path / "hero-walk").glob("*.png"))] == COLORS


def test_the_web_page_plays(export, browser):
    path = export("Web page")
    with browser.new_page() as page:
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.goto(path.rename(path.with_suffix(".html")).as_uri())
        page.locator("output", has_text="/").wait_for()
        read = functools.partial(page.locator("canvas").evaluate, "(canvas) => canvas.toDataURL()")
        assert [page.clock.run_for(int(ms)) or middle(from_url(read())) for ms in np.diff([0, *MIDDLES])] == COLORS


def test_the_style_sheet_plays(export, player, tmp_path):
    export("CSS and a strip")
    (tmp_path / "a.html").write_text('<link rel="stylesheet" href="hero-walk.css"><div class="hero-walk"></div>')
    player.goto((tmp_path / "a.html").as_uri())
    for ms, color in zip(MIDDLES, COLORS, strict=True):
        player.evaluate("ms => { const [it] = document.getAnimations(); it.pause(); it.currentTime = ms }", ms)
        assert middle(io.BytesIO(player.locator("div").screenshot())) == color


def test_pixijs_plays_flipcels_atlas(export, engine):
    export("flipcel, PixiJS")
    assert [middle(from_url(url)) for url in engine("pixi.js/dist/pixi.min.js", PIXI, "hero.json")] == COLORS


@pytest.mark.parametrize(
    ("format", "files"),
    [
        ("Phaser", [list(map(str, FRAMES)), "multiatlas", "hero.json"]),
        ("Aseprite JSON", [None, "aseprite", "hero.png", "hero.json"]),
        ("Sparrow XML", [None, "atlasXML", "hero.png", "hero.xml"]),
    ],
)
def test_phaser_plays_the_atlas(export, engine, format, files):
    """Its own format holds no clips, so there the game lists the frames."""
    export(format)
    urls, times = zip(*engine("phaser/dist/phaser.min.js", PHASER, *files), strict=True)
    assert [middle(from_url(url)) for url in urls] == COLORS
    assert format != "Aseprite JSON" or list(times) == TIMES


def test_the_godot_resource_plays_by_godots_rules(export, tmp_path):
    """With no Godot to hand: a frame is its texture's region, and lasts its duration over the animation's speed."""
    export("Godot")
    text = (tmp_path / "hero.tres").read_text()
    image = Image.open(tmp_path / re.search(r'path="(.*?)"', text)[1])
    regions = dict(re.findall(r'id="(AtlasTexture_\w+)"\].*?region = Rect2\((.*?)\)', text, re.S))
    frames, speed = re.search(
        r'"frames": \[([^\[\]]*)\],\s*"loop": true,\s*"name": &"walk",\s*"speed": (\S+)', text
    ).groups()
    played = []
    for duration, texture in re.findall(r'"duration": (.*?),\s*"texture": SubResource\("(.*?)"\)', frames):
        x, y, width, height = map(int, regions[texture].split(","))
        played.append((middle(image.crop((x, y, x + width, y + height))), 1000 * float(duration) / float(speed)))
    assert played == list(zip(COLORS, TIMES, strict=True))


def test_effects_are_tried_with_sliders_and_go_into_exports_and_python(start, hero):
    user = start(hero)
    user.pick(0)
    assert set(user.page.locator("#add-effect option").all_text_contents()) == {"Add", *fc.effects.__all__}
    for name in fc.effects.__all__:
        user.page.select_option("#add-effect", name)
    user.wait()
    assert user.page.get_by_role("alert").is_hidden()
    user.click("Reset")
    user.choose("Add an effect", "outline")
    user.field("outline width").fill("2")
    user.sees([255, 255, 255, 255], 3, 10)
    python, wanted = user.python(), fc.load(hero).with_effect(fc.effects.outline(width=2))
    assert 'sheet.with_effect(fc.effects.outline(width=2, color="#ffffffff"))' in python
    for sheet in run_python(python)["previewed"], fc.load(user.export("Animated PNG").path()):
        assert np.array_equal(sheet[0].trimmed, wanted[0].trimmed)
