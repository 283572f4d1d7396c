"""Which clip `auto_play` chooses for each way of moving."""

from typing import NamedTuple

from flipcel.arguments import text
from flipcel.errors import unknown
from flipcel.playback.facing import HEADINGS, action_and_side, split_name
from flipcel.sheet import Sheet

IDLE, MOVE, JUMP, FALL = range(4)
STEERINGS = 4 * HEADINGS
"""A steering is one of those four times HEADINGS, plus a heading."""


class AutoPlay(NamedTuple):
    """A call of `auto_play`."""

    idle: str | None = "idle"
    move: str | None = None
    jump: str | None = "jump"
    fall: str | None = "fall"
    face: bool = True

    def checked(self, sheets: list[Sheet]) -> "AutoPlay":
        """Refuse a name that the game chose and that none of some sheets has. Only the default names may be missing."""
        names = self.idle, self.move, self.jump, self.fall
        chosen = [
            text(name, "a clip's name")
            for name, default in zip(names, AutoPlay(), strict=False)
            if name not in (None, default)
        ]
        for name in chosen if sheets else ():
            if not any(clip_like(sheet, name) for sheet in sheets):
                raise unknown("clip", name, sheets[0].clips)
        return self

    def clip(self, sheet: Sheet, motion: int) -> str | None:
        """A missing clip gives way to the one before it, and a missing idle clip to the sheet's default."""
        choices: list[list[str | None]] = [
            [self.idle],
            [self.move] if self.move else ["run", "walk"],
            [self.jump],
            [self.fall],
        ]
        for names in choices[motion::-1]:
            for name in names:
                if name and (found := clip_like(sheet, name)):
                    return found
        default = sheet.default_clip.name
        return default and action_and_side(sheet, default)[0]


def clip_like(sheet: Sheet, name: str) -> str | None:
    """What to play for a name in any letter case: a clip's own name, or the action that its sides share."""
    if name in sheet.clips:
        return name
    wanted = split_name(name)
    splits = {clip: split_name(clip) for clip in sheet.clips}
    same = next((clip for clip, split in splits.items() if split == wanted), None)
    return same or (name if wanted[1] is None and any(action == wanted[0] for action, _ in splits.values()) else None)
