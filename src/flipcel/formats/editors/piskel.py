"""Piskel's own files: layers of frames, each layer stored as strips in PNG."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from flipcel.arguments import number, whole
from flipcel.errors import FlipcelError, check_size, naming, unknown
from flipcel.formats.common.pages import MAX_TOTAL_PIXELS
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.images.pictures import recut
from flipcel.pixels import Pixels
from flipcel.pixels.blend import blend
from flipcel.pixels.codec import decode
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import own_flicks

MODEL_VERSION = 2
_SHAPE = {"piskel": {"layers": [str], "hiddenFrames": ([(float, str)], str)}}
_LAYER_SHAPE = {"opacity": (float, str), "base64PNG": str, "chunks": [{"base64PNG": str, "layout": [[float]]}]}


def read(source: Source, options: Options) -> Sheet:
    """Open a .piskel file, as one clip named `default` of the frames that are not hidden."""
    if (version := source.json.get("modelVersion", 0)) != MODEL_VERSION:
        raise FlipcelError(f"it is in version {version!r:.20} of Piskel's format, not {MODEL_VERSION}; save it again")
    with parsing("the file", source.json, _SHAPE):
        piskel = source.json["piskel"]
        size = whole(piskel["width"], "its width", 1), whole(piskel["height"], "its height", 1)
        fps = number(piskel.get("fps", 12), "its speed")
        layers = [json.loads(layer) for layer in piskel["layers"]]
        hidden = piskel.get("hiddenFrames") or ()
        hidden = {int(each) for each in (hidden.split(",") if isinstance(hidden, str) else hidden) if each != ""}
    with parsing("a layer", layers, [_LAYER_SHAPE]):
        pictures = _flattened(_chosen(layers, options.layer_names), size)
    frames = [Frame.whole(picture, duration=1 / fps if fps > 0 else None) for picture in pictures]
    every = list(range(len(frames)))
    shown = [each for each in every if each not in hidden] or every
    return recut(Sheet.from_frames(frames, [Clip("default", shown, own_flicks(frames, shown))]), options)


def layers_in(source: Source) -> dict[str, bool]:
    """The names that `layers=` takes, from the bottom up. Piskel saves no hidden layers, so all are visible."""
    with parsing("the file", source.json, _SHAPE):
        layers = [json.loads(layer) for layer in source.json["piskel"]["layers"]]
    with parsing("a layer", layers, [dict]):
        return {str(layer["name"]): True for layer in layers}


def _chosen(layers: list[Any], wanted: list[str] | None) -> list[Any]:
    if wanted is None:
        return layers
    known = [str(layer["name"]) for layer in layers]
    for name in wanted:
        if name not in known:
            raise unknown("layer", name, known)
    return [layer for layer, name in zip(layers, known, strict=True) if name in wanted]


def _flattened(layers: list[Any], size: tuple[int, int]) -> Pixels:
    """All frames, with their layers laid one on another from the first up."""
    if not layers:
        raise FlipcelError("it has no layer to draw; name one, or leave layers= out for all")
    count = max(whole(layer["frameCount"], "a layer's count of frames", 1) for layer in layers)
    check_size(*size, "the animation", count)
    if size[0] * size[1] * count * len(layers) > MAX_TOTAL_PIXELS:
        raise FlipcelError(f"its layers hold over the limit of {MAX_TOTAL_PIXELS:,} pixels; merge some")
    pictures = np.zeros((count, size[1], size[0], 4), np.uint8)
    for layer in layers:
        with naming(f"layer {layer.get('name')!r:.60}"):
            opacity = round(255 * min(max(number(float(layer.get("opacity", 1)), "its opacity"), 0), 1))
            for place, cel in _cels(layer, size):
                blend(pictures[place], cel, "normal", opacity)
    return pictures


def _cels(layer: Any, size: tuple[int, int]) -> Iterator[tuple[int, Pixels]]:
    """Each chunk is an image, and a `layout` that lists its frames' numbers column by column."""
    (width, height), every = size, range(int(layer["frameCount"]))
    chunks = layer.get("chunks") or [{"base64PNG": layer["base64PNG"], "layout": [[each] for each in every]}]
    if sorted(each for chunk in chunks for column in chunk["layout"] for each in column) != list(every):
        raise FlipcelError(f"its images do not hold each of its {len(every)} frames once; save the file again")
    for chunk in chunks:
        image, layout = decode(Source.from_url(chunk["base64PNG"]).data), chunk["layout"]
        if {(len(layout) * width, len(column) * height) for column in layout} != {image.shape[1::-1]}:
            raise FlipcelError(f"an image of it does not divide into frames of {width}x{height}; save the file again")
        for x, column in enumerate(layout):
            for y, place in enumerate(column):
                yield int(place), image[y * height : (y + 1) * height, x * width : (x + 1) * width]
