"""The process that run.py starts. It takes a scratch folder, reads its job from standard input and reports."""

import faulthandler
import json
import os
import pickle
import shutil
import sys
import traceback
from collections.abc import Iterable
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from flipcel import kernels
from flipcel.errors import FlipcelError
from flipcel.formats import load
from flipcel.hosts.headless import Headless
from flipcel.hosts.reads import Access, Listener, listening
from flipcel.hosts.script import opened
from flipcel.pixels import Pixels, codec
from flipcel.pixels.browser_codec import decoded_name, reads_itself
from flipcel.text import baking
from flipcel.web.trial.as_page import AsPage, is_limit_of_page
from flipcel.web.trial.job import Job, Poster, Report


def main(folder: Path, job: Job) -> None:
    game, report = folder / "game", Report()
    paths = sorted(path for path in game.rglob("*") if path.is_file())
    fonts = baking.watch_fonts()
    if job.decodes:
        _decode_images(paths, report.decoded)
    try:
        if job.plays:
            with listening(_filler(game, job.script.parent, job.others, report.opened)):
                _play(game, job, report)
    except (Exception, SystemExit) as error:
        report.fault, report.is_limit_of_page = _described(error, game), is_limit_of_page(error)
    if job.decodes:
        report.decoded |= baking.bake(paths, fonts)
    (folder / "report").write_bytes(pickle.dumps(report))


def _play(game: Path, job: Job, report: Report) -> None:
    with ExitStack() as playing:
        playing.enter_context(kernels.mode("off"))  # A build needs Numba only if the game cannot do without.
        faulthandler.dump_traceback_later(job.seconds, exit=True)
        try:
            with AsPage(game, job.page) if job.page else nullcontext():
                host = Headless(playing.enter_context(opened(game / job.script.name)))
                host.step()
        finally:
            faulthandler.cancel_dump_traceback_later()  # A first poster compiles, which is no fault of the game.
        report.modules, stage = sorted(sys.modules), host.stage
        if job.decodes:
            png = codec.encode_png(host.render())
            report.poster = Poster(png, str(stage.title or ""), stage.width, stage.height, stage.fit)


def _described(error: BaseException, game: Path) -> str:
    text = str(error) if isinstance(error, FlipcelError) else traceback.format_exception_only(error)[-1].strip()
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).is_relative_to(game)]
    return f"{text} ({Path(own[-1].filename).relative_to(game).as_posix()}, line {own[-1].lineno})" if own else text


def _filler(game: Path, original: Path, names: Iterable[str], filled: list[str]) -> Listener:
    """These files are empty stand-ins. Each gets its content as the game opens it, and its name joins `filled`."""
    waiting = {(game / name).stat().st_ino: name for name in names}  # One file has many spellings, but one number.

    def fill(path: Path, access: Access) -> None:
        with suppress(OSError, ValueError):
            if (name := waiting.get(number := path.stat().st_ino)) and path.samefile(game / name):
                del waiting[number]
                if access != "write":
                    shutil.copyfile(original / name, game / name)
                    filled.append(name)

    return fill


def _decode_images(paths: Iterable[Path], decoded: dict[str, bytes]) -> None:
    """Keep whatever is decoded from now on that a page cannot decode, starting with these files."""
    decode, decode_webp = codec.decode, codec.decode_webp

    def recorded(data: bytes) -> Pixels:
        pixels = decode(data)
        if not reads_itself(data):
            decoded[f"{decoded_name(data)}.png"] = codec.encode_png(pixels)
        return pixels

    def recorded_webp(data: bytes) -> tuple[list[Pixels], list[float], int]:
        pictures, durations, plays = decode_webp(data)
        decoded[f"{decoded_name(data)}.json"] = json.dumps([durations, plays]).encode()
        for number, pixels in enumerate(pictures):
            decoded[f"{decoded_name(data)}-{number}.png"] = codec.encode_png(pixels)
        return pictures, durations, plays

    # Some readers have been imported already, and hold the functions under their own names.
    for module in [each for name, each in sys.modules.items() if name.startswith("flipcel.")]:
        for name, original, stand_in in ("decode", decode, recorded), ("decode_webp", decode_webp, recorded_webp):
            if vars(module).get(name) is original:
                setattr(module, name, stand_in)
    for path in paths:
        if codec.image_format(data := path.read_bytes()) and not reads_itself(data):
            with suppress(FlipcelError):  # If the game needs it, the page says so.
                load(path, grid=(1, 1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), pickle.load(sys.stdin.buffer))
    os._exit(0)  # A thread of the game's might never end.
