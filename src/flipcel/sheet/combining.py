"""One sheet from several: side by side, or in layers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.sheet import reshaping
from flipcel.sheet.clip import Clip
from flipcel.sheet.frame import Frame
from flipcel.sheet.sheet import Sheet


def join(parts: Mapping[str, Sheet]) -> Sheet:
    """See `Sheet.join`."""
    if not isinstance(parts, Mapping) or not all(isinstance(name, str) for name in parts):
        raise FlipcelError(f"join takes sheets by clip name, like {{'idle': a, 'run': b}}, not {parts!r:.60}")
    return chain([(sheet, [replace(sheet.default_clip, name=name, inferred=False)]) for name, sheet in _checked(parts)])


def chain(parts: Sequence[tuple[Sheet, Iterable[Clip]]]) -> Sheet:
    """Each sheet's frames and rows in turn, with the clips given for it. All get the most angles that any has."""
    angles = max(sheet.angles for sheet, _ in parts)
    frames: list[Frame] = []
    clips: list[Clip] = []
    rows: list[list[int]] = []
    for sheet, own in parts:
        rows += [[len(frames) + number for number in row] for row in sheet.rows]
        clips += [replace(clip, frames=[len(frames) + number for number in clip.frames]) for clip in own]
        frames += sheet.frames if sheet.angles == angles else reshaping.baked(sheet.frames, angles)
    return _made_of([sheet for sheet, _ in parts], frames, clips, rows)


def stack(layers: Iterable[Sheet]) -> Sheet:
    """See `Sheet.stack`."""
    if isinstance(layers, Sheet | Mapping) or not isinstance(layers, Iterable):
        raise FlipcelError(f"stack takes a list of sheets, the lowest first, not {layers!r:.60}")
    sheets = [sheet for _, sheet in _checked(dict(enumerate(layers)))]
    first = sheets[0]
    for place, sheet in enumerate(sheets):
        if len(sheet) != len(first):
            raise FlipcelError(
                f"layer {place}, {sheet!r}, has {len(sheet)} frames, but layer 0 has {len(first)}; cut all layers alike"
            )
    columns = list(zip(*sheets, strict=True))
    reshaping.check_sizes([reshaping.stacked_size(column) for column in columns], "the layered art")
    frames = reshaping.baked([reshaping.stacked(column) for column in columns], max(sheet.angles for sheet in sheets))
    stacked = _made_of(sheets, frames, first.clips.values(), first.rows)
    stacked.slicing = first.slicing
    return stacked


def _checked(parts: Mapping[Any, Any]) -> Iterable[tuple[Any, Sheet]]:
    if not parts:
        raise FlipcelError("got no sheets; give at least one")
    for name, part in parts.items():
        if not isinstance(part, Sheet):
            raise FlipcelError(f"part {name!r} is {part!r:.60}, not a Sheet; open files with fc.load")
    return parts.items()


def _made_of(
    sheets: Sequence[Sheet], frames: Sequence[Frame], clips: Iterable[Clip], rows: Sequence[Sequence[int]]
) -> Sheet:
    data = {key: value for sheet in reversed(sheets) for key, value in sheet.data.items()}
    sources = [path for sheet in sheets for path in sheet.sources]
    return Sheet.from_frames(frames, clips, rows=rows, sources=sources, data=data)
