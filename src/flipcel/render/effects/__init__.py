"""Traced effects as passes of a draw list, with their GLSL and their Numba loops."""
