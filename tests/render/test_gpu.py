"""What is particular to OpenGL. The property test holds its pixels to the CPU renderer's."""

import ctypes
import gc
import itertools
import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import moderngl
import numpy as np
import pytest
from hand_lists import add_frame, composited, crowd_list, layered, listed, noise, picture
from pass_scenes import LEVELS, SIZE, pass_scene
from support import lacking, solid

from flipcel import FlipcelError
from flipcel.render import batches, textures
from flipcel.render.atlas import FLIP_X, FLIP_Y, Atlas
from flipcel.render.gl import context
from flipcel.render.gl.context import CurrentContext
from flipcel.render.gl.renderer import GpuRenderer


@pytest.fixture(scope="module")
def gpu():
    try:
        return GpuRenderer()
    except FlipcelError as error:
        lacking(f"OpenGL ({error})")


@pytest.fixture
def host(gpu):
    """Somebody else's context, current in this thread, with a blue 32x32 framebuffer in use."""
    context = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    context.simple_framebuffer((32, 32)).use()
    context.clear(0, 0, 1, 1)
    yield context
    context.__exit__(None, None, None)
    context.release()


def alone(art, **options):
    atlas = Atlas()
    return listed(atlas, [(add_frame(atlas, art), 0, 0)], art.shape[1::-1], **options)


def on_screen(host):
    return np.frombuffer(host.fbo.read(components=4), np.uint8).reshape(32, 32, 4)[::-1]


@pytest.fixture
def draws(monkeypatch):
    calls, render = [], moderngl.VertexArray.render
    monkeypatch.setattr(moderngl.VertexArray, "render", lambda *a, **k: calls.append(k) or render(*a, **k))
    return calls


def test_an_empty_stage_is_its_background(gpu):
    assert (picture(gpu, listed(Atlas(), [], background=(255, 0, 255, 51))) == (255, 0, 255, 51)).all()


@pytest.mark.parametrize("flip", range(4))
def test_flips(gpu, flip):
    atlas, art = Atlas(), noise(5, 3)
    shown = picture(gpu, listed(atlas, [(add_frame(atlas, art, flip), 0, 0)], (5, 3)))
    assert (shown == art[:: -1 if flip & FLIP_Y else 1, :: -1 if flip & FLIP_X else 1]).all()


@pytest.mark.parametrize("size", [(40_000, 9), (9, 40_000), (2500, 2100)])
def test_a_page_beyond_the_cards_limit(gpu, size):
    atlas, art = Atlas(), noise(*size)
    rows = [(add_frame(atlas, art), 8 - size[0], 8 - size[1])]
    assert (picture(gpu, listed(atlas, rows, (8, 8))) == art[-8:, -8:]).all()


def test_many_pages_and_alternating_blends_are_one_draw(gpu, draws):
    atlas = Atlas()
    frames = [add_frame(atlas, solid(2048, 1, (10 + page, 0, 0, 255))) for page in range(40)]
    rows = [(frame, 0, frame // 2) for frame in frames]
    shown = picture(gpu, listed(atlas, rows, (1, 20), blend=np.uint8([0, 1] * 20)))
    assert shown[:, 0, 0].tolist() == [21 + 4 * row for row in range(20)]
    assert len(atlas.pages) == 40
    assert draws == [{"instances": 40}]


def test_additive_rows_add_to_alpha_too(gpu):
    atlas = Atlas()
    rows = [(add_frame(atlas, solid(1, 1, (255, 0, 0, 100))), 0, 0)] * 2
    shown = picture(gpu, listed(atlas, rows, (1, 1), (0, 0, 0, 0), blend=np.uint8([0, 1])))
    assert shown.tolist() == [[[255, 0, 0, 200]]]


def test_a_growing_atlas_keeps_every_picture(gpu):
    atlas, sizes = Atlas(), [(8, 8), (8, 8), (300, 40), (2100, 30), (9, 9), (2000, 1500), (10, 10), (1000, 900)]
    arts = [noise(*size, seed) for seed, size in enumerate(sizes)]
    frames = []
    for art in arts:
        frames.append(add_frame(atlas, art))
        atlas.frames.add(np.zeros((7000, 8)))
        for frame, earlier in zip(frames, arts, strict=False):
            rows = [(frame, 8 - earlier.shape[1], 8 - earlier.shape[0])]
            assert (picture(gpu, listed(atlas, rows, (8, 8))) == earlier[-8:, -8:]).all()


def test_a_frame_uploads_12_bytes_a_sprite_and_only_new_art(gpu):
    atlas = Atlas()
    draw_list = listed(atlas, [(add_frame(atlas, noise(1500, 1100)), 0, 0)] * 100)
    picture(gpu, draw_list)
    picture(gpu, draw_list)
    assert gpu.uploaded == 1200
    add_frame(atlas, noise(4, 4))
    picture(gpu, draw_list)
    assert gpu.uploaded < 50_000


def test_limits_are_errors(gpu, monkeypatch):
    with pytest.raises(FlipcelError, match=r"65536x1 px.*CPU renderer"):
        picture(gpu, listed(Atlas(), [], (65536, 1)))
    monkeypatch.setattr(textures, "MAX_LAYERS", 1)
    with pytest.raises(FlipcelError, match="fewer sheets"):
        picture(gpu, alone(np.zeros((2100, 2100, 4), np.uint8)))
    assert (picture(gpu, alone(noise(4, 4))) == noise(4, 4)).all()


def test_two_threads(gpu):
    def run(seed):
        own, art = GpuRenderer(), noise(8 + seed, 8, seed)
        return all((picture(renderer, alone(art)) == art).all() for renderer in [own, gpu] * 10)

    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(run, [1, 2]))


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_child_forked_after_the_parent_has_rendered(gpu):
    art = noise(8, 8)
    picture(gpu, alone(art))

    def child():
        if "NVIDIA" in gpu.driver:
            with pytest.raises(FlipcelError, match="spawn"):
                picture(gpu, alone(art))
            return
        sys.exit(not all((picture(renderer, alone(art)) == art).all() for renderer in (GpuRenderer(), gpu)))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(30)
    process.kill()
    assert process.exitcode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="hides EGL's drivers")
