"""The mouse and fingers, as places on a stage."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flipcel.arguments import number
from flipcel.input.buttons import Button
from flipcel.strict import Strict

ToStage = Callable[[float, float], tuple[float, float]]
"""From a place in the picture to the place on the stage that shows there."""
MOUSE_BUTTONS = ("left", "right", "middle")


@dataclass(slots=True)
class Spot:
    """Where a finger or the mouse is, in the running stage's pixels from the picture's top left, and its button."""

    x: float = 0.0
    y: float = 0.0
    button: Button = field(default_factory=Button)


@dataclass(slots=True)
class Mouse(Spot):
    """The pointer's state, which all of a game's stages share."""

    right: Button = field(default_factory=Button)
    middle: Button = field(default_factory=Button)
    wheel: int = 0
    wheel_is_read: bool = False
    moved: bool = False
    """Whether a mouse has moved since the last update."""
    is_finger: bool = False
    """Whether it was a finger that last put the button down."""

    @property
    def buttons(self) -> dict[str, Button]:
        return {"left": self.button, "right": self.right, "middle": self.middle}

    def end_step(self) -> None:
        for button in self.button, self.right, self.middle:
            button.end_step()
        self.wheel, self.moved = 0, False


class _Pointing(Strict):
    """What a finger and the mouse have in common."""

    def __init__(self, spot: Spot, to_stage: ToStage) -> None:
        self._spot, self._to_stage = spot, to_stage

    @property
    def x(self) -> float:
        """Where it points, in the pixels that sprites are placed in. It changes as the camera moves."""
        return self._to_stage(self._spot.x, self._spot.y)[0]

    @property
    def y(self) -> float:
        """As `x`, downwards."""
        return self._to_stage(self._spot.x, self._spot.y)[1]

    @property
    def screen_x(self) -> float:
        """Stage pixels from the picture's left edge, whatever the camera does."""
        return self._spot.x

    @property
    def screen_y(self) -> float:
        """Stage pixels from the picture's top edge."""
        return self._spot.y

    @property
    def held(self) -> bool:
        """Whether it is down now."""
        return self._spot.button.held

    @property
    def pressed(self) -> bool:
        """Whether it went down since the last update, even if it is up again."""
        return self._spot.button.pressed


class Touch(_Pointing):
    """One finger on the screen."""

    id: int
    """A number that stays with the finger until it lifts."""

    def __init__(self, id: int, spot: Spot, to_stage: ToStage) -> None:
        super().__init__(spot, to_stage)
        self.id = id

    def __repr__(self) -> str:
        return f"<Touch {self.id} at {self.x:g}, {self.y:g}>"


class Pointer(_Pointing):
    """The mouse, or the first finger. `held`, `pressed` and `released` are those of the left button."""

    _spot: Mouse

    @property
    def released(self) -> bool:
        """Whether it came up since the last update."""
        return self._spot.button.released

    @property
    def right(self) -> Button:
        """The right button."""
        return self._spot.right

    @property
    def middle(self) -> Button:
        """The middle button."""
        return self._spot.middle

    @property
    def wheel(self) -> int:
        """The wheel's whole steps since the last update. Up, away from the player, is positive."""
        self._spot.wheel_is_read = True
        return self._spot.wheel

    def move(self, screen_x: float, screen_y: float) -> None:
        """Point at a place, in stage pixels from the picture's top left."""
        self._spot.x, self._spot.y = number(screen_x, "screen_x"), number(screen_y, "screen_y")
        self._spot.moved = True

    def press(self) -> None:
        """Put the left button down."""
        self._spot.button.press()

    def release(self) -> None:
        """Let the left button up."""
        self._spot.button.release()

    def end_step(self) -> None:
        """Forget the presses, releases and wheel steps that an update has now seen."""
        self._spot.end_step()
