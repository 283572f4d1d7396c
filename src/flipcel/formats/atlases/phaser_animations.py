"""Phaser's animation JSON, as its AnimationManager writes and reads it."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError, check_count, naming
from flipcel.formats.atlases import starling, texturepacker
from flipcel.formats.common.borrowing import Lenders, numbers_of
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.numbered import distinct, natural_key
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.images import still
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import to_flicks

_READERS = {"texturepacker": texturepacker.read, "starling": starling.read, "still": still.read}
_ATLASES, _IMAGES = (".json", ".xml"), (".png", ".webp", ".jpg")
_ANIMATION_SHAPE = {
    "frames": (str, [{"key": str, "duration": float}]),
    "defaultTextureKey": str,
    **dict.fromkeys(["repeat", "repeatDelay", "frameRate", "framerate", "duration"], float),
}


def read(source: Source, options: Options) -> Sheet:
    """The frames of the textures that it names, with its animations as clips. `options` are for those textures."""
    top = source.json
    listed = top if isinstance(top, list) else top.get("anims", [top])
    lenders = Lenders(source, partial(_texture, options), _ATLASES)
    clips, steps_so_far = [], 0
    find = cache(partial(_find, lenders))
    with parsing("the list of animations", listed, [_ANIMATION_SHAPE]):
        playable = [animation for animation in listed if animation["frames"]]
        textures: dict[str, dict[str, int]] = {}
        for name, animation in zip(distinct(str(each["key"]) for each in playable), playable, strict=True):
            steps, frames = animation["frames"], []
            if isinstance(steps, str):  # All of that texture's frames.
                names = sorted(lenders.take(find(steps, "0")), key=natural_key)
                steps = [{"key": steps, "frame": each} for each in names]
            steps_so_far += len(steps)
            check_count(steps_so_far, "its list of animations")
            for step in steps:
                key, frame = step.get("key") or animation["defaultTextureKey"], str(step.get("frame", 0))
                if key not in textures:
                    textures[key] = lenders.take(find(key, frame))
                # A whole image is a texture of one frame.
                frames += numbers_of(["0" if frame == "__BASE" else frame], textures[key], name)
            clips.append(_clip(name, animation, steps, frames))
    return lenders.sheet(clips)


def _texture(options: Options, source: Source) -> Sheet:
    kind = kind_of(source)
    if kind not in _READERS:
        raise FlipcelError("this is no atlas or sprite sheet; name the animations' own atlas after its texture key")
    return _READERS[kind](source, options)


def _find(lenders: Lenders, key: str, frame: str) -> Path:
    """A key is only the game's name for a texture, but most often its file's too."""
    named = {path.suffix.lower(): path for path in lenders.neighbours() if path.stem.casefold() == key.casefold()}
    is_cell = frame.isdigit() or frame == "__BASE"
    suffixes = _ATLASES + _IMAGES if is_cell else _ATLASES
    found = next((named[suffix] for suffix in suffixes if suffix in named), None)
    if not found and is_cell:
        raise FlipcelError(f"it holds only animations, and needs the texture {key!r}; put {key}.png or .json beside it")
    return found or lenders.holding(frame)


def _clip(name: str, animation: Any, steps: list[Any], frames: list[int]) -> Clip:
    # The files in Phaser's own examples spell it `framerate`, and their `duration` is not in milliseconds.
    rate, total = animation.get("frameRate") or animation.get("framerate"), animation.get("duration")
    usual = 1000 / rate if rate else total / len(steps) if total else 1000 / 24
    lengths = [step.get("duration") or usual for step in steps]
    again, yoyo = int(animation.get("repeat") or 0), bool(animation.get("yoyo"))
    if again:
        lengths[0 if yoyo else -1] += animation.get("repeatDelay") or 0
    with naming(f"animation {name!r}"):
        flicks = tuple(to_flicks(ms / 1000) for ms in lengths)
    passes = None if again < 0 else (again + 1) * (1 + yoyo)
    return Clip(name, frames, flicks, "pingpong" if yoyo else "forward", passes)
