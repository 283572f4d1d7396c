"""What a desktop build runs: the game's script, and a message box if it fails, since a player sees no terminal."""

import os
import runpy
import sys
import textwrap
import traceback
from contextlib import suppress
from pathlib import Path

from flipcel.desktop import GAME_FOLDER
from flipcel.errors import FlipcelError
from flipcel.hosts.desktop.sdl import pygame


def launch(name: str) -> None:
    script = Path(vars(sys)["_MEIPASS"], GAME_FOLDER, name)
    os.chdir(script.parent)
    sys.path.insert(0, str(script.parent))
    sys.dont_write_bytecode = True
    try:
        runpy.run_path(str(script), run_name="__main__")
    except Exception as error:
        text = str(error) if isinstance(error, FlipcelError) else "".join(traceback.format_exception(error, limit=-4))
        print(text, file=sys.stderr, flush=True)
        wrapped = "\n".join(textwrap.fill(line, 90) for line in text.splitlines())
        with suppress(pygame.error, ValueError):  # There may be no display to show it on.
            pygame.display.message_box(script.stem, wrapped, message_type="error")
        sys.exit(1)
