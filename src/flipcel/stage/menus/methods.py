"""The stage's method that adds a menu."""

from typing import Unpack

from flipcel.sheet import Sheet
from flipcel.stage.menus.look import Look
from flipcel.stage.menus.menu import Menu, MenuParts
from flipcel.stage.menus.steering import Steering
from flipcel.stage.store.options import SpriteOptions
from flipcel.text.font import Font


class MenuMethods(MenuParts):
    """A part of `Stage`."""

    _steering: Steering | None = None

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
        menu = Menu(self, Look(self._size, font, panel), columns, rows, attributes)
        self._steering = self._steering or Steering(self)
        self._steering.menus.append(menu)
        return menu

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way. The stages that its views show advance too."""
        if self._steering and not self._session.started:  # The program has a loop of its own.
            self._work_menus()
        super().advance(dt)

    def _work_menus(self) -> None:
        """Let the menus that show act on the input. Every menu has a view."""
        self._session.devices.keys.catcher = None  # A binding that still waits sets it again.
        if self._added_views:
            for stage in self, *self._shown_stages(lambda view: self._runs(view) and view._shows):
                if isinstance(stage, MenuMethods) and stage._steering:
                    stage._steering.step()
