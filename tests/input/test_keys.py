import json

import numpy as np
import pytest
from tones import tone

import flipcel as fc
from flipcel import FlipcelError
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game


def new_keys():
    return fc.Stage(8, 8).keys


def state(keys, name):
    return keys.held(name), keys.pressed(name), keys.released(name)


def test_a_key_is_pressed_then_held_then_released():
    keys = new_keys()
    keys.press("a")
    assert state(keys, "a") == (True, True, False)
    keys.end_step()
    keys.press("a")  # The system repeats a held key.
    assert state(keys, "a") == (True, False, False)
    keys.release("a")
    assert state(keys, "a") == (False, False, True)
    keys.end_step()
    keys.release("a")
    assert state(keys, "a") == (False, False, False)


def test_a_key_that_goes_down_and_up_between_frames_is_pressed_once():
    keys = new_keys()
    keys.press("space")
    keys.release("space")
    assert state(keys, "space") == (False, True, True)
    keys.end_step()
    assert not keys.pressed("space")


def test_losing_focus_releases_every_key():
    keys = new_keys()
    keys.press("left")
    keys.end_step()
    keys.release_all()
    assert state(keys, "left") == (False, False, True)


@pytest.mark.parametrize(("down", "axis"), [([], 0), (["left"], -1), (["right"], 1), (["left", "right"], 0)])
def test_axis(down, axis):
    keys = new_keys()
    for name in down:
        keys.press(name)
    assert keys.axis("left", "right") == axis


@pytest.mark.parametrize("method", ["held", "pressed", "released", "press"])
@pytest.mark.parametrize(
    ("name", "says"), [("lfet", "'lfet': did you mean 'left'"), ("A", "mean 'a'"), (["a"], r"\['a'\]"), (None, "None")]
)
def test_an_unknown_key_is_named(method, name, says):
    with pytest.raises(FlipcelError, match=says):
        getattr(new_keys(), method)(name)


def test_a_bound_name_is_held_while_any_of_its_keys_is():
    keys = new_keys()
    keys.bind("jump", "space", "pad_a")
    keys.press("space")
    assert state(keys, "jump") == (True, True, False)
    keys.end_step()
    keys.press("pad_a")
    keys.release("space")
    assert state(keys, "jump") == (True, False, False)
    keys.release("pad_a")
    assert state(keys, "jump") == (False, False, True)


def test_binding_adds_to_a_name_and_follows_chains_and_circles():
    keys = new_keys()
    keys.bind("left", "a")
    keys.bind("a", "left")
    keys.bind("back", "left")
    for key in "left", "a", "pad_left":
        keys.press(key)
        assert (keys.axis("left", "right"), keys.held("back")) == (-1, True)
        keys.release(key)
        assert not keys.held("left")


def test_binding_a_held_key_is_no_press():
    keys = new_keys()
    keys.press("z")
    keys.end_step()
    keys.bind("fire", "z")
    assert state(keys, "fire") == (True, False, False)
    keys.release("z")
    assert state(keys, "fire") == (False, False, True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(("jump", "spcae"), "mean 'space'"), (("jump",), "then keys"), ((3, "a"), "a name"), (("jump", ["a"]), "no key")],
)
def test_a_bad_binding_changes_nothing(arguments, says):
    keys = new_keys()
    with pytest.raises(FlipcelError, match=says):
        keys.bind(*arguments)
    with pytest.raises(FlipcelError, match="no key 'jump'"):
        keys.held("jump")


def test_a_vector_is_as_long_on_a_diagonal():
    keys = new_keys()
    assert keys.vector() == (0, 0)
    keys.press("up")
    assert keys.vector() == (0, -1)
    keys.press("right")
    assert keys.vector() == pytest.approx((0.7071, -0.7071), abs=1e-4)
    keys.press("a")
    assert keys.vector("a", "d", "w", "s") == (-1, 0)


