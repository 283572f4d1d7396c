"""Lining a clip's frames up on their pivots."""

from collections.abc import Sequence

import numpy as np

from flipcel.errors import check_size
from flipcel.pixels import Pixels
from flipcel.pixels.trim import padded
from flipcel.sheet import Clip, Frame, placement
from flipcel.sheet.clip import offsets_of


class Alignment:
    """The smallest picture that holds every frame of a clip whole, with the pivots on one point."""

    def __init__(self, clip: Clip, art: Sequence[Frame]) -> None:
        self.frames = [art[number] for number in clip.frames]
        corners = [(lefts[0], tops[0]) for lefts, tops in map(placement.corners, self.frames, offsets_of(clip))]
        placed = list(zip(self.frames, corners, strict=True))
        left, top = min(x for x, _ in corners), min(y for _, y in corners)
        self.origin = -left, -top
        """Where the pivots lie in the picture."""
        self.size = (
            max(x + frame.size[0] for frame, (x, _) in placed) - left,
            max(y + frame.size[1] for frame, (_, y) in placed) - top,
        )
        check_size(*self.size, f"the room for clip {clip.name!r}, with its pivots and offsets,")
        self.corners = [(x - left + frame.offset[0], y - top + frame.offset[1]) for frame, (x, y) in placed]
        """Where each place's `frame.image` lies in the picture."""

    def picture(self, place: int) -> Pixels:
        """One place of the clip, as contiguous pixels."""
        image = self.frames[place].image
        if image.shape[1::-1] == self.size:
            return np.ascontiguousarray(image)
        return padded(image, self.corners[place], self.size)
