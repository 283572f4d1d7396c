"""Uploading and drawing plain 16 px sprites at 1920x1080 with OpenGL, against the leanest shader that can.

The peer has a 2-D atlas, one interpolated coordinate and one fetch, and blends. Both wait for the card. A software
driver understates the differences, and is spared the million.
"""

import sys

import moderngl
import numpy as np
from harness import Row, race
from scenes import blobs

from flipcel.render.atlas import Atlas
from flipcel.render.drawlist import DrawList
from flipcel.render.gl.renderer import GpuRenderer

SIZE = 1920, 1080
VERTEX = """#version 330 core
in int frame, x, y;
out vec2 uv;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = vec2((frame + corner.x) / 8.0, corner.y);
    gl_Position = vec4((vec2(x, y) + corner * 16.0) * vec2(2.0 / 1920.0, -2.0 / 1080.0) + vec2(-1, 1), 0, 1);
}"""
FRAGMENT = """#version 330 core
uniform sampler2D atlas;
in vec2 uv;
out vec4 color;
void main() { color = texture(atlas, uv); }"""


def lean(context, art, columns):
    strip = np.hstack(art)
    texture = context.texture(strip.shape[1::-1], 4, strip * (strip[:, :, 3:] // 255))
    texture.filter = moderngl.NEAREST, moderngl.NEAREST
    buffers = [context.buffer(column, dynamic=True) for column in columns]
    content = [(buffer, "i4/i", name) for buffer, name in zip(buffers, ("frame", "x", "y"), strict=True)]
    array = context.vertex_array(context.program(VERTEX, FRAGMENT), content)
    context.enable(moderngl.BLEND)
    context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA

    def frame():
        for buffer, column in zip(buffers, columns, strict=True):
            buffer.orphan()
            buffer.write(column)
        context.clear(0, 0, 0, 1)
        texture.use(0)
        array.render(moderngl.TRIANGLE_STRIP, 4, instances=len(columns[0]))
        context.finish()

    return frame


def rows():
    context = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    context.framebuffer(context.renderbuffer(SIZE)).use()
    renderer, art, atlas = GpuRenderer.for_current_context(), blobs(16), Atlas()
    atlas.frames.add([[*atlas.place(picture), 16, 16, 0, 0, 0] for picture in art])
    for count, target in [(20_000, 0.8), (100_000, 0.8), (1_000_000, 2)][: 2 if renderer.software else 3]:
        columns = [np.random.default_rng(most).integers(0, most, count, np.int32) for most in (len(art), *SIZE)]
        drawn = DrawList(*SIZE, (0, 0, 0, 255), False, atlas, *columns)
        times = race(lambda drawn=drawn: (renderer.draw(drawn), context.finish()), lean(context, art, columns))
        yield Row(f"OpenGL, {count:,} plain sprites", *times, "a lean instanced shader", target, note=renderer.driver)
    context.__exit__(None, None, None)
    context.release()
