"""A map on a stage."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np

from flipcel.arguments import number, positive
from flipcel.errors import unknown
from flipcel.formats.editors.tiled_syntax import placed
from flipcel.maps.model import ImageLayer, Map, MapLayer, ObjectData, ObjectLayer, ObjectTile, TileLayer
from flipcel.pixels.color import parse_color
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Box, Point
from flipcel.stage.base import BaseStage
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.levels.objects import MapObject, Objects
from flipcel.stage.levels.tile_shapes import Outline, outlines_in, says
from flipcel.stage.levels.tiles import Tiles

_SHARED = (
    "x",
    "y",
    "z",
    "scale",
    "scale_x",
    "scale_y",
    "alpha",
    "tint",
    "visible",
    "parallax",
    "parallax_x",
    "parallax_y",
    "fixed",
    "additive",
    "blend",
    "overlay",
    "speed",
    "realtime",
)
"""The attributes that a whole map can be given."""


class Level:
    """A map on a stage, from `stage.add_map`. `level["name"]` is a layer: `Tiles`, `Objects`, or an image's Sprite."""

    __slots__ = ("_bounds", "_layers", "_name", "_on_remove", "_properties")

    def __init__(
        self, stage: BaseStage, source: Map, in_world: bool, given: dict[str, Any], on_remove: Callable[[], None]
    ) -> None:
        self._on_remove = on_remove
        builder, self._name, self._properties = _Builder(stage, source, in_world, given), source.name, source.properties
        self._layers: list[tuple[tuple[str, ...], Any]] = []
        x, y, width, height = source.bounds
        self._bounds = *builder.on_stage(x, y), width * builder.scale[0], height * builder.scale[1]
        try:
            for depth, layer in enumerate(source.layers, -len(source.layers)):
                self._layers.append(((*layer.groups, layer.name), builder.add(layer, depth)))
        except BaseException:
            self.remove()
            raise

    @property
    def name(self) -> str:
        """The name of the map's file, or of the LDtk level."""
        return self._name

    @property
    def bounds(self) -> Box:
        """The map's own (x, y, w, h) on the stage."""
        return self._bounds

    @property
    def properties(self) -> Mapping[str, Any]:
        """The map's custom properties, or the LDtk level's fields."""
        return MappingProxyType(self._properties)

    @property
    def layers(self) -> list[Any]:
        """All its layers, from back to front."""
        return [shown for _, shown in self._layers]

    @property
    def objects(self) -> list[MapObject]:
        """The objects of all its layers."""
        return [each for layer in self.layers if isinstance(layer, Objects) for each in layer]

    def find(self, name_or_type: str) -> list[MapObject]:
        """The objects that have this as their name or their type."""
        return [each for each in self.objects if name_or_type in (each.name, each.type)]

    def contains(self, x: float, y: float) -> bool:
        """Whether a place on the stage is in its `bounds`. A place on the edge between two levels is in only one."""
        left, top, width, height = self._bounds
        return left <= number(x, "x") < left + width and top <= number(y, "y") < top + height

    def remove(self) -> None:
        """Take all of it off the stage."""
        for layer in self.layers:
            layer.remove()
        self._on_remove()

    def _named(self) -> Iterator[tuple[str, Any]]:
        yield from ((path[-1], shown) for path, shown in self._layers)
        yield from (("/".join(path), shown) for path, shown in self._layers)

    def __getitem__(self, name: str) -> Any:
        for each, layer in self._named():
            if each == name:
                return layer
        raise unknown("layer", name, dict(self._named()))

    def __iter__(self) -> Iterator[str]:
        return (path[-1] for path, _ in self._layers)

    def __repr__(self) -> str:
        return f"<Level {self._name!r}: layers {list(self)}>"


