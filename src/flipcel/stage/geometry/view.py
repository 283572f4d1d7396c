"""The one camera transform: from places on the stage to places on the screen, and back."""

from typing import Any, NamedTuple


class View(NamedTuple):
    """What a camera shows at one moment."""

    scroll_x: float
    scroll_y: float
    zoom: float
    width: float
    height: float
    smooth: bool


def screen_map(m: Any, view: Any, fixed: Any, parallax_x: Any, parallax_y: Any) -> Any:
    """(scroll_x, scroll_y, zoom) for sprites. The scroll is in whole pixels, unless the stage is smooth."""
    x, y = view.scroll_x * parallax_x, view.scroll_y * parallax_y
    if not view.smooth:
        x, y = m.floor(x + 0.5), m.floor(y + 0.5)
    zoom = view.zoom if view.zoom == 1 else m.where(fixed, 1.0, view.zoom)
    return m.where(fixed, 0.0, x), m.where(fixed, 0.0, y), zoom


def zoomed(m: Any, scrolled: Any, size: Any, zoom: Any) -> Any:
    """Along one axis, from a place less its scroll to the screen. Zoom enlarges about the view's centre."""
    return scrolled * zoom + m.floor(size / 2 * (1 - zoom) + 0.5)


def to_screen(m: Any, view: Any, mapping: Any, x: Any, y: Any) -> tuple[Any, Any]:
    scroll_x, scroll_y, zoom = mapping
    return zoomed(m, x - scroll_x, view.width, zoom), zoomed(m, y - scroll_y, view.height, zoom)


def to_stage(m: Any, view: Any, mapping: Any, x: Any, y: Any) -> tuple[Any, Any]:
    scroll_x, scroll_y, zoom = mapping
    left, top = zoomed(m, 0.0, view.width, zoom), zoomed(m, 0.0, view.height, zoom)
    return (x - left) / zoom + scroll_x, (y - top) / zoom + scroll_y
