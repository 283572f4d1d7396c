"""The CPU renderer, compiled by Numba."""

from pathlib import Path

SOURCES = Path(__file__).parent, Path(__file__).parents[1] / "atlas.py", Path(__file__).parents[1] / "drawlist.py"
"""What its kernels are compiled from."""
