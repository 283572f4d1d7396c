"""One HTML file that plays clips, with no Python and no network."""

import base64
import hashlib
import html
import json
import zlib
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from flipcel.export.film import Film, merged
from flipcel.export.timelines import describe, microseconds, player_script, png_url
from flipcel.export.writers.threads import map_ahead
from flipcel.pixels import Pixels
from flipcel.sheet import Clip, Sheet


def write_sheet(sheet: Sheet, clips: list[Clip], path: Path, title: str, zoom: float | None) -> None:
    """Write a page with these clips to choose from. With no `zoom`, the page fits them to the window."""
    description = describe(sheet, clips)
    _write(description["images"], description["clips"], path, title, zoom)


def write_films(films: Iterable[tuple[str | None, Film]], path: Path, title: str, zoom: float | None) -> None:
    """Write a page with a clip for each named film. A picture that comes again is stored once."""
    clips: list[dict[str, Any]] = []
    numbers: dict[bytes, int] = {}

    def new_pictures(name: str | None, film: Film) -> Iterator[Pixels]:
        steps, elapsed = [], 0
        for pixels, flicks in merged(film.shots):
            known, key = len(numbers), hashlib.sha256(pixels.data).digest() + repr(pixels.shape).encode()
            number = numbers.setdefault(key, known)
            steps.append([microseconds(elapsed), number, number, 0, 0, *film.shot_size, 0, 0])
            elapsed += flicks
            if number == known:
                yield pixels
        timing = {"cycle": max(microseconds(elapsed), 1), "length": None if film.loop else len(steps)}
        clips.append({"name": name, "size": film.shot_size, "origin": (0, 0), "steps": steps, **timing})

    urls = (url for name, film in films for url in map_ahead(png_url, new_pictures(name, film), film.shot_size))
    _write(urls, clips, path, title, zoom)


def _write(images: Iterable[str], clips: list[dict[str, Any]], path: Path, title: str, zoom: float | None) -> None:
    """`clips` need be complete only once `images` has been read."""
    head, tail = map(Template, (files(__package__) / "page.html").read_text("utf-8").split("$images"))
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(head.substitute(title=html.escape(title)))
        file.writelines(f'"{url}",\n' for url in images)
        file.write(tail.substitute(player=player_script(), clips=_squeezed(clips), zoom=zoom or 0))


def _squeezed(clips: list[dict[str, Any]]) -> str:
    """Clips as base64 of deflated JSON, in which no name can end the script.

    Each step is stored as its difference from the one before, which for a grid is nearly always the same.
    """
    stepped = [clip | {"steps": np.diff(clip["steps"], axis=0, prepend=0).tolist()} for clip in clips]
    return base64.b64encode(zlib.compress(json.dumps(stepped, separators=(",", ":")).encode())).decode()
