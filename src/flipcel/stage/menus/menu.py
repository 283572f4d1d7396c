"""`Menu`: its items in a grid, of which a view shows some rows."""

import math
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from flipcel.arguments import Action, whole
from flipcel.errors import FlipcelError
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.menus.items import Binding, Choice, MenuItem, Option, Slider
from flipcel.stage.menus.look import Look
from flipcel.stage.store.options import SpriteOptions
from flipcel.stage.views import ViewMethods
from flipcel.stage.widgets.methods import WidgetMethods

Item = TypeVar("Item", bound=MenuItem)

_NARROWEST_LIST, _BAR_ROOM = 80, 4
"""In the look's units."""
_ROWS_UNDER_FINGERS = 16
"""On a touch screen, a cell is at least the stage's longer side over this: 24 px of an upright phone, 44 sideways."""


class MenuParts(ViewMethods, WidgetMethods):
    """A stage with all that a menu is made of."""


class Menu(Sprite):
    """A sprite from `stage.add_menu`. It is centred on its `x, y`, but kept inside the picture.

    It listens while it is visible. Of several on one stage, the newest gets the keys.
    """

    _page: WidgetMethods
    """Its items lie on a stage of their own, so that a view can clip and scroll them."""

    def __init__(self, stage: MenuParts, look: Look, columns: int, rows: int | None, options: SpriteOptions) -> None:
        self._columns = self._most_columns = whole(columns, "columns", 1)
        self._rows = math.inf if rows is None else whole(rows, "rows", 1)
        self._stage, self._look = stage, look
        self._items: list[MenuItem] = []
        self._index = 0
        keys = stage._session.devices.keys
        self._opened_in = keys.steps if keys.presses or stage.pointer.pressed else None
        """The step whose press made it, if one did."""

        stage._scene.add(self, stage._scene.blank_track(), stage.width // 2, stage.height // 2)
        stage._scene.cells.put("group", self._row, True)
        self._start_with({"fixed": True, "z": 1000, **options})
        # It is laid out for where it starts, so that a tween can move it whole.
        self._home, self._home_scale = (self.x, self.y), abs(self.scale_y) or 1
        self._is_centred = "x" not in options, "y" not in options

        self._page = page = MenuParts(1, 1, smooth=stage.smooth)
        self._marker = page.add_panel(look.marker, 0, 0, border=3 * look.unit, pivot=(0, 0), z=-1)
        self._panel = stage.add_panel(look.panel, 0, 0, border=look.border, pivot=(0, 0), realtime=True)
        self._view = stage.add_view(1, 1, of=page)
        self._scroll_bar = stage.add_rect(2 * look.unit, 1, look.accent, pivot=(0, 0))
        for part in self._panel, self._view, self._scroll_bar:
            part.attach(self)
        self._arrange()

    # Items

    def add_button(self, label: str | Sheet, fn: Action | None = None) -> MenuItem:
        """Add an item that calls `fn()` when it is chosen. A label is a text or a sheet."""
        return self._add(MenuItem(self._alive(), label, fn))

    def add_slider(self, label: str | Sheet, value: float, fn: Callable[[float], object] | None = None) -> Slider:
        """Add a number from 0 to 1, which calls `fn(value)` as it is dragged. Left and right change it by 0.1."""
        return self._add(Slider(self._alive(), label, value, fn))

    def add_choice(
        self,
        label: str | Sheet,
        options: Iterable[Option],
        fn: Callable[[Option], object] | None = None,
        *,
        value: Option | None = None,
    ) -> Choice[Option]:
        """Add an item that goes through `options`, from `value` or the first, and calls `fn(option)` with each."""
        return self._add(Choice(self._alive(), label, options, fn, value))

    def add_binding(
        self, label: str | Sheet, name: str, fn: Action | None = None, *, prompt: str = "Press a key"
    ) -> Binding:
        """Add an item that waits for a key, binds it to `name` in place of that device's old one, and calls `fn()`.

        Escape, a pad's Back, a click or five seconds end the wait with no change.
        """
        item = self._add(Binding(self._alive(), label, name, fn, prompt))
        item._show_keys(self._stage._session.devices.keys, False)
        return item

    @property
    def items(self) -> list[MenuItem]:
        """Its items, in order."""
        return [*self._items]

    @property
    def index(self) -> int:
        """The position of the chosen item. Writing it scrolls there, and passes on from a disabled item."""
        return self._index

    @index.setter
    def index(self, index: int) -> None:
        count = len(self._alive()._items)
        if not -count <= whole(index, "a menu's index") < max(count, 1):
            raise FlipcelError(f"a menu of {count} items has no index {index}; count from 0")
        self._mark(int(index))
        self._reveal()

    @property
    def bounds(self) -> Box:
        """The upright (x, y, w, h) round its panel."""
        return self._panel.bounds

    def _alive(self) -> Self:
        self._at()
        return self

    def _add(self, item: Item) -> Item:
        self._items.append(item)
        self._take_up(item)
        return item

    def _remove(self, item: MenuItem) -> None:
        position = self._items.index(item)
        del self._items[position]
        self._index = min(self._index - (position < self._index), len(self._items) - 1)
        self._arrange()

    def _bounds_of(self, cell: Box) -> Box:
        left, top, width, height = cell
        x, y = left + self._corner[0], top + self._corner[1] - self._scroll
        return self.x + x * self.scale_x, self.y + y * self.scale_y, width * self.scale_x, height * self.scale_y

    # Layout

    def _refresh(self, waiting: Binding | None) -> None:
        """Follow the game's bindings, and a stage that has been resized or turns out to be on a phone."""
        devices = self._stage._session.devices
        if self._arranged_for != (self._stage._size, devices.touch_screen):
            self._arrange()
        for item in self._items:
            if isinstance(item, Binding):
                item._show_keys(devices.keys, item is waiting)

    def _take_up(self, item: MenuItem) -> None:
        """Lay out an item that is new or has changed, and the others only if it needs larger cells."""
        width, height = item._size(self._room[0] // self._most_columns)
        item._place(self._cell_of(self._items.index(item)))
        if width > self._cell[0] or height > self._cell[1]:
            self._arrange()
        else:
            self._frame()

    def _arrange(self) -> None:
        """Give all cells the size that the largest item needs, in as many columns as then fit."""
        size, touch_screen = self._arranged_for = self._stage._size, self._stage._session.devices.touch_screen
        least = math.ceil(max(size) / self._home_scale / _ROWS_UNDER_FINGERS) if touch_screen else 1
        narrowest = min(_NARROWEST_LIST * self._look.unit, self._room[0]) if self._most_columns == 1 else least
        sizes = [(max(narrowest, 1), least), *(item._size(self._room[0] // self._most_columns) for item in self._items)]
        self._cell = max(each[0] for each in sizes), max(each[1] for each in sizes)
        self._columns = max(min(self._most_columns, int(self._room[0] // self._cell[0])), 1)
        for position, item in enumerate(self._items):
            if item._cell != (cell := self._cell_of(position)):
                item._place(cell)
        self._frame()

    def _cell_of(self, position: int) -> Box:
        row, column = divmod(position, self._columns)
        return column * self._cell[0], row * self._cell[1], *self._cell

    @property
    def _room(self) -> tuple[float, float]:
        """The most that the view may take of the picture, with a scroll bar beside it."""
        width, height = (side // self._home_scale - 2 * self._look.margin for side in self._stage._size)
        return width - _BAR_ROOM * self._look.unit, height

    def _frame(self) -> None:
        """Fit the view and the panel round the rows that show."""
        if not self.alive:
            return
        margin, (width, height) = self._look.margin, self._cell
        rows = max(min(self._rows, self._all_rows, self._room[1] // height), 1)
        self._view.w, self._view.h = width * min(self._columns, max(len(self._items), 1)), height * rows
        bar = _BAR_ROOM * self._look.unit if rows < self._all_rows else 0
        self._panel.w, self._panel.h = self._view.w + bar + 2 * margin, self._view.h + 2 * margin
        x, y = self._panel_edge(0, self._panel.w), self._panel_edge(1, self._panel.h)
        self._panel.offset_x, self._panel.offset_y = x, y
        self._view.offset_x, self._view.offset_y = self._corner = x + margin, y + margin
        self._panel.visible = bool(self._items)
        self._mark(self._index)
        self._reveal()

    def _panel_edge(self, axis: int, length: float) -> float:
        """Where the panel starts along one axis, from the menu's own place."""
        home, side, scale = self._home[axis], self._stage._size[axis], self._home_scale
        if not (self.fixed and 0 <= home <= side):
            return -length // 2
        centre = side / 2 if self._is_centred[axis] else home
        edge = min(max(centre - length * scale / 2, 0), side - length * scale)
        return (edge - home) // scale

    @property
    def _all_rows(self) -> int:
        return math.ceil(len(self._items) / self._columns)

    @property
    def _most_scroll(self) -> float:
        return max(self._all_rows * self._cell[1] - self._view.h, 0)

    @property
    def _scroll(self) -> float:
        return self._view.camera.y

    def _scroll_to(self, scroll: float) -> None:
        most, view, bar, (left, top) = self._most_scroll, self._view, self._scroll_bar, self._corner
        view.camera.y = min(max(scroll, 0), most)
        bar.visible = most > 0
        bar.scale_y = max(round(view.h * view.h / (view.h + most)), 4 * self._look.unit)
        bar.offset_x = left + view.w + 2 * self._look.unit
        bar.offset_y = top + round((view.h - bar.scale_y) * self._scroll / (most or 1))

    def _reveal(self) -> None:
        top = self._index // self._columns * self._cell[1]
        self._scroll_to(min(max(self._scroll, top + self._cell[1] - self._view.h), top))

    def _mark(self, index: int) -> None:
        """Choose the first item from here on that is enabled."""
        count, marker = len(self._items), self._marker
        enabled = (each % count for each in range(index, index + count) if self._items[each % count].enabled)
        self._index = next(enabled, max(index, 0))
        marker.visible = self._chosen is not None
        if self._chosen:
            marker.x, marker.y, marker.w, marker.h = self._chosen._cell

    @property
    def _chosen(self) -> MenuItem | None:
        return self._enabled_item(self._index)

    def _enabled_item(self, position: int) -> MenuItem | None:
        return self._items[position] if position < len(self._items) and self._items[position].enabled else None

    # Where the player points. Places count from the view's top left.

    def _pointed(self) -> tuple[float, float]:
        return self._view._from_screen(self._stage.pointer.screen_x, self._stage.pointer.screen_y)

    def _covers(self, x: float, y: float) -> bool:
        margin = self._look.margin
        return -margin <= x < self._panel.w - margin and -margin <= y < self._view.h + margin

    def _item_at(self, x: float, y: float) -> MenuItem | None:
        """The item there, unless it is disabled."""
        if not (0 <= x < self._view.w and 0 <= y < self._view.h):
            return None
        return self._enabled_item(int((y + self._scroll) // self._cell[1] * self._columns + x // self._cell[0]))

    def _scroll_by_hand(self, scroll: float) -> None:
        """Scroll, and keep the choice among the rows that show."""
        self._scroll_to(scroll)
        row, column = divmod(self._index, self._columns)
        first, last = round(self._scroll / self._cell[1]), round((self._scroll + self._view.h) / self._cell[1]) - 1
        self._mark(min(min(max(row, first), last) * self._columns + column, len(self._items) - 1))
