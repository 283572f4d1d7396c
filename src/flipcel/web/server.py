"""The HTTP server of the studio and of `flipcel run --web`. It answers only its own pages, for its own user."""

import errno
import mimetypes
import os
import secrets
import socket
import threading
import webbrowser
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress

import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.types import Receive, Scope, Send

from flipcel.errors import FlipcelError
from flipcel.web.users import is_own_connection

_TYPES = mimetypes.MimeTypes()  # Python's own table: Windows' registry may call JavaScript plain text.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_REFUSAL = {
    "error": "flipcel answers only its own pages, for the user who started it. Open the address that it printed."
}


def listen(port: int | None, usual: int) -> socket.socket:
    """A socket on loopback alone: on `port`, or else on the `usual` one, or on any if that is taken.

    A browser keeps a page's stored data by port, so on the usual one that data outlasts a restart.
    """
    if port is None:
        with suppress(FlipcelError):
            return listen(usual, usual)
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE  # Windows' strerror does not know this one.
        reason = "address already in use" if is_taken else os.strerror(error.errno or 0).lower()
        raise FlipcelError(f"cannot listen on port {port}: {reason}; choose another with --port") from error


def announce(listener: socket.socket, secret: str, *, open_browser: bool) -> None:
    """Print the address, and perhaps open it."""
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret and secret + '/'}"
    print(address, flush=True)
    if open_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def server_for(
    files: Mapping[str, bytes], secret: str, routes: Sequence[Route] = (), headers: Mapping[str, str] = {}
) -> uvicorn.Server:
    """A server for `routes`, and for `files` by their paths, which may change. Start it with `run([listener])`.

    `secret` is what `secret_for` gave for that listener.
    """

    async def file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if (data := files.get(name)) is None:
            return Response(status_code=404)
        return Response(data, media_type=_TYPES.guess_type(name)[0] or "application/octet-stream")

    router = Router([Mount(f"/{secret}", routes=[*routes, Route("/{name:path}", file)])])
    admitted: deque[object] = deque(maxlen=64)

    def is_users(scope: Scope) -> bool:
        if secret:
            return secrets.compare_digest(ascii(scope["path"].split("/")[1:2]), ascii([secret]))
        # A connection keeps one `client` object. An equal one may be another user's, on a port that was freed.
        if not any(scope["client"] is each for each in admitted):
            if not is_own_connection(scope["client"], scope["server"]):
                return False
            admitted.append(scope["client"])
        return True

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        answer = router if _is_own(Request(scope)) and is_users(scope) else JSONResponse(_REFUSAL, 403)
        await answer(scope, receive, send)

    sent = list({**_HEADERS, **headers}.items())
    return uvicorn.Server(
        uvicorn.Config(application, headers=sent, log_level="warning", lifespan="off", ws="none", proxy_headers=False)
    )


def _is_own(request: Request) -> bool:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    # Any other name is some web site's, pointed at this computer to read from it.
    return host.partition(":")[0] in ("127.0.0.1", "localhost") and origin in (None, f"http://{host}")
