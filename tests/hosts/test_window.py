"""The window host in this process, on SDL's dummy driver."""

import os
import subprocess
import sys

import numpy as np
import pytest
from desktop import enlarged
from support import PATIENCE, solid
from tones import tone

import flipcel as fc
from flipcel.hosts.desktop.screens import CpuScreen
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.desktop.window import Window, first_size, open_window
from flipcel.hosts.loop import Game, NoWindowError


@pytest.fixture(autouse=True)
def dummy_drivers(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.delenv("FLIPCEL_RENDERER", raising=False)


@pytest.fixture
def screen():
    pygame.display.init()
    screen = CpuScreen("test", (500, 375))
    yield screen
    screen.window.destroy()
    pygame.display.quit()


def picture(screen):
    return pygame.surfarray.array3d(screen.window.get_surface()).swapaxes(0, 1)


def post(kind, **fields):
    pygame.event.post(pygame.event.Event(kind, fields))


def noisy_stage(**options):
    stage = fc.Stage(160, 120, **options)
    pixels = np.random.default_rng(0).choice(np.array([30, 250], np.uint8), (120, 160, 3))
    stage.add(fc.Sheet([np.dstack([pixels, np.full((120, 160), 255, np.uint8)])]), x=80, y=60)
    return stage


def test_a_scaled_display_shows_three_times_with_borders_and_the_pointer_follows(screen):
    class Scaled:
        """A window of 400x300 points on a display at 125%."""

        size, title = (400, 300), ""
        get_surface, flip, destroy = screen.window.get_surface, screen.window.flip, screen.window.destroy

    screen.window, screen.real = Scaled(), screen.window
    stage = noisy_stage()
    post(pygame.MOUSEMOTION, pos=(200, 20))
    next(Window(screen).frames(Game(stage)))
    assert np.array_equal(picture(screen), np.pad(enlarged(stage.render(), 3), ((7, 8), (10, 10), (0, 0))))
    assert (stage.pointer.x, stage.pointer.y) == (80, 6)


@pytest.mark.parametrize(("smooth", "crisp"), [(False, True), (True, False)])
def test_contain_fills_the_window(screen, smooth, crisp):
    next(Window(screen).frames(Game(noisy_stage(fit="contain", smooth=smooth))))
    assert picture(screen).min() > 0
    # Only a pixel that straddles two of the stage's may be a blend.
    rows, columns = (np.arange(side) // 3.125 == (np.arange(side) + 0.99) // 3.125 for side in (375, 500))
    assert (np.unique(picture(screen)[rows][:, columns]).tolist() == [30, 250]) == crisp


@pytest.mark.parametrize(("background", "shown"), [(None, 0), ((200, 200, 200, 51), 40)])
def test_a_see_through_stage_shows_on_black_and_leaves_no_trail(screen, background, shown):
    stage = fc.Stage(160, 120, background=background)
    dot, before = stage.add(fc.Sheet([solid(2, 2)]), x=9, y=9), stage.background
    frames = Window(screen).frames(Game(stage))
    for x in 9, 19:
        dot.x = x
        next(frames)
        colors, counts = np.unique(picture(screen)[7:367, 10:490, 0], return_counts=True)
        assert (colors.tolist(), counts[1], stage.background) == ([shown, 255], 36, before)


def test_any_title_can_be_shown(screen):
    next(Window(screen).frames(Game(fc.Stage(8, 8, title="caf\udce9\0 é"))))
    assert screen.window.title == "caf? é"


def test_the_first_update_of_a_filling_stage_sees_the_windows_size(screen):
    stage, seen = fc.Stage(10, 10, fit="fill"), []
    next(Window(screen).frames(Game(stage, lambda dt: seen.append((stage.width, stage.height)))))
    assert seen == [(500, 375)]


@pytest.mark.parametrize(
    ("key", "place", "name"),
    [("a", "Q", "a"), ("\N{CYRILLIC SMALL LETTER EF}", "A", "a"), ("&", "1", "1"), ("\r", "KP_ENTER", "enter")],
    ids=["AZERTY letter", "Cyrillic", "AZERTY digit", "keypad"],
)
def test_keyboard_layouts(screen, key, place, name):
    stage = fc.Stage(8, 8)
    post(pygame.KEYDOWN, key=ord(key), scancode=getattr(pygame, f"KSCAN_{place}"))
    next(Window(screen).frames(Game(stage)))
    assert stage.keys.held(name)


def test_shift_is_held_while_either_key_is(screen):
    stage = fc.Stage(8, 8)
    frames = Window(screen).frames(Game(stage))
    for place in pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT:
        post(pygame.KEYDOWN, key=0, scancode=place)
    for place, held in (pygame.KSCAN_LSHIFT, True), (pygame.KSCAN_RSHIFT, False):
        post(pygame.KEYUP, key=0, scancode=place)
        next(frames)
        assert stage.keys.held("shift") == held


def test_run_plays_sounds_returns_on_close_and_leaves_nothing_behind(tmp_path):
    stage, heard, environment = fc.Stage(8, 8), [], dict(os.environ)
    stage.sound(tone(tmp_path / "music.wav"), loop=True)

    def update(dt):
        heard.append(bool(pygame.mixer.get_init() and pygame.mixer.get_busy()))
        if len(heard) == 2:
            post(pygame.QUIT)

    fc.run(stage, update)
    assert heard == [False, True]
    assert (pygame.display.get_init(), pygame.mixer.get_init(), dict(os.environ)) == (False, None, environment)


def test_an_error_in_update_closes_the_window():
    with pytest.raises(ZeroDivisionError):
        fc.run(fc.Stage(8, 8), lambda dt: 1 / 0)
    assert not pygame.display.get_init()


@pytest.mark.parametrize(
    ("stage", "fit", "size"),
    [
        ((320, 180), "integer", (1280, 720)),
        ((80, 32), "integer", (640, 256)),
        ((1920, 1080), "contain", (1920, 1080)),
        ((3840, 1080), "integer", (1728, 486)),
        ((320, 180), "fill", (320, 180)),
    ],
)
def test_the_first_size_on_a_1080p_desktop(stage, fit, size):
    assert first_size(fc.Stage(*stage, fit=fit), (1920, 1080)) == size


def test_a_forced_gpu_that_cannot_start_is_an_error(monkeypatch):
    monkeypatch.setenv("FLIPCEL_RENDERER", "gpu")
    with pytest.raises(fc.FlipcelError, match="the gpu renderer cannot start"):
        fc.run(fc.Stage(8, 8), lambda dt: 1 / 0)


def test_auto_falls_back_and_says_why_only_when_asked(monkeypatch, capsys):
    monkeypatch.setattr("flipcel.hosts.desktop.screens._may_have_graphics_card", lambda: True)
    with open_window(fc.Stage(8, 8)):
        assert capsys.readouterr().err == ""
    with open_window(fc.Stage(8, 8), "auto"):
        assert "drawing on the cpu: OpenGL" in capsys.readouterr().err


def test_an_unknown_renderer_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("FLIPCEL_RENDERER", "vulkan")
    with pytest.raises(fc.FlipcelError, match="FLIPCEL_RENDERER: no renderer 'vulkan'"):
        fc.run(fc.Stage(8, 8))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("setup", "says"),
    [
        ("", "needs a display"),
        ("os.environ['XDG_RUNTIME_DIR'] = os.getcwd()", "needs a display"),
        ("sys.modules['pygame'] = None", 'pip install "flipcel[window]"'),
        ("sys.modules['pygame'] = os", "pip uninstall pygame"),
    ],
    ids=["no session", "no display", "no pygame-ce", "the other pygame"],
)
def test_with_no_window_it_says_what_to_do(tmp_path, setup, says):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    code = f"import os, sys, flipcel as fc\n{setup}\ntry: fc.run(fc.Stage(8, 8))\nexcept fc.FlipcelError as e: exit(e)"
    done = subprocess.run(
        [sys.executable, "-c", code], env=env, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert says in done.stderr


def test_with_neither_numba_nor_opengl_it_asks_for_a_driver(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(NoWindowError, match=r"needs OpenGL 3\.3.*update the graphics driver"):
        fc.run(fc.Stage(8, 8))
