"""The stage's method that adds a menu."""

from functools import cached_property
from typing import Unpack

from flipcel.sheet import Sheet
from flipcel.stage.menus.look import Look
from flipcel.stage.menus.menu import Menu, MenuParts
from flipcel.stage.menus.steering import Steering
from flipcel.stage.store.options import SpriteOptions
from flipcel.text.font import Font


class MenuMethods(MenuParts):
    """A part of `Stage`."""

    def add_menu(
        self,
        *,
        columns: int = 1,
        rows: int | None = None,
        font: Font | None = None,
        panel: Sheet | None = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Menu:
        """Add a list that the player works by keys, pad, mouse or finger, with no code in `update`.

        It starts `fixed`, in front and in the middle. Past `rows`, or the rows that fit, it scrolls. `panel` is a
        nine-slice to go behind it.
        """
        menu = Menu(self, Look(self._size, font, panel), columns, rows)._start(dict(attributes))
        self._steering.add(menu)
        self._before_update = self._steering.step
        return menu

    @cached_property
    def _steering(self) -> Steering:
        return Steering(self)
