"""Both renderers against the plain compositor."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import random_scene
from sprite_kit import block
from support import lacking
from view_scenes import differing, with_views

import flipcel as fc

seeds = st.integers(0, 2**31)


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def renderer(request):
    try:
        fc.Stage(1, 1).render(renderer=request.param)
    except fc.FlipcelError as error:
        lacking(f"OpenGL ({error})")
    return request.param


@pytest.mark.parametrize("renderer", ["gpu"], indirect=True)
def test_views_agree_with_the_cpus(renderer):
    for stage in map(with_views, range(12)):
        assert differing(stage.render(renderer=renderer), stage.render()) < 0.005


@given(seed=seeds, warped=st.booleans(), turned=st.booleans())
def test_hard_edges_are_exact(renderer, seed, warped, turned):
    scene = random_scene(seed, warped=warped, turned=turned)
    assert scene.error(scene.stage.render(renderer=renderer)) == 0


@given(seed=seeds, warped=st.booleans())
def test_soft_edges_are_within_three_levels(renderer, seed, warped):
    scene = random_scene(seed, soft=True, warped=warped, turned=warped)
    assert scene.error(scene.stage.render(renderer=renderer)) <= 3


@given(seed=seeds, warped=st.booleans())
def test_filtering_is_within_four_levels(renderer, seed, warped):
    scene = random_scene(seed, soft=True, warped=warped, turned=warped, smooth=True)
    assert scene.error(scene.stage.render(renderer=renderer)) <= 4


WILD = [np.nan, np.inf, -np.inf, 0, 1e-30, 1e-7, 1e6, -1e6, 1e9, 3e9, 1e39, 1e300, 7, 1]


@pytest.mark.parametrize("smooth", [False, True])
def test_no_value_harms_the_renderer(renderer, smooth):
    rng, stage = np.random.default_rng(1), fc.Stage(40, 30, smooth=smooth)
    swarm = stage.add_many(block(5, 3).rotations(4) if smooth else block(5, 3), count=300)
    stage.add_background(block(9, 9), scale=np.nan)
    fenced = np.full((32, 40, 4), 77, np.uint8)
    for stage.debug in (False, True) * 10:
        for name in ("x", "y", "z", "angle", "scale_x", "scale_y", "alpha", "parallax"):
            setattr(swarm, name, np.where(rng.random(300) < 0.3, rng.choice(WILD, 300), 2))
        stage.camera.zoom = rng.choice([1, 1, 0.5, 1e9])
        stage.render(out=fenced[1:-1], renderer=renderer)
        fc.hits(swarm[:20], swarm[:20], pixels=False)
    assert (fenced[[0, -1]] == 77).all()


def test_a_huge_scale_fills_the_picture(renderer):
    stage = fc.Stage(40, 30)
    stage.add(block(4, 4), scale=1e6, x=20, y=15)
    assert (stage.render(renderer=renderer) == (255, 0, 0, 255)).all()


def test_each_render_is_a_new_picture(renderer):
    stage = fc.Stage(8, 1)
    dot, pictures = stage.add(block(1, 1, pivot=(0, 0))), []
    for dot.x in range(3):
        pictures.append(stage.render(renderer=renderer))
    assert [picture[0, :, 3].argmax() for picture in pictures] == [0, 1, 2]


def test_a_frame_larger_than_a_page(renderer):
    pixels = np.random.default_rng(0).integers(0, 256, (3, 2500, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    stage = fc.Stage(100, 3)
    stage.add(fc.Sheet([pixels], pivot=(0, 0)), x=-2400)
    assert np.array_equal(stage.render(renderer=renderer), pixels[:, 2400:])


def test_a_crowd_of_several_batches_keeps_its_order(renderer):
    stage, count = fc.Stage(300, 1), 100_000
    order = np.arange(count)
    colors = np.stack([order % 256, order // 256 % 256, order // 65536], axis=1)
    crowd = stage.add_many(block(1, 1, (255,) * 4, pivot=(0, 0)), x=order * 300 // count, tint=colors)
    crowd[50_000].scale_y = 2
    last_at = np.searchsorted(crowd.x, np.arange(300), "right") - 1
    assert np.array_equal(stage.render(renderer=renderer)[0, :, :3], colors[last_at])
