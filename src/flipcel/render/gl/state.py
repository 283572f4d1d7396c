"""Borrowing a host's OpenGL context. moderngl cannot read state back, so this asks the driver itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_double, c_int

from flipcel.render.gl.context import CurrentContext

BLENDING, DEPTH_TEST = 0x0BE2, 0x0B71

_TEXTURE0, _ACTIVE_TEXTURE, _SAMPLER_BINDING = 0x84C0, 0x84E0, 0x8919
_SCISSOR_TEST, _FRONT_AND_BACK, _FILL, _POLYGON_MODE, _FUNC_ADD = 0x0C11, 0x0408, 0x1B02, 0x0B40, 0x8006
_LESS, _DEPTH_RANGE, _VIEWPORT, _COLOR_WRITEMASK, _SCISSOR_BOX = 0x0201, 0x0B70, 0x0BA2, 0x0C23, 0x0C10
_SAMPLES = 0x80A9
_TEXTURES = {0x0DE1: 0x8069, 0x8C1A: 0x8C1D}  # 2D and 2D array, each with the name of its binding

_SWITCHES = [
    BLENDING,
    DEPTH_TEST,
    0x0B44,  # cull face
    0x0B90,  # stencil test
    0x0BD0,  # dither
    0x0BF2,  # colour logic
    0x8C89,  # rasterizer discard
    0x809E,  # alpha to coverage
    0x8DB9,  # sRGB framebuffer
    _SCISSOR_TEST,
]

# Each setting: its function, that function's first arguments, the names that read the rest, and the rest that
# drawing needs, unless drawing sets them itself.
_Setting = tuple[str, tuple[int, ...], tuple[int, ...], tuple[int, ...]]
_UNPACKING = (0x0CF0, 0x0CF2, 0x0CF3, 0x0CF4, 0x806D, 0x806E)  # byte order, row length, skips and image height
_SETTINGS: list[_Setting] = [
    ("glUseProgram", (), (0x8B8D,), ()),
    ("glBindVertexArray", (), (0x85B5,), ()),
    ("glBindBuffer", (0x8892,), (0x8894,), ()),  # array
    ("glBindBuffer", (0x88EC,), (0x88EF,), (0,)),  # pixel unpack
    ("glBindFramebuffer", (0x8CA8,), (0x8CAA,), ()),  # read
    ("glBindRenderbuffer", (0x8D41,), (0x8CA7,), ()),
    ("glBlendFuncSeparate", (), (0x80C9, 0x80C8, 0x80CB, 0x80CA), ()),
    ("glBlendEquationSeparate", (), (0x8009, 0x883D), (_FUNC_ADD, _FUNC_ADD)),
    ("glDepthMask", (), (0x0B72,), ()),
    ("glDepthFunc", (), (0x0B74,), (_LESS,)),
    ("glActiveTexture", (), (_ACTIVE_TEXTURE,), ()),
    *[("glPixelStorei", (name,), (name,), ()) for name in (0x0CF5, 0x0D05)],  # alignments
    *[("glPixelStorei", (name,), (name,), (0,)) for name in _UNPACKING],
]


class HostState:
    """All that drawing changes or depends on."""

    def __init__(self, gl: CurrentContext) -> None:
        self._gl = gl
        self._answer = (c_int * 4)()

    @contextmanager
    def borrowed(self, units: int = 2) -> Iterator[None]:
        """Give the block a neutral state, and the host its own afterwards. It may use so many texture units."""
        gl = self._gl
        switches = [(name, gl.glIsEnabled(name)) for name in _SWITCHES]
        self._target = self._read_target()
        calls = self._read_settings() + self._target
        calls = self._take_units(units) + calls  # Last of all to be read, as it moves the active unit.
        try:
            self._neutralize()
            yield
        finally:
            for name, enabled in switches:
                (gl.glEnable if enabled else gl.glDisable)(name)
            self._replay(calls)

    @contextmanager
    def around_moderngl_start(self) -> Iterator[None]:
        """A new moderngl context turns on seamless cube maps and primitive restart."""
        gl, restart_index = self._gl, self._read(0x8F9E)[0]
        has_fixed_index = (self._read(0x821B)[0], self._read(0x821C)[0]) >= (4, 3)
        off = [name for name in [0x884F, 0x8F9D] + [0x8D69] * has_fixed_index if not gl.glIsEnabled(name)]
        try:
            yield
        finally:
            self._replay([("glPrimitiveRestartIndex", restart_index), *[("glDisable", name) for name in off]])

    @property
    def viewport_size(self) -> tuple[int, int]:
        """The host's, within `borrowed`."""
        return self._viewport[2], self._viewport[3]

    @property
    def multisampled(self) -> bool:
        """Whether the current framebuffer is."""
        return self._read(_SAMPLES)[0] > 1

    def aim_at_host(self) -> None:
        """Within `borrowed`: go back to the host's framebuffer, viewport, scissor and colour mask."""
        self._replay(self._target)

    def scissor_to_viewport(self) -> None:
        """While aimed at the host: keep clearing within its viewport, as drawing is."""
        left, bottom, width, height = self._viewport
        right, top = left + width, bottom + height
        if self._gl.glIsEnabled(_SCISSOR_TEST):
            x, y, width, height = self._read(_SCISSOR_BOX)
            left, bottom, right, top = max(left, x), max(bottom, y), min(right, x + width), min(top, y + height)
        self._gl.glEnable(_SCISSOR_TEST)
        self._gl.glScissor(left, bottom, max(right - left, 0), max(top - bottom, 0))

    def _read(self, name: int) -> list[int]:
        self._gl.glGetIntegerv(name, self._answer)
        return self._answer[:]

    def _read_target(self) -> list[tuple[object, ...]]:
        self._viewport = self._read(_VIEWPORT)
        calls: list[tuple[object, ...]] = [
            ("glBindFramebuffer", 0x8CA9, self._read(0x8CA6)[0]),
            ("glViewport", *self._viewport),
            ("glScissor", *self._read(_SCISSOR_BOX)),
            ("glEnable" if self._gl.glIsEnabled(_SCISSOR_TEST) else "glDisable", _SCISSOR_TEST),
        ]
        for target in range(2):
            self._gl.glGetIntegeri_v(_COLOR_WRITEMASK, target, self._answer)
            calls.append(("glColorMaski", target, *self._answer))
        return calls

    def _read_settings(self) -> list[tuple[object, ...]]:
        depths = (c_double * 2)()
        self._gl.glGetDoublev(_DEPTH_RANGE, depths)
        return [
            *[(call, *first, *[self._read(name)[0] for name in names]) for call, first, names, _ in _SETTINGS],
            ("glPolygonMode", _FRONT_AND_BACK, self._read(_POLYGON_MODE)[0]),
            ("glDepthRange", *map(c_double, depths)),
        ]

    def _take_units(self, units: int) -> list[tuple[object, ...]]:
        calls: list[tuple[object, ...]] = []
        for unit in range(units):
            self._gl.glActiveTexture(_TEXTURE0 + unit)
            calls += [("glActiveTexture", _TEXTURE0 + unit), ("glBindSampler", unit, self._read(_SAMPLER_BINDING)[0])]
            calls += [("glBindTexture", kind, self._read(binding)[0]) for kind, binding in _TEXTURES.items()]
            self._gl.glBindSampler(unit, 0)
        return calls

    def _neutralize(self) -> None:
        for name in _SWITCHES:
            self._gl.glDisable(name)
        self._gl.glPolygonMode(_FRONT_AND_BACK, _FILL)
        self._gl.glDepthRange(c_double(0), c_double(1))
        self._replay([(call, *first, *neutral) for call, first, _, neutral in _SETTINGS if neutral])

    def _replay(self, calls: list[tuple[object, ...]]) -> None:
        for call, *arguments in calls:
            getattr(self._gl, str(call))(*arguments)
