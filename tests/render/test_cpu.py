"""The CPU renderer's fast paths, threads and targets all give the plain path's pixels."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hand_lists import layered
from hypothesis import given
from hypothesis import strategies as st
from reference import crowd, digest, random_scene
from sprite_kit import block
from support import ROOT

import flipcel as fc
from flipcel.render.cpu.frame_cache import FrameCache
from flipcel.render.cpu.renderer import CpuRenderer


def drawn(stage, **how):
    out = np.empty((stage.height, stage.width, 4), np.uint8)
    CpuRenderer(**how).render(stage.draw_list(), out)
    return out


@given(st.integers(0, 2**31), st.booleans(), st.booleans(), st.booleans())
def test_skipping_hidden_rows_changes_nothing(seed, soft, warped, smooth):
    stage = random_scene(seed, soft=soft, warped=warped, turned=warped, smooth=smooth, count=40).stage
    assert np.array_equal(drawn(stage, probing=True), drawn(stage, probing=False))


def test_more_showing_sprites_than_the_probe_can_list():
    rng, stage = np.random.default_rng(0), fc.Stage(900, 40)
    x, y = rng.random((2, 60_000)) * [[900], [40]]
    stage.add_many(block(1, 1, (255,) * 4), x=x, y=y, tint=rng.integers(0, 256, (60_000, 3)))
    assert np.array_equal(drawn(stage, probing=True), drawn(stage, probing=False))


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_any_thread_count(threads):
    stage = crowd()
    assert np.array_equal(drawn(stage, threads=threads), drawn(stage, threads=1, probing=False))


def test_stages_in_threads_do_not_meet():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(digest, range(12))) == [digest(seed) for seed in range(12)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", [each for each in ("fork", "spawn") if each in multiprocessing.get_all_start_methods()]
)
def test_a_child_process_renders(method):
    expected = digest()
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(digest).get(120) == expected


def test_a_plain_processor_and_a_read_only_install(tmp_path):
    """Even with NUMBA_DISABLE_JIT, it compiles once, says so once, and caches in the user's folder."""
    package = shutil.copytree(Path(fc.__file__).parent, tmp_path / "flipcel", ignore=lambda *_: ["__pycache__"])
    (package / "render" / "cpu" / "__pycache__").touch()  # Even root cannot make a folder where a file is.
    environment = os.environ | {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_DISABLE_JIT": "1",
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT / "tests")]),
        **dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home")),
    }
    command = [sys.executable, "-c", "import reference; print(reference.digest())"]
    runs = [subprocess.run(command, env=environment, capture_output=True, text=True, check=True) for _ in range(2)]
    assert [run.stderr.count("compiling") for run in runs] == [1, 0]
    assert [run.stdout.strip() for run in runs] == [digest()] * 2
    assert list((tmp_path / "home").rglob("*.nbi")) or sys.platform == "win32"


@pytest.mark.parametrize("background", [None, "navy", "#00008080"])
@pytest.mark.parametrize("scale", [1, 2, 3, 4, 17])
@pytest.mark.parametrize("kind", ["bgrx", "rgbx", "alpha", "24 bit", "small", "sub", "clipped"])
def test_drawing_on_a_surface_is_a_blit_of_the_picture(kind, scale, background):
    pygame = pytest.importorskip("pygame")
    stage = crowd(6, (37, 21))
    stage.background = background
    size = (30, 15) if kind == "small" else (40 * scale, 25 * scale)
    formats = {"rgbx": (0, 32, (0xFF, 0xFF00, 0xFF0000, 0)), "alpha": (pygame.SRCALPHA, 32), "24 bit": (0, 24)}
    whole = [pygame.Surface(size, *formats.get(kind, (0, 32))) for _ in range(2)]
    parts = [each.subsurface(2, 1, size[0] - 3, size[1] - 2) if kind == "sub" else each for each in whole]
    for each in whole:
        each.fill((9, 200, 90))
        each.set_clip((3, 3, 9, 9) if kind == "clipped" else None)
    stage.draw(parts[0], scale=scale)
    parts[1].blit(pygame.transform.scale_by(pygame.image.frombuffer(stage.render(), (37, 21), "RGBA"), scale), (0, 0))
    ours, theirs = (pygame.surfarray.array3d(each).astype(int) for each in whole)
    assert np.abs(ours - theirs).max() <= (0 if background == "navy" else 3)
    assert not parts[0].get_locked()


@pytest.mark.parametrize("depth", [32, 24])
@pytest.mark.parametrize("size", [(64, 48), (128, 96), (150, 101)])
def test_layers_are_stretched_sharply_and_cached_once(size, depth, monkeypatch):
    pygame = pytest.importorskip("pygame")
    renderer, surface, (layers, expected) = CpuRenderer(), pygame.Surface(size, 0, depth), layered(*size)
    for _ in range(2):
        for drawn in layers:
            renderer.stretch(drawn, surface)
        assert np.abs(pygame.surfarray.array3d(surface).swapaxes(0, 1) - expected).max() <= 4
        monkeypatch.setattr(FrameCache, "make_wanted", None)


@pytest.mark.parametrize("size", [(1, 1), (9, 70), (17, 5), (0, 4)])
def test_stretching_to_a_small_surface_stays_inside_it(size):
    pygame = pytest.importorskip("pygame")
    whole, stage = pygame.Surface((40, 80), 0, 32), fc.Stage(50, 30, background="red", smooth=True)
    CpuRenderer().stretch(stage.draw_list(), whole.subsurface((3, 3), size))
    expected = np.zeros((40, 80))
    expected[3 : 3 + size[0], 3 : 3 + size[1]] = 255
    assert np.array_equal(pygame.surfarray.array_red(whole), expected)
