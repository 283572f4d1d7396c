"""The two ways to put a stage in a window, and the choice between them."""

import ctypes
import sys
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.view import View
from flipcel.render import load_cpu_renderer
from flipcel.stage import Stage

Size = tuple[int, int]

_LINUX_DEVICES = ("/dev/dri", "/dev/nvidiactl", "/dev/dxg")
_GL_COLOR_BUFFER_BIT = 0x4000


class CpuScreen:
    """A window whose surface the CPU renderer paints."""

    synced = False

    def __init__(self, title: str, size: Size) -> None:
        load_cpu_renderer()  # First, since a window would hang unpainted through a compile.
        self.window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self._layout: tuple[Size, View] | None = None
        self._picture = pygame.Surface((0, 0))

    @property
    def buffer_size(self) -> Size:
        """In real pixels."""
        return self.window.get_surface().get_size()

    def show(self, stage: Stage, view: View) -> None:
        """Draw the stage within `view`, on black."""
        surface = self.window.get_surface()
        if self._layout != (surface.get_size(), view):
            self._layout = surface.get_size(), view
            surface.fill("black")
        area = surface.subsurface(view)
        scale = view.width // stage.width
        if area.get_size() == (stage.width * scale, stage.height * scale) and not (stage.smooth and scale > 1):
            _draw_on_black(stage, area, scale)
        else:
            if self._picture.get_size() != (stage.width, stage.height):
                self._picture = pygame.Surface((stage.width, stage.height), 0, surface)
            _draw_on_black(stage, self._picture, 1)
            stretch = pygame.transform.smoothscale if stage.smooth else pygame.transform.scale
            stretch(self._picture, area.get_size(), area)
        self.window.flip()


def _draw_on_black(stage: Stage, surface: pygame.Surface, scale: int) -> None:
    """An opaque stage replaces the surface's pixels, which is several times faster than clearing and blending."""
    background = *rgb, alpha = stage.background
    stage.background = tuple(round(channel * alpha / 255) for channel in rgb)
    try:
        stage.draw(surface, scale=scale)
    finally:
        stage.background = background


class GpuScreen:
    """A window with an OpenGL 3.3 context."""

    def __init__(self, title: str, size: Size, *, hardware_only: bool) -> None:
        for attribute, value in (
            (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
            (pygame.GL_CONTEXT_MINOR_VERSION, 3),
            (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
            (pygame.GL_CONTEXT_FLAGS, pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG),
        ):
            pygame.display.gl_set_attribute(attribute, value)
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
        from flipcel.render.gl.context import CurrentContext

        self._gl = CurrentContext()
        # pygame.Window offers neither vsync nor a context's size in real pixels, so we ask the SDL that it loaded.
        self._sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.display.__file__)
        self._sdl.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._sdl.SDL_GL_GetCurrentWindow())
        self.synced: bool = self._sdl.SDL_GL_SetSwapInterval(1) == 0

    @property
    def buffer_size(self) -> Size:
        """In real pixels."""
        width, height = ctypes.c_int(), ctypes.c_int()
        self._sdl.SDL_GL_GetDrawableSize(self._handle, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    def show(self, stage: Stage, view: View) -> None:
        """Draw the stage within `view`, on black."""
        self._gl.glClear(_GL_COLOR_BUFFER_BIT)
        self._gl.glViewport(view.left, self.buffer_size[1] - view.top - view.height, view.width, view.height)
        self.renderer.draw(stage.draw_list())
        self.window.flip()


def open_screen(title: str, size: Size, renderer: str) -> tuple[CpuScreen | GpuScreen, str]:
    """A window for the renderer "auto", "cpu" or "gpu", and a line that says which draws it and why."""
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
