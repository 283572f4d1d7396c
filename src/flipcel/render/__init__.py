"""The draw list and its renderers. Importing this package loads neither Numba nor OpenGL."""
