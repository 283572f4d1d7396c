"""The stage's methods that add text, panels and shapes."""

from typing import Any

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError, check_size
from flipcel.pixels.color import Color
from flipcel.stage.base import BaseStage
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.widgets.text import Text, lettered, white_box
from flipcel.text.font import Font, builtin_font


class WidgetMethods(BaseStage):
    """A part of `Stage`."""

    def add_text(
        self, text: object, *, color: Color = "white", align: str = "left", font: Font | None = None, **given: Any
    ) -> Text:
        """Add words, in the built-in pixel font or your own. `color` is their `tint`."""
        font = builtin_font() if font is None else font
        if not isinstance(font, Font):
            raise FlipcelError(f"font must be a fc.Font made from a sheet, not {font!r}; leave it out for the built-in")
        sprite = Text(font, str(text), align)
        track = self._scene.opening(lettered(font, sprite.text, align), None, None, None)
        self._scene.add(sprite, track, 0, 0)
        sprite._start_with({"tint": color, **given})
        return sprite

    def add_rect(
        self, w: int, h: int, color: Color = "white", *, pivot: tuple[float, float] = (0.5, 0.5), **given: Any
    ) -> Sprite:
        """Add a filled box of whole pixels. `color` is its `tint`, and `pivot` is in fractions of its size."""
        w, h = (whole(round(number(side, "a box's size")), "a box's size", 1) for side in (w, h))
        check_size(w, h, "the box")
        return self.add(white_box(w, h, pair(pivot, "pivot")), **{"tint": color, **given})
