"""Sprites, playback, camera, input and hit tests, which together make a draw list."""

from flipcel.stage.events import Event
from flipcel.stage.hitting import hits
from flipcel.stage.player import Player
from flipcel.stage.sprite import Sprite
from flipcel.stage.sprites import Sprites
from flipcel.stage.stage import Stage
from flipcel.stage.text import Text
from flipcel.stage.track import REMOVE
from flipcel.text.font import Font

__all__ = ["REMOVE", "Event", "Font", "Player", "Sprite", "Sprites", "Stage", "Text", "hits"]
