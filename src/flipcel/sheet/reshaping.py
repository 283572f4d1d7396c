"""Frames mirrored, scaled, turned, outlined and layered. Pivots, boxes and borders move with the pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from flipcel.errors import check_count, check_size
from flipcel.pixels import Pixels, layers
from flipcel.pixels.color import Rgba
from flipcel.pixels.turn import Turner, quarter_turned
from flipcel.sheet.frame import Box, Frame, Point, border_around


def check_sizes(sizes: Sequence[tuple[int, int]], what: str, angles: int = 1) -> None:
    """Refuse pictures of these sizes, at that many angles each, before any is made."""
    check_count(len(sizes) * angles, what)
    check_size(*max(sizes, key=max), what)
    typical = math.isqrt(sum(width * height for width, height in sizes) // len(sizes))
    check_size(typical, typical, what, len(sizes) * angles)


def flipped(frame: Frame, x: bool, y: bool) -> Frame:
    """Mirrored about the pivot. One mirror also reverses the order of the baked angles."""
    (width, height), (left, top), (rows, columns) = frame.size, frame.offset, frame.image.shape[:2]
    across, down = -1 if x else 1, -1 if y else 1
    return replace(
        _moved(frame, (across, down), (width * x, height * y), frame.size),
        image=frame.image[::down, ::across],
        offset=(width - left - columns if x else left, height - top - rows if y else top),
        turns=tuple(flipped(turn, x, y) for turn in frame.turns[:: across * down]),
    )


def pivoted(frame: Frame, pivot: Point | None, pivot_px: Point | None) -> Frame:
    """With its pivot moved. Each baked angle's moves too, by the same step turned through that angle."""
    moved = frame.pivoted(pivot, pivot_px)
    step = complex(*moved.pivot) - complex(*frame.pivot)
    turns = []
    for place, turn in enumerate(frame.turns, 1):
        point = complex(*turn.pivot) + step * 1j ** (4 * place / (len(frame.turns) + 1))
        turns.append(replace(turn, pivot=(round(point.real, 9), round(point.imag, 9))))
    return replace(moved, turns=tuple(turns)) if turns else moved


def scaled_size(frame: Frame, factor: float) -> tuple[int, int]:
    width, height = (max(math.floor(side * factor + 0.5), 1) for side in frame.size)
    return width, height


def scaled(frame: Frame, factor: float) -> Frame:
    """Resized to whole pixels, each taking the texel under its centre. Baked angles are left out."""
    size = scaled_size(frame, factor)
    image, offset = np.ascontiguousarray(frame.image).view(np.uint32), []
    for axis, old, new, start in zip((1, 0), frame.size, size, frame.offset, strict=True):
        texels = (2 * np.arange(new) + 1) * old // (2 * new) - start
        first, end = texels.searchsorted([0, image.shape[axis]]).tolist()
        image = image.take(texels[first:end], axis)
        offset.append(first)
    moved = _moved(frame, (size[0] / frame.size[0], size[1] / frame.size[1]), (0, 0), size)
    return replace(moved, image=image.view(np.uint8), offset=(offset[0], offset[1]), turns=())


def grown(frame: Frame, margin: int, image: Pixels, offset: tuple[int, int] = (0, 0)) -> Frame:
    """Larger by a margin on each side, with another picture."""
    size = frame.size[0] + 2 * margin, frame.size[1] + 2 * margin
    frame = replace(frame, body=frame.body or frame.bounds)
    return replace(_moved(frame, (1, 1), (margin, margin), size), image=image, offset=offset)


def outlined(frame: Frame, color: Rgba, width: int, corners: bool) -> Frame:
    """Larger by `width` on each side, with a line around the art at every baked angle."""
    return replace(
        grown(frame, width, layers.outlined(frame.trimmed, color, width, corners), frame.bounds[:2]),
        turns=tuple(outlined(turn, color, width, corners) for turn in frame.turns),
    )


def stacked_size(frames: Sequence[Frame]) -> tuple[int, int]:
    ends = [(x + frame.size[0], y + frame.size[1]) for frame, (x, y) in zip(frames, _corners(frames), strict=True)]
    return max(x for x, _ in ends), max(y for _, y in ends)


