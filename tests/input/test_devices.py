"""Gamepads, fingers, the mouse and typing, as `Headless` scripts them."""

import math

import pytest

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game
from flipcel.input.devices import Devices, InputEvent


def watching(note):
    stage, seen = fc.Stage(100, 100), []
    return Headless(Game(stage, lambda dt: seen.append(note(stage)))), seen


def test_a_pad_unplugged_with_a_button_down_holds_nothing():
    host, _ = watching(id)
    keys = host.stage.keys
    keys.bind("jump", "pad_a")
    host.pad_button("pad_a", True)
    host.tilt("left", -1, 0)
    [pad] = host.stage.pads
    assert keys.held("jump") and keys.held("left") and pad.held("jump") and pad.held("a") and pad.held("left")
    host.unplug()
    assert not (keys.held("jump") or keys.held("left") or pad.held("pad_a") or host.stage.pads)
    assert pad.stick("left") == (0, 0)


def test_each_player_keeps_their_place_and_their_own_buttons():
    host, _ = watching(id)
    host.pad_button("pad_left", True, pad=7)
    host.pad_button("pad_left", True, pad=8)
    host.pad_button("pad_b", True, pad=8)
    first, second = host.stage.pads
    assert (first.pressed("pad_b"), second.pressed("pad_b"), second.axis("left", "right")) == (False, True, -1)
    host.unplug(7)
    host.step()
    assert [pad.connected for pad in host.stage.pads] == [False, True]
    assert host.stage.keys.held("left") and not second.pressed("pad_b")
    host.plug(9)
    assert host.stage.pads == [first, second] and first.connected


def test_each_player_hears_only_their_own_devices():
    host, _ = watching(id)
    keys = host.stage.keys
    keys.bind("p1_left", "a", "pad1_left")
    keys.bind("p2_left", "key_left", "pad2_left")

    def held():
        return {name for name in ("left", "pad_left", "p1_left", "p2_left") if keys.held(name)}

    host.tilt("left", -1, 0, pad=0)
    assert held() == {"left", "p1_left"}
    host.tilt("left", 0, 0, pad=0)
    host.pad_button("pad_left", True, pad=1)
    assert held() == {"left", "pad_left", "p2_left"} and host.stage.pads[1].held("p2_left")
    host.unplug(1)
    keys.press("left")
    assert held() == {"left", "p2_left"}


def test_just_pressed_names_each_press_for_one_update():
    host, seen = watching(lambda stage: stage.keys.just_pressed)
    host.stage.keys.bind("jump", "pad_a")
    host.pad_button("pad_a", True)
    host.run(2 / 60, hold=["z", "left"])
    assert seen == [["pad_a", "z", "left"], []]


@pytest.mark.parametrize(
    ("tilt", "reads"),
    [((0.1, -0.15), (0, 0)), ((0.6, 0), (0.5, 0)), ((1, 1), (math.sqrt(0.5),) * 2), ((0, -1), (0, -1))],
)
def test_a_stick_has_a_round_dead_zone(tilt, reads):
    host, _ = watching(id)
    host.tilt("right", *tilt)
    assert host.stage.pads[0].stick("right") == pytest.approx(reads)
    assert host.stage.keys.axis("up", "down") == 0


def test_a_shaky_stick_is_one_press():
    host, seen = watching(lambda stage: stage.keys.pressed("down"))
    for y in 0.3, 0.51, 0.48, 0.52, 0.1, 0.9:
        host.tilt("left", 0, y)
        host.step()
    assert seen == [False, True, False, False, False, True]


def test_the_first_finger_is_the_pointer_and_every_finger_is_a_touch():
    host, seen = watching(lambda stage: ([(each.id, each.x, each.pressed) for each in stage.touches], stage.pointer.x))
    host.stage.camera.x = 1000
    host.touch(10, 0)
    host.touch(20, 0, finger=5)
    host.step()
    host.touch(25, 0, finger=5)
    host.lift()
    host.step()
    assert seen == [([(1, 1010, True), (2, 1020, True)], 1010), ([(2, 1025, False)], 1010)]
    assert not host.stage.pointer.held


def test_a_tap_between_frames_is_seen_once():
    host, seen = watching(lambda stage: [(each.pressed, each.held) for each in (*stage.touches, stage.pointer)])
    host.touch(1, 1)
    host.lift()
    host.step(2)
    assert seen == [[(True, False), (True, False)], [(False, False)]]


def test_the_other_buttons_the_wheel_and_text_last_one_update():
    def note(stage):
        pointer = stage.pointer
        return (
            bool(pointer.right),
            pointer.right.released,
            pointer.middle.held,
            pointer.held,
            pointer.wheel,
            stage.typed,
        )

    host, seen = watching(note)
    host.scroll(-2)
    host.type("Zoë ")
    host.type("語")
    host.click(1, 1, "right")
    host.step()
    assert seen == [(True, False, False, False, -2, "Zoë 語"), (False, True, False, False, 0, "")]


def test_a_touchpads_small_scrolls_add_up():
    devices = Devices()
    for _ in range(25):
        devices.apply(InputEvent("wheel", value=0.1))
    assert devices.mouse.wheel == 2


@pytest.mark.parametrize(
    "act",
    [
        lambda host: host.pad_button("a", True),
        lambda host: host.tilt("middle", 0, 0),
        lambda host: host.click(0, 0, "wheel"),
        lambda host: host.touch(float("nan"), 0),
        lambda host: (host.plug(), host.stage.pads[0].held("pad_z")),
        lambda host: (host.plug(), host.stage.pads[0].stick(0)),
    ],
)
def test_a_bad_name_or_place_is_refused(act):
    with pytest.raises(fc.FlipcelError):
        act(watching(id)[0])


@pytest.mark.parametrize("path", ["keys", "pointer", "pointer.right"])
def test_a_misspelt_attribute_is_an_error(path):
    with pytest.raises(AttributeError):
        eval(f"stage.{path}", {"stage": fc.Stage(8, 8)}).hled = True
