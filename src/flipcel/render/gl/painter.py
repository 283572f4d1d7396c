"""The OpenGL objects of one context, and the draws that use them."""

from ctypes import c_float
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.batches import (
    ADDITIVE,
    FRONT_FIRST,
    OPACITY,
    TO_ARRAY,
    WARP,
    WRAPPED,
    DrawBatch,
    batches,
    shader_sources,
)
from flipcel.render.drawlist import COLUMNS, DrawList
from flipcel.render.gl.context import CurrentContext, wrap
from flipcel.render.gl.state import BLEND, DEPTH_TEST, HostState
from flipcel.render.textures import FRAMES, SIDE, TEXELS, TextureCache

_FORMATS = {np.int32: "i4", np.float32: "f4", np.uint8: "f1", np.bool_: "f1"}
_UNITS = {"texels": TEXELS, "frames": FRAMES, "picture": 0, "opacity": 1}
_COLOR, _DEPTH = 0x1800, 0x1801
_Color = c_float * 4
_OFF_SCREEN = WARP | WRAPPED | FRONT_FIRST | ADDITIVE
"""These need our own target: its way up, its depth buffer, or its limit of 1 to a channel."""


class _Target:
    """What lists are drawn on. A smaller list takes a corner, so lists of several sizes can take turns."""

    def __init__(self, context: moderngl.Context, size: tuple[int, int]) -> None:
        self.picture, self.opacity = context.texture(size, 4), context.texture(size, 1)
        self.depth = context.depth_renderbuffer(size)
        self.to_picture = context.framebuffer(self.picture, self.depth)
        self.to_both = context.framebuffer([self.picture, self.opacity], self.depth)
        self.to_both.use()  # moderngl goes back to the last one used, so that must not be a released one.

    def release(self) -> None:
        for each in vars(self).values():
            each.release()


