"""Reading `meta.flipcel`, where flipcel's own atlas keeps what TexturePacker's JSON cannot hold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from flipcel.arguments import number, numbers, pair, whole
from flipcel.errors import FlipcelError
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import parsing
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import parse_marks
from flipcel.sheet.frame import LazyFrames
from flipcel.sheet.time import to_flicks

VERSION = 2

_FRAME = {"key": str, "duration": float, "boxes": dict, "data": dict}
_CLIP = {"frames": list, "flicks": list, "direction": str, "offsets": list, "data": dict}
_SHAPE = {"frames": [{**_FRAME, "turns": [_FRAME]}], "clips": [_CLIP], "rows": [list], "data": dict}


class _FrameRecord(NamedTuple):
    """A checked frame record."""

    region: int
    fields: dict[str, Any]
    turns: Sequence["_FrameRecord"]


def restore(atlas: AtlasReader, record: object) -> Sheet:
    """The sheet that was saved, from the regions of all its pages."""
    atlas.check_pages()
    with parsing("meta.flipcel", record, _SHAPE):
        return _sheet(atlas, record)


def _sheet(atlas: AtlasReader, record: Any) -> Sheet:
    if whole(record["version"], "meta.flipcel.version", 1) > VERSION:
        raise FlipcelError(
            f"it is in version {record['version']} of flipcel's format, and this release reads up to {VERSION}; "
            "upgrade flipcel"
        )
    regions = {name: number for number, name in enumerate(atlas.names())}
    records = [_checked(each, regions) for each in record["frames"]]
    if len({len(checked.turns) for checked in records}) > 1:
        raise FlipcelError("its frames have different numbers of baked angles; save the atlas again")
    sheet = Sheet.from_frames(
        LazyFrames(len(records), lambda number: _frame(atlas, records[number])),
        [_clip(each) for each in record["clips"]],
        sources=atlas.pages.sources,
        data=dict(record.get("data", {})),
    )
    if "rows" in record:
        sheet.rows = [[sheet.frame_number(number) for number in row] for row in record["rows"]]
    return sheet


def _checked(record: Any, regions: Mapping[str | None, int]) -> _FrameRecord:
    key = record["key"]
    if key not in regions:
        raise FlipcelError(f"meta.flipcel lists the frame {key!r}, which no page has; save the atlas again")
    fields: dict[str, Any] = {}
    if "pivot" in record:
        fields["pivot"] = pair(record["pivot"], "a pivot")
    if "name" in record:
        fields["name"] = None if record["name"] is None else str(record["name"])
    if "duration" in record:
        to_flicks(number(record["duration"], "a duration"))
        fields["duration"] = record["duration"]
    if "boxes" in record:
        fields["boxes"] = {name: numbers(box, f"box {name!r}", 4) for name, box in record["boxes"].items()}
    if "data" in record:
        fields["data"] = dict(record["data"])
    turns: Sequence[_FrameRecord] = ()
    if "turns" in record:
        turns = [_checked({**each, "name": None, "turns": ()}, regions) for each in record["turns"]]
    return _FrameRecord(regions[key], fields, turns)


def _frame(atlas: AtlasReader, checked: _FrameRecord) -> Frame:
    turns = tuple(_frame(atlas, turn) for turn in checked.turns)
    return replace(atlas.frame(checked.region), **checked.fields, turns=turns)


def _wholes(values: Any, name: str) -> list[int]:
    return [value if type(value) is int else whole(value, name) for value in values]


def _clip(record: Any) -> Clip:
    return Clip(
        str(record["name"]),
        _wholes(record["frames"], "a frame number"),
        tuple(_wholes(record["flicks"], "a duration in flicks")),
        record["direction"],
        whole(record["repeat"], "repeat") if "repeat" in record else None,
        tuple(pair(offset, "an offset") for offset in record.get("offsets", ())),
        parse_marks(record.get("marks", {})),
        bool(record.get("inferred")),
        dict(record.get("data", {})),
    )
