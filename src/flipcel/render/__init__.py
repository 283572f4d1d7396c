"""The draw list and its renderers. Importing this package loads neither Numba nor OpenGL."""

from flipcel.render.loading import load_cpu_renderer

__all__ = ["load_cpu_renderer"]
