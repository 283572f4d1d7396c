"""Writing a Godot 4 `SpriteFrames` resource, for an `AnimatedSprite2D`."""

import json
from dataclasses import replace

from flipcel.errors import check_count
from flipcel.formats.common.numbered import distinct
from flipcel.formats.writers.foreign import all_but, declared_first
from flipcel.formats.writers.packed import Packed, Region
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS


def write(packed: Packed, name: str, images: list[str]) -> dict[str, str]:
    clips = _clips(packed.sheet)
    shown = sorted({number for clip in clips for number in clip.frames})
    sections = [f'[gd_resource type="SpriteFrames" load_steps={len(images) + len(shown) + 1} format=3]']
    # Godot resolves a path without `res://` from the resource's own folder.
    sections += [
        f'[ext_resource type="Texture2D" path={_quoted(image)} id="{page}"]' for page, image in enumerate(images, 1)
    ]
    sections += [_texture(packed.regions[number], number) for number in shown]
    sections.append(f"[resource]\nanimations = [{', '.join(map(_animation, clips))}]\n")
    return {name: "\n\n".join(sections)}


def lost(packed: Packed) -> list[str]:
    sheet = packed.sheet
    shown = {number for clip in _clips(sheet) for number in clip.frames}
    lacking = all_but(sheet, "clips", "frame durations", "repeated frame names")
    if any(number not in shown and not frame.empty for number, frame in enumerate(sheet)):
        lacking.append("frames that are in no clip")
    return lacking


def _clips(sheet: Sheet) -> list[Clip]:
    """The default clip comes first. Where that is the run of all frames, it takes Godot's own name for it."""
    clips = declared_first(sheet)
    if sheet.default_clip.name is None:
        *_, name = distinct([*sheet.clips, "default"])
        clips.insert(0, replace(sheet.default_clip, name=name))
    return clips


def _texture(region: Region, number: int) -> str:
    (left, top), (width, height), name = region.offset, region.frame.size, region.frame.name
    lines = [f'[sub_resource type="AtlasTexture" id="AtlasTexture_{number}"]']
    if name is not None:
        lines.append(f"resource_name = {_quoted(name)}")
    lines.append(f'atlas = ExtResource("{region.page + 1}")')
    lines.append(f"region = Rect2({region.x}, {region.y}, {region.width}, {region.height})")
    if region.trimmed:
        lines.append(f"margin = Rect2({left}, {top}, {width - region.width}, {height - region.height})")
    return "\n".join(lines)


def _animation(clip: Clip) -> str:
    """Godot plays forwards, once or forever, so directions and repeats are played out."""
    check_count(clip.steps, f"clip {clip.name!r}, played out,")
    unit = min(clip.flicks)
    frames = ", ".join(
        f'{{\n"duration": {clip.flicks[place] / unit},\n"texture": SubResource("AtlasTexture_{clip.frames[place]}")\n}}'
        for place in map(clip.timeline.place_of, range(clip.steps))
    )
    loop = "true" if clip.repeat is None else "false"
    return f'{{\n"frames": [{frames}],\n"loop": {loop},\n"name": &{_quoted(clip.name)},\n"speed": {FLICKS / unit}\n}}'


def _quoted(text: str | None) -> str:
    """Godot's strings take all of JSON's escapes."""
    return json.dumps(text, ensure_ascii=False)
