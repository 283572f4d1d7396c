"""A map's objects on a stage: places and areas to look up, to hit and to move against."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from types import MappingProxyType
from typing import Any, overload

from flipcel.arguments import number
from flipcel.maps.model import MapLayer, ObjectData
from flipcel.sheet.frame import Point
from flipcel.stage.collision.single import BoxNames
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.handles.composite import Composite
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.levels.tile_shapes import Outline, outlines_of, says
from flipcel.stage.moving.chosen import check_stage
from flipcel.stage.moving.hitting import hit_solids
from flipcel.stage.scene.pieces import Pieces
from flipcel.stage.scene.row_handle import Obstacle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.cutting import cut
from flipcel.stage.solids.loose import LooseSolid
from flipcel.stage.solids.slabs import FURTHEST, Slab, Solids


class _Outlines(Composite):
    """Shows the objects that something has moved against, under `stage.debug`."""

    __slots__ = ("solids",)
    _pickable = False
    solids: Solids

    def _pieces(self, projection: Projection) -> Pieces:
        return b""

    def _debug_lines(self, projection: Projection) -> Any:
        area = self._view_box(projection)
        return outlines_of(self.solids, area) if sum(map(abs, area)) < FURTHEST else ()


class _Area(Obstacle):
    """What an object and a layer of them share. Their shapes are worked out when first needed."""

    __slots__ = ("_debug", "_kept", "_removed", "_scene")

    def __init__(self, scene: Scene) -> None:
        self._scene, self._removed = scene, False
        self._kept: dict[bool, Solids] = {}
        self._debug: _Outlines | None = None

    def _objects(self) -> Sequence["MapObject"]:
        raise NotImplementedError

    def _shapes(self, solid: bool) -> Solids:
        if solid not in self._kept:
            objects = [each for each in self._objects() if not each._removed and (not each.sprite or each.sprite.alive)]
            for each in objects:
                if each.sprite:
                    self._scene.call_on_remove(each.sprite._row, self._kept.clear)
            slabs = [slab._replace(part=part) for part, each in enumerate(objects) for slab in each._slabs(solid)]
            self._kept[solid] = Solids([LooseSolid(slabs, objects.__getitem__)])
        return self._kept[solid]

    def _solids(self, scene: Scene) -> Solids:
        check_stage(self, scene)
        if True not in self._kept and not self._removed:
            self._debug = self._debug or _Outlines()._join(scene, math.inf, {"visible": False})
            self._debug.solids = self._shapes(True)
        return self._shapes(True)

    def _hit_by(self, handle: Any, box: BoxNames, pixels: bool) -> Any:
        return hit_solids([self], handle, box, pixels)

    def _hit_shapes(self) -> Solids:
        return self._shapes(False)

    def _remove(self) -> None:
        self._removed = True
        self._kept.clear()
        if self._debug:
            self._debug.remove()


class MapObject(_Area):
    """One of Tiled's objects or LDtk's entities, where the map puts it."""

    __slots__ = (
        "_outlines",
        "angle",
        "h",
        "id",
        "layer",
        "name",
        "places",
        "points",
        "properties",
        "shape",
        "sprite",
        "text",
        "type",
        "visible",
        "w",
        "x",
        "y",
    )
    name: str
    type: str
    """Its class. An LDtk entity has its identifier as both `name` and `type`."""
    x: float
    """With `y`, `w` and `h`, the upright rectangle round it on the stage."""
    points: list[Point]
    """The corners of a polygon or polyline on the stage; empty for other shapes."""
    places: dict[str, list[Point]]
    """The places on the stage in each of an LDtk entity's Point fields, by the field's name."""
    properties: dict[str, Any]
    sprite: Any
    """The Sprite that shows a tile object, or None."""
    shape: str
    """`rectangle`, `ellipse`, `point`, `polygon`, `polyline`, `text` or `tile`."""

    def __init__(
        self,
        scene: Scene,
        data: ObjectData,
        layer: MapLayer,
        outlines: list[Outline],
        corners: list[Point],
        places: dict[str, list[Point]],
        sprite: Sprite | None,
    ) -> None:
        super().__init__(scene)
        self.id, self.name, self.type, self.shape, self.text = data.id, data.name, data.type, data.shape, data.text
        self.layer, self.angle, self.visible, self.sprite = layer.name, data.angle, data.visible, sprite
        self.properties, self.points = deepcopy(dict(data.properties)), corners if data.shape.startswith("poly") else []
        xs, ys = zip(*corners, strict=True)
        self.x, self.y, self.w, self.h = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        self._outlines, self.places = outlines, places

    @property
    def center_x(self) -> float:
        """With `center_y`, the middle of its `bounds`."""
        return self.x + self.w / 2

    @property
    def center_y(self) -> float:
        return self.y + self.h / 2

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Its (x, y, w, h), as `camera.bounds` takes."""
        return self.x, self.y, self.w, self.h

    def _objects(self) -> Sequence["MapObject"]:
        return [self]

    def _slabs(self, solid: bool) -> Iterator[Slab]:
        """A point can be hit, but stops nothing."""
        if not (self.w or self.h):
            yield from [] if solid else [Slab(self.x, self.y, self.x, self.y)]
        elif not solid or (self.shape != "text" and says(self.properties, "solid") is not False):
            for points, closed, one_way in self._outlines:
                yield from cut(points, closed, one_way)

    def __repr__(self) -> str:
        return (
            f"<MapObject {self.name or self.type or self.shape!r}: {self.w:g}x{self.h:g} at ({self.x:g}, {self.y:g})>"
        )


class Objects(_Area, Sequence[MapObject]):
    """An object layer: a sequence of its objects. Sprites can hit it and move against it."""

    __slots__ = ("_all", "_layer", "_visible", "_z")

    def __init__(self, scene: Scene, layer: MapLayer, objects: list[MapObject], z: float, visible: bool) -> None:
        super().__init__(scene)
        self._layer, self._all, self._z, self._visible = layer, objects, z, visible

    @property
    def name(self) -> str:
        return self._layer.name

    @property
    def properties(self) -> Mapping[str, Any]:
        """The layer's custom properties."""
        return MappingProxyType(self._layer.properties)

    @property
    def z(self) -> float:
        """The `z` of its sprites."""
        return self._z

    @z.setter
    def z(self, value: float) -> None:
        self._z = number(value, "z")
        for _, sprite in self._sprites():
            sprite.z = value

    @property
    def visible(self) -> bool:
        """Whether its sprites show, but for those that the editor hides."""
        return self._visible

    @visible.setter
    def visible(self, value: bool) -> None:
        self._visible = bool(value)
        for each, sprite in self._sprites():
            sprite.visible = self._visible and each.visible

    def _sprites(self) -> list[tuple[MapObject, Sprite]]:
        return [(each, each.sprite) for each in self._all if each.sprite and each.sprite.alive]

    def _objects(self) -> Sequence[MapObject]:
        return self._all

    def remove(self) -> None:
        """Remove its sprites. Nothing hits its objects or is stopped by them any more."""
        for each in (self, *self._all):
            each._remove()
        for _, sprite in self._sprites():
            sprite.remove()

    def __len__(self) -> int:
        return len(self._all)

    @overload
    def __getitem__(self, index: int) -> MapObject: ...
    @overload
    def __getitem__(self, index: slice) -> list[MapObject]: ...
    def __getitem__(self, index: int | slice) -> MapObject | list[MapObject]:
        return self._all[index]

    def __repr__(self) -> str:
        return f"<Objects {self.name!r}: {len(self)}>"
