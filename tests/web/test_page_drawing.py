"""WebGL2 and Canvas 2D on lists made by hand, and on seeded stages with views, blends, lights and effects."""

import shutil

import numpy as np
import pytest
import view_scenes
from hand_lists import composited, crowd_list, layered, nested_list, noise, tinted_list
from pages import NO_WEBGL, opened_tab, static_host
from pass_scenes import KINDS, LEVELS, SIZE, WITHOUT_SHADERS, pass_scene
from support import ROOT

GAME = """
import flipcel as fc
from flipcel.render.page import PageRenderer
from hand_lists import *
from pass_scenes import pass_scene
from view_scenes import with_views

lists, show = [], PageRenderer.show
PageRenderer.show = lambda self, layers: show(self, [(each, (0, 0, *size)) for each in lists] or layers)
fc.run(fc.Stage(8, 8))
"""


@pytest.fixture(scope="module", params=["WebGl", "Canvas2d"])
def tab(request, browser, builder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / "game.py").write_text(GAME)
    for name in "hand_lists", "page_scenes", "pass_scenes", "random_effects":
        shutil.copy(ROOT / "tests" / f"{name}.py", folder)
    shutil.copy(view_scenes.__file__, folder)
    scripts = [NO_WEBGL] * (request.param == "Canvas2d")
    with (
        static_host(builder.common | builder.page(folder / "game.py").files) as host,
        opened_tab(browser, f"{host}index.html", scripts=scripts) as tab,
    ):
        assert tab.page.evaluate("flipcel.renderer.constructor.name") == request.param
        yield tab


def shown(tab, lists, width, height):
    tab.python(f"lists, size = {lists}, ({width}, {height})")
    pixels = tab.canvas()[:height, :width, :3]
    assert tab.state == "running", tab.message
    return pixels


@pytest.mark.parametrize("scale", [0, 2])
def test_overlays(tab, scale):
    expected = composited(tinted_list(0, scale))[:, :, :3]
    assert np.abs(shown(tab, f"[tinted_list(0, {scale})]", 64, 48) - expected).max() <= 3


def test_passes_and_blends(tab):
    lit = tab.page.evaluate("flipcel.renderer.shaded")
    for seed in range(4):
        expected = composited(nested_list(seed, lit=lit))[:, :, :3]
        assert np.abs(shown(tab, f"[nested_list({seed}, lit={lit})]", 64, 48) - expected).max() <= 4


def test_views(tab):
    for seed in range(6):
        picture = shown(tab, f"[with_views({seed}).draw_list()]", *view_scenes.SIZE)
        assert view_scenes.differing(picture, view_scenes.with_views(seed).render()) < 0.005, seed


@pytest.mark.parametrize(("kind", "tolerance"), [("plain", 0), ("mixed", 3)])
def test_a_deep_crowd_keeps_its_order(tab, kind, tolerance):
    expected = composited(crowd_list(kind))[:, :, :3]
    assert np.abs(shown(tab, f"[crowd_list({kind!r})]", 128, 96) - expected).max() <= tolerance


@pytest.mark.parametrize("size", [(128, 96), (150, 101)])
def test_layers_are_stretched_sharply(tab, size):
    error = np.abs(shown(tab, f"layered{size}[0]", *size) - layered(*size)[1])
    # Canvas 2D filters a larger picture down, so the pixels that straddle two texels are only about right.
    loose = size == (150, 101) and not tab.page.evaluate("flipcel.renderer.shaded")
    assert error.mean() < 3 if loose else error.max() <= 4


def test_released_room_shows_its_new_picture_and_a_dropped_atlas_is_freed(tab):
    tab.python("atlas = Atlas(); add_frame(atlas, noise(40, 9)); add_frame(atlas, noise(9, 9, 1))")
    shown(tab, "[listed(atlas, [(0, 0, 0)])]", 16, 16)
    tab.python("atlas.release(0, 0, 0); atlas.frames.release(0, 1); add_frame(atlas, noise(7, 9, 2))")
    pixels = shown(tab, "[listed(atlas, [(0, 0, 0), (1, 7, 0)])]", 16, 16)
    assert np.array_equal(pixels[:9], np.hstack([noise(7, 9, 2), noise(9, 9, 1)])[:, :, :3])
    held = tab.page.evaluate("flipcel.renderer.atlases.size")
    tab.python("del atlas")
    shown(tab, "[]", 8, 8)
    assert tab.page.evaluate("flipcel.renderer.atlases.size") == held - 1


def test_seeded_stages_are_the_cpus_pictures(tab):
    for kind in KINDS if tab.page.evaluate("flipcel.renderer.shaded") else WITHOUT_SHADERS:
        pixels = shown(tab, f"[pass_scene({kind!r}).draw_list()]", *SIZE)
        assert np.abs(pixels.astype(int) - pass_scene(kind).render()[:, :, :3]).max() <= LEVELS, kind


def test_lights_need_webgl2_and_the_page_says_so(tab):
    """It stops the game, so it comes last."""
    tab.python("lists = [pass_scene('lights 1').draw_list()]")
    tab.step()
    assert ("needs WebGL2" in tab.message) == (not tab.page.evaluate("flipcel.renderer.shaded"))
