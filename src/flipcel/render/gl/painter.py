"""The OpenGL objects of one context, and the draws that use them."""

from pathlib import Path
from typing import Any

import moderngl
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.drawlist import DrawList
from flipcel.render.gl.context import CurrentContext, wrap
from flipcel.render.gl.state import HostState
from flipcel.render.textures import FRAMES, SIDE, TEXELS, AtlasCopy

_COLUMNS = {
    "frame": ("i4/i", "frame"),
    "x": ("i4/i", "x"),
    "y": ("i4/i", "y"),
    "warp": ("4f4 2f4/i", "warp_axes", "warp_shift"),
    "color": ("4f1/i", "color"),
    "additive": ("f1/i", "additive"),
}


class Painter:
    """Belongs to the context that was current when it was made."""

    def __init__(self) -> None:
        self.gl = CurrentContext()
        self.uploaded = 0
        self._state = HostState(self.gl)
        self._atlas = AtlasCopy(self)
        self._textures: dict[int, moderngl.TextureArray] = {}
        self._arrays: dict[tuple[str, ...], moderngl.VertexArray] = {}
        self._targets: list[Any] = []
        with self._state.borrowed(), self._state.around_moderngl_start():
            self._context = context = wrap(self.gl)
            context.default_texture_unit = 0
            self.driver: str = context.info["GL_RENDERER"]
            self._sprites = self._compile("sprites", texels=TEXELS, frames=FRAMES)
            self._present = self._compile("present", picture=0, opacity=1)
            self._screenful = context.vertex_array(self._present, [])
            self._buffers = {name: context.buffer(reserve=4, dynamic=True) for name in _COLUMNS}
            self._resize((1, 1))

    def _compile(self, name: str, **units: int) -> Any:
        source = (Path(__file__).parents[1] / "shaders" / f"{name}.glsl").read_text("utf-8")
        vertex, fragment = (f"#version 330 core\n#define {part}\n{source}" for part in ("VERTEX", "FRAGMENT"))
        program = self._context.program(vertex, fragment)
        for sampler, unit in units.items():
            program[sampler] = unit
        return program

    def _resize(self, size: tuple[int, int]) -> None:
        context, old = self._context, self._targets
        if max(size) > (limit := context.info["GL_MAX_TEXTURE_SIZE"]):
            raise FlipcelError(
                f"the stage is {size[0]}x{size[1]} px, and {self.driver} draws at most {limit} a side; "
                "make it smaller or use the CPU renderer"
            )
        self._picture, self._opacity = context.texture(size, 4), context.texture(size, 1)
        self._to_picture, self._to_opacity = context.framebuffer(self._picture), context.framebuffer(self._opacity)
        self._to_both = context.framebuffer([self._picture, self._opacity])
        self._targets = [self._picture, self._opacity, self._to_picture, self._to_opacity, self._to_both]
        self._to_both.use()  # moderngl goes back to the last one used, so that must not be a released one.
        for texture in self._picture, self._opacity:
            texture.repeat_x = texture.repeat_y = False
        for each in old:
            each.release()

    def allocate(self, unit: int, height: int, layers: int) -> None:
        if unit in self._textures:
            self._textures[unit].release()
        texture = self._context.texture_array((SIDE, height, layers), 4, dtype="f1" if unit == TEXELS else "i4")
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self._textures[unit] = texture
        if self._context.error == "GL_OUT_OF_MEMORY":
            raise FlipcelError(f"{self.driver} has no memory for the stage's art; use less, or the CPU renderer")

    def write(self, unit: int, layer: int, top: int, width: int, height: int, data: NDArray[Any]) -> None:
        self._textures[unit].write(data, (0, top, layer, width, height, 1))
        self.uploaded += data.nbytes

    def render(self, draw_list: DrawList, out: Pixels) -> None:
        self._paint(draw_list)
        if draw_list.background[3] == 255:
            self._to_picture.read_into(out, components=4)
            return
        straight = self._context.renderbuffer(self._picture.size)
        target = self._context.framebuffer(straight)
        target.use()
        self._context.disable(moderngl.BLEND)
        self._show(to_array=True, smooth=False)
        target.read_into(out, components=4)
        self._to_both.use()
        target.release()
        straight.release()

    def draw(self, draw_list: DrawList) -> None:
        with self._state.borrowed():
            self._paint(draw_list)
            self._state.aim_at_host()
            self._show(to_array=False, smooth=draw_list.smooth)

    def _paint(self, draw_list: DrawList) -> None:
        self.uploaded = 0
        size = draw_list.width, draw_list.height
        if size != self._picture.size:
            self._resize(size)
        red, green, blue, alpha = (channel / 255 for channel in draw_list.background)
        self._to_opacity.clear(alpha)
        self._to_picture.clear(red * alpha, green * alpha, blue * alpha, 1)
        self._context.enable(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._atlas.update(draw_list.atlas)
        if not len(draw_list.frame):
            return
        (self._to_picture if alpha == 1 else self._to_both).use()
        for unit, texture in self._textures.items():
            texture.use(unit)
        self._sprites["stage_size"], self._sprites["filtering"] = size, draw_list.smooth
        self._upload(draw_list).render(moderngl.TRIANGLE_STRIP, 4, instances=len(draw_list.frame))

    def _upload(self, draw_list: DrawList) -> moderngl.VertexArray:
        names = tuple(name for name in _COLUMNS if getattr(draw_list, name) is not None)
        for name in names:
            column, buffer = getattr(draw_list, name), self._buffers[name]
            # Fresh storage, so as not to wait for the last frame. Sizes repeat, so that the driver can recycle it.
            buffer.orphan(1 << column.nbytes.bit_length())
            buffer.write(column)
            self.uploaded += column.nbytes
        for name in "warp", "color", "additive":
            self._sprites[f"has_{name}"] = name in names
        if names not in self._arrays:
            content = [(self._buffers[name], *_COLUMNS[name]) for name in names]
            self._arrays[names] = self._context.vertex_array(self._sprites, content)
        return self._arrays[names]

    def _show(self, *, to_array: bool, smooth: bool) -> None:
        for texture in self._picture, self._opacity:
            texture.filter = (moderngl.LINEAR,) * 2 if smooth else (moderngl.NEAREST,) * 2
        for unit, texture in enumerate((self._picture, self._opacity)):
            texture.use(unit)
        self._present["to_array"] = to_array
        self._screenful.render(moderngl.TRIANGLE_STRIP, 4)

    def release(self) -> None:
        """Free the objects, unless their context is gone or belongs to another thread."""
        if self.gl.is_current():
            collections = self._textures.values(), self._arrays.values(), self._buffers.values(), self._targets
            for objects in (*collections, (self._screenful, self._sprites, self._present, self.gl)):
                for each in objects:
                    each.release()
