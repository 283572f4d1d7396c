"""flipcel: open any sprite file, play it with exact timing, and draw it anywhere."""

from typing import TYPE_CHECKING

from flipcel.errors import FlipcelError
from flipcel.export import export
from flipcel.formats import load, save
from flipcel.sheet import Clip, Frame, Sheet

if TYPE_CHECKING:
    from flipcel.hosts import run
    from flipcel.stage import REMOVE, Font, Player, Sprite, Sprites, Stage, hits
else:

    def __getattr__(name: str) -> object:
        """Load the stage and the loop on first use. Opening, packing and listing files needs neither."""
        if name not in __all__:
            raise AttributeError(f"module 'flipcel' has no attribute {name!r}", name=name)
        from flipcel import hosts, stage

        globals()[name] = found = getattr(hosts if name == "run" else stage, name)
        return found

    def __dir__() -> list[str]:
        return __all__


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
