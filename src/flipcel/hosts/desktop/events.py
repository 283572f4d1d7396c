"""SDL's keyboard, mouse and touch events, as InputEvents."""

import string
from collections.abc import Iterator

from flipcel.hosts.desktop.sdl import pygame
from flipcel.input.devices import InputEvent
from flipcel.input.names import KEYBOARD_KEYS

_SDL_NAMES = {
    "enter": "RETURN KP_ENTER",
    "shift": "LSHIFT RSHIFT",
    "ctrl": "LCTRL RCTRL",
    "alt": "LALT RALT",
    "-": "MINUS KP_MINUS",
    "=": "EQUALS",
    "[": "LEFTBRACKET",
    "]": "RIGHTBRACKET",
    "\\": "BACKSLASH",
    ";": "SEMICOLON",
    "'": "APOSTROPHE",
    ",": "COMMA",
    ".": "PERIOD KP_PERIOD",
    "/": "SLASH KP_DIVIDE",
    "`": "GRAVE",
    **{digit: f"{digit} KP_{digit}" for digit in string.digits},
}
_BY_PLACE = {
    getattr(pygame, f"KSCAN_{key}"): name
    for name in KEYBOARD_KEYS
    for key in _SDL_NAMES.get(name, name.upper()).split()
}
_BY_LETTER = {ord(letter): letter for letter in string.ascii_lowercase}
_MOUSE_BUTTONS = {pygame.BUTTON_LEFT: "left", pygame.BUTTON_RIGHT: "right", pygame.BUTTON_MIDDLE: "middle"}
_NOT_A_SCREEN = -1
"""SDL_MOUSE_TOUCHID: the touches of a laptop's trackpad, and those that SDL makes up from the mouse."""


def translated(event: pygame.event.Event, buffer: tuple[int, int], pixel_ratio: float) -> Iterator[InputEvent]:
    """What an event says of the player, if anything, with places in the real pixels of a buffer of that size."""
    match event.type:
        case pygame.KEYDOWN:
            if name := _BY_LETTER.get(event.key) or _BY_PLACE.get(event.scancode):
                yield InputEvent("key", name, event.scancode, 1)
        case pygame.KEYUP:
            yield InputEvent("key", "", event.scancode, 0)
        case pygame.TEXTINPUT:
            yield InputEvent("text", event.text)
        # SDL repeats the first finger as a mouse, which would click through the touch controls.
        case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if not event.dict.get("touch"):
            is_resting = event.dict.get("rel") == (0, 0)  # As when the window opens under the mouse.
            yield InputEvent("move", value=is_resting, x=event.pos[0] * pixel_ratio, y=event.pos[1] * pixel_ratio)
            if event.type != pygame.MOUSEMOTION and event.button in _MOUSE_BUTTONS:
                yield InputEvent("button", _MOUSE_BUTTONS[event.button], value=event.type == pygame.MOUSEBUTTONDOWN)
        case pygame.MOUSEWHEEL:
            yield InputEvent("wheel", value=event.y)
        case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP if event.touch_id != _NOT_A_SCREEN:
            finger, down = f"{event.touch_id} {event.finger_id}", event.type != pygame.FINGERUP
            yield InputEvent("touch", "", finger, down, event.x * buffer[0], event.y * buffer[1])
        case pygame.WINDOWFOCUSLOST:
            yield InputEvent("blur")
