"""Taking the game that a script gives to `fc.run`, in place of the usual host."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from flipcel.hosts.loop import Game

Receiver = Callable[[Game], object]
receiver: ContextVar[Receiver | None] = ContextVar("receiver", default=None)


@contextmanager
def hosted_by(host: Receiver) -> Iterator[None]:
    """Within the block, and in this thread alone, `run` gives its game to `host`."""
    token = receiver.set(host)
    try:
        yield
    finally:
        receiver.reset(token)
