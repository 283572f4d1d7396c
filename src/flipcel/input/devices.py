"""The event that every host reports input with, and the state that those events add up to."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from flipcel.input.key_state import KeyState
from flipcel.input.names import press_of
from flipcel.input.pads import Pad
from flipcel.input.pointer import Mouse, Spot

Kind = Literal["key", "text", "move", "button", "wheel", "touch", "pad", "pad_button", "stick", "blur"]


class InputEvent(NamedTuple):
    """One thing that the player did. `value` is 1 for down and 0 for up.

    | `kind` | `name` | `source` | `value` | `x`, `y` |
    |---|---|---|---|---|
    | "key" | The key's name | Its place on the keyboard | Down | |
    | "text" | The text typed | | | |
    | "move" | | | It did not move | The mouse |
    | "button" | "left", "right" or "middle" | | Down | |
    | "wheel" | | | Steps, or part of one | |
    | "touch" | | The finger | Down | The finger |
    | "pad" | The pad's name | The pad | Plugged in | |
    | "pad_button" | One of PAD_KEYS | The pad | From 0 to 1 | |
    | "stick" | "left" or "right" | The pad | | From -1 to 1 |
    | "blur": focus was lost | | | | |
    """

    kind: Kind
    name: str = ""
    source: int | str = 0
    value: float = 0
    x: float = 0
    y: float = 0


class Devices:
    """All that the player is doing. A game's stages share one, so a key stays held from one screen to the next."""

    def __init__(self, now: Callable[[], float] = lambda: 0) -> None:
        self.keys, self.mouse = KeyState(now), Mouse()
        self.fingers: dict[int, Spot] = {}
        """By a number that counts up. One that came and went between two updates stays for the next."""
        self.pads: list[Pad] = []
        """In players' order, unplugged ones included."""
        self.touch_screen = False
        """Whether fingers are the main way to point."""
        self.typed = ""
        self.typed_was_read = False
        self.wants_text = False
        """Whether the last update read `typed`. Hosts then let an input method or a phone's keyboard compose text."""
        self._touching: dict[int | str, int] = {}
        self._finger_count = self._pointing_finger = 0
        self._plugged: dict[int | str, Pad] = {}
        self._wheel_part = 0.0

    def apply(self, event: InputEvent) -> None:
        """Take an event whose place is in the running stage's pixels."""
        kind, name, source, value, x, y = event
        match kind:
            case "key":
                self.keys.push(("keyboard", source), press_of(name) if value else None)
            case "text":
                self.typed += name
            case "move":
                self.mouse.x, self.mouse.y = x, y
                self.mouse.moved |= not value
            case "button" if value:
                self.mouse.buttons[name].press()
                self.mouse.is_finger = False
            case "button":
                self.mouse.buttons[name].release()
            case "wheel":
                self._scroll(value)
            case "touch" if value:
                self._touch(source, x, y)
            case "touch":
                self._lift(source)
            case "pad" if value:
                self._plug(source, name)
            case "pad":
                self._unplug(source)
            case "pad_button" if source in self._plugged:
                self._plugged[source]._push(name, value)
            case "stick" if source in self._plugged:
                self._plugged[source]._tilt(name, x, y)
            case "blur":
                self.let_go()

    def is_touching(self, source: int | str) -> bool:
        return source in self._touching

    def let_go(self) -> None:
        """Release everything."""
        for pad in self.pads:
            pad._let_go()
        for source in [*self._touching]:
            self._lift(source)
        self.keys.release_all()
        for button in self.mouse.buttons.values():
            button.release()

    def end_step(self) -> None:
        """Forget what an update has now seen."""
        self.keys.end_step()
        self.mouse.end_step()
        self.typed, self.wants_text, self.typed_was_read = "", self.typed_was_read, False
        for pad in self.pads:
            pad._buttons.end_step()
        if self.fingers:
            self.fingers = {number: spot for number, spot in self.fingers.items() if spot.button}
            for spot in self.fingers.values():
                spot.button.end_step()

    def _scroll(self, steps: float) -> None:
        """A touchpad scrolls by small parts of a step, which add up until it turns round."""
        total = steps + self._wheel_part if self._wheel_part * steps > 0 else steps
        whole = int(round(total, 6))
        self.mouse.wheel += whole
        self._wheel_part = total - whole

    def _touch(self, source: int | str, x: float, y: float) -> None:
        if source not in self._touching:
            self._touching[source] = self._finger_count = self._finger_count + 1
            self.fingers[self._finger_count] = Spot()
            if not self._pointing_finger:
                self._pointing_finger, self.mouse.is_finger = self._finger_count, True
        number = self._touching[source]
        finger = self.fingers[number]
        for spot in (finger, self.mouse) if number == self._pointing_finger else (finger,):
            spot.x, spot.y = x, y
            spot.button.press()

    def _lift(self, source: int | str) -> None:
        if number := self._touching.pop(source, 0):
            self.fingers[number].button.release()
            if not self.fingers[number].button.pressed:
                del self.fingers[number]
            if number == self._pointing_finger:
                self._pointing_finger = 0
                self.mouse.button.release()

    def _plug(self, source: int | str, name: str) -> None:
        if source not in self._plugged:
            if all(pad.connected for pad in self.pads):
                self.pads.append(Pad(self.keys))
            self._plugged[source] = pad = next(pad for pad in self.pads if not pad.connected)
            pad.connected, pad.name = True, name

    def _unplug(self, source: int | str) -> None:
        if pad := self._plugged.pop(source, None):
            pad._let_go()
            pad.connected = False
