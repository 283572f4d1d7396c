"""The host with no screen: a fixed clock and scripted input, for tests and recordings."""

from collections.abc import Iterable
from typing import cast

from flipcel.arguments import number, positive, switch, text, whole
from flipcel.errors import unknown
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.picture import compose
from flipcel.input.devices import InputEvent
from flipcel.input.names import PAD_KEYS
from flipcel.input.pads import checked_side
from flipcel.input.pointer import MOUSE_BUTTONS
from flipcel.pixels import Pixels
from flipcel.saves import Sandbox
from flipcel.stage import Stage


class Headless:
    """Plays a game at exactly `fps` frames a second, as fast as it can.

    Places are in the current stage's pixels from the picture's top left. Pads and fingers are numbered as you like.
    """

    def __init__(self, game: Game, fps: float = 60) -> None:
        self._fps = positive(fps, "fps")
        self._loop = Loop(game, realtime=False)
        self._devices = self._loop.session.devices
        self._saves = Sandbox()

    @property
    def stage(self) -> Stage:
        """The stage that the next frame runs."""
        return cast(Stage, self._loop.session.stack[-1])

    def render(self) -> Pixels:
        """The whole picture of the last frame, with pushed stages and any fade, as straight RGBA."""
        return compose(self._loop)

    # These play frames.

    def step(self, frames: int = 1) -> None:
        """Play that many frames, or until the game quits."""
        with self._saves:
            for _ in range(whole(frames, "frames")):
                if not self._loop.session.running:
                    break
                self._loop.step(1 / self._fps)

    def run(self, seconds: float, *, hold: str | Iterable[str] = ()) -> None:
        """Play for that long, to the nearest frame, with these keys held down."""
        names = [self._devices.keys.checked(name) for name in ([hold] if isinstance(hold, str) else hold)]
        frames = round(number(seconds, "seconds") * self._fps)
        for name in names:
            self.stage.keys.press(name)
        self.step(frames)
        for name in names:
            self.stage.keys.release(name)

    def tap(self, name: str) -> None:
        """Hold a key down for one frame."""
        self.run(1 / self._fps, hold=name)

    def click(self, screen_x: float, screen_y: float, button: str = "left") -> None:
        """Hold a mouse button down for one frame."""
        self.move(screen_x, screen_y)
        self.mouse_button(button, True)
        self.step()
        self.mouse_button(button, False)

    # These only set the input that the next frame sees.

    def move(self, screen_x: float, screen_y: float) -> None:
        """Move the mouse."""
        self._devices.apply(InputEvent("move", x=number(screen_x, "screen_x"), y=number(screen_y, "screen_y")))

    def mouse_button(self, button: str, down: bool) -> None:
        """Put the "left", "right" or "middle" button down, or let it up."""
        if button not in MOUSE_BUTTONS:
            raise unknown("mouse button", button, MOUSE_BUTTONS)
        self._devices.apply(InputEvent("button", button, value=switch(down, "down")))

    def scroll(self, steps: int) -> None:
        """Turn the wheel. Up is positive."""
        self._devices.apply(InputEvent("wheel", value=whole(steps, "steps")))

    def type(self, typed: str) -> None:
        """Type text. It presses no keys."""
        self._devices.apply(InputEvent("text", text(typed, "what is typed")))

    def touch(self, screen_x: float, screen_y: float, finger: int = 0) -> None:
        """Put a finger down, or move one that is down."""
        self._devices.apply(
            InputEvent("touch", "", finger, 1, number(screen_x, "screen_x"), number(screen_y, "screen_y"))
        )

    def lift(self, finger: int = 0) -> None:
        """Lift a finger."""
        self._devices.apply(InputEvent("touch", "", finger, 0))

    def plug(self, pad: int = 0) -> None:
        """Plug a gamepad in. Using one of its buttons or sticks does so too."""
        self._devices.apply(InputEvent("pad", f"scripted pad {pad}", pad, 1))

    def unplug(self, pad: int = 0) -> None:
        """Pull a gamepad out."""
        self._devices.apply(InputEvent("pad", "", pad, 0))

    def pad_button(self, name: str, down: bool, pad: int = 0) -> None:
        """Put a gamepad's button down, or let it up."""
        if name not in PAD_KEYS:
            raise unknown("gamepad button", name, PAD_KEYS)
        self.plug(pad)
        self._devices.apply(InputEvent("pad_button", name, pad, switch(down, "down")))

    def tilt(self, side: str, x: float, y: float, pad: int = 0) -> None:
        """Hold a gamepad's "left" or "right" stick at a place from -1 to 1."""
        self.plug(pad)
        self._devices.apply(InputEvent("stick", checked_side(side), pad, 0, number(x, "x"), number(y, "y")))
