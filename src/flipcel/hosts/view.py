"""Where stages lie in a window's or a canvas's buffer, for each `fit`."""

from collections.abc import Sequence
from typing import NamedTuple

from flipcel.stage import Stage

_LEAST_USED = 0.8
"""With "auto", whole multiples that would use less than this of the size that fits give way to filling the room."""
_LEAST_BESIDE_CONTROLS = 0.7
"""Touch controls lie over a picture that would have to shrink to less than this to keep clear of them."""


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


def lay_out(stages: Sequence[Stage], buffer: Area, clear: Sequence[Area] = (), phone: bool = False) -> list[Placement]:
    """Centre the first stage in the buffer, and those that were pushed over it in its picture.

    `clear` are the parts of the buffer that touch controls leave free. A `phone` has no room to spare for whole steps.
    """
    first = stages[0]
    fit = "contain" if phone and first.fit == "auto" else first.fit
    base = _centred(first, buffer, fit)
    if clear and fit != "fill":
        beside = max((_within(first, room, buffer, fit) for room in clear), key=lambda view: view.width)
        base = beside if beside.width >= _LEAST_BESIDE_CONTROLS * base.width else base
    layers = [Placement(first, base)]
    for stage in stages[1:]:
        if (stage.width, stage.height) == (first.width, first.height):
            view = base
        elif stage.fit == "fill":
            view = _centred(stage, buffer, "fill")
        else:
            view = _centred(stage, base, "contain" if stage.fit == "auto" else stage.fit)
        layers.append(Placement(stage, view))
    return layers


def _within(stage: Stage, room: Area, buffer: Area, fit: str) -> Area:
    """Fitted into the room, as near as it can be to the buffer's centre."""
    _, _, width, height = _centred(stage, room, fit)
    left = min(max((buffer.width - width) // 2, room.left), room.left + room.width - width)
    top = min(max((buffer.height - height) // 2, room.top), room.top + room.height - height)
    return Area(left, top, width, height)


def _centred(stage: Stage, room: Area, fit: str) -> Area:
    width, height = stage.width, stage.height
    scale = min(room.width / width, room.height / height)
    if scale >= 1 and fit != "contain" and (fit != "auto" or int(scale) / scale >= _LEAST_USED):
        scale = int(scale)
    width, height = max(round(width * scale), 1), max(round(height * scale), 1)
    return Area(room.left + (room.width - width) // 2, room.top + (room.height - height) // 2, width, height)
