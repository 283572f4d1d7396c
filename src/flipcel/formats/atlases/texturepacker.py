"""TexturePacker's JSON hash and array, and the dialects of PixiJS, Phaser and Aseprite."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError, naming
from flipcel.formats.atlases import aseprite_tags, native
from flipcel.formats.atlases.aseprite_json import META_SHAPE, read_markup
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.common.tagged import Markup
from flipcel.pixels import Pixels
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.time import DEFAULT_FLICKS, to_flicks

_BOX = dict.fromkeys("xywh", float)
_FRAME_SHAPE = {
    **dict.fromkeys(["frame", "spriteSourceSize", "sourceSize", "scale9Borders", "anchor", "pivot"], _BOX),
    "borders": {str: float},
    "duration": float,
    "verticesUV": [[float]],
    "triangles": [[float]],
}
PAGE_SHAPE = {"image": str, "size": dict.fromkeys("wh", (float, str))}
_FRAMES_SHAPE = {str: dict}, [dict]
_SHAPE = {
    "frames": _FRAMES_SHAPE,
    "textures": [{**PAGE_SHAPE, "frames": _FRAMES_SHAPE}],
    "animations": {str: [(str, float)]},
    "meta": {**PAGE_SHAPE, **META_SHAPE, "scale": (str, float), "related_multi_packs": [str]},
}


def read(source: Source, options: Options) -> Sheet:
    """Open a JSON atlas, with the packs that it is related to."""
    atlas = AtlasReader(source, options)
    packs = _read_packs(atlas, source)
    meta = packs[0].get("meta", {})
    if "flipcel" in meta:
        return native.restore(atlas, meta["flipcel"])
    with parsing("the JSON", packs[0], _SHAPE):
        markup, scale = read_markup(meta), float(meta.get("scale") or 1)
    matches = None
    if (markup.tags or markup.slices) and re.search("aseprite|libresprite", str(meta.get("app")), re.IGNORECASE):
        matches = aseprite_tags.match(markup, atlas.names())

    def frame(number: int) -> Frame:
        own, place = matches.origins.get(number, (Markup(), 0)) if matches else (markup, number)
        return own.marked(atlas.frame(number), place)

    data = {**markup.data(), **({"scale": scale} if 0 < scale < 1e9 and scale != 1 else {})}
    return atlas.sheet(_clips(atlas, packs, markup, matches), data, frame)


def page_of(atlas: AtlasReader, entry: Any, alone: bool, owner: Path | None = None) -> Pixels:
    """The page that an entry of PAGE_SHAPE describes."""
    size = entry["size"] if isinstance(entry.get("size"), dict) else {}
    stated = float(size.get("w") or 0), float(size.get("h") or 0)
    return atlas.pages.named(entry.get("image") or "", alone=alone, owner=owner, size=stated)


def _read_packs(atlas: AtlasReader, source: Source) -> list[Any]:
    """Packs list each other, so each is read once."""
    packs = [(source.path, _read_pack(atlas, source))]
    seen = {source.path.resolve()} if source.path else set()
    for owner, pack in packs:
        with parsing("the JSON", pack, _SHAPE):
            related = [name.strip() for name in pack.get("meta", {}).get("related_multi_packs") or ()]
        for name in related:
            path = find_companion(name, owner)
            if path.resolve() not in seen:
                seen.add(path.resolve())
                atlas.pages.sources.append(path)
                with naming(path):
                    packs.append((path, _read_pack(atlas, Source.at(path))))
    return [pack for _, pack in packs]


def _read_pack(atlas: AtlasReader, source: Source) -> Any:
    pack = source.json
    with parsing("the JSON", pack, _SHAPE):
        textures = pack["textures"] if "textures" in pack else [{**pack.get("meta", {}), "frames": pack["frames"]}]
        for texture in textures:
            page, frames = page_of(atlas, texture, len(textures) == 1, source.path), texture["frames"]
            if not isinstance(frames, dict):
                entries: Iterable[tuple[Any, Any]] = [(None, entry) for entry in frames]
            elif "textures" in pack or source.text.count('"frame"') <= len(frames):
                entries = frames.items()
            else:
                entries = _with_repeated_keys(source.text)
            _add_frames(atlas, page, entries)
    return pack


def _with_repeated_keys(text: str) -> list[tuple[str, Any]]:
    """The entries of `frames`. Aseprite gives many frames one key if its format for names has no number in it."""

    class Entries(dict[str, Any]):
        def __init__(self, pairs: list[tuple[str, Any]]) -> None:
            super().__init__(pairs)
            self.pairs = pairs

    frames: Entries = json.loads(text, strict=False, object_pairs_hook=Entries)["frames"]
    return frames.pairs


def _add_frames(atlas: AtlasReader, page: Pixels, entries: Iterable[tuple[Any, Any]]) -> None:
    name = entry = None
    with parsing(lambda: f"frame {name!r}", lambda: entry, _FRAME_SHAPE):
        for key, entry in entries:
            name = entry.get("filename", key)
            rect, inner = entry["frame"], entry.get("spriteSourceSize")
            x, y, width, height = rect["x"], rect["y"], rect["w"], rect["h"]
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
            if "triangles" in entry:
                atlas.add_mesh(entry["verticesUV"], [corner for each in entry["triangles"] for corner in each])
            if edges := entry.get("borders"):
                left, top, right, bottom = (edges[side] for side in ("left", "top", "right", "bottom"))
                atlas.add_centre((left, top, trim[2] - left - right, trim[3] - top - bottom))
            elif "scale9Borders" in entry and entry.get("scale9Enabled", True):
                atlas.add_centre([entry["scale9Borders"][side] for side in "xywh"])


def _clips(atlas: AtlasReader, packs: list[Any], markup: Markup, matches: aseprite_tags.Matches | None) -> list[Clip]:
    if not (markup.tags or markup.slices or any(pack.get("animations") for pack in packs)):
        return []
    flicks = [to_flicks(seconds) if seconds else DEFAULT_FLICKS for seconds in atlas.durations()]
    by_name = {name: number for number, name in enumerate(atlas.names())}
    clips = markup.clips(flicks, matches.clips if matches else None)
    with parsing("its list of animations", packs, [_SHAPE]):
        animations = {name: run for pack in packs for name, run in (pack.get("animations") or {}).items() if run}
        for name, run in animations.items():
            if missing := [each for each in run if each not in by_name]:
                raise FlipcelError(f"animation {name!r} names a missing frame, {missing[0]!r}; export the atlas again")
            frames = [by_name[each] for each in run]
            clips.append(Clip(name, frames, tuple(flicks[number] for number in frames)))
    return clips
