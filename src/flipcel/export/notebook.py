"""How sheets, frames, clips and stages show in a notebook: as HTML with plain images, which needs no script."""

import io
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import TypeVar

from flipcel.export.clips import film_of
from flipcel.export.film import enlarged
from flipcel.export.timelines import png_url
from flipcel.export.writers import apng
from flipcel.pixels import Pixels, png
from flipcel.sheet import Clip, Frame, Sheet

Item = TypeVar("Item", Frame, Clip)

_MOST_FRAMES, _MOST_CLIPS = 256, 24
_MOST_PIXELS = 1 << 24
"""For each of a sheet's two galleries, so that a huge sheet does not swell the notebook."""
_THUMBNAIL, _ALONE, _STAGE = 96, 192, 640
"""The sides, in CSS pixels, that small art is enlarged towards."""
_CHECKS = "background:repeating-conic-gradient(#8883 0 25%,#8881 0 50%) 0 0/16px 16px"


def sheet_html(sheet: Sheet) -> str:
    """The clips, moving, above the numbered frames."""
    clips = _within_budget(list(sheet.clips.values())[:_MOST_CLIPS])
    frames = _within_budget(sheet.frames[:_MOST_FRAMES])
    side = max(max(frame.size) for frame in frames)
    moving = [_figure(_moving(clip, _zoom(side, _THUMBNAIL)), str(clip.name)) for clip in clips]
    stills = [
        _figure(_still(frame.pixels, _zoom(side, _THUMBNAIL)), f"{number} {frame.name or ''}")
        for number, frame in enumerate(frames)
    ]
    galleries = _gallery(moving, len(sheet.clips), "clips") + _gallery(stills, len(sheet), "frames")
    return f"<div><code>{escape(repr(sheet))}</code>{galleries}</div>"


def frame_html(frame: Frame) -> str:
    """The frame, enlarged."""
    return _figure(_still(frame.pixels, _zoom(max(frame.size), _ALONE)), repr(frame))


def clip_html(clip: Clip) -> str:
    """The clip, moving. A finite one loops too, or it would be over before anyone looked."""
    side = max(max(clip.art[number].size) for number in clip.frames)
    return _figure(_moving(clip, _zoom(side, _ALONE)), repr(clip))


def stage_html(pixels: Pixels, caption: str) -> str:
    """A stage's picture, enlarged."""
    return _figure(_still(pixels, _zoom(max(pixels.shape[:2]), _STAGE)), caption)


def _zoom(side: int, wanted: int) -> int:
    """Pixels are enlarged in the image itself, because viewers may strip styles and then blur it."""
    return min(max(wanted // side, 1), 16)


def _within_budget(items: Sequence[Item]) -> list[Item]:
    kept, pixels = [], 0
    for item in items:
        if pixels > _MOST_PIXELS:
            break
        kept.append(item)
        frames = [item] if isinstance(item, Frame) else [item.art[number] for number in item.frames]
        pixels += sum(frame.size[0] * frame.size[1] for frame in frames)
    return kept


def _still(pixels: Pixels, zoom: int) -> str:
    return png_url(enlarged(pixels, zoom))


def _moving(clip: Clip, zoom: int) -> str:
    shown = replace(clip, repeat=None) if clip.steps > len(clip.timeline.places) else clip
    file = io.BytesIO()
    apng.stream(replace(film_of(shown, clip.art), scale=zoom, loop=True), file)
    return png.data_url(file.getvalue())


def _figure(url: str, caption: str) -> str:
    return (
        f'<figure style="display:inline-block;margin:4px;vertical-align:bottom;text-align:center">'
        f'<img src="{url}" alt="{escape(caption)}" style="image-rendering:pixelated;margin:0;{_CHECKS}">'
        f'<figcaption style="font:11px monospace">{escape(caption)}</figcaption></figure>'
    )


def _gallery(figures: list[str], total: int, kind: str) -> str:
    more = f"<p>and {total - len(figures):,} more {kind}</p>" if total > len(figures) else ""
    return f"<div>{''.join(figures)}{more}</div>"
