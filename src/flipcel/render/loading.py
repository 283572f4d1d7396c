"""Loading the CPU renderer when it is first needed, since that loads Numba."""

import contextlib
import gc
from collections.abc import Iterator
from typing import TYPE_CHECKING

from flipcel.errors import FlipcelError

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """Numba makes many lasting objects as it loads, and searching them for garbage would add a quarter to that."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@without_collecting()
def load_cpu_renderer() -> type["CpuRenderer"]:
    """The class of the CPU renderer, compiled or read from the cache."""
    try:
        from flipcel.render.cpu.renderer import CpuRenderer
    except ImportError as error:
        if isinstance(error, FlipcelError):
            raise
        raise FlipcelError(
            f"the CPU renderer needs Numba, which did not load ({error}); install it, or draw with OpenGL"
        ) from error
    return CpuRenderer
