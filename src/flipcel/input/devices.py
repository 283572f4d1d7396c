"""Keys and the pointer: a host writes them, and a game's `update` reads them."""

from collections.abc import Callable

from flipcel.errors import unknown

KEY_NAMES = (
    *("left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "shift", "ctrl", "alt"),
    *("insert", "delete", "home", "end", "pageup", "pagedown"),
    *"abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;',./`",
    *(f"f{number}" for number in range(1, 13)),
)
"""A letter names the key that types it. Any other key is named for its place on a US keyboard."""
_KNOWN = frozenset(KEY_NAMES)


def _checked(name: str) -> str:
    if not isinstance(name, str) or name not in _KNOWN:
        raise unknown("key", name, KEY_NAMES)
    return name


class Keys:
    """The keyboard, by names like "left", "space" and "a"."""

    def __init__(self) -> None:
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._released: set[str] = set()

    def held(self, name: str) -> bool:
        """Whether the key is down now."""
        return _checked(name) in self._held

    def pressed(self, name: str) -> bool:
        """Whether it went down since the last update, even if it is up again."""
        return _checked(name) in self._pressed

    def released(self, name: str) -> bool:
        """Whether it came up since the last update."""
        return _checked(name) in self._released

    def axis(self, low: str, high: str) -> int:
        """-1 while `low` is held, 1 while `high` is, and 0 for both or neither."""
        return self.held(high) - self.held(low)

    def press(self, name: str) -> None:
        """Put a key down. The repeats of a held key change nothing."""
        if not self.held(name):
            self._held.add(name)
            self._pressed.add(name)

    def release(self, name: str) -> None:
        """Let a key up."""
        if self.held(name):
            self._held.remove(name)
            self._released.add(name)

    def release_all(self) -> None:
        """Let every key up, as when focus is lost."""
        self._released |= self._held
        self._held.clear()

    def end_step(self) -> None:
        """Forget the presses and releases that an update has now seen."""
        self._pressed.clear()
        self._released.clear()


class Pointer:
    """The mouse and its main button, or a finger."""

    def __init__(self, to_stage: Callable[[float, float], tuple[float, float]]) -> None:
        self._to_stage = to_stage
        self.screen_x = 0.0
        """Stage pixels from the picture's left edge, whatever the camera does."""
        self.screen_y = 0.0
        """Stage pixels from the picture's top edge."""
        self.held = False
        """Whether the button is down now."""
        self.pressed = False
        """Whether it went down since the last update, even if it is up again."""
        self.released = False
        """Whether it came up since the last update."""

    @property
    def x(self) -> float:
        """Where it points, in the pixels that sprites are placed in. It changes as the camera moves."""
        return self._to_stage(self.screen_x, self.screen_y)[0]

    @property
    def y(self) -> float:
        """As `x`, downwards."""
        return self._to_stage(self.screen_x, self.screen_y)[1]

    def move(self, screen_x: float, screen_y: float) -> None:
        """Point at a place, in stage pixels from the picture's top left."""
        self.screen_x, self.screen_y = screen_x, screen_y

    def press(self) -> None:
        """Put the button down."""
        self.pressed |= not self.held
        self.held = True

    def release(self) -> None:
        """Let the button up."""
        self.released |= self.held
        self.held = False

    def end_step(self) -> None:
        """Forget the press and release that an update has now seen."""
        self.pressed = self.released = False
