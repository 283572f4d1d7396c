"""The names of keys and buttons, and which of them a press holds down."""

from typing import NamedTuple

ARROWS = ("left", "right", "up", "down")
KEYBOARD_KEYS = (
    *ARROWS,
    *("space", "enter", "escape", "tab", "backspace", "shift", "ctrl", "alt"),
    *("insert", "delete", "home", "end", "pageup", "pagedown"),
    *"abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;',./`",
    *(f"f{number}" for number in range(1, 13)),
)
"""A letter names the key that types it. Any other key is named for its place on a US keyboard."""
PAD_KEYS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_lb", "pad_rb", "pad_lt", "pad_rt"),
    *("pad_back", "pad_start", "pad_ls", "pad_rs", "pad_up", "pad_down", "pad_left", "pad_right"),
)
"""By place on an Xbox pad, in the order of the Gamepad API's standard layout."""
NAMED_PADS = 8
"""How many players' pads have names of their own, such as "pad2_a"."""


class Press(NamedTuple):
    """The two names that one key or button holds."""

    shared: str
    """The name that it shares with other devices, such as "left" or "pad_a"."""
    own: str
    """The name that tells its device, such as "key_left" or "pad2_a". A letter has only the one name."""


def pad_press(player: int, name: str) -> Press:
    """For one of PAD_KEYS, or for the arrow that the left stick points to. Players count from 1."""
    return Press(name, f"pad{player}_{name.removeprefix('pad_')}" if player <= NAMED_PADS else name)


def press_of(name: str) -> Press:
    """For a key that is given by either of its names. An arrow is the keyboard's."""
    return _PRESSES.get(name) or Press(name, name)


def device_of(name: str) -> str | None:
    """Which of "keyboard" and "pad" a key belongs to, or None for a name of the game's own."""
    shared = press_of(name).shared
    return "keyboard" if shared in KEYBOARD_KEYS else "pad" if shared in PAD_KEYS else None


def spoken(name: str) -> str:
    """A key as a player would say it: "Space", "Left", "Pad A" or "Pad2 LB"."""
    if device_of(name) != "pad":
        return press_of(name).shared.capitalize()
    pad, _, button = name.partition("_")
    return f"{pad.capitalize()} {button.upper() if len(button) <= 2 and button != 'up' else button.capitalize()}"


_PRESSES = {name: Press(arrow, f"key_{arrow}") for arrow in ARROWS for name in (arrow, f"key_{arrow}")} | {
    pad_press(player, name).own: pad_press(player, name) for player in range(1, NAMED_PADS + 1) for name in PAD_KEYS
}
ALL_KEYS = tuple(dict.fromkeys((*KEYBOARD_KEYS, *PAD_KEYS, *_PRESSES)))
