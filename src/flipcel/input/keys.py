"""Keys by name: the keyboard's, any gamepad's, and the names that a game binds to them."""

import math
from collections.abc import Mapping, Sequence

from flipcel.arguments import number
from flipcel.errors import FlipcelError, naming
from flipcel.input.buttons import Button
from flipcel.input.key_state import KeyState
from flipcel.input.names import press_of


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

    def pressed(self, name: str, *, repeat: bool = False) -> bool:
        """Whether it went down since the last update, even if it is up again.

        With `repeat`, a key that stays down presses again after 0.4 s, and then 12 times a second.
        """
        try:
            button = self._read[name]
        except (KeyError, TypeError):
            button = self._first_read(name)
        return button.pressed or (self._state.repeats(name) if repeat else False)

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

    def buffered(self, name: str, seconds: float) -> bool:
        """True once for each press, if asked within that many real seconds of it. So an early jump still counts."""
        self.held(name)
        if number(seconds, "seconds") < 0:
            raise FlipcelError(f"buffered takes 0 or more seconds, not {seconds!r}")
        return self._state.take_buffered(name, seconds)

    @property
    def just_pressed(self) -> list[str]:
        """The keys and buttons that went down since the last update, in order, by names like "left" and "pad_a"."""
        return [*dict.fromkeys(press.shared for press in self._state.presses)]

    def _first_read(self, name: str) -> Button:
        return self._read.setdefault(name, self._state[self._state.checked(name)])

    def bind(self, name: str, *keys: str) -> None:
        """Make `name` a key that is held while any of `keys` is. Binding a name that exists adds to it."""
        if not isinstance(name, str) or not name or not keys:
            raise FlipcelError(f'bind takes a name and then keys, as in bind("jump", "space"), not {(name, *keys)!r}')
        self._state.bind(name, [*map(self._state.checked, keys)])

    def unbind(self, name: str) -> None:
        """Take away all that was bound to a name. It can still be read, and a real key keeps its own meaning."""
        self._state.replace_bindings({self._state.checked(name): []})

    @property
    def bindings(self) -> dict[str, list[str]]:
        """A copy of all bindings, as in `{"jump": ["space", "pad_a"]}`. Assigning to this replaces them all."""
        return {name: [*keys] for name, keys in self._state.bindings.items()}

    @bindings.setter
    def bindings(self, bindings: Mapping[str, Sequence[str]]) -> None:
        if not isinstance(bindings, Mapping) or not all(
            name and isinstance(name, str) and isinstance(keys, list | tuple) for name, keys in bindings.items()
        ):
            raise FlipcelError(f'bindings must be a dict of lists, as in {{"jump": ["space"]}}, not {bindings!r}')
        for name, keys in bindings.items():
            with naming(f"the binding of {name!r}"):
                for key in keys:
                    if not (isinstance(key, str) and key in bindings):
                        self._state.checked(key)
        self._state.bindings = {}
        self._state.replace_bindings({name: [*dict.fromkeys(keys)] for name, keys in bindings.items()})

    def press(self, name: str) -> None:
        """Put a key down. The repeats of a held key change nothing."""
        self._state.push(self._state.checked(name), press_of(name))

    def release(self, name: str) -> None:
        """Let up a key that `press` put down."""
        self._state.push(self._state.checked(name), None)

    def release_all(self) -> None:
        """Let every key up, as when focus is lost."""
        self._state.release_all()

    def end_step(self) -> None:
        """Forget the presses and releases that an update has now seen."""
        self._state.end_step()
