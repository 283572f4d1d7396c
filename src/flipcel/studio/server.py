"""The studio over HTTP: its page, and one address for each thing that the page can ask for."""

import inspect
import json
import threading
from pathlib import Path
from urllib.parse import quote

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flipcel.errors import FlipcelError
from flipcel.export.timelines import player_script
from flipcel.studio.downloads import Download
from flipcel.studio.merging import Conflict
from flipcel.studio.workspace import Workspace
from flipcel.web.server import server_for

USUAL_PORT = 8642

_PAGE = Path(__file__).with_name("page")
_ACTIONS = ("files", "drop", "adopt", "open", "state", "view", "stance", "picture", "save", "export", "warnings")
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def studio_server(workspace: Workspace, secret: str) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    page = {path.relative_to(_PAGE).as_posix(): path.read_bytes() for path in _PAGE.rglob("*.*")}
    page["player.js"] = player_script().encode()
    lock = threading.Lock()

    def perform(action: str, body: bytes) -> Response:
        try:
            request = inspect.signature(method := getattr(workspace, action)).bind(**json.loads(body))
        except (TypeError, ValueError) as error:
            return _response({"error": f"the request is malformed: {error}"}, 400)
        try:
            with lock:
                return _response(method(*request.args, **request.kwargs))
        except Conflict as conflict:
            return _response({"error": str(conflict), "clashes": conflict.clashes}, 409)
        except (FlipcelError, OSError) as error:
            return _response({"error": str(error)}, 400)

    async def act(request: Request) -> Response:
        if (action := request.path_params["action"]) not in _ACTIONS:
            return Response(status_code=404)
        return await run_in_threadpool(perform, action, await request.body())

    return server_for(
        page, secret, [Route("/api/{action}", act, methods=["POST"])], {"Content-Security-Policy": _POLICY}
    )


def _response(answer: object, status: int = 200) -> Response:
    if isinstance(answer, Download):
        about = quote(json.dumps({"name": answer.name, "notes": answer.notes}))
        return Response(answer.data, headers={"X-About": about}, media_type="application/octet-stream")
    return Response(json.dumps(answer, separators=(",", ":")), status, media_type="application/json")
