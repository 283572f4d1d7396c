"""SDL's events, as a stage's keys and pointer."""

import string
from collections.abc import Callable

from flipcel.hosts.desktop.sdl import pygame
from flipcel.input.devices import KEY_NAMES, Keys, Pointer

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
    getattr(pygame, f"KSCAN_{key}"): name for name in KEY_NAMES for key in _SDL_NAMES.get(name, name.upper()).split()
}
_BY_LETTER = {ord(letter): letter for letter in string.ascii_lowercase}


class Events:
    """Forwards input. `to_screen` takes a place in the window to stage pixels from the picture's top left."""

    def __init__(self, keys: Keys, pointer: Pointer, to_screen: Callable[[float, float], tuple[float, float]]) -> None:
        self._keys, self._pointer, self._to_screen = keys, pointer, to_screen
        self._down: dict[int, str] = {}

    def handle(self, event: pygame.event.Event) -> None:
        """Apply one event. Those that are not input are ignored."""
        match event.type:
            case pygame.KEYDOWN:
                if name := _BY_LETTER.get(event.key) or _BY_PLACE.get(event.scancode):
                    self._down[event.scancode] = name
                    self._keys.press(name)
            case pygame.KEYUP:
                # Two keys can share a name, as the shift keys do.
                if (name := self._down.pop(event.scancode, None)) and name not in self._down.values():
                    self._keys.release(name)
            case pygame.MOUSEMOTION:
                self._pointer.move(*self._to_screen(*event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._pointer.move(*self._to_screen(*event.pos))
                self._pointer.press()
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                self._pointer.release()
            case pygame.WINDOWFOCUSLOST:
                self._down.clear()
                self._keys.release_all()
                self._pointer.release()
