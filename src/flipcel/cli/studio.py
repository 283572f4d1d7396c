"""`flipcel studio`: slice, time and preview in the browser."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.options import LoadOptions, SheetFile, with_load_options

_PORT = "The port to listen on. Without it, 8642 or any that is free."


@with_load_options
def studio(
    file: SheetFile,
    options: LoadOptions,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help=_PORT)] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, but open no browser.")] = False,
) -> None:
    """Slice, time and preview a sheet in the browser. Edits are saved beside the art."""
    from flipcel.studio.server import USUAL_PORT, studio_server
    from flipcel.studio.workspace import Workspace
    from flipcel.web.server import announce, listen
    from flipcel.web.users import secret_for

    with listen(port, USUAL_PORT) as listener, suppress(KeyboardInterrupt):
        secret = secret_for(listener)
        server = studio_server(Workspace(Path(file), options), secret)
        announce(listener, secret, open_browser=not no_open)
        server.run([listener])
