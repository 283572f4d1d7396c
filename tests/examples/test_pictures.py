import numpy as np
import pytest
from example_pictures import moment, reference_path
from PIL import Image
from support import ROOT, lacking

import flipcel as fc
from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened

GPU_LEVELS = 2
"""How far any channel of any pixel may be from the reference. Tints and alpha round differently on a GPU."""


def difference(name, picture):
    with Image.open(reference_path(name)) as reference:
        return np.abs(np.asarray(reference.convert("RGBA"), int) - picture).max()


@pytest.fixture(scope="module")
def opengl():
    try:
        fc.Stage(1, 1).render(renderer="gpu")
    except fc.FlipcelError as error:
        lacking(f"OpenGL ({error})")


@pytest.mark.parametrize("name", scripts())
def test_the_cpu_draws_the_reference(name):
    assert difference(name, moment(name)) == 0


@pytest.mark.parametrize("name", scripts())
def test_the_gpu_draws_nearly_the_reference(name, opengl):
    # A bloom doubles what its blur has rounded, and glows add their rounding to that of lights.
    levels = GPU_LEVELS * (2 if name in ("effects", "dungeon") else 1)
    assert difference(name, moment(name, "gpu")) <= levels


@pytest.mark.parametrize("name", scripts())
def test_the_manual_shows_it(name):
    assert f"images/{name}.png" in (ROOT / "docs" / "examples.md").read_text(encoding="utf-8")


def test_the_runner_stays_centred_when_the_window_is_resized():
    with opened(scripts()["runner"]) as game:
        game.stage.resize(900, 500)
        Headless(game).step()
        runner = game.update.__globals__["runner"]
        assert (runner.x, runner.y) == (450, 250)


def test_the_swarm_has_its_count_and_frame_rate_in_the_title():
    with opened(scripts()["swarm"]) as game:
        Headless(game, fps=50).step(2)
        assert (len(game.stage.sprites), game.stage.title) == (100_000, "swarm: 100,000 sprites at 50 fps")
