"""A file to a Sheet and back, one module a format."""

from flipcel.formats.loading import load
from flipcel.formats.saving import save

__all__ = ["load", "save"]
