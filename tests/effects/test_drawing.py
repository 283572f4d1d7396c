"""Effects on a stage. The reference is the same function on arrays: a baked sheet, or the finished picture."""

import gc
import weakref

import numpy as np
import pytest
from random_effects import BUILT_IN, awkward, composed
from support import lacking

import flipcel as fc
from flipcel import kernels
from flipcel.effects.reference import applied

LEVELS = 3
"""How far a channel may be from the reference. Each pass rounds to bytes."""
ALL = {**BUILT_IN, "awkward": awkward, "random 1": lambda: composed(1), "random 2": lambda: composed(2)}


def art(width=21, height=13, seed=0):
    """With a clear border to trim, holes, and soft pixels."""
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = rng.choice([0, 128, 255], (height, width), p=[0.2, 0.1, 0.7])
    pixels[:2], pixels[:, :3], pixels[:, -1] = 0, 0, 0
    return fc.Sheet([pixels], pivot_px=(7, 9))


@pytest.fixture(params=["cpu", "gpu"])
def renderer(request):
    try:
        fc.Stage(1, 1).render(renderer=request.param)
    except fc.FlipcelError as error:
        lacking(f"OpenGL ({error})")
    return request.param


def new_stage(**options):
    stage = fc.Stage(96, 64, background="#304050", **options)
    stage.advance(0.3)
    return stage


def assert_close(picture, expected, levels=LEVELS):
    assert np.abs(picture.astype(int) - expected).max() <= levels


