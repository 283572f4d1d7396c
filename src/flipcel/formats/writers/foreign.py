"""Fitting a sheet into another program's atlas format, and what gets left out."""

from collections.abc import Callable

from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import Point


def centre(frame: Frame) -> Point:
    """The pivot that goes without saying."""
    return frame.size[0] / 2, frame.size[1] / 2


def declared_first(sheet: Sheet) -> list[Clip]:
    """Other formats have no inferred clips, so their first must be the default one."""
    return sorted(sheet.clips.values(), key=lambda clip: clip.inferred)


def _repeats_a_name(sheet: Sheet) -> bool:
    names = [frame.name for frame in sheet if frame.name is not None]
    return len(set(names)) < len(names)


_FEATURES: dict[str, Callable[[Sheet], bool]] = {
    "clips": lambda sheet: any(not clip.inferred for clip in sheet.clips.values()),
    "frame durations": lambda sheet: any(frame.duration for frame in sheet),
    "pivots": lambda sheet: any(frame.pivot != centre(frame) for frame in sheet),
    "boxes": lambda sheet: any(frame.boxes for frame in sheet),
    "nine-slice borders": lambda sheet: any(frame.border for frame in sheet),
    "marks": lambda sheet: any(clip.marks for clip in sheet.clips.values()),
    "clip offsets": lambda sheet: any(any(offset) for clip in sheet.clips.values() for offset in clip.offsets),
    "notes": lambda sheet: any([sheet.data, *(frame.data for frame in sheet), *(c.data for c in sheet.clips.values())]),
    "baked angles": lambda sheet: sheet.angles > 1,
    "repeated frame names": _repeats_a_name,
}


def all_but(sheet: Sheet, *held: str) -> list[str]:
    """The features that the sheet uses, other than those that the format holds."""
    return [name for name, uses in _FEATURES.items() if name not in held and uses(sheet)]
