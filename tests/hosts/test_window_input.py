"""Gamepads, fingers, typing and screens in the window, on SDL's dummy driver."""

import gc
import weakref

import numpy as np
import options_screen
import pytest
from virtual_pad import VirtualPad

import flipcel as fc
from flipcel.examples import scripts
from flipcel.hosts.desktop.screens import CpuScreen
from flipcel.hosts.desktop.sdl import display, pygame
from flipcel.hosts.desktop.window import Window, open_window
from flipcel.hosts.loop import Game, hosted_by
from flipcel.hosts.script import opened
from flipcel.saves import Sandbox, opening


class Played:
    """A 160x90 stage in a window of 640x400, two frames into its game. `seen` has what `note` gave in each update."""

    def __init__(self, screen):
        self.stage, self.seen, self.note = fc.Stage(160, 90, background="#ff0000"), [], lambda: None
        self.window = screen.window
        self.frames = Window(screen).frames(Game(self.stage, lambda dt: self.seen.append(self.note())))
        self.step(2)

    def step(self, frames=1):
        for _ in range(frames):
            next(self.frames)

    def post(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, fields))

    def finger(self, kind, number, x, y):
        self.post(getattr(pygame, f"FINGER{kind}"), touch_id=1, finger_id=number, x=x / 640, y=y / 400)

    def key(self, name, place=None):
        key, scancode = getattr(pygame, f"K_{name}"), getattr(pygame, f"KSCAN_{place or name}")
        self.post(pygame.KEYDOWN, key=key, scancode=scancode)

    def picture(self):
        return pygame.surfarray.array3d(self.window.get_surface()).swapaxes(0, 1)


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("flipcel.hosts.desktop.window.FramePacer.wait", lambda pacer: 0.01)
    with display():
        played = Played(CpuScreen("test", (640, 400)))
        yield played
        played.frames.close()
        played.window.destroy()


def test_a_gamepad_is_plugged_in_played_and_pulled_out_with_a_button_down(game):
    keys = game.stage.keys
    keys.bind("jump", "pad_a")
    for _ in "first time", "plugged in again":
        pad = VirtualPad()
        game.step(2)
        pad.button("A", True)
        pad.button("DPAD_UP", True)
        pad.axis("LEFTX", 1)
        pad.axis("TRIGGERLEFT", 1)
        game.step()
        names = "jump", "up", "right", "pad_lt", "pad_b", "pad_right", "pad_rt"
        assert [keys.held(name) for name in names] == [True] * 4 + [False] * 3
        assert [each.stick("left") for each in game.stage.pads] == [(1, 0)]
        pad.unplug()
        game.step()
        assert not any(map(keys.held, names)) and game.stage.pads == []


def test_the_options_screen_is_worked_by_keys_the_mouse_and_a_gamepad(game):
    names = {"fc": fc}
    with hosted_by(lambda options: game.stage.go(options.stage)), Sandbox():
        exec(options_screen.CODE, names)
        game.step()
        pad = VirtualPad()
        game.post(pygame.MOUSEMOTION, pos=(320, 200), rel=(0, 0))  # The window has opened under a resting mouse.
        game.step()
        for key in "LEFT", "UP", "RETURN", "TAB":
            game.key(key)
            game.post(pygame.KEYUP, scancode=getattr(pygame, f"KSCAN_{key}"))
            game.step()
        for button in "DPAD_UP", "A", "Y":
            for down in True, False:
                pad.button(button, down)
                game.step()
        pad.unplug()
        for kind, share in (pygame.MOUSEBUTTONDOWN, 0.75), (pygame.MOUSEBUTTONUP, 0.25):
            x, y = options_screen.place(names["sounds"].bounds, share)
            game.post(kind, pos=(2 * x, 2 * y + 20), button=pygame.BUTTON_LEFT)
            game.step()
        keys = {"jump": ["space", "pad_y"], "fire": ["tab", "pad_x"]}
        assert dict(names["save"]) == {"options": (0.9, 0.25, False), "keys": keys}


def test_the_other_buttons_and_the_wheel(game):
    pointer = game.stage.pointer
    game.note = lambda: (pointer.x, pointer.y, pointer.held, pointer.right.pressed, bool(pointer.middle), pointer.wheel)
    for button in pygame.BUTTON_RIGHT, pygame.BUTTON_MIDDLE, pygame.BUTTON_WHEELUP:
        game.post(pygame.MOUSEBUTTONDOWN, pos=(40, 60), button=button)
    game.post(pygame.MOUSEWHEEL, x=0, y=1)
    game.step(2)
    assert game.seen[-2:] == [(10, 10, False, True, True, 1), (10, 10, False, False, True, 0)]


def test_text_is_composed_only_while_the_game_reads_it(game, monkeypatch):
    calls = []
    for name in "start_text_input", "stop_text_input":
        monkeypatch.setattr(pygame.key, name, lambda name=name: calls.append(name))
    game.note = lambda: game.stage.typed
    game.step()
    game.post(pygame.TEXTINPUT, text="ż語")
    game.step(2)
    assert (game.seen[-2:], calls) == (["ż語", ""], ["start_text_input"])
    game.note = lambda: None
    game.step()
    assert calls[1:] == ["stop_text_input"]


