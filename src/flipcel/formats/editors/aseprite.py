"""Aseprite's own files: layers and cels drawn as the editor draws them."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, check_size, unknown
from flipcel.formats.common.pages import MAX_TOTAL_PIXELS
from flipcel.formats.common.source import Options, Source
from flipcel.formats.editors.aseprite_chunks import AsepriteFile, Cel, Image, Layer, Tileset
from flipcel.formats.images.pictures import recut
from flipcel.pixels import Pixels
from flipcel.pixels.blend import blend, times
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.time import FLICKS

_Values = NDArray[np.unsignedinteger[Any]]
"""One number for each pixel or tile."""


class _Piece(NamedTuple):
    """Pixels that lie within the sprite, and how to lay them on what is under them."""

    pixels: Pixels
    x: int
    y: int
    mode: str = "normal"
    opacity: int = 255


def read(source: Source, options: Options) -> Sheet:
    """Open an .aseprite file."""
    document = AsepriteFile(source.data)
    markup, count = document.markup, len(document.cels)
    painter = _Painter(document, _shown(document.layers, options.layer_names))
    # Aseprite keeps tags whose frames are gone.
    markup.tags = [tag._replace(last=min(tag.last, count - 1)) for tag in markup.tags if tag.first < count]
    clips = markup.clips([ms * FLICKS // 1000 for ms in document.durations])
    frames = [markup.marked(frame, number) for number, frame in enumerate(painter.frames())]
    return recut(Sheet.from_frames(frames, lambda: clips, data=markup.data()), options, markup.border)


def layers_in(source: Source) -> dict[str, bool]:
    """Whether each layer is visible, by the name that `layers=` takes, from the bottom up."""
    layers = AsepriteFile(source.data).layers
    shown = _shown(layers, None)
    return {_path(layer): layer in shown for layer in layers}


def _shown(layers: list[Layer], wanted: list[str] | None) -> set[Layer]:
    """The visible layers; or those wanted, hidden or not, with what is visible inside them."""
    picked = {layer for layer in layers if layer.visible and not layer.parent}
    if wanted is not None:
        if not wanted:
            raise FlipcelError("layers=[] would draw nothing; name a layer, or leave it out for all visible ones")
        picked = set()
        for name in wanted:
            matches = {layer for layer in layers if name in (layer.name, _path(layer))}
            if not matches:
                raise unknown("layer", name, map(_path, layers))
            picked |= matches
    for layer in layers:
        if layer.visible and layer.parent in picked:
            picked.add(layer)
    return picked


def _path(layer: Layer) -> str:
    return f"{_path(layer.parent)}/{layer.name}" if layer.parent else layer.name


class _Painter:
    """Draws the frames. Only cels and tiles that are used again stay decompressed."""

    def __init__(self, document: AsepriteFile, shown: set[Layer]) -> None:
        self._document = document
        self._cels = [tuple([cel for cel in cels.values() if cel.layer in shown]) for cels in document.cels]
        self._kept: dict[Image, _Values] = {}
        total = sum(each.image.width * each.image.height for each in document.tilesets.values())
        for cels in self._cels:
            total += sum(map(self._area, cels)) + document.width * document.height * (len(cels) > 1)
        if total > MAX_TOTAL_PIXELS:
            raise FlipcelError(f"its cels and frames hold over the limit of {MAX_TOTAL_PIXELS:,} pixels; split it")

    def frames(self) -> Iterator[Frame]:
        document = self._document
        drawn: dict[tuple[tuple[Cel, ...], bytes], _Piece] = {}
        size, centre = (document.width, document.height), (document.width / 2, document.height / 2)
        for cels, palette, ms in zip(self._cels, document.palettes, document.durations, strict=True):
            if (cels, palette) not in drawn:
                drawn[cels, palette] = self._drawn(cels, palette)
            pixels, x, y, _, _ = drawn[cels, palette]
            yield Frame(pixels, (x, y), size, centre, duration=ms / 1000)

    def _drawn(self, cels: Iterable[Cel], palette: bytes) -> _Piece:
        stacks: dict[Layer | None, list[tuple[int, int, _Piece]]] = defaultdict(list)
        for cel in cels:
            if piece := self._piece(cel, palette):
                group = cel.layer.parent if self._document.composes_groups else None
                stacks[group].append((cel.layer.order + cel.z, cel.z, piece))
        while groups := [each for each in stacks if each]:
            deepest = max(each.level for each in groups)
            for group in [each for each in groups if each.level == deepest]:
                piece = _flattened(stacks.pop(group))._replace(mode=group.mode, opacity=group.opacity)
                stacks[group.parent].append((group.order, 0, piece))
        return _flattened(stacks[None])

    def _values(self, image: Image) -> _Values:
        if not image.shared:
            return _inflated(image, self._document.depth)
        if image not in self._kept:
            self._kept[image] = _inflated(image, self._document.depth)
        return self._kept[image]

    def _tileset(self, cel: Cel) -> Tileset:
        if cel.layer.tileset not in self._document.tilesets:
            raise FlipcelError(
                f"the tiles of layer {cel.layer.name!r} are not in the file; convert it to a plain layer"
            )
        return self._document.tilesets[cel.layer.tileset]

    def _area(self, cel: Cel) -> int:
        width, height = cel.image.width, cel.image.height
        if cel.image.tile_masks:
            width, height = width * self._tileset(cel).image.width, height * self._tileset(cel).tile_height
        check_size(width, height, "a cel")
        return width * height

    def _piece(self, cel: Cel, palette: bytes) -> _Piece | None:
        document, values = self._document, self._values(cel.image)
        if cel.image.tile_masks:
            tileset, blank = self._tileset(cel), document.clear_index if document.depth == 8 else 0
            tiles = self._values(tileset.image).reshape(-1, tileset.tile_height, tileset.image.width)
            values = _tiled(values, cel.image.tile_masks, tiles, blank)
        x, y = max(cel.x, 0), max(cel.y, 0)
        values = values[y - cel.y : max(document.height - cel.y, 0), x - cel.x : max(document.width - cel.x, 0)]
        if not values.size:
            return None
        if document.depth == 8:
            colors = np.frombuffer(palette, "<u4").copy()
            if not cel.layer.background:
                colors[document.clear_index] = 0
            values = colors.take(values)
        elif document.depth == 16:
            values = values.astype("<u4")
            values = values << 16 | (values & 255) * 0x101
        return _Piece(values[:, :, None].view(np.uint8), x, y, cel.layer.mode, times(cel.opacity, cel.layer.opacity))


def _inflated(image: Image, depth: int) -> _Values:
    """No more is decompressed than the declared size."""
    step = 4 if image.tile_masks else depth // 8
    length = image.width * image.height * step
    try:
        data = zlib.decompressobj().decompress(image.data, length or 1) if image.compressed else image.data
    except zlib.error as error:
        raise FlipcelError(f"a cel is damaged ({error}); copy or save the file again") from error
    if len(data) < length:
        raise FlipcelError(f"a {image.width}x{image.height} cel is cut off; copy or save the file again")
    return np.ndarray((image.height, image.width), f"<u{step}", data)


def _tiled(codes: _Values, masks: tuple[int, ...], tiles: _Values, blank: int) -> _Values:
    """A tilemap's picture, from each place's tile number and flips."""
    number = codes & masks[0]
    known = number < len(tiles)
    placed = np.full((*codes.shape, *tiles.shape[1:]), blank, tiles.dtype)
    placed[known] = tiles[number[known]]
    if (codes > number).any():
        x_flip, y_flip, diagonal = (codes & mask > 0 for mask in masks[1:])
        side = min(tiles.shape[1:])
        square = placed[diagonal, :side, :side]
        placed[diagonal] = blank
        placed[diagonal, :side, :side] = square.swapaxes(1, 2)
        placed[x_flip] = placed[x_flip, :, ::-1]
        placed[y_flip] = placed[y_flip, ::-1]
    rows, columns, height, width = placed.shape
    return placed.swapaxes(1, 2).reshape(rows * height, columns * width)


def _flattened(stack: list[tuple[int, int, _Piece]]) -> _Piece:
    """One piece for many, each with its order and its z-index, which settles ties."""
    if not stack:
        return _Piece(np.zeros((1, 1, 4), np.uint8), 0, 0)
    if len(stack) == 1 and stack[0][2].opacity == 255:
        return stack[0][2]
    pieces = [piece for _, _, piece in sorted(stack, key=itemgetter(0, 1))]
    edges = [(x, y, x + pixels.shape[1], y + len(pixels)) for pixels, x, y, _, _ in pieces]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    left, top = min(lefts), min(tops)
    canvas = np.zeros((max(bottoms) - top, max(rights) - left, 4), np.uint8)
    for place, (pixels, x, y, mode, opacity) in enumerate(pieces):
        below = canvas[y - top : y - top + len(pixels), x - left : x - left + pixels.shape[1]]
        if place == 0 and opacity == 255:
            below[:] = pixels
        else:
            blend(below, pixels, mode, opacity)
    return _Piece(canvas, left, top)
