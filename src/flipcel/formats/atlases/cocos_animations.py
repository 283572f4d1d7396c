"""Cocos2d's property lists of animations, formats 1 and 2, as its AnimationCache reads them."""

from collections.abc import Callable
from typing import Any

from flipcel.errors import naming
from flipcel.formats.common.borrowing import Lenders, numbers_of
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.source import Source, parsing
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import to_flicks

_NUMBER = float, str
_STEP = {"spriteframe": str, "delayUnits": _NUMBER}
_SHAPE = {
    "properties": {"spritesheets": [str]},
    "animations": {str: {"frames": [(str, _STEP)], "delay": _NUMBER, "delayPerUnit": _NUMBER, "loops": _NUMBER}},
}


def read(source: Source, plist: Any, read_atlas: Callable[[Source], Sheet]) -> Sheet:
    """The frames of the atlases that it lists, or else of those beside it, with its animations as clips."""
    lenders = Lenders(source, read_atlas, [".plist"])
    known: dict[str, int] = {}
    clips = []
    with parsing("the list of animations", plist, _SHAPE):
        listed = plist.get("properties", {}).get("spritesheets", ())
        for name in listed:
            known = lenders.take(find_companion(name, source.path)) | known
        for name, animation in plist["animations"].items():
            steps = [{"spriteframe": each} if isinstance(each, str) else each for each in animation["frames"]]
            names = [step["spriteframe"].strip() for step in steps]
            for frame in names:
                if not listed and frame not in known:
                    known = lenders.take(lenders.holding(frame)) | known
            if steps:
                clips.append(_clip(str(name), animation, steps, numbers_of(names, known, name)))
    return lenders.sheet(clips)


def _clip(name: str, animation: Any, steps: list[Any], frames: list[int]) -> Clip:
    unit, loops = float(animation.get("delay") or animation["delayPerUnit"]), int(animation.get("loops", 1))
    with naming(f"animation {name!r}"):
        flicks = tuple(to_flicks(unit * float(step.get("delayUnits", 1))) for step in steps)
    # Cocos holds the count unsigned, so -1 is as good as forever.
    return Clip(name, frames, flicks, repeat=max(loops, 1) if 0 <= loops < 1 << 31 else None)
