"""The real window on a virtual display, with real keys and clicks."""

import numpy as np
import pytest
from desktop import enlarged, launched
from support import PATIENCE

from flipcel.hosts.loop import hosted_by

GAME = """
import numpy as np
import flipcel as fc

stage = fc.Stage(160, 120, background="navy", fit=FIT, title="ready")
stage.add(fc.Sheet([np.random.default_rng(0).choice(np.array([0, 255], np.uint8), (90, 70, 4))]), x=40, y=50)
taps = 0

def update(dt):
    global taps
    keys, pointer = stage.keys, stage.pointer
    taps += keys.pressed("space")
    stage.title = f"é taps={taps} axis={keys.axis('left', 'right')}"
    if pointer.pressed:
        print("click", pointer.x, pointer.y)
    if keys.pressed("escape"):
        stage.quit()

fc.run(stage, update)
"""


def game(fit="integer"):
    return GAME.replace("FIT", repr(fit))


def rendered(size=(160, 120)):
    games = []
    with hosted_by(games.append):
        exec(game(), {})
    games[0].stage.resize(*size)
    return games[0].stage.render()


@pytest.mark.parametrize("renderer", ["cpu", "gpu"])
def test_playing_by_key_and_mouse(display, renderer):
    with launched(display, "-c", game(), FLIPCEL_RENDERER=renderer) as program:
        program.until(lambda: np.array_equal(program.picture(), enlarged(rendered(), 6)))
        program.resize(500, 375)
        expected = np.pad(enlarged(rendered(), 3), ((7, 8), (10, 10), (0, 0)))
        program.until(lambda: np.array_equal(program.picture(), expected))

        program.focus()
        program.xdotool("key", "--delay", 0, "space", "keydown", "Right")
        program.until(lambda: program.title == "é taps=1 axis=1")
        program.xdotool("windowfocus", program.xdotool("search", "--maxdepth", 0, "--name", ""))
        program.xdotool("mousemove", 1900, 1000)
        program.until(lambda: program.title == "é taps=1 axis=0")
        program.xdotool("keyup", "Right")

        program.focus()
        program.xdotool("mousemove", "--window", program.window, 40, 67, "sleep", 0.1, "click", 1)
        program.until(lambda: program.stdout)
        program.xdotool("key", "Escape")
        assert program.process.wait(PATIENCE) == 0
        assert program.stdout == "click 10.0 20.0\n"
        assert f"drawing on the {renderer}" in program.stderr


@pytest.mark.parametrize("renderer", ["cpu", "gpu"])
def test_fill_follows_the_window(display, renderer):
    with launched(display, "-c", game("fill"), FLIPCEL_RENDERER=renderer) as program:
        for size in (701, 333), (90, 50):
            program.resize(*size)
            expected = rendered(size)[..., :3]
            program.until(lambda expected=expected: np.array_equal(program.picture(), expected))


@pytest.mark.parametrize(
    ("setup", "says"),
    [
        ("", "cpu: llvmpipe"),
        ("gpu.GpuRenderer.software = False", "there is a graphics card"),
        ("import sys; sys.modules['numba'] = None", "there is no cpu renderer"),
    ],
    ids=["software", "hardware", "software without Numba"],
)
def test_auto_takes_a_software_gpu_only_if_it_must(display, setup, says):
    card = "from flipcel.hosts.desktop import screens\nfrom flipcel.render.gl import renderer as gpu\n"
    card += "screens._LINUX_DEVICES = ['.']"
    env = {"FLIPCEL_RENDERER": "auto", "LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa"}
    with launched(display, "-c", f"{card}\n{setup}\n{game()}", **env) as program:
        program.until(lambda: np.array_equal(program.picture(), enlarged(rendered(), 6)))
        assert says in program.stderr


@pytest.mark.parametrize("renderer", ["cpu", "gpu"])
def test_typing_on_a_pushed_stage_of_another_size(display, renderer):
    pause = """
pause = fc.Stage(80, 60, background="#00000080", title=">")
def take_name(dt):
    pause.title += pause.typed
stage.push(pause, take_name)
"""
    script = game().replace("fc.run(", f"{pause}\nfc.run(")
    with launched(display, "-c", script, FLIPCEL_RENDERER=renderer) as program:
        program.until(lambda: abs(program.picture() - enlarged(rendered(), 6) * (127 / 255)).max() <= 1.5)
        program.focus()
        program.xdotool("type", "Ann B!")
        program.until(lambda: program.title == ">Ann B!")
