"""What keeps a server to this computer's own pages."""

import os
import socket

from flipcel.errors import FlipcelError


def listen(port: int = 0) -> socket.socket:
    """A socket that listens on loopback alone. Port 0 is any free one."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise FlipcelError(f"cannot listen on port {port}: {reason}; choose another with --port") from error


def is_own(host: str, origin: str | None) -> bool:
    """Whether a request with these `Host` and `Origin` headers is for this server, from one of its own pages."""
    # Any other name is some web site's, pointed at this computer to read from it.
    return host.partition(":")[0] in ("127.0.0.1", "localhost") and origin in (None, f"http://{host}")