def scatter(stage, sheet, **attributes):
    looks = [{}, {"flip_x": True}, {"flip_y": True, "tint": "orange"}, {"scale": 2, "alpha": 0.7}, {"angle": 90}]
    for place, look in enumerate([*looks, {"scale_x": -2, "overlay": "#f008"}]):
        stage.add(sheet, x=14 + place % 3 * 33, y=18 + place // 3 * 32, **look, **attributes)
    return stage


@pytest.mark.parametrize("name", ALL)
def test_a_sprites_effect_is_its_baked_sheet(name, renderer):
    effect, sheet = ALL[name](), art()
    expected = scatter(new_stage(), sheet.with_effect(effect, time=0.3)).render()
    assert_close(scatter(new_stage(), sheet, effect=effect).render(renderer=renderer), expected)


@pytest.mark.parametrize("name", ALL)
def test_a_stages_effect_takes_its_whole_picture(name, renderer):
    stage, effect = scatter(new_stage(), art()), ALL[name]()
    expected = applied([effect], stage.render(renderer=renderer), 0.3, clamped=True).astype(int)
    stage.effect = effect
    picture = stage.render(renderer=renderer).astype(int)
    assert_close(picture[..., 3], expected[..., 3])
    assert_close(picture[..., :3] * picture[..., 3:] // 255, expected[..., :3] * expected[..., 3:] // 255)


def test_until_a_loop_is_compiled_numpy_draws_the_same():
    stage = scatter(new_stage(), art(), effect=[BUILT_IN["outline"](), BUILT_IN["bloom"]()])
    stage.effect = fc.effects.grey(0.5)
    compiled = stage.render()
    with kernels.mode("off"):
        assert_close(stage.render(), compiled)


def test_a_thousand_paces_are_one_batch_and_equal_effects_are_worked_out_once():
    stage = new_stage()
    swarm = stage.add_many(art(), count=1000, x=40, y=30)
    swarm.effect = np.array([fc.effects.dissolve(amount / 1000) for amount in range(1000)])
    assert [len(each.material.targets) for each in stage.draw_list().passes] == [1000]
    for sprite in swarm:
        sprite.effect = fc.effects.outline()
    assert [len(each.material.targets) for each in stage.draw_list().passes] == [1]


def test_each_sprite_keeps_its_own_effects_and_arguments():
    sheet, effects = art(), [fc.effects.dissolve(0.2), None, fc.effects.dissolve(0.7), [], fc.effects.grey()]
    effects += [[fc.effects.grey(), fc.effects.shadow()], fc.effects.blur(1), fc.effects.blur(2.5)]
    live, baked = new_stage(), new_stage()
    for place, effect in enumerate(effects):
        live.add(sheet, x=12 + place % 4 * 22, y=18 + place // 4 * 30, effect=effect)
        baked.add(sheet.with_effect(effect), x=12 + place % 4 * 22, y=18 + place // 4 * 30)
    assert_close(live.render(), baked.render())


def test_an_effect_is_tweened_and_a_new_sprite_in_the_row_has_none():
    stage, sheet = new_stage(), art()
    empty, foe = stage.render(), stage.add(sheet, x=30, y=30, effect=fc.effects.dissolve(0))
    whole = stage.render()
    stage.tween(foe.effect, 0.4, amount=1, edge="red")
    stage.advance(0.2)
    assert foe.effect.amount == pytest.approx(0.5) and foe.effect.edge[0] > 100
    stage.advance(0.2)
    assert np.array_equal(stage.render(), empty)
    foe.remove()
    assert stage.add(sheet, x=30, y=30).effect is None and np.array_equal(stage.render(), whole)


def test_a_swarm_spawns_with_its_effects():
    stage, chain = new_stage(), [fc.effects.grey(), fc.effects.blur()]
    swarm = stage.add_many(art(), x=[1, 2, 3], alive=False, effect=chain)
    swarm.spawn(2)
    assert swarm.effect.tolist() == [chain, chain, None]


def test_a_sprite_out_of_view_casts_its_shadow_into_it():
    stage, shadow = new_stage(), fc.effects.shadow("white", (1, 0))
    stage.add(art(), x=-90, y=30, effect=shadow)
    shadow.offset = 120, 0
    assert (stage.render()[..., :3] == 255).all(2).sum() > 100


def test_a_group_passes_its_effect_on_and_hits_ignore_it():
    live, baked, sheet, effects = new_stage(), new_stage(), art(), [fc.effects.grey(), fc.effects.outline("red", 2)]
    member = live.add(sheet, effect=effects[0])
    member.attach(live.add_group(x=40, y=30, effect=effects[1]))
    baked.add(sheet.with_effect(effects), x=40, y=30)
    assert_close(live.render(), baked.render())
    assert member.bounds == new_stage().add(sheet, x=40, y=30).bounds


COMPOSITES = {
    "text": lambda stage, **given: stage.add_text("Wavy\nline", x=20, y=20, **given),
    "turned text": lambda stage, **given: stage.add_text("Wavy", x=50, y=10, angle=90, **given),
    "mirrored text": lambda stage, **given: stage.add_text("Wavy", x=70, y=20, flip_x=True, **given),
    "panel": lambda stage, **given: stage.add_panel(art(), 50, 30, border=4, x=48, y=32, **given),
    "tiles": lambda stage, **given: stage.add_tiles(art(8, 8), np.zeros((300, 300), int), x=-999, y=20, **given),
    "background": lambda stage, **given: stage.add_background(art(), **given),
    "particles": lambda stage, **given: stage.add_emitter(art(), x=40, y=30, **given).burst(1),
}


@pytest.mark.parametrize("kind", COMPOSITES)
def test_a_composite_is_outlined_as_one_shape(kind, renderer):
    plain, outlined, effect = fc.Stage(96, 64), fc.Stage(96, 64), fc.effects.outline("white", 2)
    COMPOSITES[kind](plain), COMPOSITES[kind](outlined, effect=effect)
    expected = applied([effect], plain.render())[4:-4, 4:-4]
    assert_close(outlined.render(renderer=renderer)[2:-2, 2:-2], expected)


def test_an_effect_stays_on_its_tiles_as_the_camera_moves_and_zooms_out():
    stage = new_stage()
    stage.add_tiles(art(8, 8), np.zeros((2000, 2000), int), effect=fc.effects.dissolve())
    stage.camera.x = stage.camera.y = 5000
    before = stage.render()
    stage.camera.x += 37
    assert np.array_equal(stage.render()[:, :-37], before[:, 37:])
    stage.camera.zoom = 0.05
    assert stage.draw_list().offscreen.frames[:, :2].max() < 800


def test_a_wrong_effect_is_refused():
    for thing in new_stage(), new_stage().add(art()), new_stage().add_many(art(), count=2):
        with pytest.raises(fc.FlipcelError, match="effect takes"):
            thing.effect = "blur"


def test_a_swarms_effect_is_tweened_as_a_sprites_is():
    stage = fc.Stage(8, 8)
    foes = stage.add_many(fc.Sheet([np.full((2, 2, 4), 255, np.uint8)]), alive=[True, False, True])
    foes.effect = fc.effects.dissolve(0)
    stage.tween(foes.effect, 0.4, amount=1)
    stage.advance(0.1)
    assert foes[2].effect.amount == pytest.approx(0.25)
    foes[0].effect = fc.effects.dissolve(0)
    with pytest.raises(fc.FlipcelError, match="do not share one effect"):
        stage.tween(foes.effect, 0.4, amount=1)


def test_a_callback_finds_a_tweened_effect_as_it_is_at_that_moment():
    sheet, seen = fc.Sheet([np.full((8, 8, 4), 255, np.uint8)], pivot=(0, 0)), []
    looks = [
        lambda stage, effect: effect.amount,
        lambda stage, effect: stage.render()[..., 3].tolist(),
        lambda stage, effect: sheet.with_effect(effect)[0].pixels[..., 3].tolist(),
    ]
    for look in looks:
        stage, effect = fc.Stage(8, 8), fc.effects.dissolve(0)
        stage.add(sheet, effect=effect)
        stage.tween(effect, 1, amount=1)
        stage.after(0.5, lambda: seen.append(look(stage, effect)))  # noqa: B023
        stage.advance(0.75)
        assert effect.amount == 0.75
    half = sheet.with_effect(fc.effects.dissolve(0.5))[0].pixels[..., 3].tolist()
    assert seen == [0.5, half, half]


def test_tweened_effects_are_written_once_a_step_however_many_events_it_has():
    stage, times = fc.Stage(8, 8), []
    stage.tween(fc.effects.dissolve(0), 1, amount=1, ease=lambda t: times.append(t) or t)
    stage.every(0.01, lambda: None)
    times.clear()
    stage.advance(0.255)
    assert times == [0.255]


def test_an_effect_does_not_keep_the_stage_that_tweens_it():
    stage, effect = fc.Stage(8, 8), fc.effects.wave()
    stage.tween(effect, 1, height=3, repeat=None)
    scene = weakref.ref(stage._scene)
    del stage
    gc.collect()
    assert scene() is None
    assert effect.height == 2
