"""OpenGL, and the CPU before its kernels are compiled, against the CPU renderer. WebGL2 is in web/test_page_drawing."""

import numpy as np
import pytest
from pass_scenes import KINDS, LEVELS, pass_scene
from support import lacking

import flipcel as fc
from flipcel import kernels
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
