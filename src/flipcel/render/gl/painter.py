"""The OpenGL objects of one context, and the draws that use them."""

from ctypes import c_float
from functools import reduce
from operator import or_
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.batches import (
    ATTRIBUTES,
    BLEND,
    FRONT_FIRST,
    OPACITY,
    TO_ARRAY,
    WARP,
    WRAPPED,
    DrawBatch,
    shader_sources,
)
from flipcel.render.commands import Aim, Command, Quads, commands
from flipcel.render.drawlist import ALWAYS, DrawList, Rectangle
from flipcel.render.gl.context import CurrentContext, wrap
from flipcel.render.gl.state import BLENDING, DEPTH_TEST, HostState
from flipcel.render.textures import FRAMES, OFFSCREEN, SIDE, TEXELS, VALUES, TextureCache

_FORMATS = {np.int32: "i4", np.float32: "f4", np.uint8: "f1"}
_UNITS = {"texels": TEXELS, "frames": FRAMES, "offscreen": OFFSCREEN, "values": VALUES, "picture": 0, "opacity": 1}
_COLOR, _DEPTH, _READ_FRAMEBUFFER, _TEXTURE_2D = 0x1800, 0x1801, 0x8CA8, 0x0DE1
_OVER, _ADDED = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA), (moderngl.ONE, moderngl.ONE)
_Color = c_float * 4
_OWN_TARGET = WARP | WRAPPED | FRONT_FIRST | BLEND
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


class _WorkTarget:
    """What offscreen frames are drawn on, and the texture that they are kept in."""

    def __init__(self, context: moderngl.Context, size: tuple[int, int]) -> None:
        self.size = size
        self.work, self.kept = context.renderbuffer(size), context.texture(size, 4)
        self.to_work = context.framebuffer(self.work)
        self.to_work.use()

    def release(self) -> None:
        for each in (self.to_work, self.work, self.kept):
            each.release()


