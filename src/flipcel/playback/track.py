"""A track: what a sprite plays and how, and what each call changes about that."""

import enum
from typing import Literal, NamedTuple

import numpy as np

from flipcel.arguments import switch
from flipcel.errors import FlipcelError
from flipcel.playback.auto_play import IDLE, AutoPlay, clip_like
from flipcel.playback.facing import HEADINGS, Direction, action_and_side, choose, nearest_direction, turned
from flipcel.sheet import Clip, Sheet


class _Ending(enum.Enum):
    REMOVE = "fc.REMOVE"

    def __repr__(self) -> str:
        return self.value


REMOVE: Literal[_Ending.REMOVE] = _Ending.REMOVE
"""As `then`, it removes the sprite when its clip or its tween ends."""
Remove = Literal[_Ending.REMOVE]
Then = str | Clip | Remove | None
Outcome = tuple["Track", bool]
"""The track after a change, and whether it starts from its beginning."""


class Request(NamedTuple):
    """A call of `play`. `asked` may stand for a clip in each direction, and None for all the sheet's frames."""

    asked: str | None = None
    loop: bool | None = None
    then: str | Remove | None = None
    turns: bool = False
    """Whether a name with a side, such as "idle_right", gives way to `face`, as it does once it is playing."""


class Track(NamedTuple):
    """Everything about a sprite's playback but its playhead. Sprites that play alike share one.

    A held still is a track too: it has no request, and its playhead stands at the frame number.
    """

    sheet: Sheet
    request: Request | None = None
    name: str | None = None
    """The clip that shows."""
    after: Request | int | None = None
    """During `play_once`, what follows: a clip, or a frame to hold."""
    facing: float | None = None
    mirrored: bool | None = None
    """What `flip_x` must be to show that facing, or None to leave it alone."""
    flipped: bool = False
    """Whether the game has written `flip_x` since the last `face`."""
    priority: float = 0
    """During `play_once`, the least that another one-shot needs to interrupt it."""
    auto: AutoPlay | None = None
    """What `auto_play` was told, until `play` or a held frame ends that."""

    @property
    def clip(self) -> Clip:
        return self.sheet.all_frames if self.name is None else self.sheet.clip(self.name)

    @property
    def action(self) -> str | None:
        """The clip's name, less its side."""
        asked = self.request and self.request.asked
        return asked and action_and_side(self.sheet, asked)[0]

    def direction(self, flip_x: bool) -> Direction:
        """Where `face` last turned it, or else where its picture looks."""
        if self.facing is not None and not self.flipped:
            return nearest_direction(self.facing)
        dx, dy = (self.name and action_and_side(self.sheet, self.name)[1]) or (1, 0)
        return -dx if flip_x else dx, dy

    def played(self, clip: str | Clip | None, loop: bool | None, then: Then, restart: bool) -> Outcome:
        if self.auto:
            return self._replace(auto=None).played(clip, loop, then, restart)
        if loop is not None and not (np.ndim(loop) == 0 and loop in (True, False)):
            raise FlipcelError(f"loop must be True, False or None, not {loop!r}; count passes with add_clip(repeat=)")
        follower = then if then is None or then is REMOVE else _clip_name(then)
        if isinstance(follower, str):
            choose(self.sheet, follower, self.facing, turning=False)
        asked = _clip_name(self.sheet.default_clip if clip is None else clip)
        request = Request(asked, None if loop is None else bool(loop), follower)
        new = self._showing(request)
        if switch(restart, "restart") or self.request is None:
            return new, True
        if self.after is not None:
            same = isinstance(self.after, Request) and self.after.asked == asked
            return self._replace(after=_updated(self.after, request) if same else request), False  # type: ignore[arg-type]
        if new.name == self.name:
            return new._replace(request=_updated(self.request, request)), False
        return new, True

    def played_once(self, clip: str | Clip, priority: float, resting_on: int) -> Outcome:
        """`resting_on` is the frame that a still or a finished clip shows, or else -1."""
        new = self._showing(Request(_clip_name(clip), loop=False))
        outranked = self.after is not None and priority < self.priority
        if resting_on < 0 and (outranked or new.name == self.name):
            return self, False
        earlier = self.request._replace(turns=True) if self.request and resting_on < 0 else resting_on
        return new._replace(after=earlier if self.after is None else self.after, priority=priority), True

    def followed(self) -> Outcome:
        """What comes after the clip's end, unless that is removal."""
        if isinstance(self.after, int):
            return self.held()
        assert self.request
        return self._showing(self.after or Request(self.request.then)), True  # type: ignore[arg-type]

    def faced(self, heading: int) -> Outcome:
        if not heading:
            return self, False
        facing = turned(self.facing, heading)
        if facing == self.facing and not self.flipped:
            return self, False
        name, mirrored = choose(self.sheet, self.request and self.request.asked, facing, turning=True)
        return self._replace(name=name, facing=facing, mirrored=mirrored, flipped=False), False

    def automatic(self, auto: AutoPlay) -> Outcome:
        return self._replace(auto=auto), False

    def steered(self, steering: int) -> Outcome:
        """Follow a body's way of moving and its heading. A one-shot is not turned, and only gets its follower."""
        assert self.auto
        motion, heading = divmod(steering, HEADINGS)
        facing, _ = self.faced(heading if self.auto.face and self.after is None else 0)
        new, restarts = facing.played(self.auto.clip(self.sheet, motion), None, None, restart=False)
        return new._replace(auto=self.auto), restarts

    def flipped_by_hand(self) -> Outcome:
        return self if self.mirrored is None else self._replace(mirrored=None, flipped=True), False

    def swapped(self, sheet: Sheet) -> Outcome:
        """The same clip of another sheet."""
        check_sheet(sheet)
        chosen = self.request if self.after is None else self.after
        if self.auto and isinstance(chosen, Request) and chosen.asked:
            # A missing clip is no mistake here, since the next step chooses again.
            stand_in = Request(clip_like(sheet, chosen.asked) or self.auto.clip(sheet, IDLE), turns=True)
            if stand_in.asked != chosen.asked:
                if self.after is None:
                    return self._replace(sheet=sheet)._showing(stand_in), True
                return self._replace(after=stand_in).swapped(sheet)
        for request in (self.request, self.after):
            if isinstance(request, Request) and isinstance(request.then, str):
                choose(sheet, request.then, self.facing, turning=False)
        if isinstance(self.after, Request):
            choose(sheet, self.after.asked, self.facing, turning=False)
        elif self.after is not None:
            sheet.frame_number(self.after)
        if self.request is None or self.name is None or self.name in sheet.clips:
            return self._replace(sheet=sheet), False
        name, mirrored = choose(sheet, self.request.asked, self.facing, turning=self.facing is not None)
        return self._replace(sheet=sheet, name=name, mirrored=None if self.flipped else mirrored), False

    def held(self) -> Outcome:
        return self._replace(request=None, name=None, after=None, auto=None, priority=0), True

    def _showing(self, request: Request) -> "Track":
        name, mirrored = choose(
            self.sheet, request.asked, self.facing, turning=request.turns and self.facing is not None
        )
        request = request._replace(turns=False)
        return self._replace(
            request=request, name=name, after=None, priority=0, mirrored=None if self.flipped else mirrored
        )


def check_sheet(sheet: object) -> None:
    if not isinstance(sheet, Sheet):
        raise FlipcelError(f"a sprite needs a Sheet, not {sheet!r}; make one with fc.load or fc.Sheet")


def _updated(old: Request, new: Request) -> Request:
    """Options that are left out stay as they were."""
    return Request(new.asked, old.loop if new.loop is None else new.loop, old.then if new.then is None else new.then)


def _clip_name(clip: object) -> str | None:
    if isinstance(clip, Clip):
        return clip.name
    if not isinstance(clip, str):
        raise FlipcelError(f"a clip is chosen by its name, not by {clip!r}; to show one frame, set `frame`")
    return clip
