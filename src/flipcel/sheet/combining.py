"""One sheet from several: side by side, or in layers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

from flipcel.errors import FlipcelError
from flipcel.sheet import reshaping
from flipcel.sheet.clip import Clip
from flipcel.sheet.frame import Frame
from flipcel.sheet.slicing import Slicing


class Part(Protocol):
    """What combining needs of a `Sheet`, which stands on this module."""

    frames: Sequence[Frame]
    slicing: Slicing | None
    sources: tuple[Path, ...]
    data: Mapping[str, Any]

    @property
    def angles(self) -> int: ...
    @property
    def rows(self) -> Sequence[Sequence[int]]: ...
    @property
    def clips(self) -> Mapping[str, Clip]: ...
    @property
    def default_clip(self) -> Clip: ...
    @property
    def from_frames(self) -> Callable[..., Self]: ...


AnySheet = TypeVar("AnySheet", bound=Part)


def join(parts: Mapping[str, AnySheet], kind: type[AnySheet]) -> AnySheet:
    """See `Sheet.join`."""
    if not isinstance(parts, Mapping) or not all(isinstance(name, str) for name in parts):
        raise FlipcelError(f"join takes sheets by clip name, like {{'idle': a, 'run': b}}, not {parts!r:.60}")
    named = _checked(parts, kind)
    return chain([(sheet, [replace(sheet.default_clip, name=name, inferred=False)]) for name, sheet in named])


def chain(parts: Sequence[tuple[AnySheet, Iterable[Clip]]]) -> AnySheet:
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


def stack(layers: Iterable[AnySheet], kind: type[AnySheet]) -> AnySheet:
    """See `Sheet.stack`."""
    if isinstance(layers, (kind, Mapping)) or not isinstance(layers, Iterable):
        raise FlipcelError(f"stack takes a list of sheets, the lowest first, not {layers!r:.60}")
    sheets = [sheet for _, sheet in _checked(dict(enumerate(layers)), kind)]
    first = sheets[0]
    for place, sheet in enumerate(sheets):
        if (count := len(sheet.frames)) != (wanted := len(first.frames)):
            raise FlipcelError(
                f"layer {place}, {sheet!r}, has {count} frames, but layer 0 has {wanted}; cut all layers alike"
            )
    columns = list(zip(*(sheet.frames for sheet in sheets), strict=True))
    reshaping.check_sizes([reshaping.stacked_size(column) for column in columns], "the layered art")
    frames = reshaping.baked([reshaping.stacked(column) for column in columns], max(sheet.angles for sheet in sheets))
    stacked = _made_of(sheets, frames, first.clips.values(), first.rows)
    stacked.slicing = first.slicing
    return stacked


def _checked(parts: Mapping[Any, Any], kind: type[AnySheet]) -> Iterable[tuple[Any, AnySheet]]:
    if not parts:
        raise FlipcelError("got no sheets; give at least one")
    for name, part in parts.items():
        if not isinstance(part, kind):
            raise FlipcelError(f"part {name!r} is {part!r:.60}, not a Sheet; open files with fc.load")
    return parts.items()


def _made_of(
    sheets: Sequence[AnySheet], frames: Sequence[Frame], clips: Iterable[Clip], rows: Sequence[Sequence[int]]
) -> AnySheet:
    data = {key: value for sheet in reversed(sheets) for key, value in sheet.data.items()}
    sources = [path for sheet in sheets for path in sheet.sources]
    return sheets[0].from_frames(frames, clips, rows=rows, sources=sources, data=data)
