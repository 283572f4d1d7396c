"""The structure of an .aseprite file, by Aseprite's `docs/ase-file-specs.md`. Pixels stay compressed."""

import math
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from flipcel.errors import FlipcelError, check_size
from flipcel.formats.common.binary import Cursor
from flipcel.formats.common.tagged import Markup, Notes, Slice, SliceKey, Tag
from flipcel.pixels.blend import COLOR_MODES
from flipcel.sheet.timeline import DIRECTIONS

MAX_NESTING = 64
BLEND_MODES = (
    *("normal", "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn", "hard_light"),
    *("soft_light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "addition", "subtract"),
    "divide",
)
_PROPERTY_LAYOUTS = dict(
    enumerate(["?", "b", "B", "h", "H", "i", "I", "q", "Q", "i", "f", "d", "", "2i", "2i", "4i"], 1)
)
_FIXED, _STRING, _VECTOR, _MAP, _UUID = 10, 13, 17, 18, 19


@dataclass(eq=False)
class Layer:
    name: str
    parent: "Layer | None"
    order: int
    """Its place among the layers that a cel's z-index counts through."""
    level: int
    visible: bool
    background: bool
    mode: str
    opacity: int
    tileset: int | None


@dataclass(eq=False)
class Image:
    """Pixels, or tile numbers, as stored. It is `shared` by linked cels, or as a tileset."""

    width: int
    height: int
    data: memoryview
    compressed: bool = True
    tile_masks: tuple[int, ...] = ()
    """For a tilemap: the bits of a tile's number, and of its x, y and diagonal flips."""
    shared: bool = False
    notes: Notes = field(default_factory=dict)


class Cel(NamedTuple):
    layer: Layer
    x: int
    y: int
    opacity: int
    z: int
    image: Image


@dataclass
class Tileset:
    tile_height: int
    image: Image
    """The tiles, one under another."""


class AsepriteFile:
    """A parsed file. `cels`, `palettes` and `durations` (ms) have an item for each frame."""

    def __init__(self, data: bytes) -> None:
        file = Cursor(data)
        count, self.width, self.height, self.depth, self.flags, speed, self.clear_index = file.read("<6x4HIH8xB99x")
        check_size(self.width, self.height, "the sprite")
        if self.depth not in (8, 16, 32) or not (self.width and self.height):
            raise FlipcelError(f"its header is damaged ({self.width}x{self.height}, {self.depth} bits); save it again")
        self.composes_groups = bool(self.flags & 2)
        self.layers: list[Layer] = []
        self.tilesets: dict[int, Tileset] = {}
        self.cels: list[dict[int, Cel]] = []
        self.palettes: list[bytes] = []
        self.durations: list[int] = []
        self.markup = Markup()
        self._palette = bytes(256 * 4)
        self._has_new_palette = False
        self._children: dict[Layer | None, int] = defaultdict(int)
        self._open_groups: list[Layer] = []
        self._awaiting_notes: Iterator[Notes] = iter([self.markup.sprite])
        for _ in range(count):
            length, magic, few, duration, many = file.read("<IHHH2xI")
            if magic != 0xF1FA:
                raise FlipcelError(f"frame {len(self.cels)} is damaged; copy or save the file again")
            self.durations.append(duration or speed or 100)
            self._frame(Cursor(file.take(length - 16)), many if few == 0xFFFF and many else few)

    def _frame(self, frame: Cursor, chunks: int) -> None:
        self.cels.append({})
        for _ in range(chunks):
            length, kind = frame.read("<IH")
            chunk = frame.take(length - 6)
            if kind in self._READERS:
                self._READERS[kind](self, Cursor(chunk))
        self.palettes.append(self._palette)

    def _layer(self, chunk: Cursor) -> None:
        flags, kind, level, mode, opacity = chunk.read("<3H4xHB3x")
        name = _string(chunk)
        if level > MAX_NESTING:
            raise FlipcelError(f"layer {name!r} is {level} groups deep, over the limit of {MAX_NESTING}; move it up")
        if kind > 2 or mode >= len(BLEND_MODES):
            raise FlipcelError(f"layer {name!r} has an unknown kind or blend mode ({kind}, {mode}); flatten it")
        plain = flags & 8 or (self.depth == 16 and BLEND_MODES[mode] in COLOR_MODES)
        del self._open_groups[level:]
        parent = self._open_groups[-1] if self._open_groups else None
        self._children[parent] += 1
        layer = Layer(
            name,
            parent,
            order=self._children[parent] if self.composes_groups else len(self.layers),
            level=len(self._open_groups),
            visible=flags & 65 == 1,  # A reference layer (64) shows in the editor alone.
            background=bool(flags & 8),
            mode="normal" if plain else BLEND_MODES[mode],
            opacity=opacity if self.flags & 1 and not flags & 8 else 255,
            tileset=chunk.read("<I")[0] if kind == 2 else None,
        )
        self.layers.append(layer)
        if kind == 1:
            self._open_groups.append(layer)
        self.markup.layers.append((name, {}))
        self._awaiting_notes = iter([self.markup.layers[-1][1]])

    def _cel(self, chunk: Cursor) -> None:
        layer, x, y, opacity, kind, z, width = chunk.read("<HhhBHh5xH")
        self._awaiting_notes = iter(())
        if layer >= len(self.layers) or kind > 3:
            raise FlipcelError(f"frame {len(self.cels) - 1} has a damaged cel (layer {layer}); save the file again")
        if kind == 1:
            if width >= len(self.cels) or layer not in self.cels[width]:
                raise FlipcelError(f"a cel links to frame {width}, which has none before it; save the file again")
            image = self.cels[width][layer].image
            image.shared = True
        else:
            height, *masks = chunk.read("<H2x4I10x" if kind == 3 else "<H")
            image = Image(width, height, chunk.rest(), kind != 0, tuple(masks))
        self.cels[-1][layer] = Cel(self.layers[layer], x, y, opacity, z, image)
        self.markup.cels[len(self.cels) - 1][self.layers[layer].name] = image.notes
        self._awaiting_notes = iter([image.notes])

    def _tags(self, chunk: Cursor) -> None:
        tags = []
        for _ in range(chunk.read("<H8x")[0]):
            first, last, direction, repeat = chunk.read("<HHBH10x")
            tags.append(Tag(_string(chunk), first, last, DIRECTIONS[direction if direction < 4 else 0], repeat, {}))
        self.markup.tags += tags
        self._awaiting_notes = (tag.notes for tag in tags)

    def _slice(self, chunk: Cursor) -> None:
        count, flags = chunk.read("<II4x")
        name, keys = _string(chunk), []
        for _ in range(count):
            frame, x, y, width, height = chunk.read("<IiiII")
            centre, pivot = chunk.read("<iiII") if flags & 1 else None, chunk.read("<ii") if flags & 2 else None
            keys.append(SliceKey(frame, (x, y, width, height), pivot, centre if centre and min(centre[2:]) else None))
        self.markup.slices.append(Slice(name, sorted(keys, key=lambda key: key.frame), {}))
        self._awaiting_notes = iter([self.markup.slices[-1].notes])

    def _tileset(self, chunk: Cursor) -> None:
        number, flags, count, width, height = chunk.read("<3IHH16x")
        _string(chunk)
        chunk.take(8 * (flags & 1))
        if flags & 2 and width and height:
            image = Image(width, height * count, chunk.take(*chunk.read("<I")), shared=True)
            self.tilesets[number] = Tileset(height, image)
        self._awaiting_notes = iter(())

    def _new_palette(self, chunk: Cursor) -> None:
        self._has_new_palette = True
        if self.depth == 8:
            first, last = chunk.read("<4xII8x")
            colors = bytearray(self._palette)
            for index in range(first, min(last + 1, 256)):
                named, colors[4 * index : 4 * index + 4] = chunk.read("<H4s")
                if named & 1:
                    _string(chunk)
            self._palette = bytes(colors)

    def _old_palette(self, chunk: Cursor, six_bits: bool = False) -> None:
        if self.depth == 8 and not self._has_new_palette:
            colors, index = bytearray(self._palette), 0
            for _ in range(chunk.read("<H")[0]):
                skip, count = chunk.read("BB")
                index += skip
                for color in struct.iter_unpack("3B", chunk.take(3 * (count or 256))):
                    scaled = [(value << 2 | value >> 4) & 255 for value in color] if six_bits else color
                    colors[4 * index : 4 * index + 4] = bytes([*scaled, 255])
                    index += 1
            self._palette = bytes(colors[: 256 * 4])

    def _user_data(self, chunk: Cursor) -> None:
        notes, (flags,) = next(self._awaiting_notes, {}), chunk.read("<I")
        if flags & 1:
            notes["text"] = _string(chunk)
        if flags & 2:
            notes["color"] = "#" + chunk.take(4).hex()
        for _ in range(chunk.read("<4xI")[0] if flags & 4 else 0):
            (extension,), properties = chunk.read("<I"), _property(chunk, _MAP)
            if properties and not extension:
                notes["properties"] = properties

    _READERS: ClassVar[dict[int, Callable[["AsepriteFile", Cursor], None]]] = {
        0x0004: _old_palette,
        0x0011: lambda self, chunk: self._old_palette(chunk, six_bits=True),
        0x2004: _layer,
        0x2005: _cel,
        0x2018: _tags,
        0x2019: _new_palette,
        0x2020: _user_data,
        0x2022: _slice,
        0x2023: _tileset,
    }


def _string(chunk: Cursor) -> str:
    return str(chunk.take(*chunk.read("<H")), "utf-8", "replace")


def _property(chunk: Cursor, kind: int, depth: int = 0) -> Any:
    """A value of user data, in a form that JSON can hold. Kind 0 means that the kind comes first."""
    kind = kind or chunk.read("<H")[0]
    if depth > MAX_NESTING:
        raise FlipcelError(f"its user data is nested over the limit of {MAX_NESTING} levels; flatten it")
    if kind == _MAP:
        return {_string(chunk): _property(chunk, 0, depth + 1) for _ in range(*chunk.read("<I"))}
    if kind == _VECTOR:
        count, shared_kind = chunk.read("<IH")
        return [_property(chunk, shared_kind, depth + 1) for _ in range(count)]
    if kind == _STRING:
        return _string(chunk)
    if kind == _UUID:
        return chunk.take(16).hex()
    if kind not in _PROPERTY_LAYOUTS:
        raise FlipcelError(f"its user data has a property of unknown type {kind}; remove the property")
    value, *more = chunk.read("<" + _PROPERTY_LAYOUTS[kind])
    if more:
        return [value, *more]
    if kind == _FIXED:
        return value / 65536
    return value if math.isfinite(value) else None
