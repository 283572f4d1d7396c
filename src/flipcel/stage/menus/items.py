"""What a menu lists: buttons, sliders, choices and key bindings. Places are in the menu's own pixels."""

from collections.abc import Callable, Iterable
from typing import Generic, Protocol, TypeVar

from flipcel.arguments import Action, number, switch, text
from flipcel.errors import FlipcelError, naming
from flipcel.input.key_state import KeyState
from flipcel.input.names import Press, device_of, spoken
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.menus.look import Look
from flipcel.stage.widgets.methods import WidgetMethods
from flipcel.stage.widgets.text import Text
from flipcel.strict import Strict
from flipcel.text.layout import Alignment

Option = TypeVar("Option")

_SLIDER_STEP = 0.1
_DISABLED_ALPHA = 0.35
_INSET, _GAP, _TRACK, _ARROW_ROOM, _NARROWEST_LABEL = 6, 8, 64, 10, 24
"""In the look's units: from a cell's side to what it holds, from a label to its control, and three widths."""


class Owner(Protocol):
    """What an item needs of its menu."""

    _look: Look
    _page: WidgetMethods

    def _take_up(self, item: "MenuItem") -> None: ...
    def _remove(self, item: "MenuItem") -> None: ...
    def _bounds_of(self, cell: Box) -> Box: ...