def stacked(frames: Sequence[Frame]) -> Frame:
    """The first frame with the others over it, on their pivots. It has all their boxes, and no baked angles."""
    width, height = stacked_size(frames)
    canvas = np.zeros((height, width, 4), np.uint8)
    moved = []
    for frame, (x, y) in zip(frames, _corners(frames), strict=True):
        layers.lay_over(canvas, frame.image, x + frame.offset[0], y + frame.offset[1])
        moved.append(_moved(frame, (1, 1), (x, y), (width, height)))
    boxes = {name: box for frame in reversed(moved) for name, box in frame.boxes.items()}
    return replace(moved[0], image=canvas, offset=(0, 0), boxes=boxes, turns=(), body=None)


def _corners(frames: Sequence[Frame]) -> list[tuple[int, int]]:
    """Where the stage would put each frame's top left for sprites at one place, counted from the least."""
    xs, ys = ([math.floor(0.5 - frame.pivot[axis]) for frame in frames] for axis in (0, 1))
    return [(x - min(xs), y - min(ys)) for x, y in zip(xs, ys, strict=True)]


def baked(frames: Sequence[Frame], angles: int) -> list[Frame]:
    """The frames with that many evenly spaced angles each, in place of any that they had."""
    if angles > 1:
        sides = [math.ceil(math.hypot(*frame.bounds[2:])) for frame in frames]
        check_sizes([(side, side) for side in sides], f"a bake of {angles:,} angles", angles)
    return [replace(frame, turns=_turns(frame, angles)) if frame.turns or angles > 1 else frame for frame in frames]


def _turns(frame: Frame, angles: int) -> tuple[Frame, ...]:
    left, top = frame.bounds[:2]
    turner: Callable[[], Turner] = cache(lambda: Turner(frame.trimmed, (frame.pivot[0] - left, frame.pivot[1] - top)))
    # Keys count in 90 / `angles` degrees. Only the first quadrant is sampled; the rest are exact turns of it.
    made = {0: Frame(frame.trimmed, (left, top), frame.size, frame.pivot)}
    for step in range(4 * angles):
        if step - angles in made:
            made[step] = _quarter_turned(made[step - angles])
        elif 0 < step < angles and step % math.gcd(4, angles) == 0:
            made[step] = made[0] if frame.empty else _turned(turner(), step * 90 / angles)
    return tuple(made[step] for step in range(4, 4 * angles, 4))


def _turned(turner: Turner, degrees: float) -> Frame:
    image, pivot = turner.at(degrees)
    return Frame(image, (0, 0), (image.shape[1], len(image)), pivot)


def _quarter_turned(frame: Frame) -> Frame:
    (width, height), (left, top), (x, y) = frame.size, frame.offset, frame.pivot
    return Frame(quarter_turned(frame.image), (height - top - len(frame.image), left), (height, width), (height - y, x))


def _moved(frame: Frame, scale: Point, shift: Point, size: tuple[int, int]) -> Frame:
    """The frame at a new size, with its pivot, boxes and border scaled, then shifted."""
    pivot = frame.pivot[0] * scale[0] + shift[0], frame.pivot[1] * scale[1] + shift[1]
    boxes = {name: _moved_box(box, scale, shift) for name, box in frame.boxes.items()}
    border = None
    if frame.border:
        left, top, right, bottom = frame.border
        centre = left, top, frame.size[0] - left - right, frame.size[1] - top - bottom
        border = border_around(_moved_box(centre, scale, shift), size)
    body = frame.body and _moved_box(frame.body, scale, shift)
    return replace(frame, size=size, pivot=pivot, boxes=boxes, border=border, body=body)


def _moved_box(box: Box, scale: Point, shift: Point) -> Box:
    (x, y, width, height), (across, down) = box, scale
    left, top = min(x * across, (x + width) * across), min(y * down, (y + height) * down)
    return left + shift[0], top + shift[1], width * abs(across), height * abs(down)
