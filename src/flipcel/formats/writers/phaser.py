"""Writing Phaser's multi-atlas: one JSON file for all pages."""

from typing import Any

from flipcel.formats.writers.foreign import all_but
from flipcel.formats.writers.packed import Packed, keys_for
from flipcel.formats.writers.texturepacker import OneLine, frame_entry, page_entry, to_text


def write(packed: Packed, name: str, images: list[str]) -> dict[str, str]:
    textures: list[dict[str, Any]] = [
        {**page_entry(page, image), "scale": 1, "frames": []} for page, image in zip(packed.pages, images, strict=True)
    ]
    for key, region in zip(keys_for(packed.sheet.frames), packed.regions, strict=True):
        textures[region.page]["frames"].append(OneLine(filename=key, **frame_entry(region)))
    return {name: to_text({"textures": textures, "meta": {"app": "flipcel"}})}


def lost(packed: Packed) -> list[str]:
    pages = [region.page for region in packed.regions]
    lacking = all_but(packed.sheet, "pivots", "nine-slice borders")
    return lacking if pages == sorted(pages) else [*lacking, "frame order"]
