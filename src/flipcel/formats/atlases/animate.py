"""The pieces in a sprite map, which Adobe Animate's Export Texture Atlas writes beside its Animation.json."""

from flipcel.formats.atlases.texturepacker import PAGE_SHAPE, page_of
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.sheet import Sheet

_SHAPE = {"ATLAS": {"SPRITES": [{"SPRITE": dict.fromkeys("xywh", float)}]}, "meta": PAGE_SHAPE}


def read(source: Source, options: Options) -> Sheet:
    """Open a spritemap1.json. Each piece is a frame."""
    atlas = AtlasReader(source, options)
    with parsing("the sprite map", source.json, _SHAPE):
        page = page_of(atlas, source.json.get("meta", {}), alone=True)
        for entry in source.json["ATLAS"]["SPRITES"]:
            piece = entry["SPRITE"]
            turned = bool(piece.get("rotated"))
            x, y, width, height = (piece[side] for side in ("xyhw" if turned else "xywh"))
            atlas.add(str(piece["name"]), page, (x, y, width, height), turned)
    return atlas.sheet()
