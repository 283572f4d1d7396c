"""flipcel: open any sprite file, play it with exact timing, and draw it anywhere."""

from importlib import import_module
from typing import TYPE_CHECKING

from flipcel import effects as effects
from flipcel.effects.effect import Effect as Effect
from flipcel.effects.effect import effect as effect
from flipcel.effects.pixel import Pixel as Pixel
from flipcel.effects.pixel import Shade as Shade
from flipcel.errors import FlipcelError as FlipcelError
from flipcel.export import export as export
from flipcel.formats import load as load
from flipcel.formats import save as save
from flipcel.sheet import Clip as Clip
from flipcel.sheet import Frame as Frame
from flipcel.sheet import Sheet as Sheet

_LAZY = {
    "audio.sound": "Sound Volumes",
    "input.buttons": "Button",
    "input.keys": "Keys",
    "input.pads": "Pad",
    "input.pointer": "Pointer Touch",
    "hosts.launch": "run",
    "maps": "Map load_map load_world",
    "playback.events": "Event",
    "playback.track": "REMOVE",
    "player.player": "Player",
    "saves": "Storage storage",
    "stage.bodies.watches": "HitWatch",
    "stage.camera": "Camera",
    "stage.widgets.emitter": "Emitter",
    "stage.handles.handle": "hits",
    "stage.handles.light": "Light",
    "stage.handles.sprite": "Sprite",
    "stage.handles.sprites": "Sprites",
    "stage.levels.level": "Level",
    "stage.levels.objects": "MapObject Objects",
    "stage.levels.tiles": "Tiles",
    "stage.motion.easing": "EaseName",
    "stage.menus.items": "Binding Choice MenuItem Slider",
    "stage.menus.menu": "Menu",
    "stage.motion.scripts": "Script",
    "stage.motion.tasks": "Timer",
    "stage.motion.tweens": "Tween",
    "stage.moving.rays": "RayHit raycast",
    "stage.solids.contact": "Contact",
    "stage.stage": "Stage",
    "stage.views": "View",
    "stage.widgets.panel": "Panel",
    "stage.widgets.shapes": "Circle Line",
    "stage.widgets.text": "Text",
    "text.font": "Font",
}
_MODULE_OF = {name: module for module, names in _LAZY.items() for name in names.split()}

if TYPE_CHECKING:
    from flipcel.audio.sound import Sound as Sound
    from flipcel.audio.sound import Volumes as Volumes
    from flipcel.hosts.launch import run as run
    from flipcel.input.buttons import Button as Button
    from flipcel.input.keys import Keys as Keys
    from flipcel.input.pads import Pad as Pad
    from flipcel.input.pointer import Pointer as Pointer
    from flipcel.input.pointer import Touch as Touch
    from flipcel.maps import Map as Map
    from flipcel.maps import load_map as load_map
    from flipcel.maps import load_world as load_world
    from flipcel.playback.events import Event as Event
    from flipcel.playback.track import REMOVE as REMOVE
    from flipcel.player.player import Player as Player
    from flipcel.saves import Storage as Storage
    from flipcel.saves import storage as storage
    from flipcel.stage.bodies.watches import HitWatch as HitWatch
    from flipcel.stage.camera import Camera as Camera
    from flipcel.stage.handles.handle import hits as hits
    from flipcel.stage.handles.light import Light as Light
    from flipcel.stage.handles.sprite import Sprite as Sprite
    from flipcel.stage.handles.sprites import Sprites as Sprites
    from flipcel.stage.levels.level import Level as Level
    from flipcel.stage.levels.objects import MapObject as MapObject
    from flipcel.stage.levels.objects import Objects as Objects
    from flipcel.stage.levels.tiles import Tiles as Tiles
    from flipcel.stage.menus.items import Binding as Binding
    from flipcel.stage.menus.items import Choice as Choice
    from flipcel.stage.menus.items import MenuItem as MenuItem
    from flipcel.stage.menus.items import Slider as Slider
    from flipcel.stage.menus.menu import Menu as Menu
    from flipcel.stage.motion.easing import EaseName as EaseName
    from flipcel.stage.motion.scripts import Script as Script
    from flipcel.stage.motion.tasks import Timer as Timer
    from flipcel.stage.motion.tweens import Tween as Tween
    from flipcel.stage.moving.rays import RayHit as RayHit
    from flipcel.stage.moving.rays import raycast as raycast
    from flipcel.stage.solids.contact import Contact as Contact
    from flipcel.stage.stage import Stage as Stage
    from flipcel.stage.views import View as View
    from flipcel.stage.widgets.emitter import Emitter as Emitter
    from flipcel.stage.widgets.panel import Panel as Panel
    from flipcel.stage.widgets.shapes import Circle as Circle
    from flipcel.stage.widgets.shapes import Line as Line
    from flipcel.stage.widgets.text import Text as Text
    from flipcel.text.font import Font as Font
else:
    _LOADED = "Clip Effect FlipcelError Frame Pixel Shade Sheet effect effects export load save"
    __all__ = sorted([*_LOADED.split(), *_MODULE_OF])

    def __getattr__(name: str) -> object:
        """Load the rest on first use. Opening, packing and listing files needs no stage and no loop."""
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'flipcel' has no attribute {name!r}", name=name)
        globals()[name] = found = getattr(import_module(f"flipcel.{_MODULE_OF[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return __all__
