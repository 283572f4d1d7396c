"""What the window and the page have in common: a game's stages in a buffer of pixels, and input aimed at them."""

from functools import cached_property

from flipcel.hosts.loop import Loop
from flipcel.hosts.touch_controls import TouchControls
from flipcel.hosts.view import Area, Placement, fill_buffer, lay_out
from flipcel.input.devices import InputEvent
from flipcel.stage import Stage

DEFAULT_TITLE = "flipcel"


class Viewport:
    """Each frame, a host calls `fit`, then `handle` for each event, steps the loop, and draws the `layers`."""

    def __init__(self, loop: Loop, *, touch_screen: bool = False) -> None:
        self._loop, self._devices = loop, loop.session.devices
        self._buffer, self._pixel_ratio = Area(0, 0, 1, 1), 1.0
        self._aim: tuple[Area, tuple[int, int]] | None = None
        """The running stage's view and size, which the pointer and the fingers are measured by."""
        self._controls = TouchControls(self._devices.keys)
        self._touch_screen = self._touched = touch_screen
        """Whether fingers are the main way to point, and whether they are in use now."""
        self._devices.touch_screen = touch_screen
        self._title = ""
        self._laid_out: tuple[object, list[Placement]] = None, []
        """What the last layout depended on, and that layout."""

    @property
    def title(self) -> str:
        """The running stage's. A stage that was given none leaves it as it was, which at first is empty."""
        if (title := self._loop.stack[-1].title) and title != DEFAULT_TITLE:
            self._title = str(title)
        return self._title

    def fit(self, width: int, height: int, pixel_ratio: float) -> None:
        """Take the buffer's size in real pixels, so that an update sees the size that it will be drawn at."""
        self._buffer, self._pixel_ratio = Area(0, 0, max(width, 1), max(height, 1)), pixel_ratio
        self._loop.change_screens()
        if self._touched or self._controls.layer:
            self._arrange_controls()
        stage, view = self._lay_out(self._loop.stack)[-1]
        before, self._aim = self._aim, (view, size := (stage.width, stage.height))
        if before and before != self._aim:
            for spot in self._devices.mouse, *self._devices.fingers.values():
                spot.x, spot.y = view.to_screen(size, *before[0].to_buffer(before[1], spot.x, spot.y))

    def handle(self, event: InputEvent) -> None:
        """Take an event whose place is in the buffer's pixels."""
        if event.kind == "touch":
            if not self._touched:
                self._touched = True
                self._arrange_controls()
            if not self._devices.is_touching(event.source) and self._controls.takes(event):
                return
        elif event.kind in ("key", "pad_button") and event.value:
            self._touched = self._touch_screen
        elif event.kind == "blur":
            self._controls.let_go()
        if event.kind in ("touch", "move") and self._aim:
            x, y = self._aim[0].to_screen(self._aim[1], event.x, event.y)
            event = event._replace(x=x, y=y)
        self._devices.apply(event)

    def layers(self) -> list[Placement]:
        """What to draw over black, back to front."""
        layers = self._lay_out(self._loop.shown)
        if darkness := self._loop.darkness:
            self._shade.background = 0, 0, 0, round(255 * darkness)
            layers.append(Placement(self._shade, self._buffer))
        if self._controls.layer:
            layers.append(self._controls.layer)
        return layers

    def _lay_out(self, stages: tuple[Stage, ...]) -> list[Placement]:
        for stage in stages:
            fill_buffer(stage, self._buffer, self._pixel_ratio)
        case = [(stage, stage._size, stage._fit) for stage in stages], self._buffer, self._controls.clear
        if case != self._laid_out[0]:
            self._laid_out = case, lay_out(stages, self._buffer, self._controls.clear, self._touch_screen)
        return self._laid_out[1].copy()

    def _arrange_controls(self) -> None:
        keys = next((stage._touch_keys for stage in reversed(self._loop.stack) if stage._touch_keys), ())
        self._controls.arrange(keys if self._touched else (), self._buffer, self._pixel_ratio)

    @cached_property
    def _shade(self) -> Stage:
        return Stage(1, 1)
