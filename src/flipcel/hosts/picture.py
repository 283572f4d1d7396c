"""All that a game shows, as one array, for hosts that have no screen."""

import numpy as np

from flipcel.hosts.loop import Loop
from flipcel.hosts.view import Area, lay_out
from flipcel.pixels import Pixels


def compose(loop: Loop, size: tuple[int, int] | None = None) -> Pixels:
    """The stages that show, and any fade, as straight RGBA of `size`, or else the size of the largest of them."""
    stages, darkness = loop.shown, loop.darkness
    size = size or max(((stage.width, stage.height) for stage in stages), key=lambda each: each[0] * each[1])
    if len(stages) == 1 and not darkness and size == (stages[0].width, stages[0].height):
        return stages[0].render()

    from PIL import Image

    picture = Image.new("RGBA", size)
    for stage, view in lay_out(stages, Area(0, 0, *size)):
        filtering = Image.Resampling.BILINEAR if stage.smooth else Image.Resampling.NEAREST
        picture.alpha_composite(Image.fromarray(stage.render()).resize(view[2:], filtering), view[:2])
    picture.alpha_composite(Image.new("RGBA", size, (0, 0, 0, round(255 * darkness))))
    return np.array(picture)
