"""`flipcel export`: a sheet or a game script to an animation."""

import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.maps import LevelOption, map_in
from flipcel.cli.options import LoadOptions, with_load_options
from flipcel.cli.progress import progress_bar, telling_losses
from flipcel.errors import FlipcelError
from flipcel.files import Batch, replacing_folder
from flipcel.formats import load
from flipcel.sheet import Sheet

_OUTPUT = (
    "A .gif, .png (APNG), .webp, .mp4, .webm, .html, .css (with a PNG strip), or a folder for frames. "
    "With {clip} in it, each clip gets its own."
)
_FPS = "The speed of frames that have no timing. Otherwise, how often a picture is taken."
_PRESS = "Hold a key, as right:0-1.5, or tap it, as space:0.5, in seconds. Repeat for each."


@with_load_options
def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A sprite file or folder, a map, or a game's script.")],
    output: Annotated[str, typer.Option("-o", "--output", metavar="OUT", help=_OUTPUT)],
    options: LoadOptions,
    level: LevelOption = None,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="The clip, if not the default one.")] = None,
    scale: Annotated[float | None, typer.Option(metavar="K", help="Enlarge, keeping pixels crisp.")] = None,
    fps: Annotated[float | None, typer.Option(metavar="N", help=_FPS)] = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="The length; 3 for a script.")] = None,
    press: Annotated[list[str] | None, typer.Option(metavar="KEY:TIME", help=_PRESS)] = None,
    background: Annotated[str | None, typer.Option(metavar="COLOUR", help="A colour to lay the art on.")] = None,
    loop: Annotated[bool | None, typer.Option("--loop/--once", help="Override the clip's own repeat.")] = None,
    columns: Annotated[int | None, typer.Option(metavar="N", help="Make a .css strip into a grid.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that flipcel did not write.")] = False,
) -> None:
    """Write a sheet, a map or a game as an animation, video, page or frames."""
    from flipcel.export.job import Job

    presses = [_parse_press(text) for text in press] if press else None
    source = _open(file, options, level, fps)
    outputs = _outputs(source, output, clip)
    with telling_losses(), _batch_for(output, force) as batch:
        for path, name in outputs.items():
            with progress_bar(f"Exporting {path}") as progress:
                job = Job(path, name, seconds, fps, scale, None, presses, background, loop, columns, force, progress)
                job.run(source, batch)
    print(*outputs, sep="\n")


def _batch_for(output: str, force: bool) -> AbstractContextManager[Batch | None]:
    """The user has not named the files that `{clip}` stands for, so they are guarded as a folder's frames are."""
    from flipcel.export.job import format_of

    if "{clip}" not in output or not format_of(output):
        return nullcontext()
    folder = next(each for each in Path(output).parents if "{clip}" not in str(each))
    return replacing_folder(folder.absolute(), None, force=force)


def _outputs(source: object, output: str, clip: str | None) -> dict[str, str | None]:
    """The clip for each file that is to be written."""
    from flipcel.export.writers.folder import file_stems

    if "{clip}" not in output:
        return {output: clip}
    if not isinstance(source, Sheet) or not source.clips:
        raise FlipcelError(f"{output}: the input has no named clips; leave {{clip}} out of the name")
    names: list[str | None] = [clip] if clip else list(source.clips)
    return {output.replace("{clip}", stem): name for stem, name in zip(file_stems(names), names, strict=True)}


def _open(file: str, options: LoadOptions, level: str | None, fps: float | None) -> object:
    """A sheet, a map, or the path of a script."""
    from flipcel.export.clips import is_untimed
    from flipcel.hosts.script import is_script

    if found := map_in(file, level, **options):
        return found
    if is_script(file):
        if options:
            raise FlipcelError(f"{file}: a script opens its own sheets; leave out the {next(iter(options))} option")
        return file
    sheet = load(file, **options)
    # A folder's strips are declared clips, though nobody has given them a speed.
    if fps and sheet.sources and Path(file).is_dir():
        for name, clip in list(sheet.clips.items()):
            if is_untimed(clip) and not clip.inferred:
                sheet.add_clip(name, fps=fps)
    return sheet


def _parse_press(text: str) -> tuple[str, float, float]:
    match = re.fullmatch(r"(.+):(\d*\.?\d+)(?:-(\d*\.?\d+))?", text)
    if not match:
        raise FlipcelError(f"--press cannot be {text!r}; write it like --press right:0-1.5 or --press space:0.5")
    return match[1], float(match[2]), float(match[3] or match[2])
