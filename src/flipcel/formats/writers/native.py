"""Writing flipcel's own atlas: a TexturePacker JSON hash a page, and all the rest under `meta.flipcel`."""

from collections.abc import Iterable, Iterator
from typing import Any

from flipcel.formats.atlases.native import VERSION
from flipcel.formats.common.numbered import distinct
from flipcel.formats.writers.packed import Packed, keys_for, page_name
from flipcel.formats.writers.texturepacker import OneLine, frame_entry, page_entry, to_text
from flipcel.sheet import Clip, Frame, Sheet


def write(packed: Packed, name: str, images: list[str]) -> dict[str, str]:
    sheet = packed.sheet
    keys = keys_for(sheet.frames)
    keys = list(distinct([*keys, *_turn_keys(sheet, keys)]))
    names = [page_name(name, number) for number in range(len(images))]
    scale = {"scale": str(sheet.data["scale"])} if isinstance(sheet.data.get("scale"), float) else {}
    packs: list[dict[str, Any]] = [
        {"frames": {}, "animations": {}, "meta": {"app": "flipcel", **page_entry(page, image), **scale}}
        for page, image in zip(packed.pages, images, strict=True)
    ]
    for key, region in zip(keys, packed.regions, strict=True):
        packs[region.page]["frames"][key] = frame_entry(region)
    for clip in sheet.clips.values():
        # PixiJS looks for an animation's frames on its own page only.
        if len(pages := {packed.regions[number].page for number in clip.frames}) == 1:
            packs[pages.pop()]["animations"][clip.name] = [keys[clip.frames[place]] for place in clip.timeline.places]
    if names[1:]:
        packs[0]["meta"]["related_multi_packs"] = names[1:]
    packs[0]["meta"]["flipcel"] = _sheet_record(sheet, keys)
    return dict(zip(names, map(to_text, packs), strict=True))


def lost(packed: Packed) -> list[str]:
    return []


def _turn_keys(sheet: Sheet, keys: list[str]) -> Iterator[str]:
    for key, frame in zip(keys, sheet, strict=True):
        yield from (f"{key}@{360 * step / (len(frame.turns) + 1):g}deg" for step in range(1, len(frame.turns) + 1))


def _sheet_record(sheet: Sheet, keys: list[str]) -> dict[str, Any]:
    turn_keys = iter(keys[len(sheet) :])
    record = {
        # The lowest version that holds the sheet, so that as many releases as can will open it.
        "version": VERSION if any(frame.border for frame in sheet) else 1,
        "frames": [_frame_record(frame, key, turn_keys) for frame, key in zip(sheet, keys, strict=False)],
        "clips": [_clip_record(clip) for clip in sheet.clips.values()],
    }
    rows = [list(row) for row in sheet.rows]
    is_one_row = rows == [list(range(len(sheet)))]
    return record | _filled(rows=None if is_one_row else rows, data=OneLine(sheet.data))


def _frame_record(frame: Frame, key: str, turn_keys: Iterator[str]) -> OneLine:
    return OneLine(
        key=key,
        **({} if frame.name == key else {"name": frame.name}),
        **_pivot(frame),
        **_filled(
            duration=frame.duration,
            boxes={name: _floats(box) for name, box in frame.boxes.items()},
            data=dict(frame.data),
            turns=[{"key": next(turn_keys), **_pivot(turn)} for turn in frame.turns],
        ),
    )


def _pivot(frame: Frame) -> dict[str, Any]:
    """Needed only where the entry's `anchor`, which is a fraction, does not give it back exactly."""
    exact = all(place / side * side == place for place, side in zip(frame.pivot, frame.size, strict=True))
    return {} if exact else {"pivot": _floats(frame.pivot)}


def _clip_record(clip: Clip) -> OneLine:
    return OneLine(
        name=clip.name,
        frames=list(clip.frames),
        flicks=clip.flicks,
        direction=clip.direction,
        **_filled(
            repeat=clip.repeat,
            offsets=list(map(_floats, clip.offsets)),
            marks=dict(clip.marks),
            inferred=clip.inferred,
            data=dict(clip.data),
        ),
    )


def _floats(values: Iterable[float]) -> list[float]:
    """Equal sheets give equal bytes, whether they hold 1 or 1.0."""
    return [float(value) + 0.0 for value in values]  # Adding 0.0 drops the sign of -0.0.


def _filled(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
