"""The stage's own part: its sprites, its camera, its time and its picture."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from flipcel import kernels
from flipcel.arguments import whole
from flipcel.effects.effect import Effects, chain_of
from flipcel.errors import FlipcelError, unknown
from flipcel.pixels import Pixels
from flipcel.pixels.color import Color, Rgba, parse_color
from flipcel.playback.clock import GAME, REAL
from flipcel.playback.track import Then
from flipcel.render.drawlist import DrawList
from flipcel.render.effects.passes import with_effects
from flipcel.render.loading import load_cpu_renderer
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.frame import Point
from flipcel.sheet.time import FLICKS
from flipcel.stage.bodies.stepper import bodies_of
from flipcel.stage.camera import Camera
from flipcel.stage.draw.debug import DebugMarks
from flipcel.stage.draw.draw_list import KERNELS, draw_list
from flipcel.stage.draw.views import Viewing, Views
from flipcel.stage.handles.background import Background
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.handles.sprites import Sprites
from flipcel.stage.scene.pool import Pool, count_of
from flipcel.stage.scene.scene import Scene
from flipcel.stage.screen import Screen
from flipcel.stage.store.options import AddOptions, Number, SpriteOptions, SwarmOptions, Switches
from flipcel.stage.store.parsing import parse, parse_all, parse_one
from flipcel.stage.store.table import DEFAULTS

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer
    from flipcel.render.gl.renderer import GpuRenderer


class BaseStage(Screen):
    """What the other parts of `Stage` build on."""

    camera: Camera
    """What part of the world shows."""
    data: SimpleNamespace
    """A place for the game's own values, as in `stage.data.score = 0`."""
    sort_by_y = False
    """Among sprites of equal `z`, draw those lower on the stage in front."""
    debug = False
    """Draw bounds, boxes, pivots and the frame rate over the picture."""

    def __init__(
        self,
        width: int,
        height: int,
        *,
        background: Color | None = None,
        fit: str | None = None,
        smooth: bool = False,
        title: str = "flipcel",
    ) -> None:
        self._scene = Scene(bool(smooth), Sprite)
        self._scene.table.on_first_use["moving"] = partial(bodies_of, self._scene)
        super().__init__(width, height, fit, title)
        self.camera, self.data = Camera(self._scene, self), SimpleNamespace()
        self.background = background
        self._speed, self._ambient = 1.0, DEFAULTS["tint"]
        self._effect: Effects = None

    @property
    def background(self) -> Rgba:
        """The colour behind the sprites. It reads as RGBA."""
        return self._background

    @background.setter
    def background(self, color: Color | None) -> None:
        self._background = (0, 0, 0, 0) if color is None else parse_color(color)

    @property
    def ambient(self) -> tuple[int, ...]:
        """A colour that multiplies all that is not `fixed` and whose `blend` is normal. It reads as RGBA."""
        return tuple(self._ambient.to_bytes(4, "little"))

    @ambient.setter
    def ambient(self, color: Color | None) -> None:
        self._ambient = parse_one("tint", color)

    @property
    def effect(self) -> Any:
        """An effect for the whole picture, a list of them in order, or None."""
        return self._effect

    @effect.setter
    def effect(self, effects: Effects) -> None:
        chain_of(effects)
        self._effect = effects

    @property
    def smooth(self) -> bool:
        """Whether it filters instead of snapping to whole pixels."""
        return bool(self._scene.one.cels.smooth)

    @smooth.setter
    def smooth(self, value: bool) -> None:
        if bool(value) != self.smooth:
            self._scene.tracks.set_smooth(bool(value))

    def _from_screen(self, screen_x: float, screen_y: float) -> Point:
        """Its own camera's picture is the whole screen."""
        return screen_x, screen_y

    def _to_screen(self, x: float, y: float) -> Point:
        return x, y

    @abstractmethod
    def _views_to_draw(self, whole: bool) -> Sequence[Viewing]:
        """The visible views that are on it. Unless `whole`, those of its own stage are left out."""

    def _real_time(self) -> float:
        return self._scene.clock.now[REAL]

    # Sprites

    def add(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        x: Number = 0.0,
        y: Number = 0.0,
        loop: bool | None = None,
        then: Then = None,
        **attributes: Unpack[AddOptions],
    ) -> Sprite:
        """Add a sprite that plays a clip, or the sheet's default one. Any writable attribute may be given."""
        scene, sprite = self._scene, Sprite()
        try:
            track = scene.tracks.openings[sheet, clip, loop, then]
        except (KeyError, TypeError):
            track = scene.opening(sheet, clip, loop, then)
        scene.add(sprite, track, x, y)
        if attributes:
            sprite._start_with(attributes)
        return sprite

    def add_many(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        count: int | None = None,
        alive: Switches = True,
        loop: bool | None = None,
        then: Then = None,
        **attributes: Unpack[SwarmOptions],
    ) -> Sprites:
        """Add a swarm. Each attribute is one value or an array. With `alive=False` its places wait for `spawn`."""
        count = count_of({**attributes, "alive": alive}, count)
        values, living = parse_all(attributes, count), parse("alive", alive, count)
        self._scene.opening(sheet, clip, loop, then)
        pool = Pool(self._scene, count, {"sheet": sheet, "clip": clip, "loop": loop, "then": then}, values)
        if count and living.any():
            pool.fill(living.nonzero()[0] if living.ndim else None, {}, {})
        return Sprites._of(self._scene, pool.rows, pool)

    def add_group(self, **attributes: Unpack[SpriteOptions]) -> Sprite:
        """Add a sprite with no picture, to attach others to. It never hits, and passes its colours on."""
        group = self.add(self._scene.tracks.blank, **attributes)
        self._scene.cells.put("group", group._row, True)
        return group

    def add_background(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        repeat: Literal["x", "y", "xy"] = "xy",
        loop: bool | None = None,
        then: Then = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Sprite:
        """Add a sprite that repeats without end in "x", "y" or "xy". It starts behind all, its corner at 0, 0."""
        if repeat not in ("x", "y", "xy"):
            raise unknown("repeat", repeat, ("x", "y", "xy"))
        track = self._scene.opening(sheet, clip, loop, then)
        sprite = Background(repeat)._join(self._scene, math.inf, {"z": -math.inf, **attributes}, track)
        frame, scale = sheet[sprite.frame], np.array([sprite.scale_x, sprite.scale_y])
        # At a whole size, every copy has the same pixels. A needless write would slow every hit test on the stage.
        if not self.smooth and (scale != (snapped := np.rint(scale * frame.size) / frame.size)).any():
            sprite.scale_x, sprite.scale_y = scale = snapped
        corner = scale * frame.pivot
        x, y = corner if self.smooth else np.ceil(corner - 0.5)
        sprite.x, sprite.y = attributes.get("x", x), attributes.get("y", y)
        return sprite

    @property
    def sprites(self) -> Sprites:
        """All living sprites, in order of adding."""
        return Sprites._of(self._scene, self._scene.living())

    def _own_sheets(self) -> list[Sheet]:
        scene = self._scene
        return [each for each in scene.wanted_art() if isinstance(each, Sheet) and each is not scene.tracks.blank]

    def clear(self) -> None:
        """Remove all sprites, and free their sheets."""
        self._scene.remove(self._scene.living())
        self._scene.free_art([])

    # Time

    @property
    def speed(self) -> float:
        """How fast the game's time runs. At 0 only `realtime` things go on. Below 0, clips play backwards."""
        return self._speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._speed = parse_one("speed", value)
        if (self._speed < 0) != self._scene.playback.reversed:
            self._scene.swarm_playback.reverse()
        self._scene.clock.set_speed(abs(self._speed))

    @property
    def time(self) -> float:
        """Seconds of the game's time so far. In a callback, it is the moment of the event."""
        return self._scene.clock.now[GAME] / FLICKS

    @property
    def dt(self) -> float:
        """This update's `dt` times `speed`, and 0 during a `freeze`. In a loop of your own, the last `advance`'s."""
        return 0.0 if self._scene.clock.frozen else self._step * self._speed

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way."""
        self._scene.clock.advance(dt)
        vars(self)["_step"] = float(dt)
        if calls := self._scene.after_advance:
            self._scene.after_advance = {}
            for call in calls.values():
                call()
        self.camera._end_step()
        self._scene.tidy()

    # Drawing

    def draw_list(self) -> DrawList:
        """All that a renderer needs to draw this moment."""
        return self._draw_through(self.camera)

    def _draw_through(self, camera: Camera, whole: bool = True) -> DrawList:
        """Unless `whole`, it is for a view of its own stage, and leaves out fixed sprites and the stage's effect."""
        scene, projection = self._scene, camera._projection(self.sort_by_y, whole)
        if whole:
            scene.tidy()
        if scene.clock.stepping and scene.tweener:
            scene.tweener.write_effects()
        views = self._views_to_draw(whole)
        drawn = draw_list(scene, projection, self._background, self._ambient, camera._builders, views)
        if self._effect and whole:
            drawn = with_effects(drawn, chain_of(self._effect), self.time)
        if self.debug:
            drawn = self._debug_marks.over(drawn, scene, Views(scene, projection, views, False).projection, self.fps)
        return drawn

    def render(self, *, out: Pixels | None = None, renderer: str = "cpu") -> Pixels:
        """The picture as straight RGBA, in a new array or in `out`. `renderer="gpu"` draws it with OpenGL."""
        if renderer not in ("cpu", "gpu"):
            raise unknown("renderer", renderer, ("cpu", "gpu"))
        shape = self.height, self.width, 4
        if out is None:
            out = np.empty(shape, np.uint8)
        elif not (isinstance(out, np.ndarray) and out.shape == shape and out.dtype == np.uint8 and out.flags.writeable):
            found = f"{out.dtype} of shape {out.shape}" if isinstance(out, np.ndarray) else type(out).__name__
            raise FlipcelError(f"out must be a writable uint8 array of shape {shape}, not {found}")
        target = out if out.flags.c_contiguous else np.empty(shape, np.uint8)
        (self._cpu if renderer == "cpu" else self._gpu).render(self.draw_list(), target)
        if target is not out:
            out[...] = target
        return out

    def draw(self, surface: Any, *, scale: int = 1) -> None:
        """Paint over a pygame surface, from its top left, enlarged `scale` times."""
        self._cpu.draw(self.draw_list(), surface, 1 if scale == 1 else whole(scale, "scale", 1))

    def draw_gl(self) -> None:
        """Paint over the current OpenGL framebuffer and viewport, leaving the host's state as it was."""
        self._guest.draw(self.draw_list())

    @cached_property
    def _debug_marks(self) -> DebugMarks:
        return DebugMarks()

    @cached_property
    def _cpu(self) -> "CpuRenderer":
        kernels.prepare(KERNELS)
        return load_cpu_renderer()()

    @cached_property
    def _gpu(self) -> "GpuRenderer":
        from flipcel.render.gl.renderer import GpuRenderer

        return GpuRenderer()

    @cached_property
    def _guest(self) -> "GpuRenderer":
        from flipcel.render.gl.renderer import GpuRenderer

        return GpuRenderer.for_current_context()

    def _repr_html_(self) -> str:
        from flipcel.export.notebook import stage_html

        return stage_html(self.render(), repr(self))

    def __repr__(self) -> str:
        return f"<Stage {self.width}x{self.height}: {len(self._scene.living()):,} alive>"
