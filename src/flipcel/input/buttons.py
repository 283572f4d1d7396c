"""The state of buttons: one by itself, and a set of named ones that can be bound together."""

from collections.abc import Hashable, Iterable

from flipcel.strict import Strict

Links = dict[str, set[str]]
"""For each key, the other names that it holds down."""


class Button(Strict):
    """The state of one button. It is true while it is held."""

    held = False
    """Whether it is down now."""
    pressed = False
    """Whether it went down since the last update, even if it is up again."""
    released = False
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
        if self.pressed or self.released:
            self.pressed = self.released = False

    def __repr__(self) -> str:
        return f"<Button: held {self.held}, pressed {self.pressed}, released {self.released}>"


class ButtonSet:
    """Named buttons. A name is held while any source, such as a key or a finger, holds it or a key bound to it."""

    def __init__(self, links: Links) -> None:
        self.links = links
        self.sources: dict[Hashable, tuple[str, ...]] = {}
        """What is down, and the names that each holds."""
        self._buttons: dict[str, Button] = {}
        self._held: frozenset[str] = frozenset()
        self._changed: set[str] = set()

    def __getitem__(self, name: str) -> Button:
        if name not in self._buttons:
            self._buttons[name] = Button()
        return self._buttons[name]

    def hold(self, source: Hashable, *names: str) -> None:
        """Have a source hold these names, or with none let go."""
        if self.sources.get(source, ()) != names:
            if names:
                self.sources[source] = names
            else:
                del self.sources[source]
            self._settle()

    def release_all(self) -> None:
        self.sources.clear()
        self._settle()

    def follow_links(self) -> None:
        """Take up a change to the links. A name that was bound to a held key is held, but was not pressed."""
        gained = self._reached() - self._held
        for name in gained:
            self[name].held = True
        self._held |= gained
        self._settle()

    def end_step(self) -> None:
        while self._changed:
            self[self._changed.pop()].end_step()

    def reached_from(self, keys: Iterable[str]) -> frozenset[str]:
        """These keys, and every name that they hold through any chain of links."""
        reached = {*keys}
        waiting = [*reached]
        while waiting:
            found = self.links.get(waiting.pop(), set()) - reached
            reached |= found
            waiting += found
        return frozenset(reached)

    def _reached(self) -> frozenset[str]:
        return self.reached_from(name for names in self.sources.values() for name in names)

    def _press(self, name: str) -> None:
        self[name].press()

    def _settle(self) -> None:
        held = self._reached()
        for name in held - self._held:
            self._press(name)
        for name in self._held - held:
            self[name].release()
        self._changed |= self._held ^ held
        self._held = held
