"""One export: from the source and the options to a film, and from the suffix to its writer."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from flipcel.arguments import positive
from flipcel.errors import FlipcelError, naming
from flipcel.export.clips import film_of, is_untimed
from flipcel.export.film import Film, enlarged
from flipcel.export.recording import GameOSError, Press, record
from flipcel.export.writers import folder
from flipcel.files import Batch, PathLike, replacing_folder, replacing_together
from flipcel.formats import load
from flipcel.formats.saving import FORMATS
from flipcel.hosts.loop import Game, Update
from flipcel.hosts.script import is_script, opened
from flipcel.maps import Map, is_map, load_map
from flipcel.pixels.color import Color, parse_color
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import to_flicks

Item = TypeVar("Item")

_WRITERS = {".gif": "gif", ".png": "apng", ".apng": "apng", ".webp": "webp", ".mp4": "video", ".webm": "video"}
_PAGE, _STRIP, _FOLDER = ".html", ".css", ""
_SECONDS, _MOST_SECONDS = 3, 1_000_000
_STILL = 0.001
"""Seconds. So short a recording has one picture."""
_NUMBERED = "numbered frames"
"""All numbered frames in a folder are one job, since any left over would play as part of the next."""


@dataclass
class Job:
    """`export`'s arguments."""

    path: PathLike
    clip: str | Clip | None
    seconds: float | None
    fps: float | None
    scale: float | None
    update: Update | None
    press: Iterable[Press] | None
    background: Color | None
    loop: bool | None
    columns: int | None
    force: bool
    progress: Callable[[int, int], None] | None

    def __post_init__(self) -> None:
        for name in "seconds", "fps", "scale":
            if (value := getattr(self, name)) is not None:
                setattr(self, name, positive(value, name))
        if self.seconds and not 0.001 <= self.seconds <= _MOST_SECONDS:
            raise FlipcelError(f"seconds must be from 0.001 to {_MOST_SECONDS:,}, not {self.seconds:g}")
        if not isinstance(self.clip, str | Clip | None):
            raise FlipcelError(f"clip must be a clip's name, not {self.clip!r}; declare one with sheet.add_clip")
        self._format = format_of(self.path)
        self._output = Path(self.path).absolute()  # A script runs in its own folder.
        if self._format != _STRIP:
            self._refuse("is for a .css strip", "columns")

    def run(self, source: Any, batch: Batch | None = None) -> None:
        """Write the source. A file that is one of several that change together joins their `batch`."""
        self._shared = batch
        if is_script(source):
            self._from_script(source)
        elif isinstance(source, str | os.PathLike):
            self.run(load_map(source) if is_map(source) else load(source), batch)
        elif isinstance(source, Map):
            self._from_map(source)
        elif isinstance(source, Sheet):
            self._from_sheet(source)
        elif hasattr(source, "draw_list"):
            self._from_game(Game(source, self.update), set())
        else:
            raise FlipcelError(
                f"export takes a Sheet, a Map, a Stage or a path, not {source!r}; name a clip with clip="
            )

    def _given(self, *names: str) -> list[str]:
        return [name for name in names if getattr(self, name) is not None]

    def _refuse(self, reason: str, *names: str) -> None:
        if given := self._given(*names):
            raise FlipcelError(f"{self.path}: {given[0]} {reason}; leave it out")

    def _from_script(self, script: PathLike) -> None:
        from flipcel.export.scripts import seeded
        from flipcel.hosts.reads import noting_reads

        self._refuse("is for a Stage, and a script has its own", "update")
        with seeded(), noting_reads() as inputs, opened(script) as game:
            self._from_game(game, inputs)

    def _from_map(self, level: Map) -> None:
        from flipcel.stage.whole_map import whole_map

        self._refuse("is for a Stage or a script, not a map", "update", "press")
        stage, seconds = whole_map(level)
        self._from_game(Game(stage), set(level.sources), seconds or _STILL)

    def _from_game(self, game: Game, inputs: set[Path], seconds: float = _SECONDS) -> None:
        self._refuse("is for a sheet", "clip")
        fps = self.fps or (50 if self._format == ".gif" else 60)
        has_sound = _WRITERS.get(self._format) == "video"
        try:
            with _module("video").recording_sound() if has_sound else nullcontext() as sound:
                film = record(game, to_flicks(self.seconds or seconds), fps, self.press or (), inputs, sound)
                self._write(film, inputs)
        except GameOSError as carrier:
            raise carrier.args[0] from None

    def _from_sheet(self, sheet: Sheet) -> None:
        self._refuse("is for a Stage or a script, not a sheet", "update", "press")
        if self._format == _FOLDER and not self._given("clip", "seconds", "fps"):
            self._unpack(sheet)
        elif self._format == _PAGE:
            self._write_chooser(sheet)
        else:
            self._write(self._film_of(self._chosen(sheet), sheet), sheet.sources)

    def _film_of(self, clip: Clip, sheet: Sheet) -> Film:
        return film_of(self._paced(clip), sheet.frames, self.seconds, self.fps)

    def _chosen(self, sheet: Sheet) -> Clip:
        with naming(sheet.sources[0].name if sheet.sources else self.path):
            return sheet.clip(self.clip.name if isinstance(self.clip, Clip) else self.clip)

    def _paced(self, clip: Clip) -> Clip:
        if self.fps and (clip.name is None or clip.inferred) and is_untimed(clip):
            return replace(clip, flicks=(to_flicks(1 / self.fps),) * len(clip.frames))
        return clip

    def _write_chooser(self, sheet: Sheet) -> None:
        from flipcel.export import page, timelines

        chosen = timelines.all_clips(sheet) if self.clip is None else [self._chosen(sheet)]
        with self._writing(sheet.sources) as batch:
            scratch, title = batch.scratch(self._output), self._output.stem
            if self._given("seconds", "background"):
                films = [(clip.name, self._finished(self._film_of(clip, sheet))) for clip in chosen]
                page.write_films(films, scratch, title, self.scale)
            else:
                clips = [_looping(self._paced(clip), self.loop) for clip in chosen]
                page.write_sheet(sheet, clips, scratch, title, self.scale)

    def _unpack(self, sheet: Sheet) -> None:
        names = [frame.name for frame in sheet]
        films = (self._finished(Film([(frame.pixels, 1)], 1, frame.size, False)) for frame in sheet)
        pictures = (enlarged(pixels, film.scale) for film in films for pixels, _ in film.shots)
        job = f"frames of {sheet.sources[0].name if sheet.sources else 'a sheet'}" if any(names) else _NUMBERED
        with self._writing(sheet.sources, job) as batch:
            folder.write(self._counted(pictures, len(sheet)), names, sheet[0].size, batch, self._output)

    def _finished(self, film: Film) -> Film:
        if self.background is not None:
            film = film.over(parse_color(self.background))
        if self.loop is not None:
            film = replace(film, loop=bool(self.loop))
        return film if self.scale is None or self._format == _PAGE else film.scaled(self.scale)

    def _write(self, film: Film, inputs: Collection[Path]) -> None:
        film = self._finished(replace(film, shots=self._counted(film.shots, film.count)))
        with self._writing(inputs) as batch:
            if self._format == _FOLDER:
                pictures = (enlarged(pixels, film.scale) for pixels, _ in film.shots)
                folder.write(pictures, [None] * film.count, film.size, batch, self._output)
            elif self._format == _STRIP:
                _module("strip").write(film, batch, self._output, self.columns)
            elif self._format == _PAGE:
                from flipcel.export import page

                title = self._output.stem
                page.write_films([(title, film)], batch.scratch(self._output), title, self.scale)
            else:
                _module(_WRITERS[self._format]).write(film, batch.scratch(self._output))

    @contextmanager
    def _writing(self, inputs: Collection[Path], job: str = _NUMBERED) -> Iterator[Batch]:
        opening: AbstractContextManager[Batch]
        if self._shared:
            opening = nullcontext(self._shared)
        elif self._format == _FOLDER:
            opening = replacing_folder(self._output, job, inputs, force=self.force)
        elif self._format == _STRIP:
            opening = replacing_folder(
                self._output.parent, self._output.name, inputs, force=self.force, named=self._output
            )
        else:
            opening = replacing_together(self._output, inputs)
        with opening as batch:
            try:
                yield batch
            finally:
                batch.protect(inputs)  # A game may have loaded more as it ran.

    def _counted(self, items: Iterable[Item], total: int) -> Iterator[Item]:
        for done, item in enumerate(items, 1):
            yield item
            if self.progress:
                self.progress(done, total)


def format_of(path: PathLike) -> str:
    """The suffix that names an output's format, which is empty for a folder."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise FlipcelError(f"the output must be a path, such as 'walk.gif', not {path!r}")
    suffix, known = Path(path).suffix.lower(), [*_WRITERS, _PAGE, _STRIP]
    if not suffix or os.fspath(path).endswith(("/", os.sep)) or (suffix not in known and os.path.isdir(path)):  # noqa: PTH112
        return _FOLDER
    if any(suffix == atlas.suffix for atlas in FORMATS.values()):
        raise FlipcelError(f"{path}: cannot export {suffix}; write an atlas with `flipcel pack` or fc.save")
    if suffix not in known:
        raise FlipcelError(f"{path}: cannot export {suffix}; use {', '.join(known)}, or end a folder's name with /")
    return suffix


def _looping(clip: Clip, loop: bool | None) -> Clip:
    if loop is None:
        return clip
    return replace(clip, repeat=None if loop else clip.repeat or 1 + clip.timeline.bounces)


def _module(name: str) -> Any:
    """Writers are loaded when they are needed, so that a command starts quickly and PyAV stays optional."""
    return import_module(f"flipcel.export.writers.{name}")
