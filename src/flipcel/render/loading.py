"""Loading the CPU renderer when it is first needed, since that loads Numba."""

from typing import TYPE_CHECKING

from flipcel import kernels
from flipcel.errors import FlipcelError

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer


@kernels.without_collecting()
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


def load_whole_cpu_renderer() -> type["CpuRenderer"]:
    """The same, with the kernels that a later picture would otherwise wait for. Another core helps with those."""
    with kernels.mode("wait"):
        kernels.prepare("flipcel.render.cpu.extras")
        renderer = load_cpu_renderer()
        kernels.load("flipcel.render.cpu.stretching")
        kernels.load("flipcel.render.cpu.extras")
    return renderer
