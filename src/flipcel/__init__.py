"""flipcel: open any sprite file, play it with exact timing, and draw it anywhere."""

from flipcel.errors import FlipcelError
from flipcel.export import export
from flipcel.formats import load, save
from flipcel.hosts import run
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.stage.font import Font

__all__ = ["Clip", "FlipcelError", "Font", "Frame", "Sheet", "export", "load", "run", "save"]