class Painter:
    """Draws lists with the context that was current when it was made."""

    def __init__(self) -> None:
        self.gl = CurrentContext()
        self.uploaded = 0
        self._state = HostState(self.gl)
        self._atlases = TextureCache(self)
        self._textures: dict[int, dict[int, moderngl.TextureArray]] = {}
        self._variants: dict[tuple[str, int, str], Any] = {}
        with self._state.borrowed(), self._state.around_moderngl_start():
            self._context = context = wrap(self.gl)
            context.default_texture_unit = 0
            self.driver: str = context.info["GL_RENDERER"]
            self._buffers = [context.buffer(reserve=4, dynamic=True) for _ in ATTRIBUTES]
            self._work, self._target = _WorkTarget(context, (1, 1)), _Target(context, (1, 1))
            self._variant("present", 0)  # A driver that cannot compile should fail now, while there is a choice.
            self._variant("sprites", ALWAYS)

    def _variant(self, name: str, variant: int, more: str = "") -> Any:
        """The vertex array of a shader variant, which is compiled when it is first needed."""
        if (name, variant, more) not in self._variants:
            program = self._context.program(*shader_sources(name, variant, more, web=False))
            for sampler in _UNITS.keys() & program:
                program[sampler] = _UNITS[sampler]
            content = [
                (self._buffers[index], f"{column.width}{_FORMATS[column.dtype]}/i", column.name)
                for index, column in enumerate(ATTRIBUTES)
                if variant >> index & 1
            ]
            self._variants[name, variant, more] = self._context.vertex_array(program, content)
        return self._variants[name, variant, more]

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
        planned = self._plan(drawn)
        opacity = OPACITY if not opaque and _variants_in(planned) & BLEND else 0
        self._paint(size, planned, opacity)
        if opaque:
            self._target.to_picture.read_into(out, (0, 0, *size), components=4)
            return
        straight = self._context.renderbuffer(size)
        target = self._context.framebuffer(straight)
        target.use()
        self.gl.glDisable(BLENDING)
        self._target.opacity.use(1)
        self._present(drawn, size, TO_ARRAY | opacity)
        target.read_into(out, components=4)
        self._target.to_both.use()
        target.release()
        straight.release()

    def draw(self, drawn: DrawList) -> None:
        state, size, opaque = self._state, (drawn.width, drawn.height), drawn.background[3] == 255
        with state.borrowed(VALUES + 1 if drawn.passes else FRAMES + 1):
            planned = self._plan(drawn)
            plain = not drawn.passes and not _variants_in(planned) & _OWN_TARGET
            if plain and opaque and size == state.viewport_size and not state.multisampled:
                state.aim_at_host()
                state.scissor_to_viewport()
                self._paint_on_host(planned)
                return
            self._paint(size, planned, 0)
            self._blend(None if opaque else _OVER)
            state.aim_at_host()
            self._present(drawn, state.viewport_size, 0)

    def _plan(self, drawn: DrawList) -> list[Command]:
        """Bring the list's textures up to date, and return its commands."""
        self.uploaded = 0
        planned, room = commands(drawn, self._atlases)
        if drawn.passes:
            if larger := self._larger(self._work.size, room, "the stage's views, lights and effects need"):
                old, self._work = self._work, _WorkTarget(self._context, larger)
                old.release()
            self._work.kept.use(OFFSCREEN)
        return planned

    def _larger(self, size: tuple[int, int], needed: tuple[int, int], subject: str) -> tuple[int, int] | None:
        """The size that a target must grow to, if it must."""
        if needed[0] <= size[0] and needed[1] <= size[1]:
            return None
        if max(needed) > (limit := self._context.info["GL_MAX_TEXTURE_SIZE"]):
            raise FlipcelError(
                f"{subject} {needed[0]}x{needed[1]} px, and {self.driver} draws at most {limit} a side; "
                "make it smaller or use the CPU renderer"
            )
        return max(size[0], needed[0]), max(size[1], needed[1])

    def _paint(self, size: tuple[int, int], planned: list[Command], opacity: int) -> None:
        if larger := self._larger(self._target.picture.size, size, "the stage is"):
            old, self._target = self._target, _Target(self._context, larger)
            old.release()
        picture = self._target.to_both if opacity else self._target.to_picture
        for command in planned:
            if isinstance(command, Aim):
                aim, both = command, 0 if command.offscreen else opacity
                framebuffer = self._work.to_work if aim.offscreen else picture
                framebuffer.use()
                framebuffer.viewport = framebuffer.scissor = aim.clip
                self._begin(aim, both)
            elif isinstance(command, DrawBatch):
                self._draw_batch(command, aim, both)
            elif isinstance(command, Quads):
                self._draw_quads(command, aim)
            else:
                self._keep(command.clip)

    def _paint_on_host(self, planned: list[Command]) -> None:
        for command in planned:
            if isinstance(command, Aim):
                self._begin(aim := command, 0)
            elif isinstance(command, DrawBatch):
                self._draw_batch(command, aim, 0, down=-1)

    def _begin(self, aim: Aim, opacity: int) -> None:
        for unit, texture in self._textures[aim.atlas].items():
            texture.use(unit)
        if aim.clear:
            self.gl.glClearBufferfv(_COLOR, 0, _Color(*aim.clear))
            if opacity:
                self.gl.glClearBufferfv(_COLOR, 1, _Color(aim.clear[3]))

    def _blend(self, function: tuple[int, int] | None) -> None:
        if function:
            self._context.blend_func = function
        (self.gl.glEnable if function else self.gl.glDisable)(BLENDING)

    def _draw_batch(self, batch: DrawBatch, aim: Aim, opacity: int, down: int = 1) -> None:
        """`down` is -1 where the top of the stage is the framebuffer's last row, as on a screen."""
        for buffer, values in zip(self._buffers, batch.columns, strict=True):
            if values is not None:
                # Fresh storage, so as not to wait for the last draw. Sizes repeat, so that the driver can recycle it.
                buffer.orphan(1 << values.nbytes.bit_length())
                buffer.write(values)
                self.uploaded += values.nbytes
        if front_first := batch.variant & FRONT_FIRST:
            self.gl.glClearBufferfv(_DEPTH, 0, _Color(1))
            self.gl.glEnable(DEPTH_TEST)
        self._blend(None if front_first else batch.function)
        _render(self._variant("sprites", batch.variant | opacity), aim, batch.rows, down)
        if front_first:
            self.gl.glDisable(DEPTH_TEST)

    def _draw_quads(self, quads: Quads, aim: Aim) -> None:
        values = self._context.texture(quads.values.shape[::-1], 1, quads.values, dtype="f4")
        values.filter = moderngl.NEAREST, moderngl.NEAREST
        values.use(VALUES)
        self.uploaded += quads.values.nbytes
        self._blend(_ADDED if quads.added else None)
        _render(self._variant("shading", 0, quads.glsl), aim, len(quads.values))
        values.release()

    def _keep(self, clip: Rectangle) -> None:
        self._work.kept.use(OFFSCREEN)
        self.gl.glBindFramebuffer(_READ_FRAMEBUFFER, self._work.to_work.glo)
        self.gl.glCopyTexSubImage2D(_TEXTURE_2D, 0, *clip[:2], *clip)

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
            for each in (*self._variants.values(), *programs, *self._buffers, self._target, self._work, self.gl):
                each.release()


def _variants_in(planned: list[Command]) -> int:
    """The features that any batch has."""
    return reduce(or_, (each.variant for each in planned if isinstance(each, DrawBatch)), 0)


def _render(array: moderngl.VertexArray, aim: Aim, rows: int, down: int = 1) -> None:
    left, top, width, height = aim.clip
    array.program["steps"] = 2 / width, 2 * down / height, 0.9 / rows
    if array.program.get("corners", None):
        array.program["corners"] = left, top, *aim.light
    array.render(moderngl.TRIANGLE_STRIP, 4, instances=rows)
