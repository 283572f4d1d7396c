"""One loop, and the hosts that drive it: a window, a browser, or nothing but a clock."""

from flipcel.hosts.launch import run
from flipcel.hosts.loop import NoWindowError

__all__ = ["NoWindowError", "run"]
