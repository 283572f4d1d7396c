"""The CPU renderer, compiled by Numba."""

from pathlib import Path

SOURCES = Path(__file__).parent, *(Path(__file__).parents[1] / f"{name}.py" for name in ("atlas", "blends", "drawlist"))
"""What its kernels are compiled from."""
