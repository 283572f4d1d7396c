"""flipcel: open any sprite file, play it with exact timing, and draw it anywhere."""

from flipcel.errors import FlipcelError
from flipcel.export import export
from flipcel.formats import load, save
from flipcel.hosts import run
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.stage import REMOVE, Font, Player, Sprite, Sprites, Stage, hits

__all__ = [
    "REMOVE",
    "Clip",
    "FlipcelError",
    "Font",
    "Frame",
    "Player",
    "Sheet",
    "Sprite",
    "Sprites",
    "Stage",
    "export",
    "hits",
    "load",
    "run",
    "save",
]
