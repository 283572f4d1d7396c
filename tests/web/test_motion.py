"""Each kind of motion in Chromium, whose NumPy has 32-bit indices, and in a recording."""

import numpy as np
import pytest
from pages import NO_WEBGL, opened_tab, static_host
from PIL import Image

import flipcel as fc

GAME = """
import numpy as np
import flipcel as fc

art = fc.Sheet([np.full((6, 6, 4), (255, 60 * k, 40, 255), np.uint8) for k in range(4)])
art.add_clip("walk", [0, 1], ms=100)
art.add_clip("attack", [2, 3], ms=300)

def tweens(stage):
    stage.add(art, x=5, y=5).tween(0.4, x=50, tint="blue", ease="bounce_out", yoyo=True)
    swarm = stage.add_many(art, x=np.arange(6) * 10, y=20)
    swarm.tween(0.3, y=40, alpha=0.5, ease="back_out", delay=np.arange(6) / 13, then=fc.REMOVE)
    swarm[::2].tween(1, y=0, delay=0.25)

def timers(stage):
    stage.every(0.1, lambda: stage.add(art, x=stage.time * 100, y=9))
    stage.after(0.25, lambda: stage.freeze(0.1))

def scripts(stage):
    def scene():
        hero = stage.add(art, "walk", x=9, y=9)
        yield hero
        yield hero.tween(0.1, x=30)
        yield 0.1
        hero.y = 30
    stage.start(scene())

def actions(stage):
    hero = stage.add(art, "walk", x=9, y=9)
    hero.play_once("attack")
    stage.every(0.05, lambda: hero.play("walk"))

def colours(stage):
    stage.tween(stage, 1, ambient="blue")
    stage.add(art, x=9, y=9).tween(1, overlay="lime")
    stage.after(0.45, stage.add(art, x=30, y=9).flash)

def particles(stage):
    spray = {"life": (0.2, 1), "velocity": (10, 60), "gravity": (0, 40), "area": (4, 4), "seed": 3}
    emitter = stage.add_emitter(art, "walk", rate=400, x=9, y=20, over_life={"tint": ("white", "navy")}, **spray)
    emitter.tween(1, x=60, rate=0)
    emitter.burst(20)

def pools(stage):
    for y, when_full in (9, "recycle"), (30, "skip"):
        pool = stage.add_many(art, count=3, alive=False)
        stage.every(0.07, lambda pool=pool, y=y, how=when_full: pool.spawn(1, x=stage.time * 110, y=y, when_full=how))

def tags(stage):
    hero = stage.add(art, x=5, y=20)
    stage.add(art, x=30, y=12, scale=3, tint="navy", z=1)
    stage.add(art, z=2).attach(hero, offset=(0, -8), own_z=True)
    hero.tween(1, x=55)

def camera(stage):
    hero = stage.add(art)
    hero.tween(1, x=95)
    stage.add(art, x=25, y=10)
    stage.camera.follow(hero, lag=0.15, dead_zone=(8, 8))
    stage.after(0.11, lambda: stage.camera.shake(4, 2))

def show(scene):
    stage = fc.Stage(64, 48, background="black")
    scene(stage)
    return stage

fc.run(show(tweens))
"""
SCENES = "tweens", "timers", "scripts", "actions", "colours", "particles", "pools", "tags", "camera"


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("motion") / "game.py"
    path.write_text(GAME)
    return path


def stage_of(script, scene):
    names = {}
    exec(script.read_text().replace("fc.run(", "("), names)
    return names["show"](names[scene])


def after_half_a_second(script, scene):
    stage = stage_of(script, scene)
    first = stage.render()
    for _ in range(10):
        stage.advance(0.05)
    assert not np.array_equal(first, stage.render())
    return stage.render().astype(int)


@pytest.fixture(scope="module", params=["WebGL", "canvas"])
def tab(request, builder, browser, script):
    scripts = [NO_WEBGL] * (request.param == "canvas")
    with (
        static_host(builder.common | builder.page(script).files) as host,
        opened_tab(browser, host + "index.html", size=(64, 48), scripts=scripts) as tab,
    ):
        tab.step()
        yield tab


@pytest.mark.parametrize("scene", SCENES)
def test_the_page_shows_what_the_desktop_does(tab, script, scene):
    tab.python(f"stage = show({scene}); stage.speed = 0; fc.run(stage)")
    tab.step(2, 0)
    tab.python("stage.speed = 1")
    tab.step(9, 50)
    picture = tab.canvas(50)
    assert tab.python("stage.time") == pytest.approx(0.4 if scene == "timers" else 0.5)
    assert np.abs(picture - after_half_a_second(script, scene)).max() <= 3


@pytest.mark.parametrize("scene", SCENES)
def test_a_recording_shows_it(script, scene, tmp_path):
    folder = fc.export(stage_of(script, scene), tmp_path / "frames", seconds=0.55, fps=20)
    with Image.open(max(folder.glob("*.png"))) as last:
        assert np.array_equal(last.convert("RGBA"), after_half_a_second(script, scene))
