"""`flipcel run --web`: a game's site, served from memory to this user alone, and rebuilt on save."""

import json
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import watchfiles

from flipcel.errors import FlipcelError
from flipcel.web.contents.folder import SITE_FOLDER
from flipcel.web.contents.selection import Wishes
from flipcel.web.server import announce, server_for
from flipcel.web.site import Builder
from flipcel.web.users import secret_for

USUAL_PORT = 8643


def serve(builder: Builder, script: Path, wishes: Wishes, listener: socket.socket) -> None:
    """Serve until interrupted. The address goes to standard output."""
    files = builder.common | builder.page(script, wishes, live=True).files | _state("")
    secret = secret_for(listener)
    threading.Thread(target=server_for(files, secret).run, args=[[listener]], daemon=True).start()
    announce(listener, secret, open_browser=sys.stdout.isatty())
    with suppress(KeyboardInterrupt):
        for _ in watchfiles.watch(script.resolve().parent, debounce=400, ignore_permission_denied=True):
            try:
                files |= builder.page(script, wishes, live=True).files | _state("")
            except (FlipcelError, OSError) as error:  # An editor may take a file away for a moment as it saves.
                print(f"flipcel: {error}", file=sys.stderr)
                files |= _state(str(error))


def _state(fault: str) -> dict[str, bytes]:
    """The page asks for this a few times a second, and fetches the game again when it has changed."""
    return {f"{SITE_FOLDER}/state.json": json.dumps({"build": time.time(), "fault": fault}).encode()}
