"""The draw list and its renderers. Importing this package loads neither Numba nor OpenGL."""

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer


def load_cpu_renderer() -> type["CpuRenderer"]:
    """Numba makes many lasting objects as it loads, and searching them for garbage would add a quarter to that."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        from flipcel.render.cpu.renderer import CpuRenderer
    finally:
        if collecting:
            gc.enable()
    return CpuRenderer
