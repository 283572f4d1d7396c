"""The art as it was last read from disk, kept decoded so that an edit costs no more than its own calls."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flipcel.errors import FlipcelError, naming
from flipcel.formats import folder, loading
from flipcel.formats.addresses import Addresses
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import Options, Source
from flipcel.formats.fit import Fit
from flipcel.formats.folder_clips import with_names
from flipcel.formats.following import Arguments
from flipcel.formats.images import bare
from flipcel.formats.images.still import sliced
from flipcel.formats.readers import layers_in
from flipcel.pixels import Pixels, Rect
from flipcel.pixels.codec import decode, image_format
from flipcel.pixels.color import Rgba, parse_color
from flipcel.pixels.ground import cleared, unasked_key
from flipcel.sheet import Sheet
from flipcel.sheet.overview import side_by_side
from flipcel.sheet.slicing import Slicing
from flipcel.studio.pictures import Picture, commonest_colors

MOST_FRAMES = 1 << 16


class Cut(NamedTuple):
    """A sheet, and how the page is to show it."""

    sheet: Sheet
    rects: Sequence[Rect]
    """Where each frame lies in the picture."""
    pictures: Sequence[Picture]
    """The picture, then a mask for it if a colour is cleared."""
    empty: Sequence[int]
    """The frames that have no art."""
    addresses: Addresses
    faults: Mapping[str, str] = {}
    """For a folder: what is wrong with each picture that could not be cut or read."""
    doubts: Mapping[str, str] = {}
    """For a folder: the ways to cut each strip that detection left whole."""


class ArtSource(ABC):
    """A file or a folder that `load` opens."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sources: Sequence[Path] = [path]
        self.layers: Mapping[str, bool] = {}
        """For an Aseprite or Piskel file: whether each layer is visible."""
        self._last: tuple[Options, Cut] | None = None

    def load(self, arguments: Arguments, names: Mapping[str, str] = {}) -> Cut:
        """What `fc.load(path, **arguments)` gives, as a sheet that the caller may change. `names` are a recipe's."""
        options = Options(**{name: value for name, value in arguments.items() if not name.startswith("pivot")})
        with naming(self.path.name):
            if self._last is None or self._last[0] != options:
                self._last = options, self._cut(options)
            cut = self.last_good()
            if (renamed := with_names(cut.sheet, names)) is not cut.sheet:
                cut = cut._replace(sheet=renamed, addresses=Addresses(renamed))
            return cut._replace(sheet=loading.pivoted(cut.sheet, arguments.get("pivot"), arguments.get("pivot_px")))

    def last_good(self) -> Cut:
        """A copy of the last cut that worked, or else the art uncut."""
        cut = self._last[1] if self._last else self._cut(Options(grid=(1, 1)))
        return cut._replace(sheet=cut.sheet.with_frames(cut.sheet.frames))

    @abstractmethod
    def _cut(self, options: Options) -> Cut: ...


class Bare(ArtSource):
    """A still image, which the user cuts."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path)
        self._file, self._page = data, decode(data)
        # A browser would turn the picture as its EXIF chunk says, and `load` does not.
        as_it_is = image_format(data) == "Png" and b"eXIf" not in data
        self._picture = Picture(data) if as_it_is else Picture.of(self._page)
        self._keyed = lru_cache(1)(self._clear)

    def _cut(self, options: Options) -> Cut:
        Options(layers=options.layers).refuse_all_but(because="only an Aseprite file has layers")
        key = self._unasked_key if options.key is None else parse_color(options.key)
        page, pictures = self._keyed(key)
        sheet = _within_limit(sliced(page, replace(options, key="transparent"), self.path))
        assert sheet.slicing
        sheet.slicing = replace(sheet.slicing, key=key)
        return Cut(sheet, list(sheet.slicing.rects), pictures, _empty(sheet), Addresses(sheet))

    def fit_of(self, slicing: Slicing) -> Fit:
        return Fit.of(slicing, self._file, self._keyed(slicing.key)[0])

    def check_fit(self, saved: Fit, slicing: Slicing) -> None:
        with naming(self.path.name):
            saved.check(slicing, self._file, lambda: self._keyed(slicing.key)[0])

    def _clear(self, key: Rgba | None) -> tuple[Pixels, list[Picture]]:
        """Clearing a colour takes longer than cutting, so it is done once for all the cuts that follow."""
        page = cleared(self._page, key) if key else self._page
        return page, [self._picture] if page is self._page else [self._picture, Picture.mask_of(page)]

    @cached_property
    def _unasked_key(self) -> Rgba | None:
        return unasked_key(self._page)

    @cached_property
    def ground(self) -> str | None:
        """The likeliest colour to clear, as `#rrggbb`: the commonest on the image's edges, if most are opaque."""
        page = self._page
        edges = np.concatenate([page[0], page[-1], page[:, 0], page[:, -1]])
        return commonest_colors(edges)[0] if (edges[:, 3] == 255).mean() > 0.5 else None

    @cached_property
    def guesses(self) -> list[Arguments]:
        """`load`'s arguments for the likeliest ways to cut the image."""
        return bare.guesses(self._page, self.path.stem)


class Framed(ArtSource):
    """An atlas, an animation, an Aseprite file or a folder: it has frames of its own."""

    def __init__(self, path: Path, root: Path) -> None:
        super().__init__(path)
        self._root = root

    def _cut(self, options: Options) -> Cut:
        faults: dict[str, str] = {}
        doubts: dict[str, str] = {}
        if self.path.is_dir():
            sheet = folder.read(self.path, options, loading.load, faults.__setitem__, doubts.__setitem__)
        else:
            sheet = loading.load(self.path, **vars(options))
        self.sources = [inside(source, self._root) for source in sheet.sources]
        page, rects = side_by_side(_within_limit(sheet))
        return Cut(sheet, rects, [Picture.of(page)], _empty(sheet), Addresses(sheet), faults, doubts)


def open_art(path: Path, root: Path, arguments: Arguments) -> ArtSource:
    """Read the art now. A fault in it raises, but options that do not suit it are the user's to mend."""
    art = Framed(inside(path, root), root)
    if not path.is_dir():
        source = Source.at(path)
        with naming(path.name):
            if kind_of(source) == "still":
                return Bare(path, source.data)
            art.layers = layers_in(source)
    with suppress(FlipcelError):
        art.load(arguments)
        return art
    art.load({})
    return art


def inside(path: Path, root: Path) -> Path:
    """The path, unless it or a link on the way leads out of the studio's folder."""
    if not path.resolve().is_relative_to(root):
        raise FlipcelError(
            f"{path} is outside {root}, the studio's folder; run flipcel studio on a folder that holds it"
        )
    return path


def _empty(sheet: Sheet) -> list[int]:
    return [number for number, frame in enumerate(sheet) if frame.empty]


def _within_limit(sheet: Sheet) -> Sheet:
    if len(sheet) > MOST_FRAMES:
        raise FlipcelError(
            f"{len(sheet):,} frames are over the studio's limit of {MOST_FRAMES:,}; make fewer, larger ones"
        )
    return sheet
