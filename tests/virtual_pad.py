"""SDL's virtual joystick, which reaches a game by the same road as a real gamepad."""

import ctypes
import sys

from flipcel.hosts.desktop.sdl import pygame

_GAME_CONTROLLER = 1


class VirtualPad:
    """Buttons and axes take SDL's names, such as "A", "DPAD_LEFT" and "LEFTX". Make it after a game's first frame."""

    def __init__(self):
        self._sdl = sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.display.__file__)
        sdl.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")  # A test's window has no focus.
        sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._index = sdl.SDL_JoystickAttachVirtual(_GAME_CONTROLLER, 6, 15, 0)
        self._joystick = ctypes.c_void_p(sdl.SDL_JoystickOpen(self._index))

    def button(self, name, down):
        self._sdl.SDL_JoystickSetVirtualButton(self._joystick, getattr(pygame, f"CONTROLLER_BUTTON_{name}"), int(down))

    def axis(self, name, depth):
        axis = getattr(pygame, f"CONTROLLER_AXIS_{name}")
        self._sdl.SDL_JoystickSetVirtualAxis(self._joystick, axis, ctypes.c_int16(round(depth * 32767)))

    def unplug(self):
        self._sdl.SDL_JoystickDetachVirtual(self._index)
        self._sdl.SDL_JoystickClose(self._joystick)
