"""A d-pad and buttons for a touch screen. They are a stage of their own, drawn over the whole buffer."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from flipcel.hosts.view import Area, Placement
from flipcel.input.devices import InputEvent
from flipcel.input.key_state import KeyState
from flipcel.input.names import ARROWS, Press
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet
from flipcel.stage import Sprite, Stage

# Sizes are in the controls' own pixels. Each is two CSS pixels, so a button is 12 mm across on a phone.
_ZOOM = 2
_PAD_RADIUS, _BUTTON_RADIUS, _MARGIN, _GAP = 35, 17, 8, 5
_LEAST_ROOM = 170, 100
_CLEARANCE = 2
_WIDE = 1.7
_REACH = 8
"""How far outside a control a thumb still takes it."""
_DEAD_ZONE = 7
_DIAGONAL = math.tan(math.radians(27))
"""The four straight directions get wider sectors than the diagonals, so that running does not duck."""
_RESTING, _HELD = 0.55, 1.0
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


@dataclass(frozen=True)
class _Control:
    key: str
    x: int
    y: int
    radius: int

    def distance(self, x: float, y: float) -> float:
        return math.hypot(x - self.x, y - self.y) - self.radius

    def keys_at(self, x: float, y: float) -> set[str]:
        if self.key != "arrows":
            return {self.key}
        dx, dy = x - self.x, y - self.y
        if math.hypot(dx, dy) < _DEAD_ZONE:
            return set()
        least = _DIAGONAL * max(abs(dx), abs(dy))
        return {arrow for arrow, (right, down) in _DIRECTIONS.items() if dx * right + dy * down > least}


class TouchControls:
    """Turns the fingers that land on a control into keys."""

    def __init__(self, keys: KeyState) -> None:
        self.layer: Placement | None = None
        self.clear: list[Area] = []
        """The parts of the buffer that the controls leave free: between the thumbs, and above them."""
        self._keys = keys
        self._arranged: tuple[tuple[str, ...], Area, float] | None = None
        self._controls: dict[str, _Control] = {}
        self._lamps: list[tuple[str, Sprite]] = []
        self._fingers: dict[int | str, tuple[str, set[str]]] = {}
        """The control that each is on, and the keys that it holds."""

    def arrange(self, keys: tuple[str, ...], buffer: Area, pixel_ratio: float) -> None:
        """Show controls for these keys, in the buffer's lower corners."""
        if self._arranged == (keys, buffer, pixel_ratio):
            return
        self._arranged = keys, buffer, pixel_ratio
        most = min(buffer.width // _LEAST_ROOM[0], buffer.height // _LEAST_ROOM[1])
        zoom = max(min(round(_ZOOM * pixel_ratio), most), 1)
        width, height = max(buffer.width // zoom, 1), max(buffer.height // zoom, 1)
        self._controls = {control.key: control for control in _placed(keys, width, height)}
        view = Area(0, buffer.height - height * zoom, width * zoom, height * zoom)
        self.layer, self._lamps, self.clear = None, [], []
        if keys:
            self.layer = Placement(self._drawn(width, height), view)
            self.clear = _clear(self._controls.values(), width, view, zoom)
        for finger, (key, held) in self._fingers.items():
            # A finger whose control is gone does nothing until it lifts. Else it would click on the next screen.
            self._hold(finger, *((key, held) if key in self._controls else ("", set())))

    def takes(self, touch: InputEvent) -> bool:
        """Act on a finger that lands on a control, or that did so earlier. False leaves it to the game."""
        finger = touch.source
        if not touch.value:
            if finger not in self._fingers:
                return False
            self._hold(finger, "", set())
            del self._fingers[finger]
            return True
        if self.layer is None or self._fingers.get(finger, [None])[0] == "":
            return finger in self._fingers
        stage, view = self.layer
        x, y = view.to_screen((stage.width, stage.height), touch.x, touch.y)
        control = min(self._controls.values(), key=lambda each: each.distance(x, y))
        is_near = control.distance(x, y) <= _REACH
        if finger in self._fingers:
            # A thumb may roll from one button to the next, but it keeps the d-pad however far it strays.
            earlier = self._controls[self._fingers[finger][0]]
            if not is_near or "arrows" in (earlier.key, control.key):
                control = earlier
        elif not is_near:
            return False
        self._hold(finger, control.key, control.keys_at(x, y))
        return True

    def let_go(self) -> None:
        for finger in [*self._fingers]:
            self.takes(InputEvent("touch", source=finger))

    def _hold(self, finger: int | str, control: str, keys: set[str]) -> None:
        _, before = self._fingers.get(finger, ("", set()))
        self._fingers[finger] = control, keys
        for key in before ^ keys:
            self._keys.push(("touch", finger, key), Press(key, key) if key in keys else None)
        for key, lamp in self._lamps:
            lamp.alpha = _HELD if any(key in held for _, held in self._fingers.values()) else _RESTING

    def _drawn(self, width: int, height: int) -> Stage:
        stage = Stage(width, height)
        for control in self._controls.values():
            key, x, y = control.key, control.x, control.y
            disc = stage.add(Sheet([_disc(control.radius)]), x=x, y=y, alpha=_RESTING)
            if key == "arrows":
                for arrow, (right, down) in _DIRECTIONS.items():
                    tip = stage.add(Sheet([_arrow(arrow)]), x=x + 22 * right, y=y + 22 * down, alpha=_RESTING)
                    self._lamps.append((arrow, tip))
                continue
            self._lamps.append((key, disc))
            if key in ARROWS:
                stage.add(Sheet([_arrow(key)]), x=x, y=y)
            else:
                name = key.removeprefix("pad_")[:6]
                label = stage.add_text(name.upper() if len(name) < 5 else name.capitalize())  # Capitals are wider.
                left, top, label_width, label_height = label.bounds
                label.x, label.y = round(x - left - label_width / 2), round(y - top - label_height / 2)
        return stage


def _placed(keys: tuple[str, ...], width: int, height: int) -> list[_Control]:
    """Directions go under the left thumb, and other keys under the right one, the first nearest to the corner."""
    floor = height - _MARGIN * (4 if height > 1.3 * width else 1)  # An upright phone is held further from its end.
    pitch, edge = 2 * _BUTTON_RADIUS + _GAP, _MARGIN + _BUTTON_RADIUS
    directions = ["arrows"] if "arrows" in keys else [key for key in ARROWS if key in keys]
    controls = [
        _Control(key, _MARGIN + _PAD_RADIUS, floor - _PAD_RADIUS, _PAD_RADIUS)
        if key == "arrows"
        else _Control(key, edge + pitch * (at % 2), floor - _BUTTON_RADIUS - pitch * (at // 2), _BUTTON_RADIUS)
        for at, key in enumerate(directions)
    ]
    buttons = [key for key in keys if key not in directions]
    # A sideways phone has more room above a thumb than beside it.
    columns = 1 if width > _WIDE * height and _PAD_RADIUS + pitch * len(buttons) - _BUTTON_RADIUS <= floor else 2
    for at, key in enumerate(buttons):
        row, column = divmod(at, columns)
        rise = pitch * row + (0 if column else _PAD_RADIUS - _BUTTON_RADIUS)
        controls.append(_Control(key, width - edge - pitch * column, floor - _BUTTON_RADIUS - rise, _BUTTON_RADIUS))
    return controls


def _clear(controls: Collection[_Control], width: int, view: Area, zoom: int) -> list[Area]:
    left = max((each.x + each.radius + _CLEARANCE for each in controls if each.x < width / 2), default=0)
    right = min((each.x - each.radius - _CLEARANCE for each in controls if each.x >= width / 2), default=width)
    top = min(each.y - each.radius - _CLEARANCE for each in controls)
    between = Area(left * zoom, 0, max(right - left, 1) * zoom, view.top + view.height)
    return [between, Area(0, 0, view.width, max(view.top + top * zoom, 1))]


def _disc(radius: int) -> Pixels:
    """Dark with a light rim, so that it shows on any picture."""
    offsets = np.arange(2 * radius) + 0.5 - radius
    depth = radius - np.hypot(offsets, offsets[:, None])
    pixels = np.zeros((2 * radius, 2 * radius, 4), np.uint8)
    pixels[depth > 0], pixels[depth > 1.5] = (255, 255, 255, 255), (50, 54, 70, 230)
    return pixels


def _arrow(direction: str) -> Pixels:
    rows, columns = np.ogrid[:8, :14]
    upward = abs(columns - 6.5) < rows
    mask = np.rot90(upward, ("up", "left", "down", "right").index(direction))
    return np.ascontiguousarray(mask[:, :, None] * np.full(4, 255), np.uint8)
