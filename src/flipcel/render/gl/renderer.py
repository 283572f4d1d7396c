"""The OpenGL 3.3 renderer."""

import atexit
import os
import re
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Self

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.drawlist import DrawList

_SOFTWARE = re.compile("llvmpipe|softpipe|swrast|swiftshader|software|gdi generic|basic render", re.IGNORECASE)


class _ContextThread:
    """The thread in which a context is current.

    The garbage collector may call `close` at any moment. That can deadlock an executor, but not a SimpleQueue.
    """

    def __init__(self) -> None:
        self.on_close: Callable[[], object] = object
        self._calls: SimpleQueue[tuple[Future[Any], Callable[..., Any], tuple[Any, ...]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="flipcel-gpu", daemon=True)
        self._thread.start()
        atexit.register(self._finish)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        result: Future[Any] = Future()
        self._calls.put((result, function, arguments))
        return result.result()

    def close(self) -> None:
        self._calls.put(None)

    def _finish(self) -> None:
        """The driver must not be unloaded while the thread is in it."""
        self.close()
        self._thread.join()

    def _serve(self) -> None:
        while call := self._calls.get():
            try:
                call[0].set_result(call[1](*call[2]))
            except Exception as error:
                call[0].set_exception(error)
            del call  # It would keep a stage's art alive.
        self.on_close()
        atexit.unregister(self._finish)


class GpuRenderer:
    """`GpuRenderer()` has a context of its own for `render`; `for_current_context()` borrows a host's for `draw`.

    Either frees what it holds on the card when it is dropped.
    """

    def __init__(self) -> None:
        # A context is current in one thread. With a thread of its own, this one never displaces a host's,
        # and any thread may ask it to render.
        self._thread = _ContextThread()
        weakref.finalize(self, self._thread.close).atexit = False
        with _starting():
            from flipcel.render.gl.context import open_windowless
            from flipcel.render.gl.painter import Painter

            self._thread.on_close = self._thread.call(open_windowless)
            self._painter: Painter = self._thread.call(Painter)
        self._process = os.getpid()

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
        self._thread.call(self._painter.render, draw_list, out)

    def draw(self, draw_list: DrawList) -> None:
        """Paint over the current framebuffer, stretched to its viewport, and leave all OpenGL state as it was."""
        if not self._painter.gl.is_current():
            self._borrow()
        self._painter.draw(draw_list)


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
