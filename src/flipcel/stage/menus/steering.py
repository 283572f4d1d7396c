"""Working a stage's menus by keys, pads, the mouse and fingers, before each update."""

import math
from dataclasses import dataclass

from flipcel.input.devices import Devices
from flipcel.input.key_state import KeyState
from flipcel.input.names import ARROWS, Press, device_of
from flipcel.sheet.time import FLICKS
from flipcel.stage.menus.items import Binding, MenuItem, Slider
from flipcel.stage.menus.menu import Menu
from flipcel.stage.screen import Screen

_CHOOSE = "choose"
_ACTIONS = {name: arrow for arrow in ARROWS for name in (arrow, f"pad_{arrow}")}
_ACTIONS |= dict.fromkeys(("enter", "space", "pad_a"), _CHOOSE)
_CANCEL = "escape", "pad_back"
_LONGEST_WAIT = 5 * FLICKS


@dataclass
class _Wait:
    """A binding that waits for its key."""

    menu: Menu
    item: Binding
    until: float
    caught: Press | None = None

    def catch(self, press: Press) -> None:
        self.caught = self.caught or press


@dataclass
class _Grip:
    """The mouse or a finger, from when it goes down on a menu until it comes up."""

    menu: Menu
    item: MenuItem | None
    start: tuple[float, float]
    scroll: float
    is_tap: bool
    """True for a finger that has yet to move, which may still turn out to scroll or to drag."""
    slider: Slider | None = None
    scrolls: bool = False


class Steering:
    """One stage's menus, and what the player is in the middle of doing to them."""

    def __init__(self, stage: Screen) -> None:
        self._stage = stage
        self.menus: list[Menu] = []
        self._wait: _Wait | None = None
        self._grip: _Grip | None = None
        self._held: tuple[str, str] | None = None
        """The key that last moved the choice, and its direction, for as long as it repeats."""

    def step(self) -> None:
        """Act on what the player did since the last update."""
        devices = self._stage._session.devices
        self.menus = [menu for menu in self.menus if menu.alive]
        shown = [menu for menu in self.menus if menu._view._shows and menu._items]
        if not shown:
            self._wait = self._grip = self._held = None
            return
        for name in _ACTIONS:
            self._stage.keys.held(name)  # So that a page leaves these keys to the game.
        if self._wait:
            self._go_on_waiting(self._wait, devices, shown)
        else:
            self._read_keys(shown[-1], devices.keys)
            self._read_pointer([menu for menu in shown if menu.alive], devices)
        if self._wait:
            devices.keys.catcher = self._wait.catch
        for menu in self.menus:
            menu._refresh(self._wait.item if self._wait else None)

    def _go_on_waiting(self, wait: _Wait, devices: Devices, shown: list[Menu]) -> None:
        is_gone = wait.menu not in shown or wait.item is not wait.menu._chosen
        is_late = self._stage._session.now() >= wait.until
        if wait.caught or is_gone or is_late or devices.mouse.button.pressed:
            self._wait, devices.mouse.button.pressed = None, False
        if wait.caught and not is_gone and wait.caught.shared not in _CANCEL and device_of(wait.caught.own):
            wait.item._bind(devices.keys, wait.caught, wait.menu._items)

    def _choose(self, menu: Menu, item: MenuItem, x: float | None) -> None:
        if isinstance(item, Binding):
            self._wait = _Wait(menu, item, self._stage._session.now() + _LONGEST_WAIT)
        else:
            item._choose(x)

    # Keys

    def _read_keys(self, menu: Menu, keys: KeyState) -> None:
        if self._held and not keys.presses and keys.repeats(self._held[0]):
            self._move(menu, self._held[1])
        if menu._opened_in == keys.steps:
            return
        for press in [*keys.presses]:
            # A key of the menu's own keeps its meaning, whatever the player has bound it to.
            names = keys.reached_from(press)
            action = _ACTIONS.get(press.shared) or next((_ACTIONS[name] for name in _ACTIONS if name in names), None)
            if action == _CHOOSE and menu._chosen:
                keys.spend(names)
                self._choose(menu, menu._chosen, None)
                return
            if action in ARROWS and menu.alive:
                keys.spend(names & {item.name for item in menu._items if isinstance(item, Binding)})
                self._held = press.own, action
                self._move(menu, action)

    def _move(self, menu: Menu, arrow: str) -> None:
        item, count, columns = menu._chosen, len(menu._items), menu._columns
        way = -1 if arrow in ("left", "up") else 1
        if arrow in ("up", "down"):
            cells = menu._all_rows * columns
            places = [min((menu.index + way * steps) % cells, count - 1) for steps in range(columns, cells, columns)]
        elif item and (columns == 1 or (isinstance(item, Slider) and item.value != max(way, 0))):
            item._adjust(way)
            return
        else:  # In a grid, left and right lead on to the next column.
            places = [(menu.index + way * steps) % count for steps in range(1, count)]
        if places := [place for place in places if menu._enabled_item(place)]:
            menu.index = places[0]

    # The mouse and fingers

    def _read_pointer(self, menus: list[Menu], devices: Devices) -> None:
        mouse, grip = devices.mouse, self._grip
        if grip and grip.menu in menus and not mouse.button.pressed:
            self._follow(grip, mouse.button.held)
            return
        self._grip = None
        menu = next((menu for menu in reversed(menus) if menu._covers(*menu._pointed())), None)
        if menu is None or self._wait or menu._opened_in == devices.keys.steps:
            return
        x, y = menu._pointed()
        wheel = self._stage.pointer.wheel if menu._most_scroll else 0  # Reading it takes the wheel from a page.
        if wheel:
            menu._scroll_by_hand(menu._scroll - wheel * menu._cell[1])
        item = menu._item_at(x, y)
        if item and (mouse.moved or wheel or mouse.button.pressed):
            menu._mark(menu._items.index(item))
        if mouse.button.pressed:
            mouse.button.pressed = False  # The game is not to take it for a shot.
            slider = item if isinstance(item, Slider) and item._is_on_track(x) else None
            self._grip = grip = _Grip(menu, item, (x, y), menu._scroll, mouse.is_finger, slider)
            if item and not mouse.is_finger:
                self._choose(menu, item, x)
            elif not mouse.button.held:
                self._follow(grip, False)

    def _follow(self, grip: _Grip, is_held: bool) -> None:
        menu, (x, y) = grip.menu, grip.menu._pointed()
        across, down = x - grip.start[0], y - grip.start[1]
        if grip.is_tap and math.hypot(across, down) > menu._cell[1] / 3:
            grip.is_tap = False
            grip.scrolls = not grip.slider or (abs(down) > abs(across) and menu._most_scroll > 0)
        if not is_held:
            self._grip = None
        if grip.scrolls:
            menu._scroll_by_hand(grip.scroll - down)
        elif grip.item is not menu._chosen:
            return
        elif grip.slider and not grip.is_tap:
            grip.slider._drag(x)
        elif grip.item and grip.is_tap and not is_held:
            self._choose(menu, grip.item, x)
