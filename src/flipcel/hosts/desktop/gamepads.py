"""Gamepads through SDL's controller mappings, which lay out each known pad like an Xbox one."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress

from flipcel.hosts.desktop.sdl import controller, pygame
from flipcel.input.devices import InputEvent

_SDL_NAMES = {
    **{"pad_lb": "LEFTSHOULDER", "pad_rb": "RIGHTSHOULDER", "pad_ls": "LEFTSTICK", "pad_rs": "RIGHTSTICK"},
    **{f"pad_{name}": name.upper() for name in ("a", "b", "x", "y", "back", "start")},
    **{f"pad_{name}": f"DPAD_{name.upper()}" for name in ("left", "right", "up", "down")},
}
_BUTTONS = {getattr(pygame, f"CONTROLLER_BUTTON_{sdl}"): name for name, sdl in _SDL_NAMES.items()}
_TRIGGERS = {pygame.CONTROLLER_AXIS_TRIGGERLEFT: "pad_lt", pygame.CONTROLLER_AXIS_TRIGGERRIGHT: "pad_rt"}
_STICKS = {
    "left": (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY),
    "right": (pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY),
}
_FULL_TILT = 32767


class Gamepads(ExitStack):
    """Opens each pad as it is plugged in. Closing it lets them go."""

    def __init__(self) -> None:
        super().__init__()
        self._started = False
        self._open: dict[int, controller.Controller] = {}
        self._axes: dict[tuple[int, int], float] = {}

    def start(self) -> Iterator[InputEvent]:
        """Find the pads, the first time that this is called. That can be slow, so it waits for the first frame."""
        if self._started:
            return
        self._started = True
        with suppress(RuntimeError):  # A system that cannot have pads still plays by keyboard.
            if not controller.get_init():
                controller.init()
                self.callback(controller.quit)
            self.callback(self._open.clear)
            yield from self._open_new()

    def translated(self, event: pygame.event.Event) -> Iterator[InputEvent]:
        """What an event says of a pad, if anything."""
        match event.type:
            case pygame.CONTROLLERDEVICEADDED if self._started:
                yield from self._open_new()
            case pygame.CONTROLLERDEVICEREMOVED if event.instance_id in self._open:
                self._open.pop(event.instance_id).quit()
                yield InputEvent("pad", "", event.instance_id, 0)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button in _BUTTONS:
                down = event.type == pygame.CONTROLLERBUTTONDOWN
                yield InputEvent("pad_button", _BUTTONS[event.button], event.instance_id, down)
            case pygame.CONTROLLERAXISMOTION:
                pad = event.instance_id
                self._axes[pad, event.axis] = depth = max(event.value / _FULL_TILT, -1)
                if event.axis in _TRIGGERS:
                    yield InputEvent("pad_button", _TRIGGERS[event.axis], pad, depth)
                for side, axes in _STICKS.items():
                    if event.axis in axes:
                        yield InputEvent("stick", side, pad, 0, *(self._axes.get((pad, axis), 0) for axis in axes))

    def _open_new(self) -> Iterator[InputEvent]:
        # An event's device index is stale if another pad has gone since, so all are looked at.
        for index in range(controller.get_count()):
            with suppress(RuntimeError):  # It is gone again, or has no mapping.
                pad = controller.Controller(index)
                if (number := pad.as_joystick().get_instance_id()) not in self._open:
                    self._open[number] = pad
                    yield InputEvent("pad", pad.name, number, 1)
