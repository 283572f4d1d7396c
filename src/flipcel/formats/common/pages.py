"""The images that an atlas, a map or a font names."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from flipcel.errors import MAX_PIXELS, FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.common.companions import companions
from flipcel.formats.common.source import Source
from flipcel.pixels import Pixels, Rect
from flipcel.pixels.codec import decode, image_format
from flipcel.pixels.color import Rgba
from flipcel.pixels.ground import cleared
from flipcel.unreadable import refuse_known

MAX_TOTAL_PIXELS = 4 * MAX_PIXELS
"""In all the pages of one atlas, or all the cels of one Aseprite file."""

StatedSize = tuple[float, float]
"""The size that a file gives for a page. It may be (0, 0), or untrue."""


class Pages:
    """Finds and decodes the images of the file `owner`, each once. `key` is a colour to clear."""

    def __init__(self, owner: Path | None, key: Rgba | None = None) -> None:
        self._owner, self._key = owner, key
        self.sources = [owner] if owner else []
        """Every file that has been read."""
        self._decoded: dict[Path | str, Pixels] = {}
        self._suspects: list[tuple[Path, Pixels, StatedSize]] = []
        self._room = MAX_TOTAL_PIXELS

    def named(
        self,
        name: str,
        *,
        alone: bool,
        owner: Path | None = None,
        premultiplied: bool = False,
        size: StatedSize = (0, 0),
    ) -> Pixels:
        """The image of that name. One that is `alone` in its file may have been renamed along with the file.

        If the file states its `size`, an image that has only a part of the name must have that size.
        """
        if name.startswith("data:"):
            return self.at(name, premultiplied)
        has_size = min(size) > 0 and sum(size) < 1e9
        misfits: dict[Path, bool] = {}
        for path, has_whole_name in companions(name, owner or self._owner, by_stem=alone):
            page = self.at(path, premultiplied)
            if not has_size or page.shape[1::-1] == size:
                self.sources = [each for each in self.sources if each not in misfits]
                return page
            misfits.setdefault(path, has_whole_name)
        path, has_whole_name = next(iter(misfits.items()))
        page = self.at(path)
        if not has_whole_name:
            wanted = f"it needs {name!r}, which is missing: " if name else ""
            raise FlipcelError(f"{wanted}{_other_picture(path, page, size)}; put the right one beside the atlas")
        # Pages are padded or cropped after packing, and people leave stale sizes in files that they edit.
        self._suspects.append((path, page, size))
        return page

    def at(self, place: Path | str, premultiplied: bool = False) -> Pixels:
        """The image in a file or a data URL."""
        if place not in self._decoded:
            with naming(place if isinstance(place, Path) else "its embedded image"):
                data = read_bytes(place) if isinstance(place, Path) else Source.from_url(place).data
                if not image_format(data):
                    refuse_known(data, "fc.load")
                page = decode(data)
            self._room -= page.size // 4
            if self._room < 0:
                raise FlipcelError(f"its pages hold over the limit of {MAX_TOTAL_PIXELS:,} pixels; split the atlas")
            page = _straight(page) if premultiplied else page
            self._decoded[place] = cleared(page, self._key) if self._key else page
            if isinstance(place, Path):
                self.sources.append(place)
        return self._decoded[place]

    def check_sizes(self, rects_on: Callable[[Pixels], Iterable[Rect]]) -> None:
        """Refuse a page that has art outside its stated size, unless its regions show that size to be untrue."""
        for path, page, (width, height) in self._suspects:
            has_more = page[int(height) :, :, 3].any() or page[:, int(width) :, 3].any()
            if has_more and all(x + w <= width and y + h <= height for x, y, w, h in rects_on(page)):
                raise FlipcelError(f"{_other_picture(path, page, (width, height))}; export the two together")


def _other_picture(path: Path, page: Pixels, size: StatedSize) -> str:
    return f"its image is {size[0]:g}x{size[1]:g}, but {path} is {page.shape[1]}x{len(page)}, and so is another picture"


def _straight(page: Pixels) -> Pixels:
    alpha, color = np.ogrid[:256, :256]
    table = np.minimum((color * 255 + alpha // 2) // np.maximum(alpha, 1), 255).astype(np.uint8)
    return np.dstack([table[page[:, :, 3:], page[:, :, :3]], page[:, :, 3]])
