"""`flipcel pack`."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.options import LoadOptions, with_load_options
from flipcel.cli.progress import progress_bar, telling_losses
from flipcel.formats.saving import FORMATS, save


@with_load_options
def pack(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Images, folders, atlases or animations.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .json, .xml or .tres file; images go beside it.")],
    options: LoadOptions,
    format: Annotated[str | None, typer.Option(metavar="F", help=f"{', '.join(FORMATS)}; else by suffix.")] = None,
    padding: Annotated[int, typer.Option(metavar="PX", help="The whole gap between pictures.")] = 2,
    extrude: Annotated[int | None, typer.Option(metavar="PX", help="Repeat edges this far; else half the gap.")] = None,
    trim: Annotated[bool, typer.Option(help="Leave out transparent borders.")] = True,
    rotate: Annotated[bool, typer.Option(help="Let pictures lie turned. Phaser cannot draw those.")] = False,
    max_size: Annotated[int, typer.Option(metavar="PX", help="A page's longest side.")] = 4096,
    power_of_two: Annotated[bool, typer.Option("--power-of-two", help="Make each side a power of two.")] = False,
    detect: Annotated[bool, typer.Option("--detect", help="Slice bare images by detection.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Let pages replace files that are not this atlas's.")] = False,
) -> None:
    """Pack an atlas, and print the files written. Bare images are sliced only when an option says so."""
    from flipcel.formats.gathering import gather

    with telling_losses(), progress_bar("Reading") as progress:
        sheet = gather(inputs, detect, progress, **options)
    with telling_losses(), progress_bar("Packing") as progress:
        files = save(
            sheet,
            output,
            format=format,
            padding=padding,
            extrude=extrude,
            trim=trim,
            rotate=rotate,
            max_size=max_size,
            power_of_two=power_of_two,
            force=force,
            progress=progress,
        )
    for file in files:
        typer.echo(file)
