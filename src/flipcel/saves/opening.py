"""`storage`: the saves that are open, and sandboxes that stand in for them."""

import atexit
import functools
import time
from contextvars import ContextVar, Token
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.saves.saved import Storage
from flipcel.saves.slots import slot_for

_sandboxed: ContextVar[dict[str, Storage] | None] = ContextVar("sandboxed", default=None)
_SHARE_OF_TIME = 0.01
"""What `flush` may take. A huge save is looked at less often, but at least once a second."""


def storage(name: str) -> Storage:
    """The save of the game that `name` identifies: a dict of JSON values, which stores each change at once.

    It is a file in the user's data folder, or lies in the browser's storage. In `Headless`, a recording or a
    build's trial it starts empty and touches no real save.
    """
    if not isinstance(name, str) or not name.strip():
        raise FlipcelError(f"storage takes a name for the game, such as 'ann-cave-runner', not {name!r:.60}")
    if (temporary := _sandboxed.get()) is not None:
        return temporary.setdefault(name, Storage(name))
    slot = slot_for(name)
    saved = _real().by_address.setdefault(slot.address if slot else name, Storage(name, slot, _is_sandboxed))
    saved.reload()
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
        _real().catch_up()
        self._tokens.append(_sandboxed.set(self._saves))

    def __exit__(self, *_: object) -> None:
        try:
            _real().catch_up()  # What was changed in here must not be found, and written, later.
        finally:
            _sandboxed.reset(self._tokens.pop())


def flush() -> None:
    """Store the changes that were made through a plain list or dict which a save also holds. For each frame's end."""
    real = _real()
    if real.by_address and (start := time.perf_counter()) >= real.next_look:
        real.catch_up()
        real.next_look = start + min((time.perf_counter() - start) / _SHARE_OF_TIME, 1)


class _RealSaves:
    """There is one for the process, as there is one disk: two dicts for one save would undo each other's changes."""

    def __init__(self) -> None:
        self.by_address: dict[str, Storage] = {}
        self.next_look = 0.0
        atexit.register(self.catch_up)

    def catch_up(self) -> None:
        for saved in self.by_address.values():
            saved.catch_up()


_real = functools.cache(_RealSaves)


def _is_sandboxed() -> bool:
    return _sandboxed.get() is not None
