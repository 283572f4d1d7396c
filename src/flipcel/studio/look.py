"""The preview: one clip, prerendered as the user asks and described for the player."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from flipcel.arguments import number, whole
from flipcel.export.layout import Alignment
from flipcel.export.timelines import describe, describe_clip
from flipcel.formats.recipe import Call
from flipcel.pixels import Rect
from flipcel.pixels.color import parse_color
from flipcel.pixels.recolor import hue_of
from flipcel.sheet import Clip, Frame, Sheet, placement
from flipcel.studio.pictures import commonest_colors

_SWATCHES, _SAMPLED_FRAMES, _SAMPLED_SIDE = 20, 8, 128


@dataclass(frozen=True)
class Look:
    """How the preview dresses the sheet. It is not saved, but exports and the copied Python follow it."""

    flip_x: bool = False
    flip_y: bool = False
    angles: int = 1
    angle: float = 0
    """Degrees. The preview shows the baked angle nearest to it."""
    swaps: Sequence[tuple[str, str]] = ()
    """Team colours, as (old, new)."""
    shades: bool = False
    """Whether the other shades of an old colour's hue change with it."""

    def calls(self) -> list[Call]:
        """The prerendering calls, each on the result of the last."""
        by_hue = [pair for pair in self.swaps if self.shades and None not in map(hue_of, map(parse_color, pair))]
        exact = dict(pair for pair in self.swaps if pair not in by_hue)
        flips = {axis: True for axis, flip in zip("xy", (self.flip_x, self.flip_y), strict=True) if flip}
        return [
            *([Call("recolored", (exact,))] if exact else []),
            *(Call("rehued", tuple(pair)) for pair in by_hue),
            *([Call("flipped", (), flips)] if flips else []),
            *([Call("rotations", (self.angles,))] if self.angles != 1 else []),
        ]

    def on(self, sheet: Sheet) -> Sheet:
        for call in self.calls():
            sheet = call.on(sheet)
        return sheet

    @property
    def turn(self) -> int:
        """Which of the baked angles shows."""
        angles = whole(self.angles, "the number of angles", 1)
        return int(number(self.angle, "the angle") * angles / 360 + 0.5) % angles


def preview(sheet: Sheet, clip: Clip, rects: Sequence[Rect], look: Look) -> dict[str, Any]:
    """A description for the player. With no `images`, it draws from the sheet's picture, where `rects` lie."""
    colors = _swatches([sheet.frames[number] for number in clip.frames[:_SAMPLED_FRAMES]])
    if look.calls():
        sheet, clip = _dressed(sheet, clip, look)
        description = describe(sheet, [clip])
    else:

        def locate(number: int) -> tuple[int, int, int]:
            (x, y, *_), (left, top) = rects[number], sheet.frames[number].offset
            return 0, x + left, y + top

        description = {"images": [], "clips": [describe_clip(sheet, clip, locate)]}
    layout = Alignment(clip, sheet.frames)
    placed = zip(layout.frames, layout.corners, strict=True)
    corners = [(x - frame.offset[0], y - frame.offset[1]) for frame, (x, y) in placed]
    return description | {"places": clip.timeline.places, "corners": corners, "turn": look.turn, "colors": colors}


def _dressed(sheet: Sheet, clip: Clip, look: Look) -> tuple[Sheet, Clip]:
    """A sheet of the clip's frames alone, since the rest need no prerendering."""
    alone = replace(clip, name="clip", frames=list(range(len(clip.frames))), inferred=False)
    dressed = look.on(Sheet.from_frames([sheet.frames[number] for number in clip.frames], [alone]))
    clip = dressed.default_clip
    offsets = clip.offsets or [(0, 0)] * len(dressed)
    frames, moves = zip(
        *(placement.baked(*each, look.turn) for each in zip(dressed, offsets, strict=True)), strict=True
    )
    return Sheet.from_frames(frames), replace(clip, offsets=moves)


def _swatches(frames: Sequence[Frame]) -> list[str]:
    samples = [frame.image[:: (step := max(frame.size) // _SAMPLED_SIDE + 1), ::step] for frame in frames]
    return commonest_colors(np.concatenate([each.reshape(-1, 4) for each in samples]))[:_SWATCHES]