def test_no_driver_is_an_error():
    code = "from flipcel.render.gl.renderer import GpuRenderer; GpuRenderer()"
    hidden = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    ran = subprocess.run([sys.executable, "-c", code], env=hidden, capture_output=True, text=True)
    assert "FlipcelError: OpenGL 3.3 cannot start" in ran.stderr


def test_no_current_context_is_an_error(gpu):
    with ThreadPoolExecutor(1) as thread, pytest.raises(FlipcelError, match="no OpenGL context is current"):
        thread.submit(GpuRenderer.for_current_context).result()


def test_it_names_its_driver(gpu, host):
    assert gpu.driver == host.info["GL_RENDERER"]
    assert gpu.software or "llvmpipe" not in gpu.driver


def test_render_leaves_the_hosts_context_current(host):
    current = CurrentContext()
    picture(GpuRenderer(), alone(noise(4, 4)))
    gc.collect()
    assert current.is_current()
    assert moderngl.get_context() is host


def test_draw_paints_over_the_viewport_enlarged(host):
    art = noise(8, 4)
    art[0, 0] = 0
    host.fbo.viewport = 4, 20, 24, 12
    GpuRenderer.for_current_context().draw(alone(art, background=(0, 0, 0, 0)))
    expected = solid(32, 32, (0, 0, 255, 255))
    art[0, 0] = expected[0, 0]
    expected[:12, 4:28] = art.repeat(3, 0).repeat(3, 1)
    assert (on_screen(host) == expected).all()


@pytest.mark.parametrize("size", [(128, 96), (150, 101)])
def test_layers_are_stretched_sharply_and_uploaded_once(host, size):
    host.simple_framebuffer(size).use()
    renderer, (layers, expected) = GpuRenderer.for_current_context(), layered(*size)
    uploaded = [renderer.draw(drawn) or renderer.uploaded for drawn in layers * 2]
    shown = np.frombuffer(host.fbo.read(), np.uint8).reshape(*size[::-1], 3)[::-1]
    assert np.abs(shown - expected).max() <= 4
    assert uploaded[3:] == [12 * 21, 12 * 21, 0]


def test_a_crowd_pays_only_for_what_each_stretch_uses(gpu):
    def features(variant):
        return [name for bit, name in enumerate(batches.FEATURES) if variant >> bit & 1][3:]

    drawn = crowd_list("mixed")
    cut = batches.batches(drawn, gpu._thread.call(gpu._painter._atlases.updated, drawn.atlas))
    assert [(batch.rows, features(batch.variant)) for batch in cut] == [
        (2048, ["FRONT_FIRST"]),
        (2048, ["COLOR"]),
        (4096, ["COLOR", "OVERLAY", "FRONT_FIRST"]),
        (808, []),
    ]


