"""A menu's sizes, colours and small pictures."""

from functools import lru_cache

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels.color import Rgba
from flipcel.sheet import Sheet
from flipcel.text.font import Font

_LINE = 12
"""The height of the built-in font. A menu's unit is one pixel of that font."""
_LIGHT_INK, _DARK_INK = (255, 255, 255, 255), (34, 28, 44, 255)
_ACCENT, _DARK_ACCENT = (255, 201, 63, 255), (150, 70, 10, 255)


class Look:
    """With no font, the built-in one is enlarged as the stage is larger than 320x180."""

    def __init__(self, size: tuple[int, int], font: Font | None, panel: Sheet | None) -> None:
        if not isinstance(font, Font | None):
            raise FlipcelError(f"font must be a fc.Font, as in fc.Font('a.ttf', size=16), not {font!r:.60}")
        if not isinstance(panel, Sheet | None):
            raise FlipcelError(f"panel must be a nine-slice's sheet, from fc.load, not {panel!r:.60}")
        self.font = font or _builtin_font(max(min(max(size) // 320, min(size) // 180), 1))
        self.unit = unit = max(round(self.font.height / _LINE), 1)
        self.panel = panel or _frame(unit, (110, 120, 170, 255), (22, 24, 44, 240))
        picture = self.panel[0]
        width, height = picture.size
        self.border = picture.border or (width // 3, height // 3) * 2
        self.margin = max(*self.border, 4 * unit)
        *color, alpha = picture.pixels[height // 2, width // 2].tolist()
        is_light = alpha > 127 and np.dot(color, (0.3, 0.6, 0.1)) > 140
        self.ink, self.accent = (_DARK_INK, _DARK_ACCENT) if is_light else (_LIGHT_INK, _ACCENT)
        self.marker = _frame(unit, self.accent, (*self.accent[:3], 50))
        self.arrow = _arrow(unit)


@lru_cache(maxsize=8)
def _builtin_font(unit: int) -> Font:
    return Font.builtin(size=_LINE * unit)


@lru_cache(maxsize=16)
def _frame(unit: int, rim: Rgba, fill: Rgba) -> Sheet:
    """A nine-slice with a thin rim and rounded corners, whose border is a third of its size."""
    corner = np.array([[0, 0, 1], [0, 1, 2], [1, 2, 2]])
    mirrored = [0, 1, 2, 2, 2, 2, 2, 1, 0]
    parts = corner[mirrored][:, mirrored]
    return Sheet([np.array([(0, 0, 0, 0), rim, fill], np.uint8)[parts].repeat(unit, 0).repeat(unit, 1)])


@lru_cache(maxsize=8)
def _arrow(unit: int) -> Sheet:
    """It points left."""
    rows, columns = np.ogrid[-4:4, :4]
    ink = (abs(rows + 0.5) < columns + 1).repeat(unit, 0).repeat(unit, 1)
    return Sheet([ink[:, :, None] * np.full(4, 255, np.uint8)])
