"""`flipcel build`: a static site, or a desktop program, that runs a game."""

import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flipcel.cli.progress import progress_bar
from flipcel.files import read_bytes

if TYPE_CHECKING:
    from flipcel.web.runtime import Runtime

Include = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH", help="Also pack this file, folder or pattern. May be repeated."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH", help="Never pack this file, folder or pattern. May be repeated."),
]
RuntimeCopy = Annotated[
    Path | None, typer.Option("--runtime", metavar="DIR", help="A copy of Pyodide to use, instead of fetching it.")
]


def build(
    script: Annotated[Path, typer.Argument(metavar="GAME.py", help="A script that ends in fc.run.")],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A folder, or a .zip file. Without it, site or dist.")
    ] = None,
    desktop: Annotated[bool, typer.Option("--desktop", help="Make a program for this system, not a site.")] = False,
    also_zip: Annotated[bool, typer.Option("--zip", help="Also write it as a .zip file, for itch.io.")] = False,
    include: Include = None,
    exclude: Exclude = None,
    runtime: RuntimeCopy = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that flipcel did not write.")] = False,
) -> None:
    """Make a static web site or a desktop program that runs a game."""
    from flipcel.desktop.freezing import frozen
    from flipcel.web.contents.selection import Wishes
    from flipcel.web.site import Builder, write_site

    wishes, output = Wishes(include or (), exclude or ()), output or Path("dist" if desktop else "site")
    if desktop:
        common, game = {}, frozen(script, wishes)
    else:
        builder = Builder(fetch_runtime(script, runtime))
        common, game = builder.common, builder.page(script, wishes)
    only_zip = output.suffix.lower() == ".zip"
    folder = None if only_zip else output
    archive = output if only_zip else Path(f"{output.resolve()}.zip") if also_zip else None
    write_site(common | game.files, folder, archive, force=force, program=game.program)
    for name, size in game.packed.items():
        print(f"{size:>12,}  {name}")
    for name, size in game.packages.items():
        print(f"{size:>12,}  the package {name}")
    if count := game.media_left_out:
        print(f"left out {count:,} media file{'s' * (count > 1)} that the game does not use")
    print("wrote", " and ".join(str(path) for path in (folder, archive) if path))


def fetch_runtime(script: Path, copy: Path | None) -> "Runtime":
    """The runtime, behind a progress bar. A mistyped script is reported before any download."""
    from flipcel.web.runtime import get_runtime

    read_bytes(script)
    label = "Fetching Pyodide and NumPy"
    announce = functools.cache(lambda: print(f"flipcel: {label}, for this build and later ones", file=sys.stderr))
    with progress_bar(label) as progress:
        return get_runtime(copy, progress or (lambda done, total: announce()))
