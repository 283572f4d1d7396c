"""Laying a draw list's passes, and those of the lists inside them, out as one flat run of steps for a renderer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList, Lights, Offscreen, Pass, Rectangle, Shading, empty_list

Target = tuple[Offscreen, int] | None
"""An offscreen frame, or None for the picture."""


class Step(NamedTuple):
    """One material on one rectangle. The last step of all is the whole picture, even if it has no rows."""

    drawn: DrawList
    """It gives the atlas and the offscreen frames. Its places count from the corner of `clip`."""
    material: Shading | Lights | None
    """None stands for the rows of `drawn`."""
    target: Target
    clip: Rectangle
    """Within the target. A `Shading` has neither."""
    clear: Rgba | None = None
    """The colour that the rectangle is first set to."""
    cut: tuple[int, int] = (0, 0)
    """How much of the list, and so of its light, lies left of `clip` and above it."""


def steps(drawn: DrawList, *, over: bool = False) -> list[Step]:
    """All that draws a list, in order. With `over`, it is laid over what the picture holds."""
    whole = 0, 0, drawn.width, drawn.height
    return list(_steps(drawn, None, whole, whole, not over))


def offscreens(planned: Iterable[Step]) -> list[Offscreen]:
    """Each `Offscreen` that the steps use, once."""
    return list(dict.fromkeys(step.drawn.offscreen for step in planned if step.drawn.offscreen))


def overlap(first: Rectangle, second: Rectangle) -> Rectangle | None:
    """What two rectangles share, if anything."""
    left, top = max(first[0], second[0]), max(first[1], second[1])
    width = min(first[0] + first[2], second[0] + second[2]) - left
    height = min(first[1] + first[3], second[1] + second[3]) - top
    return (left, top, width, height) if width > 0 and height > 0 else None


def uncovered(area: Rectangle, covers: Sequence[Rectangle]) -> list[Rectangle]:
    """The parts of a rectangle that lie in none of some others."""
    left, top, width, height = area
    if width <= 0 or height <= 0:
        return []
    for index, cover in enumerate(covers):
        if shared := overlap(area, cover):
            x, y, across, down = shared
            above, below = (left, top, width, y - top), (left, y + down, width, top + height - y - down)
            before, after = (left, y, x - left, down), (x + across, y, left + width - x - across, down)
            return [part for rest in (above, below, before, after) for part in uncovered(rest, covers[index + 1 :])]
    return [area]


def _steps(drawn: DrawList, target: Target, place: Rectangle, clip: Rectangle, fresh: bool) -> Iterator[Step]:
    """The list lies at `place` on its target, and shows within `clip`. A `fresh` target holds nothing yet."""
    clear = drawn.background if fresh or drawn.background[3] == 255 else None
    if clear is None and drawn.background[3]:
        yield from _steps(_wash(clip[2], clip[3], drawn), target, clip, clip, False)
    direct = [each for each in drawn.passes if each.target is None and isinstance(each.material, DrawList)]
    if direct and clear:
        if uncovered(clip, [_placed(each, place) for each in direct if _is_opaque(each)]):
            yield Step(empty_list(clip[2], clip[3], clear, drawn.atlas), None, target, clip, clear)
        clear = None
    for each in drawn.passes:
        yield from _pass_steps(drawn, each, target, place, clip)
    cut = clip[0] - place[0], clip[1] - place[1]
    if clip != place:
        drawn = replace(drawn, width=clip[2], height=clip[3], x=drawn.x - cut[0], y=drawn.y - cut[1])
    yield Step(drawn, None, target, clip, clear, cut)


def _pass_steps(drawn: DrawList, one: Pass, target: Target, place: Rectangle, clip: Rectangle) -> Iterator[Step]:
    material = one.material
    if isinstance(material, Shading):
        if len(material.targets):
            yield Step(drawn, material, None, clip)
        return
    if one.target is None:
        assert isinstance(material, DrawList), "lights need an offscreen frame"
        if shown := overlap(inner := _placed(one, place), clip):
            yield from _steps(material, target, inner, shown, False)
        return
    assert drawn.offscreen, "a list whose passes have targets needs its offscreen frames"
    width, height = drawn.offscreen.frames[~one.target, :2].tolist()
    target, whole = (drawn.offscreen, one.target), (0, 0, width, height)
    if width and height and isinstance(material, Lights):
        yield Step(drawn, material, target, whole, (*material.ambient, 255))
    elif width and height and isinstance(material, DrawList):
        yield from _steps(material, target, whole, whole, True)


def _placed(one: Pass, place: Rectangle) -> Rectangle:
    return place if one.clip is None else (place[0] + one.clip[0], place[1] + one.clip[1], one.clip[2], one.clip[3])


def _is_opaque(one: Pass) -> bool:
    return isinstance(one.material, DrawList) and one.material.background[3] == 255


def _wash(width: int, height: int, like: DrawList) -> DrawList:
    """A translucent background as something to lay over a picture: one pixel of it, stretched."""
    offscreen, zero = Offscreen(), np.zeros(1, np.int32)
    frame = offscreen.add(1, 1)
    return replace(
        empty_list(width, height, (0, 0, 0, 0), like.atlas),
        frame=zero + frame,
        x=zero,
        y=zero,
        warp=np.array([[width, 0, 0, height, 0, 0]], np.float32),
        passes=[Pass(empty_list(1, 1, like.background, like.atlas), frame)],
        offscreen=offscreen,
    )
