"""The stage's methods that add text, panels, shapes, lights and emitters."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Unpack

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError, check_size
from flipcel.pixels.color import Color
from flipcel.playback.track import Then
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.frame import Point
from flipcel.stage.base import BaseStage
from flipcel.stage.handles.light import Light
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.store.options import EmitterOptions, Number, SpriteOptions
from flipcel.stage.widgets.emitter import Emitter
from flipcel.stage.widgets.panel import Panel
from flipcel.stage.widgets.particles import MOST_PARTICLES, Range, Spray
from flipcel.stage.widgets.shapes import Circle, Line, Points, white_box
from flipcel.stage.widgets.text import Text
from flipcel.stage.widgets.text_style import text_style
from flipcel.stage.widgets.widget import Widgets
from flipcel.text.font import Font
from flipcel.text.layout import Alignment


class WidgetMethods(BaseStage):
    """A part of `Stage`."""

    def add_text(
        self,
        text: object,
        *,
        color: Color = "white",
        align: Alignment = "left",
        font: Font | None = None,
        width: float | None = None,
        line_spacing: int = 0,
        outline: Color | None = None,
        outline_width: int = 1,
        shadow: Color | None = None,
        shadow_offset: Point = (1, 1),
        shown: float | None = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Text:
        """Add words, in the built-in pixel font or your own. Lines wrap at `width`. See `Text` for the others."""
        style = text_style(font, align, width, line_spacing, outline, outline_width, shadow, shadow_offset)
        return Text(text, style, color, shown)._start(
            self._widgets, attributes if style.decorated else {"tint": color, **attributes}
        )

    def add_panel(
        self,
        sheet: Sheet,
        w: float,
        h: float,
        *,
        border: int | tuple[int, ...] | None = None,
        pivot: Point | None = None,
        clip: str | Clip | None = None,
        loop: bool | None = None,
        then: Then = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Panel:
        """Add a nine-slice. `border` is one number, (x, y) or (left, top, right, bottom); by default, the file's.

        `pivot` is in fractions of the panel's size. By default it lies where the sheet's does.
        """
        track = self._scene.opening(sheet, clip, loop, then)
        panel = Panel(sheet, w, h, border, pivot)._start(self._widgets, attributes, track)
        try:
            panel._border_of(sheet[panel.frame])
        except FlipcelError:
            panel.remove()
            raise
        return panel

    def add_rect(
        self, w: int, h: int, color: Color = "white", *, pivot: Point = (0.5, 0.5), **attributes: Unpack[SpriteOptions]
    ) -> Sprite:
        """Add a filled box of whole pixels. `color` is its `tint`, and `pivot` is in fractions of its size."""
        w, h = (whole(round(number(side, "a box's size")), "a box's size", 1) for side in (w, h))
        check_size(w, h, "the box")
        attributes.setdefault("tint", color)
        return self.add(white_box(w, h, pair(pivot, "pivot")), **attributes)

    def add_line(
        self, points: Points, color: Color = "white", *, width: float = 1, **attributes: Unpack[SpriteOptions]
    ) -> Line:
        """Add a line through `points`, which count from its own `x, y`. `color` is its `tint`."""
        return Line(points, width)._start(self._widgets, {"tint": color, **attributes})

    def add_circle(
        self, radius: float, color: Color = "white", *, width: float | None = None, **attributes: Unpack[SpriteOptions]
    ) -> Circle:
        """Add a disc about its `x, y`, or with `width` a ring of that thickness. `color` is its `tint`."""
        circle = Circle(radius, width)
        self._scene.add(circle, self._scene.opening(circle._sheet_for(radius), None, None, None), 0, 0)
        circle._start_with({"tint": color, **attributes})
        return circle

    def add_light(
        self,
        radius: Number,
        color: Color = "white",
        *,
        cone: Number = 360,
        blocked_by: Obstacles | None = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Light:
        """Add a sprite that lights what `ambient` darkens. Solids in `blocked_by` cast shadows. See `Light`."""
        return Light()._start(self._scene, radius, cone, blocked_by, {"tint": color, **attributes})

    def add_emitter(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        rate: float = 0,
        life: Range = 1,
        velocity: Range = 0,
        direction: Range = (0, 360),
        gravity: tuple[float, float] = (0, 0),
        area: tuple[float, float] = (0, 0),
        over_life: Mapping[str, Iterable[Any]] | None = None,
        seed: int = 0,
        loop: bool | None = None,
        **attributes: Unpack[EmitterOptions],
    ) -> Emitter:
        """Add a group that gives off `rate` particles a second, each of which plays the clip from its birth.

        `life`, `velocity` and `direction` take a number or a range. `over_life={"alpha": (1, 0)}` gives evenly spaced
        values for `alpha`, `scale`, `angle` or `tint`. One `seed` always gives the same particles.
        """
        if not 0 <= number(rate, "rate") <= MOST_PARTICLES:
            raise FlipcelError(f"rate must be from 0 to {MOST_PARTICLES:,} particles a second, not {rate!r}")
        emitter = Emitter(Spray(life, velocity, direction, gravity, area), over_life, seed)
        emitter._start(self._scene, self._scene.opening(sheet, clip, loop, None), dict(attributes))
        emitter.rate = rate
        return emitter

    @cached_property
    def _widgets(self) -> Widgets:
        return Widgets(self._scene)
