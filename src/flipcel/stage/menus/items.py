"""What a menu lists: buttons, sliders, choices and key bindings."""

from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar

from flipcel.arguments import Action, number, switch, text
from flipcel.errors import FlipcelError, naming
from flipcel.input.key_state import KeyState
from flipcel.input.names import ARROWS, Press, device_of, press_of
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.menus.look import Look
from flipcel.stage.widgets.methods import WidgetMethods
from flipcel.stage.widgets.text import Text
from flipcel.strict import Strict

Option = TypeVar("Option")

_SLIDER_STEP = 0.1
_DISABLED_ALPHA = 0.35


class Owner(Protocol):
    """What an item needs of its menu."""

    _look: Look
    _items: list["MenuItem"]

    @property
    def _page(self) -> WidgetMethods: ...
    def _take_up(self, item: "MenuItem") -> None: ...
    def _remove(self, item: "MenuItem") -> None: ...
    def _bounds_of(self, item: "MenuItem") -> Box: ...


class MenuItem(Strict):
    """One entry of a menu, and by itself a button. Sizes within the class are in the menu's own pixels."""

    _control_width = 0.0
    """How much room it needs to the right of its label."""

    def __init__(self, menu: Owner, label: str | Sheet, fn: Callable[..., object] | None) -> None:
        if fn is not None and not callable(fn):
            raise FlipcelError(f"a menu's item takes a function, not {fn!r}; pass it without calling it")
        self._menu, self._fn, self._look, self._page = menu, fn, menu._look, menu._page
        self._enabled = True
        self._cell: Box = (0, 0, 0, 0)
        self._parts: list[Sprite] = []
        """The sprites that show its value."""
        self._show_label(label)

    @property
    def label(self) -> str | Sheet:
        """Its text, or a sheet whose default clip plays."""
        return self._label

    @label.setter
    def label(self, label: str | Sheet) -> None:
        self._picture.remove()
        self._show_label(label)
        self._changed()

    @property
    def enabled(self) -> bool:
        """While this is False it is dimmed, and cannot be chosen."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if self._enabled != switch(enabled, "enabled"):
            self._enabled = not self._enabled
            self._changed()

    @property
    def bounds(self) -> Box:
        """Its (x, y, w, h), in the coordinates of its menu's `x, y`. Scrolled out of view, it lies outside the menu."""
        return self._menu._bounds_of(self)

    def remove(self) -> None:
        """Leave the menu, which closes the gap. Removing twice does nothing."""
        if self in self._menu._items:
            for sprite in self._picture, *self._parts:
                sprite.remove()
            self._menu._remove(self)

    def _changed(self) -> None:
        if self in self._menu._items:
            self._menu._take_up(self)
        else:
            self._picture.remove()

    def _show_label(self, label: str | Sheet) -> None:
        self._label = label
        if isinstance(label, Sheet):
            self._picture = self._page.add(label)
            self._label_size: tuple[float, float] = (
                max(each.size[0] for each in label),
                max(each.size[1] for each in label),
            )
        else:
            self._picture = words = self._add_text(label)
            self._label_size = words.size

    def _add_text(self, words: object) -> Text:
        return self._page.add_text(words, font=self._look.font, color=self._look.ink)

    def _size(self, room: float) -> tuple[float, float]:
        """The least that its cell may be. A text that would make it wider than `room` wraps."""
        unit, (width, height) = self._look.unit, self._label_size
        is_icon = isinstance(self._label, Sheet) and not self._control_width
        rest = 6 * unit if is_icon else 12 * unit + self._control_width + 8 * unit * bool(self._control_width)
        if isinstance(self._picture, Text) and width + rest > room:
            self._picture.width = max(room - rest, 24 * unit)
            width, height = self._label_size = self._picture.size
        return width + rest, max(height, 0 if is_icon else self._look.font.height) + (6 if is_icon else 8) * unit

    def _place(self, cell: Box) -> None:
        left, top, width, height = self._cell = cell
        label_width, label_height = self._label_size
        x = left + (6 * self._look.unit if self._control_width else (width - label_width) // 2)
        y = top + (height - label_height) // 2
        if isinstance(self._label, Sheet):
            pivot = self._label[self._picture.frame].pivot
            x, y = x + pivot[0], y + pivot[1]
        self._picture.x, self._picture.y = x, y
        self._show_value()
        for sprite in self._picture, *self._parts:
            sprite.alpha = 1 if self._enabled else _DISABLED_ALPHA

    def _control_place(self) -> tuple[float, float]:
        """The left end of the room for its value, half way down."""
        left, top, width, height = self._cell
        return left + width - 6 * self._look.unit - self._control_width, top + height // 2

    def _show_value(self) -> None:
        pass

    def _choose(self, x: float | None) -> None:
        """Act on Enter, or on a click that far from the menu's left."""
        self._call()

    def _adjust(self, steps: int) -> None:
        """Act on left or right."""

    def _call(self, *value: object) -> None:
        if self._fn:
            self._fn(*value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._label!r}{', disabled' * (not self._enabled)}>"


class Slider(MenuItem):
    """An item from `menu.add_slider`."""

    def __init__(self, menu: Owner, label: str | Sheet, value: float, fn: Callable[[float], object] | None) -> None:
        self._value = _share(value)
        super().__init__(menu, label, fn)
        unit, ink, accent = self._look.unit, self._look.ink, self._look.accent
        self._control_width = length = 64 * unit
        self._parts = [
            self._page.add_rect(length, 2 * unit, (*ink[:3], 90), pivot=(0, 0.5)),
            self._page.add_rect(1, 2 * unit, accent, pivot=(0, 0.5)),
            self._page.add_rect(4 * unit, 10 * unit, ink),
        ]

    @property
    def value(self) -> float:
        """From 0 to 1. Writing it does not call the item's function."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        self._value = _share(value)
        self._show_value()

    def _show_value(self) -> None:
        if self._picture.alive:
            (track, filled, knob), (x, y) = self._parts, self._control_place()
            filled.scale_x = round(self._value * self._control_width)
            track.x, filled.x, knob.x = x, x, x + filled.scale_x
            track.y = filled.y = knob.y = y

    def _is_on_track(self, x: float) -> bool:
        return x >= self._control_place()[0] - 6 * self._look.unit

    def _choose(self, x: float | None) -> None:
        if x is not None and self._is_on_track(x):
            self._drag(x)

    def _drag(self, x: float) -> None:
        self._slide((x - self._control_place()[0]) / self._control_width)

    def _adjust(self, steps: int) -> None:
        self._slide(self._value + steps * _SLIDER_STEP)

    def _slide(self, value: float) -> None:
        if (value := round(_share(value), 3)) != self._value:
            self.value = value
            self._call(value)


def _share(value: float) -> float:
    return min(max(number(value, "a slider's value"), 0.0), 1.0)


class Choice(MenuItem, Generic[Option]):
    """An item from `menu.add_choice`."""

    def __init__(
        self,
        menu: Owner,
        label: str | Sheet,
        options: Iterable[Option],
        fn: Callable[[Option], object] | None,
        value: Option | None,
    ) -> None:
        self._options = [] if isinstance(options, str) or not isinstance(options, Iterable) else [*options]
        if not self._options:
            raise FlipcelError(f"a choice takes a list of options, not {options!r}")
        self._index = 0 if value is None else self._index_of(value)
        super().__init__(menu, label, fn)
        self._words = self._add_text("")
        for option in self._options:
            self._words.text = _option_name(option)
            self._control_width = max(
                self._control_width, self._words.size[0] + 20 * self._look.unit, 64 * self._look.unit
            )
        arrows = (self._page.add(self._look.arrow, tint=self._look.accent, flip_x=flip) for flip in (False, True))
        self._parts = [self._words, *arrows]

    @property
    def value(self) -> Option:
        """The option that shows. Writing it does not call the item's function."""
        return self._options[self._index]

    @value.setter
    def value(self, value: Option) -> None:
        self._index = self._index_of(value)
        self._show_value()

    def _index_of(self, value: Option) -> int:
        if value not in self._options:
            raise FlipcelError(f"a choice's value must be one of {self._options!r}, not {value!r}")
        return self._options.index(value)

    def _show_value(self) -> None:
        if self._picture.alive:
            (words, back, on), (x, y), inset = self._parts, self._control_place(), 2 * self._look.unit
            self._words.text = _option_name(self.value)
            width, height = self._words.size
            words.x, words.y = x + (self._control_width - width) // 2, y - height // 2
            back.x, on.x, back.y, on.y = x + inset, x + self._control_width - inset, y, y

    def _choose(self, x: float | None) -> None:
        is_on_left_arrow = x is not None and abs(x - self._control_place()[0]) < 12 * self._look.unit
        self._adjust(-1 if is_on_left_arrow else 1)

    def _adjust(self, steps: int) -> None:
        self._index = (self._index + steps) % len(self._options)
        self._show_value()
        self._call(self.value)


def _option_name(option: object) -> str:
    return ("Off", "On")[option] if isinstance(option, bool) else str(option)


class Binding(MenuItem):
    """An item from `menu.add_binding`."""

    def __init__(self, menu: Owner, label: str | Sheet, name: str, fn: Action | None, prompt: str) -> None:
        self._name, self._prompt = text(name, "a binding's name"), text(prompt, "prompt")
        super().__init__(menu, label, fn)
        self._words = self._add_text(prompt)
        self._parts, self._control_width = [self._words], self._words.size[0]

    @property
    def name(self) -> str:
        """The name whose keys it changes."""
        return self._name

    def _show_keys(self, keys: KeyState, is_waiting: bool) -> None:
        bound = keys.bindings.get(self._name) or [self._name if device_of(self._name) else "-"]
        self._words.text = self._prompt if is_waiting else " / ".join(map(_key_name, bound))
        self._words.color = self._look.accent if is_waiting else self._look.ink
        self._show_value()
        if self._words.size[0] > self._control_width:
            self._control_width = self._words.size[0]
            self._changed()

    def _show_value(self) -> None:
        (x, y), (width, height) = self._control_place(), self._words.size
        self._words.x, self._words.y = x + self._control_width - width, y - height // 2

    def _bind(self, keys: KeyState, press: Press) -> None:
        """Put a key in place of those from its device. Another item that had the key gets the old one instead."""
        with naming(f"the binding {self._label!r}"):
            bound = keys.bindings.get(keys.checked(self._name), [])
        # An arrow stands for the keyboard's and the pads', of which only one is to change.
        bound = [each for key in bound for each in ((f"key_{key}", f"pad1_{key}") if key in ARROWS else (key,))]
        old = [key for key in bound if device_of(key) == device_of(press.own)]
        is_for_any_pad = press.shared.startswith("pad_") and all(key.startswith("pad_") for key in old)
        new = press.shared if is_for_any_pad else press.own
        changes = {self._name: [*dict.fromkeys(new if key in old else key for key in (*bound, new))]}
        for name in {item.name for item in self._menu._items if isinstance(item, Binding)} - {self._name}:
            if old and new not in old and new in (theirs := keys.bindings.get(name, [])):
                changes[name] = [old[0] if key == new else key for key in theirs]
        keys.replace_bindings(changes)
        self._call()


def _key_name(key: str) -> str:
    """As a player would say it: "Space", "Left", "Pad A" or "Pad2 LB"."""
    device, _, button = key.partition("_")
    if device_of(key) != "pad":
        return press_of(key).shared.capitalize()
    return f"{device.capitalize()} {button.upper() if len(button) <= 2 and button != 'up' else button.capitalize()}"
