"""A running game as a film."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.export.film import Film, Shot, even_steps
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.picture import compose
from flipcel.saves import Sandbox
from flipcel.sheet.time import FLICKS

if TYPE_CHECKING:
    from flipcel.export.soundtrack import Soundtrack

Press = tuple[str, float] | tuple[str, float, float]
"""A key's name, the second at which it goes down and, unless it is only tapped, the second at which it comes up."""


class GameOSError(Exception):
    """Carries a game's own OSError past the writer, which would take it for a failure to write."""


def record(
    game: Game, flicks: int, fps: float, presses: Iterable[Press], inputs: set[Path], soundtrack: "Soundtrack | None"
) -> Film:
    """The game on a fixed clock, from the stage as it is now, until the time is up or it quits.

    `inputs` gains the files of the art that it shows, and `soundtrack` what it plays.
    """
    stage, (count, spans) = game.stage, even_steps(flicks, fps)
    size = stage.width, stage.height
    holds = [_hold(press, fps) for press in (presses if isinstance(presses, Iterable) else [presses])]
    for name, _ in holds:
        stage.keys.held(name)  # A misspelt key is refused now, not when its time comes.

    def shots() -> Iterator[Shot]:
        screens, loop = stage._session.stack, Loop(game, realtime=False)
        recorded = loop.stack
        try:
            yield from played(loop, Sandbox())
        finally:
            if stage in screens and loop.session.stack is recorded:
                loop.session.stack = screens  # A game that records one of its stages keeps the others.

    def played(loop: Loop, saves: Sandbox) -> Iterator[Shot]:
        for frame, (start, end) in enumerate(spans):
            inputs.update(source for shown in loop.shown for sheet in shown.sheets for source in sheet.sources)
            if soundtrack:
                soundtrack.mix(loop.session.sounds, end)
            yield compose(loop, size), end - start
            for name, frames in holds:
                if frame == frames.start:
                    stage.keys.press(name)
            with saves:
                _step(loop, (end - start) / FLICKS)
            for name, frames in holds:
                if frame in frames and (frame + 1 in (frames.stop, count) or not stage.running):
                    stage.keys.release(name)
            if not stage.running:
                return

    return Film(shots(), count, size, loop=True, soundtrack=soundtrack)


def _hold(press: object, fps: float) -> tuple[str, range]:
    """A key, and the frames for which it is down."""
    if not isinstance(press, tuple | list) or len(press) not in (2, 3):
        raise FlipcelError(f"press takes a list of (key, down, up) or (key, at), in seconds, and got {press!r}")
    down, up = (number(seconds, f"the time of key {press[0]!r}") for seconds in (press[1], press[-1]))
    if not 0 <= down <= up:
        raise FlipcelError(f"key {press[0]!r} cannot be down from {down:g} s to {up:g} s; count forward from 0")
    first, stop = (math.ceil(seconds * fps - 1e-6) for seconds in (down, up))
    return press[0], range(first, max(stop, first + 1))


def _step(loop: Loop, seconds: float) -> None:
    try:
        loop.step(seconds)
    except SystemExit as stop:
        if stop.code:
            raise
        loop.stage.quit()
    except OSError as error:
        raise GameOSError(error) from error
