"""Godot's textures: images, and `AtlasTexture`s that show a part of another."""

from typing import NamedTuple

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.regions import outside
from flipcel.formats.godot.text import Project, Resources
from flipcel.pixels import Pixels, Rect

MAX_NESTING = 32


class Texture(NamedTuple):
    """The arguments of `AtlasReader.add`."""

    name: str | None
    page: Pixels
    rect: Rect
    trim: Rect


class Textures:
    """Finds the pixels of each texture, once."""

    def __init__(self, pages: Pages, project: Project) -> None:
        self._pages, self._project = pages, project
        self._known: dict[tuple[Resources, str], Texture] = {}

    def get(self, file: Resources, key: str | None, depth: int = 0) -> Texture:
        """The texture that a reference in a file means. `None` is an empty one."""
        if key is None:
            return Texture(None, np.zeros((1, 1, 4), np.uint8), (0, 0, 1, 1), (0, 0, 1, 1))
        if depth > MAX_NESTING:
            raise FlipcelError(f"its textures form a cycle, or nest over the limit of {MAX_NESTING}; use an image")
        key = str(key)
        if (file, key) not in self._known:
            self._known[file, key] = self._read(file, key, depth)
        return self._known[file, key]

    def _read(self, file: Resources, key: str, depth: int) -> Texture:
        section = file.sections[key]
        if "path" in section.fields:
            path = file.locate(section.fields["path"])
            if path.suffix.lower() == ".tres":
                return self.get(self._project.resolve(file, key)[0], "main", depth + 1)._replace(name=path.name)
            page = self._pages.at(path)
            whole = 0, 0, page.shape[1], len(page)
            return Texture(path.name, page, whole, whole)
        if section.type == "CanvasTexture":  # It adds maps for lighting to a picture.
            return self.get(file, section.get("diffuse_texture"), depth + 1)
        if section.type != "AtlasTexture" or not (atlas := section.get("atlas")):
            raise FlipcelError(f"a frame is a {section.type} with no image file; use a PNG, or an AtlasTexture of one")
        return region_of(
            self.get(file, atlas, depth + 1), as_rect(section.get("region")), as_rect(section.get("margin"))
        )


def as_rect(value: object) -> Rect:
    """A `Rect2` in whole pixels. All is 0 for None."""
    if not value:
        return 0, 0, 0, 0
    if not isinstance(value, list) or not all(isinstance(each, int | float) for each in value):
        raise FlipcelError(f"a region is {value!r:.40}, not a Rect2; save the file again")
    x, y, width, height = map(round, value)
    return x, y, width, height


def region_of(parent: Texture, region: Rect, margin: Rect = (0, 0, 0, 0)) -> Texture:
    """A part of a texture. Godot clips a region that overhangs it; one that is mostly outside is a fault."""
    page_x, page_y, art_width, art_height = parent.rect
    art_x, art_y, full_width, full_height = parent.trim
    x, y, width, height = region[0], region[1], region[2] or full_width, region[3] or full_height
    if not (0 <= x + width // 2 < full_width and 0 <= y + height // 2 < full_height) or min(width, height) < 0:
        raise outside(parent.name, (x, y, width, height), (full_width, full_height))
    left, top = min(max(x, art_x), art_x + art_width), min(max(y, art_y), art_y + art_height)
    right, bottom = max(min(x + width, art_x + art_width), left), max(min(y + height, art_y + art_height), top)
    rect = page_x + left - art_x, page_y + top - art_y, right - left, bottom - top
    trim = margin[0] + max(left - x, 0), margin[1] + max(top - y, 0), width + margin[2], height + margin[3]
    return Texture(None, parent.page, rect, trim)
