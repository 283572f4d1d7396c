"""The preview: one clip, prerendered as the user asks and described for the player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from flipcel import effects
from flipcel.arguments import number, whole
from flipcel.effects.effect import Effect
from flipcel.errors import unknown
from flipcel.export.layout import Alignment
from flipcel.export.timelines import describe, describe_clip
from flipcel.formats.recipe import Call
from flipcel.pixels import Rect
from flipcel.pixels.color import parse_color
from flipcel.pixels.recolor import hue_of
from flipcel.sheet import Clip, Frame, Sheet, placement
from flipcel.sheet.clip import offsets_of
from flipcel.sheet.slicing import call_text
from flipcel.studio.pictures import commonest_colors

_SWATCHES, _SAMPLED_FRAMES, _SAMPLED_SIDE = 20, 8, 128


@dataclass(frozen=True, repr=False)
class _BuiltIn:
    """One of `fc.effects` with its arguments. Its `repr` is the Python that makes it."""

    name: str
    arguments: Mapping[str, Any]

    def made(self) -> Effect:
        if self.name not in effects.__all__:
            raise unknown("effect", self.name, effects.__all__)
        effect: Effect = getattr(effects, self.name)(**self.arguments)
        return effect

    def __repr__(self) -> str:
        arguments = {name: tuple(each) if isinstance(each, list) else each for name, each in self.arguments.items()}
        return call_text(f"fc.effects.{self.name}", (), arguments)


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
    effects: Sequence[tuple[str, Mapping[str, Any]]] = ()
    """Built-in effects in order, as (name, arguments)."""

    def calls(self) -> list[Call]:
        """The prerendering calls, each on the result of the last."""
        by_hue = [pair for pair in self.swaps if self.shades and None not in map(hue_of, map(parse_color, pair))]
        exact = dict(pair for pair in self.swaps if pair not in by_hue)
        flips = {axis: True for axis, flip in zip("xy", (self.flip_x, self.flip_y), strict=True) if flip}
        calls = [Call("recolored", (exact,))] if exact else []
        calls += [Call("rehued", tuple(pair)) for pair in by_hue]
        calls += [Call("with_effect", (_BuiltIn(*each),)) for each in self.effects]
        if flips:
            calls.append(Call("flipped", (), flips))
        if self.angles != 1:
            calls.append(Call("rotations", (self.angles,)))
        return calls

    def on(self, sheet: Sheet) -> Sheet:
        for call in self.calls():
            sheet = sheet.with_effect(call.args[0].made()) if call.method == "with_effect" else call.on(sheet)
        return sheet

    @property
    def turn(self) -> int:
        """Which of the baked angles shows."""
        angles = whole(self.angles, "the number of angles", 1)
        return int(number(self.angle, "the angle") * angles / 360 + 0.5) % angles


def preview(sheet: Sheet, clip: Clip, rects: Sequence[Rect], look: Look) -> dict[str, Any]:
    """A description for the player. With no `images`, it draws from the sheet's picture, where `rects` lie."""
    colors = _swatches([sheet.frames[number] for number in clip.frames[:_SAMPLED_FRAMES]])
    sizes = [sheet.frames[number].size for number in clip.frames]
    if look.calls():
        sheet, clip = _dressed(sheet, clip, look)
        description = describe(sheet, [clip])
    else:

        def locate(number: int) -> tuple[int, int, int]:
            (x, y, *_), (left, top) = rects[number], sheet.frames[number].offset
            return 0, x + left, y + top

        description = {"images": [], "clips": [describe_clip(sheet, clip, locate)]}
    layout = Alignment(clip, sheet.frames)
    # An effect may have grown the frames all round, and the handles belong on the frames as they were.
    corners = [
        (x - frame.offset[0] + (frame.size[0] - width) // 2, y - frame.offset[1] + (frame.size[1] - height) // 2)
        for frame, (x, y), (width, height) in zip(layout.frames, layout.corners, sizes, strict=True)
    ]
    return description | {"places": clip.timeline.places, "corners": corners, "turn": look.turn, "colors": colors}


def _dressed(sheet: Sheet, clip: Clip, look: Look) -> tuple[Sheet, Clip]:
    """A sheet of the clip's frames alone, since the rest need no prerendering."""
    alone = replace(clip, name="clip", frames=list(range(len(clip.frames))), inferred=False)
    dressed = look.on(Sheet.from_frames([sheet.frames[number] for number in clip.frames], [alone]))
    clip = dressed.default_clip
    turned = [
        placement.baked(frame, offset, look.turn) for frame, offset in zip(dressed, offsets_of(clip), strict=True)
    ]
    frames, moves = zip(*turned, strict=True)
    return Sheet.from_frames(frames), replace(clip, offsets=moves)


def _swatches(frames: Sequence[Frame]) -> list[str]:
    samples = []
    for frame in frames:
        step = max(frame.size) // _SAMPLED_SIDE + 1
        samples.append(frame.image[::step, ::step])
    return commonest_colors(np.concatenate([each.reshape(-1, 4) for each in samples]))[:_SWATCHES]
