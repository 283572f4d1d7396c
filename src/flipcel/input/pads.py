"""Gamepads, each by itself."""

import math

from flipcel.errors import unknown
from flipcel.input.buttons import Button, ButtonSet
from flipcel.input.key_state import KeyState
from flipcel.input.names import ARROWS, PAD_KEYS, pad_press
from flipcel.strict import Strict

SIDES = ("left", "right")
DEAD_ZONE = 0.2
"""Worn sticks rest this far from their centre."""
_PRESS, _RELEASE = 0.5, 0.4
"""How far a stick or a trigger goes to press a key. It lets go further back, so that a shaky hold is one press."""


class Pad(Strict):
    """One player's gamepad. It takes the names of `stage.keys`, bound ones too, and "a" is short for "pad_a"."""

    connected: bool
    """False from when it is unplugged until a pad takes its place."""
    name: str
    """What the system calls it."""

    def __init__(self, keys: KeyState) -> None:
        self.connected, self.name = False, ""
        self._keys, self._buttons = keys, ButtonSet(keys.links)
        keys.pads.append(self._buttons)
        self._player = len(keys.pads)
        self._down: set[str] = set()
        self._sticks = dict.fromkeys(SIDES, (0.0, 0.0))

    def held(self, name: str) -> bool:
        """Whether the button is down now on this pad."""
        return self._button(name).held

    def pressed(self, name: str) -> bool:
        """Whether it went down since the last update, even if it is up again."""
        return self._button(name).pressed

    def released(self, name: str) -> bool:
        """Whether it came up since the last update."""
        return self._button(name).released

    def axis(self, low: str, high: str) -> int:
        """-1 while `low` is held, 1 while `high` is, and 0 for both or neither."""
        return self.held(high) - self.held(low)

    def stick(self, side: str = "left") -> tuple[float, float]:
        """The "left" or "right" stick as (x, y), with y down. Its length runs from 0, in the dead zone, to 1."""
        x, y = self._sticks[checked_side(side)]
        length = math.hypot(x, y)
        if length <= DEAD_ZONE:
            return 0.0, 0.0
        reach = min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1)
        return x / length * reach, y / length * reach

    def _button(self, name: str) -> Button:
        is_short = f"pad_{name}" in PAD_KEYS and name not in ARROWS and (len(name) == 1 or name not in self._keys.names)
        return self._buttons[f"pad_{name}" if is_short else self._keys.checked(name)]

    def _push(self, key: str, depth: float) -> None:
        """Press or release a key, for a button, a trigger or one direction of a stick that is `depth` of the way in."""
        if depth >= (_RELEASE if key in self._down else _PRESS):
            press = pad_press(self._player, key)
            self._down.add(key)
        else:
            press = None
            self._down.discard(key)
        if self._keys.push((self, key), press):
            self._buttons.hold(key, *press or ())

    def _tilt(self, side: str, x: float, y: float) -> None:
        self._sticks[side] = x, y
        if side == "left":
            for arrow, depth in zip(ARROWS, (-x, x, -y, y), strict=True):
                self._push(arrow, depth)

    def _let_go(self) -> None:
        self._sticks = dict.fromkeys(SIDES, (0.0, 0.0))
        for key in [*self._down]:
            self._push(key, 0)

    def __repr__(self) -> str:
        return f"<Pad {self.name!r}{', unplugged' * (not self.connected)}>"


def checked_side(side: str) -> str:
    if not isinstance(side, str) or side not in SIDES:
        raise unknown("stick", side, SIDES)
    return side
