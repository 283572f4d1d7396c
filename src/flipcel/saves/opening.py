"""`storage`: the saves that are open, and sandboxes that stand in for them."""

import atexit
import functools
import warnings
from contextvars import ContextVar, Token
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.saves.saved import Storage
from flipcel.saves.slots import slot_for

_sandboxed: ContextVar[dict[str, Storage] | None] = ContextVar("sandboxed", default=None)


def storage(name: str) -> Storage:
    """The save of the game that `name` identifies: a dict of JSON values, which stores its own changes.

    It is a file in the user's data folder, or lies in the browser's storage. In `Headless`, a recording or a
    build's trial it starts empty and touches no real save.
    """
    if not isinstance(name, str) or not name.strip():
        raise FlipcelError(f"storage takes a name for the game, such as 'ann-cave-runner', not {name!r:.60}")
    if (temporary := _sandboxed.get()) is not None:
        return temporary.setdefault(name, Storage(name))
    slot = slot_for(name)
    saved = _real().setdefault(slot.address if slot else name, Storage(name, slot, _is_sandboxed))
    saved._reopen()
    return saved


class Sandbox:
    """Within a `with` block, `storage` gives saves that live in memory, and nothing is written to a real one.

    It keeps its saves from one block to the next. Inside another sandbox, it has that one's.
    """

    def __init__(self) -> None:
        outer = _sandboxed.get()
        self._saves = {} if outer is None else outer
        self._tokens: list[Token[Any]] = []

    def __enter__(self) -> None:
        _end_frame(_real())
        self._tokens.append(_sandboxed.set(self._saves))

    def __exit__(self, *_: object) -> None:
        _end_frame(_real())  # What was changed in here must not be found, and written, later.
        _sandboxed.reset(self._tokens.pop())


def flush() -> None:
    """Store the changes inside the saves' lists and dicts, and take up another copy's. It is for each frame's end."""
    if faults := _end_frame(_real()) + _end_frame(_sandboxed.get() or {}):
        raise faults[0]


def flush_for_good() -> None:
    """`flush`, for when no frame may follow: at exit, and when a page is hidden."""
    for fault in _end_frame(_real(), last=True):
        warnings.warn(str(fault), stacklevel=1)


def _end_frame(saves: dict[str, Storage], *, last: bool = False) -> list[FlipcelError]:
    return [fault for saved in saves.values() for fault in saved._end_frame(last=last)]


@functools.cache
def _real() -> dict[str, Storage]:
    """The open saves by address. A process has one of each, as it has one disk."""
    atexit.register(flush_for_good)
    return {}


def _is_sandboxed() -> bool:
    return _sandboxed.get() is not None