@pytest.mark.parametrize("web", [False, True])
def test_glslang_accepts_the_shaders(tmp_path, web):
    if not shutil.which("glslangValidator"):
        lacking("glslangValidator (glslang-tools)")
    optional = [1 << bit for bit in range(3, len(batches.FEATURES))]
    variants = [0, sum(optional), *optional, *(batches.WARP | each for each in optional)]
    files = {}
    for name, variant in itertools.product(["sprites", "present"], variants):
        if variant & batches.WARP or not variant & batches.SMOOTH:
            sources = batches.shader_sources(name, variant, web=web)
            files |= zip([f"{name}{variant}.vert", f"{name}{variant}.frag"], sources, strict=True)
    for name, source in files.items():
        (tmp_path / name).write_text(source)

    def glslang(*arguments):
        ran = subprocess.run(["glslangValidator", *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout
        return ran.stdout

    glslang(*files)
    assert ("precision" in glslang("-E", "sprites0.frag")) == web


def test_a_child_forked_from_a_user_of_nvidias_driver_is_refused(gpu, monkeypatch):
    monkeypatch.setattr(context, "_IMPORTING_PROCESS", -1)
    monkeypatch.setattr(context, "_is_loaded", lambda library: "nvidia" in library)
    for start in GpuRenderer, GpuRenderer.for_current_context:
        with pytest.raises(FlipcelError, match="'spawn' start method"):
            start()


def test_functions_take_arguments_where_windows_own_convention_would_refuse_them(gpu, monkeypatch):
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", None, raising=False)
    assert (picture(GpuRenderer(), alone(noise(4, 4))) == noise(4, 4)).all()


def test_a_list_of_the_viewports_size_is_drawn_without_a_second_pass(host, draws):
    host.fbo.viewport, host.fbo.scissor = (4, 20, 10, 8), (6, 0, 32, 32)
    atlas, art = Atlas(), noise(5, 3)
    drawn = listed(atlas, [(add_frame(atlas, art), 7, -1)], (10, 8))
    GpuRenderer.for_current_context().draw(drawn)
    expected = solid(32, 32, (0, 0, 255, 255))
    expected[4:12, 6:14] = composited(drawn)[:, 2:].round()
    assert (on_screen(host) == expected).all()
    assert len(draws) == 1


def all_state(gl):
    """Whatever the driver answers for any name, on any of the first texture units, but the time and free memory."""
    answers, answer = {}, (ctypes.c_double * 256)()
    gl.glGetDoublev(0x84E0, answer)
    active = int(answer[0])
    for unit in [active, *range(0x84C0, 0x84C5)]:
        gl.glActiveTexture(unit)
        for name in {*range(0x0B00, 0x0E00), *range(0x8000, 0x9400)} - {
            0x8E28,
            *range(0x9047, 0x904C),
            *range(0x87FB, 0x87FE),
        }:
            answer[:4] = [0] * 4
            gl.glGetDoublev(name, answer)
            answers[unit, hex(name)] = answer[:4]
    gl.glActiveTexture(active)
    gl.glGetError()
    return answers


@pytest.mark.parametrize("scale", [1, 2])
def test_draw_neither_minds_nor_changes_the_hosts_state(host, scale):
    gl, art = CurrentContext(), noise(32 // scale, 32 // scale)
    host.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    host.cull_face, host.wireframe, host.blend_equation = "front_and_back", True, moderngl.MIN
    host.blend_func = moderngl.ZERO, moderngl.DST_COLOR
    host.fbo.scissor = 0, 0, 32, 16
    for unit in 1, 0, 2:
        host.texture((1, 1), 4).use(unit)
        host.sampler().use(unit)
    gl.glBindBuffer(0x88EC, host.buffer(reserve=16).glo)
    gl.glPixelStorei(0x0CF2, 7)
    gl.glDepthRange(ctypes.c_double(1), ctypes.c_double(0))
    host.depth_func = ">"
    for switch in 0x884F, 0x8D69, 0x8F9D:
        gl.glDisable(switch)
    before = all_state(gl)
    GpuRenderer.for_current_context().draw(alone(art))
    assert gl.glGetError() == 0
    assert all_state(gl) == before
    assert moderngl.get_context() is host
    assert (on_screen(host)[16:] == art.repeat(scale, 0).repeat(scale, 1)[16:]).all()
    assert (on_screen(host)[:16] == (0, 0, 255, 255)).all()


def test_passes_draw_on_a_host_and_leave_its_state(host):
    gl, stage = CurrentContext(), pass_scene("all 1")
    host.simple_framebuffer(SIZE).use()
    for unit in range(5):
        host.texture((1, 1), 4).use(unit)
        host.sampler().use(unit)
    before = all_state(gl)
    stage.draw_gl()
    assert gl.glGetError() == 0
    assert all_state(gl) == before
    shown = np.frombuffer(host.fbo.read(), np.uint8).reshape(*SIZE[::-1], 3)[::-1]
    assert np.abs(shown.astype(int) - stage.render()[:, :, :3]).max() <= LEVELS


def test_textures_of_replaced_atlases_and_dropped_renderers_are_freed(host):
    gl, renderer = CurrentContext(), GpuRenderer.for_current_context()
    for side in range(4, 14):
        renderer.draw(alone(noise(side, side)))
    assert sum(gl.glIsTexture(name) for name in range(1, 200)) == 5
    del renderer
    assert sum(gl.glIsTexture(name) for name in range(1, 200)) == 0


def test_draw_follows_the_host_to_a_new_context(host):
    renderer, art = GpuRenderer.for_current_context(), noise(32, 32)
    second = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    second.simple_framebuffer((32, 32)).use()
    renderer.draw(alone(art))
    assert (on_screen(second) == art).all()
    second.release()
