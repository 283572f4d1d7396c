"""Keeping the computer's other users out of a server on loopback, which all of them can connect to.

Linux tells whose a connection is. Other systems do not, so there the address holds a secret. A secret would not do on
Linux, where every user can read the command line of the browser that is opened on it.
"""

import os
import secrets
import socket
import sys
from pathlib import Path

_TABLE = Path("/proc/net/tcp")
_ESTABLISHED, _LISTENING = "01", "0A"

Endpoint = tuple[str, int]


def secret_for(listener: socket.socket) -> str:
    """The first part of the server's paths, or "" if connections can be told apart without one."""
    is_listed = sys.platform == "linux" and _owners(listener.getsockname(), ("0.0.0.0", 0), _LISTENING)
    return "" if is_listed else secrets.token_urlsafe(16)


def is_own_connection(client: Endpoint, server: Endpoint) -> bool:
    """Whether it was made by the server's user, or by root, who can read the files anyway and forwards WSL's."""
    return sys.platform != "win32" and bool(_owners(client, server, _ESTABLISHED) & {0, os.geteuid()})


def _owners(near: Endpoint, far: Endpoint, state: str) -> set[int]:
    """The users of the sockets with these ends."""
    rows = map(str.split, _TABLE.read_text("ascii").splitlines()) if _TABLE.exists() else ()
    local, remote = (
        f"{int.from_bytes(socket.inet_aton(ip), sys.byteorder):08X}:{port:04X}" for ip, port in (near, far)
    )
    return {int(row[7]) for row in rows if row[1:4] == [local, remote, state]}
