"""LDtk's projects: the choice of a level, its layers and its entities."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError, naming
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source
from flipcel.maps.grids import Grid
from flipcel.maps.ldtk_tiles import LdtkProject, repeating_layer, tile_layer
from flipcel.maps.model import ImageLayer, LevelEdges, Map, MapLayer, ObjectData, ObjectLayer
from flipcel.pixels.color import parse_color
from flipcel.sheet.frame import Point


class World:
    """The levels of a parsed project. Those that are read share its images."""

    def __init__(self, root: Record, path: Path) -> None:
        self._root, self._path, self._project = root, path, LdtkProject(root, path)
        self._levels = _levels(root)
        self.names = list(self._levels)
        self._sources = _sources(root, [level for level, _ in self._levels.values()], path)

    def read(self, name: str) -> Map:
        """One level."""
        level, position = self._levels[name]
        with naming(f"level {name!r}"):
            return self._map(level, position)

    def _map(self, level: Record, position: Point) -> Map:
        root, project = self._root, self._project
        if "layerInstances" not in level and "externalRelPath" in level:
            file = find_companion(level.text("externalRelPath"), self._path)
            with naming(file):
                level = Record(Source.at(file).json, "the level")
        width, height = level.whole("pxWid", least=1), level.whole("pxHei", least=1)
        project.level_pixels = 0
        layers = _background(level, project)
        for instance in reversed(level.children("layerInstances", "a layer")):
            with naming(f"layer {instance.text('__identifier')!r:.60}"):
                layers.append(_layer(instance, project, width, height))
        size = root.whole("defaultGridSize", 16, least=1)
        return Map(
            name=level.text("identifier"),
            grid=Grid(size, size),
            bounds=(0, 0, width, height),
            extent=(0, 0, width, height),
            layers=layers,
            background=parse_color(level.text("__bgColor", root.text("bgColor", "black"))),
            parallax_origin=(width / 2, height / 2),
            properties=_fields(level),
            levels=self.names,
            world_position=position,
            world_depth=level.whole("worldDepth", 0),
            sources=self._sources,
        )


def _levels(root: Record) -> dict[str, tuple[Record, Point]]:
    """Each level and its place, by its name. Where worlds share a name, all but the first are "World/Level"."""
    levels: dict[str, tuple[Record, Point]] = {}
    for world in (root, *root.children("worlds", "a world")):
        layout, reach = world.text("worldLayout", ""), 0.0
        for level in world.children("levels", "a level"):
            if layout == "LinearHorizontal":  # The file gives no places for a row or a column of levels.
                position, reach = (reach, 0.0), reach + level.number("pxWid", 0)
            elif layout == "LinearVertical":
                position, reach = (0.0, reach), reach + level.number("pxHei", 0)
            else:
                position = level.number("worldX", 0), level.number("worldY", 0)
            name = level.text("identifier")
            levels[f"{world.text('identifier', '')}/{name}" if name in levels else name] = level, position
    return levels


def _sources(root: Record, levels: list[Record], path: Path) -> tuple[Path, ...]:
    """A game may open the other levels later, so their files count too."""
    names = [each.text("relPath", "") for each in root.child("defs").children("tilesets", "a tileset")]
    names += [level.text(field, "") for level in levels for field in ("externalRelPath", "bgRelPath")]
    found = [path]
    for name in filter(None, dict.fromkeys(names)):
        with suppress(FlipcelError):
            found.append(find_companion(name, path))
    return tuple(dict.fromkeys(found))


def _background(level: Record, project: LdtkProject) -> list[MapLayer]:
    if not level.text("bgRelPath", "") or "__bgPos" not in level:
        return []
    image, place = project.image(level.text("bgRelPath")), level.child("__bgPos")
    if level.text("bgPos", "") == "Repeat":
        pivot = level.number("bgPivotX", 0), level.number("bgPivotY", 0)
        return [repeating_layer(image, (level.whole("pxWid"), level.whole("pxHei")), pivot, project)]
    crop = Record(dict(zip("xywh", place.values("cropRect"), strict=False)), "the background's crop")
    x, y, width, height = (max(round(crop.number(name)), 0) for name in "xywh")
    if not (image := image[y : y + height, x : x + width]).size:
        return []
    return [ImageLayer(name="background", image=image, offset=place.pair("topLeftPx"), scale=place.pair("scale"))]


def _layer(instance: Record, project: LdtkProject, width: int, height: int) -> MapLayer:
    definition = project.layers.get(instance.whole("layerDefUid", -1), Record({}, "the layer's definition"))
    x, y = instance.number("__pxTotalOffsetX", 0), instance.number("__pxTotalOffsetY", 0)
    level = LevelEdges(round(-x), round(-y), round(width - x), round(height - y))
    lag_x, lag_y, scale = definition.number("parallaxFactorX", 0), definition.number("parallaxFactorY", 0), 1.0
    if definition.flag("parallaxScaling"):  # A distant layer shrinks, and its parallax is from the level's corner.
        scale = max(1 - lag_x, 0.01)
        x, y = x * scale + width / 2 * lag_x, y * scale + height / 2 * lag_y
    layer = MapLayer(
        name=instance.text("__identifier"),
        visible=instance.flag("visible", True),
        alpha=min(max(instance.number("__opacity", 1), 0), 1),
        offset=(x, y),
        scale=(scale, scale),
        parallax=(1 - lag_x, 1 - lag_y),
    )
    size = instance.whole("__gridSize", least=1)
    if instance.text("__type") == "Entities":
        entities = instance.children("entityInstances", "an entity")
        return ObjectLayer(**vars(layer), objects=[_entity(each, project, size) for each in entities])
    return tile_layer(instance, definition, layer, level, project)


def _entity(entity: Record, project: LdtkProject, cell: int) -> ObjectData:
    # In old projects, only its definition has its size and pivot.
    kind = project.entities.get(entity.whole("defUid", -1), Record({}, "the entity's definition"))
    across, down = entity.pair("__pivot", (kind.number("pivotX", 0), kind.number("pivotY", 0)))
    width, height = (entity.number(side, kind.number(side, 0)) for side in ("width", "height"))
    (x, y), name = entity.pair("px"), entity.text("__identifier")
    x, y = x - across * width, y - down * height
    outline = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
    return ObjectData(
        id=entity.text("iid", ""),
        name=name,
        type=name,
        shape="rectangle",
        outline=outline,
        properties=_fields(entity),
        places=_places(entity, cell),
    )


def _places(entity: Record, cell: int) -> dict[str, list[Point]]:
    """The middles of the cells that each Point field names. A point that is not set is left out."""
    places = {}
    for each in entity.children("fieldInstances", "a field"):
        if (kind := each.text("__type", "")) in ("Point", "Array<Point>"):
            values = [each.fields.get("__value")] if kind == "Point" else each.values("__value")
            cells = [Record(value, "a point") for value in values if value is not None]
            places[each.text("__identifier")] = [
                ((at.number("cx") + 0.5) * cell, (at.number("cy") + 0.5) * cell) for at in cells
            ]
    return places


def _fields(owner: Record) -> dict[str, Any]:
    return {
        each.text("__identifier"): each.fields.get("__value") for each in owner.children("fieldInstances", "a field")
    }
