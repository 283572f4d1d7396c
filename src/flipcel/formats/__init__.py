"""A file to a Sheet and back, one module a format."""

from flipcel.formats.loading import load

__all__ = ["load"]
