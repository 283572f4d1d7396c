"""Loading the CPU renderer when it is first needed, since that loads Numba."""

from typing import TYPE_CHECKING

from flipcel.errors import FlipcelError
from flipcel.kernels import without_collecting

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer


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
