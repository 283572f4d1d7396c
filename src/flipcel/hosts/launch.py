"""`run`: hand a game to the host that suits where the script is running."""

import importlib
import sys

from flipcel.hosts.loop import Game, Update, receiver
from flipcel.stage import Stage


def run(
    stage: Stage, update: Update | None = None, *, tick_rate: float | None = None, renderer: str | None = None
) -> None:
    """Run the loop until the stage quits: input, `update(dt)`, `stage.advance(dt)`, draw. A script's last call.

    `dt` is the seconds since the last frame, and at most 0.1. With `tick_rate`, in steps a second, it is fixed.
    `renderer` is "auto", "cpu" or "gpu", for a window; naming one also prints what was chosen and why.
    """
    game = Game(stage, update, tick_rate, renderer)
    if host := receiver.get():
        host(game)
    elif sys.platform == "emscripten":
        importlib.import_module("flipcel_page").host.play(game)  # In place of the game that the page has.
    else:
        from flipcel.hosts.desktop import window

        window.run(game)
