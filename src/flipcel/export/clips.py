"""A clip as a film."""

import math
from collections.abc import Iterator, Sequence

from flipcel.errors import check_count
from flipcel.export.film import Film, even_steps
from flipcel.export.layout import Alignment
from flipcel.sheet import Clip, Frame
from flipcel.sheet.time import DEFAULT_FLICKS, to_flicks


def is_untimed(clip: Clip) -> bool:
    """Whether nothing but the default sets the clip's speed."""
    return set(clip.flicks) == {DEFAULT_FLICKS} and not any(clip.art[number].duration for number in clip.frames)


def film_of(clip: Clip, art: Sequence[Frame], seconds: float | None = None, fps: float | None = None) -> Film:
    """One `duration` of the clip, or `seconds` of it: a shot a step, or sampled at `fps`."""
    layout, timeline = Alignment(clip, art), clip.timeline
    total = timeline.start_of(clip.steps) if seconds is None else to_flicks(seconds)
    last = math.inf if clip.repeat is None else clip.steps - 1

    def step_at(time: int) -> int:
        return int(min(timeline.step_at(time), last))

    def own_steps() -> Iterator[tuple[int, int]]:
        for step in range(count):
            yield timeline.start_of(step), total if step == count - 1 else timeline.start_of(step + 1)

    if fps is None:
        count, spans = step_at(total - 1) + 1, own_steps()
        check_count(count, "the export")
    else:
        count, spans = even_steps(total, fps)
    shots = ((layout.picture(timeline.place_of(step_at(start))), end - start) for start, end in spans)
    return Film(shots, count, layout.size, loop=clip.repeat is None)
