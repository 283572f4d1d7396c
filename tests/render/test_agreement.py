"""OpenGL, and the CPU before its kernels are compiled, against the CPU renderer. WebGL2 is in web/test_page_drawing."""

import numpy as np
import pytest
from hand_lists import nested_list, picture
from pass_scenes import KINDS, LEVELS, pass_scene
from support import lacking

import flipcel as fc
from flipcel import kernels
from flipcel.render.cpu.renderer import CpuRenderer
from flipcel.render.gl.renderer import GpuRenderer


@pytest.fixture(scope="module")
def gpu():
    try:
        return GpuRenderer()
    except fc.FlipcelError as error:
        lacking(f"OpenGL ({error})")


@pytest.mark.parametrize("kind", KINDS)
def test_opengl_draws_the_cpus_picture(gpu, kind):
    stage = pass_scene(kind)
    expected = stage.render()
    gpu.render(stage.draw_list(), shown := np.empty_like(expected))
    assert np.abs(shown.astype(int) - expected).max() <= LEVELS


@pytest.mark.parametrize("kind", ["lights 1", "lights 2", "lights 3"])
def test_lights_on_numpy_and_on_a_surface_are_the_same_picture(kind):
    import pygame

    stage = pass_scene(kind)
    expected, surface = stage.render()[:, :, :3].astype(int), pygame.Surface((100, 70), depth=32)
    for mode in "wait", "off":
        with kernels.mode(mode):
            stage.draw(surface)
        assert np.abs(pygame.surfarray.array3d(surface).swapaxes(0, 1) - expected[:70, :100]).max() <= LEVELS


@pytest.mark.parametrize("seed", range(30))
def test_the_kernel_for_lights_follows_the_rule_at_any_size(seed):
    rng = np.random.default_rng(seed)
    stage = fc.Stage(*rng.choice([1, 15, 17, 50, 90], 2), background="black")
    stage.ambient = "#102"
    stage.add_rect(200, 200, "white")
    solids = stage.add_many(
        fc.Sheet([np.full((7, 9, 4), 255, np.uint8)]), x=rng.uniform(0, 90, 9), y=rng.uniform(0, 90, 9)
    )
    for radius, (x, y) in zip(rng.choice([0.4, 6, 40, 90, 900], 2), rng.uniform(-30, 100, (2, 2)), strict=True):
        stage.add_light(radius, "peru", x=x, y=y, cone=rng.choice([360, 100]), blocked_by=solids if seed % 3 else None)
    with kernels.mode("off"):
        expected = stage.render()
    assert np.abs(stage.render().astype(int) - expected).max() <= LEVELS


@pytest.mark.parametrize("seed", range(6))
def test_blends_and_views_on_a_translucent_stage(gpu, seed):
    drawn = nested_list(seed, (37, 20))
    drawn.background = 40, 90, 200, seed % 2 * 100
    shown, expected = (picture(each, drawn).astype(int) for each in (gpu, CpuRenderer()))
    for pixels in shown, expected:
        pixels[:, :, :3] = pixels[:, :, :3] * pixels[:, :, 3:] // 255
    assert np.abs(shown - expected).max() <= LEVELS
