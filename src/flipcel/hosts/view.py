"""Where stages lie in a window's or a canvas's buffer, for each `fit`."""

from collections.abc import Sequence
from typing import NamedTuple

from flipcel.stage import Stage

_LEAST_USED = 0.8
"""With "auto", whole multiples that would use less than this of the size that fits give way to filling the room."""


class Area(NamedTuple):
    """A rectangle in the buffer's own pixels, from its top left."""

    left: int
    top: int
    width: int
    height: int

    def to_screen(self, size: tuple[int, int], x: float, y: float) -> tuple[float, float]:
        """A place in the buffer, as pixels from the top left of a picture of that size."""
        return (x - self.left) * size[0] / self.width, (y - self.top) * size[1] / self.height

    def to_buffer(self, size: tuple[int, int], x: float, y: float) -> tuple[float, float]:
        """The reverse of `to_screen`."""
        return self.left + x * self.width / size[0], self.top + y * self.height / size[1]


class Placement(NamedTuple):
    """A stage, and where it is to be drawn."""

    stage: Stage
    view: Area


def fill_buffer(stage: Stage, buffer: Area, pixel_ratio: float) -> None:
    """Resize a stage whose `fit` is "fill". The display's scaling is rounded, so that the picture stays sharp."""
    if stage.fit == "fill":
        zoom = max(int(pixel_ratio + 0.5), 1)
        size = max(buffer.width // zoom, 1), max(buffer.height // zoom, 1)
        if size != (stage.width, stage.height):
            stage.resize(*size)


def lay_out(stages: Sequence[Stage], buffer: Area) -> list[Placement]:
    """Centre the first stage in the buffer, and those that were pushed over it in its picture."""
    first = stages[0]
    layers = [Placement(first, base := _centred(first, buffer, first.fit))]
    for stage in stages[1:]:
        if (stage.width, stage.height) == (first.width, first.height):
            view = base
        elif stage.fit == "fill":
            view = _centred(stage, buffer, "fill")
        else:
            view = _centred(stage, base, "contain" if stage.fit == "auto" else stage.fit)
        layers.append(Placement(stage, view))
    return layers


def _centred(stage: Stage, room: Area, fit: str) -> Area:
    width, height = stage.width, stage.height
    scale = min(room.width / width, room.height / height)
    if scale >= 1 and fit != "contain" and (fit != "auto" or int(scale) / scale >= _LEAST_USED):
        scale = int(scale)
    width, height = max(round(width * scale), 1), max(round(height * scale), 1)
    return Area(room.left + (room.width - width) // 2, room.top + (room.height - height) // 2, width, height)
