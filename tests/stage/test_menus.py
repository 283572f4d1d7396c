"""Menus, as a player works them."""

import random

import numpy as np
import pytest
from support import solid

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game


class Playing(Headless):
    """A menu of numbered buttons. `calls` has what its functions were told, and `seen` what `update` saw."""

    def __init__(self, count=0, size=(320, 180), **options):
        stage = fc.Stage(*size)
        self.menu, self.calls, self.seen = stage.add_menu(**options), [], []
        self.items = [self.menu.add_button(f"Item {at}", lambda at=at: self.calls.append(at)) for at in range(count)]
        super().__init__(Game(stage, lambda dt: self.seen.extend(stage.keys.just_pressed)))

    def taps(self, names):
        """The menu's index after each of these keys."""
        return [self.tap(name) or self.menu.index for name in names.split()]

    def swipe(self, *places):
        for place in places:
            self.touch(*place)
            self.step()
        self.lift()
        self.step()


def middle(item):
    x, y, width, height = item.bounds
    return x + width / 2, y + height / 2


def on_track(item, share):
    x, y, width, height = item.bounds
    return x + width - 6 - 64 * (1 - share), y + height / 2


def test_keys_and_pads_go_round_and_skip_what_is_disabled():
    game = Playing(4)
    game.items[0].enabled = game.items[2].enabled = False
    game.stage.keys.bind("down", "s")
    assert game.taps("enter down space s pad_up pad_a") == [1, 3, 3, 1, 3, 3]
    game.tilt("left", 0, 1)
    game.step()
    assert (game.menu.index, game.calls, game.seen) == (1, [1, 3, 3], ["down", "s", "pad_up", "down"])
    for item in game.items:
        item.enabled = False
    game.taps("enter down left")
    game.click(*middle(game.items[1]))
    assert game.calls == [1, 3, 3]


def test_a_held_key_repeats_and_the_list_scrolls_to_the_choice():
    game = Playing(50, rows=3)
    game.run(0.95, hold="down")
    _, top, _, height = game.menu.bounds
    assert game.menu.index == 8 and top < middle(game.items[6])[1] < middle(game.items[8])[1] < top + height
    game.menu.index = -1
    game.click(*middle(game.items[48]))
    assert game.calls == [48]
    with pytest.raises(fc.FlipcelError, match="no index 50"):
        game.menu.index = 50


def test_an_inventory_is_a_grid_of_sheets():
    game = Playing(columns=3)
    colors = [(40 * at, 200, 0, 255) for at in range(7)]
    items = [game.menu.add_button(fc.Sheet(solid(16, 16, color))) for color in colors]
    items[4].enabled = False
    assert game.taps("right down up left left down down") == [1, 6, 3, 2, 1, 6, 0]
    items.pop(4).remove(), colors.pop(4)
    picture = game.render()
    assert [tuple(picture[int(y), int(x)]) for x, y in map(middle, items)] == colors
    game.menu.index = 5
    items[5].remove()
    assert game.menu.index == 4


def test_a_grid_has_only_the_columns_that_fit():
    game = Playing(columns=12)
    items = [game.menu.add_button(fc.Sheet(solid(32, 32))) for _ in range(12)]
    assert all(x >= 0 and x + w <= 320 for x, _, w, _ in (item.bounds for item in items))
    assert game.taps("down right") == [8, 9]


@pytest.mark.parametrize("how", ["add", "show", "push", "button"])
def test_the_press_that_opens_a_menu_does_not_choose_in_it(how):
    stage, calls = fc.Stage(320, 180), []

    def make(where):
        menu = where.add_menu()
        menu.add_button("Quit", lambda: calls.append("quit"))
        return menu

    if how == "button":
        stage.add_menu().add_button("Open", lambda: make(stage))
    hidden, pause = make(stage), make(other := fc.Stage(320, 180)) and other
    hidden.visible = False
    opening = {
        "add": lambda: make(stage),
        "show": lambda: setattr(hidden, "visible", True),
        "push": lambda: stage.push(pause),
    }
    host = Headless(Game(stage, lambda dt: stage.keys.pressed("enter") and opening[how]()))
    host.run(1, hold="enter")
    assert calls == []
    host.tap("enter")
    assert calls == ["quit"]


