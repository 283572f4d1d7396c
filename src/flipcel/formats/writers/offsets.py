"""Baking clips' offsets into their frames, for formats that can place a trimmed picture but have no offsets."""

import math
from dataclasses import replace

from flipcel.errors import check_size
from flipcel.formats.writers.foreign import declared_first
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import offsets_of

Step = tuple[int, int]


def with_offsets_baked(sheet: Sheet, has_clips: bool) -> Sheet:
    """The sheet with its art moved within the frames. What could not be baked stays in the clips' offsets.

    A frame takes the offset of its first use. Another use gets a copy of it, if the format `has_clips` to play one.
    """
    if not any(any(offset) for clip in sheet.clips.values() for offset in clip.offsets):
        return sheet
    steps: dict[int, Step] = {}
    copies: dict[tuple[int, Step], int] = {}
    clips: dict[str | None, Clip] = {}
    for clip in declared_first(sheet):
        numbers, rest = [], []
        for number, (x, y) in zip(clip.frames, offsets_of(clip), strict=True):
            # A nine-slice's border is measured from the frame's edges, so its art cannot move.
            wanted = (0, 0) if sheet[number].border else (math.floor(x + 0.5), math.floor(y + 0.5))
            step = steps.setdefault(number, wanted)
            if has_clips and step != wanted and not clip.inferred:
                number, step = copies.setdefault((number, wanted), len(sheet) + len(copies)), wanted
            numbers.append(number)
            rest.append((0, 0) if clip.inferred else (x - step[0], y - step[1]))
        clips[clip.name] = replace(clip, frames=numbers, offsets=tuple(rest))
    moves = [(frame, steps.get(number, (0, 0))) for number, frame in enumerate(sheet)]
    moves += [(replace(sheet[number], name=None), step) for number, step in copies]
    # Engines line frames up by their middles or their corners, so all grow alike, and on both sides.
    room = max(_overhang(*move, 0) for move in moves), max(_overhang(*move, 1) for move in moves)
    frames = [_moved(frame, step, room) for frame, step in moves]
    return Sheet.from_frames(frames, [clips[name] for name in sheet.clips], sources=sheet.sources, data=sheet.data)


def _overhang(frame: Frame, step: Step, axis: int) -> int:
    """How far the moved art would reach past its frame."""
    start = frame.bounds[axis] + step[axis]
    return 0 if frame.empty else max(0, -start, start + frame.bounds[axis + 2] - frame.size[axis])


def _moved(frame: Frame, step: Step, room: Step) -> Frame:
    if frame.border:
        return frame
    size = frame.size[0] + 2 * room[0], frame.size[1] + 2 * room[1]
    check_size(*size, "a frame, with room for its clips' offsets,")
    across, down = step[0] + room[0], step[1] + room[1]
    offset = frame.offset if frame.empty else (frame.bounds[0] + across, frame.bounds[1] + down)
    return replace(
        frame,
        image=frame.image if frame.empty else frame.trimmed,
        offset=offset,
        size=size,
        pivot=(frame.pivot[0] + room[0], frame.pivot[1] + room[1]),
        boxes={name: (x + across, y + down, w, h) for name, (x, y, w, h) in frame.boxes.items()},
    )
