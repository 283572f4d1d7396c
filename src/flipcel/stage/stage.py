"""The stage: sprites, a camera, input and a clock."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError, check_size, unknown
from flipcel.pixels import Pixels
from flipcel.pixels.color import Color, Rgba, parse_color
from flipcel.render import load_cpu_renderer
from flipcel.render.drawlist import DrawList
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.stage import attributes, drawing
from flipcel.stage.camera import Camera
from flipcel.stage.cels import Cels
from flipcel.stage.debug import Overlay
from flipcel.stage.events import check_step
from flipcel.stage.ordering import back_to_front
from flipcel.stage.pool import Pool, count_of
from flipcel.stage.pose import Pose
from flipcel.stage.scene import Scene
from flipcel.stage.screen import Screen
from flipcel.stage.shapes import Shapes
from flipcel.stage.sprite import Sprite
from flipcel.stage.sprites import Sprites
from flipcel.stage.table import listed
from flipcel.stage.text import Text, lettered, white_box
from flipcel.stage.track import Then, check_sheet
from flipcel.text.font import Font, builtin_font

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer
    from flipcel.render.gl.renderer import GpuRenderer


class Stage(Screen):
    """A picture of `width` by `height` pixels, and all that moves in it.

    With no `background` it is transparent. `fit` says how it fills a window: "integer" (enlarged a whole number of
    times, with borders), "contain", or "fill" (it takes the window's size). `smooth` filters instead of snapping
    to whole pixels.
    """

    camera: Camera
    """What part of the world shows."""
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
        fit: str = "integer",
        smooth: bool = False,
        title: str = "flipcel",
    ) -> None:
        self._scene = Scene(bool(smooth))
        self._elapsed = (0, 0.0), (0, 0.0)
        self._speed = 1.0
        super().__init__(width, height, fit, title)
        self.camera = Camera(self._scene, self)
        self.background = background

    def _to_stage(self, screen_x: float, screen_y: float) -> tuple[float, float]:
        return self.camera.to_stage(screen_x, screen_y)

    @property
    def background(self) -> Rgba:
        """The colour behind the sprites. It reads as RGBA."""
        return self._background

    @background.setter
    def background(self, color: Color | None) -> None:
        self._background = (0, 0, 0, 0) if color is None else parse_color(color)

    @property
    def smooth(self) -> bool:
        """Whether it filters instead of snapping to whole pixels."""
        return self._scene.playback.tracks.cels.smooth

    @smooth.setter
    def smooth(self, value: bool) -> None:
        if bool(value) != self.smooth:
            self._scene.playback.renumber(Cels(bool(value)))

    # Sprites

    def add(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        x: float = 0.0,
        y: float = 0.0,
        loop: bool | None = None,
        then: Then = None,
        **given: Any,
    ) -> Sprite:
        """Add a sprite that plays a clip, or the sheet's default one. Any writable attribute may be given."""
        scene, sprite = self._scene, Sprite()
        try:
            track = scene.playback.tracks.openings[sheet, clip, loop, then]
        except (KeyError, TypeError):
            track = scene.playback.opening(sheet, clip, loop, then)
            if scene.playback.tracks.all[track].mirrored:
                given = {"flip_x": True, **given}
        scene.add(sprite, track, x, y)
        if given or scene.playback.reversed:
            sprite._start_with(given)
        return sprite

    def add_many(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        count: int | None = None,
        alive: Any = True,
        loop: bool | None = None,
        then: Then = None,
        **given: Any,
    ) -> Sprites:
        """Add a swarm. Each attribute is one value or an array. With `alive=False` its places wait for `spawn`."""
        count = count_of({**given, "alive": alive}, count)
        values, living = attributes.parse_all(given, count), attributes.parse("alive", alive, count)
        play = {"sheet": sheet, "clip": clip, "loop": loop, "then": then}
        self._scene.playback.opening(sheet, clip, loop, then)
        pool = Pool(self._scene, count, play, values)
        if living.any():
            pool.fill(living.nonzero()[0] if living.ndim else None, {}, {})
        return Sprites._of(self._scene, pool.rows, pool)

    def add_text(
        self, text: object, *, color: Color = "white", align: str = "left", font: Font | None = None, **given: Any
    ) -> Text:
        """Add words, in the built-in pixel font or your own. `color` is their `tint`."""
        font = builtin_font() if font is None else font
        if not isinstance(font, Font):
            raise FlipcelError(f"font must be a fc.Font made from a sheet, not {font!r}; leave it out for the built-in")
        sprite = Text(font, str(text), align)
        track = self._scene.playback.opening(lettered(font, sprite.text, align), None, None, None)
        self._scene.add(sprite, track, 0, 0)
        sprite._start_with({"tint": color, **given})
        return sprite

    def add_rect(
        self, w: int, h: int, color: Color = "white", *, pivot: tuple[float, float] = (0.5, 0.5), **given: Any
    ) -> Sprite:
        """Add a filled box of whole pixels. `color` is its `tint`, and `pivot` is in fractions of its size."""
        w, h = (whole(round(number(side, "a box's size")), "a box's size", 1) for side in (w, h))
        check_size(w, h, "the box")
        return self.add(white_box(w, h, pair(pivot, "pivot")), **{"tint": color, **given})

    def add_background(
        self, sheet: Sheet, clip: str | Clip | None = None, *, repeat: str = "xy", **given: Any
    ) -> Sprite:
        """Add a sprite that repeats without end in "x", "y" or "xy". It starts behind all, its corner at 0, 0."""
        if repeat not in ("x", "y", "xy"):
            raise unknown("repeat", repeat, ("x", "y", "xy"))
        sprite = self.add(sheet, clip, **{"z": -math.inf, **given})
        frame, scale = sheet[sprite.frame], np.array([sprite.scale_x, sprite.scale_y])
        if not self.smooth:  # Copies lie whole pixels apart, and must not overlap.
            sprite.scale_x, sprite.scale_y = scale = np.rint(scale * frame.size) / frame.size
        corner = scale * frame.pivot
        x, y = corner if self.smooth else np.ceil(corner - 0.5)
        sprite.x, sprite.y = given.get("x", x), given.get("y", y)
        for axis in repeat:
            self._scene.table.put("repeat_" + axis, sprite._row, True)
        return sprite

    @property
    def sprites(self) -> Sprites:
        """All living sprites, in order of adding."""
        return Sprites._of(self._scene, self._scene.living())

    def sprite_at(self, x: float | None = None, y: float | None = None) -> Sprite | None:
        """The frontmost sprite in view with a pixel at that place on the stage, or under the pointer."""
        place = (self.pointer.x, self.pointer.y) if x is None and y is None else (number(x, "x"), number(y, "y"))
        scene, camera = self._scene, self.camera
        with np.errstate(all="ignore"):
            rows = listed(back_to_front(scene, drawing.in_view(scene, camera), self.sort_by_y))
            shapes = Shapes.of(scene, rows, None, pixels=True)
            pose, points = Pose(scene, shapes.rows), []
            for axis in (0, 1):
                screen = (place[axis] - camera.scroll(axis)) * camera.zoom + camera.origin(axis, camera.zoom)
                scroll, zoom = drawing.view_of(pose, camera, axis)
                points.append((math.floor(screen + 1e-9) + 0.5 - camera.origin(axis, zoom)) / zoom + scroll)
            under = shapes.covers(pose.cels, np.arange(len(shapes.rows)), *points)
        found = shapes.rows[under & ~np.logical_or(pose["repeat_x"], pose["repeat_y"])]
        return scene.sprite(found.item(-1)) if len(found) else None

    @property
    def sheets(self) -> list[Sheet]:
        """The sheets that its sprites show, or that its swarms would spawn with."""
        return self._scene.playback.wanted_sheets()

    def replace_sheet(self, old: Sheet, new: Sheet) -> None:
        """Swap the art of every sprite that shows `old`, keeping clips and playheads."""
        check_sheet(new)
        sprites = self.sprites
        sprites[np.array([sheet is old for sheet in sprites.sheet], np.bool_)].sheet = new
        for pool in self._scene.playback.pools:
            if pool.play["sheet"] is old:
                pool.play["sheet"] = new

    def clear(self) -> None:
        """Remove all sprites, and free their sheets."""
        self._scene.remove(self._scene.living())
        self._scene.playback.renumber(Cels(self.smooth))

    # Time

    @property
    def speed(self) -> float:
        """How fast all clips play. 0 freezes them, `realtime` sprites aside, and negative is backwards."""
        return self._speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._speed = float(attributes.parse("speed", value, None))
        if (self._speed < 0) != self._scene.playback.reversed:
            self._scene.playback.reverse()

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way."""
        check_step(dt)
        if self._scene.playback.stirred is not None:
            raise FlipcelError("advance was called from an event's callback; call it only from your loop")
        flicks = float(dt) * FLICKS
        self._elapsed = clock, wall = _added(self._elapsed[0], flicks * self._speed), _added(self._elapsed[1], flicks)
        self._scene.events.run(self._scene, (float(clock[0]), float(wall[0])))
        self._scene.playback.tidy()

    # Drawing

    def draw_list(self) -> DrawList:
        """All that a renderer needs to draw this moment."""
        self._scene.playback.tidy()
        drawn = drawing.draw_list(self, self._scene)
        return self._overlay.over(drawn, self, self._scene) if self.debug else drawn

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
        self._cpu.draw(self.draw_list(), surface, whole(scale, "scale", 1))

    def draw_gl(self) -> None:
        """Paint over the current OpenGL framebuffer and viewport, leaving the host's state as it was."""
        self._guest.draw(self.draw_list())

    @cached_property
    def _overlay(self) -> Overlay:
        return Overlay()

    @cached_property
    def _cpu(self) -> "CpuRenderer":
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


def _added(total: tuple[int, float], flicks: float) -> tuple[int, float]:
    """A running total as whole flicks and a remainder. The total is rounded, not each step, so nothing drifts."""
    exact = total[1] + flicks
    whole_flicks = math.floor(exact + 0.5)
    return total[0] + whole_flicks, exact - whole_flicks