@pytest.mark.parametrize("options", [{}, {"size": (1280, 720)}, {"x": 0, "y": 0, "scale": 1.5}, {"fixed": False}])
def test_the_choice_follows_a_mouse_that_moves_and_a_click_chooses(options):
    game = Playing(3, **options)
    game.stage.camera.x = 0 if "fixed" in options else 500
    game.move(*middle(game.items[2]))
    game.step()
    assert game.menu.index == 2 and game.taps("up") == [1]
    game.step()
    assert game.menu.index == 1 and min(game.menu.bounds) >= 0
    game.click(*middle(game.items[0]))
    game.click(319, 179)
    assert game.calls == [0]


def test_a_slider_is_stepped_dragged_and_tapped():
    game = Playing()
    slider = game.menu.add_slider("Music", 0.9, game.calls.append)
    game.taps("right right left enter")
    game.move(*on_track(slider, 0.25))
    game.mouse_button("left", True)
    game.step()
    game.move(-50, 0)
    game.step()
    game.mouse_button("left", False)
    game.step()
    game.swipe(on_track(slider, 0.5))
    game.swipe(on_track(slider, 0.5), on_track(slider, 0.75))
    game.click(slider.bounds[0] + 8, middle(slider)[1])
    assert (game.calls, slider.value) == ([1, 0.9, 0.25, 0, 0.5, 0.75], 0.75)


def test_a_choice_goes_round_both_ways():
    game = Playing()
    choice = game.menu.add_choice("Level", ["easy", "fair", "hard"], game.calls.append, value="fair")
    game.taps("enter right left")
    game.click(*on_track(choice, 0))
    game.click(*on_track(choice, 1))
    assert game.calls == ["hard", "easy", "hard", "fair", "hard"]


def test_the_wheel_and_a_finger_scroll_without_choosing():
    game = Playing(30, rows=4)
    x, y = middle(game.items[3])
    game.move(x, y)
    game.scroll(-2)
    game.step()
    assert (game.menu.index, middle(game.items[5])) == (5, (x, y))
    game.swipe((x, y), (x, y - 30), (x, y - 200))
    assert (game.calls, middle(game.items[15])) == ([], (x, y))
    game.touch(x, y)
    game.lift()
    game.step()
    assert game.calls == [15]


@pytest.fixture
def rebinding():
    game = Playing()
    game.stage.keys.bindings = {"jump": ["space", "pad_a"], "fire": ["x", "pad2_b"]}
    for name in "jump", "fire":
        game.menu.add_binding(name.title(), name, lambda: game.calls.append(game.stage.keys.bindings))
    return game


def test_a_binding_replaces_the_key_of_that_device_and_trades_one_that_is_taken(rebinding):
    rebinding.taps("enter up enter pad_y enter x down enter pad2_x")
    assert [list(each.values()) for each in rebinding.calls] == [
        [["key_up", "pad_a"], ["x", "pad2_b"]],
        [["key_up", "pad_y"], ["x", "pad2_b"]],
        [["x", "pad_y"], ["key_up", "pad2_b"]],
        [["x", "pad_y"], ["key_up", "pad2_x"]],
    ]
    assert rebinding.seen == ["down"]


@pytest.mark.parametrize("cancel", ["tap('escape')", "tap('pad_back')", "click(1, 1)", "run(5.1)"])
def test_a_binding_can_be_cancelled(rebinding, cancel):
    before = rebinding.render()
    rebinding.tap("enter")
    assert (rebinding.render() != before).any()
    eval(f"game.{cancel}", {"game": rebinding})
    rebinding.tap("z")
    assert (rebinding.calls, rebinding.seen) == ([], ["z"]) and (rebinding.render() == before).all()


def test_a_menu_that_is_removed_while_it_waits_gives_the_keys_back(rebinding):
    rebinding.stage.after(0.01, rebinding.menu.remove)
    rebinding.tap("enter")
    rebinding.step()
    rebinding.tap("z")
    assert (rebinding.calls, rebinding.seen) == ([], ["z"])


def test_no_binding_leaves_the_menu_unusable():
    game = Playing(2)
    game.menu.add_binding("Up", "up")
    game.menu.add_binding("Left", "left")
    assert game.taps("up up enter down down enter enter down enter") == [3, 2, 2, 2, 3, 3, 3, 0, 0]
    assert (game.stage.keys.bindings, game.calls) == ({"up": ["key_down"], "left": ["enter"]}, [0])


