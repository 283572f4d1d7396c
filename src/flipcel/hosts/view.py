"""Where the stage lies in a window's or a canvas's buffer, for each `fit`."""

from typing import NamedTuple

from flipcel.stage import Stage


class View(NamedTuple):
    """A rectangle in the buffer's own pixels, from its top left."""

    left: int
    top: int
    width: int
    height: int

    def to_screen(self, stage: Stage, x: float, y: float) -> tuple[float, float]:
        """A place in the buffer, as stage pixels from the picture's top left."""
        return (x - self.left) * stage.width / self.width, (y - self.top) * stage.height / self.height


def fit_view(stage: Stage, width: int, height: int, pixel_ratio: float = 1) -> View:
    """Centre the stage in a buffer of that many real pixels. A stage whose `fit` is "fill" is resized to it first.

    `pixel_ratio` is the display's scaling. "fill" rounds it to a whole number, so that the picture stays sharp.
    """
    width, height = max(width, 1), max(height, 1)
    if stage.fit == "fill":
        zoom = max(int(pixel_ratio + 0.5), 1)
        size = max(width // zoom, 1), max(height // zoom, 1)
        if size != (stage.width, stage.height):
            stage.resize(*size)
    scale = min(width / stage.width, height / stage.height)
    if stage.fit != "contain" and scale >= 1:
        scale = int(scale)
    shown_width, shown_height = max(round(stage.width * scale), 1), max(round(stage.height * scale), 1)
    return View((width - shown_width) // 2, (height - shown_height) // 2, shown_width, shown_height)
