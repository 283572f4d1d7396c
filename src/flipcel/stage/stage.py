"""The stage, put together from its parts."""

from flipcel.stage.finding import FindingMethods
from flipcel.stage.hearing import SoundMethods
from flipcel.stage.levels.methods import LevelMethods
from flipcel.stage.menus.methods import MenuMethods
from flipcel.stage.timing import TimingMethods
from flipcel.stage.views import ViewMethods


class Stage(FindingMethods, SoundMethods, LevelMethods, MenuMethods, TimingMethods, ViewMethods):
    """A picture of `width` by `height` pixels, and all that moves in it.

    With no `background` it is transparent. `fit` says how it fills a window. `smooth` filters instead of snapping to
    whole pixels.
    """
