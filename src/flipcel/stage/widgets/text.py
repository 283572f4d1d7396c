"""Text and filled boxes: ordinary sprites, with a sheet of one frame made for them."""

from functools import lru_cache

import numpy as np

from flipcel.sheet import Frame, Sheet
from flipcel.stage.handles.sprite import Sprite
from flipcel.text.font import Font

_ANCHORS = {"left": 0, "center": 0.5, "right": 1}


@lru_cache(maxsize=256)
def white_box(width: int, height: int, pivot: tuple[float, float]) -> Sheet:
    """Boxes of one size share a sheet, which takes no memory of its own."""
    picture = np.broadcast_to(np.full(4, 255, np.uint8), (height, width, 4))
    return Sheet.from_frames([Frame.whole(picture).pivoted(pivot, None)])


def lettered(font: Font, text: str, align: str) -> Sheet:
    picture = font.render(text, align=align)
    anchor = int(picture.shape[1] * _ANCHORS[align]), 0
    return Sheet.from_frames([Frame.whole(picture).pivoted(None, anchor)])


class Text(Sprite):
    """A sprite from `stage.add_text`. Its `x, y` is the top left, top centre or top right, as `align` said."""

    __slots__ = ("_align", "_font", "_text")

    def __init__(self, font: Font, text: str, align: str) -> None:
        self._font, self._text, self._align = font, text, align

    @property
    def text(self) -> str:
        """The words. Anything written here is shown as `str` gives it."""
        return self._text

    @text.setter
    def text(self, value: object) -> None:
        if (text := str(value)) != self._text:
            self.sheet = lettered(self._font, text, self._align)
            self._text = text
