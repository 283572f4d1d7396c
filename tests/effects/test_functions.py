"""Effects as functions and as objects, and baked into sheets."""

import copy
import math

import numpy as np
import pytest

import flipcel as fc

RED, CLEAR = [255, 0, 0, 255], [0, 0, 0, 0]


def baked(effect, pixels, **options):
    return fc.Sheet([np.array(pixels, np.uint8)]).with_effect(effect, **options)[0].pixels


def art(width=9, height=7):
    pixels = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def test_a_function_sees_centres_sizes_time_and_its_arguments():
    @fc.effect
    def facts(p, color="#336699", pair=(1, 2), steps: int = 2):
        assert type(steps) is int
        return (p.x + p.width) / 10, (p.y + p.height * p.time) / 10, color[1] * pair[1] / steps, 1

    assert baked(facts(), [[RED, RED]], time=3).tolist() == [[[64, 89, 102, 255], [89, 89, 102, 255]]]


def test_outside_a_frame_is_clear_and_a_margin_moves_pivots_and_boxes():
    sheet = fc.Sheet([np.array([[RED]], np.uint8)] * 2, pivot_px=(1, 1))
    sheet.add_box("hit", (0, 0, 1, 1))
    sheet.add_clip("blink", [1, 0], ms=70)
    made = sheet.with_effect(fc.effects.shadow("blue", (1, 0)))
    assert made[0].pixels.tolist() == [[CLEAR] * 3, [CLEAR, RED, [0, 0, 255, 255]], [CLEAR] * 3]
    assert (made[0].pivot, made[0].boxes["hit"]) == ((2, 2), (1, 1, 1, 1))
    assert (made.clip("blink").frames, made.clip("blink").flicks) == ([1, 0], sheet.clip("blink").flicks)


@pytest.mark.parametrize("width", [2, 16])
def test_the_outline_is_the_prerendered_one(width):
    pixels = art()
    pixels[np.random.default_rng(2).random((7, 9)) < 0.8] = 0
    expected = fc.Sheet([pixels]).outlined("teal", width)[0].pixels
    assert (baked(fc.effects.outline("teal", width), pixels) == expected).all()


@pytest.mark.parametrize(
    ("name", "nothing"),
    [("dissolve", (0, "red")), ("grey", (0,)), ("wave", (0,)), ("pixelate", (1,)), ("blur", (0,)), ("vignette", (0,))],
)
def test_each_effect_can_be_turned_down_to_nothing(name, nothing):
    make = getattr(fc.effects, name)
    assert np.array_equal(baked(make(*nothing), art()), art())
    assert not np.array_equal(baked(make(), art()), art())


@pytest.mark.parametrize("amount", [0.25, 0.75, 1])
def test_dissolve_takes_its_share(amount):
    assert (baked(fc.effects.dissolve(amount), art(64, 64))[..., 3] == 0).mean() == pytest.approx(amount, abs=0.02)


def test_blur_keeps_the_light_and_has_no_dark_fringe():
    blurred = baked(fc.effects.blur(3), np.full((4, 4, 4), 255))
    assert blurred.shape == (10, 10, 4)
    assert blurred[..., 3].sum() == pytest.approx(16 * 255, rel=0.01)
    assert (blurred[..., :3][blurred[..., 3] > 0] >= 230).all()


def test_a_list_acts_in_order():
    white, grey = fc.effects.outline("red"), fc.effects.grey()
    assert baked([white, grey], [[RED]])[0, 1].tolist() == [76, 76, 76, 255]
    assert baked([grey, white], [[RED]])[0, 1].tolist() == RED


def test_arguments_are_attributes():
    outline = fc.effects.outline()
    twin = copy.copy(outline)
    outline.color, outline.width = "red", 2.2
    assert (outline.color, outline.width, twin.width) == ((255, 0, 0, 255), 2, 1)
    with pytest.raises(fc.FlipcelError, match="did you mean 'width'"):
        outline.widht = 1
    with pytest.raises(fc.FlipcelError, match="over the limit"):
        outline.width = 500
    with pytest.raises(fc.FlipcelError, match="amount must be a finite number"):
        fc.effects.grey().amount = math.nan
    assert repr(outline) == "outline(color=(255, 0, 0, 255), width=2)"


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda p: p.color if p.x > 1 else (0, 0, 0, 0), "np.where"),
        (lambda p, on=1.0: p.color if on else (0, 0, 0, 0), "np.where"),
        (lambda p: (max(p.x, 1), 0, 0, 1), "np.maximum"),
        (lambda p: (math.sin(p.x), 0, 0, 1), "np.sin"),
        (lambda p, steps=3: [p.x for _ in range(steps)], "steps: int"),
        (lambda p: (np.mean(p.x), 0, 0, 1), "np.mean"),
        (lambda p: (p.x.max(), 0, 0, 1), r"no \.max"),
        (lambda p: (p.x & 1, 0, 0, 1), "brackets"),
        (lambda p: [p.x + 1 for _ in range(10**9)], "limit of 5,000"),
    ],
)
def test_what_cannot_be_traced_names_its_line(function, cause):
    with pytest.raises(
        fc.FlipcelError, match=rf"test_functions.py, line {function.__code__.co_firstlineno}: .*{cause}"
    ):
        fc.effect(function)()


def test_other_mistakes_are_named():
    with pytest.raises(fc.FlipcelError, match=r"return \(r, g, b, a\)"):
        fc.effect(lambda p: p.color[:3])()
    with pytest.raises(fc.FlipcelError, match=r"as in grey\(\)"):
        baked(fc.effects.grey, art())
    with pytest.raises(fc.FlipcelError, match="blur takes radius"):
        fc.effects.blur(size=3)
