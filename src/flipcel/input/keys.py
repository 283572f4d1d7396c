"""Keys by name: the keyboard's, any gamepad's, and the names that a game binds to them."""

import math
from collections.abc import Mapping, Sequence

from flipcel.arguments import number, switch
from flipcel.errors import FlipcelError, naming
from flipcel.input.buttons import Button
from flipcel.input.key_state import KeyState
from flipcel.input.names import press_of
from flipcel.strict import Strict


class Keys(Strict):
    """The keyboard and the buttons of every gamepad, by names like "left", "space", "a" and "pad_a"."""

    def __init__(self, state: KeyState) -> None:
        self._state = state

    def held(self, name: str) -> bool:
        """Whether the key is down now."""
        return self._button(name).held

    def pressed(self, name: str, *, repeat: bool = False) -> bool:
        """Whether it went down since the last update, even if it is up again.

        With `repeat`, a key that stays down presses again after 0.4 s, and then 12 times a second.
        """
        button, repeat = self._button(name), switch(repeat, "repeat")
        return button.pressed or (repeat and self._state.repeats(name))

    def released(self, name: str) -> bool:
        """Whether it came up since the last update."""
        return self._button(name).released

    def axis(self, low: str, high: str) -> int:
        """-1 while `low` is held, 1 while `high` is, and 0 for both or neither."""
        return self._button(high).held - self._button(low).held

    def vector(
        self, left: str = "left", right: str = "right", up: str = "up", down: str = "down"
    ) -> tuple[float, float]:
        """The (x, y) that four keys point to. Its length is 1 or 0, so a diagonal is no faster than a straight line."""
        x, y = self.axis(left, right), self.axis(up, down)
        length = math.hypot(x, y) or 1
        return x / length, y / length

    def buffered(self, name: str, seconds: float) -> bool:
        """True once for each press, if asked within that many real seconds of it. So an early jump still counts."""
        self._button(name)
        if number(seconds, "seconds") < 0:
            raise FlipcelError(f"buffered takes 0 or more seconds, not {seconds!r}")
        return self._state.take_buffered(name, seconds)

    @property
    def just_pressed(self) -> list[str]:
        """The keys and buttons that went down since the last update, in order, by names like "left" and "pad_a"."""
        return [*dict.fromkeys(press.shared for press in self._state.presses)]

    def _button(self, name: str) -> Button:
        """A name is checked, and noted as one that the game uses, the first time that it is read."""
        state = self._state
        try:
            return state.read[name]
        except (KeyError, TypeError):
            return state.read.setdefault(name, state[state.checked(name)])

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