class Painter:
    """Draws lists with the context that was current when it was made."""

    def __init__(self) -> None:
        self.gl = CurrentContext()
        self.uploaded = 0
        self._state = HostState(self.gl)
        self._atlases = TextureCache(self)
        self._textures: dict[int, dict[int, moderngl.TextureArray]] = {}
        self._variants: dict[tuple[str, int], Any] = {}
        with self._state.borrowed(), self._state.around_moderngl_start():
            self._context = context = wrap(self.gl)
            context.default_texture_unit = 0
            self.driver: str = context.info["GL_RENDERER"]
            self._buffers = [context.buffer(reserve=4, dynamic=True) for _ in COLUMNS]
            self._target = _Target(context, (1, 1))
            self._variant("present", 0)  # A driver that cannot compile should fail now, while there is a choice.
            self._variant("sprites", sum(1 << index for index, each in enumerate(COLUMNS) if each.plain is None))

    def _variant(self, name: str, variant: int) -> Any:
        """The vertex array of a shader variant, which is compiled when it is first needed."""
        if (name, variant) not in self._variants:
            program = self._context.program(*shader_sources(name, variant, web=False))
            for sampler in _UNITS.keys() & program:
                program[sampler] = _UNITS[sampler]
            content = [
                (self._buffers[index], f"{column.width}{_FORMATS[column.dtype]}/i", column.name)
                for index, column in enumerate(COLUMNS)
                if variant >> index & 1
            ]
            self._variants[name, variant] = self._context.vertex_array(program, content)
        return self._variants[name, variant]

    def allocate(self, key: int, unit: int, height: int, layers: int) -> None:
        textures = self._textures.setdefault(key, {})
        if unit in textures:
            textures[unit].release()
        textures[unit] = self._context.texture_array((SIDE, height, layers), 4, dtype="f1" if unit == TEXELS else "i4")
        textures[unit].filter = moderngl.NEAREST, moderngl.NEAREST
        if self._context.error == "GL_OUT_OF_MEMORY":
            raise FlipcelError(f"{self.driver} has no memory for the stage's art; use less, or the CPU renderer")

    def write(self, key: int, unit: int, layer: int, top: int, data: NDArray[Any]) -> None:
        self._textures[key][unit].write(data, (0, top, layer, data.shape[1], data.shape[0], 1))
        self.uploaded += data.nbytes

    def free(self, key: int) -> None:
        for texture in self._textures.pop(key, {}).values():
            texture.release()

    def render(self, drawn: DrawList, out: Pixels) -> None:
        size, opaque = (drawn.width, drawn.height), drawn.background[3] == 255
        opacity = 0 if opaque or drawn.additive is None else OPACITY
        planned = self._plan(drawn)
        self._aim(*size, opacity)
        self._paint(drawn, planned, opacity)
        if opaque:
            self._target.to_picture.read_into(out, (0, 0, *size), components=4)
            return
        straight = self._context.renderbuffer(size)
        target = self._context.framebuffer(straight)
        target.use()
        self.gl.glDisable(BLEND)
        self._target.opacity.use(1)
        self._present(drawn, size, TO_ARRAY | opacity)
        target.read_into(out, components=4)
        self._target.to_both.use()
        target.release()
        straight.release()

    def draw(self, drawn: DrawList) -> None:
        state, size, opaque = self._state, (drawn.width, drawn.height), drawn.background[3] == 255
        with state.borrowed():
            planned = self._plan(drawn)
            direct = opaque and size == state.viewport_size and not any(each.variant & _OFF_SCREEN for each in planned)
            if direct and not state.multisampled:
                state.aim_at_host()
                state.scissor_to_viewport()
                self._paint(drawn, planned, 0, down=-1)
                return
            self._aim(*size, 0)
            self._paint(drawn, planned, 0)
            if opaque:
                self.gl.glDisable(BLEND)
            state.aim_at_host()
            self._present(drawn, state.viewport_size, 0)

    def _plan(self, drawn: DrawList) -> list[DrawBatch]:
        """Bring the list's textures up to date, bind them, and return its batches."""
        self.uploaded = 0
        textures = self._atlases.updated(drawn.atlas)
        for unit, texture in self._textures[textures.key].items():
            texture.use(unit)
        return list(batches(drawn, textures))

    def _paint(self, drawn: DrawList, planned: list[DrawBatch], opacity: int, down: int = 1) -> None:
        """`down` is -1 where the top of the stage is the framebuffer's last row, as on a screen."""
        gl = self.gl
        red, green, blue, alpha = (channel / 255 for channel in drawn.background)
        gl.glClearBufferfv(_COLOR, 0, _Color(red * alpha, green * alpha, blue * alpha, alpha))
        if opacity:
            gl.glClearBufferfv(_COLOR, 1, _Color(alpha))
        self._context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        gl.glEnable(BLEND)
        for batch in planned:
            if front_first := batch.variant & FRONT_FIRST:
                gl.glClearBufferfv(_DEPTH, 0, _Color(1))
                gl.glEnable(DEPTH_TEST)
                gl.glDisable(BLEND)
            self._draw_batch(batch, opacity, (2 / drawn.width, 2 * down / drawn.height, 0.9 / batch.rows))
            if front_first:
                gl.glDisable(DEPTH_TEST)
                gl.glEnable(BLEND)

    def _aim(self, width: int, height: int, opacity: int) -> None:
        room = self._target.picture.size
        if width > room[0] or height > room[1]:
            if max(width, height) > (limit := self._context.info["GL_MAX_TEXTURE_SIZE"]):
                raise FlipcelError(
                    f"the stage is {width}x{height} px, and {self.driver} draws at most {limit} a side; "
                    "make it smaller or use the CPU renderer"
                )
            old, self._target = self._target, _Target(self._context, (max(width, room[0]), max(height, room[1])))
            old.release()
        framebuffer = self._target.to_both if opacity else self._target.to_picture
        framebuffer.use()
        framebuffer.viewport = framebuffer.scissor = 0, 0, width, height

    def _draw_batch(self, batch: DrawBatch, opacity: int, steps: tuple[float, float, float]) -> None:
        for buffer, values in zip(self._buffers, batch.columns, strict=True):
            if values is not None:
                # Fresh storage, so as not to wait for the last draw. Sizes repeat, so that the driver can recycle it.
                buffer.orphan(1 << values.nbytes.bit_length())
                buffer.write(values)
                self.uploaded += values.nbytes
        array = self._variant("sprites", batch.variant | opacity)
        array.program["steps"] = steps
        array.render(moderngl.TRIANGLE_STRIP, 4, instances=batch.rows)

    def _present(self, drawn: DrawList, size: tuple[int, int], variant: int) -> None:
        across, down = size[0] / drawn.width, size[1] / drawn.height
        sharpness = (1.0, 1.0) if drawn.smooth else (max(across, 1), max(down, 1))
        exact = (across, down) == sharpness and across.is_integer() and down.is_integer()
        self._target.picture.filter = (moderngl.NEAREST if exact else moderngl.LINEAR,) * 2
        self._target.picture.use(0)
        array = self._variant("present", variant)
        array.program["size_and_sharpness"] = drawn.width, drawn.height, *sharpness
        array.render(moderngl.TRIANGLE_STRIP, 4)

    def release(self) -> None:
        """Free the objects, unless their context is gone or belongs to another thread."""
        if self.gl.is_current():
            for key in list(self._textures):
                self.free(key)
            programs = [array.program for array in self._variants.values()]
            for each in (*self._variants.values(), *programs, *self._buffers, self._target, self.gl):
                each.release()
