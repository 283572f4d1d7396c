"""Keys by name: the keyboard's, any gamepad's, and the names that a game binds to them."""

import math

from flipcel.errors import FlipcelError, unknown
from flipcel.input.buttons import Button, ButtonSet

ARROWS = ("left", "right", "up", "down")
KEYBOARD_KEYS = (
    *ARROWS,
    *("space", "enter", "escape", "tab", "backspace", "shift", "ctrl", "alt"),
    *("insert", "delete", "home", "end", "pageup", "pagedown"),
    *"abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;',./`",
    *(f"f{number}" for number in range(1, 13)),
)
"""A letter names the key that types it. Any other key is named for its place on a US keyboard."""
PAD_KEYS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_lb", "pad_rb", "pad_lt", "pad_rt"),
    *("pad_back", "pad_start", "pad_ls", "pad_rs", "pad_up", "pad_down", "pad_left", "pad_right"),
)
"""By place on an Xbox pad, in the order of the Gamepad API's standard layout."""


class KeyState(ButtonSet):
    """The keys and bindings that all of a game's stages share."""

    def __init__(self) -> None:
        super().__init__({f"pad_{arrow}": {arrow} for arrow in ARROWS})
        self.names = dict.fromkeys((*KEYBOARD_KEYS, *PAD_KEYS))
        self.read: dict[str, Button] = {}
        """The names that the game has asked about."""

    def checked(self, name: str) -> str:
        if not isinstance(name, str) or name not in self.names:
            raise unknown("key", name, self.names)
        return name

    def bind(self, name: str, *keys: str) -> None:
        self.names[name] = None
        for key in keys:
            self.bindings.setdefault(key, set()).add(name)
        self.rebind()

    def take_bindings(self, other: "KeyState") -> None:
        self.names |= other.names
        for key, names in other.bindings.items():
            for name in names:
                self.bind(name, key)

    def is_read(self, key: str) -> bool:
        """Whether the game has asked about a key, by any name. Hosts leave other keys to the system."""
        return not self.reached_from(key).isdisjoint(self.read)


class Keys:
    """The keyboard and the buttons of every gamepad, by names like "left", "space", "a" and "pad_a"."""

    __slots__ = ("_read", "_state")

    def __init__(self, state: KeyState) -> None:
        self._share(state)

    def _share(self, state: KeyState) -> None:
        self._state, self._read = state, state.read

    # Games call these four many times a frame, so a name is checked only the first time that it is read.

    def held(self, name: str) -> bool:
        """Whether the key is down now."""
        try:
            return self._read[name].held
        except (KeyError, TypeError):
            pass
        return self._first_read(name).held

    def pressed(self, name: str) -> bool:
        """Whether it went down since the last update, even if it is up again."""
        try:
            return self._read[name].pressed
        except (KeyError, TypeError):
            pass
        return self._first_read(name).pressed

    def released(self, name: str) -> bool:
        """Whether it came up since the last update."""
        try:
            return self._read[name].released
        except (KeyError, TypeError):
            pass
        return self._first_read(name).released

    def axis(self, low: str, high: str) -> int:
        """-1 while `low` is held, 1 while `high` is, and 0 for both or neither."""
        try:
            return self._read[high].held - self._read[low].held
        except (KeyError, TypeError):
            pass
        return self.held(high) - self.held(low)

    def vector(
        self, left: str = "left", right: str = "right", up: str = "up", down: str = "down"
    ) -> tuple[float, float]:
        """The (x, y) that four keys point to. Its length is 1 or 0, so a diagonal is no faster than a straight line."""
        x, y = self.axis(left, right), self.axis(up, down)
        length = math.hypot(x, y) or 1
        return x / length, y / length

    def _first_read(self, name: str) -> Button:
        return self._read.setdefault(name, self._state[self._state.checked(name)])

    def bind(self, name: str, *keys: str) -> None:
        """Make `name` a key that is held while any of `keys` is. Binding a name that exists adds to it."""
        if not isinstance(name, str) or not name or not keys:
            raise FlipcelError(f'bind takes a name and then keys, as in bind("jump", "space"), not {(name, *keys)!r}')
        self._state.bind(name, *map(self._state.checked, keys))

    def press(self, name: str) -> None:
        """Put a key down. The repeats of a held key change nothing."""
        self._state.hold(self._state.checked(name), name)

    def release(self, name: str) -> None:
        """Let up a key that `press` put down."""
        self._state.hold(self._state.checked(name), None)

    def release_all(self) -> None:
        """Let every key up, as when focus is lost."""
        self._state.release_all()

    def end_step(self) -> None:
        """Forget the presses and releases that an update has now seen."""
        self._state.end_step()
