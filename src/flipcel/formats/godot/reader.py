"""The animations of a resource (.tres) or a scene (.tscn): its `SpriteFrames`, then its `AnimationPlayer`s."""

from collections.abc import Iterator
from dataclasses import replace

from flipcel.errors import FlipcelError
from flipcel.formats.common.numbered import distinct
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.godot.players import Players
from flipcel.formats.godot.text import Project, Resources, parse
from flipcel.formats.godot.textures import Textures
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import to_flicks

_ONCE, _PINGPONG = 0, 2
_SHAPE = [{"frames": [(str, {"duration": float})], "speed": float}]


def read(source: Source, options: Options) -> Sheet:
    """Open every animation in the file."""
    atlas, project, file = AtlasReader(source, options), Project(), parse(source)
    textures = Textures(atlas.pages, project)
    with parsing("the file"):
        clips = list(_sprite_frames(atlas, project, textures, file))
    count = atlas.count
    try:
        with parsing("an AnimationPlayer"):
            clips += list(Players(atlas, project, textures, file).clips())
    except FlipcelError:
        # Beside a SpriteFrames a player animates effects, whose textures are often generated or not in the pack.
        if not clips:
            raise
        atlas.keep_first(count)
    if not clips:
        raise FlipcelError(
            "it has no SpriteFrames with frames, and no AnimationPlayer that keys a sprite's frame; "
            "open the .tres or .tscn that holds the sprite and its animations"
        )
    atlas.pages.sources += project.files
    names = distinct(str(clip.name) for clip in clips)
    return atlas.sheet([replace(clip, name=name) for clip, name in zip(clips, names, strict=True)])


def _sprite_frames(atlas: AtlasReader, project: Project, textures: Textures, file: Resources) -> Iterator[Clip]:
    """Each place in each animation is a frame."""
    keys = [key for key, section in file.sections.items() if section.type == "SpriteFrames"]
    found = [
        (holder, section.get("animations", []))
        for holder, section in dict.fromkeys(project.resolve(file, key) for key in keys)
    ]
    with parsing("a SpriteFrames", [animations for _, animations in found], [_SHAPE]):
        playable = [(holder, each) for holder, animations in found for each in animations if each["frames"]]
        names = distinct(str(each["name"]) for _, each in playable)
        for name, (holder, animation) in zip(names, playable, strict=True):
            first, flicks = atlas.count, []
            for place, step in enumerate(animation["frames"]):
                step = step if isinstance(step, dict) else {"texture": step}
                seconds = step.get("duration", 1) / (animation.get("speed", 5) or 10)
                own_name, page, rect, trim = textures.get(holder, step["texture"])
                atlas.add(own_name or f"{name}_{place}", page, rect, 0, trim, None, seconds)
                flicks.append(to_flicks(seconds))
            loop = animation.get("loop", True)
            direction, repeat = "pingpong" if loop == _PINGPONG else "forward", 1 if loop == _ONCE else None
            yield Clip(name, list(range(first, atlas.count)), tuple(flicks), direction, repeat)
