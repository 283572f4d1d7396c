"""The programs in docs/guests, each in its own library's window."""

from importlib.util import find_spec

import numpy as np
import pytest
from desktop import enlarged, launched
from support import ROOT, lacking

import flipcel as fc

# Hosts cache their OpenGL state, so a change to it would go unnoticed by them.
WATCHING_GL_STATE = """
import ctypes, runpy, sys, flipcel as fc
from pyglet import gl

NAMES = '''CURRENT_PROGRAM VERTEX_ARRAY_BINDING ARRAY_BUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING UNIFORM_BUFFER_BINDING
DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING VIEWPORT SCISSOR_TEST SCISSOR_BOX ACTIVE_TEXTURE
TEXTURE_BINDING_2D BLEND BLEND_SRC_RGB BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA BLEND_EQUATION_RGB DEPTH_TEST
CULL_FACE COLOR_CLEAR_VALUE COLOR_WRITEMASK DEPTH_WRITEMASK UNPACK_ALIGNMENT PACK_ALIGNMENT PRIMITIVE_RESTART
DRAW_BUFFER'''.split()

def state():
    values = {name: (ctypes.c_float * 4)() for name in NAMES}
    for name, value in values.items():
        gl.glGetFloatv(getattr(gl, "GL_" + name), value)
    return {name: value[:] for name, value in values.items()}

def checked(stage, draw=fc.Stage.draw_gl):
    before = state()
    draw(stage)
    assert state() == before, [name for name, value in state().items() if value != before[name]]

fc.Stage.draw_gl = checked
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.fixture(scope="module")
def pictures():
    """Each frame of the runner, between the host's sky and its ground."""
    stage = fc.Stage(160, 90, background="#1d2b53")
    runner = stage.add(fc.load(ROOT / "src/flipcel/examples/art/runner.png", cell=(32, 32)), x=80, y=54)
    stage.add_rect(160, 20, "#008751", x=80, y=80)
    pictures = []
    for runner.frame in range(6):
        pictures.append(enlarged(stage.render(), 4))
    return pictures


@pytest.mark.parametrize("library", ["pygame", "pyglet", "arcade"])
def test_the_runner_runs_between_the_hosts_own_drawings(display, pictures, library):
    if not find_spec(library):
        lacking(f"{library} (pip install --group guests)")
    watching, seen = [] if library == "pygame" else ["-c", WATCHING_GL_STATE], set()
    with launched(display, *watching, ROOT / f"docs/guests/with_{library}.py") as program:

        def animated():
            shown = program.picture()
            seen.update(number for number, picture in enumerate(pictures) if np.array_equal(shown, picture))
            return len(seen) > 2

        program.until(animated)
        assert "Error" not in program.stderr