class _Builder:
    """Puts a map's layers on a stage, with the attributes that the whole map was given."""

    def __init__(self, stage: BaseStage, source: Map, in_world: bool, given: dict[str, Any]) -> None:
        if wrong := [name for name in given if name not in _SHARED]:
            raise unknown("map attribute", wrong[0], _SHARED)
        self._stage, self._map, self._sheets = stage, source, dict[object, Sheet]()
        self._place = [number(given.pop(name, 0), name) for name in "xy"]
        both = given.pop("scale", 1)
        self.scale = [positive(given.pop(f"scale_{axis}", both), "a map's scale") for axis in "xy"]
        if in_world:
            self._place = list(self.on_stage(*source.world_position))
        self._z, self._alpha = number(given.pop("z", 0), "z"), number(given.pop("alpha", 1), "alpha")
        self._tint, self._visible = parse_color(given.pop("tint", None) or "white"), bool(given.pop("visible", True))
        # With the whole map in view, each layer lies where it was drawn, as in the editor's own export.
        self._origin = source.parallax_origin
        for x, y, width, height in source.bounds, source.extent:
            if width * self.scale[0] <= stage.width and height * self.scale[1] <= stage.height:
                self._origin = x + width / 2, y + height / 2
        both = given.pop("parallax", None)
        self._parallax, self._rest = [given.pop(f"parallax_{axis}", both) for axis in "xy"], given

    def on_stage(self, x: float, y: float, layer: MapLayer | None = None) -> Point:
        """From a place in the map, or in one of its layers."""
        if layer:
            x, y = x * layer.scale[0] + layer.offset[0], y * layer.scale[1] + layer.offset[1]
        return self._place[0] + x * self.scale[0], self._place[1] + y * self.scale[1]

    def add(self, layer: MapLayer, depth: int) -> Any:
        if isinstance(layer, TileLayer):
            (column, row), (rows, columns) = layer.first, layer.numbers.shape
            corner = layer.grid.bounds((column, row, column + columns, row + rows))[:2]
            return Tiles(self._stage._scene, layer, self._attributes(layer, depth, self.on_stage(*corner, layer)))
        if isinstance(layer, ImageLayer):
            sheet = Sheet.from_frames([Frame.whole(layer.image).pivoted((0, 0), None)], sources=self._map.sources)
            given = self._attributes(layer, depth, self.on_stage(0, 0, layer))
            across, down = layer.repeat
            if across or down:
                return self._stage.add_background(
                    sheet, repeat="xy" if across and down else "x" if across else "y", **given
                )
            return self._stage.add(sheet, **given)
        assert isinstance(layer, ObjectLayer)
        drawn = sorted((each for each in layer.objects if each.tile), key=lambda each: each.depth)
        sprites = {id(each): self._sprite(each, layer, depth) for each in drawn}
        objects = [self._object(each, layer, sprites.get(id(each))) for each in layer.objects]
        return Objects(self._stage._scene, layer, objects, self._z + depth, self._visible and layer.visible)

    def _attributes(
        self, layer: MapLayer, depth: int, place: Point, scale: Point = (1, 1), alpha: float = 1
    ) -> dict[str, Any]:
        """Those that differ from a sprite's defaults, since a stage pays for each attribute that it has been given."""
        found: dict[str, Any] = {"z": self._z + depth}
        origin, view = self.on_stage(*self._origin), (self._stage.width, self._stage.height)
        for axis, name in enumerate("xy"):
            # The editor measures parallax from the middle of the view, and a stage from its corner.
            own = self._parallax[axis] is None
            parallax = layer.parallax[axis] if own else self._parallax[axis]
            found[name] = place[axis] + ((1 - parallax) * (view[axis] / 2 - origin[axis]) if own else 0)
            wanted = {f"parallax_{name}": parallax, f"scale_{name}": scale[axis] * layer.scale[axis] * self.scale[axis]}
            found |= {key: value for key, value in wanted.items() if value != 1}
        tint = tuple(round(a * b / 255) for a, b in zip(layer.tint, self._tint, strict=True))
        looks = {
            "tint": (tint, (255, 255, 255, 255)),
            "alpha": (layer.alpha * self._alpha * alpha, 1),
            "visible": (layer.visible and self._visible, True),
            "blend": (layer.blend, "normal"),
        }
        return found | {name: value for name, (value, plain) in looks.items() if value != plain} | self._rest

    def _sheet(self, tile: ObjectTile) -> Sheet:
        """One tile and its animation, pivoted at the middle of its foot."""
        if (key := (tile.tileset, tile.number)) not in self._sheets:
            clip, art = tile.tileset.clips.get(tile.number), tile.tileset.sheet.frames
            width, height = art[tile.number].size
            frames = [
                replace(_stretched(art[each], width, height), pivot=(width // 2, height))
                for each in (clip.frames if clip else [tile.number])
            ]
            clips = [replace(clip, frames=list(range(len(frames))))] if clip else []
            self._sheets[key] = Sheet.from_frames(frames, clips, sources=self._map.sources)
        return self._sheets[key]

    def _sprite(self, data: ObjectData, layer: MapLayer, depth: int) -> Sprite:
        tile = data.tile
        assert tile
        width, height = tile.tileset.sheet.frames[tile.number].size
        pivot = (
            (width - width // 2 if tile.flip[0] else width // 2) * tile.scale[0],
            0 if tile.flip[1] else height * tile.scale[1],
        )
        if not (data.angle % 360 or self._stage.smooth):  # The stage rounds the place and the way to the corner apart.
            pivot = (
                -math.floor(0.5 - pivot[0] * self.scale[0]) / self.scale[0],
                -math.floor(0.5 - pivot[1] * self.scale[1]) / self.scale[1],
            )
        place = self.on_stage(*placed([pivot], tile.corner, data.angle)[0], layer)
        given = self._attributes(layer, depth, place, tile.scale, tile.alpha)
        turns = {"angle": data.angle, "flip_x": tile.flip[0], "flip_y": tile.flip[1]}
        given |= {name: value for name, value in turns.items() if value} | ({} if data.visible else {"visible": False})
        if data.type:
            given["kind"] = data.type
        return self._stage.add(self._sheet(tile), **given)

    def _object(self, data: ObjectData, layer: MapLayer, sprite: Sprite | None) -> MapObject:
        one_way = says(data.properties, "oneway", data.type)
        one_way = bool(says(layer.properties, "oneway") if one_way is None else one_way)
        outlines: list[Outline] = [(data.outline, data.shape != "polyline", one_way)]
        if (tile := data.tile) and (own := outlines_in(frame := tile.tileset.sheet.frames[tile.number], one_way)):
            width, height = frame.size[0] * tile.scale[0], frame.size[1] * tile.scale[1]
            outlines = []
            for points, closed, floor in own:
                scaled = [
                    ((1 - u if tile.flip[0] else u) * width, (1 - v if tile.flip[1] else v) * height) for u, v in points
                ]
                outlines.append((placed(scaled, tile.corner, data.angle), closed, floor))
        outlines = [([self.on_stage(*each, layer) for each in points], shut, floor) for points, shut, floor in outlines]
        corners = [self.on_stage(*each, layer) for each in data.outline]
        places = {name: [self.on_stage(*each, layer) for each in found] for name, found in data.places.items()}
        return MapObject(self._stage._scene, data, layer, outlines, corners, places, sprite)


def _stretched(frame: Frame, width: int, height: int) -> Frame:
    """Tiled shows each step of an animation at the size of the tile that it belongs to."""
    if frame.size == (width, height):
        return frame
    xs, ys = (
        (np.arange(1, 2 * new, 2) * old - 1) // (2 * new) for old, new in zip(frame.size, (width, height), strict=True)
    )
    return Frame.whole(frame.pixels[ys[:, None], xs], name=frame.name, data=frame.data)
