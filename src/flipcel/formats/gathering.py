"""One sheet from the many inputs of a pack."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError, naming
from flipcel.files import PathLike
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.numbered import distinct, numbered_clips, numbered_runs
from flipcel.formats.common.source import CUTS, Source
from flipcel.formats.folder_files import pictures_in
from flipcel.formats.images.bare import without_size
from flipcel.formats.loading import load
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.combining import chain

_FOR_BARE_IMAGES = (*CUTS, "margin", "spacing", "order")


def gather(
    inputs: Sheet | PathLike | Iterable[Sheet | PathLike],
    detect: bool = False,
    progress: Callable[[int, int], None] | None = None,
    **options: object,
) -> Sheet:
    """All the inputs' frames and clips, in order. Bare images are cut only by `load`'s `options`, or to `detect`."""
    given = [inputs] if isinstance(inputs, Sheet | str) or not isinstance(inputs, Iterable) else list(inputs)
    if not given:
        raise FlipcelError("there is nothing to pack; give at least one sheet or file")
    sliced = detect or any(name in options for name in CUTS)
    sheets = []
    for each in given:
        sheets.append(each if isinstance(each, Sheet) else _opened(each, sliced, options, alone=len(given) == 1))
        if progress:
            progress(len(sheets), len(given))
    return sheets[0] if len(sheets) == 1 else _merged(sheets, sliced)


def _opened(path: PathLike, sliced: bool, options: dict[str, Any], alone: bool) -> Sheet:
    if not isinstance(path, str | os.PathLike):
        raise FlipcelError(f"{path!r:.60} is neither a Sheet nor a path; make a sheet of pictures with fc.Sheet")
    if not _is_bare(path):
        kept = {name: value for name, value in options.items() if alone or name not in _FOR_BARE_IMAGES}
        return load(path, **kept)
    if not sliced:
        options = {**options, "grid": (1, 1)}
    sheet = load(path, **{name: value for name, value in options.items() if alone or name != "layers"})
    return _named(sheet, "image") if len(sheet) == 1 else sheet


def _is_bare(path: PathLike) -> bool:
    """Whether it is a still image, or a folder of them."""
    if str(path).lower().startswith("data:"):
        return kind_of(Source.from_url(str(path))) == "still"
    with naming(path):
        is_folder = os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises on some bad names.
        file = _first_picture(Path(path)) if is_folder else Path(path)
        return kind_of(Source.at(file)) == "still"


def _first_picture(folder: Path) -> Path:
    pictures, others = pictures_in(folder)
    if others:
        listed = ", ".join(others[:3]) + f" and {len(others) - 3} more" * (len(others) > 3)
        warnings.warn(f"{folder}: left out {listed}; name such files as inputs to pack them too", stacklevel=2)
    return folder / pictures[0]


def _merged(sheets: Sequence[Sheet], sliced: bool) -> Sheet:
    """Frames without names are named after their input, and so are all its clips if one of their names clashes."""
    stems = [sheet.sources[0].stem if sheet.sources else f"sheet{place}" for place, sheet in enumerate(sheets)]
    sheets = [_named(sheet, stem) for sheet, stem in zip(sheets, stems, strict=True)]
    _refuse_shared_names(sheets, stems)
    numbered = numbered_runs(sheet[0].name if len(sheet) == 1 else None for sheet in sheets)
    in_runs = {place for run in numbered.values() for place in run}
    # Among strips, a picture of one frame is an action too.
    among_strips = sliced and any(len(sheet) > 1 and sheet.slicing for sheet in sheets)
    clips = [
        _clips_of(sheet, stems[place], among_strips and place not in in_runs) for place, sheet in enumerate(sheets)
    ]
    uses = Counter(clip.name for own in clips for clip in own)
    wanted: list[str] = []
    for stem, own in zip(stems, clips, strict=True):
        prefix = f"{stem}/" if any(uses[clip.name] > 1 for clip in own) else ""
        wanted += [f"{prefix}{clip.name}" for clip in own]
    names = distinct(wanted)
    renamed = [[replace(clip, name=next(names)) for clip in own] for own in clips]
    merged = chain(list(zip(sheets, renamed, strict=True)))
    singles = [frame.name if len(sheet) == 1 else None for sheet in sheets for frame in sheet]
    every_clip = [*merged.clips.values(), *numbered_clips(merged.frames, singles)]
    return Sheet.from_frames(merged.frames, every_clip, rows=merged.rows, sources=merged.sources, data=merged.data)


def _named(sheet: Sheet, stem: str) -> Sheet:
    """A lone frame takes its file's name, and several are numbered."""
    lone = sheet.sources[0].name if sheet.sources else stem
    names = [lone] if len(sheet) == 1 else [f"{stem}_{number}" for number in range(len(sheet))]
    frames = [
        frame if frame.name is not None else replace(frame, name=name) for frame, name in zip(sheet, names, strict=True)
    ]
    return sheet.with_frames(frames)


def _clips_of(sheet: Sheet, stem: str, even_one_frame: bool) -> list[Clip]:
    """An input that is one nameless animation, as a strip or a GIF is, lends it its name."""
    if (len(sheet) > 1 or even_one_frame) and list(sheet.clips) in ([], ["row0"], ["default"]):
        return [replace(sheet.default_clip, name=without_size(stem))]
    return list(sheet.clips.values())


def _refuse_shared_names(sheets: Sequence[Sheet], stems: Sequence[str]) -> None:
    owners: dict[str | None, int] = {}
    for place, sheet in enumerate(sheets):
        for frame in sheet:
            if (earlier := owners.setdefault(frame.name, place)) != place:
                first, second = ([*sheets[each].sources, stems[each]][0] for each in (earlier, place))
                raise FlipcelError(
                    f"{first} and {second} both have a frame named {frame.name!r}; rename one, or pack them apart"
                )
