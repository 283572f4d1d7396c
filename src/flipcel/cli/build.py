"""`flipcel build`: a static site that runs a game."""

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
    output: Annotated[Path, typer.Option("-o", "--output", help="The site's folder, or a .zip file.")] = Path("site"),
    also_zip: Annotated[bool, typer.Option("--zip", help="Also write the site as a .zip file, for itch.io.")] = False,
    include: Include = None,
    exclude: Exclude = None,
    runtime: RuntimeCopy = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that flipcel did not write.")] = False,
) -> None:
    """Make a static web site that runs a game."""
    from flipcel.web.contents.selection import Wishes
    from flipcel.web.site import Builder, write_site

    builder = Builder(fetch_runtime(script, runtime))
    page = builder.page(script, Wishes(include or (), exclude or ()))
    only_zip = output.suffix.lower() == ".zip"
    folder = None if only_zip else output
    archive = output if only_zip else Path(f"{output.resolve()}.zip") if also_zip else None
    write_site(builder.common | page.files, folder, archive, force=force)
    for name, size in page.packed.items():
        print(f"{size:>12,}  {name}")
    if page.media_left_out:
        print(
            f"left out {page.media_left_out:,} media file{'s' * (page.media_left_out > 1)} that the game does not name"
        )
    print("wrote", " and ".join(str(path) for path in (folder, archive) if path))


def fetch_runtime(script: Path, copy: Path | None) -> "Runtime":
    """The runtime, behind a progress bar. A mistyped script is reported before any download."""
    from flipcel.web.runtime import get_runtime

    read_bytes(script)
    label = "Fetching Pyodide and NumPy"
    announce = functools.cache(lambda: print(f"flipcel: {label}, for this build and later ones", file=sys.stderr))
    with progress_bar(label) as progress:
        return get_runtime(copy, progress or (lambda done, total: announce()))
