"""`flipcel run --web`: a game's site, served from memory to this computer alone, and rebuilt on save."""

import json
import mimetypes
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import watchfiles

from flipcel.errors import FlipcelError
from flipcel.web.contents import SITE_FOLDER
from flipcel.web.loopback import is_own
from flipcel.web.runtime import Runtime
from flipcel.web.site import Builder

_TYPES = mimetypes.MimeTypes()  # Python's own table: Windows' registry may call JavaScript plain text.


def serve(script: Path, runtime: Runtime, include: Iterable[str] = ()) -> None:
    """Serve until interrupted. The address goes to standard output."""
    with LiveSite(Builder(runtime), script, list(include)) as site, suppress(KeyboardInterrupt):
        threading.Thread(target=site.serve_forever, daemon=True).start()
        print(site.address, flush=True)
        if sys.stdout.isatty():
            webbrowser.open(site.address)
        for _ in watchfiles.watch(script.resolve().parent, debounce=400, ignore_permission_denied=True):
            site.rebuild()


class LiveSite(ThreadingHTTPServer):
    """The page asks for `state.json` a few times a second, and fetches the game again when that has changed."""

    def __init__(self, builder: Builder, script: Path, include: list[str]) -> None:
        self._builder, self._script, self._include = builder, script, include
        self.files = builder.common | builder.page(script, include, live=True).files
        self._builds = 0
        self._announce("")
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def rebuild(self) -> None:
        try:
            self.files |= self._builder.page(self._script, self._include, live=True).files
        except (FlipcelError, OSError) as error:  # An editor may take a file away for a moment as it saves.
            print(f"flipcel: {error}", file=sys.stderr)
            self._announce(str(error))
        else:
            self._announce("")

    def _announce(self, fault: str) -> None:
        self._builds += 1
        self.files[f"{SITE_FOLDER}/state.json"] = json.dumps({"build": self._builds, "fault": fault}).encode()


class _Handler(BaseHTTPRequestHandler):
    server: LiveSite

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if not is_own(self.headers.get("Host", ""), self.headers.get("Origin")):
            self.send_error(403)
        elif (data := self.server.files.get(name)) is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Type", _TYPES.guess_type(name)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the game's faults."""
