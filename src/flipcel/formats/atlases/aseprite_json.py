"""The tags, slices and notes under `meta` in Aseprite's JSON."""

from typing import Any

from flipcel.arguments import numbers, pair
from flipcel.formats.common.tagged import Markup, Notes, Slice, SliceKey, Tag
from flipcel.sheet.frame import Box

_BOX = dict.fromkeys("xywh", float)
_KEY = {"frame": float, "bounds": _BOX, "center": _BOX, "pivot": _BOX}
META_SHAPE = {
    "frameTags": [{"from": float, "to": float, "direction": str, "repeat": (str, float)}],
    "slices": [{"keys": [_KEY]}],
    "layers": [{"cels": [{"frame": float}]}],
}


def read_markup(meta: Any) -> Markup:
    """All that `meta` says of the frames."""
    markup = Markup()
    for tag in meta.get("frameTags") or ():
        direction, repeat = tag.get("direction", "forward"), int(tag.get("repeat") or 0)
        markup.tags.append(Tag(str(tag["name"]), int(tag["from"]), int(tag["to"]), direction, repeat, _notes(tag)))
    for each in meta.get("slices") or ():
        keys = sorted(map(_slice_key, each.get("keys", ())), key=lambda key: key.frame)
        markup.slices.append(Slice(str(each["name"]), keys, _notes(each)))
    for layer in meta.get("layers") or ():
        markup.layers.append((str(layer["name"]), _notes(layer)))
        for cel in layer.get("cels", ()):
            markup.cels[int(cel["frame"])][str(layer["name"])] = _notes(cel)
    return markup


def _slice_key(key: Any) -> SliceKey:
    pivot = pair([key["pivot"][axis] for axis in "xy"], "a slice's pivot") if "pivot" in key else None
    return SliceKey(int(key["frame"]), _box(key["bounds"]), pivot, _box(key["center"]) if "center" in key else None)


def _box(entry: Any) -> Box:
    x, y, width, height = numbers([entry[side] for side in "xywh"], "a slice's bounds", 4)
    return x, y, width, height


def _notes(owner: Any) -> Notes:
    names = {"data": "text", "color": "color", "properties": "properties"}
    return {ours: owner[theirs] for theirs, ours in names.items() if theirs in owner}