def test_bindings_are_saved_assigned_and_taken_away():
    keys, later = new_keys(), new_keys()
    keys.bind("jump", "space", "pad_a", "space")
    keys.bind("act", "jump")
    keys.bind("left", "a")
    keys.press("space")
    keys.end_step()
    saved = keys.bindings
    keys.unbind("jump")
    keys.unbind("left")
    keys.press("left")
    assert (state(keys, "act"), keys.held("left")) == ((False, False, True), True)
    assert saved == {"jump": ["space", "pad_a"], "act": ["jump"], "left": ["a"]}
    later.bind("fire", "x")
    later.bindings = json.loads(json.dumps(saved, sort_keys=True))
    later.press("pad_a")
    later.press("x")
    assert (later.bindings, later.held("act"), later.held("fire")) == (saved, True, False)


@pytest.mark.parametrize("bindings", [None, {"jump": "space"}, {"jump": ["spcae"]}, {"jump": [["a"]]}, {3: ["a"]}])
def test_bad_bindings_change_nothing(bindings):
    keys = new_keys()
    keys.bind("fire", "x")
    with pytest.raises(FlipcelError, match="binding"):
        keys.bindings = bindings
    assert keys.bindings == {"fire": ["x"]}


def test_bindings_that_a_new_screen_loaded_replace_the_games():
    title, options = fc.Stage(8, 8), fc.Stage(8, 8)
    title.keys.bind("jump", "space")
    title.keys.bind("fire", "x")
    options.keys.bindings = {"jump": ["z"]}
    title.push(options)
    assert title.keys.bindings == {"jump": ["z"], "fire": ["x"]}


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_held_key_repeats_in_real_time(fps):
    stage, seen = fc.Stage(8, 8), []
    stage.speed = 0
    host = Headless(Game(stage, lambda dt: seen.append(stage.keys.pressed("down", repeat=True))), fps)
    host.run(1.45, hold="down")
    host.run(1)
    assert (sum(seen), seen[0], seen.index(True, 1) / fps) == (14, True, pytest.approx(0.4, abs=0.01))


def test_a_buffered_press_counts_once_and_only_in_time_and_on_its_own_screen():
    stage, pause = fc.Stage(8, 8), fc.Stage(8, 8)
    host, keys = Headless(Game(stage)), stage.keys
    keys.bind("jump", "space")
    host.tap("space")
    host.step(5)
    assert [keys.buffered("jump", seconds) for seconds in (0.09, 0.1, 0.1)] == [False, True, False]
    stage.push(pause, lambda dt: pause.pop())
    host.tap("space")
    host.step()
    assert not keys.buffered("jump", 1)


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("stage.keys.bindngs = {}", "did you mean 'bindings'.*stage.data.bindngs"),
        ("stage.keys.pressed = True", "pressed is a method"),
        ("stage.pointer.whele = 1", "did you mean 'wheel'"),
        ("stage.pointer.x = 1", "can only be read"),
        ("stage.pointer.right.hled = 1", "did you mean 'held'"),
        ("stage.touches[0].owner = 1", "stage.data.owner"),
        ("stage.pads[0].hero = 1", "stage.data.hero"),
        ("stage.volumes.musci = 1", "did you mean 'music'"),
        ("stage.keys = 3", "keys can only be read"),
        ("stage.volumes = 0.5", "volumes can only be read"),
        ("host.step(0.5)", "frames must be a whole number"),
        ("sound.volme = 1", "did you mean 'volume'"),
        ("sound.stop = True", "stop is a method"),
        ("stage.add_menu().idnex = 1", "did you mean 'index'"),
        ("stage.add_menu().add_slider('a', 1).vlaue = 1", "did you mean 'value'"),
        ("stage.keys.pressed('a', repeat=array)", "repeat must be True or False"),
        ("stage.keys.held(array)", "no key"),
        ("stage.pads[0].stick(array)", "no stick"),
        ("stage.pointer.move('left', 0)", "screen_x must be a finite number"),
        ("host.mouse_button('left', array)", "down must be True or False"),
        ("host.pad_button('pad_a', array)", "down must be True or False"),
    ],
)
def test_mistakes_with_input_sounds_and_menus_are_named(tmp_path, code, says):
    stage = fc.Stage(320, 180)
    host, sound = Headless(Game(stage)), stage.sound(tone(tmp_path / "a.wav", 0.01))
    host.touch(1, 1)
    host.plug()
    with pytest.raises(fc.FlipcelError, match=says):
        exec(code, {"stage": stage, "host": host, "sound": sound, "array": np.ones(2)})
