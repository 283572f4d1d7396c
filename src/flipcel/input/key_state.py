"""The keys and bindings that all of a game's stages share."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable

from flipcel.errors import unknown
from flipcel.input.buttons import Button, ButtonSet
from flipcel.input.names import ALL_KEYS, ARROWS, Press, device_of, press_of
from flipcel.sheet.time import FLICKS

_REPEAT_DELAY, _REPEAT_PERIOD = FLICKS * 2 // 5, FLICKS // 12
_MOST_BUFFERED = 16


class KeyState(ButtonSet):
    """`now` gives the game's real time, in flicks."""

    def __init__(self, now: Callable[[], float]) -> None:
        super().__init__({})
        self.names = dict.fromkeys(ALL_KEYS)
        self.bindings: dict[str, list[str]] = {}
        """For each name, the keys that the game has bound to it."""
        self.pads: list[ButtonSet] = []
        """Each pad's own buttons, which share the links."""
        self.read: dict[str, Button] = {}
        """The names that the game has asked about."""
        self.presses: list[Press] = []
        """What went down since the last update, in order."""
        self.catcher: Callable[[Press], None] | None = None
        """While a menu waits for a key, it gets the presses, and the game sees none."""
        self.steps = 0
        self._now = now
        self._step_times = 0.0, 0.0
        """When the step before this one began, and when this one did."""
        self._held_since: dict[str, float] = {}
        self._unused: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_MOST_BUFFERED))
        """The times of the presses that `take_buffered` has yet to give."""
        self._replaced: set[str] = set()
        self._caught: set[Hashable] = set()
        self._link()

    def checked(self, name: str) -> str:
        if not isinstance(name, str) or name not in self.names:
            raise unknown("key", name, self.names) from None
        return name

    def is_read(self, key: str) -> bool:
        """Whether the game has asked about a key, by any name. Hosts leave other keys to the system."""
        return not self.reached_from(press_of(key)).isdisjoint(self.read)

    # Presses

    def push(self, source: Hashable, press: Press | None) -> bool:
        """Put a key down, or with None let it up. False means that the game is not to see it."""
        if press is None:
            self._caught.discard(source)
        elif source in self._caught:
            return False
        elif source not in self.sources:
            if self.catcher:
                self._caught.add(source)
                self.catcher(press)
                return False
            self.presses.append(press)
        self.hold(source, *press or ())
        return True

    def repeats(self, name: str) -> bool:
        """Whether a key has been held long enough to press again in this step."""
        if not self[name].held or name not in self._held_since:
            return False
        before, now = ((time - self._held_since[name] - _REPEAT_DELAY) // _REPEAT_PERIOD for time in self._step_times)
        return now > max(before, -1)

    def take_buffered(self, name: str, seconds: float) -> bool:
        """Use up the oldest press within that time, if there is one."""
        times, earliest = self._unused[name], self._now() - seconds * FLICKS - 1
        for time in times:
            if time >= earliest:
                times.remove(time)
                return True
        return False

    def spend(self, names: Iterable[str]) -> None:
        """Hide this step's press of these names from the game, since a menu has acted on it."""
        for name in names:
            self._unused.pop(name, None)
            for buttons in self, *self.pads:
                buttons[name].pressed = False
            self.presses = [press for press in self.presses if name not in press]

    def change_screens(self) -> None:
        """Forget the presses that earlier updates have seen, so that the one that ends a pause is no jump."""
        for name, times in self._unused.items():
            while len(times) > self[name].pressed:
                times.popleft()

    def release_all(self) -> None:
        self._caught.clear()
        super().release_all()

    def end_step(self) -> None:
        super().end_step()
        self.presses.clear()
        self.steps += 1
        self._step_times = self._step_times[1], self._now()

    def _press(self, name: str) -> None:
        super()._press(name)
        self._held_since[name] = now = self._now()
        self._unused[name].append(now)

    # Bindings

    def bind(self, name: str, keys: Iterable[str]) -> None:
        """Add keys to a name."""
        self.bindings[name] = [*dict.fromkeys((*self.bindings.get(name, ()), *keys))]
        self._link()

    def replace_bindings(self, bindings: dict[str, list[str]]) -> None:
        """Give these names these keys and no others."""
        self.bindings |= bindings
        self._replaced |= bindings.keys()
        self._link()

    def rebind(self, name: str, press: Press, rivals: Iterable[str]) -> None:
        """Put a key in place of the name's keys from that device. A rival that had the key gets the old one instead."""
        bound = []
        for key in self.bindings.get(self.checked(name), []):
            # An arrow stands for the keyboard's and the pads', of which only one is to change.
            bound += [f"key_{key}", f"pad1_{key}"] if key in ARROWS else [key]
        old = [key for key in bound if device_of(key) == device_of(press.own)]
        is_for_any_pad = press.shared.startswith("pad_") and all(key.startswith("pad_") for key in old)
        new = press.shared if is_for_any_pad else press.own
        changes = {}
        for rival in rivals:
            if old and new not in old and new in self.bindings.get(rival, []):
                changes[rival] = [old[0] if key == new else key for key in self.bindings[rival]]
        changes[name] = [*dict.fromkeys(new if key in old else key for key in (*bound, new))]
        self.replace_bindings(changes)

    def take_bindings(self, other: "KeyState") -> None:
        """Do here what a stage did to its bindings before it joined the game."""
        self.names |= other.names
        self.replace_bindings({name: keys for name, keys in other.bindings.items() if name in other._replaced})
        other._replaced.clear()
        for name, keys in other.bindings.items():
            self.bind(name, keys)

    def _link(self) -> None:
        self.names |= dict.fromkeys(self.bindings)
        self.links.clear()
        self.links |= {f"pad_{arrow}": {arrow} for arrow in ARROWS}
        for name, keys in self.bindings.items():
            for key in keys:
                self.links.setdefault(key, set()).add(name)
        for buttons in self, *self.pads:
            buttons.follow_links()
