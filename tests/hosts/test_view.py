import pytest
from hypothesis import given
from hypothesis import strategies as st

import flipcel as fc
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.view import Area, fill_buffer, lay_out
from flipcel.hosts.viewport import Viewport


def fit_view(stage, width, height, pixel_ratio):
    fill_buffer(stage, Area(0, 0, width, height), pixel_ratio)
    return lay_out([stage], Area(0, 0, width, height))[0].view


@pytest.mark.parametrize(
    ("fit", "buffer", "view", "size"),
    [
        ("integer", (500, 375, 1.25), (10, 7, 480, 360), (160, 120)),
        ("integer", (80, 100, 1), (0, 20, 80, 60), (160, 120)),
        ("contain", (500, 500, 1), (0, 62, 500, 375), (160, 120)),
        ("fill", (501, 377, 1), (0, 0, 501, 377), (501, 377)),
        ("fill", (501, 376, 2), (0, 0, 500, 376), (250, 188)),
        (None, (500, 375, 1.25), (10, 7, 480, 360), (160, 120)),
        (None, (400, 300, 1), (40, 30, 320, 240), (160, 120)),
        (None, (404, 303, 1), (0, 0, 404, 303), (160, 120)),
        ("integer", (316, 300, 1), (78, 90, 160, 120), (160, 120)),
        ("fill", (1, 1, 1), (0, 0, 1, 1), (1, 1)),
    ],
)
def test_each_fit(fit, buffer, view, size):
    stage = fc.Stage(160, 120, fit=fit)
    assert (fit_view(stage, *buffer), (stage.width, stage.height)) == (view, size)


sides = st.integers(1, 4000)


@given(st.sampled_from(["auto", "integer", "contain", "fill"]), sides, sides, sides, sides, st.floats(0.3, 4))
def test_the_view_lies_in_the_buffer_and_maps_back(fit, width, height, room_x, room_y, ratio):
    stage = fc.Stage(width, height, fit=fit)
    left, top, shown_x, shown_y = view = fit_view(stage, room_x, room_y, ratio)
    assert 0 <= left < left + shown_x <= room_x
    assert 0 <= top < top + shown_y <= room_y
    assert view.to_screen((stage.width, stage.height), left, top) == (0, 0)
    assert view.to_screen((stage.width, stage.height), left + shown_x, top + shown_y) == (stage.width, stage.height)


@pytest.mark.parametrize(
    ("size", "fit", "view"),
    [
        ((320, 180), "contain", (20, 30, 960, 540)),
        ((640, 360), None, (20, 30, 960, 540)),
        ((640, 360), "integer", (180, 120, 640, 360)),
        ((90, 90), None, (230, 30, 540, 540)),
        ((1000, 600), "fill", (0, 0, 1000, 600)),
    ],
)
def test_a_pushed_stage_lies_in_the_picture_under_it(size, fit, view):
    layers = lay_out([fc.Stage(320, 180), fc.Stage(*size, fit=fit)], Area(0, 0, 1000, 600))
    assert [layer.view for layer in layers] == [(20, 30, 960, 540), view]


@pytest.mark.parametrize("buttons", ["z", "z x", "z x c"])
@pytest.mark.parametrize(
    ("phone", "least"), [((844, 390), 590), ((750, 369), 500), ((390, 844), 390), ((390, 480), 390)]
)
def test_on_a_phone_the_picture_is_large_and_clear_of_the_touch_controls(phone, least, buttons):
    stage = fc.Stage(320, 180)
    stage.add_touch_controls("arrows", *buttons.split())
    viewport = Viewport(Loop(Game(stage)), touch_screen=True)
    viewport.fit(3 * phone[0], 3 * phone[1], 3)
    (_, picture), (controls, view) = viewport.layers()
    assert picture.width >= 3 * least
    for sprite in controls.sprites:
        x, y, width, height = (6 * each for each in sprite.bounds)
        is_beside = x + width <= picture.left or x >= picture.left + picture.width
        assert (is_beside or y + view.top >= picture.top + picture.height) and 0 <= y <= view.height - height
