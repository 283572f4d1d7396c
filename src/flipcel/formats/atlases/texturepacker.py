"""TexturePacker's JSON hash and array, and the dialects of PixiJS, Phaser and Aseprite."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flipcel.arguments import numbers, pair
from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.atlases.native import restore
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.regions import POLYGONS, Atlas
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.common.tagged import Markup, Notes, Slice, SliceKey, Tag
from flipcel.pixels import Pixels
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.frame import Box
from flipcel.sheet.time import DEFAULT_FLICKS, to_flicks


def read(source: Source, options: Options) -> Sheet:
    """Open a JSON atlas, with the packs that it is related to."""
    atlas = Atlas(source, options)
    packs = _read_packs(atlas, source)
    meta = packs[0].get("meta", {})
    if "flipcel" in meta:
        return restore(atlas, meta["flipcel"])
    markup = _markup(meta)
    clips = _clips(atlas, packs, markup)
    scale = float(meta.get("scale") or 1)
    data = {**markup.data(), **({"scale": scale} if 0 < scale < 1e9 and scale != 1 else {})}
    return atlas.sheet(clips, data, lambda number: markup.marked(atlas.frame(number), number))


def _read_packs(atlas: Atlas, source: Source) -> list[Any]:
    """Packs list each other, so each is read once."""
    packs, seen = [(source.path, _read_pack(atlas, source))], set[Path]()
    for owner, pack in packs:
        for name in pack.get("meta", {}).get("related_multi_packs") or ():
            path = find_companion(name, owner)
            seen = seen or {Path(source.path or "").resolve()}
            if path.resolve() not in seen:
                seen.add(path.resolve())
                atlas.sources.append(path)
                with naming(path):
                    packs.append((path, _read_pack(atlas, Source(read_bytes(path), path))))
    return [pack for _, pack in packs]


def _read_pack(atlas: Atlas, source: Source) -> Any:
    with parsing("the JSON"):
        pack = json.loads(source.text)
    if not isinstance(pack, dict) or not {"frames", "textures"} & pack.keys():
        raise FlipcelError("this JSON has no 'frames', so it is not an atlas; export as JSON hash or JSON array")
    textures = pack["textures"] if "textures" in pack else [{**pack.get("meta", {}), "frames": pack["frames"]}]
    for texture in textures:
        page = atlas.page(texture.get("image") or "", alone=len(textures) == 1, owner=source.path)
        frames = texture["frames"]
        hashed = isinstance(frames, dict)
        _add_frames(atlas, page, frames.items() if hashed else ((each.get("filename"), each) for each in frames))
    return pack


def _add_frames(atlas: Atlas, page: Pixels, entries: Iterable[tuple[Any, Any]]) -> None:
    name = None
    with parsing(lambda: f"frame {name!r}"):
        for name, entry in entries:
            rect, inner = entry["frame"], entry.get("spriteSourceSize")
            x, y, width, height = rect["x"], rect["y"], rect["w"], rect["h"]
            if "triangles" in entry:
                raise FlipcelError(f"frame {name!r} {POLYGONS}")
            duration = entry.get("duration")
            if duration and inner and width - inner["w"] == height - inner["h"] > 0:
                padding = (width - inner["w"]) // 2  # Aseprite counts its inner padding as part of the frame.
                x, y, width, height = x + padding, y + padding, inner["w"], inner["h"]
            full = entry.get("sourceSize") if inner and entry.get("trimmed", True) else None
            trim = (inner["x"], inner["y"], full["w"], full["h"]) if full else (0, 0, width, height)
            pivot = entry.get("anchor") or entry.get("pivot")
            atlas.add(
                name if name is None else str(name),
                page,
                (x, y, width, height),
                1 if entry.get("rotated") else 0,
                trim,
                pivot and (float(pivot["x"]) * trim[2], float(pivot["y"]) * trim[3]),
                duration and duration / 1000,
            )
            if edges := entry.get("borders"):
                left, top, right, bottom = (edges[side] for side in ("left", "top", "right", "bottom"))
                atlas.add_centre((left, top, trim[2] - left - right, trim[3] - top - bottom))
            elif "scale9Borders" in entry and entry.get("scale9Enabled", True):
                atlas.add_centre([entry["scale9Borders"][side] for side in "xywh"])


def _clips(atlas: Atlas, packs: list[Any], markup: Markup) -> list[Clip]:
    animations = {name: run for pack in packs for name, run in (pack.get("animations") or {}).items() if run}
    if not (animations or markup.tags or markup.slices):
        return []
    flicks = [to_flicks(region[-1]) if region[-1] else DEFAULT_FLICKS for region in atlas.regions]
    by_name = {region[0]: number for number, region in enumerate(atlas.regions)}
    clips = markup.clips(flicks)
    for name, run in animations.items():
        if missing := [each for each in run if each not in by_name]:
            raise FlipcelError(f"animation {name!r} names a missing frame, {missing[0]!r}; export the atlas again")
        frames = [by_name[each] for each in run]
        clips.append(Clip(name, frames, tuple(flicks[number] for number in frames)))
    return clips


def _markup(meta: Any) -> Markup:
    markup = Markup()
    for tag in meta.get("frameTags") or ():
        direction, repeat = tag.get("direction", "forward"), int(tag.get("repeat") or 0)
        markup.tags.append(Tag(str(tag["name"]), int(tag["from"]), int(tag["to"]), direction, repeat, _notes(tag)))
    for each in meta.get("slices") or ():
        keys = sorted(map(_slice_key, each["keys"]), key=lambda key: key.frame)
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
