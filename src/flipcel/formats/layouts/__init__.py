"""Character sheets that follow a well-known layout, whose clips are named for `face` and `play`."""

from pathlib import Path

from flipcel.errors import unknown
from flipcel.formats.layouts import lpc, rpg_maker
from flipcel.pixels import Pixels
from flipcel.pixels.ground import ink_of
from flipcel.sheet import Clip
from flipcel.sheet.slicing import Slicing

LAYOUTS = ("lpc", *rpg_maker.VERSIONS)
"""The values of `load`'s `layout`."""


def arrange(page: Pixels, layout: str, path: Path | None) -> tuple[Slicing, list[Clip]]:
    """The cuts and the clips of an image in this layout."""
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    name = path.stem if path else ""
    return lpc.arrange(page, ink_of(page), name) if layout == "lpc" else rpg_maker.arrange(ink_of(page), layout, name)


def recognise(page: Pixels, path: Path | None) -> str | None:
    """The image's layout, if its size, name and content leave no doubt."""
    if lpc.is_certain(page):
        return "lpc"
    return "rpgmaker" if path and rpg_maker.is_certain(page, path) else None