class MenuItem(Strict):
    """One entry of a menu, and by itself a button."""

    _control_width = 0.0

    def __init__(self, menu: Owner, label: str | Sheet, fn: Callable[..., object] | None) -> None:
        if fn is not None and not callable(fn):
            raise FlipcelError(f"a menu's item takes a function, not {fn!r}; pass it without calling it")
        self._menu, self._look, self._page = menu, menu._look, menu._page
        self._fn: Callable[..., object] = fn or (lambda *_: None)
        self._enabled = True
        self._cell: Box = (0, 0, 0, 0)
        self._show_label(label)
        self._control = self._page.add_group()
        """What shows its value is attached to this, which lies at the right end of the item, half way down."""

    @property
    def label(self) -> str | Sheet:
        """Its text, or a sheet whose default clip plays."""
        return self._label

    @label.setter
    def label(self, label: str | Sheet) -> None:
        if self._control.alive:
            old = self._picture
            self._show_label(label)
            old.remove()
            self._menu._take_up(self)

    @property
    def enabled(self) -> bool:
        """While this is False it is dimmed, and cannot be chosen."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        before, self._enabled = self._enabled, switch(enabled, "enabled")
        if self._control.alive and before != self._enabled:
            self._picture.alpha = self._control.alpha = 1 if self._enabled else _DISABLED_ALPHA
            self._menu._take_up(self)

    @property
    def bounds(self) -> Box:
        """Its (x, y, w, h), in the coordinates of its menu's `x, y`. Scrolled out of view, it lies outside the menu."""
        return self._menu._bounds_of(self._cell)

    def remove(self) -> None:
        """Leave the menu, which closes the gap. Removing twice does nothing."""
        if self._control.alive:
            self._picture.remove()
            self._control.remove()
            self._menu._remove(self)

    def _show_label(self, label: str | Sheet) -> None:
        if isinstance(label, Sheet):
            self._picture = self._page.add(label)
            self._label_size = max(frame.size[0] for frame in label), max(frame.size[1] for frame in label)
        else:
            self._picture = words = self._add_text(label)
            self._label_size = words.size
        self._label, self._picture.alpha = label, 1 if self._enabled else _DISABLED_ALPHA

    def _add_text(self, words: object, align: Alignment = "left") -> Text:
        return self._page.add_text(words, font=self._look.font, color=self._look.ink, align=align)

    def _size(self, room: float) -> tuple[float, float]:
        """The least that its cell may be. A text that would make it wider than `room` wraps."""
        unit, (width, height) = self._look.unit, self._label_size
        if isinstance(self._label, Sheet) and not self._control_width:
            return width + _INSET * unit, height + _INSET * unit
        beside = 2 * _INSET * unit + (self._control_width + _GAP * unit if self._control_width else 0)
        if isinstance(self._picture, Text) and width + beside > room:
            self._picture.width = max(room - beside, _NARROWEST_LABEL * unit)
            width, height = self._label_size = self._picture.size
        return width + beside, max(height, self._look.font.height) + _GAP * unit

    def _place(self, cell: Box) -> None:
        left, top, width, height = self._cell = cell
        inset, (label_width, label_height) = _INSET * self._look.unit, self._label_size
        pivot_x, pivot_y = self._label[self._picture.frame].pivot if isinstance(self._label, Sheet) else (0, 0)
        self._picture.x = left + pivot_x + (inset if self._control_width else (width - label_width) // 2)
        self._picture.y = top + pivot_y + (height - label_height) // 2
        self._control.x, self._control.y = left + width - inset, top + height // 2

    def _along_control(self, x: float) -> float:
        """How far a place is from the left end of its control."""
        return x - (self._control.x - self._control_width)

    def _choose(self, x: float | None) -> None:
        """Act on Enter, or on a click that far from the menu's left."""
        self._fn()

    def _adjust(self, steps: int) -> None:
        """Act on left or right."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._label!r}{'' if self._enabled else ', disabled'}>"


class Slider(MenuItem):
    """An item from `menu.add_slider`."""

    def __init__(self, menu: Owner, label: str | Sheet, value: float, fn: Callable[[float], object] | None) -> None:
        value = _share(value)
        super().__init__(menu, label, fn)
        unit, ink = self._look.unit, self._look.ink
        self._control_width = length = _TRACK * unit
        track = self._page.add_rect(length, 2 * unit, (*ink[:3], 90), pivot=(0, 0.5))
        self._filled = self._page.add_rect(1, 2 * unit, self._look.accent, pivot=(0, 0.5))
        self._knob = self._page.add_rect(4 * unit, 10 * unit, ink)
        for part in track, self._filled, self._knob:
            part.attach(self._control, offset=(-length, 0))
        self.value = value

    @property
    def value(self) -> float:
        """From 0 to 1. Writing it does not call the item's function."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        self._value = _share(value)
        if self._control.alive:
            self._filled.scale_x = length = round(self._value * self._control_width)
            self._knob.offset_x = length - self._control_width

    def _is_on_track(self, x: float) -> bool:
        return self._along_control(x) >= -_INSET * self._look.unit

    def _choose(self, x: float | None) -> None:
        if x is not None and self._is_on_track(x):
            self._drag(x)

    def _drag(self, x: float) -> None:
        self._slide(self._along_control(x) / self._control_width)

    def _adjust(self, steps: int) -> None:
        self._slide(self._value + steps * _SLIDER_STEP)

    def _slide(self, value: float) -> None:
        if (value := round(_share(value), 3)) != self._value:
            self.value = value
            self._fn(value)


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
        first = 0 if value is None else self._index_of(value)
        super().__init__(menu, label, fn)
        unit, self._words = self._look.unit, self._add_text("\n".join(map(_option_name, self._options)), "center")
        self._control_width = max(self._words.size[0] + 2 * _ARROW_ROOM * unit, _TRACK * unit)
        self._show(first)
        self._words.attach(self._control, offset=(-self._control_width // 2, -(self._words.size[1] // 2)))
        for x, points_right in (2 * unit - self._control_width, False), (-2 * unit, True):
            arrow = self._page.add(self._look.arrow, tint=self._look.accent, flip_x=points_right)
            arrow.attach(self._control, offset=(x, 0))

    @property
    def value(self) -> Option:
        """The option that shows. Writing it does not call the item's function."""
        return self._options[self._index]

    @value.setter
    def value(self, value: Option) -> None:
        self._show(self._index_of(value))

    def _index_of(self, value: Option) -> int:
        if value not in self._options:
            raise FlipcelError(f"a choice's value must be one of {self._options!r}, not {value!r}")
        return self._options.index(value)

    def _show(self, index: int) -> None:
        self._index = index
        if self._control.alive:
            self._words.text = _option_name(self.value)

    def _choose(self, x: float | None) -> None:
        is_on_left_arrow = x is not None and abs(self._along_control(x)) < 2 * _INSET * self._look.unit
        self._adjust(-1 if is_on_left_arrow else 1)

    def _adjust(self, steps: int) -> None:
        self._show((self._index + steps) % len(self._options))
        self._fn(self.value)


def _option_name(option: object) -> str:
    return ("On" if option else "Off") if isinstance(option, bool) else str(option)


class Binding(MenuItem):
    """An item from `menu.add_binding`."""

    def __init__(self, menu: Owner, label: str | Sheet, name: str, fn: Action | None, prompt: str) -> None:
        self._name, self._prompt = text(name, "a binding's name"), text(prompt, "prompt")
        super().__init__(menu, label, fn)
        self._words = self._add_text(prompt, "right")
        self._control_width, height = self._words.size
        self._words.attach(self._control, offset=(0, -(height // 2)))

    @property
    def name(self) -> str:
        """The name whose keys it changes."""
        return self._name

    def _show_keys(self, keys: KeyState, is_waiting: bool) -> None:
        bound = keys.bindings.get(self._name) or [self._name if device_of(self._name) else "-"]
        self._words.text = self._prompt if is_waiting else " / ".join(map(spoken, bound))
        self._words.color = self._look.accent if is_waiting else self._look.ink
        if self._words.size[0] > self._control_width:
            self._control_width = self._words.size[0]
            self._menu._take_up(self)

    def _bind(self, keys: KeyState, press: Press, items: Iterable[MenuItem]) -> None:
        with naming(f"the binding {self._label!r}"):
            keys.rebind(self._name, press, [item.name for item in items if isinstance(item, Binding)])
        self._fn()
