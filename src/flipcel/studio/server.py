"""The studio over HTTP, for this computer alone."""

import json
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flipcel.errors import FlipcelError
from flipcel.export.timelines import player_script
from flipcel.formats.common.source import parsing
from flipcel.studio.document import Conflict
from flipcel.studio.downloads import Download
from flipcel.studio.workspace import Workspace
from flipcel.web.loopback import is_own, listen

USUAL_PORT = 8642
"""A browser keeps unsaved edits by port, so on the usual one they outlast a restart."""

_ACTIONS = ("files", "open", "state", "view", "picture", "save", "export")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}

Endpoint = Callable[[Request], Awaitable[Response]]


def listener_on(port: int | None) -> socket.socket:
    """That port, or else the usual one, or any if that is taken."""
    if port is None:
        with suppress(FlipcelError):
            return listen(USUAL_PORT)
    return listen(port or 0)


def server_for(workspace: Workspace) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    config = uvicorn.Config(_application(workspace), log_level="warning", lifespan="off", ws="none")
    return uvicorn.Server(config)


def _application(workspace: Workspace) -> Starlette:
    page = {each.name: each.read_bytes() for each in (files(__package__) / "page").iterdir()}
    page["player.js"] = player_script().encode()
    lock = threading.Lock()

    async def page_file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in page:
            return Response(status_code=404)
        return Response(page[name], media_type=_TYPES.get(PurePath(name).suffix))

    def perform(action: str, body: bytes) -> Response:
        try:
            with lock, parsing("the request"):
                return _response(getattr(workspace, action)(**json.loads(body)))
        except (FlipcelError, OSError) as error:
            return _response({"error": str(error)}, 409 if isinstance(error, Conflict) else 400)

    async def act(request: Request) -> Response:
        if (action := request.path_params["action"]) not in _ACTIONS:
            return Response(status_code=404)
        return await run_in_threadpool(perform, action, await request.body())

    api = Route("/api/{action}", _guarded(act), methods=["POST"])
    return Starlette(routes=[api, Route("/{name:path}", _guarded(page_file))])


def _guarded(endpoint: Endpoint) -> Endpoint:
    async def guarded(request: Request) -> Response:
        if not is_own(request.headers.get("host", ""), request.headers.get("origin")):
            return Response("The studio answers only its own page.", 403)
        response = await endpoint(request)
        response.headers.update(_HEADERS)
        return response

    return guarded


def _response(answer: Any, status: int = 200) -> Response:
    if isinstance(answer, Download):
        about = quote(json.dumps({"name": answer.name, "notes": answer.notes}))
        return Response(answer.data, headers={"X-About": about}, media_type="application/octet-stream")
    return Response(json.dumps(answer, separators=(",", ":")), status, media_type="application/json")