@pytest.mark.parametrize(
    ("reads", "keys", "switches"),
    [("", "F11", True), ("f11", "F11", False), ("enter", "LALT RETURN", True), ("alt enter", "LALT RETURN", False)],
)
def test_full_screen_keys_yield_to_the_game(game, reads, keys, switches):
    game.note = lambda: [game.stage.keys.pressed(name) for name in reads.split()]
    game.step()
    for key in keys.split():
        game.key(key)
    game.step()
    assert (game.stage.fullscreen, any(game.seen[-1])) == (switches, not switches)
    assert (game.window.size == pygame.display.get_desktop_sizes()[0]) == switches
    game.stage.fullscreen = False
    game.step()
    assert game.window.size == (640, 400)


def test_touch_controls_show_at_the_first_touch_and_press_keys(game):
    stage = game.stage
    stage.keys.bind("jump", "space")
    stage.add_touch_controls("arrows", "jump", "x")
    game.step()
    plain = game.picture()
    assert np.unique(plain.reshape(-1, 3), axis=0).tolist() == [[0, 0, 0], [255, 0, 0]]
    game.finger("DOWN", 1, 130, 314)
    game.finger("DOWN", 2, 590, 314)
    game.post(pygame.MOUSEBUTTONDOWN, pos=(130, 314), button=1, touch=True)
    game.step()
    assert (stage.keys.held("right"), stage.keys.held("jump"), stage.pointer.held, stage.touches) == (1, 1, 0, [])
    assert (game.picture() != plain).any(2)[240:].sum() > 10_000 and (game.picture() == plain)[:240].all()
    game.finger("MOTION", 1, 300, 100)
    game.finger("MOTION", 2, 512, 350)
    game.step()
    assert [stage.keys.held(name) for name in ("right", "up", "jump", "x")] == [True, True, False, True]
    game.post(pygame.WINDOWFOCUSLOST)
    game.step()
    assert not any(stage.keys.held(name) for name in ("right", "up", "x"))
    game.key("LEFT")
    game.step(2)
    assert (game.picture() == plain).all()


def test_a_thumb_on_a_button_does_not_click_on_the_next_screen(game):
    score = fc.Stage(160, 90)
    game.stage.add_touch_controls("space")
    game.finger("DOWN", 1, 590, 314)
    game.step()
    game.stage.go(score)
    game.finger("MOTION", 1, 591, 314)
    game.step()
    assert (score.pointer.held, score.keys.held("space"), game.picture().any()) == (False, False, False)
    game.finger("UP", 1, 591, 314)
    game.finger("DOWN", 1, 591, 314)
    game.step()
    assert score.pointer.held


def test_a_misspelt_touch_control_is_named_when_its_stage_runs(game):
    other = fc.Stage(8, 8)
    other.add_touch_controls("spcae")
    game.stage.go(other)
    with pytest.raises(fc.FlipcelError, match="add_touch_controls: no key 'spcae': did you mean 'space'"):
        game.step()


def test_a_pushed_stage_of_another_size_is_drawn_over_and_pointed_at(game):
    game.stage.title = "Level"
    game.post(pygame.MOUSEMOTION, pos=(320, 110))
    game.step()
    game.stage.push(pause := fc.Stage(40, 40, background=(0, 0, 255, 102)))
    game.step(2)
    assert game.picture()[200, [139, 140, 499, 500]].tolist() == [
        [255, 0, 0],
        [153, 0, 102],
        [153, 0, 102],
        [255, 0, 0],
    ]
    assert (pause.pointer.x, pause.pointer.y, game.window.title) == (20, 10, "Level")
    pause.pop()
    game.step()
    assert (game.picture()[20:380] == (255, 0, 0)).all() and game.stage.pointer.x == 80


def test_a_fade_darkens_the_window_and_leaves_no_trace(game):
    game.stage.go(fc.Stage(90, 90, background="#0000ff"), fade=0.04)
    shown = []
    for _ in range(4):
        game.step()
        shown.append(game.picture()[200, [0, 320]].ravel().tolist())
    expected = [127, 0, 0, 127, 0, 0], [0] * 6, [0] * 5 + [127], [0] * 5 + [255]
    assert shown == [pytest.approx(each, abs=1) for each in expected]


def test_the_window_lets_go_of_a_stage_that_is_left_and_of_its_art(game):
    room = fc.Stage(160, 90)
    room.add_rect(9, 9)
    room.add_touch_controls("space")
    game.stage.go(room)
    game.finger("DOWN", 1, 590, 314)
    game.step()
    left = weakref.ref(room), weakref.ref(room.draw_list().atlas)
    room.go(game.stage, fade=0.02)
    del room
    game.step(3)
    gc.collect()
    assert [each() for each in left] == [None, None]


def test_the_platformer_is_finished_by_a_gamepad_and_keeps_its_best_score(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("flipcel.hosts.desktop.window.FramePacer.wait", lambda pacer: 1 / 30)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path)
    with opened(scripts()["platformer"], real_saves=True) as game, open_window(game.stage, "cpu") as window:
        for frame, _ in enumerate(window.frames(game)):
            if frame == 1:
                pad = VirtualPad()
            elif frame > 2:
                pad.axis("LEFTX", 1)
                pad.button("A", frame % 21 == 0)
            if frame > 900 or game.stage.title == "platformer: well done":
                game.stage.quit()
        best = game.update.__globals__["save"]["best"]
    opening._real().clear()  # As a new process would start.
    with opened(scripts()["platformer"], real_saves=True) as game:
        assert best > 0 and game.update.__globals__["best"].text == f"best {best}"
    opening._real().clear()
