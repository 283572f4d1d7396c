"""The state of buttons: one by itself, and a set of named ones that can be bound together."""

from collections.abc import Hashable

Bindings = dict[str, set[str]]
"""For each key, the other names that it holds down."""


class Button:
    """The state of one button. It is true while it is held."""

    __slots__ = ("held", "pressed", "released")

    def __init__(self) -> None:
        self.held = False
        """Whether it is down now."""
        self.pressed = False
        """Whether it went down since the last update, even if it is up again."""
        self.released = False
        """Whether it came up since the last update."""

    def __bool__(self) -> bool:
        return self.held

    def press(self) -> None:
        """Put it down."""
        self.pressed |= not self.held
        self.held = True

    def release(self) -> None:
        """Let it up."""
        self.released |= self.held
        self.held = False

    def end_step(self) -> None:
        """Forget the press and the release that an update has now seen."""
        self.pressed = self.released = False

    def __repr__(self) -> str:
        return f"<Button{' held' * self.held}{' pressed' * self.pressed}{' released' * self.released}>"


class ButtonSet:
    """Named buttons. A name is held while any source, such as a key or a finger, holds it or a key bound to it."""

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.sources: dict[Hashable, str] = {}
        """What is down, and the name that each holds."""
        self._buttons: dict[str, Button] = {}
        self._held: set[str] = set()
        self._changed: set[str] = set()

    def __getitem__(self, name: str) -> Button:
        if name not in self._buttons:
            self._buttons[name] = Button()
        return self._buttons[name]

    def hold(self, source: Hashable, name: str | None) -> None:
        """Have a source hold a name, or with None let go."""
        if self.sources.get(source) != name:
            if name is None:
                del self.sources[source]
            else:
                self.sources[source] = name
            self._settle()

    def release_all(self) -> None:
        self.sources.clear()
        self._settle()

    def rebind(self) -> None:
        """Follow a change to the bindings. A name that was bound to a held key is held, but was not pressed."""
        for name in self.reached_from(*self.sources.values()) - self._held:
            self._held.add(name)
            self[name].held = True

    def end_step(self) -> None:
        while self._changed:
            self[self._changed.pop()].end_step()

    def reached_from(self, *keys: str) -> frozenset[str]:
        """These keys, and every name that they hold through any chain of bindings."""
        reached, waiting = {*keys}, [*keys]
        while waiting:
            found = self.bindings.get(waiting.pop(), set()) - reached
            reached |= found
            waiting += found
        return frozenset(reached)

    def _settle(self) -> None:
        held = self.reached_from(*self.sources.values())
        for name in held - self._held:
            self[name].press()
        for name in self._held - held:
            self[name].release()
        self._changed |= self._held ^ held
        self._held = {*held}