@pytest.mark.parametrize("size", [(200, 150), (320, 180), (180, 320), (1280, 720)])
def test_it_lies_in_the_picture_and_shows_which_item_is_chosen(size):
    game = Playing(30, size)
    game.menu.add_slider("A label that is much too long for one line of a small stage", 1)
    first = game.render()
    game.tap("down")
    rows = (game.render() != first).any((1, 2)).nonzero()[0]
    x, y, width, height = game.menu.bounds
    assert x >= 0 and y >= 0 and x + width <= size[0] and y + height <= size[1]
    assert y < rows.min() and rows.max() == sum(game.items[1].bounds[1::2]) - 1


def test_on_a_phone_a_finger_can_hit_items_in_a_small_font():
    game = Playing(3, (1280, 720), font=fc.Font.builtin())
    game.stage._session.devices.touch_screen = True
    game.step()
    assert game.items[0].bounds[3] * 390 / 1280 >= 24


def test_words_are_dark_on_a_light_panel():
    picture = Playing(1, panel=fc.Sheet(solid(9, 9, (240, 230, 200, 255)))).render()
    assert np.isin([(240, 230, 200, 255), (34, 28, 44, 255)], picture).all()


def test_a_menu_on_a_stage_that_a_view_shows_works_through_it():
    game, inner = Playing(), fc.Stage(160, 90)
    button = inner.add_menu().add_button("Play", lambda: game.calls.append("play"))
    game.stage.add_view(160, 90, of=inner, x=150)
    game.step()
    game.tap("enter")
    game.click(middle(button)[0] + 150, middle(button)[1])
    assert game.calls == ["play"] * 2


@pytest.mark.parametrize("seed", range(2))
def test_it_stays_whole_while_its_own_functions_change_it(seed):
    game, pick = Playing(), random.Random(seed)
    menus = [game.menu]

    def change(*_):
        if not menus[-1].alive:
            menus.append(game.stage.add_menu(columns=pick.randint(1, 3), rows=2))
        menu = pick.choice([each for each in menus if each.alive])
        item = pick.choice(menu.items or [menu.add_button("b", change)])
        adding = [
            lambda: menu.add_slider("s", 0.5, change),
            lambda: menu.add_choice("c", [1, 2], change),
            lambda: menu.add_binding("k", pick.choice(["up", "x"]), change),
        ]
        altering = [lambda: setattr(item, "enabled", not item.enabled), lambda: setattr(item, "label", "word " * 9)]
        pick.choice([*adding * 3, *altering * 2, *[item.remove] * 5, menu.remove])()

    for _ in range(400):
        for key in pick.sample(["up", "down", "left", "right", "enter"], pick.choice([0, 0, 1, 2])):
            game.stage.keys.press(key), game.stage.keys.release(key)
        act = pick.choice([change, game.touch, game.click, lambda *_: game.lift(), lambda *_: game.scroll(1)])
        act(pick.uniform(60, 260), pick.uniform(60, 120))
        game.step()
        for menu in menus:
            if menu.alive and any(item.enabled for item in menu.items):
                assert menu.items[menu.index].enabled


def test_it_works_in_a_loop_of_the_programs_own():
    stage, calls = fc.Stage(320, 180), []
    stage.keys.press("space")
    stage.add_menu().add_button("Play", lambda: calls.append(stage.time))
    for key in "x", "enter":
        stage.keys.press(key)
        stage.advance(1)
        stage.keys.end_step()
    assert calls == [1]


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("stage.add_menu(columns=0)", "columns"),
        ("stage.add_menu(font='a.ttf')", "fc.Font"),
        ("stage.add_menu(panel='a.png')", "fc.load"),
        ("menu.add_button('a', 3)", "without calling"),
        ("menu.add_slider('a', 'loud', print)", "value"),
        ("menu.add_choice('a', [], print)", "list of options"),
        ("menu.add_choice('a', [1], print, value=2)", "one of"),
        ("menu.add_button('a').enabeld = False", "enabled"),
        ("menu.remove(); menu.add_button('a')", "cannot be changed"),
    ],
)
def test_mistakes_are_named(call, says):
    game = Playing()
    with pytest.raises(fc.FlipcelError, match=says):
        exec(call, {"stage": game.stage, "menu": game.menu})


def test_a_menu_in_a_hidden_view_leaves_the_keys_to_the_game():
    level, shop, heard = fc.Stage(320, 180), fc.Stage(100, 100), []
    shop.add_menu().add_button("Buy", lambda: heard.append("buy"))
    window = level.add_view(100, 100, of=shop, visible=False)
    host = Headless(Game(level, lambda dt: level.keys.pressed("space") and heard.append("jump")))
    for window.visible in False, True:
        host.step()
        host.tap("space")
    assert heard == ["jump", "buy"]
