"""Finding the thread's current OpenGL context, and making one that has no window."""

import ctypes
import os
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_void_p
from typing import Any

import moderngl

from flipcel.errors import FlipcelError

_IMPORTING_PROCESS = os.getpid()


class CurrentContext:
    """The context that is current now. Its `gl...` attributes are OpenGL's functions, and moderngl loads from it."""

    def __init__(self) -> None:
        _refuse_forked_nvidia()
        self._process = os.getpid()
        for library, get_current, get_address in _window_systems():
            get_current.restype = c_void_p
            if handle := get_current():
                self._library, self._get_current, self._get_address = library, get_current, get_address
                self._handle = handle
                break
        else:
            raise FlipcelError("no OpenGL context is current in this thread; open an OpenGL 3.3 window first")
        # A later context may get the same handle, but it will not hold this shader.
        self._token = os.urandom(8).hex().encode()
        self._marker = self.glCreateShader(0x8B31)
        self.glShaderSource(self._marker, 1, byref(c_char_p(self._token)), None)

    def load_opengl_function(self, name: str) -> int:
        address = self._get_address and self._get_address(name.encode())
        return address or ctypes.cast(getattr(self._library, name, 0), c_void_p).value or 0

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if not name.startswith("gl"):
            raise AttributeError(name)
        returns = ctypes.c_ubyte if name.startswith("glIs") else c_int
        # A WINFUNCTYPE would need each function's parameters. On 64-bit Windows the two conventions are the same.
        function = ctypes.CFUNCTYPE(returns)(self.load_opengl_function(name))
        setattr(self, name, function)
        return function

    def is_current(self) -> bool:
        if self._process != os.getpid() or self._get_current() != self._handle or not self.glIsShader(self._marker):
            return False
        source = ctypes.create_string_buffer(32)
        self.glGetShaderSource(self._marker, len(source), None, source)
        return source.value == self._token

    def release(self) -> None:
        self.glDeleteShader(self._marker)


def _window_systems() -> list[tuple[Any, Any, Any]]:
    """Each as its library, its function for the current context, and its function for addresses if it has one."""
    names = {
        "win32": [("opengl32", "wglGetCurrentContext", "wglGetProcAddress")],
        "darwin": [("/System/Library/Frameworks/OpenGL.framework/OpenGL", "CGLGetCurrentContext", "")],
    }.get(sys.platform) or [
        ("libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"),
        ("libGL.so.1", "glXGetCurrentContext", "glXGetProcAddress"),
    ]
    found = []
    for file, current, address in names:
        try:
            library = getattr(ctypes, "WinDLL", ctypes.CDLL)(file)
        except OSError:
            continue
        if get_address := address and library[address]:
            get_address.restype = c_void_p
        found.append((library, library[current], get_address))
    return found


def wrap(current: CurrentContext) -> moderngl.Context:
    """A moderngl context for it. The one that the host gets from `moderngl.get_context` stays the same."""
    store = moderngl._store  # type: ignore[attr-defined]
    hosts_own = store.default_context
    try:
        return moderngl.create_context(require=330, context=current)  # type: ignore[arg-type]
    finally:
        store.default_context = hosts_own


def open_windowless() -> Callable[[], object]:
    """Make a new context current in this thread, and return the function that destroys it."""
    import glcontext  # type: ignore[import-untyped]

    if sys.platform == "linux" and os.getpid() != _IMPORTING_PROCESS:
        _refuse_forked_nvidia()
        return _open_after_fork()
    backend = glcontext.get_backend_by_name("egl") if sys.platform == "linux" else glcontext.default_backend()
    context = backend(mode="standalone", glversion=330)
    context.__enter__()
    return lambda: (context.__exit__(None, None, None), context.release())


def _refuse_forked_nvidia() -> None:
    """Once a process has used NVIDIA's driver, that crashes in any child that is forked from it."""
    if os.getpid() != _IMPORTING_PROCESS and any(map(_is_loaded, ("libEGL_nvidia.so.0", "libGLX_nvidia.so.0"))):
        raise FlipcelError(
            "NVIDIA's OpenGL does not work in a process forked from one that used it; "
            "use multiprocessing's 'spawn' start method, or the CPU renderer"
        )


def _is_loaded(library: str) -> bool:
    try:
        ctypes.CDLL(library, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _open_after_fork() -> Callable[[], object]:
    # The parent's EGL display waits forever for driver threads that a fork does not copy, so take another one.
    surfaceless, opengl, major, minor, end = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c_void_p
    display = c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(opengl)
    context = c_void_p(egl.eglCreateContext(display, None, None, (c_int * 5)(major, 3, minor, 3, end)))
    if not (context and egl.eglMakeCurrent(display, None, None, context)):
        raise OSError("this driver does not work in a forked process; use multiprocessing's 'spawn' start method")
    return lambda: (egl.eglMakeCurrent(display, None, None, None), egl.eglDestroyContext(display, context))
