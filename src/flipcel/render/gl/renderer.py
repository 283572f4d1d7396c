"""The OpenGL 3.3 renderer."""

import os
import re
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Self

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.drawlist import DrawList

_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software|gdi generic|basic render", re.IGNORECASE)


class GpuRenderer:
    """`GpuRenderer()` has a context of its own for `render`; `for_current_context()` borrows a host's for `draw`.

    Either frees what it holds on the card when it is dropped.
    """

    def __init__(self) -> None:
        # A context is current in one thread. With a thread of its own, this one never displaces a host's,
        # and any thread may ask it to render.
        self._thread, self._process = ThreadPoolExecutor(1, "flipcel-gpu"), os.getpid()
        with _starting():
            from flipcel.render.gl.context import open_windowless
            from flipcel.render.gl.painter import Painter

            destroy = self._thread.submit(open_windowless).result()
            self._painter = self._thread.submit(Painter).result()
        weakref.finalize(self, _close, self._thread, destroy).atexit = False

    @classmethod
    def for_current_context(cls) -> Self:
        """A renderer that draws with the OpenGL context that is current in this thread."""
        renderer = cls.__new__(cls)
        renderer._borrow()
        return renderer

    def _borrow(self) -> None:
        with _starting():
            from flipcel.render.gl.painter import Painter

            self._painter = Painter()
        weakref.finalize(self, self._painter.release).atexit = False

    @property
    def driver(self) -> str:
        """The name of the card or driver."""
        return self._painter.driver

    @property
    def software(self) -> bool:
        """Whether the driver runs on the CPU, where the CPU renderer is faster."""
        return bool(_SOFTWARE.search(self.driver))

    @property
    def uploaded(self) -> int:
        """The bytes that the last frame sent to the card."""
        return self._painter.uploaded

    def render(self, draw_list: DrawList, out: Pixels) -> None:
        """Fill `out`, a contiguous (height, width, 4) array, with the picture as straight RGBA."""
        if self._process != os.getpid():
            GpuRenderer.__init__(self)
        self._thread.submit(self._painter.render, draw_list, out).result()

    def draw(self, draw_list: DrawList) -> None:
        """Paint over the current framebuffer, stretched to its viewport, and leave all OpenGL state as it was."""
        if not self._painter.gl.is_current():
            self._borrow()
        self._painter.draw(draw_list)


def _close(thread: ThreadPoolExecutor, destroy: Callable[[], object]) -> None:
    thread.submit(destroy)
    thread.shutdown(wait=False)


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except FlipcelError:
        raise
    except ImportError as error:
        raise FlipcelError("the GPU renderer needs moderngl: pip install 'flipcel[window]'") from error
    except Exception as error:  # Drivers' faults arrive as plain Exceptions.
        raise FlipcelError(f"OpenGL 3.3 cannot start: {error}; install a driver or use the CPU renderer") from error
