"""The two ways to put a stage in a window, and the choice between them."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.loop import NoWindowError
from flipcel.hosts.view import Area, Placement
from flipcel.render.drawlist import DrawList
from flipcel.render.loading import load_whole_cpu_renderer

Size = tuple[int, int]

_LINUX_DEVICES = ("/dev/dri", "/dev/nvidiactl", "/dev/dxg")
_GL_COLOR_BUFFER_BIT = 0x4000


class CpuScreen:
    """A window whose surface the CPU renderer paints."""

    synced = False

    def __init__(self, title: str, size: Size) -> None:
        self._renderer = load_whole_cpu_renderer()()  # First, since a window would hang unpainted through a compile.
        self.window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self._layout: tuple[Size, list[Area]] | None = None

    @property
    def buffer_size(self) -> Size:
        """In real pixels."""
        return self.window.get_surface().get_size()

    def show(self, layers: list[Placement]) -> None:
        """Draw each stage within its view, on black."""
        surface, views = self.window.get_surface(), [layer.view for layer in layers]
        # The borders need clearing only when something may have been drawn on them.
        if self._layout != (surface.get_size(), views) or views.count(views[0]) < len(views):
            self._layout = surface.get_size(), views
            surface.fill("black")
        for depth, (stage, view) in enumerate(layers):
            drawn = stage.draw_list()
            self._renderer.stretch(drawn if depth else _on_black(drawn), surface.subsurface(view))
        self.window.flip()


def _on_black(drawn: DrawList) -> DrawList:
    """An opaque picture replaces the surface's pixels, which is several times faster than clearing and blending."""
    red, green, blue, alpha = drawn.background
    if alpha == 255:
        return drawn
    red, green, blue = (round(channel * alpha / 255) for channel in (red, green, blue))
    return replace(drawn, background=(red, green, blue, 255))


class GpuScreen:
    """A window with an OpenGL 3.3 context."""

    def __init__(self, title: str, size: Size, *, hardware_only: bool) -> None:
        with _asking_for_core_profile():
            self.window = pygame.Window(title, size, opengl=True, hidden=True, resizable=True, allow_high_dpi=True)
        try:
            self._start(hardware_only)
        except BaseException:
            self.window.destroy()
            raise
        self.window.show()

    def _start(self, hardware_only: bool) -> None:
        from flipcel.render.gl.renderer import GpuRenderer

        self.renderer = GpuRenderer.for_current_context()
        if hardware_only and self.renderer.software:
            raise FlipcelError(f"{self.renderer.driver} is a software driver")
        from flipcel.render.gl.context import CurrentContext  # After the renderer, which names a missing moderngl.

        self._gl = CurrentContext()
        self._sdl = _sdl()
        self._sdl.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._sdl.SDL_GL_GetCurrentWindow())
        self.synced: bool = self._sdl.SDL_GL_SetSwapInterval(1) == 0

    @property
    def buffer_size(self) -> Size:
        """In real pixels."""
        width, height = ctypes.c_int(), ctypes.c_int()
        self._sdl.SDL_GL_GetDrawableSize(self._handle, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    def show(self, layers: list[Placement]) -> None:
        """Draw each stage within its view, on black."""
        self._gl.glClear(_GL_COLOR_BUFFER_BIT)
        height = self.buffer_size[1]
        for stage, view in layers:
            self._gl.glViewport(view.left, height - view.top - view.height, view.width, view.height)
            self.renderer.draw(stage.draw_list())
        self.window.flip()


@contextmanager
def _asking_for_core_profile() -> Iterator[None]:
    """The request must not outlast the block: on Wayland, SDL shows even a plain surface through its own OpenGL."""
    wanted = {
        pygame.GL_CONTEXT_MAJOR_VERSION: 3,
        pygame.GL_CONTEXT_MINOR_VERSION: 3,
        pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
        pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
    }
    for attribute, value in wanted.items():
        pygame.display.gl_set_attribute(attribute, value)
    try:
        yield
    finally:
        _sdl().SDL_GL_ResetAttributes()


def _sdl() -> ctypes.CDLL:
    """The SDL that pygame loaded, for the calls that pygame does not offer."""
    if sys.platform == "win32":
        # A frozen game holds two copies, and loading by name would start the other one.
        loaded = ctypes.WinDLL("kernel32").GetModuleHandleW
        loaded.restype = ctypes.c_void_p
        return ctypes.CDLL("SDL2.dll", handle=loaded("SDL2.dll"))
    return ctypes.CDLL(pygame.display.__file__)


def open_screen(title: str, size: Size, renderer: str) -> tuple[CpuScreen | GpuScreen, str]:
    """A window for the renderer "auto", "cpu" or "gpu", and a line that says which draws it and why."""
    if find_spec("numba") is None:  # A desktop build leaves it out, and the CPU renderer with it.
        try:
            screen = GpuScreen(title, size, hardware_only=False)
        except Exception as error:
            raise NoWindowError(
                f"this game needs OpenGL 3.3, which could not start ({error}); update the graphics driver"
            ) from error
        return screen, f"drawing on the gpu ({screen.renderer.driver}): there is no cpu renderer"
    if renderer == "cpu":
        why = "it was asked for"
    elif renderer == "auto" and not _may_have_graphics_card():
        why = "there is no graphics card"
    else:
        try:
            screen = GpuScreen(title, size, hardware_only=renderer == "auto")
        except Exception as error:  # moderngl raises plain Exceptions, and drivers fail in every way.
            if renderer == "gpu":
                raise FlipcelError(f"the gpu renderer cannot start: {error}; choose 'cpu' or 'auto'") from error
            why = str(error)
        else:
            why = "it was asked for" if renderer == "gpu" else "there is a graphics card"
            return screen, f"drawing on the gpu ({screen.renderer.driver}): {why}"
    return CpuScreen(title, size), f"drawing on the cpu: {why}"


def _may_have_graphics_card() -> bool:
    """Loading a software driver only to learn its name would slow the start."""
    return sys.platform != "linux" or any(Path(device).exists() for device in _LINUX_DEVICES)
