import pytest

from flipcel import FlipcelError
from flipcel.input.devices import Keys, Pointer


def state(keys, name):
    return keys.held(name), keys.pressed(name), keys.released(name)


def test_a_key_is_pressed_then_held_then_released():
    keys = Keys()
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
    keys = Keys()
    keys.press("space")
    keys.release("space")
    assert state(keys, "space") == (False, True, True)
    keys.end_step()
    assert not keys.pressed("space")


def test_losing_focus_releases_every_key():
    keys = Keys()
    keys.press("left")
    keys.end_step()
    keys.release_all()
    assert state(keys, "left") == (False, False, True)


@pytest.mark.parametrize(("down", "axis"), [([], 0), (["left"], -1), (["right"], 1), (["left", "right"], 0)])
def test_axis(down, axis):
    keys = Keys()
    for name in down:
        keys.press(name)
    assert keys.axis("left", "right") == axis


@pytest.mark.parametrize("method", ["held", "pressed", "released", "press"])
@pytest.mark.parametrize(
    ("name", "says"), [("lfet", "'lfet': did you mean 'left'"), ("A", "mean 'a'"), (["a"], r"\['a'\]"), (None, "None")]
)
def test_an_unknown_key_is_named(method, name, says):
    with pytest.raises(FlipcelError, match=says):
        getattr(Keys(), method)(name)


def test_the_pointer_follows_the_camera_without_moving():
    camera = [0]
    pointer = Pointer(lambda x, y: (x + camera[0], y))
    pointer.move(5, 7)
    camera[0] = 100
    assert (pointer.x, pointer.y, pointer.screen_x, pointer.screen_y) == (105, 7, 5, 7)


def test_a_click_between_frames_is_pressed_once():
    pointer = Pointer(lambda x, y: (x, y))
    pointer.press()
    pointer.release()
    assert (pointer.held, pointer.pressed, pointer.released) == (False, True, True)
    pointer.end_step()
    assert (pointer.held, pointer.pressed, pointer.released) == (False, False, False)
